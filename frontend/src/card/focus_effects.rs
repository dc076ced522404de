//! A card's focus effects: holding the countdown during typing, and scrolling into view on request.

use super::CardState;
use crate::{
    browser::{add_listener, find_shadow_root, is_text_input, start_interval},
    page_context::PageContext,
    reactive::{create_effect, create_memo},
};
use hitl_protocol::Uplink;
use leptos::{html, prelude::*};

const FOCUS_CHECK_INTERVAL_MS: u32 = 500;

/// Pauses the request's countdown while a text input in `card` has the focus.
pub fn hold_countdown_while_typing(
    context: PageContext,
    review: CardState,
    card: NodeRef<html::Section>,
) {
    if !review.clock.get_untracked().is_some_and(|clock| clock.can_pause()) {
        return;
    }
    let is_typing = RwSignal::new(false);
    create_effect(move || {
        let Some(card) = card.get() else { return };
        let target = card.clone();
        let check_focus = move || {
            let focused_element = find_shadow_root(&card).and_then(|root| root.active_element());
            let is_in_editor = focused_element
                .is_some_and(|element| is_text_input(&element) && card.contains(Some(&element)));
            is_typing.try_set(is_in_editor && document().has_focus().unwrap_or(true));
        };
        for event_name in ["focusin", "focusout"] {
            let check_focus = check_focus.clone();
            // `activeElement` is not yet updated while these events are dispatched.
            add_listener(&target, event_name, move |_| {
                set_timeout(check_focus.clone(), std::time::Duration::ZERO)
            });
        }
        // An editor that is removed while focused fires no event.
        start_interval(FOCUS_CHECK_INTERVAL_MS, check_focus);
    });
    let should_hold = create_memo(move || {
        is_typing.get()
            && review.is_open.get()
            && context.connection().is_some_and(|connection| connection.is_live())
    });
    let id = review.request().id.clone();
    create_effect(move || {
        let id = id.clone();
        let send_hold = move |is_held| {
            let message = Uplink::Hold { id: id.clone(), held: is_held, holder: None };
            drop(context.connection().map(|connection| connection.send_message(message)));
        };
        if should_hold.get() {
            send_hold(true);
            on_cleanup(move || send_hold(false));
        }
    });
}

/// Scrolls `card` into view when the notice requests the focus for it.
pub fn handle_focus_requests(
    context: PageContext,
    review: CardState,
    card: NodeRef<html::Section>,
) {
    let Some(panels) = context.connection().map(|connection| connection.panels.clone()) else {
        return;
    };
    create_effect(move || {
        let request = review.request();
        let is_requested = panels.read().focus_request_id.as_ref() == Some(&request.id);
        if let Some(card) = card.get().filter(|_| is_requested) {
            panels.update(|panels| panels.focus_request_id = None);
            context.is_collapsed.set(false);
            card.scroll_into_view();
            if review.draft.read_untracked().is_missing_required_reason(&request) {
                review.focus_message();
            }
        }
    });
}
