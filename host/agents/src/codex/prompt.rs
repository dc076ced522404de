//! Classifies Codex's `PermissionRequest` event, which precedes each prompt in its terminal.

use super::SHELL_TOOL;
use crate::hook::{HookContext, HookEvent, HookInput, ToolCallEvent};
use hitl_protocol::Call;
use serde_json::{json, value::to_raw_value};

/// The tool name for a request to run a command outside Codex's sandbox. It differs from `Bash`,
/// so that no command rule allows it.
const LEAVE_SANDBOX_TOOL: &str = "leave_sandbox";
/// Codex prompts for this tool only if the terminal has more access than the sandbox. It sends no
/// `PreToolUse` event for it.
const WRITE_STDIN_TOOL: &str = "write_stdin";
/// Codex's instructions mention this value of `sandbox_permissions` if the model may use it.
const ADDITIONAL_PERMISSIONS: &str = "with_additional_permissions";

pub fn classify_prompt(input: &HookInput, mut call: Call) -> Option<HookEvent> {
    let mut arguments = input.get_value("tool_input");
    let is_escalated = arguments["sandbox_permissions"] == "require_escalated";
    let fields = arguments.as_object_mut()?;
    match call.tool_name.as_str() {
        SHELL_TOOL if is_escalated => {
            fields.shift_remove("sandbox_permissions");
            call.tool_name = LEAVE_SANDBOX_TOOL.into();
            let directory = call.cwd.as_deref().unwrap_or_default();
            let description =
                format!("Runs in {directory}, with your own access to files and the network.");
            call.schema = Some(json!({ "properties": {
                "command": { "title": "Command to run outside the sandbox", "description": description },
                "description": { "title": "The model's reason" },
            } }));
        }
        WRITE_STDIN_TOOL => {
            let internal_fields = ["approval_id", "parent_call_id"];
            fields.retain(|name, value| {
                !value.is_null() && !internal_fields.contains(&name.as_str())
            });
            if let Some(text) = fields.shift_remove("chars") {
                fields.shift_insert(0, "chars".into(), text);
            }
        }
        // A prompt with a description requests access that only Codex's own dialog shows.
        SHELL_TOOL if fields.keys().any(|name| name != "command") => {
            return Some(HookEvent::PassThrough(None));
        }
        _ => return Some(HookEvent::Prompt(call)),
    }
    call.arguments = to_raw_value(&arguments).ok()?;
    call.can_edit = false;
    Some(HookEvent::Call(ToolCallEvent { call, is_escalation: true, ..ToolCallEvent::default() }))
}

/// Returns true if a prompt for a command could grant additional permissions. Such a prompt has the
/// same payload as one that stays in the sandbox, so an earlier approval must not apply to it.
pub fn may_grant_permissions(input: &HookInput, context: &dyn HookContext) -> bool {
    let Some(path) = input.get_string("transcript_path") else { return true };
    let mut is_mentioned = false;
    let read_result = context
        .read_lines(&path, &mut |line| is_mentioned |= line.contains(ADDITIONAL_PERMISSIONS));
    is_mentioned || read_result.is_err()
}
