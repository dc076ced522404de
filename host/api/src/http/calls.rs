//! The routes for clients.

use super::access::{ClientAuth, find_query_param};
use super::body::{JSON_HEADERS, build_ok_response, encode_envelope, read_json_body};
use super::error::{HttpError, RouteError};
use crate::{ConnectionHandle, Host, Submission, SubmitResult, detached::DetachedStatus};
use axum::body::{Body, HttpBody};
use axum::extract::{Extension, Path, State};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use futures_util::FutureExt;
use hitl_gate::{ValidatedCall, Verdict, json};
use hitl_protocol::{Failure, REVIEW_HEADER, RequestId, ScreeningResult, VoidReport, limits};
use serde_json::json;
use std::convert::Infallible;

/// Requests the response headers, including [`REQUEST_ID_HEADER`], as soon as the call is pending.
pub const ANNOUNCE_HEADER: &str = "hitl-announce";
pub const REQUEST_ID_HEADER: &str = "hitl-request-id";
const IDEMPOTENCY_KEY_HEADER: &str = "idempotency-key";

pub(super) async fn submit_call(
    _: ClientAuth,
    State(host): State<Host>,
    connection: Option<Extension<ConnectionHandle>>,
    uri: Uri,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, HttpError> {
    let connection = connection.map(|Extension(connection)| connection);
    let json = read_json_body(&headers, body, limits::MAX_CALL_BYTES).await?;
    let byte_count = json.len();
    let call = run_blocking_if_large(&host, byte_count, move || ValidatedCall::parse(&json))
        .map_err(Failure::from)?;
    if let Some(key) = headers.get(IDEMPOTENCY_KEY_HEADER) {
        let key = key
            .to_str()
            .ok()
            .filter(|key| (1..=limits::MAX_NAME_BYTES).contains(&key.len()))
            .ok_or(RouteError::InvalidIdempotencyKey { byte_count: key.len() })?;
        let status =
            run_blocking_if_large(&host, byte_count, || host.submit_detached_call(key, call))?;
        return build_detached_response(status, &uri, connection).await;
    }
    let should_announce = headers.contains_key(ANNOUNCE_HEADER);
    let convert_verdict = match headers.contains_key(REVIEW_HEADER) {
        true => Verdict::to_wire_with_review,
        false => Verdict::to_wire,
    };
    // These would pin the connection's read buffer for as long as the call is pending.
    drop((uri, headers));
    let task = || {
        let submission = host.with_mounts(|mounts| Submission::from_call(call, mounts));
        host.submit_on_connection(submission, connection)
    };
    match run_blocking_if_large(&host, byte_count, task) {
        SubmitResult::Settled(verdict) => Ok(build_ok_response(&convert_verdict(&verdict))),
        SubmitResult::Pending(verdict_future) if should_announce => {
            let id_header = [(REQUEST_ID_HEADER, verdict_future.id().to_string())];
            let body = verdict_future.map(move |verdict| {
                Ok::<_, Infallible>(encode_envelope(true, &convert_verdict(&verdict)))
            });
            Ok((JSON_HEADERS, id_header, Body::from_stream(body.into_stream())).into_response())
        }
        SubmitResult::Pending(verdict_future) => {
            Ok(build_ok_response(&convert_verdict(&verdict_future.await)))
        }
        SubmitResult::Unmatched | SubmitResult::Unwatched(_) => {
            Err(RouteError::CallsUnsupported.into())
        }
    }
}

pub(super) async fn screen_paths(
    _: ClientAuth,
    State(host): State<Host>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, HttpError> {
    let body = read_json_body(&headers, body, limits::MAX_CALL_BYTES).await?;
    let screening = json::parse(&body).map_err(|cause| RouteError::InvalidScreening { cause })?;
    let verdict = run_blocking_if_large(&host, body.len(), || host.screen_paths(&screening))?;
    Ok(build_ok_response(&ScreeningResult {
        denial: verdict.denial.as_ref().map(Verdict::to_wire),
        has_path_rules: verdict.has_path_rules,
    }))
}

fn run_blocking_if_large<T>(host: &Host, byte_count: usize, task: impl FnOnce() -> T) -> T {
    if byte_count < limits::MIB {
        return task();
    }
    let (mut task, mut result) = (Some(task), None);
    host.platform().run_blocking(&mut || result = task.take().map(|task| task()));
    result.expect("`run_blocking` calls the task")
}

pub(super) async fn get_detached_call(
    _: ClientAuth,
    State(host): State<Host>,
    Path(id): Path<RequestId>,
    connection: Option<Extension<ConnectionHandle>>,
    uri: Uri,
) -> Result<Response, HttpError> {
    let connection = connection.map(|Extension(connection)| connection);
    build_detached_response(host.get_detached_status(id)?, &uri, connection).await
}

/// Builds the response for a detached call. It ignores [`REVIEW_HEADER`], so that the verdict is
/// always equal to the stored one.
async fn build_detached_response(
    status: DetachedStatus,
    uri: &Uri,
    connection: Option<ConnectionHandle>,
) -> Result<Response, HttpError> {
    match status {
        DetachedStatus::Settled(verdict) => Ok(build_ok_response(&verdict)),
        DetachedStatus::Pending { verdict_receiver, .. }
            if find_query_param(uri, "wait").is_some() =>
        {
            if let Some(connection) = connection {
                connection.check_capacity().map_err(|cause| RouteError::CannotWait { cause })?;
            }
            let verdict = verdict_receiver.await.map_err(|_| RouteError::HostClosed)?;
            Ok(build_ok_response(&verdict.to_wire()))
        }
        DetachedStatus::Pending { id, .. } => {
            let response = build_ok_response(&json!({ "id": id, "pending": true }));
            Ok((StatusCode::ACCEPTED, response).into_response())
        }
    }
}

pub(super) async fn withdraw_call(
    _: ClientAuth,
    State(host): State<Host>,
    Path(id): Path<RequestId>,
) -> Result<Response, HttpError> {
    if host.withdraw_call(&id) {
        return Ok(build_ok_response(&json!({ "accepted": true })));
    }
    host.get_detached_status(id.clone())?;
    Err(RouteError::AlreadySettled { id }.into())
}

pub(super) async fn mark_approval_void(
    _: ClientAuth,
    State(host): State<Host>,
    Path(id): Path<RequestId>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, HttpError> {
    let report = match body.is_end_stream() {
        true => VoidReport::default(),
        false => {
            let json = read_json_body(&headers, body, limits::MAX_CALL_BYTES).await?;
            json::parse(&json).map_err(|cause| RouteError::InvalidBody { cause })?
        }
    };
    host.mark_approval_void(&id, report.message.as_deref())?;
    Ok(build_ok_response(&json!({ "accepted": true })))
}
