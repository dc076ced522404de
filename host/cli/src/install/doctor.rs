//! `hitl doctor`: runs each installed hook as its agent would, and reports what is misconfigured.

use super::hook_command::{HookCommand, check_platform};
use super::hook_entries::{ALL_TOOLS_MATCHER, list_hitl_hooks};
use crate::hook::{REFUSAL_EXIT_CODE, build_agent_parser, find_hook_shell, is_shell_silent};
use crate::{json_settings::JsonSettings, local_machine::LocalMachine, terminal::print_text};
use anyhow::Result;
use hitl_agents::AGENTS;
use hitl_agents::hook::build_sample_input;
use hitl_agents::install::{AgentIntegration, Diagnostic, InstalledHook, Machine};
use hitl_gate::message::{NO_SESSION, STORE_REPLACED};
use serde_json::json;
use std::io::{Seek, Write};
use std::process::{Command, ExitCode, Output};

/// Check that an agent's installed hook blocks unapproved calls in the current directory
///
/// Prints a fix for each problem, and exits with 1 if there is any.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  hitl doctor\n  hitl doctor codex")]
pub struct Args {
    /// The agent to check [default: every agent that has the hook]
    #[arg(value_parser = build_agent_parser())]
    agent: Option<&'static dyn AgentIntegration>,
}

enum CheckResult {
    Passed { description: &'static str },
    Failed(Diagnostic),
}

/// Runs the checks for one agent, and collects their results.
struct AgentChecker<'a> {
    agent: &'static dyn AgentIntegration,
    machine: &'a LocalMachine,
    results: Vec<CheckResult>,
}

pub fn diagnose_agents(args: &Args) -> Result<ExitCode> {
    check_platform()?;
    let machine = LocalMachine::new()?;
    let (mut has_checked_agent, mut has_failure) = (false, false);
    for &agent in args.agent.as_ref().map_or(AGENTS, std::slice::from_ref) {
        let (descriptor, path) = (agent.get_descriptor(), agent.resolve_settings_file(&machine));
        let mut checker = AgentChecker { agent, machine: &machine, results: Vec::new() };
        match JsonSettings::read(&path, descriptor.allows_comments) {
            Ok(settings)
                if list_hitl_hooks(&settings).is_empty()
                    && args.agent.is_none()
                    && !checker.is_agent_prompt_disabled() =>
            {
                print_text(format!("{}: not set up", descriptor.title))?;
                continue;
            }
            Ok(settings) => checker.check_settings(&settings)?,
            Err(error) => checker.record_failure(error.to_string(), "correct the file"),
        }
        print_text(format!("{}: {}", descriptor.title, path.display()))?;
        for result in &checker.results {
            match result {
                CheckResult::Passed { description } => print_text(format!("  ok    {description}")),
                CheckResult::Failed(Diagnostic { problem, fix }) => {
                    has_failure = true;
                    print_text(format!("  FAIL  {problem}\n        Fix: {fix}"))
                }
            }?;
        }
        has_checked_agent = true;
    }
    if !has_checked_agent {
        print_text("No agent is gated. Fix: run `hitl setup claude`, `codex` or `gemini`.")?;
    }
    Ok(ExitCode::from(u8::from(!has_checked_agent || has_failure)))
}

impl AgentChecker<'_> {
    fn record_success(&mut self, description: &'static str) {
        self.results.push(CheckResult::Passed { description });
    }

    fn record_failure(&mut self, problem: impl Into<String>, fix: impl Into<String>) {
        self.results.push(CheckResult::Failed(Diagnostic::new(problem, fix)));
    }

    /// Records a failure that `hitl setup` fixes.
    fn record_setup_failure(&mut self, problem: impl Into<String>) {
        let fix = format!("run `hitl setup {}`", self.agent.get_descriptor().name);
        self.record_failure(problem, fix);
    }

    /// Returns whether the policy file of `hitl setup --no-second-prompt` exists.
    fn is_agent_prompt_disabled(&self) -> bool {
        self.agent.get_descriptor().second_prompt_policy.as_ref().is_some_and(|policy_file| {
            self.agent.resolve_config_directory(self.machine).join(policy_file.path).exists()
        })
    }

    fn check_settings(&mut self, settings: &JsonSettings) -> Result<()> {
        let (hooks, descriptor) = (&list_hitl_hooks(settings), self.agent.get_descriptor());
        if settings.has_bom() && !descriptor.allows_bom {
            self.record_setup_failure(
                "the file starts with a byte order mark, which the agent cannot read",
            );
        }
        let has_invalid_timeout = |hook: &InstalledHook| {
            hook.handler.get("timeout").is_some_and(|timeout| !timeout.is_number())
        };
        if InstalledHook::list_from_settings(&settings.to_value()).iter().any(has_invalid_timeout) {
            self.record_failure(
                "a hook's `timeout` is not a number, so the agent may ignore the file",
                "remove the quotes around the value",
            );
        }
        let gating_hook = hooks.iter().find(|hook| hook.event == descriptor.events[0]);
        let Some((gating_hook, command)) =
            gating_hook.and_then(|hook| Some((hook, HookCommand::parse(hook.get_command())?)))
        else {
            self.record_setup_failure(match self.is_agent_prompt_disabled() {
                true => "the hook is not installed, and the agent's own prompt is still off",
                false => "the hook is not installed",
            });
            return Ok(());
        };
        let command = HookCommand { agent: self.agent, ..command };
        let expected_handler = command.build_handler()?;
        let has_explicit_host = command.host.is_some() && command.state_dir.is_some();
        for event in descriptor.events {
            match &hooks.iter().filter(|hook| hook.event == event).collect::<Vec<_>>()[..] {
                [] => self.record_setup_failure(format!("there is no {event} hook")),
                [hook]
                    if hook.matcher == ALL_TOOLS_MATCHER
                        && has_explicit_host
                        && hook.handler == expected_handler => {}
                [_] => self.record_setup_failure(format!(
                    "the {event} hook differs from the one that `hitl setup` writes, so it may miss tools or fail open"
                )),
                duplicates => self.record_setup_failure(format!(
                    "the {event} hook is installed {} times, so each call is submitted more than once",
                    duplicates.len()
                )),
            }
        }
        if self.results.is_empty() {
            self.record_success(
                "the hook matches every tool, and responds before the agent's timeout",
            );
        }
        match self.agent.diagnose_hooks(self.machine, hooks) {
            diagnostics if diagnostics.is_empty() => {
                self.record_success("it is enabled in this directory")
            }
            diagnostics => self.results.extend(diagnostics.into_iter().map(CheckResult::Failed)),
        }
        self.check_hook_behavior(gating_hook, &command.program)
    }

    /// Runs `hook` on a read-only call, on a command, and on a command with `program` missing.
    fn check_hook_behavior(&mut self, hook: &InstalledHook, program: &str) -> Result<()> {
        let (descriptor, command_line) = (self.agent.get_descriptor(), hook.get_command());
        let read_output = self.run_hook(hook, command_line, descriptor.read_tool)?;
        if !read_output.status.success() {
            let stderr = String::from_utf8_lossy_owned(read_output.stderr);
            let cause = stderr.lines().next().unwrap_or("");
            self.record_setup_failure(format!("{program} cannot be run: {cause}"));
            return Ok(());
        }
        // A handler with `env` has just run in that environment, so `read_output` is conclusive.
        let is_silent = hook.handler.get("env").is_some()
            || is_shell_silent(&find_hook_shell(self.agent), descriptor.noop_hook_command);
        match String::from_utf8_lossy(&read_output.stdout).trim() {
            "" if is_silent => {
                self.record_success("it leaves read-only tools to the agent's own checks")
            }
            stdout => {
                let description =
                    if stdout.is_empty() { "something".into() } else { format!("{stdout:?}") };
                self.record_failure(
                    format!(
                        "the shell prints {description} at startup, so a call approved with an edit or a note is refused"
                    ),
                    "make your shell's startup files print only when the shell is interactive",
                );
            }
        }

        let command_output = self.run_hook(hook, command_line, descriptor.shell_tool)?;
        let reason = String::from_utf8_lossy(&command_output.stderr);
        match is_refusal(&command_output) {
            true => self.record_success("it blocks a command that nobody approved"),
            false => self.record_setup_failure("it allowed a command that nobody approved"),
        }
        match reason.contains(NO_SESSION) {
            true => self.record_success("it reaches the host"),
            false => self.record_failure(
                format!("it does not reach a host, so the agent receives: {}", reason.trim()),
                "run `hitl serve` with the state directory that `hitl setup` used",
            ),
        }
        if reason.contains(STORE_REPLACED) {
            self.record_failure(
                format!("{STORE_REPLACED}, so log entries or rules may be missing"),
                "check `hitl rules`, then restart `hitl serve`",
            );
        }

        let broken_command_line = command_line.replacen(program, &format!("{program}.missing"), 1);
        match is_refusal(&self.run_hook(hook, &broken_command_line, descriptor.shell_tool)?) {
            true => self.record_success("it blocks when hitl itself is missing"),
            false => self.record_setup_failure("the call would run if hitl crashed or was missing"),
        }
        Ok(())
    }

    /// Runs `command_line` on a call to `tool_name`. The call has an empty session id, so a host
    /// refuses it immediately, regardless of its rules, and creates no request.
    fn run_hook(
        &self,
        hook: &InstalledHook,
        command_line: &str,
        tool_name: &str,
    ) -> Result<Output> {
        let event = self.agent.get_descriptor().events[0];
        let cwd = self.machine.cwd().to_string_lossy();
        let arguments = json!({ "command": "hitl doctor" });
        let mut input_file = tempfile::tempfile()?;
        write!(input_file, "{}", build_sample_input(event, "", &cwd, tool_name, arguments))?;
        input_file.rewind()?;
        let variables = hook.handler["env"].as_object().into_iter().flatten();
        let mut command = Command::new(find_hook_shell(self.agent));
        command.envs(variables.filter_map(|(name, value)| Some((name, value.as_str()?))));
        Ok(command.args(["-c", command_line]).stdin(input_file).output()?)
    }
}

fn is_refusal(output: &Output) -> bool {
    output.status.code() == Some(REFUSAL_EXIT_CODE.into()) && !output.stderr.trim_ascii().is_empty()
}
