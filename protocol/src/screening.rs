//! The check of a call's paths against the deny rules, which precedes any read of its files.

use crate::{SessionId, WireVerdict};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Screening {
    pub session_id: SessionId,
    pub tool_name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    /// The name of the agent that makes the call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    pub access: FileAccess,
    /// Each path as the agent gave it, and with symbolic links resolved.
    pub paths: Vec<String>,
}

impl Screening {
    pub fn new(call: &crate::Call, access: FileAccess, paths: Vec<String>) -> Self {
        Self {
            session_id: call.session_id.clone(),
            tool_name: call.tool_name.clone(),
            cwd: call.cwd.clone(),
            agent: call.agent.clone(),
            access,
            paths,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FileAccess {
    /// The call names these files or directories to read them.
    Read,
    /// The call searches a directory, and would read these files in it.
    Search,
    Write,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ScreeningResult {
    /// The refusal, if a deny rule covers the call or one of the paths.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub denial: Option<WireVerdict>,
    /// False when no deny rule with a `path` applies to this tool, so no other path needs screening.
    pub has_path_rules: bool,
}
