//! Access to `localStorage` and `sessionStorage`. Each is `None` if the browser denies access.

use crate::reactive::create_effect;
use leptos::prelude::*;
use web_sys::Storage;

pub fn get_local_storage() -> Option<Storage> {
    window().local_storage().ok().flatten()
}

pub fn get_session_storage() -> Option<Storage> {
    window().session_storage().ok().flatten()
}

pub fn read_item(storage: Option<&Storage>, key: &str) -> Option<String> {
    storage?.get_item(key).ok()?
}

/// Returns a signal that is loaded from `key` and written back on every change. A missing item is
/// the empty string.
pub fn create_persisted_signal(storage: Option<Storage>, key: &'static str) -> RwSignal<String> {
    let text = RwSignal::new(read_item(storage.as_ref(), key).unwrap_or_default());
    create_effect(move || {
        let _ = storage.as_ref().map(|storage| match text.read().as_str() {
            "" => storage.remove_item(key),
            text => storage.set_item(key, text),
        });
    });
    text
}
