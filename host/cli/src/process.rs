//! Builds the commands of child processes, with the agent token removed from their environment.

use crate::environment::AGENT_TOKEN_VARIABLE;
use anyhow::{Context, Result};
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;

/// The shell whose syntax is used to display a command, and which runs an edited command.
pub const DEFAULT_SHELL: &str = "sh";

pub fn build_command(program: impl AsRef<OsStr>, arguments: &[impl AsRef<OsStr>]) -> Command {
    // On Windows `Command` finds only an `.exe`, and programs such as `npx` are scripts.
    let script = cfg!(windows).then(|| which::which(&program).ok()).flatten();
    let mut command = Command::new(script.as_ref().map_or(program.as_ref(), AsRef::as_ref));
    command.args(arguments).env_remove(AGENT_TOKEN_VARIABLE);
    command
}

pub fn find_shell() -> Result<PathBuf> {
    let path = [DEFAULT_SHELL, "/bin/sh"].into_iter().find_map(|name| which::which(name).ok());
    path.context("there is no `sh` on PATH; on Windows, use Git Bash or WSL")
}

pub fn build_shell_command(command_line: &str) -> Result<Command> {
    Ok(build_command(find_shell()?, &["-c", "--", command_line]))
}
