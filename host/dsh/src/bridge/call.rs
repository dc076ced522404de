//! Defines the inputs and outputs of the jobs and requests for a tool call.

use hitl_agents::reader::FileDigests;
use hitl_gate::{Approval, config::JsHandle};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CallInput {
    pub tool_name: String,
    /// A `Call` as JSON. The job parses it, so that an invalid call gets a specific refusal.
    pub call_json: String,
    /// The results of the mounts' predicates for this call.
    pub predicate_results: Vec<(JsHandle, bool)>,
}

/// The result of the `tools/pre-execute` listener.
#[derive(Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum CallDecision {
    /// Passes the call to the later listeners. `note` is appended to the tool's result.
    Run { note: Option<String>, approval: Option<ApprovedCall> },
    /// DSH prompts the user through its own approval channel.
    Ask { reason: String, approval: Option<ApprovedCall> },
    /// A withdrawal is also a `Deny`, because DSH does not give the model the reason of a `cancel`.
    Deny { reason: String, info: RefusalInfo },
}

#[derive(Serialize, Tsify)]
pub struct RefusalInfo {
    pub code: &'static str,
    pub name: &'static str,
}

/// The state that JavaScript holds until the tool has run, and passes to `recheckFiles` and `handleFailedCall`.
#[derive(Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ApprovedCall {
    /// `None` if DSH prompts the user itself.
    #[tsify(type = "unknown")]
    pub approval: Option<Approval>,
    pub tool_name: String,
    /// `None` if the call is not an edit.
    #[tsify(type = "unknown")]
    pub file_digests: Option<FileDigests>,
}

/// An approved call whose result is an error.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FailedCall {
    pub approved_call: ApprovedCall,
    /// The error that the model gets.
    pub error_message: String,
    /// True if the tool was started, and `recheckFiles` did not stop it.
    pub has_started: bool,
    /// True if a note can still be appended to the result.
    pub accepts_note: bool,
}

/// The files in which a search found matches.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SearchResult {
    /// A `Call` as JSON.
    pub call_json: String,
    pub paths: Vec<String>,
}

/// The state of the session that made a call, from DSH's services.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SessionContext {
    #[tsify(optional)]
    pub cwd: Option<String>,
    pub is_subagent: bool,
    /// The policy of the session that the user started, since every subagent's own policy is `never`.
    #[tsify(optional)]
    pub root_approval_policy: Option<String>,
    #[tsify(optional)]
    pub sandbox_mode: Option<String>,
    #[tsify(optional, type = "unknown")]
    pub tool_schema: Option<Value>,
}
