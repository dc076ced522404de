//! Tracks an approval until its tool runs. DSH's own prompt or a later listener may delay the call
//! indefinitely after the gate's verdict, and may then refuse it.

use crate::bridge::{ApprovedCall, FailedCall};
use crate::{executor::JsChannel, node_runtime::log_warning};
use hitl_api::Host;
use hitl_gate::{Refusal, RefusalReason, message};
use hitl_protocol::RequestId;

/// The errors with which DSH's tools stop after dispatch, before they have any effect: argument
/// validation, and the request for a wider sandbox. Most have no code, so they are matched by prefix.
const REFUSAL_PREFIXES: [&str; 10] = [
    "approval for escalating to ",
    "invalid arguments: ",
    "invalid command: ",
    "invalid description: ",
    "invalid escalation: ",
    "invalid justification: ",
    "invalid timeoutMs: ",
    "sandbox escalation to ",
    "sandbox_permissions is not available ",
    "the user rejected escalating ",
];

/// Returns the reason to refuse an edit that is about to run, if one of its files has changed.
pub async fn recheck_files(call: ApprovedCall, channel: &JsChannel) -> Option<String> {
    if call.file_digests?.is_current(channel).await {
        return None;
    }
    let refusal = Refusal::new(None, &call.tool_name, RefusalReason::FileChangedBeforeRun);
    Some(message::render_refusal(&refusal))
}

/// Voids the approval if the tool had no effect. Returns the note to append to the call's result.
pub async fn handle_failed_call(
    host: &Host,
    FailedCall { approved_call, error_message, has_started, accepts_note }: FailedCall,
    channel: &JsChannel,
) -> Option<String> {
    let ApprovedCall { approval, tool_name, file_digests } = approved_call;
    let approval = approval?;
    let has_started =
        has_started && !REFUSAL_PREFIXES.iter().any(|prefix| error_message.starts_with(prefix));
    // A failed command counts as run. A failed edit counts only if it changed a file.
    let has_run = match file_digests {
        Some(file_digests) if has_started => !file_digests.is_current(channel).await,
        _ => has_started,
    };
    if has_run {
        return message::render_approval(&approval);
    }
    let note = message::render_unused_approval(&approval, &tool_name).filter(|_| accepts_note);
    let agent_message = match &note {
        Some(note) => format!("{error_message}\n\n{note}"),
        None => error_message,
    };
    report_void(host, &approval.id, Some(&agent_message));
    note
}

/// Marks the approval of request `id` as void. `agent_message` is the text that the model got instead, if any.
pub fn report_void(host: &Host, id: &RequestId, agent_message: Option<&str>) {
    if let Err(failure) = host.mark_approval_void(id, agent_message) {
        log_warning(&format!("cannot mark the approval of request {id} as void: {failure}"));
    }
}
