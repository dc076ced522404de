//! Integrates Codex CLI: its hook events, tools and settings.

mod apply;
mod patch;
mod prompt;
mod remote;
mod shell_patch;

use crate::arguments::{get_string, join_absolute_path, parse_shell_command};
use crate::hook::{
    AllowResponse, HookContext, HookEvent, HookInput, HookProtocol, PERMISSION_REQUEST,
    PRE_TOOL_USE, ToolCallEvent, build_permission_denial, build_permission_output,
    build_pre_tool_use_output,
};
use crate::install::{
    AgentDescriptor, AgentIntegration, Diagnostic, InstalledHook, Machine,
    diagnose_disabling_setting,
};
use crate::protected_paths::HasProtectedPaths;
use crate::snapshot::compute_hash;
use crate::{Adapter, Intent, PreviewError};
use hitl_gate::AgentPath;
use hitl_protocol::{Call, CallId};
use serde_json::{Value, json, value::to_raw_value};
use shell_patch::ShellPatch;
use std::path::PathBuf;

const CONFIG_DIRECTORY_VARIABLE: &str = "CODEX_HOME";
const SHELL_TOOL: &str = "Bash";
const PATCH_TOOL: &str = "apply_patch";
/// A hook receives a tool's namespace and name with no separator.
const UNGATED_TOOLS: &[&str] = &[
    "clockcurr_time",
    "clocksleep",
    "create_goal",
    "get_goal",
    "list_agent_models",
    "list_mcp_resource_templates",
    "list_mcp_resources",
    "read_mcp_resource",
    "request_user_input",
    "request_user_input_async",
    "send_message_to_user_async",
    "tool_search",
    "update_goal",
    "update_plan",
    "view_image",
];
/// The tools that manage subagents. They need no review, because each subagent's own calls trigger the hook.
const SUBAGENT_TOOLS: &[&str] = &[
    "collaborationfollowup_task",
    "collaborationinterrupt_agent",
    "collaborationlist_agents",
    "collaborationsend_message",
    "collaborationspawn_agent",
    "collaborationwait_agent",
    "multi_agent_v1close_agent",
    "multi_agent_v1resume_agent",
    "multi_agent_v1send_input",
    "multi_agent_v1wait_agent",
    "spawn_agent",
];

pub struct Codex;

impl HasProtectedPaths for Codex {
    const PROTECTED_PATHS: &'static [AgentPath] =
        &[AgentPath { name: ".codex", work_directories: &["worktrees"] }];
    const HOME_VARIABLE: Option<&'static str> = Some(CONFIG_DIRECTORY_VARIABLE);
}

fn parse_intent(tool: &str, arguments: &Value, cwd: Option<&str>) -> Result<Intent, PreviewError> {
    Ok(match tool {
        SHELL_TOOL => parse_shell_command("bash", arguments, cwd, &Value::Null),
        PATCH_TOOL => {
            Intent::Edit(Box::new(patch::Patch::parse(get_string(arguments, "command")?)?))
        }
        _ => Intent::Other,
    })
}

fn get_shell_command(input: &HookInput) -> Option<String> {
    input.get_string("tool_name").filter(|tool| tool == SHELL_TOOL)?;
    input.get_value("tool_input")["command"].as_str().map(str::to_owned)
}

impl HookProtocol for Codex {
    fn get_adapter(&self) -> Adapter {
        parse_intent
    }

    fn classify_event(&self, input: &HookInput, mut call: Call) -> Option<HookEvent> {
        match input.get_event_name().as_str() {
            PERMISSION_REQUEST => return prompt::classify_prompt(input, call),
            PRE_TOOL_USE => {}
            _ => return None,
        }
        let tool = call.tool_name.as_str();
        if UNGATED_TOOLS.contains(&tool) || SUBAGENT_TOOLS.contains(&tool) {
            return Some(HookEvent::Ungated);
        }
        let is_mcp_tool = tool.starts_with("mcp__");
        call.can_edit = [SHELL_TOOL, PATCH_TOOL].contains(&tool) || is_mcp_tool;
        let command_line = get_shell_command(input).unwrap_or_default();
        if let Some(ShellPatch { directory, patch, .. }) = ShellPatch::parse(&command_line) {
            if let Some(directory) = directory {
                call.cwd = Some(join_absolute_path(call.cwd.as_deref(), directory)?);
            }
            call.tool_name = PATCH_TOOL.into();
            call.arguments = to_raw_value(&json!({ "command": patch })).ok()?;
        }
        let is_remote = input.get_value("tool_target_is_remote") == true;
        Some(HookEvent::Call(ToolCallEvent {
            call,
            adapter: is_remote.then_some(remote::parse_remote_intent),
            parent_call_id: input.get_string("parent_tool_use_id").map(CallId::from),
            always_prompts: is_mcp_tool,
            ..ToolCallEvent::default()
        }))
    }

    fn reclassify_event(
        &self,
        input: &HookInput,
        event: HookEvent,
        context: &dyn HookContext,
    ) -> HookEvent {
        match event {
            HookEvent::Prompt(call)
                if call.tool_name == SHELL_TOOL
                    && prompt::may_grant_permissions(input, context) =>
            {
                HookEvent::PassThrough(None)
            }
            event => event,
        }
    }

    fn build_allow_output(&self, input: &HookInput, mut response: AllowResponse) -> Option<Value> {
        if input.get_event_name() == PERMISSION_REQUEST {
            return build_permission_output(&response);
        }
        if let Some(arguments) = &mut response.arguments
            && let Some(command_line) = get_shell_command(input)
            && let Some(original_patch) = ShellPatch::parse(&command_line)
        {
            let patch = arguments["command"].as_str().unwrap_or_default();
            arguments["command"] = original_patch.format_command(patch).into();
        }
        // Codex requires `allow` with `updatedInput`, and rejects `allow` without it.
        build_pre_tool_use_output(response.arguments.is_some(), response)
    }

    fn build_deny_output(&self, event_name: &str, reason: &str) -> Value {
        build_permission_denial(event_name, reason)
    }
}

impl AgentIntegration for Codex {
    fn get_descriptor(&self) -> &'static AgentDescriptor {
        &AgentDescriptor {
            name: "codex",
            title: "Codex CLI",
            settings_file: "hooks.json",
            allows_comments: false,
            allows_bom: false,
            events: [PRE_TOOL_USE, PERMISSION_REQUEST],
            hook_shell: None,
            noop_hook_command: "true",
            shell_tool: SHELL_TOOL,
            read_tool: "view_image",
            trusts_by_position: true,
            second_prompt_policy: None,
            setup_notice: "Codex skips a new or changed hook until you trust it, and `codex exec` does not say so.\n\
                          Start `codex` now, and accept both hooks in its review.",
        }
    }

    fn resolve_config_directory(&self, machine: &dyn Machine) -> PathBuf {
        let override_directory = machine.get_variable(CONFIG_DIRECTORY_VARIABLE);
        override_directory.map_or_else(
            || machine.home().join(".codex"),
            |home| machine.resolve_path(home.as_ref()),
        )
    }

    fn diagnose_hooks(&self, machine: &dyn Machine, hooks: &[InstalledHook]) -> Vec<Diagnostic> {
        let config_file = self.resolve_config_directory(machine).join("config.toml");
        let config = machine.read_settings(&config_file);
        let project_files =
            machine.cwd().ancestors().map(|directory| directory.join(".codex/config.toml"));
        let mut files: Vec<_> = project_files.chain([config_file]).collect();
        let mut diagnostics =
            diagnose_disabling_setting(machine, files.clone(), "/features/hooks", false);
        // `codex_hooks` is the older name, and `hooks` in the same file overrides it.
        let enables_hooks = |settings: &Value| settings["features"]["hooks"] == true;
        files.retain(|file| !enables_hooks(&machine.read_settings(file)));
        diagnostics.extend(diagnose_disabling_setting(
            machine,
            files,
            "/features/codex_hooks",
            false,
        ));
        let file = self.resolve_settings_file(machine);
        let settings = machine.read_settings(&file);
        let keys = settings.as_object().into_iter().flat_map(|fields| fields.keys());
        diagnostics.extend(
            keys.filter(|key| !["description", "hooks"].contains(&key.as_str())).map(|key| {
                Diagnostic::new(
                    format!("the key {key:?} is unknown to Codex, so it ignores the file"),
                    "remove it",
                )
            }),
        );
        for hook in hooks {
            let event = match hook.event.as_str() {
                PRE_TOOL_USE => "pre_tool_use",
                _ => "permission_request",
            };
            let InstalledHook { group_index, handler_index, .. } = hook;
            let state = &config["hooks"]["state"]
                [format!("{}:{event}:{group_index}:{handler_index}", file.display())];
            if state["trusted_hash"] != compute_trusted_hash(event, hook) {
                diagnostics.push(Diagnostic::new(
                    format!("the {} hook is not trusted, so Codex skips it", hook.event),
                    "start `codex`, and accept the hook in its review",
                ));
            } else if state["enabled"] == false {
                diagnostics.push(Diagnostic::new(
                    format!("the {} hook is disabled", hook.event),
                    "enable it under /hooks in `codex`",
                ));
            }
        }
        diagnostics
    }
}

/// Returns the hash that Codex records when the user accepts a hook.
fn compute_trusted_hash(event: &str, hook: &InstalledHook) -> String {
    let mut identity =
        json!({ "event_name": event, "hooks": [hook.handler], "matcher": hook.matcher });
    identity["hooks"][0]["async"] = false.into();
    identity.sort_all_objects();
    format!("sha256:{}", compute_hash(identity.to_string()))
}
