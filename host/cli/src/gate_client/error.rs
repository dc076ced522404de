//! Defines the errors of submitting a call to the host.

use crate::environment::{AGENT_TOKEN_VARIABLE, URL_VARIABLE};
use crate::{config_file::ConfigFileError, file_system::PathError, state_dir::StateDirError};
use hitl_agents::{PreviewError, plan::PlanFileError};
use hitl_gate::{CallError, Refusal, message};
use hitl_protocol::{ErrorCode, Failure};
use std::io;
use ureq::http::StatusCode;

/// The reason that a call has no verdict. Each message includes its cause, because the review
/// loop and the MCP relay display only the outermost error.
#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error("{URL_VARIABLE} is set, so {AGENT_TOKEN_VARIABLE} must be set too")]
    MissingToken,
    #[error("cannot read stdin: {cause}")]
    UnreadableStdin { cause: io::Error },
    #[error("cannot read the agent token: {cause}")]
    UnreadableToken { cause: io::Error },
    #[error(
        "{URL_VARIABLE} must be an http URL such as http://127.0.0.1:3090; use an SSH tunnel to reach another machine"
    )]
    InvalidUrl,
    #[error("the response from {origin} (status {status}) is not that of a hitl host: {cause}")]
    UnexpectedResponse { origin: String, status: StatusCode, cause: serde_json::Error },
    #[error("the response from {origin} has an approval in its `denial` field")]
    ApprovalAsDenial { origin: String },
    #[error("no host is running (run `hitl serve`), and the deny rules cannot be read: {cause}")]
    UnreadableDenyRules { cause: Box<Self> },
    #[error("the file pattern {pattern:?} is not valid: {cause}")]
    InvalidGlob { pattern: String, cause: ignore::Error },
    /// The host refused a plan with `HITL_WOULD_FAIL`, for example because of its size.
    #[error("{}", message::render_refusal(.0))]
    UnreviewablePlan(Box<Refusal>),
    #[error(transparent)]
    Failure(#[from] Failure),
    #[error(transparent)]
    InvalidCall(#[from] CallError),
    #[error(transparent)]
    Preview(#[from] PreviewError),
    #[error(transparent)]
    PlanFile(#[from] PlanFileError),
    #[error(transparent)]
    Path(#[from] PathError),
    #[error(transparent)]
    ConfigFile(#[from] ConfigFileError),
    #[error(transparent)]
    StateDir(#[from] StateDirError),
    #[error(transparent)]
    Serialization(#[from] serde_json::Error),
}

impl ClientError {
    /// Returns the code that `hitl ask` and `hitl plan` print for this error.
    pub fn get_code(&self) -> ErrorCode {
        match self {
            Self::Failure(failure) => failure.code,
            Self::InvalidCall(error) => Failure::from(error.clone()).code,
            Self::UnreadableDenyRules { cause } => cause.get_code(),
            _ => ErrorCode::BadPayload,
        }
    }
}

/// The cause of an `HITL_UNAVAILABLE` refusal that the client creates because no host responded.
#[derive(Debug, thiserror::Error)]
pub enum HostUnavailableError {
    #[error("no host is running; run `hitl serve`")]
    NotRunning,
    #[error("the host at {origin} cannot be reached ({cause}); run `hitl serve`")]
    Unreachable { origin: String, cause: ureq::Error },
    #[error(
        "the host at {origin} does not respond, and is probably suspended; resume it with `fg`, or restart `hitl serve`"
    )]
    Unresponsive { origin: String },
    #[error("{}", message::HOST_STOPPED)]
    Stopped,
    #[error("the host at {origin} is an older release; restart `hitl serve`")]
    Outdated { origin: String },
}
