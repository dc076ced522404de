//! `hitl mcp`: starts an MCP server, and relays messages between it and the MCP client.

mod relay;

use crate::environment::{SESSION_VARIABLE, get_variable};
use crate::{process::build_command, state_dir::StateDir};
use anyhow::{Context, Result};
use hitl_protocol::limits::MAX_CALL_BYTES;
use relay::{Relay, ServerInput};
use sha2::{Digest, Sha256};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{ExitCode, Stdio};
use std::sync::{Arc, mpsc};
use std::{path::Path, thread, time::Duration};

/// The maximum wait for the end of the server's stdout after it exits. A child process of the
/// server may keep that pipe open.
const OUTPUT_DRAIN_TIMEOUT: Duration = Duration::from_secs(2);

/// Run a stdio MCP server, and submit each of its tool calls for review
///
/// Use this command instead of the server's command in the MCP client's settings.
/// Exits with the server's exit code.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hitl mcp --name files -- mcp-server-filesystem ~/notes")]
pub struct Args {
    /// The server's name; rules match its tools as mcp__NAME__TOOL [default: the program's name and a hash of the command]
    #[arg(long)]
    name: Option<String>,
    /// The session id of the calls [default: HITL_SESSION, or else a new id for each run]
    #[arg(long)]
    session: Option<String>,
    /// The server's program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "SERVER")]
    words: Vec<String>,
}

pub fn run_relay(Args { name, session, words }: Args, state_dir: StateDir) -> Result<ExitCode> {
    let session_id = match session.or_else(|| get_variable(SESSION_VARIABLE)) {
        Some(session_id) => session_id,
        None => format!("mcp-{:08x}", getrandom::u32().map_err(anyhow::Error::msg)?),
    };
    let server_name = name.unwrap_or_else(|| {
        let program = Path::new(&words[0]).file_stem().unwrap_or_default().display();
        format!("{program}-{}", hex::encode(&Sha256::digest(words.join("\0"))[..4]))
    });
    let mut server = build_command(&words[0], &words[1..])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .with_context(|| format!("cannot run {}", words[0]))?;
    let pipes = server.stdin.take().zip(server.stdout.take());
    let (mut server_stdin, server_stdout) = pipes.context("the server's stdio is not piped")?;
    // Writes are queued, so that a cancellation is read even while the server's stdin is full.
    let (input_sender, input_receiver) = mpsc::channel();
    let relay = Arc::new(Relay::new(state_dir, session_id.into(), server_name, input_sender));
    #[cfg(unix)]
    forward_signals(rustix::process::Pid::from_child(&server), relay.clone())?;

    let writer_relay = relay.clone();
    thread::spawn(move || -> io::Result<()> {
        for input in input_receiver {
            match input {
                // The loop continues after a write error, because queued calls must be refused.
                ServerInput::Line(line) => drop(server_stdin.write_all(&line)),
                ServerInput::Call(call) => writer_relay.forward_call(*call, &mut server_stdin)?,
                ServerInput::EndOfFile => break,
            }
        }
        Ok(())
    });
    let reader_relay = relay.clone();
    thread::spawn(move || {
        let _ = read_client_messages(&reader_relay);
        reader_relay.close();
    });
    let (completion_sender, completion_receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut lines = BufReader::new(server_stdout).split(b'\n').map_while(Result::ok);
        completion_sender.send(lines.try_for_each(|line| relay.handle_server_message(line)))
    });

    let status = server.wait()?;
    let _ = completion_receiver.recv_timeout(OUTPUT_DRAIN_TIMEOUT);
    Ok(status.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)))
}

fn read_client_messages(relay: &Arc<Relay>) -> io::Result<()> {
    let mut stdin = io::stdin().lock();
    loop {
        let mut line = Vec::new();
        stdin.by_ref().take(MAX_CALL_BYTES as u64 + 1).read_until(b'\n', &mut line)?;
        match line.last() {
            None => return Ok(()),
            Some(b'\n') => relay.handle_client_message(line)?,
            Some(_) if line.len() > MAX_CALL_BYTES => {
                relay::reject_oversized_message()?;
                stdin.skip_until(b'\n')?;
            }
            Some(_) => relay.handle_client_message([line, b"\n".into()].concat())?,
        }
    }
}

/// Forwards SIGINT and SIGTERM to the server. This process exits when the server does.
#[cfg(unix)]
fn forward_signals(server_pid: rustix::process::Pid, relay: Arc<Relay>) -> io::Result<()> {
    use rustix::process::{Signal, kill_process};
    use tokio::signal::unix::{SignalKind, signal};
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let (mut interrupt, mut terminate) = {
        let _runtime_guard = runtime.enter();
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
    };
    thread::spawn(move || {
        loop {
            let signal = runtime.block_on(async {
                tokio::select! { _ = interrupt.recv() => Signal::INT, _ = terminate.recv() => Signal::TERM }
            });
            relay.cancel_held_calls();
            let _ = kill_process(server_pid, signal);
        }
    });
    Ok(())
}
