//! The errors that the host returns to clients and reviewers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ErrorCode {
    BadPayload,
    Unauthorized,
    UnknownRequest,
    AlreadySettled,
    HostGone,
    /// An idempotency key was used for a different call.
    KeyReused,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub code: ErrorCode,
    /// The error in English.
    pub message: String,
    /// Socket only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<ErrorDetail>,
}

/// An error's `kind` and values, from which a page builds a translated message. They may change in any release.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct ErrorDetail(pub Box<serde_json::Value>);

/// The body of every JSON response: `ok`, and the properties of a [`Failure`] or of the route's result.
#[derive(Serialize)]
pub struct ResponseEnvelope<T> {
    pub ok: bool,
    #[serde(flatten)]
    pub body: T,
}

impl Failure {
    /// Creates a failure that has only an English message, for an error that no page shows.
    pub fn new(code: ErrorCode, error: impl fmt::Display) -> Self {
        Self { code, message: error.to_string(), detail: None }
    }

    /// Creates a failure that a page can translate. `error` must serialize as an object with a `kind`.
    pub fn localizable(code: ErrorCode, error: &(impl fmt::Display + Serialize)) -> Self {
        Self { code, message: error.to_string(), detail: ErrorDetail::from_error(error) }
    }
}

impl ErrorDetail {
    /// Returns `None` if `error` cannot be serialized, in which case a page shows the English message.
    pub fn from_error(error: &impl Serialize) -> Option<Self> {
        Some(Self(Box::new(serde_json::to_value(error).ok()?)))
    }
}
