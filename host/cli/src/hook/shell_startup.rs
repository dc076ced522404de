//! Detects whether the shell that starts the hook prints to stdout at startup.
//!
//! Every agent then discards the hook's output, and runs the call with its original arguments.

use crate::{environment::get_variable, process::DEFAULT_SHELL};
use hitl_agents::install::AgentIntegration;
use std::ffi::OsString;
use std::process::Command;

/// The variables that determine which startup files and commands a shell runs.
const STARTUP_VARIABLES: [&str; 9] = [
    "BASH_ENV",
    "CLAUDE_CODE_SHELL_PREFIX",
    "HOME",
    "LANG",
    "LOGNAME",
    "PATH",
    "TERM",
    "USER",
    "ZDOTDIR",
];

/// Returns the shell with which `agent` starts a hook. For a login shell, `SHELL` is an estimate.
pub fn find_hook_shell(agent: &dyn AgentIntegration) -> String {
    let fixed_shell = agent.get_descriptor().hook_shell.map(str::to_owned);
    fixed_shell.or_else(|| get_variable("SHELL")).unwrap_or(DEFAULT_SHELL.into())
}

/// Returns whether `shell` runs `noop_command` successfully and prints nothing. The shell is started
/// again for this check, because its original output went to the agent.
pub fn is_shell_silent(shell: &str, noop_command: &str) -> bool {
    let get_status_if_silent = |command: &mut Command| {
        let output = command.args(["-c", noop_command]).output().ok()?;
        output.stdout.trim_ascii().is_empty().then_some(output.status)
    };
    // A startup file may print only if a guard variable is unset, and this process has inherited
    // that variable. The check is therefore repeated with only `STARTUP_VARIABLES` set.
    let is_startup_variable =
        |(name, _): &(OsString, _)| STARTUP_VARIABLES.iter().any(|variable| name == variable);
    let variables = std::env::vars_os().filter(is_startup_variable);
    get_status_if_silent(&mut Command::new(shell)).is_some_and(|status| status.success())
        && get_status_if_silent(Command::new(shell).env_clear().envs(variables)).is_some()
}
