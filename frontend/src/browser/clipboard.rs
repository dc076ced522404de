//! Writes text to the clipboard.

use leptos::prelude::window;

/// How long a copy button shows its result.
pub const COPY_FEEDBACK_MS: u32 = 1500;

/// Starts the write immediately, while the user activation is valid. The future returns true on
/// success.
pub fn copy_text(text: &str) -> impl Future<Output = bool> + use<> {
    // `navigator.clipboard` is undefined outside a secure context, such as plain HTTP from another
    // machine.
    let clipboard =
        Some(window().navigator().clipboard()).filter(|clipboard| !clipboard.is_undefined());
    let write_result =
        clipboard.map(|clipboard| wasm_bindgen_futures::JsFuture::from(clipboard.write_text(text)));
    async {
        let Some(write_result) = write_result else { return false };
        write_result.await.is_ok()
    }
}
