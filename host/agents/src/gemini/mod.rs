//! Integrates Gemini CLI: its hook events, tools and settings.

mod edit;
mod fuzzy_match;
mod plan_mode;

use crate::arguments::parse_shell_command;
use crate::hook::{
    AllowResponse, HookContext, HookEvent, HookInput, HookProtocol, ToolCallEvent, Transcript,
    build_event_output, format_mcp_tool_name,
};
use crate::install::{
    AgentDescriptor, AgentIntegration, Diagnostic, InstalledHook, Machine, PolicyFile,
    UNSAFE_ENV_VARS, diagnose_disabling_setting,
};
use crate::protected_paths::HasProtectedPaths;
use crate::{Adapter, Intent, PreviewError};
use edit::{PathMode, parse_edit};
use hitl_gate::AgentPath;
use hitl_protocol::Call;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const BEFORE_TOOL: &str = "BeforeTool";
const AFTER_TOOL: &str = "AfterTool";
const SHELL_TOOL: &str = "run_shell_command";
const WRITE_TOOL: &str = "write_file";
const REPLACE_TOOL: &str = "replace";
/// `exit_plan_mode` is listed because it opens Gemini CLI's own dialog regardless of the hook's output.
const UNGATED_TOOLS: &[&str] = &[
    "ask_user",
    "complete_task",
    "enter_plan_mode",
    "exit_plan_mode",
    "get_internal_docs",
    "glob",
    "grep_search",
    "list_background_processes",
    "list_directory",
    "list_mcp_resources",
    "read_background_output",
    "read_file",
    "read_many_files",
    "read_mcp_resource",
    "tracker_add_dependency",
    "tracker_create_task",
    "tracker_get_task",
    "tracker_list_tasks",
    "tracker_update_task",
    "tracker_visualize",
    "update_topic",
    "write_todos",
];
/// The subagents whose own calls trigger the hook. Any other subagent may run on another machine.
const LOCAL_SUBAGENTS: [&str; 3] = ["cli_help", "codebase_investigator", "generalist"];
const NO_SECOND_PROMPT_POLICY: &str = r#"# Written by `hitl setup gemini --no-second-prompt`, and deleted by `hitl setup gemini --remove`.
# Wherever the hitl hook is off, these tools run with nobody asked.
[[rule]]
toolName = ["run_shell_command", "write_file", "replace"]
decision = "allow"
priority = 1
allowRedirection = true
modes = ["default", "autoEdit"]
"#;

pub struct Gemini;

impl HasProtectedPaths for Gemini {
    const PROTECTED_PATHS: &'static [AgentPath] =
        &[AgentPath { name: ".gemini", work_directories: &["tmp"] }];
    /// `GEMINI_CLI_HOME` moves the parent of `.gemini`, so the settings keep their protected name.
    const HOME_VARIABLE: Option<&'static str> = None;
}

fn parse_intent(tool: &str, arguments: &Value, cwd: Option<&str>) -> Result<Intent, PreviewError> {
    let shell = if cfg!(windows) { "pwsh" } else { "bash" };
    Ok(match tool {
        SHELL_TOOL if arguments["dir_path"].as_str().is_some_and(is_percent_encoded) => {
            parse_shell_command(shell, arguments, None, &Value::Null)
        }
        SHELL_TOOL => parse_shell_command(shell, arguments, cwd, &arguments["dir_path"]),
        WRITE_TOOL | REPLACE_TOOL => parse_edit(tool, arguments, PathMode::Pinned)?,
        _ => Intent::Other,
    })
}

/// Returns true if `path` contains `%XX`. Gemini CLI's tools percent-decode a path, some more than once.
fn is_percent_encoded(path: &str) -> bool {
    let is_escape = |bytes: &[u8]| bytes[0] == b'%' && bytes[1..].iter().all(u8::is_ascii_hexdigit);
    path.as_bytes().windows(3).any(is_escape)
}

impl HookProtocol for Gemini {
    fn get_adapter(&self) -> Adapter {
        parse_intent
    }

    fn classify_event(&self, input: &HookInput, mut call: Call) -> Option<HookEvent> {
        let mcp_context = input.get_value("mcp_context");
        if let Some((server, tool)) =
            mcp_context["server_name"].as_str().zip(mcp_context["tool_name"].as_str())
        {
            call.tool_name = format_mcp_tool_name(server, tool);
        }
        let is_ungated = match call.tool_name.as_str() {
            "invoke_agent" => LOCAL_SUBAGENTS
                .iter()
                .any(|name| input.get_value("tool_input")["agent_name"] == *name),
            tool => UNGATED_TOOLS.contains(&tool),
        };
        Some(match input.get_event_name().as_str() {
            BEFORE_TOOL | AFTER_TOOL if is_ungated => HookEvent::Ungated,
            BEFORE_TOOL => HookEvent::Call(ToolCallEvent { call, ..ToolCallEvent::default() }),
            AFTER_TOOL => HookEvent::Finished(call),
            _ => return None,
        })
    }

    fn reclassify_event(
        &self,
        input: &HookInput,
        event: HookEvent,
        context: &dyn HookContext,
    ) -> HookEvent {
        match event {
            HookEvent::Call(event)
                if [WRITE_TOOL, REPLACE_TOOL].contains(&&*event.call.tool_name) =>
            {
                plan_mode::resolve_target(input, event, context)
            }
            event => event,
        }
    }

    /// Omits `is_approved`, because a Gemini CLI hook cannot approve a call. It can add a note only in `AfterTool`.
    fn build_allow_output(&self, input: &HookInput, response: AllowResponse) -> Option<Value> {
        match input.get_event_name().as_str() {
            AFTER_TOOL => {
                build_event_output(AFTER_TOOL, json!({ "additionalContext": response.note }))
            }
            _ => Some(json!({ "hookSpecificOutput": { "tool_input": response.arguments? } })),
        }
    }

    fn build_deny_output(&self, _event_name: &str, reason: &str) -> Value {
        json!({ "decision": "deny", "reason": reason })
    }

    fn find_transcript(&self, input: &HookInput) -> Option<Transcript> {
        Some(Transcript { path: input.get_string("transcript_path")?, is_cancellation })
    }
}

/// Returns true if a transcript's `line` records that the user cancelled the turn or its calls.
fn is_cancellation(line: &[u8]) -> bool {
    let record: Value = serde_json::from_slice(line).unwrap_or_default();
    let list_statuses =
        || record["toolCalls"].as_array().into_iter().flatten().map(|call| &call["status"]);
    let is_final =
        |status: &Value| ["cancelled", "error", "success"].iter().any(|name| status == name);
    record["type"] == "info" && record["content"] == "Request cancelled."
        || list_statuses().any(|status| status == "cancelled") && list_statuses().all(is_final)
}

impl AgentIntegration for Gemini {
    fn get_descriptor(&self) -> &'static AgentDescriptor {
        &AgentDescriptor {
            name: "gemini",
            title: "Gemini CLI",
            settings_file: "settings.json",
            allows_comments: true,
            allows_bom: false,
            events: [BEFORE_TOOL, AFTER_TOOL],
            hook_shell: Some("bash"),
            noop_hook_command: "true",
            shell_tool: SHELL_TOOL,
            read_tool: "read_file",
            trusts_by_position: false,
            second_prompt_policy: Some(PolicyFile {
                path: "policies/hitl.toml",
                content: NO_SECOND_PROMPT_POLICY,
            }),
            setup_notice: "Restart any Gemini CLI that is running. It runs hooks only in folders that you trust,\n\
                          and asks again in its terminal unless you set it up with --no-second-prompt.",
        }
    }

    fn resolve_config_directory(&self, machine: &dyn Machine) -> PathBuf {
        let override_directory = machine.get_variable("GEMINI_CLI_HOME");
        override_directory.map_or_else(|| machine.home().into(), PathBuf::from).join(".gemini")
    }

    fn build_handler(&self, command: &str, _timeout_seconds: u64) -> Value {
        // With this `env`, bash reads no startup file, regardless of the user's or the project's environment.
        let mut env = Value::from_iter(UNSAFE_ENV_VARS.map(|name| (name, "")));
        env["SHLVL"] = "1".into();
        // Gemini CLI runs the call when this timeout expires. It is the maximum, because a shorter
        // one could expire before the hook's own timeout after the machine is suspended.
        let timeout = i32::MAX;
        // Without `name`, Gemini CLI's status line shows the whole command.
        json!({ "type": "command", "name": "hitl", "command": command, "timeout": timeout, "env": env })
    }

    fn diagnose_hooks(&self, machine: &dyn Machine, hooks: &[InstalledHook]) -> Vec<Diagnostic> {
        let files =
            vec![self.resolve_settings_file(machine), machine.cwd().join(".gemini/settings.json")];
        let mut diagnostics =
            diagnose_disabling_setting(machine, files.clone(), "/hooksConfig/enabled", false);
        for file in files {
            let settings = machine.read_settings(&file);
            let mut disabled_names =
                settings["hooksConfig"]["disabled"].as_array().into_iter().flatten();
            let has_name = |hook: &InstalledHook, name| {
                hook.handler.get("name").unwrap_or(&hook.handler["command"]) == name
            };
            if disabled_names.any(|name| hooks.iter().any(|hook| has_name(hook, name))) {
                diagnostics.push(Diagnostic::new(
                    format!("{} disables the hook", file.display()),
                    "remove it from `hooksConfig.disabled` in that file",
                ));
            }
        }
        if !self.is_cwd_trusted(machine) {
            diagnostics.push(Diagnostic::new(
                format!("{} is not trusted, so no hook runs there", machine.cwd().display()),
                "start `gemini` there, and trust the folder",
            ));
        }
        diagnostics
    }
}

impl Gemini {
    fn is_cwd_trusted(&self, machine: &dyn Machine) -> bool {
        if let Some(value) = machine.get_variable("GEMINI_CLI_TRUST_WORKSPACE") {
            return value == "true";
        }
        let settings = machine.read_settings(&self.resolve_settings_file(machine));
        if settings["security"]["folderTrust"]["enabled"] == false {
            return true;
        }
        let trust_file = machine.get_variable("GEMINI_CLI_TRUSTED_FOLDERS_PATH").map_or_else(
            || self.resolve_config_directory(machine).join("trustedFolders.json"),
            PathBuf::from,
        );
        let entries = machine.read_settings(&trust_file);
        let matching_entries =
            entries.as_object().into_iter().flatten().filter(|(path, trust_level)| {
                let path = Path::new(path);
                let directory =
                    path.parent().filter(|_| *trust_level == "TRUST_PARENT").unwrap_or(path);
                machine.cwd().starts_with(machine.resolve_path(directory))
            });
        matching_entries
            .max_by_key(|(path, _)| path.len())
            .is_some_and(|(_, trust_level)| trust_level != "DO_NOT_TRUST")
    }
}
