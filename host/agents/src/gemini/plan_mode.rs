//! Finds the file that `write_file` or `replace` targets when Gemini CLI may be in plan mode.
//!
//! In plan mode, `NAME.md` is in the plans directory and not in the workspace. A hook does not receive
//! the mode, and entering it from the keyboard leaves no record.

use super::edit::{PathMode, parse_edit};
use super::{Gemini, REPLACE_TOOL, SHELL_TOOL, is_percent_encoded};
use crate::hook::{HookContext, HookEvent, HookInput, ToolCallEvent};
use crate::install::AgentIntegration;
use crate::{Intent, PreviewError};
use serde_json::Value;
use std::path::{Path, PathBuf};

/// Reclassifies `event`, in this order of precedence:
///
/// 1. A path into the default plans directory is a draft, and needs no review.
/// 2. A path that plan mode forbids, or that exists only in the workspace, is an ordinary edit.
/// 3. A file name is a draft if the session is known to be in plan mode, or if it exists only in the plans directory.
/// 4. A write keeps its relative path, so that it works in either mode, and sets `maybe_draft`.
/// 5. Anything else is refused, and the model is asked for an absolute path.
pub fn resolve_target(
    input: &HookInput,
    event: ToolCallEvent,
    context: &dyn HookContext,
) -> HookEvent {
    let (machine, mut arguments) = (context.get_machine(), input.get_value("tool_input"));
    let path = arguments["file_path"]
        .as_str()
        .filter(|path| path.ends_with(".md") && !is_percent_encoded(path));
    let (Some(path), Some(plans_directory)) = (path, machine.get_variable("GEMINI_PLANS_DIR"))
    else {
        return HookEvent::Call(event);
    };
    let cwd = Path::new(event.call.cwd.as_deref().unwrap_or_default());
    let plans_directory = machine.resolve_path(plans_directory.as_ref());
    // A project can set `plans_directory` to one of its own directories, whose files are not drafts.
    let is_default_directory = plans_directory
        .starts_with(machine.resolve_path(&Gemini.resolve_config_directory(machine).join("tmp")))
        && plans_directory.ends_with("plans");
    let is_draft = |file: &Path| {
        is_default_directory
            && file.parent() == Some(&plans_directory)
            && file.to_str().is_some_and(|file| file.ends_with(".md") && !is_percent_encoded(file))
    };
    let [workspace_file, plan_file] =
        [cwd, &plans_directory].map(|base| machine.resolve_path(&base.join(path)));
    let needs_file = event.call.tool_name == REPLACE_TOOL && arguments["old_string"] != "";
    let target: PathBuf = if is_draft(&workspace_file) {
        workspace_file
    } else if !is_plan_name(path) || needs_file && !machine.exists(&plan_file) {
        return HookEvent::Call(event);
    } else if is_draft(&plan_file)
        && (needs_file && !machine.exists(&workspace_file) || is_in_plan_mode(input, context))
    {
        plan_file
    } else if is_default_directory
        && !needs_file
        && plan_file.starts_with(&plans_directory)
        && !is_ide_mode(context)
    {
        return HookEvent::Call(ToolCallEvent { adapter: Some(parse_unpinned_intent), ..event });
    } else {
        let path = path.into();
        return HookEvent::Refuse(PreviewError::AmbiguousPlanPath {
            path,
            plan_file,
            workspace_file,
        });
    };
    // The absolute path keeps the write out of the workspace even if the mode has changed.
    arguments["file_path"] = target.to_string_lossy().into();
    HookEvent::PassThrough(Some(arguments))
}

fn parse_unpinned_intent(
    tool: &str,
    arguments: &Value,
    _cwd: Option<&str>,
) -> Result<Intent, PreviewError> {
    parse_edit(tool, arguments, PathMode::Unpinned)
}

/// Returns true for the relative paths that plan mode's policy allows: `[./][plans/]NAME.md`.
fn is_plan_name(path: &str) -> bool {
    let path = path.strip_prefix("./").unwrap_or(path);
    let stem = path.strip_prefix("plans/").unwrap_or(path).strip_suffix(".md").unwrap_or_default();
    !stem.is_empty()
        && stem
            .chars()
            .all(|character| character.is_ascii_alphanumeric() || "_-".contains(character))
}

/// Returns the setting at `pointer` from the project, or else from the user.
fn read_setting(context: &dyn HookContext, pointer: &str) -> Option<Value> {
    let machine = context.get_machine();
    let files =
        [machine.cwd().join(".gemini/settings.json"), Gemini.resolve_settings_file(machine)];
    files.iter().find_map(|file| machine.read_settings(file).pointer(pointer).cloned())
}

/// Returns true in IDE mode, where a relative path resolves against the workspace of the editor's active file.
fn is_ide_mode(context: &dyn HookContext) -> bool {
    read_setting(context, "/ide/enabled") == Some(true.into())
}

/// Returns true if the last recorded mode, or else the mode at start-up, is plan mode.
fn is_in_plan_mode(input: &HookInput, context: &dyn HookContext) -> bool {
    let mut recorded_plan_mode = None;
    let transcript_path = input.get_string("transcript_path").unwrap_or_default();
    // Without a transcript the mode is unknown, even if the session started in plan mode.
    context
        .read_lines(&transcript_path, &mut |line| {
            recorded_plan_mode = parse_mode_change(line).or(recorded_plan_mode)
        })
        .is_ok()
        && recorded_plan_mode.unwrap_or_else(|| is_initial_mode_plan(context))
}

fn is_initial_mode_plan(context: &dyn HookContext) -> bool {
    let arguments = context.list_ancestor_arguments();
    let mode_argument =
        arguments.iter().enumerate().find_map(|(index, argument)| match argument.as_str() {
            "--yolo" => Some("yolo"),
            "--approval-mode" => arguments.get(index + 1).map(String::as_str),
            argument => argument.strip_prefix("--approval-mode="),
        });
    mode_argument.map(Value::from).or_else(|| read_setting(context, "/general/defaultApprovalMode"))
        == Some("plan".into())
}

/// Returns whether the session is in plan mode after a transcript's `line`, if the line shows that.
fn parse_mode_change(line: &str) -> Option<bool> {
    let record: Value = serde_json::from_str(line).ok()?;
    let text = record["content"][0]["text"].as_str().filter(|_| record["type"] == "user");
    if text.is_some_and(|text| text.starts_with("User has manually exited Plan Mode")) {
        return Some(false);
    }
    let calls = record["toolCalls"].as_array()?.iter().filter(|call| call["status"] == "success");
    calls.rev().find_map(|call| {
        let result = call["resultDisplay"].as_str().unwrap_or_default();
        match call["name"].as_str()? {
            "enter_plan_mode" if result.starts_with("Switching to Plan mode") => Some(true),
            "exit_plan_mode" if result.starts_with("Plan approved") => Some(false),
            SHELL_TOOL => Some(false),
            _ => None,
        }
    })
}
