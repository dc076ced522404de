//! The token and the language that the review page stores in the browser.

use crate::browser::{get_local_storage, get_session_storage, read_item};
use hitl_model::locale::Language;
use leptos::prelude::window;
use std::cell::RefCell;
use wasm_bindgen::prelude::*;
use web_sys::UrlSearchParams;

const TOKEN_STORAGE_KEY: &str = "hitl:token";
const LANGUAGE_STORAGE_KEY: &str = "hitl:language";

thread_local! {
    /// The token from the URL that this tab opened.
    static URL_TOKEN: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Returns the token from the URL, else `injected_token`, else the stored token. A token that DSH
/// injects into the page is always newer than a stored one.
#[wasm_bindgen(js_name = getPageToken)]
pub fn get_page_token(injected_token: Option<String>) -> Option<String> {
    take_token_from_url();
    URL_TOKEN.with_borrow(Clone::clone).or(injected_token).or_else(read_stored_token)
}

/// Clears this tab's URL token if another tab has since stored a different one, which is then used.
#[wasm_bindgen(js_name = clearRefusedToken)]
pub fn clear_refused_token() {
    let Some(stored_token) = read_stored_token() else { return };
    URL_TOKEN
        .with_borrow_mut(|url_token| url_token.take_if(|url_token| *url_token != stored_token));
}

#[wasm_bindgen(js_name = getPageLanguage)]
pub fn get_page_language() -> String {
    let stored_tag = read_item(get_local_storage().as_ref(), LANGUAGE_STORAGE_KEY);
    stored_tag.or_else(|| window().navigator().language()).unwrap_or_default()
}

pub fn store_language(language: Language) {
    let _ = get_local_storage()
        .map(|storage| storage.set_item(LANGUAGE_STORAGE_KEY, language.as_tag()));
}

fn read_stored_token() -> Option<String> {
    [get_session_storage(), get_local_storage()]
        .iter()
        .find_map(|storage| read_item(storage.as_ref(), TOKEN_STORAGE_KEY))
}

/// Moves the token from the URL fragment to storage, so that it is not displayed, shared or kept in
/// the browser history.
fn take_token_from_url() -> Option<()> {
    let (location, history) = (window().location(), window().history().ok()?);
    let parameters =
        UrlSearchParams::new_with_str(location.hash().ok()?.strip_prefix('#')?).ok()?;
    // DSH's token expires with its process, so it goes to `sessionStorage` instead of to disk.
    let destinations = [("token", get_local_storage()), ("tab-token", get_session_storage())];
    let (token, destination) = destinations.into_iter().find_map(|(name, destination)| {
        Some((parameters.get(name).filter(|token| !token.is_empty())?, destination))
    })?;
    let _ = destination.map(|destination| destination.set_item(TOKEN_STORAGE_KEY, &token));
    URL_TOKEN.set(Some(token));
    let url_without_fragment = location.pathname().ok()? + &location.search().ok()?;
    history.replace_state_with_url(&history.state().ok()?, "", Some(&url_without_fragment)).ok()
}
