//! Defines the client messages that the relay rejects, and formats their JSON-RPC error responses.

use super::JsonRpcId;
use serde_json::{Value, json};
use std::fmt::Display;
use thiserror::Error;

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const INVALID_PARAMS: i32 = -32602;

/// A message from the MCP client that is not forwarded to the server.
#[derive(Debug, Error)]
pub enum MessageError {
    #[error("a JSON-RPC batch cannot be reviewed; send each message separately")]
    Batch,
    #[error("the message contains a carriage return, which a server may parse as a line ending")]
    CarriageReturn,
    #[error("the message is not valid JSON-RPC: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error("a `tools/call` request must have an `id`")]
    MissingCallId,
    #[error("the `params` of `tools/call` are not valid: {source}")]
    InvalidParams { id: JsonRpcId, source: serde_json::Error },
    #[error("a call with the id {} is already pending", id.0)]
    DuplicateId { id: JsonRpcId },
}

impl MessageError {
    /// Returns the JSON-RPC error response for the MCP client.
    pub fn format_response(&self) -> String {
        match self {
            Self::CarriageReturn | Self::Malformed(_) => format_parse_error(self),
            Self::Batch | Self::MissingCallId => format_error(&Value::Null, INVALID_REQUEST, self),
            Self::InvalidParams { id, .. } => format_error(&id.0, INVALID_PARAMS, self),
            Self::DuplicateId { id } => format_error(&id.0, INVALID_REQUEST, self),
        }
    }
}

/// Returns the JSON-RPC error response to a message that cannot be parsed, so that its id is unknown.
pub fn format_parse_error(cause: impl Display) -> String {
    format_error(&Value::Null, PARSE_ERROR, cause)
}

fn format_error(id: &Value, code: i32, cause: impl Display) -> String {
    let error = json!({ "code": code, "message": format!("hitl: {cause}") });
    json!({ "jsonrpc": "2.0", "id": id, "error": error }).to_string()
}
