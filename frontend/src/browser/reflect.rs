//! Dynamic access to the properties and methods of JavaScript objects.

use js_sys::{Array, Function, Reflect};
use leptos::prelude::untrack;
use wasm_bindgen::prelude::*;

/// Returns `object[name]`, or `undefined` if reading it throws.
pub fn get_property(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

/// Calls `object[name]` without reactive tracking. Returns `None` if it is not a function, or if it
/// throws, in which case the error is logged.
pub fn call_method(object: &JsValue, name: &str, arguments: &[JsValue]) -> Option<JsValue> {
    let method: Function = get_property(object, name).dyn_into().ok()?;
    let result = untrack(|| method.apply(object, &arguments.iter().collect::<Array>()));
    result.map_err(|error| web_sys::console::error_1(&error)).ok()
}
