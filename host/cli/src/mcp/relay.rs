//! Holds each MCP tool call until it has a verdict, and forwards every other message.

use crate::gate_client::{ClientError, GateClient, HostClient, LatestRequest, Screener};
use crate::state_dir::StateDir;
use hitl_agents::hook::format_mcp_tool_name;
use hitl_agents::mcp::{
    self, ClientMessage, ForwardedCall, JsonRpcId, MessageError, RelaySession, ReviewContext,
    ToolCall,
};
use hitl_gate::message::{render_approval, render_refusal};
use hitl_gate::{Approval, CallError, Refusal, Verdict, VoidReason, json};
use hitl_protocol::{Call, FileAccess, RequestId, Screening, SessionId};
use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::{thread, time::Duration};

const PROGRESS_INTERVAL: Duration = Duration::from_secs(10);
const EARLIER_NOTE_HEADING: &str =
    "The user had approved this call before the server asked for more input, as follows:";

/// The cause of an `HITL_UNAVAILABLE` refusal that the relay creates.
#[derive(Debug, thiserror::Error)]
enum RelayError {
    #[error("`inputResponses` or `requestState` cannot be merged into `arguments`")]
    UnmergeableArguments,
    #[error("the edited call could not be serialized")]
    UnserializableEdit,
    #[error("the server does not accept input ({cause})")]
    ServerWriteFailed { cause: io::Error },
    #[error(transparent)]
    Client(#[from] ClientError),
}

/// An item in the queue of the thread that writes to the server's stdin.
pub enum ServerInput {
    Line(Vec<u8>),
    /// A call to pass to [`Relay::forward_call`], which drops it if it was cancelled while queued.
    Call(Box<QueuedCall>),
    EndOfFile,
}

pub struct QueuedCall {
    held_call: Arc<HeldCall>,
    line: Vec<u8>,
    approved_call: ForwardedCall,
    /// `None` for a retry that an earlier approval covers.
    approval: Option<Approval>,
}

/// A tool call that has been neither forwarded to the server nor refused.
struct HeldCall {
    call: ToolCall,
    status: Mutex<ReviewStatus>,
    status_changed: Condvar,
    latest_request: LatestRequest,
}

#[derive(PartialEq)]
enum ReviewStatus {
    Pending,
    Cancelled,
    Settled,
}

pub struct Relay {
    state_dir: StateDir,
    session_id: SessionId,
    /// The `NAME` in `mcp__NAME__TOOL`.
    server_name: String,
    server_queue: mpsc::Sender<ServerInput>,
    state: Mutex<RelayState>,
}

#[derive(Default)]
struct RelayState {
    /// Only the thread that removes a call from this map may refuse, forward or drop it.
    held_calls: HashMap<JsonRpcId, Arc<HeldCall>>,
    session: RelaySession,
}

fn lock_mutex<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Writes `line` and a line feed to the MCP client.
fn send_to_client(line: impl Into<Vec<u8>>) -> io::Result<()> {
    let mut line = line.into();
    line.push(b'\n');
    io::stdout().write_all(&line)
}

/// Sends the MCP client the error response for a line that exceeds `MAX_CALL_BYTES`.
pub fn reject_oversized_message() -> io::Result<()> {
    send_to_client(mcp::format_parse_error(CallError::TooLarge))
}

impl Relay {
    pub fn new(
        state_dir: StateDir,
        session_id: SessionId,
        server_name: String,
        server_queue: mpsc::Sender<ServerInput>,
    ) -> Self {
        Self { state_dir, session_id, server_name, server_queue, state: Mutex::default() }
    }

    /// Handles a `line` from the MCP client, which must end with a line feed.
    pub fn handle_client_message(self: &Arc<Self>, line: Vec<u8>) -> io::Result<()> {
        if line.trim_ascii().is_empty() {
            return Ok(());
        }
        let line = match json::strip_bom(&line) {
            stripped_line if stripped_line.len() < line.len() => stripped_line.to_vec(),
            _ => line,
        };
        match ClientMessage::parse(&line) {
            Err(error) => return send_to_client(error.format_response()),
            Ok(ClientMessage::Call(call)) => return self.hold_call(call, line),
            Ok(ClientMessage::Cancel(id)) => {
                let mut state = lock_mutex(&self.state);
                state.session.forget_request(&id);
                // The server has not received a held call, so its cancellation is not forwarded.
                if let Some(held_call) = state.held_calls.remove(&id) {
                    held_call.set_status(ReviewStatus::Cancelled);
                    return Ok(());
                }
            }
            Ok(ClientMessage::Tracked(id, request)) => {
                lock_mutex(&self.state).session.track_request(id, request)
            }
            Ok(ClientMessage::Other) => {}
        }
        let _ = self.server_queue.send(ServerInput::Line(line));
        Ok(())
    }

    /// Handles a `line` from the server, which must not include its line feed.
    pub fn handle_server_message(&self, line: Vec<u8>) -> io::Result<()> {
        let rewritten_line = lock_mutex(&self.state).session.handle_server_message(&line);
        send_to_client(rewritten_line.map_or(line, Vec::from))
    }

    pub fn cancel_held_calls(&self) {
        for (_, held_call) in lock_mutex(&self.state).held_calls.drain() {
            held_call.set_status(ReviewStatus::Cancelled);
        }
    }

    /// Cancels the held calls and closes the server's stdin, after the MCP client has disconnected.
    pub fn close(&self) {
        self.cancel_held_calls();
        let _ = self.server_queue.send(ServerInput::EndOfFile);
    }

    /// Writes an approved call to `server_stdin`, unless it has been cancelled.
    pub fn forward_call(&self, call: QueuedCall, server_stdin: &mut impl Write) -> io::Result<()> {
        let QueuedCall { held_call, line, approved_call, approval } = call;
        let mut state = lock_mutex(&self.state);
        if !state.remove_held_call(&held_call) {
            drop(state);
            held_call.latest_request.cancel(None);
            return Ok(());
        }
        state.session.track_call(held_call.call.id.clone(), approved_call);
        drop(state);
        let Err(cause) = server_stdin.write_all(&line) else { return Ok(()) };
        lock_mutex(&self.state).session.forget_request(&held_call.call.id);
        let refusal =
            held_call.void_approval(approval.as_ref(), RelayError::ServerWriteFailed { cause });
        send_to_client(held_call.call.id.format_refusal(&render_refusal(&refusal)))
    }

    /// Registers `call` as held, and starts a thread that reviews it.
    fn hold_call(self: &Arc<Self>, call: ToolCall, line: Vec<u8>) -> io::Result<()> {
        if lock_mutex(&self.state).held_calls.contains_key(&call.id) {
            return send_to_client(MessageError::DuplicateId { id: call.id }.format_response());
        }
        let held_call = Arc::new(HeldCall {
            call,
            status: Mutex::new(ReviewStatus::Pending),
            status_changed: Condvar::new(),
            latest_request: LatestRequest::default(),
        });
        lock_mutex(&self.state).held_calls.insert(held_call.call.id.clone(), held_call.clone());
        let relay = self.clone();
        thread::Builder::new().spawn(move || relay.review_call(held_call, line)).map(drop)
    }

    /// Waits for the verdict, and then queues the call for the server or sends its refusal.
    fn review_call(&self, held_call: Arc<HeldCall>, line: Vec<u8>) -> io::Result<()> {
        let review = lock_mutex(&self.state).session.prepare_review(&held_call.call);
        let earlier_note = review
            .get_earlier_note()
            .map_or_default(|note| format!("\n\n{EARLIER_NOTE_HEADING}\n{note}"));
        let verdict = self.request_verdict(&held_call, &review).unwrap_or_else(|error| {
            Some(Refusal::new_unavailable(None, &held_call.call.name, error).into())
        });
        held_call.set_status(ReviewStatus::Settled);
        let refusal = match verdict.map(Verdict::into_result).transpose() {
            Ok(approval) => {
                let arguments =
                    approval.as_ref().and_then(|approval| approval.arguments.as_deref());
                let note = approval.as_ref().and_then(render_approval);
                if let Some((line, approved_call)) = review.approve(line, arguments, note) {
                    let call = QueuedCall { held_call, line, approved_call, approval };
                    let _ = self.server_queue.send(ServerInput::Call(call.into()));
                    return Ok(());
                }
                held_call.void_approval(approval.as_ref(), RelayError::UnserializableEdit)
            }
            Err(refusal) => refusal,
        };
        if !lock_mutex(&self.state).remove_held_call(&held_call) {
            return Ok(());
        }
        send_to_client(
            held_call.call.id.format_refusal(&(render_refusal(&refusal) + &earlier_note)),
        )
    }

    /// Returns the call's verdict, or `None` if the approval of its previous round still applies.
    fn request_verdict(
        &self,
        held_call: &Arc<HeldCall>,
        review: &ReviewContext,
    ) -> Result<Option<Verdict>, RelayError> {
        let display_name =
            lock_mutex(&self.state).session.server_name().unwrap_or(&self.server_name).to_owned();
        let call = Call {
            session_id: self.session_id.clone(),
            tool_name: format_mcp_tool_name(&self.server_name, &held_call.call.name),
            arguments: review.build_arguments().ok_or(RelayError::UnmergeableArguments)?,
            can_edit: true,
            agent: Some(format!("MCP {display_name}")),
            schema: review.schema.clone(),
            ..Call::default()
        };
        let host_client = HostClient::from_environment(&self.state_dir)?;
        if review.is_approved {
            // A server can request retries indefinitely, so a newer deny rule must apply to them.
            let screening = Screening::new(&call, FileAccess::Write, Vec::new());
            let screener = Screener::new(host_client.as_ref(), &self.state_dir);
            return Ok(screener.screen_paths(&screening)?.denial.map(Verdict::Deny));
        }
        let held_call = held_call.clone();
        let on_pending = move |host_client: &HostClient, id: &RequestId| {
            held_call.latest_request.set(host_client, id);
            let held_call = held_call.clone();
            thread::spawn(move || held_call.run_progress_loop());
        };
        let client =
            GateClient::new(host_client, &self.state_dir).with_pending_callback(on_pending);
        Ok(Some(client.review_call(call, mcp::parse_intent)?))
    }
}

impl RelayState {
    /// Removes `held_call`. Returns false if it was cancelled, even if a later call has the same id.
    fn remove_held_call(&mut self, held_call: &Arc<HeldCall>) -> bool {
        let id = &held_call.call.id;
        self.held_calls.get(id).is_some_and(|current_call| Arc::ptr_eq(current_call, held_call))
            && self.held_calls.remove(id).is_some()
    }
}

impl HeldCall {
    /// Returns the refusal of an approved call that cannot be forwarded, and reports it to the host.
    fn void_approval(&self, approval: Option<&Approval>, cause: RelayError) -> Refusal {
        let tool_name = &self.call.name;
        let refusal = match approval {
            Some(approval) => {
                approval.to_refusal(tool_name, VoidReason::Unavailable { cause: cause.to_string() })
            }
            None => Refusal::new_unavailable(None, tool_name, cause),
        };
        self.latest_request.cancel(Some(&render_refusal(&refusal)));
        refusal
    }

    fn set_status(&self, status: ReviewStatus) {
        *lock_mutex(&self.status) = status;
        self.status_changed.notify_all();
    }

    /// Sends progress notifications while the review is pending, so that the MCP client does not
    /// time out. Withdraws the request if the call is cancelled.
    fn run_progress_loop(&self) {
        let mut status = lock_mutex(&self.status);
        let mut notification_count = 0;
        while *status == ReviewStatus::Pending {
            notification_count += 1;
            // This is sent while `status` is locked, so that it cannot follow the call's result.
            let _ = self.call.format_progress(notification_count).map(send_to_client);
            let is_pending = |status: &mut ReviewStatus| *status == ReviewStatus::Pending;
            let result =
                self.status_changed.wait_timeout_while(status, PROGRESS_INTERVAL, is_pending);
            status = result.unwrap_or_else(PoisonError::into_inner).0;
        }
        let is_cancelled = *status == ReviewStatus::Cancelled;
        drop(status);
        if is_cancelled {
            self.latest_request.cancel(None);
        }
    }
}
