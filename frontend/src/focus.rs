//! Keyboard focus and text selection helpers that work inside a shadow root.

use crate::{
    browser::{call_method, find_shadow_root, get_event_target, get_property, is_text_input},
    callbacks::CallbackName,
    page_context::PageContext,
    ui::is_submit_key,
};
use gloo_events::EventListener;
use js_sys::{Array, Object, Reflect};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, FocusOptions, HtmlElement, KeyboardEvent, Node, Range};

pub fn focus_without_scroll(element: &HtmlElement) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    let _ = element.focus_with_options(&options);
}

/// Restores the focus to the page's text `input`, unless another element has the focus. Has no
/// effect if `input` is detached, hidden or disabled.
pub fn restore_focus(context: PageContext, input: &HtmlElement) {
    if document().active_element() != document().body().map(Into::into) {
        return;
    }
    focus_without_scroll(input);
    if document().active_element().as_ref() == Some(input.as_ref()) {
        context.invoke_callback(CallbackName::RestoreCaret, &[input.into()]);
    }
}

/// Returns true if `event` closes the editor of a comment or an edit.
pub fn is_editor_close_key(event: &KeyboardEvent) -> bool {
    is_submit_key(event) || (event.key() == "Escape" && !event.is_composing())
}

/// Stops the propagation of key events that were typed into `container` or handled there. Outside
/// the shadow root their target is the shadow host, so the page would treat them as shortcuts.
pub fn isolate_key_events(container: &Element) {
    for event_name in ["keydown", "keypress", "keyup"] {
        StoredValue::new_local(EventListener::new(container, event_name, |event| {
            let is_typing = get_event_target(event).is_some_and(|target| is_text_input(&target))
                && event.dyn_ref().is_some_and(is_text_editing_key);
            if is_typing || event.default_prevented() {
                event.stop_propagation();
            }
        }));
    }
}

fn is_text_editing_key(event: &KeyboardEvent) -> bool {
    // AltGr is reported as Ctrl+Alt.
    let has_command_modifier = (event.ctrl_key() && !event.alt_key()) || event.meta_key();
    match event.key().to_ascii_lowercase().as_str() {
        "escape" | "tab" => event.is_composing(),
        key => !has_command_modifier || key.len() > 1 || "acvxyz".contains(key),
    }
}

/// Returns the selected range if it intersects `element`, which is in a shadow root. Returns `None`
/// for a collapsed selection.
pub fn get_selected_range(element: &Element) -> Option<Range> {
    let root = find_shadow_root(element)?;
    let selection = document().get_selection().ok()??;
    let options = Object::new();
    Reflect::set(&options, &"shadowRoots".into(), &Array::of1(&root)).ok()?;
    let composed_range =
        get_property(&call_method(&selection, "getComposedRanges", &[options.into()])?, "0");
    get_property(&composed_range, "collapsed").as_bool().filter(|is_collapsed| !is_collapsed)?;
    let range = Range::new().ok()?;
    let get_node = |name| get_property(&composed_range, name).dyn_into::<Node>().ok();
    let get_offset = |name| get_property(&composed_range, name).as_f64().unwrap_or_default() as u32;
    range.set_start(&get_node("startContainer")?, get_offset("startOffset")).ok()?;
    range.set_end(&get_node("endContainer")?, get_offset("endOffset")).ok()?;
    range.intersects_node(element).ok()?.then_some(range)
}

pub fn clear_selection() {
    let _ =
        document().get_selection().ok().flatten().map(|selection| selection.remove_all_ranges());
}
