//! Parses and formats the Model Context Protocol messages that the relay handles.

mod error;
mod note;
mod retry;
mod session;

pub use error::{MessageError, format_parse_error};
pub use retry::{ForwardedCall, ReviewContext};
pub use session::RelaySession;

use crate::{Intent, PreviewError};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

/// A JSON object whose values keep their original text.
type RawObject<'a> = IndexMap<String, &'a RawValue>;

/// Returns [`Intent::Other`] for every call, because the effects of an MCP server's tools are unknown.
pub fn parse_intent(
    _tool: &str,
    _arguments: &Value,
    _cwd: Option<&str>,
) -> Result<Intent, PreviewError> {
    Ok(Intent::Other)
}

/// A request's id, compared by value. The MCP client and server assign their ids independently.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct JsonRpcId(Value);

/// The id of a task, which is a tool call that the server runs asynchronously.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TaskId(String);

/// A message from the MCP client.
pub enum ClientMessage {
    Call(ToolCall),
    Cancel(JsonRpcId),
    Tracked(JsonRpcId, TrackedRequest),
    Other,
}

/// A request that is forwarded unchanged, and whose response the relay reads.
pub enum TrackedRequest {
    /// Its response names the server or lists its tools.
    Discovery { client_name: Option<String> },
    /// Its response is the result of the task with this id.
    TaskResult(TaskId),
    /// Its response is the task with this id, which contains the result once it has finished.
    TaskStatus(TaskId),
}

pub struct ToolCall {
    pub id: JsonRpcId,
    pub name: String,
    arguments: Box<RawValue>,
    input_responses: Option<Box<RawValue>>,
    request_state: Option<Box<RawValue>>,
    progress_token: Value,
}

#[derive(Deserialize)]
struct Message<'a> {
    #[serde(default)]
    id: Value,
    method: Option<String>,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CallParams {
    name: String,
    arguments: Option<Box<RawValue>>,
    input_responses: Option<Box<RawValue>>,
    request_state: Option<Box<RawValue>>,
    #[serde(default, rename = "_meta")]
    meta: Value,
}

impl ClientMessage {
    /// Parses one line. On an error, the line must not be forwarded to the server.
    pub fn parse(line: &[u8]) -> Result<Self, MessageError> {
        if line.trim_ascii_start().starts_with(b"[") {
            return Err(MessageError::Batch);
        }
        if line.trim_ascii_end().contains(&b'\r') {
            return Err(MessageError::CarriageReturn);
        }
        let Message { id, method, params, .. } = serde_json::from_slice(line)?;
        let (id, params) = (JsonRpcId(id), params.map_or("null", RawValue::get));
        let parse_params = || serde_json::from_str::<Value>(params).unwrap_or_default();
        let parse_task_id = || TaskId(parse_params()["taskId"].as_str().unwrap_or_default().into());
        Ok(match method.as_deref().unwrap_or_default() {
            "tools/call" => Self::Call(ToolCall::parse(id, params)?),
            "notifications/cancelled" => {
                Self::Cancel(JsonRpcId(parse_params()["requestId"].clone()))
            }
            "initialize" | "server/discover" | "tools/list" => {
                let params = parse_params();
                let client_infos =
                    [&params["clientInfo"], &params["_meta"]["io.modelcontextprotocol/clientInfo"]];
                let client_name = client_infos.iter().find_map(|info| info["name"].as_str());
                Self::Tracked(
                    id,
                    TrackedRequest::Discovery { client_name: client_name.map(Into::into) },
                )
            }
            "tasks/result" => Self::Tracked(id, TrackedRequest::TaskResult(parse_task_id())),
            "tasks/get" => Self::Tracked(id, TrackedRequest::TaskStatus(parse_task_id())),
            _ => Self::Other,
        })
    }
}

impl JsonRpcId {
    /// Returns a response whose result has `isError`. It reaches the model, whereas a JSON-RPC error
    /// would make the MCP client throw an exception.
    pub fn format_refusal(&self, reason: &str) -> String {
        let content = json!([{ "type": "text", "text": reason }]);
        let result = json!({ "isError": true, "content": content, "resultType": "complete" });
        json!({ "jsonrpc": "2.0", "id": self.0, "result": result }).to_string()
    }
}

impl ToolCall {
    fn parse(id: JsonRpcId, params: &str) -> Result<Self, MessageError> {
        if id.0.is_null() {
            return Err(MessageError::MissingCallId);
        }
        match serde_json::from_str(params) {
            Ok(CallParams { name, arguments, input_responses, request_state, meta }) => Ok(Self {
                id,
                name,
                arguments: arguments.or(to_raw_value(&json!({})).ok()).unwrap_or_default(),
                input_responses,
                request_state,
                progress_token: meta["progressToken"].clone(),
            }),
            Err(source) => Err(MessageError::InvalidParams { id, source }),
        }
    }

    /// Returns a progress notification, or `None` if the call has no progress token. The value is
    /// `sequence_number` / 1e6, so that the server's own progress values are still greater.
    pub fn format_progress(&self, sequence_number: u32) -> Option<String> {
        let params = json!({
            "progressToken": Some(&self.progress_token).filter(|token| !token.is_null())?,
            "progress": f64::from(sequence_number) / 1e6,
            "message": "Waiting for a person to approve this call",
        });
        let method = "notifications/progress";
        Some(json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string())
    }
}

/// Returns `object` with its field `name` set to the result of `update`, which receives the
/// current value. Every other field keeps its JSON text.
fn update_field(
    object: &RawValue,
    name: &str,
    update: impl FnOnce(Option<&RawValue>) -> Option<Box<RawValue>>,
) -> Option<Box<RawValue>> {
    let mut fields: RawObject = serde_json::from_str(object.get()).ok()?;
    let value = update(fields.get(name).copied())?;
    fields.insert(name.into(), &value);
    to_raw_value(&fields).ok()
}

/// Returns `message` on one line, as the transport requires. The reviewer's JSON may be indented.
fn format_line(message: &RawValue) -> String {
    message.get().replace(['\n', '\r'], " ")
}
