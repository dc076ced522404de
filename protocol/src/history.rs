//! The entries of the decision log, and queries over it.

use crate::{Decision, EpochMillis, Request, RequestId, RequestKind, SessionId, is_default};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One settled call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LogEntry {
    /// A sequence number, which increases with each entry.
    #[serde(default)]
    pub seq: u64,
    pub id: RequestId,
    pub session_id: SessionId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    pub tool_name: String,
    pub kind: RequestKind,
    pub headline: String,
    pub created_at: EpochMillis,
    pub settled_at: EpochMillis,
    pub outcome: Outcome,
    pub result: CallResult,
    /// Descriptions of the rules that settled the call.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<String>,
    /// True if the call was approved but never ran.
    #[serde(default, skip_serializing_if = "is_default")]
    pub void: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CallResult {
    /// Allowed as proposed.
    Approved,
    /// Allowed with the reviewer's edits.
    Edited,
    /// Refused with a request to revise the call or plan.
    Revised,
    /// Refused by a reviewer or a rule.
    Rejected,
    /// Refused because it timed out, was withdrawn, or had no reviewer.
    Unanswered,
}

/// The request and the decision of a log entry. A file's preview is kept as a `text` field holding a
/// unified diff, and so is each of the decision's `files`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LogDetail {
    pub request: Request,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<Decision>,
    /// The message that the model received.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

/// A search of the log. Results are ordered newest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct LogQuery {
    /// Words that must all occur, in any case, in the tool, agent, session, command, paths or reason.
    pub text: String,
    pub outcome: Option<Outcome>,
    pub result: Option<CallResult>,
    pub kind: Option<RequestKind>,
    /// Selects only entries whose `seq` is less than this.
    pub before: Option<u64>,
    /// Defaults to 100, and is at most 1,000.
    pub limit: Option<u32>,
}

/// The cause of a settlement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    User,
    Timeout,
    /// The client withdrew the call.
    Abort,
    /// The host stopped, or could not accept the call.
    Host,
    /// A rule settled the call. It occurs in a frame only when a new deny rule stops a pending call.
    Rule,
}
