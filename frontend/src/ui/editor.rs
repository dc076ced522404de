//! A textarea that grows with its text.

use crate::reactive::create_effect;
use hitl_model::draft::normalize_newlines;
use leptos::{html, prelude::*};
use web_sys::KeyboardEvent;

/// The `keyCode` of every key that an input method handles.
const IME_KEY_CODE: u32 = 229;
const MAX_ROWS: usize = 16;

#[component]
pub fn Editor(
    value: Signal<String>,
    on_input: Callback<String>,
    label: Signal<String>,
    #[prop(optional)] class: &'static str,
    #[prop(optional)] placeholder: Signal<String>,
    #[prop(optional)] node_ref: NodeRef<html::Textarea>,
    #[prop(optional)] read_only: Signal<bool>,
) -> impl IntoView {
    // Setting an unchanged value would end an IME composition and clear the undo history.
    create_effect(move || {
        let text = value.with(|text| normalize_newlines(text));
        if let Some(textarea) = node_ref.get().filter(|textarea| textarea.value() != text) {
            textarea.set_value(&text);
        }
    });
    // A fallback for browsers without `field-sizing`.
    let count_rows = move || value.with(|text| text.split('\n').take(MAX_ROWS).count());
    view! {
        <textarea
            class=format!("editor {class}")
            node_ref=node_ref
            rows=count_rows
            spellcheck="false"
            autocapitalize="off"
            autocomplete="off"
            aria-label=label
            placeholder=placeholder
            readonly=read_only
            on:input:target=move |event| on_input.run(event.target().value())
        ></textarea>
    }
    .into_any()
}

/// Returns true if an input method handles `event`.
pub fn is_composing(event: &KeyboardEvent) -> bool {
    event.is_composing() || event.key_code() == IME_KEY_CODE
}

/// Returns true for Ctrl+Enter or Cmd+Enter.
pub fn is_submit_key(event: &KeyboardEvent) -> bool {
    let is_modified_enter = event.key() == "Enter" && (event.ctrl_key() || event.meta_key());
    is_modified_enter && !is_composing(event) && !event.repeat()
}
