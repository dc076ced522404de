//! The input for a message to the agent: the reason for a rejection, or a note with an approval.

use super::CardState;
use crate::{
    locale::{get_text, use_text, use_text_signal},
    reactive::{Show, create_effect, create_memo},
    ui::{Editor, is_submit_key},
};
use hitl_model::locale::keys;
use leptos::{html, prelude::*};
use web_sys::KeyboardEvent;

#[component]
pub fn MessageInput() -> impl IntoView {
    let review = CardState::get();
    let feedback = review.request().buttons.feedback.clone();
    let accepts_reason = feedback.enabled || feedback.required;
    let textarea = NodeRef::<html::Textarea>::new();
    let note = create_memo(move || review.draft.read().note.clone());
    // `review.is_locked` is always true in the notice, where only this input is editable.
    let is_closed = Signal::derive(move || !review.is_open.get());
    let was_focus_requested = move || review.message_focus_count.get() > 0;
    // Once open, the input stays open even if the note is cleared.
    let is_open = Memo::new(move |was_open| {
        was_open == Some(&true)
            || accepts_reason
            || was_focus_requested()
            || !note.read().is_empty()
    });
    create_effect(move || {
        if let Some(textarea) = textarea.get().filter(|_| was_focus_requested()) {
            let _ = textarea.focus();
        }
    });
    let label_key = if accepts_reason { keys::PANEL_REASON } else { keys::PANEL_NOTE };
    let placeholder = Signal::derive(move || {
        let default_key = match (feedback.required, accepts_reason) {
            (true, _) => keys::PANEL_REASON_REQUIRED_PROMPT,
            (false, true) => keys::PANEL_REASON_PROMPT,
            (false, false) => keys::PANEL_NOTE_PROMPT,
        };
        feedback.prompt.clone().unwrap_or_else(|| get_text(default_key).to_owned())
    });
    let handle_submit_key = move |event: KeyboardEvent| {
        if accepts_reason && is_submit_key(&event) && review.is_armed.get_untracked() {
            event.prevent_default();
            review
                .prepare_rejection()
                .into_iter()
                .for_each(|rejection| review.submit_decision(rejection));
        }
    };
    let is_reason_missing = move || {
        was_focus_requested() && review.draft.read().is_missing_required_reason(&review.request())
    };
    let render_add_button = move || {
        view! {
            <button
                class="link message-add"
                disabled=is_closed
                on:click=move |_| review.focus_message()
            >
                {use_text(keys::PANEL_ADD_NOTE)}
            </button>
        }
    };
    view! {
        <Show when=move || is_open.get() fallback=render_add_button>
            <div class="message" on:keydown=handle_submit_key>
                <Editor
                    value=note.into()
                    on_input=Callback::new(move |text| {
                        review.draft.update(|draft| draft.note = text)
                    })
                    label=use_text_signal(label_key)
                    placeholder
                    node_ref=textarea
                    read_only=is_closed
                />
                {accepts_reason
                    .then(|| {
                        view! {
                            <small class="message-keys">{use_text(keys::PANEL_REASON_KEYS)}</small>
                        }
                    })}
            </div>
            <Show when=is_reason_missing>
                <p class="problem" role="alert">
                    {use_text(keys::PANEL_REASON_MISSING)}
                </p>
            </Show>
        </Show>
    }
    .into_any()
}
