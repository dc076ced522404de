//! Tracks the relay's state for one MCP client and server: their names, the tools and the pending requests.

use super::note::{add_to_error, add_to_result, allows_note_property};
use super::retry::{AwaitedRetries, ForwardedCall, ReviewContext};
use super::{
    JsonRpcId, Message, RawObject, TaskId, ToolCall, TrackedRequest, format_line, update_field,
};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};
use std::collections::HashMap;

/// The names of the MCP clients that give their model only `structuredContent` if a result has it.
const CLAUDE_CODE: &str = "claude-code";
const CODEX: &str = "codex-mcp-client";

#[derive(Default)]
pub struct RelaySession {
    client_name: Option<String>,
    server_name: Option<String>,
    tools: HashMap<String, Tool>,
    /// The client's requests whose responses the relay reads.
    requests: HashMap<JsonRpcId, Request>,
    awaited_retries: AwaitedRetries,
    /// The calls with a note that the server runs as tasks, by task id.
    tasks: HashMap<TaskId, ForwardedCall>,
}

enum Request {
    Call(ForwardedCall),
    Tracked(TrackedRequest),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tool {
    name: String,
    input_schema: Option<Value>,
    output_schema: Option<Value>,
}

/// The fields of a result that the relay reads.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ResultFields {
    result_type: Value,
    request_state: Value,
    input_requests: Value,
    task: Value,
    task_id: Value,
    server_info: Value,
    #[serde(rename = "_meta")]
    meta: Value,
}

impl RelaySession {
    pub fn server_name(&self) -> Option<&str> {
        self.server_name.as_deref()
    }

    pub fn track_request(&mut self, id: JsonRpcId, mut request: TrackedRequest) {
        if let TrackedRequest::Discovery { client_name } = &mut request {
            self.client_name = client_name.take().or(self.client_name.take());
        }
        self.requests.insert(id, Request::Tracked(request));
    }

    pub fn track_call(&mut self, id: JsonRpcId, approval: ForwardedCall) {
        self.requests.insert(id, Request::Call(approval));
    }

    pub fn forget_request(&mut self, id: &JsonRpcId) {
        self.requests.remove(id);
    }

    pub fn prepare_review(&mut self, call: &ToolCall) -> ReviewContext {
        let schema = self.tools.get(&call.name).and_then(|tool| tool.input_schema.clone());
        self.awaited_retries.prepare_review(call, schema)
    }

    /// Returns the line to give the client in place of the server's `line`, if it must change.
    pub fn handle_server_message(&mut self, line: &[u8]) -> Option<String> {
        if self.requests.is_empty() {
            return None;
        }
        let Message { id, method: None, result, .. } = serde_json::from_slice(line).ok()? else {
            return None;
        };
        let request = self.requests.remove(&JsonRpcId(id))?;
        let message: &RawValue = serde_json::from_slice(line).ok()?;
        let fields = result.and_then(|json| serde_json::from_str(json.get()).ok());
        let fields: ResultFields = fields.unwrap_or_default();
        let server_info = [&fields.server_info, &fields.meta["io.modelcontextprotocol/serverInfo"]];
        if let Some(name) = server_info.iter().find_map(|info| info["name"].as_str()) {
            self.server_name = Some(name.into());
        }
        let modified_message = match request {
            Request::Call(approval) => self.handle_call_response(message, fields, approval),
            Request::Tracked(TrackedRequest::Discovery { .. }) => {
                self.handle_tool_list(message, result?)
            }
            Request::Tracked(TrackedRequest::TaskResult(id)) => {
                self.add_note(message, self.tasks.get(&id)?)
            }
            Request::Tracked(TrackedRequest::TaskStatus(id)) => {
                update_field(message, "result", |task| self.add_note(task?, self.tasks.get(&id)?))
            }
        };
        modified_message.as_deref().map(format_line)
    }

    fn handle_call_response(
        &mut self,
        message: &RawValue,
        fields: ResultFields,
        approval: ForwardedCall,
    ) -> Option<Box<RawValue>> {
        if fields.result_type == "input_required" {
            let state = fields.request_state.as_str().map(str::to_owned);
            self.awaited_retries.insert(approval, state, &fields.input_requests);
            return None;
        }
        approval.note.as_ref()?;
        let task_id =
            if fields.result_type == "task" { &fields.task_id } else { &fields.task["taskId"] };
        if let Some(task_id) = task_id.as_str() {
            self.tasks.insert(TaskId(task_id.into()), approval);
            return None;
        }
        self.add_note(message, &approval)
    }

    /// Records the tools in `result`. Claude Code would reject a note that a tool's `outputSchema`
    /// forbids, so it receives the list without those schemas.
    fn handle_tool_list(&mut self, message: &RawValue, result: &RawValue) -> Option<Box<RawValue>> {
        let result = update_field(result, "tools", |list| {
            let mut visible_tools = Vec::new();
            for json in serde_json::from_str::<Vec<&RawValue>>(list?.get()).ok()? {
                let tool: Tool = serde_json::from_str(json.get()).ok()?;
                let mut fields: RawObject = serde_json::from_str(json.get()).ok()?;
                if !tool.allows_note_property() {
                    fields.shift_remove("outputSchema");
                }
                visible_tools.push(fields);
                self.tools.insert(tool.name.clone(), tool);
            }
            (self.client_name.as_deref() == Some(CLAUDE_CODE))
                .then(|| to_raw_value(&visible_tools).ok())?
        })?;
        update_field(message, "result", |_| Some(result))
    }

    /// Adds the note to the `result` or `error` of `container`, which is a response or a finished task.
    fn add_note(&self, container: &RawValue, approval: &ForwardedCall) -> Option<Box<RawValue>> {
        let note = approval.note.as_deref()?;
        let extends_structured_content =
            matches!(self.client_name.as_deref(), Some(CLAUDE_CODE | CODEX))
                || self.tools.get(&approval.tool).is_none_or(Tool::allows_note_property);
        update_field(container, "result", |result| {
            add_to_result(result?, note, extends_structured_content)
        })
        .or_else(|| update_field(container, "error", |error| add_to_error(error?, note)))
    }
}

impl Tool {
    fn allows_note_property(&self) -> bool {
        self.output_schema.as_ref().is_none_or(allows_note_property)
    }
}
