//! Reads and writes JSON bodies.

use super::error::RouteError;
use axum::body::Body;
use axum::http::{HeaderMap, HeaderName, header};
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use hitl_protocol::ResponseEnvelope;
use serde::Serialize;

pub(super) const JSON_HEADERS: [(HeaderName, &str); 3] = [
    (header::CONTENT_TYPE, "application/json; charset=utf-8"),
    (header::CACHE_CONTROL, "no-store"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
];

pub(super) fn encode_envelope(ok: bool, body: &impl Serialize) -> String {
    serde_json::to_string(&ResponseEnvelope { ok, body }).expect("a response has only string keys")
}

pub(super) fn build_ok_response(body: &impl Serialize) -> Response {
    (JSON_HEADERS, encode_envelope(true, body)).into_response()
}

pub(super) async fn read_json_body(
    headers: &HeaderMap,
    body: Body,
    max_bytes: usize,
) -> Result<Vec<u8>, RouteError> {
    let get_header =
        |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    if !get_header(header::CONTENT_TYPE).to_ascii_lowercase().contains("application/json") {
        return Err(RouteError::UnsupportedContentType);
    }
    let content_length = get_header(header::CONTENT_LENGTH).parse().unwrap_or(0);
    if content_length > max_bytes {
        return Err(RouteError::BodyTooLarge { max_bytes });
    }
    let (mut bytes, mut chunks) = (Vec::with_capacity(content_length), body.into_data_stream());
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk.map_err(|cause| RouteError::IncompleteBody { cause })?;
        if bytes.len() + chunk.len() > max_bytes {
            return Err(RouteError::BodyTooLarge { max_bytes });
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}
