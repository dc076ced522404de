//! The card of a pending tool call, command or edit.

use crate::{
    card::{CardFrame, CardState, MessageInput, RejectButton},
    field::Fields,
    locale::{format_text, get_text},
    reactive::{Show, render_dynamic},
    rules::AlwaysAllowForm,
    ui::{Icon, render_icon},
};
use hitl_model::{locale::keys, queue::Phase};
use hitl_protocol::ModifyMode;
use leptos::prelude::*;

#[component]
pub fn CallCard() -> impl IntoView {
    let request = CardState::get().request();
    let title = Signal::derive(move || {
        request
            .title
            .clone()
            .unwrap_or_else(|| format_text(keys::PANEL_TITLE, &[("tool", &request.tool_name)]))
    });
    let always_allow = AlwaysAllowForm::new();
    view! {
        <CardFrame
            title
            footer=move || {
                view! {
                    <EditNote />
                    {always_allow.render_form()}
                    <MessageInput />
                }
            }
            actions=move || {
                view! {
                    {always_allow.render_toggle()}
                    <RejectButton />
                    {always_allow.render_accept_button()}
                }
            }
        >
            <Fields />
        </CardFrame>
    }
    .into_any()
}

/// Explains what the primary button will do with the reviewer's edits.
#[component]
fn EditNote() -> impl IntoView {
    let review = CardState::get();
    let key = match review.request().modify {
        ModifyMode::ReviseRequest => keys::PANEL_EDIT_NOTE_REVISE,
        ModifyMode::AllowAndInform => keys::PANEL_EDIT_NOTE_INFORM,
        ModifyMode::RunEdited => keys::PANEL_EDIT_NOTE_RUN,
    };
    view! {
        <Show when=move || {
            review.phase.get() != Phase::Expired
                && review.draft.read().has_modifications(&review.request())
        }>
            <p class="edit-note">
                {render_icon(Icon::Pencil)}{render_dynamic(move || get_text(key))}
            </p>
        </Show>
    }
}
