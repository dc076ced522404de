//! The errors of the HTTP routes, and their responses.

use super::body::{JSON_HEADERS, encode_envelope};
use crate::{ConnectionError, error::ApiError};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use hitl_gate::json::JsonError;
use hitl_protocol::limits::{MAX_NAME_BYTES, MIB};
use hitl_protocol::{ErrorCode, Failure, RequestId};

/// A failure with its HTTP status.
pub struct HttpError {
    pub status: StatusCode,
    failure: Failure,
}

impl HttpError {
    pub fn encode_body(&self) -> String {
        encode_envelope(false, &self.failure)
    }
}

impl From<Failure> for HttpError {
    fn from(failure: Failure) -> Self {
        let status = match failure.code {
            ErrorCode::BadPayload => StatusCode::BAD_REQUEST,
            ErrorCode::Unauthorized => StatusCode::UNAUTHORIZED,
            ErrorCode::UnknownRequest => StatusCode::NOT_FOUND,
            ErrorCode::AlreadySettled | ErrorCode::KeyReused => StatusCode::CONFLICT,
            ErrorCode::HostGone => StatusCode::INTERNAL_SERVER_ERROR,
        };
        // Only the socket sends `detail`.
        Self { status, failure: Failure { detail: None, ..failure } }
    }
}

impl From<ApiError> for HttpError {
    fn from(error: ApiError) -> Self {
        Failure::from(error).into()
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        (self.status, JSON_HEADERS, self.encode_body()).into_response()
    }
}

/// These errors are not localizable, because pages use the socket.
#[derive(Debug, thiserror::Error)]
pub(super) enum RouteError {
    #[error("only connections from this machine are served")]
    RemotePeer,
    #[error("the Host header is neither loopback nor in trustedHosts")]
    UntrustedHost,
    #[error("the Origin header is neither this host nor in allowedOrigins")]
    UntrustedOrigin,
    #[error("a reviewer's token is missing")]
    MissingReviewerToken,
    #[error("the agent token is missing")]
    MissingAgentToken,
    #[error("invalid agent token")]
    InvalidAgentToken,
    #[error("the status route requires the GET method")]
    StatusRequiresGet,

    #[error("unknown route")]
    UnknownRoute,
    #[error("this route does not support that method")]
    MethodNotAllowed,
    #[error("the content-type must be application/json")]
    UnsupportedContentType,
    #[error("the body is over the limit of {} MiB", max_bytes / MIB)]
    BodyTooLarge { max_bytes: usize },
    #[error("the request body is incomplete: {cause}")]
    IncompleteBody { cause: axum::Error },
    #[error("the body is not valid: {cause}")]
    InvalidBody { cause: JsonError },
    #[error("the screening is not valid: {cause}")]
    InvalidScreening { cause: JsonError },
    #[error(
        "the idempotency key has {byte_count} bytes; it must be 1 to {MAX_NAME_BYTES} ASCII characters"
    )]
    InvalidIdempotencyKey { byte_count: usize },
    #[error("the message is not valid: `id` is empty")]
    EmptyId,
    #[error(
        "the message is not valid: `holder` has {byte_count} bytes; the maximum is {MAX_NAME_BYTES}"
    )]
    HolderTooLong { byte_count: usize },
    #[error("the message is not valid: `type` must be decide, hold or draft")]
    UnsupportedMessageType,

    #[error("the call {id} is already settled")]
    AlreadySettled { id: RequestId },

    #[error("this host does not accept calls")]
    CallsUnsupported,
    #[error("{cause}; the call is still pending, so retry the request")]
    CannotWait { cause: ConnectionError },
    #[error("the host is stopping; the call is still pending, so retry the request")]
    HostClosed,
    #[error("the client script cannot be read: {cause}")]
    ScriptUnavailable { cause: std::io::Error },
}

impl From<RouteError> for HttpError {
    fn from(error: RouteError) -> Self {
        use RouteError::*;
        let (code, status_override) = match error {
            RemotePeer | UntrustedHost | UntrustedOrigin | MissingReviewerToken
            | MissingAgentToken | InvalidAgentToken | StatusRequiresGet => {
                (ErrorCode::Unauthorized, None)
            }
            UnknownRoute => (ErrorCode::BadPayload, Some(StatusCode::NOT_FOUND)),
            MethodNotAllowed => (ErrorCode::BadPayload, Some(StatusCode::METHOD_NOT_ALLOWED)),
            BodyTooLarge { .. } => (ErrorCode::BadPayload, Some(StatusCode::PAYLOAD_TOO_LARGE)),
            UnsupportedContentType
            | IncompleteBody { .. }
            | InvalidBody { .. }
            | InvalidScreening { .. }
            | InvalidIdempotencyKey { .. }
            | EmptyId
            | HolderTooLong { .. }
            | UnsupportedMessageType => (ErrorCode::BadPayload, None),
            AlreadySettled { .. } => (ErrorCode::AlreadySettled, None),
            CallsUnsupported | CannotWait { .. } | HostClosed | ScriptUnavailable { .. } => {
                (ErrorCode::HostGone, None)
            }
        };
        let Self { status, failure } = Failure::new(code, error).into();
        Self { status: status_override.unwrap_or(status), failure }
    }
}
