//! Serves the review page and its script, which contain no secret and so need no token.

use super::{HttpError, access::SourceCheck, error::RouteError};
use crate::Host;
use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use hitl_protocol::DEFAULT_ENDPOINT;
use sha2::{Digest, Sha256};

const PAGE_HTML: &str = include_str!("../../../../frontend/page.html");
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'; \
                      img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(super) fn add_routes(router: Router<Host>, base_path: &str) -> Router<Host> {
    let router = router
        .route(&format!("{base_path}/"), get(serve_page))
        .route(&format!("{base_path}/client.js"), get(serve_script));
    match base_path.rsplit_once('/') {
        Some((_, name)) => {
            let location = format!("{name}/");
            router.route(base_path, get(async move |_: SourceCheck| Redirect::temporary(&location)))
        }
        None => router,
    }
}

async fn serve_page(_: SourceCheck, State(host): State<Host>) -> Response {
    let headers = [
        (header::CONTENT_TYPE, "text/html; charset=utf-8"),
        (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    // An endpoint cannot contain a character that needs HTML escaping.
    (headers, PAGE_HTML.replace(DEFAULT_ENDPOINT, host.config().endpoint.as_str())).into_response()
}

async fn serve_script(
    _: SourceCheck,
    State(host): State<Host>,
    request_headers: HeaderMap,
) -> Result<Response, HttpError> {
    let script = host
        .platform()
        .read_client_script()
        .map_err(|cause| RouteError::ScriptUnavailable { cause })?;
    let etag = format!("\"{}\"", hex::encode(Sha256::digest(&script)));
    let headers = [
        (header::CONTENT_TYPE, "text/javascript; charset=utf-8"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
        (header::ETAG, &etag),
    ];
    Ok(
        match request_headers
            .get(header::IF_NONE_MATCH)
            .is_some_and(|cached_etag| *cached_etag == etag)
        {
            true => (StatusCode::NOT_MODIFIED, headers).into_response(),
            false => (headers, script).into_response(),
        },
    )
}
