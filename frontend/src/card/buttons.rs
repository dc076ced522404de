//! The buttons that submit a decision.

use super::CardState;
use crate::locale::get_text;
use hitl_model::{
    locale::{TextKey, keys},
    queue::Phase,
};
use hitl_protocol::{Decision, ModifyMode};
use leptos::prelude::*;
use web_sys::MouseEvent;

#[component]
pub fn DecisionButton(
    #[prop(optional)] class: &'static str,
    label: Signal<String>,
    /// Returns `None` if the click must not submit a decision.
    decision: Callback<(), Option<Decision>>,
) -> impl IntoView {
    let review = CardState::get();
    let sent_decision = RwSignal::new(None);
    let is_busy = move || {
        matches!(review.phase.get(), Phase::Sending | Phase::Sent)
            && *sent_decision.read() == *review.retry_decision.read()
            && sent_decision.read().is_some()
    };
    let handle_click = move |event: MouseEvent| {
        // The second click of a double-click may hit the next card.
        if event.detail() <= 1
            && review.is_armed.get_untracked()
            && let Some(decision) = decision.run(())
        {
            sent_decision.set(Some(decision.clone()));
            review.submit_decision(decision);
        }
    };
    view! {
        <button
            class=format!("btn {class}")
            disabled=move || !review.is_open.get()
            aria-disabled=move || (!review.is_armed.get()).then_some("true")
            aria-busy=move || is_busy().then_some("true")
            on:click=handle_click
        >
            {label}
        </button>
    }
    .into_any()
}

#[component]
pub fn RejectButton() -> impl IntoView {
    let review = CardState::get();
    let label =
        Signal::derive(move || resolve_label(&review.request().buttons.reject, keys::PANEL_REJECT));
    view! {
        <DecisionButton
            class="danger"
            label
            decision=Callback::new(move |()| review.prepare_rejection())
        />
    }
}

/// Renders the primary button, which approves the request or submits the reviewer's modifications.
#[component]
pub fn AcceptButton() -> impl IntoView {
    let review = CardState::get();
    let label = Signal::derive(move || {
        let request = review.request();
        if !review.draft.read().has_modifications(&request) {
            return resolve_label(&request.buttons.approve, keys::PANEL_APPROVE);
        }
        let key = match request.modify {
            ModifyMode::ReviseRequest => keys::PANEL_MODIFY_REVISE,
            ModifyMode::AllowAndInform => keys::PANEL_MODIFY_INFORM,
            ModifyMode::RunEdited => keys::PANEL_MODIFY_RUN,
        };
        resolve_label(&request.buttons.modify, key)
    });
    let decision = Callback::new(move |()| {
        Some(review.draft.read_untracked().build_approval(&review.request()))
    });
    view! { <DecisionButton class="primary" label decision /> }
}

fn resolve_label(custom_label: &Option<String>, key: TextKey) -> String {
    custom_label.clone().unwrap_or_else(|| get_text(key).to_owned())
}
