//! Parses calls to the tools of the DeepSeek Harness (DSH). `hitl ask` accepts the same arguments.

mod edit;
mod patch;

pub use patch::parse_patch_call;

use crate::arguments::parse_shell_command;
use crate::protected_paths::HasProtectedPaths;
use crate::{Intent, PreviewError};
use hitl_gate::AgentPath;
use serde_json::Value;

pub(crate) struct Dsh;

impl HasProtectedPaths for Dsh {
    const PROTECTED_PATHS: &'static [AgentPath] =
        &[AgentPath { name: ".dsh", work_directories: &[] }];
    const HOME_VARIABLE: Option<&'static str> = Some("DSH_HOME");
}

pub fn parse_intent(
    tool: &str,
    arguments: &Value,
    cwd: Option<&str>,
) -> Result<Intent, PreviewError> {
    match tool {
        "bash" | "pwsh" => Ok(parse_command(tool, arguments, cwd)),
        "write" => edit::parse_write(arguments),
        "edit" => edit::parse_edit(arguments),
        "str_replace_editor" => edit::parse_editor_command(arguments),
        _ => Ok(Intent::Other),
    }
}

/// Parses a call to any tool that takes the arguments of `bash`. `shell` names the grammar of its `command`.
pub fn parse_command(shell: &str, arguments: &Value, cwd: Option<&str>) -> Intent {
    parse_shell_command(shell, arguments, cwd, &arguments["workdir"])
}
