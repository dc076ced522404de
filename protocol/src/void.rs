//! Approvals whose call never ran.

use crate::{Decision, RequestId, SessionId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An approved call that never ran, and that no other request replaces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct VoidApproval {
    /// The id of the approved request.
    pub id: RequestId,
    pub session_id: SessionId,
    pub tool_name: String,
    pub headline: String,
    /// The reviewer's decision. Each of its `files` is a unified diff.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<Decision>,
    /// The first paragraph of the message to the agent. Absent if no message was reported.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// The optional body of `POST /calls/ID/void`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct VoidReport {
    /// The message that the model received instead of the approval's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}
