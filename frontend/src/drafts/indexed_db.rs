//! A key-value store for strings in IndexedDB. Operations take effect in the order in which they
//! start.

use crate::browser::{convert_long_string, get_property};
use js_sys::{Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

const DATABASE_NAME: &str = "hitl";
const STORE_NAME: &str = "drafts";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = indexedDB, js_name = open)]
    fn open_database(name: &str) -> Result<JsValue, JsValue>;

    type Database;
    #[wasm_bindgen(method, js_name = createObjectStore)]
    fn create_object_store(this: &Database, name: &str);
    #[wasm_bindgen(method, catch)]
    fn transaction(this: &Database, store: &str, mode: &str) -> Result<Transaction, JsValue>;
    #[wasm_bindgen(method)]
    fn close(this: &Database);

    type Transaction;
    #[wasm_bindgen(method, js_name = objectStore)]
    fn get_object_store(this: &Transaction, name: &str) -> ObjectStore;

    type ObjectStore;
    #[wasm_bindgen(method)]
    fn get(this: &ObjectStore, key: &str) -> JsValue;
    #[wasm_bindgen(method)]
    fn put(this: &ObjectStore, text: &str, key: &str) -> JsValue;
    #[wasm_bindgen(method)]
    fn delete(this: &ObjectStore, key: &str) -> JsValue;
}

pub async fn read_text(key: &str) -> Result<Option<String>, JsValue> {
    Ok(run_transaction(&|store| store.get(key)).await?.dyn_ref().map(convert_long_string))
}

pub async fn write_text(key: &str, text: &str) -> Result<(), JsValue> {
    run_transaction(&|store| store.put(text, key)).await.map(drop)
}

pub async fn delete_text(key: &str) -> Result<(), JsValue> {
    run_transaction(&|store| store.delete(key)).await.map(drop)
}

/// Runs `operation` in a transaction, and returns the result of its request after the commit.
async fn run_transaction(operation: &dyn Fn(&ObjectStore) -> JsValue) -> Result<JsValue, JsValue> {
    let open_request = open_database(DATABASE_NAME)?;
    let handle_upgrade = Closure::<dyn Fn(JsValue)>::new(|event| {
        get_property(&get_property(&event, "target"), "result")
            .unchecked_ref::<Database>()
            .create_object_store(STORE_NAME);
    });
    Reflect::set(&open_request, &"onupgradeneeded".into(), &handle_upgrade.into_js_value())?;
    wait_for_event(&open_request, "onsuccess", "onerror").await?;
    let database: Database = get_property(&open_request, "result").unchecked_into();
    let transaction = database.transaction(STORE_NAME, "readwrite")?;
    let request = operation(&transaction.get_object_store(STORE_NAME));
    // `close` lets the pending transaction finish.
    database.close();
    wait_for_event(&transaction, "oncomplete", "onabort").await?;
    Ok(get_property(&request, "result"))
}

fn wait_for_event(target: &JsValue, success_property: &str, failure_property: &str) -> JsFuture {
    JsFuture::from(Promise::new(&mut |resolve, reject| {
        let _ = Reflect::set(target, &success_property.into(), &resolve);
        let _ = Reflect::set(target, &failure_property.into(), &reject);
    }))
}
