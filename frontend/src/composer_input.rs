//! A textarea that takes the focus from a composer hidden by a card, and forwards the input to it.
//!
//! It is a real textarea because input methods, dictation and paste need an editable element.

use crate::{
    browser::get_property,
    focus::{focus_without_scroll, restore_focus},
    locale::{use_text, use_text_signal},
    page_context::PageContext,
    ui::{Editor, is_composing},
};
use hitl_model::locale::keys;
use js_sys::Function;
use leptos::{html, prelude::*};
use wasm_bindgen::prelude::*;
use web_sys::{Event, HtmlElement, HtmlTextAreaElement, KeyboardEvent};

/// Returns true on a touch device if `composer` is empty. The on-screen keyboard covers the card,
/// so it is kept open only for a message in progress.
pub fn should_dismiss_touch_keyboard(composer: &HtmlElement) -> bool {
    let touch_query = window().match_media("(pointer: coarse)").ok().flatten();
    let draft = get_property(composer, "value").as_string().or_else(|| composer.text_content());
    touch_query.is_some_and(|query| query.matches()) && draft.unwrap_or_default().is_empty()
}

pub fn render_composer_input(composer: HtmlElement, write_text: Function) -> AnyView {
    let context = PageContext::get();
    let textarea = NodeRef::<html::Textarea>::new();
    let input_text = RwSignal::new(String::new());
    let (composer, write_text) =
        (StoredValue::new_local(composer), StoredValue::new_local(write_text));
    let write_draft = move || {
        if let Err(error) =
            write_text.get_value().call1(&JsValue::NULL, &input_text.get_untracked().into())
        {
            web_sys::console::error_1(&error);
        }
    };
    let forward_input = move |event: &Event| {
        // Moving the selection would end an IME composition, so its text is forwarded on
        // `compositionend`.
        if let Some(textarea) = textarea.get_untracked()
            && !get_property(event, "isComposing").is_truthy()
        {
            preserve_selection(&textarea, write_draft);
        }
    };
    // Enter would send the message, which is impossible while the composer is hidden.
    let ignore_enter = |event: KeyboardEvent| {
        if event.key() == "Enter" && !event.shift_key() && !is_composing(&event) {
            event.prevent_default();
        }
    };
    on_cleanup(move || {
        write_draft();
        restore_focus(context, &composer.get_value());
    });
    view! {
        <div
            class="composer-input"
            class:sr-only=move || input_text.read().is_empty()
            on:input=move |event| forward_input(&event)
            on:compositionend=move |event| forward_input(&event)
            on:keydown=ignore_enter
        >
            <Editor
                value=input_text.into()
                on_input=Callback::new(move |text| input_text.set(text))
                label=use_text_signal(keys::PANEL_COMPOSER_INPUT)
                node_ref=textarea
            />
            <p hidden=move || {
                input_text.read().is_empty()
            }>{use_text(keys::PANEL_COMPOSER_INPUT_HINT)}</p>
        </div>
    }
    .into_any()
}

/// Runs `action` and restores the selection of `textarea`, because a rich-text composer moves the
/// document's selection into itself.
fn preserve_selection(textarea: &HtmlTextAreaElement, action: impl FnOnce()) {
    let had_focus = textarea.matches(":focus") == Ok(true);
    let range =
        textarea.selection_start().ok().flatten().zip(textarea.selection_end().ok().flatten());
    action();
    if let Some((start, end)) = range.filter(|_| had_focus) {
        focus_without_scroll(textarea);
        let _ = textarea.set_selection_range(start, end);
    }
}
