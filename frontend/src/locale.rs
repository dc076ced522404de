//! Interface text in the page's current language. Every function here tracks the language signal.

use crate::page_context::PageContext;
use hitl_model::locale::{Language, PlaceholderValues, TextKey};
use leptos::prelude::*;

pub fn get_language() -> Language {
    use_context::<PageContext>().and_then(|context| context.language.try_get()).unwrap_or_default()
}

pub fn get_text(key: TextKey) -> &'static str {
    get_language().get_text(key)
}

pub fn format_text(key: TextKey, values: PlaceholderValues) -> String {
    get_language().format(key, values)
}

/// Returns a reactive closure of the text for `key`, for a view or an attribute.
pub fn use_text(key: TextKey) -> impl Fn() -> &'static str + Copy + Send + Sync {
    let context = use_context::<PageContext>();
    move || context.and_then(|context| context.language.try_get()).unwrap_or_default().get_text(key)
}

/// Returns a signal of the text for `key`, for a component's property.
pub fn use_text_signal(key: TextKey) -> Signal<String> {
    let get_current_text = use_text(key);
    Signal::derive(move || get_current_text().to_owned())
}
