//! Defines the errors of jobs and of their requests to JavaScript.

use hitl_agents::plan::PlanFileError;
use hitl_gate::{CallError, Verdict, message::render_verdict, plan::PlanError};
use hitl_protocol::Failure;
use hitl_store::StoreError;

/// Why a `JsRequest` has no output.
#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    /// `message` is that of the value that the callback threw.
    #[error("{message}")]
    CallbackFailed { message: String },
    #[error("a JavaScript callback returned an invalid value: {0}")]
    InvalidOutput(serde_json::Error),
    #[error("the job ended before its JavaScript callback returned")]
    Canceled,
}

/// Why a `Job` has no output. For a tool call, the model gets the message.
#[derive(Debug, thiserror::Error)]
pub enum JobError {
    #[error("the job's input is invalid: {0}")]
    InvalidInput(serde_json::Error),
    #[error("the mounts changed while the call was matched")]
    MountsChanged,
    #[error("the rules changed while the call was checked")]
    RulesChanged,
    #[error("cannot read the response body: {0}")]
    ResponseBody(#[from] axum::Error),
    #[error(transparent)]
    Request(#[from] RequestError),
    #[error(transparent)]
    Host(#[from] Failure),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Call(#[from] CallError),
    #[error(transparent)]
    PlanTool(#[from] PlanToolError),
}

/// Why `exit_plan_mode` fails. Each message instructs the model.
#[derive(Debug, thiserror::Error)]
pub enum PlanToolError {
    #[error("plan mode is off, so there is no plan to present; carry on with the task")]
    PlanModeOff,
    #[error("`path` must be a string: write the plan to a file, and pass its path")]
    InvalidPath,
    #[error("{plan_name} is outside the workspace; write the plan under {plan_directory}")]
    OutsideWorkspace { plan_name: String, plan_directory: String },
    #[error(transparent)]
    File(#[from] PlanFileError),
    #[error(transparent)]
    Size(#[from] PlanError),
    /// The host settled the call without a review.
    #[error("{}", render_verdict(.0).unwrap_or_default())]
    Settled(Box<Verdict>),
    #[error(
        "no reviewer or question service is available for the plan; have the user switch out of plan mode"
    )]
    NoQuestionService,
    #[error(
        "the user dismissed the review; plan mode stays on, so stop and wait for their message"
    )]
    Dismissed,
    #[error("the user wants more planning; revise the file and present it again")]
    RevisionRequested,
    #[error("{}. They said: {feedback}", Self::RevisionRequested)]
    RevisionRequestedWithFeedback { feedback: String },
    #[error("the plan file changed after it was shown, so the approval is void; present it again")]
    StaleApproval,
}
