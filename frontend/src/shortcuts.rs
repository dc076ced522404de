//! Distinguishes page-wide shortcuts from typing, and handles the shortcuts that decide a card.

use crate::{
    browser::{add_listener, get_event_target, get_monotonic_time, is_text_input, query_elements},
    repeated_input::is_ignored_repeat,
    ui::{is_composing, is_submit_key},
};
use gloo_events::{EventListener, EventListenerOptions};
use hitl_protocol::MonotonicMillis;
use leptos::prelude::*;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, KeyboardEvent};

/// A key within this time of the last typed key counts as typing.
const TYPING_PAUSE_MS: u64 = 2000;

/// Registers `handler` for page-wide shortcuts. It returns `None` for a key that it does not
/// handle.
pub fn add_shortcut_handler(handler: impl Fn(&KeyboardEvent) -> Option<()> + 'static) {
    let typing_ends_at = StoredValue::new(MonotonicMillis::default());
    add_listener(&document(), "pointerdown", move |_| {
        typing_ends_at.set_value(MonotonicMillis::default())
    });
    let handle_key = Rc::new(move |event: &Event, is_capturing: bool| {
        let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
        // Typed keys do not bubble out of a mounted view, so they are handled in the capture phase.
        // Other keys are handled in the bubble phase, after the card's own handlers.
        let is_typing = get_event_target(event).is_some_and(|target| is_text_input(&target))
            && event.key() != "Escape";
        if is_typing != is_capturing || detect_stray_typing(event, typing_ends_at) {
            return;
        }
        let is_ignored = event.default_prevented()
            || is_ignored_repeat(event)
            || is_composing(event)
            || event.ctrl_key()
            || event.meta_key();
        if !is_ignored && untrack(|| handler(event)).is_some() {
            event.prevent_default();
        }
    });
    let capture_handler = handle_key.clone();
    add_listener(&document(), "keydown", move |event| capture_handler(event, true));
    let options = EventListenerOptions::enable_prevent_default();
    let bubble_handler = move |event: &Event| handle_key(event, false);
    StoredValue::new_local(EventListener::new_with_options(
        &document(),
        "keydown",
        options,
        bubble_handler,
    ));
}

/// Updates `typing_ends_at`, and returns true if `event` continues typing outside a text input. An
/// input is removed when its request ends, and the remaining keystrokes must not act on the next
/// card.
fn detect_stray_typing(
    event: &KeyboardEvent,
    typing_ends_at: StoredValue<MonotonicMillis>,
) -> bool {
    let is_in_input = get_event_target(event).is_some_and(|target| is_text_input(&target));
    let is_stray = !is_in_input && get_monotonic_time() < typing_ends_at.get_value();
    let ends_typing = matches!(event.key().as_str(), "Escape" | "Tab")
        || (is_in_input && (is_submit_key(event) || is_card_shortcut(event)))
        || is_search_exit_key(event);
    let continues_typing = (is_in_input || is_stray) && !ends_typing;
    typing_ends_at.set_value(if continues_typing {
        get_monotonic_time().saturating_add(TYPING_PAUSE_MS)
    } else {
        MonotonicMillis::default()
    });
    is_stray
}

/// Returns true for Alt+A or Alt+R if the combination types no character. On macOS it types `å` or
/// `ą`.
pub fn is_decision_shortcut(event: &KeyboardEvent) -> bool {
    event.alt_key() && matches!(event.key().as_str(), "a" | "r")
}

pub fn is_in_card(event: &KeyboardEvent) -> bool {
    get_event_target(event).is_some_and(|target| matches!(target.closest(".card"), Ok(Some(_))))
}

/// Returns true for a decision shortcut in a card or in the composer input. That input takes the
/// focus automatically, so it must not disable the shortcuts.
fn is_card_shortcut(event: &KeyboardEvent) -> bool {
    let is_in_composer_input = || {
        get_event_target(event)
            .is_some_and(|target| target.matches(".composer-input textarea") == Ok(true))
    };
    is_decision_shortcut(event) && (is_in_card(event) || is_in_composer_input())
}

pub fn is_search_exit_key(event: &KeyboardEvent) -> bool {
    matches!(event.key().as_str(), "Enter" | "ArrowDown")
        && get_event_target(event).is_some_and(|target| target.matches(".search input") == Ok(true))
}

/// Returns the control that consumes `event` as input, if there is one.
pub fn find_input_target(event: &KeyboardEvent) -> Option<HtmlElement> {
    get_event_target(event).filter(|target| {
        (is_text_input(target) || target.tag_name() == "SELECT") && !is_card_shortcut(event)
    })
}

/// Returns the letter pressed with Alt. It uses `keyCode`, because `code` assumes QWERTY and `key`
/// is `å` on macOS.
pub fn get_alt_letter(event: &KeyboardEvent) -> Option<char> {
    char::from_u32(event.key_code()).filter(|_| event.alt_key() && !event.repeat())
}

/// Clicks the approve button on Alt+A, or the reject button on Alt+R, of the card in `container`.
pub fn handle_decision_shortcut(container: &Element, event: &KeyboardEvent) -> Option<()> {
    let selector = match get_alt_letter(event).filter(|_| find_input_target(event).is_none())? {
        'A' => ".card-actions .primary",
        'R' => ".card-actions .danger",
        _ => return None,
    };
    // A hidden card must not be decided.
    query_elements(container, selector)
        .next()
        .filter(|button| button.offset_parent().is_some())
        .map(|button| button.click())
}
