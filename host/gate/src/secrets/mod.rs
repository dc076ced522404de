//! Masks secrets in everything that is shown or stored outside a card.

mod names;
mod scanner;
mod tokens;

use hitl_protocol::{Decision, FieldEdit, LogDetail, LogEntry, Request, Summary, VoidApproval};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use std::borrow::Cow;

const MASK: &str = "[masked]";
/// The number of bytes scanned beyond a truncation point, so that a secret that spans it is detected.
const LOOKAHEAD_BYTES: usize = 2048;

/// Returns `text` with each secret replaced by `[masked]`. Line numbers do not change.
pub fn mask_text(text: &str) -> Cow<'_, str> {
    let mut ranges = scanner::find_secrets(text);
    if ranges.is_empty() {
        return text.into();
    }
    ranges.sort_by_key(|range| range.start);
    let (mut masked_text, mut copied_end) = (String::with_capacity(text.len()), 0);
    for range in ranges {
        if range.start > copied_end || masked_text.is_empty() {
            masked_text.extend([&text[copied_end..range.start], MASK]);
        }
        copied_end = copied_end.max(range.end);
    }
    (masked_text + &text[copied_end..]).into()
}

/// Like [`mask_text`] for the value of the argument `param`, whose name may make all of it a secret.
fn mask_argument<'a>(param: &str, value: &'a str) -> Cow<'a, str> {
    let is_secret = names::is_secret_name(param) && !value.is_empty();
    if is_secret { MASK.into() } else { mask_text(value) }
}

/// Returns the summary of `request`, with a masked headline.
pub fn summarize_request(request: &Request) -> Summary {
    let (param, source) = request.find_headline_source();
    let source = &source[..source.floor_char_boundary(LOOKAHEAD_BYTES)];
    request.build_summary(&mask_argument(param, source))
}

pub fn mask_entry(entry: &mut LogEntry) {
    entry.rules.iter_mut().chain([&mut entry.headline]).for_each(|text| _ = replace_secrets(text));
}

pub fn mask_detail(mut detail: LogDetail) -> LogDetail {
    for field in &mut detail.request.fields {
        if field.file.is_none() && names::is_secret_name(&field.param) {
            field.full_value = None;
            field.truncated = field.truncated.and(Some(false));
            field.value =
                field.value.as_deref().map(|value| mask_argument(&field.param, value).into());
        } else if let Some((full_value, value)) =
            field.full_value.as_ref().zip(field.value.as_mut())
        {
            // The truncated value may end inside a secret, which would then not be recognised.
            let prefix =
                &full_value[..full_value.floor_char_boundary(value.len() + LOOKAHEAD_BYTES)];
            if let Cow::Owned(masked_text) = mask_text(prefix) {
                *value = masked_text[..masked_text.floor_char_boundary(value.len())].into();
            }
        }
    }
    detail.message =
        detail.message.map(|message| mask_quoted_edits(message, detail.decision.as_ref()));
    detail.decision.iter_mut().for_each(mask_edits);
    mask_strings(detail)
}

pub fn mask_void_approval(mut approval: VoidApproval) -> VoidApproval {
    approval.decision.iter_mut().for_each(mask_edits);
    mask_strings(approval)
}

/// Masks a message for the agent that may quote `decision`, which must not be masked itself.
pub fn mask_message(message: String, decision: Option<&Decision>) -> String {
    mask_text(&mask_quoted_edits(message, decision)).into()
}

fn is_secret_edit(edit: &FieldEdit) -> bool {
    names::is_secret_name(&edit.param) && !edit.text.is_empty()
}

fn mask_edits(decision: &mut Decision) {
    let edits = decision.fields.iter_mut();
    edits.filter(|edit| is_secret_edit(edit)).for_each(|edit| edit.text = MASK.into());
}

/// Masks the values that `decision` gives to secret-named arguments, where `message` quotes them.
fn mask_quoted_edits(message: String, decision: Option<&Decision>) -> String {
    let edits = decision.iter().flat_map(|decision| &decision.fields);
    edits.filter(|edit| is_secret_edit(edit)).fold(message, |message, edit| {
        message.replace(&format!("\n{}", edit.text), &format!("\n{MASK}"))
    })
}

/// Masks every string in `value`, so that a property added to its type later is covered too.
fn mask_strings<T: Serialize + DeserializeOwned>(value: T) -> T {
    fn mask_json(json: &mut Value) -> bool {
        match json {
            Value::String(text) => replace_secrets(text),
            Value::Array(items) => {
                items.iter_mut().fold(false, |has_secret, item| mask_json(item) | has_secret)
            }
            Value::Object(map) => {
                map.values_mut().fold(false, |has_secret, value| mask_json(value) | has_secret)
            }
            _ => false,
        }
    }
    let mut json = serde_json::to_value(&value).expect("a wire type has only string keys");
    match mask_json(&mut json) {
        true => serde_json::from_value(json).expect("no variant's name looks like a secret"),
        false => value,
    }
}

/// Returns whether `text` had a secret.
fn replace_secrets(text: &mut String) -> bool {
    let Cow::Owned(masked_text) = mask_text(text) else { return false };
    *text = masked_text;
    true
}
