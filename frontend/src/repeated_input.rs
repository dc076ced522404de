//! Prevents a held key or a double-click from acting twice, possibly on the next item of a list.

use crate::browser::{add_listener, get_event_target, is_text_input};
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent, MouseEvent};

/// Controls that the second click of a double-click must not activate.
const SINGLE_CLICK_CONTROLS: &str = "button.danger, [data-single-click]";

/// Cancels auto-repeated keys and second clicks before any control in `container` receives them.
pub fn ignore_repeated_input(container: &Element) {
    for event_name in ["keydown", "click"] {
        add_listener(container, event_name, |event| {
            let is_second_click =
                event.dyn_ref::<MouseEvent>().is_some_and(|click| click.detail() > 1)
                    && (event
                        .composed_path()
                        .iter()
                        .filter_map(|target| target.dyn_into::<Element>().ok()))
                    .any(|element| element.matches(SINGLE_CLICK_CONTROLS) == Ok(true));
            if is_second_click || event.dyn_ref().is_some_and(is_ignored_repeat) {
                event.prevent_default();
                event.stop_propagation();
            }
        });
    }
}

/// Returns true if `event` is an auto-repeat of a key that is not text input, navigation or a
/// browser shortcut.
pub fn is_ignored_repeat(event: &KeyboardEvent) -> bool {
    if !event.repeat() || get_event_target(event).is_some_and(|target| is_text_input(&target)) {
        return false;
    }
    match event.key().to_ascii_lowercase().as_str() {
        "enter" => true,
        _ if event.ctrl_key() || event.meta_key() => false,
        "j" | "k" | "n" | "p" | " " => false,
        "backspace" | "delete" | "escape" => true,
        key => key.chars().count() == 1,
    }
}
