//! Defines the arguments of `hitl hook`, which `hitl setup` writes and `hitl doctor` parses.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hitl_agents::{AGENTS, install::AgentIntegration};

/// The value of `--host` that selects the host in the state directory.
pub const LOCAL_HOST: &str = "local";
const DEFAULT_TIMEOUT_SECONDS: u64 = 24 * 60 * 60;
/// Slightly less than the longest delay that Gemini CLI's timer supports.
const MAX_TIMEOUT_SECONDS: u64 = 2_000_000;

/// Submit one of an agent's tool calls for review; `hitl setup` configures the agent to run this
///
/// Reads the agent's hook input on stdin, and responds in that agent's format.
/// Exits with 2 unless the call may proceed.
#[derive(clap::Args)]
#[command(after_help = r#"Example:
  echo '{"hook_event_name": "PreToolUse", "session_id": "s1", "cwd": ".",
         "tool_name": "Bash", "tool_input": {"command": "ls"}}' | hitl hook claude"#)]
pub struct Args {
    /// The agent that runs the hook
    #[arg(value_parser = build_agent_parser())]
    pub agent: &'static dyn AgentIntegration,
    #[command(flatten)]
    pub timeout_args: TimeoutArgs,
    /// The URL of `hitl serve`, or `local` to find it through the state directory [default: HITL_URL, or else local]
    #[arg(long)]
    pub host: Option<String>,
    /// The shell that started the hook, for an agent that uses your login shell [default: SHELL]
    #[arg(long, value_name = "PROGRAM")]
    pub shell: Option<String>,
}

#[derive(clap::Args, Clone, Copy)]
pub struct TimeoutArgs {
    /// Refuse a call that has no decision after this many seconds [default: 86400, one day]
    #[arg(long, value_name = "SECONDS")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MAX_TIMEOUT_SECONDS))]
    pub timeout: Option<u64>,
}

impl TimeoutArgs {
    pub fn get_seconds(self) -> u64 {
        self.timeout.unwrap_or(DEFAULT_TIMEOUT_SECONDS)
    }
}

pub fn build_agent_parser() -> impl TypedValueParser<Value = &'static dyn AgentIntegration> {
    let names = AGENTS.iter().map(|agent| agent.get_descriptor().name);
    PossibleValuesParser::new(names).map(|name| {
        let agent = AGENTS.iter().find(|agent| agent.get_descriptor().name == name);
        *agent.expect("`PossibleValuesParser` accepts only the names in `AGENTS`")
    })
}
