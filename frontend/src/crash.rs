//! The panic hook, which replaces the mounted views with a fallback that needs no reactive state.

use hitl_model::locale::{Language, keys};
use js_sys::Function;
use leptos::prelude::window;
use std::{
    cell::{Cell, RefCell},
    sync::Once,
};
use web_sys::HtmlElement;

/// The content that replaces a mounted view after a panic.
#[derive(Clone, Copy, PartialEq)]
pub enum CrashFallback {
    Message,
    Empty,
}

/// How long the crash message replaces the composer before the page restores its own controls.
const CRASH_MESSAGE_MS: i32 = 8000;

thread_local! {
    static ACTIVE_REQUEST_LISTENERS: RefCell<Vec<Function>> = const { RefCell::new(Vec::new()) };
    static CONTAINERS: RefCell<Vec<(HtmlElement, CrashFallback)>> = const { RefCell::new(Vec::new()) };
    static HAS_CRASHED: Cell<bool> = const { Cell::new(false) };
}

pub fn install_panic_hook() {
    static HOOK_INSTALLATION: Once = Once::new();
    HOOK_INSTALLATION.call_once(|| {
        std::panic::set_hook(Box::new(|panic_info| {
            web_sys::console::error_1(&format!("hitl {panic_info}").into());
            HAS_CRASHED.set(true);
            for (container, fallback) in CONTAINERS.take() {
                show_crash_fallback(&container, fallback);
            }
            for listener in ACTIVE_REQUEST_LISTENERS.take() {
                let _ = window().set_timeout_with_callback_and_timeout_and_arguments_1(
                    &listener,
                    CRASH_MESSAGE_MS,
                    &false.into(),
                );
            }
        }));
    });
}

pub fn has_crashed() -> bool {
    HAS_CRASHED.get()
}

/// Registers a `watchActiveRequest` listener, which a panic calls with `false`, until the guard is
/// dropped.
pub struct ListenerGuard(Function);

impl ListenerGuard {
    pub fn new(listener: Function) -> Self {
        ACTIVE_REQUEST_LISTENERS.with_borrow_mut(|listeners| listeners.push(listener.clone()));
        Self(listener)
    }
}

impl Drop for ListenerGuard {
    fn drop(&mut self) {
        ACTIVE_REQUEST_LISTENERS
            .with_borrow_mut(|listeners| listeners.retain(|listener| *listener != self.0));
    }
}

/// Registers a container for the panic hook, and removes the container from the DOM on drop.
pub struct ContainerGuard(HtmlElement);

impl ContainerGuard {
    /// Returns `None` after a panic, in which case `fallback` is shown immediately.
    pub fn new(container: HtmlElement, fallback: CrashFallback) -> Option<Self> {
        if has_crashed() {
            show_crash_fallback(&container, fallback);
            return None;
        }
        CONTAINERS.with_borrow_mut(|containers| containers.push((container.clone(), fallback)));
        Some(Self(container))
    }
}

impl Drop for ContainerGuard {
    fn drop(&mut self) {
        CONTAINERS
            .with_borrow_mut(|containers| containers.retain(|(container, _)| *container != self.0));
        self.0.remove();
    }
}

/// Shows `fallback` and detaches `container`, so that effects that still run have no visible
/// result.
fn show_crash_fallback(container: &HtmlElement, fallback: CrashFallback) {
    if fallback == CrashFallback::Message {
        let _ = container
            .before_with_str_1(Language::from_tag(&container.lang()).get_text(keys::PANEL_CRASHED));
    }
    container.remove();
}
