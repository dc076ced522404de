//! Wrappers for browser APIs. A listener, timer or observer is removed with the reactive owner that
//! created it.

mod clipboard;
mod reflect;
mod storage;
mod text;

pub use clipboard::{COPY_FEEDBACK_MS, copy_text};
pub use reflect::{call_method, get_property};
pub use storage::{create_persisted_signal, get_local_storage, get_session_storage, read_item};
pub use text::convert_long_string;

use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo_timers::callback::{Interval, Timeout};
use hitl_protocol::MonotonicMillis;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, EventTarget, HtmlElement, ResizeObserver, ShadowRoot};

/// Returns the time on the page's monotonic clock.
pub fn get_monotonic_time() -> MonotonicMillis {
    MonotonicMillis(window().performance().map_or(0, |performance| performance.now() as u64))
}

/// Adds a listener in the capture phase, so that it also receives events that do not bubble.
pub fn add_listener(
    target: &EventTarget,
    event_name: &'static str,
    handler: impl FnMut(&Event) + 'static,
) {
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    StoredValue::new_local(EventListener::new_with_options(target, event_name, options, handler));
}

pub fn start_timeout(delay_ms: u32, callback: impl FnOnce() + 'static) {
    StoredValue::new_local(Timeout::new(delay_ms, callback));
}

pub fn start_interval(interval_ms: u32, callback: impl FnMut() + 'static) {
    StoredValue::new_local(Interval::new(interval_ms, callback));
}

/// Calls `callback` after the first layout of `elements`, and whenever one of them is resized.
pub fn observe_resize(elements: &[&Element], callback: impl FnMut() + 'static) {
    struct ObserverGuard(
        ResizeObserver,
        #[expect(
            dead_code,
            reason = "the observer calls this closure, so it must not be dropped earlier"
        )]
        Closure<dyn FnMut()>,
    );
    impl Drop for ObserverGuard {
        fn drop(&mut self) {
            self.0.disconnect();
        }
    }
    let callback = Closure::new(callback);
    if let Ok(observer) = ResizeObserver::new(callback.as_ref().unchecked_ref()) {
        elements.iter().for_each(|element| observer.observe(element));
        StoredValue::new_local(ObserverGuard(observer, callback));
    }
}

pub fn query_elements(
    parent: &Element,
    selector: &str,
) -> impl Iterator<Item = HtmlElement> + use<> {
    let nodes = parent.query_selector_all(selector).into_iter();
    let nodes = nodes.flat_map(|list| (0..list.length()).filter_map(move |index| list.get(index)));
    nodes.map(JsCast::unchecked_into)
}

pub fn find_shadow_root(element: &Element) -> Option<ShadowRoot> {
    element.get_root_node().dyn_into().ok()
}

/// Returns the original target of `event`, even if that is inside a shadow root.
pub fn get_event_target(event: &Event) -> Option<HtmlElement> {
    event.composed_path().get(0).dyn_into().ok()
}

pub fn is_text_input(element: &Element) -> bool {
    const TEXT_INPUT_SELECTOR: &str = "textarea, [contenteditable]:not([contenteditable=false]), \
        input:not([type=checkbox], [type=radio], [type=button], [type=submit])";
    element.matches(TEXT_INPUT_SELECTOR).unwrap_or(false)
}
