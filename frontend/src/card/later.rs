//! The Later button of a card that replaces a composer.

use crate::{
    callbacks::CallbackName,
    card::{CardState, RenderLocation},
    locale::use_text,
    page_context::PageContext,
    reactive::Show,
};
use hitl_model::locale::keys;
use hitl_model::request_kind::KindCapabilities;
use leptos::prelude::*;

/// Renders the Later button, which restores the composer without a decision. A call of the
/// displayed session has no such button, because that session's agent is blocked until the call is
/// decided or stopped.
pub fn render_later_button(review: CardState) -> AnyView {
    let context = PageContext::get();
    // Only a page whose panel replaces a composer has the `stopSession` callback.
    let replaces_composer =
        review.location == RenderLocation::Panel && context.has_callback(CallbackName::StopSession);
    let can_defer = move || {
        let request = review.request();
        replaces_composer
            && (!request.body.get_kind().blocks_agent()
                || context.selection.read().is_other_session(&request.session_id))
    };
    let defer_request = move |_| {
        context.selection.update(|selection| {
            context.read_queue(|queue| selection.defer_request(queue, &review.request().id))
        });
    };
    view! {
        <Show when=can_defer>
            <button
                class="btn small quiet"
                title=use_text(keys::PANEL_LATER_HINT)
                on:click=defer_request
            >
                {use_text(keys::PANEL_LATER)}
            </button>
        </Show>
    }
    .into_any()
}
