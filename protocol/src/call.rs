//! The tool call that a client submits.

use crate::{Action, CallId, FileChange, RequestId, SessionId, is_default};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Call {
    /// The host refuses a call that has no session id.
    #[serde(default)]
    pub session_id: SessionId,
    pub tool_name: String,
    /// Kept as JSON text, so that number formats and key order reach the tool unchanged.
    pub arguments: Box<RawValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call_id: Option<CallId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    /// True if the client will run the verdict's `arguments` instead of its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub can_edit: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<Action>,
    /// The names of the arguments that `action` shows in full, which the card omits.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(rename = "previewed")]
    pub previewed_params: Vec<String>,
    /// The id of an approved request whose files changed before it could run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaces: Option<RequestId>,
    /// The name of the agent that makes the call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// The tool's JSON Schema, whose titles and descriptions label the fields.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema: Option<serde_json::Value>,
}

impl Call {
    /// Returns the file changes in `action`, or none for another kind of action.
    pub fn get_file_changes(&self) -> &[FileChange] {
        match &self.action {
            Some(Action::Files(files)) => files,
            _ => &[],
        }
    }
}
