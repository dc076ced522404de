//! Copies large JavaScript strings into wasm memory efficiently.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type TextEncoder;
    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;
    /// The web-sys binding accepts only a string that is already in wasm memory.
    #[wasm_bindgen(method, js_name = encodeInto)]
    fn encode_into(
        this: &TextEncoder,
        text: &js_sys::JsString,
        bytes: &mut [u8],
    ) -> EncodeIntoResult;

    type EncodeIntoResult;
    #[wasm_bindgen(method, getter)]
    fn read(this: &EncodeIntoResult) -> u32;
    #[wasm_bindgen(method, getter)]
    fn written(this: &EncodeIntoResult) -> usize;
}

/// Converts `text` in bulk. The glue code of `String::from` copies ASCII one character at a time.
pub fn convert_long_string(text: &js_sys::JsString) -> String {
    const MAX_UTF8_CHAR_BYTES: usize = 4;
    let (encoder, mut bytes, mut remaining_text) = (TextEncoder::new(), Vec::new(), text.clone());
    while remaining_text.length() > 0 {
        let start = bytes.len();
        bytes.resize(start + remaining_text.length() as usize + MAX_UTF8_CHAR_BYTES, 0);
        let result = encoder.encode_into(&remaining_text, &mut bytes[start..]);
        bytes.truncate(start + result.written());
        remaining_text = remaining_text.slice(result.read(), remaining_text.length());
    }
    String::from_utf8(bytes).expect("`TextEncoder.encodeInto` writes valid UTF-8")
}
