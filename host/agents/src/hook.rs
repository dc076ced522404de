//! Defines a hook's input, events and output, independently of the agent that runs it.

use crate::{Adapter, PreviewError, machine::Machine};
use hitl_protocol::{Call, CallId};
use serde_json::{Value, json, value::RawValue};
use std::{collections::HashMap, io};
use thiserror::Error;

pub(crate) const PRE_TOOL_USE: &str = "PreToolUse";
pub(crate) const PERMISSION_REQUEST: &str = "PermissionRequest";

/// The format of one agent's hook input and output.
pub trait HookProtocol: Sync {
    fn get_adapter(&self) -> Adapter;

    /// Returns `None` for an event that the hook does not handle. `call` is from [`HookInput::parse_call`].
    fn classify_event(&self, input: &HookInput, call: Call) -> Option<HookEvent>;

    /// Reclassifies `event` if its meaning depends on state that `input` does not contain.
    fn reclassify_event(
        &self,
        _input: &HookInput,
        event: HookEvent,
        _context: &dyn HookContext,
    ) -> HookEvent {
        event
    }

    /// Returns the output that lets the call continue. With `None`, the hook prints nothing and the
    /// agent's own permissions apply.
    fn build_allow_output(&self, input: &HookInput, response: AllowResponse) -> Option<Value>;

    /// Returns the output that refuses the call. `event_name` is empty if the input could not be parsed.
    fn build_deny_output(&self, event_name: &str, reason: &str) -> Value;

    /// Returns the transcript to poll, for an agent that does not signal its hook when the user
    /// cancels the call.
    fn find_transcript(&self, _input: &HookInput) -> Option<Transcript> {
        None
    }
}

/// The I/O that [`HookProtocol::reclassify_event`] may request.
pub trait HookContext {
    fn get_machine(&self) -> &dyn Machine;
    /// Calls `visit` with each line of the regular file at `path`.
    fn read_lines(&self, path: &str, visit: &mut dyn FnMut(&str)) -> io::Result<()>;
    /// Returns the command-line arguments of the processes that started the hook, nearest first.
    fn list_ancestor_arguments(&self) -> Vec<String>;
}

/// A file to which the agent appends one line for each event of its session.
pub struct Transcript {
    pub path: String,
    pub is_cancellation: fn(line: &[u8]) -> bool,
}

pub enum HookEvent {
    /// A call that only reads or updates the agent's own state. Only deny rules and the agent's
    /// own permissions apply to it.
    Ungated,
    /// A call that is neither reviewed nor approved. The value, if any, replaces its arguments.
    PassThrough(Option<Value>),
    /// A call that cannot be previewed accurately, so the model must correct it.
    Refuse(PreviewError),
    Call(ToolCallEvent),
    /// A call that would execute the plan in the file at `path`.
    Plan {
        call: Call,
        path: String,
    },
    /// The agent is about to prompt in its terminal for a call that the gate has already handled.
    Prompt(Call),
    /// The call has run, and the model can now receive the reviewer's note.
    Finished(Call),
}

/// A call to submit to the gate.
#[derive(Default)]
pub struct ToolCallEvent {
    pub call: Call,
    /// Overrides [`HookProtocol::get_adapter`] for this call.
    pub adapter: Option<Adapter>,
    /// The id of the call from which the agent derived this one.
    pub parent_call_id: Option<CallId>,
    /// True if the call requests more access than a rule can grant. An allow rule then skips the
    /// review, but not the agent's own prompt.
    pub is_escalation: bool,
    /// True if the agent accepts a rule's approval only in response to [`HookEvent::Prompt`].
    pub always_prompts: bool,
    /// A subdirectory of the agent's configuration directory. Markdown files directly in it are
    /// the agent's draft plans, and need no review.
    pub drafts_directory: Option<&'static str>,
}

#[derive(Default)]
pub struct AllowResponse {
    /// True if a reviewer or a saved rule approved the call, so that the agent can skip its own prompt.
    pub is_approved: bool,
    /// The arguments that replace those of the call.
    pub arguments: Option<Value>,
    /// The text for the model.
    pub note: Option<String>,
}

/// The JSON object on a hook's standard input.
pub struct HookInput<'a>(HashMap<String, &'a RawValue>);

/// A required field of a [`HookInput`] that is missing or has the wrong type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[error("the hook's input has no valid `{field}`")]
pub struct HookInputError {
    pub field: &'static str,
}

impl<'a> HookInput<'a> {
    pub fn parse(json: &'a [u8]) -> serde_json::Result<Self> {
        serde_json::from_slice(json).map(Self)
    }

    /// Returns the value of the field `name`, or null if it is missing.
    pub(crate) fn get_value(&self, name: &str) -> Value {
        let field = self.0.get(name);
        field.and_then(|json| serde_json::from_str(json.get()).ok()).unwrap_or_default()
    }

    pub(crate) fn get_string(&self, name: &str) -> Option<String> {
        serde_json::from_str(self.0.get(name)?.get()).ok()
    }

    pub fn get_event_name(&self) -> String {
        self.get_string("hook_event_name").unwrap_or_default()
    }

    /// Builds a call from the fields that all agents send.
    pub fn parse_call(&self) -> Result<Call, HookInputError> {
        let require_string = |field| self.get_string(field).ok_or(HookInputError { field });
        let arguments = self.0.get("tool_input").filter(|json| json.get().starts_with('{'));
        Ok(Call {
            tool_name: require_string("tool_name")?,
            arguments: (*arguments.ok_or(HookInputError { field: "tool_input" })?).to_owned(),
            session_id: require_string("session_id")?.into(),
            cwd: Some(require_string("cwd")?),
            call_id: self.get_string("tool_use_id").map(CallId::from),
            can_edit: true,
            ..Call::default()
        })
    }
}

/// Returns the input that an agent would send, for testing a hook.
pub fn build_sample_input(
    event_name: &str,
    session_id: &str,
    cwd: &str,
    tool: &str,
    arguments: Value,
) -> Value {
    json!({
        "hook_event_name": event_name,
        "session_id": session_id,
        "cwd": cwd,
        "tool_name": tool,
        "tool_input": arguments,
    })
}

/// Returns the name by which rules match an MCP server's tool, both in a hook and in the relay.
pub fn format_mcp_tool_name(server: &str, tool: &str) -> String {
    format!("mcp__{server}__{tool}")
}

/// Wraps the non-null `fields` in `hookSpecificOutput`. Returns `None` if all of them are null.
pub(crate) fn build_event_output(event_name: &str, mut fields: Value) -> Option<Value> {
    let object = fields.as_object_mut()?;
    object.retain(|_, value| !value.is_null());
    if object.is_empty() {
        return None;
    }
    fields["hookEventName"] = event_name.into();
    Some(json!({ "hookSpecificOutput": fields }))
}

/// Builds the `PreToolUse` output of Claude Code and Codex for a call that may continue.
pub(crate) fn build_pre_tool_use_output(
    sends_allow: bool,
    AllowResponse { arguments, note, .. }: AllowResponse,
) -> Option<Value> {
    let decision = sends_allow.then_some("allow");
    build_event_output(
        PRE_TOOL_USE,
        json!({ "permissionDecision": decision, "updatedInput": arguments, "additionalContext": note }),
    )
}

/// Builds the `PermissionRequest` output of Claude Code and Codex for a call that may continue.
pub(crate) fn build_permission_output(response: &AllowResponse) -> Option<Value> {
    let decision = response.is_approved.then(|| json!({ "behavior": "allow" }));
    build_event_output(PERMISSION_REQUEST, json!({ "decision": decision }))
}

/// Builds the output with which Claude Code and Codex refuse a call, for either event.
pub(crate) fn build_permission_denial(event_name: &str, reason: &str) -> Value {
    let output = match event_name {
        PERMISSION_REQUEST => build_event_output(
            event_name,
            json!({ "decision": { "behavior": "deny", "message": reason } }),
        ),
        _ => build_event_output(
            PRE_TOOL_USE,
            json!({ "permissionDecision": "deny", "permissionDecisionReason": reason }),
        ),
    };
    output.unwrap_or_default()
}
