//! The protocol v1 routes for reviewers: server-sent events from the host, and POST requests to it.

use super::access::{ReviewerAuth, SourceCheck, has_loopback_host};
use super::body::{build_ok_response, read_json_body};
use super::error::{HttpError, RouteError};
use crate::{Host, Outbox, error::ApiError, events::Transport};
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, Method};
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use hitl_gate::{Holder, json};
use hitl_protocol::{RequestId, Uplink, limits};
use serde_json::json;
use std::{convert::Infallible, sync::Arc, task::Poll};

const MAX_FRAMES_PER_WRITE: usize = 64;

pub(super) async fn stream_events(_: ReviewerAuth, State(host): State<Host>) -> Response {
    let outbox = Outbox::default();
    let subscription = host.subscribe_reviewer(Transport::ServerSentEvents, &outbox);
    let chunks = outbox.ready_chunks(MAX_FRAMES_PER_WRITE).map(move |mut frames| {
        // The closure owns `subscription`, so the reviewer is connected until the body is dropped.
        let _ = &subscription;
        // The first frame may be a large snapshot, which is not shared and so is not copied.
        let mut text = Arc::unwrap_or_clone(frames.remove(0));
        text.insert_str(0, "data: ");
        text.extend(frames.iter().flat_map(|frame| ["\n\ndata: ", frame]).chain(["\n\n"]));
        Ok::<_, Infallible>(text)
    });
    let headers = [
        ("content-type", "text/event-stream; charset=utf-8"),
        ("cache-control", "no-cache, no-transform"),
        ("connection", "keep-alive"),
        ("x-accel-buffering", "no"),
    ];
    (headers, Body::from_stream(chunks)).into_response()
}

pub(super) async fn handle_uplink(
    _: ReviewerAuth,
    State(host): State<Host>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, HttpError> {
    let body = read_json_body(&headers, body, limits::MAX_UPLINK_BYTES).await?;
    let message = json::parse(&body).map_err(|cause| ApiError::InvalidMessage { cause })?;
    let response_body = match message {
        Uplink::Decide { id, .. } | Uplink::Hold { id, .. } | Uplink::Draft { id }
            if id.is_empty() =>
        {
            return Err(RouteError::EmptyId.into());
        }
        Uplink::Hold { holder: Some(name), .. } if name.len() > limits::MAX_NAME_BYTES => {
            return Err(RouteError::HolderTooLong { byte_count: name.len() }.into());
        }
        Uplink::Decide { id, decision } => {
            host.decide_batched(id, decision, yield_now()).await?;
            json!({ "accepted": true })
        }
        Uplink::Hold { id, held, holder } => {
            let ack = host.set_hold(&id, holder.map_or(Holder::Anonymous, Holder::Named), held)?;
            match ack.expires_at {
                Some(expires_at) => {
                    json!({ "accepted": true, "held": true, "expiresAt": expires_at })
                }
                None => json!({ "accepted": true, "held": false }),
            }
        }
        Uplink::Draft { id } => {
            host.report_draft(&id)?;
            json!({ "accepted": true })
        }
        _ => return Err(RouteError::UnsupportedMessageType.into()),
    };
    Ok(build_ok_response(&response_body))
}

/// Yields to the executor once, so that the other ready tasks run.
fn yield_now() -> impl Future<Output = ()> {
    let mut has_yielded = false;
    std::future::poll_fn(move |context| {
        if std::mem::replace(&mut has_yielded, true) {
            return Poll::Ready(());
        }
        context.waker().wake_by_ref();
        Poll::Pending
    })
}

pub(super) async fn get_request(
    _: ReviewerAuth,
    State(host): State<Host>,
    Path(id): Path<RequestId>,
) -> Result<Response, HttpError> {
    Ok(build_ok_response(&json!({ "request": host.get_request(&id)? })))
}

pub(super) async fn get_status(
    _: SourceCheck,
    auth_result: Result<ReviewerAuth, HttpError>,
    State(host): State<Host>,
    method: Method,
    headers: HeaderMap,
) -> Result<Response, HttpError> {
    if method != Method::GET {
        return Err(RouteError::StatusRequiresGet.into());
    }
    match auth_result {
        Err(error) if !has_loopback_host(&headers) => Err(error),
        auth_result => Ok(build_ok_response(&host.get_status(auth_result.is_ok()))),
    }
}
