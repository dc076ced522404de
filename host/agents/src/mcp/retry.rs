//! Carries an approval across an `input_required` result, to which the MCP client responds by repeating
//! the call with its original arguments.

use super::{RawObject, ToolCall, format_line, update_field};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use std::collections::VecDeque;

/// Beyond this count, the oldest approval is evicted, and its retry is reviewed again.
const MAX_AWAITED_RETRIES: usize = 256;
const INPUT_RESPONSES: &str = "inputResponses";
const REQUEST_STATE: &str = "requestState";

/// A call that was forwarded to the server.
pub struct ForwardedCall {
    pub(super) tool: String,
    /// The arguments that the client sent.
    original_arguments: Box<RawValue>,
    /// The arguments that the server received, if they differ from `original_arguments`.
    edited_arguments: Option<Box<RawValue>>,
    /// The text for the model, which is added to the final result.
    pub(super) note: Option<String>,
}

struct AwaitedRetry {
    approval: ForwardedCall,
    request_state: Option<String>,
    /// The server's `inputRequests`, one on each line.
    input_prompts: String,
}

#[derive(Default)]
pub(super) struct AwaitedRetries(VecDeque<AwaitedRetry>);

/// The data for the review of a call, including the approval of its previous round if it has one.
pub struct ReviewContext {
    /// True if the call is a retry that adds nothing to an approved call, and needs no review.
    pub is_approved: bool,
    /// The tool's input schema.
    pub schema: Option<Value>,
    approval: ForwardedCall,
    /// The call's `inputResponses` and an unknown `requestState`, by name.
    extra_params: Vec<(&'static str, Box<RawValue>)>,
}

impl AwaitedRetries {
    pub fn insert(
        &mut self,
        approval: ForwardedCall,
        request_state: Option<String>,
        requests: &Value,
    ) {
        let input_prompts = requests.as_object().into_iter().flatten().map(|(name, request)| {
            let text = request["params"]["message"].as_str().or(request["method"].as_str());
            format!("{name}: {}", text.unwrap_or_default())
        });
        let input_prompts = input_prompts.collect::<Vec<_>>().join("\n");
        if self.0.len() == MAX_AWAITED_RETRIES {
            self.0.pop_front();
        }
        self.0.push_back(AwaitedRetry { approval, request_state, input_prompts });
    }

    /// Removes the round that `call` continues, so that one approval covers only one retry.
    fn take_retry(&mut self, call: &ToolCall) -> Option<AwaitedRetry> {
        let state = call.request_state.as_ref().map(|json| serde_json::from_str(json.get()));
        let state: Option<String> = state.transpose().ok()?;
        if state.is_none() && call.input_responses.is_none() {
            return None;
        }
        let has_state =
            |retry: &AwaitedRetry| retry.approval.tool == call.name && retry.request_state == state;
        let is_repeat = |retry: &AwaitedRetry| {
            has_state(retry) && retry.approval.has_arguments(&call.arguments)
        };
        let index = (self.0.iter().position(is_repeat))
            .or_else(|| self.0.iter().position(has_state).filter(|_| state.is_some()))?;
        self.0.remove(index)
    }

    pub fn prepare_review(&mut self, call: &ToolCall, mut schema: Option<Value>) -> ReviewContext {
        let previous_call = self.take_retry(call);
        let responses = call.input_responses.clone().filter(|json| parse_value(json) != json!({}));
        let unknown_state = call.request_state.clone().filter(|_| previous_call.is_none());
        let extra_params: Vec<_> = [(INPUT_RESPONSES, responses), (REQUEST_STATE, unknown_state)]
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?)))
            .collect();
        let Some(AwaitedRetry { approval, input_prompts, .. }) = previous_call else {
            let (tool, original_arguments) = (call.name.clone(), call.arguments.clone());
            let approval =
                ForwardedCall { tool, original_arguments, edited_arguments: None, note: None };
            return ReviewContext { is_approved: false, schema, approval, extra_params };
        };
        let properties =
            schema.as_mut().and_then(|schema| schema.get_mut("properties")?.as_object_mut());
        let (name, field) =
            (format_field_name(INPUT_RESPONSES), json!({ "description": input_prompts }));
        match properties {
            Some(properties) => drop(properties.insert(name, field)),
            None => schema = Some(json!({ "properties": { name: field } })),
        }
        let is_repeat = approval.has_arguments(&call.arguments);
        let approval = if is_repeat { approval } else { approval.rebase_edits(&call.arguments) };
        ReviewContext {
            is_approved: is_repeat && extra_params.is_empty(),
            schema,
            approval,
            extra_params,
        }
    }
}

impl ForwardedCall {
    fn get_effective_arguments(&self) -> &RawValue {
        self.edited_arguments.as_ref().unwrap_or(&self.original_arguments)
    }

    fn has_arguments(&self, arguments: &RawValue) -> bool {
        parse_value(&self.original_arguments) == parse_value(arguments)
    }

    /// Applies the reviewer's edits to `arguments`, for each argument that the client has not changed.
    fn rebase_edits(self, arguments: &RawValue) -> Self {
        let edited_arguments = self.edited_arguments.as_ref().and_then(|edited_arguments| {
            let original_arguments: RawObject =
                serde_json::from_str(self.original_arguments.get()).ok()?;
            let edited_arguments: RawObject = serde_json::from_str(edited_arguments.get()).ok()?;
            let mut fields: RawObject = serde_json::from_str(arguments.get()).ok()?;
            for (name, value) in &mut fields {
                if original_arguments
                    .get(name)
                    .is_some_and(|original_value| parse_value(original_value) == parse_value(value))
                {
                    *value = edited_arguments.get(name)?;
                }
            }
            to_raw_value(&fields).ok()
        });
        Self { original_arguments: arguments.to_owned(), edited_arguments, ..self }
    }
}

impl ReviewContext {
    /// Returns the arguments to review: those that would run, and a field for each extra param.
    /// Returns `None` if the arguments are not an object or already have such a field.
    pub fn build_arguments(&self) -> Option<Box<RawValue>> {
        let arguments = self.approval.get_effective_arguments().to_owned();
        self.extra_params.iter().try_fold(arguments, |arguments, (name, value)| {
            update_field(&arguments, &format_field_name(name), |existing_value| {
                existing_value.is_none().then(|| value.clone())
            })
        })
    }

    /// Returns the note from the call's earlier rounds, which the model has not received yet.
    pub fn get_earlier_note(&self) -> Option<&str> {
        self.approval.note.as_deref()
    }

    /// Returns the line to forward in place of the client's `line`, and the approval to track.
    /// `edited_arguments` is the reviewer's version of [`ReviewContext::build_arguments`].
    pub fn approve(
        self,
        line: Vec<u8>,
        edited_arguments: Option<&RawValue>,
        note: Option<String>,
    ) -> Option<(Vec<u8>, ForwardedCall)> {
        let Self { mut approval, extra_params, is_approved, .. } = self;
        approval.note = approval
            .note
            .into_iter()
            .chain(note)
            .reduce(|earlier_note, later_note| earlier_note + "\n\n" + &later_note);
        let mut params = RawObject::new();
        if let Some(edited_arguments) = edited_arguments {
            let mut fields: RawObject = serde_json::from_str(edited_arguments.get()).ok()?;
            for (name, _) in &extra_params {
                params.insert((*name).into(), fields.shift_remove(&format_field_name(name))?);
            }
            approval.edited_arguments = Some(to_raw_value(&fields).ok()?);
        }
        let message: &RawValue = serde_json::from_slice(&line).ok()?;
        // `has_arguments` rounds long numbers, so a retry always gets the approved text of the arguments.
        let is_retry = is_approved || !extra_params.is_empty();
        if approval.edited_arguments.is_none() && !is_retry {
            return Some((line, approval));
        }
        params.insert("arguments".into(), approval.get_effective_arguments());
        let message = update_field(message, "params", |original_arguments| {
            let mut fields: RawObject = serde_json::from_str(original_arguments?.get()).ok()?;
            fields.extend(params);
            to_raw_value(&fields).ok()
        })?;
        Some(((format_line(&message) + "\n").into(), approval))
    }
}

fn format_field_name(param: &str) -> String {
    format!("({param})")
}

/// Returns the JSON text as a string if it exceeds the parser's limits, so that it equals only itself.
fn parse_value(json: &RawValue) -> Value {
    serde_json::from_str(json.get()).unwrap_or_else(|_| json.get().into())
}
