//! Adds the reviewer's note to a tool's result, in every part of it that a client may give its model.

use super::{RawObject, update_field};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

const NOTE_PROPERTY: &str = "hitlNote";
/// The JSON Schema keywords that cannot forbid an additional property.
const PERMISSIVE_KEYWORDS: [&str; 8] =
    ["$defs", "$schema", "definitions", "description", "properties", "required", "title", "type"];

/// Returns true if an object that matches `output_schema` still matches with the note in it.
pub fn allows_note_property(output_schema: &Value) -> bool {
    output_schema.as_object().into_iter().flatten().all(|(keyword, value)| match keyword.as_str() {
        "additionalProperties" => *value == true || *value == json!({}),
        "type" => value == "object",
        keyword => PERMISSIVE_KEYWORDS.contains(&keyword),
    })
}

/// Returns a tool's `result` with `note` after its `content`, and also in its `structuredContent`
/// if `extends_structured_content` is true.
pub fn add_to_result(
    result: &RawValue,
    note: &str,
    extends_structured_content: bool,
) -> Option<Box<RawValue>> {
    let result = update_field(result, "content", |content| {
        let text = to_raw_value(&json!({ "type": "text", "text": note })).ok()?;
        let parts = content.and_then(|content| serde_json::from_str(content.get()).ok());
        let mut parts: Vec<&RawValue> = parts.unwrap_or_default();
        parts.push(&text);
        to_raw_value(&parts).ok()
    })?;
    let extended_result = update_field(&result, "structuredContent", |structured_content| {
        let structured_content =
            structured_content.filter(|json| extends_structured_content && json.get() != "null")?;
        let mut fields: RawObject = serde_json::from_str(structured_content.get())
            .unwrap_or_else(|_| RawObject::from([("result".into(), structured_content)]));
        let note = to_raw_value(note).ok()?;
        // `NOTE_PROPERTY` is first, because MCP clients truncate a long result.
        fields.shift_insert(0, NOTE_PROPERTY.into(), &note);
        to_raw_value(&fields).ok()
    });
    Some(extended_result.unwrap_or(result))
}

/// Returns a JSON-RPC `error` with `note` after its message.
pub fn add_to_error(error: &RawValue, note: &str) -> Option<Box<RawValue>> {
    update_field(error, "message", |message| {
        let message: String = serde_json::from_str(message?.get()).ok()?;
        to_raw_value(&format!("{message}\n\n{note}")).ok()
    })
}
