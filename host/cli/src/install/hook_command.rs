//! Formats and parses the hook's shell command, whose wrapper converts any failure to a refusal.

use crate::hook;
use clap::Parser;
use hitl_agents::install::AgentIntegration;
use serde_json::Value;

/// Exits with 2 after any failure. Codex and Gemini CLI ignore that exit code if stderr is empty,
/// so the script prints a reason, unless the hook exited with 2 and has printed its own.
/// It uses no variable, not even `$0`, because Gemini CLI would expand it from a project's `.env`.
const WRAPPER_SCRIPT: &str = r#""$@" || { [ $? = 2 ] || echo "HITL: the call did not run, because the approval gate is down. Nobody was asked. The user can find the cause with hitl doctor." >&2; exit 2; }"#;
/// The amount by which the agent's timeout for the hook exceeds the hook's own timeout.
const TIMEOUT_MARGIN_SECONDS: u64 = 30;

#[derive(Debug, thiserror::Error)]
pub enum HookCommandError {
    #[error("a hook cannot be made to fail closed on Windows; run the agent and hitl in WSL")]
    UnsupportedPlatform,
    #[error("the hook command {command} contains `$`, which an agent could expand as a variable")]
    ContainsDollarSign { command: String },
    #[error(transparent)]
    Unquotable(#[from] shlex::QuoteError),
}

#[derive(Clone)]
pub struct HookCommand {
    pub program: String,
    pub agent: &'static dyn AgentIntegration,
    pub timeout_seconds: u64,
    /// This and `state_dir` are arguments because a project can set the hook's environment.
    pub host: Option<String>,
    pub state_dir: Option<String>,
}

#[derive(Parser)]
struct HookCommandArgs {
    #[command(flatten)]
    hook_args: hook::Args,
    #[arg(long)]
    state_dir: Option<String>,
}

/// Checks that `/bin/sh` can run `WRAPPER_SCRIPT`. Without the wrapper, an agent would run every
/// call whose hook crashed or was missing.
pub fn check_platform() -> Result<(), HookCommandError> {
    cfg!(unix).ok_or(HookCommandError::UnsupportedPlatform)
}

impl HookCommand {
    /// Parses a command that `hitl setup` wrote, or a manually written `hitl hook …`.
    pub fn parse(command_line: &str) -> Option<Self> {
        let words = shlex::split(command_line.trim_end().trim_end_matches("|| exit 2"))?;
        let (program, arguments) = match &words[..] {
            [_, _, _, script, _, program, arguments @ ..] if script == WRAPPER_SCRIPT => {
                (program, arguments)
            }
            [program, arguments @ ..] if program.rsplit('/').next() == Some("hitl") => {
                (program, arguments)
            }
            _ => return None,
        };
        arguments.first().filter(|subcommand| *subcommand == "hook")?;
        let HookCommandArgs { hook_args, state_dir } =
            HookCommandArgs::try_parse_from(arguments).ok()?;
        Some(Self {
            program: program.clone(),
            agent: hook_args.agent,
            timeout_seconds: hook_args.timeout_args.get_seconds(),
            host: hook_args.host,
            state_dir,
        })
    }

    /// Returns whether `command_line` runs the hook as one part of a longer command.
    pub fn is_embedded_in(command_line: &str) -> bool {
        command_line.contains("hitl hook ") && Self::parse(command_line).is_none()
    }

    fn format_command_line(&self) -> Result<String, HookCommandError> {
        let (descriptor, timeout) = (self.agent.get_descriptor(), self.timeout_seconds.to_string());
        let words = [&self.program, "hook", descriptor.name, "--timeout", &timeout];
        let host_option = self.host.iter().flat_map(|host| ["--host", host]);
        let state_option = self.state_dir.iter().flat_map(|path| ["--state-dir", path]);
        let command = shlex::try_join(words.into_iter().chain(host_option).chain(state_option))?;
        if command.contains('$') {
            return Err(HookCommandError::ContainsDollarSign { command });
        }
        // Codex uses the login shell of the user's account, which only that shell's `$0` identifies.
        let shell_option = if descriptor.hook_shell.is_none() { r#" --shell "$0""# } else { "" };
        // The agent's shell may not be POSIX, so `/bin/sh` runs the wrapper. `exec` avoids a fork.
        Ok(format!("exec /bin/sh -c '{WRAPPER_SCRIPT}' hitl {command}{shell_option}"))
    }

    /// Returns the handler object that runs this command from the agent's settings.
    pub fn build_handler(&self) -> Result<Value, HookCommandError> {
        let agent_timeout_seconds = self.timeout_seconds + TIMEOUT_MARGIN_SECONDS;
        Ok(self.agent.build_handler(&self.format_command_line()?, agent_timeout_seconds))
    }
}
