//! Parses a DSH tool call into its intent: an edit, a command or neither.

use crate::bridge::SessionContext;
use hitl_agents::{Edit, FileSnapshot, Intent, PreviewError, dsh};
use hitl_gate::config::Config;
use hitl_protocol::{FileChange, NoPreview};
use serde_json::Value;

/// Sandbox modes, narrowest first.
const SANDBOX_MODES: [&str; 3] = ["read-only", "workspace-write", "danger-full-access"];

impl SessionContext {
    pub fn is_approval_disabled(&self) -> bool {
        self.root_approval_policy.as_deref() == Some("never")
    }

    /// Returns `None` if DSH has no schema for the tool.
    fn has_parameter(&self, parameter: &str) -> Option<bool> {
        Some(self.tool_schema.as_ref()?.get("properties")?.get(parameter).is_some())
    }

    /// Returns true if DSH will ask about the call itself, before it widens the sandbox.
    pub fn is_escalation(&self, arguments: &Value) -> bool {
        let find_mode_index = |mode: Option<&str>| {
            SANDBOX_MODES.iter().position(|candidate| Some(*candidate) == mode)
        };
        let mode_indices = find_mode_index(arguments["sandbox_permissions"].as_str())
            .zip(find_mode_index(self.sandbox_mode.as_deref()));
        // A tool that has no such parameter would ignore it, and run without a prompt.
        self.has_parameter("sandbox_permissions") == Some(true)
            && arguments["justification"].as_str().is_some_and(|text| !text.trim().is_empty())
            && mode_indices.is_some_and(|(requested, current)| requested > current)
    }
}

pub fn parse_intent(
    tool_name: &str,
    arguments: &Value,
    context: &SessionContext,
    config: &Config,
) -> Result<Intent, PreviewError> {
    let is_listed = |tools: &[String]| tools.iter().any(|name| name == tool_name);
    // Another plugin may have registered its own tool under one of these names.
    let is_builtin_editor = match tool_name {
        "write" | "edit" => context.has_parameter("file_path") != Some(false),
        "apply_patch" if context.has_parameter("input") != Some(false) => {
            return dsh::parse_patch_call(arguments);
        }
        "str_replace_editor" => context.has_parameter("path") != Some(false),
        _ => false,
    };
    if is_builtin_editor {
        return dsh::parse_intent(tool_name, arguments, context.cwd.as_deref());
    }
    if is_listed(&config.edit_tools) {
        let path = ["file_path", "path"].iter().find_map(|key| arguments[key].as_str());
        return Ok(Intent::Edit(Box::new(UnknownEdit { path: path.map(str::to_owned) })));
    }
    if !matches!(tool_name, "bash" | "pwsh") && !is_listed(&config.bash_tools) {
        return Ok(Intent::Other);
    }
    let lowercase_name = tool_name.to_lowercase();
    let is_windows_shell = lowercase_name == "cmd"
        || lowercase_name.contains("pwsh")
        || lowercase_name.contains("powershell");
    let mut intent = dsh::parse_command(
        if is_windows_shell { tool_name } else { "bash" },
        arguments,
        context.cwd.as_deref(),
    );
    // A shell without `workdir` is persistent, so its directory depends on the previous calls.
    if let Intent::Command(command) = &mut intent
        && context.has_parameter("workdir") != Some(true)
    {
        command.cwd = None;
    }
    Ok(intent)
}

/// A tool in `editTools` for which no adapter exists.
struct UnknownEdit {
    path: Option<String>,
}

impl Edit for UnknownEdit {
    fn list_paths(&self) -> Vec<&str> {
        self.path.as_deref().into_iter().collect()
    }

    fn list_previewed_params(&self) -> &'static [&'static str] {
        &[]
    }

    fn preview_changes(&self, snapshots: &[FileSnapshot]) -> Result<Vec<FileChange>, PreviewError> {
        let path = self.path.as_deref().unwrap_or("(unknown file)");
        Ok(vec![FileChange {
            path: path.into(),
            resolved_path: snapshots
                .first()
                .map_or(path, |snapshot| &snapshot.resolved_path)
                .into(),
            no_preview: Some(NoPreview::Unpredictable),
            ..FileChange::default()
        }])
    }
}
