//! A call's effect in an agent-independent form, which clients build and rules and cards read.

use crate::is_default;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Command(Command),
    Files(Vec<FileChange>),
    Plan(Plan),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Command {
    pub line: String,
    /// The shell's name, such as `bash` or `pwsh`.
    pub shell: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct FileChange {
    /// The path as the agent gave it.
    pub path: String,
    /// The absolute path, with symbolic links resolved.
    pub resolved_path: String,
    /// Absent when the file does not exist.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    /// Absent when the file is removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// True if the tool will write exactly `after`.
    pub exact: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub no_preview: Option<NoPreview>,
    /// A digest of contents that have no preview, so that a change to them is still detected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hash: Option<String>,
    /// True if the file is removed. Only needed with `noPreview`, where `after` is always absent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub removed: bool,
    /// The `path` of a removed file in the same action, which is renamed to this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub renamed_from: Option<String>,
    /// If the agent is in a plan mode that the client cannot detect, the text is saved as a draft plan instead.
    #[serde(default, skip_serializing_if = "is_default")]
    pub maybe_draft: bool,
}

impl FileChange {
    pub fn get_operation(&self) -> Operation {
        match (&self.before, &self.after) {
            _ if self.no_preview.is_some() && self.removed => Operation::Delete,
            _ if self.no_preview.is_some() => Operation::Modify,
            (None, _) => Operation::Create,
            (Some(_), Some(after)) if !after.is_empty() => Operation::Modify,
            (Some(_), _) => Operation::Delete,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum NoPreview {
    Binary,
    NotUtf8,
    Unreadable,
    TooLarge,
    /// The call's other files and arguments leave no space for this file within the call's size limit.
    OverBudget,
    /// The file is on another machine than the client.
    Remote,
    /// No adapter recognizes the tool's arguments, or its fuzzy matching cannot be predicted.
    Unpredictable,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    /// The absolute path of the plan file.
    pub path: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Operation {
    Create,
    #[default]
    Modify,
    /// The file is emptied or removed.
    Delete,
}
