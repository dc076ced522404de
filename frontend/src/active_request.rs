//! Selects the request that a binding's panel shows. A new card is delayed until typing pauses, and
//! the focus is restored when the last card closes.

use crate::{
    browser::{
        add_listener, get_event_target, get_monotonic_time, get_property, is_text_input,
        start_timeout,
    },
    focus::restore_focus,
    page_context::PageContext,
    reactive::create_effect,
};
use hitl_protocol::{MonotonicMillis, RequestId};
use leptos::prelude::*;
use web_sys::HtmlElement;

const TYPING_PAUSE_MS: u64 = 1200;
/// Applies during an IME composition, where the time spent choosing a candidate counts as typing.
const COMPOSING_PAUSE_MS: u64 = 6000;
/// Gives the page time to show its own input again before it is focused.
const REFOCUS_DELAY_MS: u32 = 50;

#[derive(Clone, Copy)]
pub struct ActiveRequest(RwSignal<Option<RequestId>>);

impl ActiveRequest {
    pub fn new(context: PageContext) -> Self {
        let active_id = RwSignal::new(None::<RequestId>);
        let typing_ends_at = watch_typing();
        let recheck_trigger = Trigger::new();
        // The session that was displayed when `active_id` was selected.
        let mut active_session = None;
        create_effect(move || {
            recheck_trigger.track();
            let current_id = active_id.get_untracked();
            let selection = context.selection.get();
            let (next_id, is_current_removed) = context.read_queue(|queue| {
                let retained_id =
                    current_id.as_ref().filter(|_| active_session == selection.session);
                let next_entry = queue.select_entry(&selection, retained_id);
                let is_removed = current_id.as_ref().is_some_and(|id| queue.get(id).is_none());
                (next_entry.map(|entry| entry.summary.id.clone()), is_removed)
            });
            let delay_ms = typing_ends_at.get_value().saturating_ms_since(get_monotonic_time());
            if next_id != current_id && next_id.is_some() && !is_current_removed && delay_ms > 0 {
                start_timeout(delay_ms.min(TYPING_PAUSE_MS) as u32, move || {
                    recheck_trigger.notify()
                });
                return;
            }
            active_session = selection.session;
            if next_id != current_id {
                active_id.set(next_id);
            }
        });
        restore_focus_on_close(context, active_id);
        Self(active_id)
    }

    pub fn get_id(self) -> Option<RequestId> {
        self.0.get()
    }
}

/// Returns the time at which the current typing counts as finished. Each input event postpones it.
fn watch_typing() -> StoredValue<MonotonicMillis> {
    let typing_ends_at = StoredValue::new(MonotonicMillis::default());
    for event_name in ["input", "compositionend"] {
        add_listener(&document(), event_name, move |event| {
            if get_event_target(event).is_some_and(|element| is_text_input(&element)) {
                let is_composing = get_property(event, "isComposing").is_truthy();
                let pause_ms = if is_composing { COMPOSING_PAUSE_MS } else { TYPING_PAUSE_MS };
                typing_ends_at.set_value(get_monotonic_time().saturating_add(pause_ms));
            }
        });
    }
    typing_ends_at
}

fn restore_focus_on_close(context: PageContext, active_id: RwSignal<Option<RequestId>>) {
    let last_input = StoredValue::new_local(None::<HtmlElement>);
    for event_name in ["focusin", "focusout"] {
        add_listener(&document(), event_name, move |event| {
            let is_in_own_view = |input: &HtmlElement| {
                input.closest(".hitl").is_ok_and(|ancestor| ancestor.is_some())
            };
            if let Some(input) = get_event_target(event)
                .filter(|target| is_text_input(target) && !is_in_own_view(target))
            {
                last_input.set_value(Some(input));
            }
        });
    }
    Effect::new(move |was_shown: Option<bool>| {
        let is_shown = active_id.with(Option::is_some);
        if was_shown == Some(true) && !is_shown {
            start_timeout(REFOCUS_DELAY_MS, move || {
                if let Some(input) = last_input.get_value() {
                    restore_focus(context, &input);
                }
            });
        }
        is_shown
    });
}
