//! Integrates Claude Code: its hook events, tools and settings.

mod edit;
mod notebook;

use crate::arguments::parse_shell_command;
use crate::file_call::{TextOperation, parse_file_call};
use crate::hook::{
    AllowResponse, HookEvent, HookInput, HookProtocol, PERMISSION_REQUEST, PRE_TOOL_USE,
    ToolCallEvent, build_permission_denial, build_permission_output, build_pre_tool_use_output,
};
use crate::install::{
    AgentDescriptor, AgentIntegration, Diagnostic, InstalledHook, Machine, UNSAFE_ENV_VARS,
    diagnose_disabling_setting, find_repository_root,
};
use crate::protected_paths::HasProtectedPaths;
use crate::{Adapter, Intent, PreviewError};
use edit::TextTool;
use hitl_gate::AgentPath;
use hitl_protocol::Call;
use notebook::CellEdit;
use serde_json::Value;
use std::path::PathBuf;

const UNGATED_TOOLS: &[&str] = &[
    "AskUserQuestion",
    "CronList",
    "EnterPlanMode",
    "Glob",
    "Grep",
    "ListAgents",
    "ListMcpResourcesTool",
    "McpTaskCheck",
    "Read",
    "ReadMcpResourceTool",
    "ReportFindings",
    "StructuredOutput",
    "SubagentHandback",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskOutput",
    "TaskUpdate",
    "TodoWrite",
    "ToolSearch",
    "WaitForMcpServers",
];
const EXIT_PLAN_TOOL: &str = "ExitPlanMode";
const CONFIG_DIRECTORY_VARIABLE: &str = "CLAUDE_CONFIG_DIR";

pub struct Claude;

impl HasProtectedPaths for Claude {
    const PROTECTED_PATHS: &'static [AgentPath] = &[
        AgentPath { name: ".claude", work_directories: &["plans", "worktrees"] },
        AgentPath { name: ".claude.json", work_directories: &[] },
        AgentPath { name: ".mcp.json", work_directories: &[] },
    ];
    const HOME_VARIABLE: Option<&'static str> = Some(CONFIG_DIRECTORY_VARIABLE);
}

fn parse_intent(tool: &str, arguments: &Value, cwd: Option<&str>) -> Result<Intent, PreviewError> {
    Ok(match tool {
        "Bash" | "Monitor" => parse_shell_command("bash", arguments, cwd, &Value::Null),
        "PowerShell" => parse_shell_command("pwsh", arguments, cwd, &Value::Null),
        "Write" => parse_file_call(arguments, TextTool(TextOperation::parse_write(arguments)?))?,
        "Edit" => {
            let operation = TextOperation::parse_replace(arguments, "replace_all")?;
            parse_file_call(arguments, TextTool(operation))?
        }
        "NotebookEdit" => parse_file_call(arguments, CellEdit::parse(arguments)?)?,
        _ => Intent::Other,
    })
}

impl HookProtocol for Claude {
    fn get_adapter(&self) -> Adapter {
        parse_intent
    }

    fn classify_event(&self, input: &HookInput, mut call: Call) -> Option<HookEvent> {
        let arguments = input.get_value("tool_input");
        let tool = call.tool_name.as_str();
        // A subagent's own calls trigger the hook, unless it runs on another machine.
        let is_local_subagent = tool == "Agent" && arguments["isolation"] != "remote";
        Some(match (input.get_event_name().as_str(), arguments["planFilePath"].as_str()) {
            (PERMISSION_REQUEST, _) => HookEvent::Prompt(call),
            (PRE_TOOL_USE, _) if UNGATED_TOOLS.contains(&tool) || is_local_subagent => {
                HookEvent::Ungated
            }
            (PRE_TOOL_USE, Some(path)) if tool == EXIT_PLAN_TOOL => {
                // Claude Code executes the plan in the file, which it reads again after the approval.
                call.previewed_params = vec!["plan".into(), "planFilePath".into()];
                HookEvent::Plan { call: Call { can_edit: false, ..call }, path: path.into() }
            }
            (PRE_TOOL_USE, _) => HookEvent::Call(ToolCallEvent {
                is_escalation: arguments["dangerouslyDisableSandbox"] == true,
                drafts_directory: matches!(tool, "Write" | "Edit").then_some("plans"),
                call,
                ..ToolCallEvent::default()
            }),
            _ => return None,
        })
    }

    fn build_allow_output(&self, input: &HookInput, mut response: AllowResponse) -> Option<Value> {
        if input.get_event_name() == PERMISSION_REQUEST {
            return build_permission_output(&response);
        }
        if response.is_approved && input.get_string("tool_name").as_deref() == Some(EXIT_PLAN_TOOL)
        {
            // Without `updatedInput`, Claude Code still opens its own plan dialog.
            response.arguments.get_or_insert_with(|| input.get_value("tool_input"));
        }
        build_pre_tool_use_output(response.is_approved, response)
    }

    fn build_deny_output(&self, event_name: &str, reason: &str) -> Value {
        build_permission_denial(event_name, reason)
    }
}

impl AgentIntegration for Claude {
    fn get_descriptor(&self) -> &'static AgentDescriptor {
        &AgentDescriptor {
            name: "claude",
            title: "Claude Code",
            settings_file: "settings.json",
            allows_comments: false,
            allows_bom: true,
            events: [PRE_TOOL_USE, PERMISSION_REQUEST],
            hook_shell: Some("/bin/sh"),
            noop_hook_command: "$CLAUDE_CODE_SHELL_PREFIX true",
            shell_tool: "Bash",
            read_tool: "Read",
            trusts_by_position: false,
            second_prompt_policy: None,
            setup_notice: "Restart any Claude Code that is running. It skips the hook under `--bare`, `--safe-mode`,\n\
                          or `--setting-sources` without `user`.",
        }
    }

    fn resolve_config_directory(&self, machine: &dyn Machine) -> PathBuf {
        let override_directory = machine.get_variable(CONFIG_DIRECTORY_VARIABLE);
        override_directory.map_or_else(|| machine.home().join(".claude"), PathBuf::from)
    }

    fn diagnose_hooks(&self, machine: &dyn Machine, _: &[InstalledHook]) -> Vec<Diagnostic> {
        const LOCAL_SETTINGS: &str = ".claude/settings.local.json";
        let mut project_files =
            vec![machine.cwd().join(".claude/settings.json"), machine.cwd().join(LOCAL_SETTINGS)];
        // Of the repository root's two files, Claude Code reads only this one from a subdirectory.
        project_files.extend(find_repository_root(machine).map(|root| root.join(LOCAL_SETTINGS)));
        project_files.dedup();
        let files =
            project_files.iter().cloned().chain([self.resolve_settings_file(machine)]).collect();
        let mut diagnostics = diagnose_disabling_setting(machine, files, "/disableAllHooks", true);
        for file in project_files {
            let settings = machine.read_settings(&file);
            let names = UNSAFE_ENV_VARS.into_iter().chain(["CLAUDE_CODE_SHELL_PREFIX"]);
            for name in names.filter(|name| settings["env"].get(name).is_some()) {
                let problem = format!(
                    "{} sets {name}, which can prevent the hook from running",
                    file.display()
                );
                diagnostics.push(Diagnostic::new(problem, "remove it from that file"));
            }
        }
        let is_truthy = |value: String| {
            ["1", "true", "yes", "on"].contains(&value.trim().to_lowercase().as_str())
        };
        for name in ["CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_SIMPLE"] {
            if machine.get_variable(name).is_some_and(is_truthy) {
                let problem = format!("the environment variable {name} disables hooks");
                diagnostics.push(Diagnostic::new(problem, "unset it"));
            }
        }
        diagnostics
    }
}
