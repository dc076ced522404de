//! Runs the hook's handler on a worker thread, and refuses the call if it fails or times out.
//!
//! Every agent runs the tool if its hook fails, so each exit path gives an explicit response.

use super::args::Args;
use super::cancellation::{TranscriptWatcher, watch_parent_exit};
use super::handler::{EventHandler, HookResponse};
use super::shell_startup::find_hook_shell;
use crate::state_dir::{StateDir, StateDirError};
use crate::{gate_client::LatestRequest, stdin, terminal};
use anyhow::{Context, Result, ensure};
use hitl_agents::{hook::HookInput, install::AgentIntegration};
use hitl_gate::json::{self, JsonError};
use hitl_gate::{CallError, Refusal, RefusalReason, message::render_refusal};
use hitl_protocol::limits::MAX_CALL_BYTES;
use serde_json::Value;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// The only exit code that every agent treats as a refusal.
pub const REFUSAL_EXIT_CODE: u8 = 2;
const CANCELLATION_POLL_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Debug, thiserror::Error)]
enum HookError {
    #[error("the agent stopped waiting")]
    Cancelled,
    #[error("the hook crashed")]
    WorkerPanicked,
    #[error("the arguments are not valid: {cause}")]
    InvalidArguments { cause: JsonError },
    #[error("the hook does not support the event {event_name:?}")]
    UnsupportedEvent { event_name: String },
}

/// The parts of the hook's input that the worker thread shares with the main thread.
struct HookInputMetadata {
    event_name: String,
    tool_name: String,
    transcript_watcher: Option<TranscriptWatcher>,
}

pub fn run_hook(args: Args, state_dir: Result<StateDir, StateDirError>) -> ExitCode {
    let (agent, timeout_seconds) = (args.agent, args.timeout_args.get_seconds());
    let metadata = Arc::new(OnceLock::<HookInputMetadata>::new());
    let latest_request = LatestRequest::default();
    let has_parent_exited = watch_parent_exit();
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn({
        let (metadata, latest_request) = (metadata.clone(), latest_request.clone());
        move || drop(sender.send(handle_input(args, state_dir, &metadata, latest_request)))
    });

    let get_watcher = || metadata.get()?.transcript_watcher.as_ref();
    let is_cancelled =
        || has_parent_exited() || get_watcher().is_some_and(TranscriptWatcher::poll_cancellation);
    let cancel_request = || {
        latest_request.cancel(None);
        Some(Err(HookError::Cancelled.into()))
    };
    let start_time = Instant::now();
    let result = loop {
        match receiver.recv_timeout(CANCELLATION_POLL_INTERVAL) {
            Ok(_) if latest_request.is_set() && is_cancelled() => break cancel_request(),
            Ok(result) => break Some(result),
            Err(RecvTimeoutError::Disconnected) => {
                break Some(Err(HookError::WorkerPanicked.into()));
            }
            Err(_) if is_cancelled() => break cancel_request(),
            Err(_) if start_time.elapsed().as_secs() >= timeout_seconds => break None,
            Err(_) => {}
        }
    };

    let (event_name, tool_name) = metadata
        .get()
        .map_or(("", "unknown"), |metadata| (&metadata.event_name, &metadata.tool_name));
    let refusal = match result {
        Some(Ok(HookResponse::Proceed(output))) => {
            let Some(Err(error)) = output.as_ref().map(print_output) else {
                return ExitCode::SUCCESS;
            };
            latest_request.cancel(None);
            return print_refusal_reason(&error.to_string());
        }
        Some(Ok(HookResponse::Refuse(refusal))) => return refuse_call(agent, event_name, &refusal),
        Some(Err(error)) => Refusal::new_unavailable(None, tool_name, format_args!("{error:#}")),
        None => {
            let reason = RefusalReason::Timeout { seconds: timeout_seconds, should_notify: false };
            Refusal::new(None, tool_name, reason)
        }
    };
    refuse_call(agent, event_name, &latest_request.cancel_with_refusal(refusal))
}

/// Reads and handles the hook's input, and sets `metadata` as soon as the input is parsed.
fn handle_input(
    Args { agent, host, shell, .. }: Args,
    state_dir: Result<StateDir, StateDirError>,
    metadata: &OnceLock<HookInputMetadata>,
    latest_request: LatestRequest,
) -> Result<HookResponse> {
    let bytes = stdin::read_input()?;
    ensure!(bytes.len() <= MAX_CALL_BYTES, CallError::TooLarge);
    let input =
        HookInput::parse(json::strip_bom(&bytes)).context("the hook's input is not valid")?;
    let mut call = input.parse_call()?;
    let HookInputMetadata { event_name, .. } = metadata.get_or_init(|| HookInputMetadata {
        event_name: input.get_event_name(),
        tool_name: call.tool_name.clone(),
        transcript_watcher: agent.find_transcript(&input).and_then(TranscriptWatcher::new),
    });
    json::check_value_count(call.arguments.get().as_bytes())
        .map_err(|cause| HookError::InvalidArguments { cause })?;
    call.agent = Some(agent.get_descriptor().title.into());
    let event = agent
        .classify_event(&input, call)
        .ok_or_else(|| HookError::UnsupportedEvent { event_name: event_name.clone() })?;
    let shell = shell.unwrap_or_else(|| find_hook_shell(agent));
    EventHandler { agent, input, state_dir: state_dir?, host, shell, latest_request }
        .handle_event(event)
}

/// Prints `refusal` on both stdout and stderr, since any output of the shell corrupts the JSON.
fn refuse_call(agent: &dyn AgentIntegration, event_name: &str, refusal: &Refusal) -> ExitCode {
    let reason = render_refusal(refusal);
    let _ = print_output(&agent.build_deny_output(event_name, &reason));
    print_refusal_reason(&reason)
}

/// Prints `output` as ASCII, because Gemini CLI corrupts a character that spans two of its reads.
fn print_output(output: &Value) -> io::Result<()> {
    let json = terminal::format_json_line(output, |character| !character.is_ascii())?;
    writeln!(io::stdout(), "{json}")
}

/// Prints `reason` on stderr, without which an agent ignores the returned `REFUSAL_EXIT_CODE`.
fn print_refusal_reason(reason: &str) -> ExitCode {
    let _ = writeln!(io::stderr(), "{}", terminal::escape_multiline(reason));
    ExitCode::from(REFUSAL_EXIT_CODE)
}
