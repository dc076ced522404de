//! `hitl run`: submits a command for review, and executes it if it is approved.

use crate::environment::{SESSION_VARIABLE, get_variable};
use crate::process::{DEFAULT_SHELL, build_command, build_shell_command, find_shell};
use crate::{file_system::resolve_working_directory, gate_client::GateClient};
use crate::{state_dir::StateDir, terminal};
use anyhow::{Context, Result};
use hitl_gate::{Approval, Verdict, message::render_verdict};
use hitl_protocol::{Action, Call, Command, SessionId};
use serde::{Deserialize, Serialize};
use std::process::{self, ExitCode};

pub const ERROR_EXIT_CODE: u8 = 125;
const REFUSAL_EXIT_CODE: u8 = 126;

/// Submit a command for review, and run it if it is approved
///
/// The command runs without a shell, unless the reviewer edits it. An edited command runs in `sh`.
/// Exits with the command's exit code, with 126 if it is refused, and with 125 on an error.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hitl run -- rm -r build")]
pub struct Args {
    /// The session id of the call [default: HITL_SESSION, or else one id for each parent shell]
    #[arg(long)]
    session: Option<SessionId>,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "COMMAND")]
    words: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct RunToolArguments {
    command: String,
}

pub fn build_call(line: String, session_id: Option<SessionId>) -> Result<Call> {
    let cwd = Some(resolve_working_directory(None)?);
    let arguments = serde_json::value::to_raw_value(&RunToolArguments { command: line.clone() })?;
    let command = Command { line, shell: DEFAULT_SHELL.into(), cwd: cwd.clone() };
    Ok(Call {
        session_id: session_id.unwrap_or_else(get_default_session_id),
        tool_name: "run".into(),
        arguments,
        action: Some(Action::Command(command)),
        agent: Some("hitl run".into()),
        can_edit: find_shell().is_ok(),
        cwd,
        ..Call::default()
    })
}

pub fn quote_words(words: &[String]) -> Result<String, shlex::QuoteError> {
    shlex::try_join(words.iter().map(String::as_str))
}

pub fn review_and_execute_command(args: &Args, state_dir: &StateDir) -> Result<ExitCode> {
    let client = GateClient::from_environment(state_dir)?;
    let call = build_call(quote_words(&args.words)?, args.session.clone())?;
    let verdict = client.review_call(call, hitl_agents::dsh::parse_intent)?;
    if let Some(message) = render_verdict(&verdict) {
        terminal::print_notice(message);
    }
    let Verdict::Allow(approval) = verdict else { return Ok(ExitCode::from(REFUSAL_EXIT_CODE)) };
    execute_command(&args.words, &approval)
        .inspect_err(|error| client.report_void(&approval.id, &format!("{error:#}")))
}

fn execute_command(words: &[String], approval: &Approval) -> Result<ExitCode> {
    let mut command = match &approval.arguments {
        Some(json) => {
            build_shell_command(&serde_json::from_str::<RunToolArguments>(json.get())?.command)?
        }
        None => build_command(&words[0], &words[1..]),
    };
    replace_process(&mut command)
        .with_context(|| format!("cannot run {}", command.get_program().display()))
}

/// Replaces this process with `command`. Windows has no `exec`, so there it runs as a child.
fn replace_process(command: &mut process::Command) -> std::io::Result<ExitCode> {
    cfg_select! {
        unix => Err(std::os::unix::process::CommandExt::exec(command)),
        _ => process::exit(command.status()?.code().unwrap_or(ERROR_EXIT_CODE.into())),
    }
}

fn get_default_session_id() -> SessionId {
    let format_shell_id = || {
        cfg_select! {
            unix => format!("shell-{}", std::os::unix::process::parent_id()),
            _ => "shell".to_owned(),
        }
    };
    get_variable(SESSION_VARIABLE).unwrap_or_else(format_shell_id).into()
}
