//! Adapts DSH's plan mode to plan files: the tool definition, the prompt, and the exemption of the plan file from the edit check.

use crate::bridge::{JsRequest, PlanFile};
use crate::{Gate, encode_json, executor::JsChannel, files};
use hitl_agents::{FileContent, FileSnapshot};
use hitl_api::Host;
use serde_json::json;
use typed_path::Utf8TypedPath;
use wasm_bindgen::prelude::*;

pub const TOOL_NAME: &str = "exit_plan_mode";
const AMENDMENT_HEADER: &str = "In this session a plan is delivered as a file.";

#[wasm_bindgen]
impl Gate {
    /// Returns the tool's name, description and parameters as JSON, or `undefined` while plan review is off.
    #[wasm_bindgen(js_name = getPlanToolDefinition)]
    pub fn get_plan_tool_definition(&self) -> Option<String> {
        self.host.get_policy().ok().filter(|policy| policy.switches.plan_enabled)?;
        let path_pattern = format_path_pattern(&self.host, "YYYY-MM-DD");
        let path_schema = json!({ "type": "string", "description": "The plan's markdown file." });
        Some(encode_json(&json!({
            "name": TOOL_NAME,
            "description": format!("For plan mode only: hands a plan to the user for review. First write the whole plan to {path_pattern}, with today's date and a kebab-case topic. Then call this with that path in the same turn, since writing the file delivers nothing. Then end your turn: the user's decision is the next message."),
            "parameters": { "type": "object", "properties": { "path": path_schema }, "required": ["path"] },
        })))
    }

    /// Appends the rules for plan files to DSH's plan mode `prompt`. Nothing is removed, since a deployment can customize it.
    #[wasm_bindgen(js_name = amendPlanPrompt)]
    pub fn amend_plan_prompt(&self, prompt: &str, today: &str) -> String {
        if prompt.contains(AMENDMENT_HEADER) {
            return prompt.into();
        }
        let path_pattern = format_path_pattern(&self.host, today);
        let amended_prompt = format!(
            "{prompt}\n\n{AMENDMENT_HEADER} While plan mode is on, these override the rules above:
- You may write and edit one file, the plan: {path_pattern}. Change nothing else.
- After writing it, call {TOOL_NAME} in the same turn. It takes only the file's path, never the plan's text.
- A call to {TOOL_NAME} that succeeds has delivered the plan, and has not ended plan mode. Implement nothing until you are told that the user approved."
        );
        amended_prompt.trim_start().into()
    }
}

fn format_path_pattern(host: &Host, date: &str) -> String {
    format!("{}/{date}-<topic>.md", host.config().plan_dir.trim_end_matches(['/', '\\']))
}

/// Returns the absolute `planDir`. Symbolic links inside `workspace` are not followed, since an agent can create them.
pub async fn resolve_plan_directory(host: &Host, channel: &JsChannel, workspace: &str) -> String {
    let configured_directory = &host.config().plan_dir;
    match is_absolute(configured_directory) {
        true => files::resolve_path(channel, configured_directory, None)
            .await
            .unwrap_or_else(|| configured_directory.clone()),
        false => {
            Utf8TypedPath::derive(workspace).join(configured_directory).normalize().into_string()
        }
    }
}

pub fn is_absolute(path: &str) -> bool {
    Utf8TypedPath::derive(path).is_absolute()
}

/// Returns `path` relative to `directory`, or `None` if it is outside it.
pub fn strip_directory(path: &str, directory: &str) -> Option<String> {
    Some(Utf8TypedPath::derive(path).strip_prefix(directory).ok()?.as_str().into())
}

/// Returns true if an edit writes only the session's own plan file, which is reviewed separately.
pub async fn writes_own_plan(
    host: &Host,
    channel: &JsChannel,
    snapshots: &[FileSnapshot],
    cwd: Option<&str>,
) -> bool {
    let ([snapshot], Some(cwd)) = (snapshots, cwd) else { return false };
    let path = &snapshot.resolved_path;
    let relative_path = strip_directory(path, &resolve_plan_directory(host, channel, cwd).await);
    let file = PlanFile { path, is_new: snapshot.content == FileContent::Missing };
    relative_path.is_some_and(|name| is_plan_name(&name))
        && channel.send_request(JsRequest::ClaimPlanFile, file).await.unwrap_or(false)
}

fn is_plan_name(name: &str) -> bool {
    const DATE_PATTERN: &str = "0000-00-00-";
    let masked_name =
        name.chars().map(|character| if character.is_ascii_digit() { '0' } else { character });
    masked_name.take(DATE_PATTERN.len()).eq(DATE_PATTERN.chars())
        && name.ends_with(".md")
        && !name.contains(['/', '\\'])
}
