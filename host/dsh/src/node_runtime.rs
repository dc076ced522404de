//! Imports the clock, random bytes, SQLite and the request queue from `js/engine.js`.
//!
//! No import calls back into the module, or calls another plugin's code.

use crate::encode_json;
use axum::body::Bytes;
use hitl_api::Platform;
use hitl_protocol::{EpochMillis, MonotonicMillis};
use hitl_store::{DriverError, Sql};
use js_sys::Uint8Array;
use serde_json::Value;
use std::{cell::OnceCell, io};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "import('../host/dsh/js/engine.js').NodeBindings")]
    #[derive(Clone)]
    pub type NodeBindings;

    #[wasm_bindgen(method, js_name = getMonotonicMs)]
    fn get_monotonic_ms(this: &NodeBindings) -> f64;
    #[wasm_bindgen(method, js_name = fillRandom)]
    fn fill_random(this: &NodeBindings, buffer: &mut [u8]);
    #[wasm_bindgen(method, js_name = setTimer)]
    fn set_timer(this: &NodeBindings, delay_ms: f64);
    #[wasm_bindgen(method, js_name = logWarning)]
    fn log_warning(this: &NodeBindings, message: &str);
    #[wasm_bindgen(method, catch, js_name = readClientScript)]
    fn read_client_script(this: &NodeBindings) -> Result<Vec<u8>, JsValue>;
    #[wasm_bindgen(method, catch, js_name = getRealPath)]
    fn get_real_path(this: &NodeBindings, path: &str) -> Result<String, JsValue>;
    #[wasm_bindgen(method, catch, js_name = executeBatch)]
    fn execute_batch(this: &NodeBindings, statements: &str) -> Result<(), JsValue>;
    /// Takes `params` as JSON, and returns the rows as JSON.
    #[wasm_bindgen(method, catch, js_name = queryRows)]
    fn query_rows(this: &NodeBindings, statement: &str, params: &str) -> Result<String, JsValue>;
    #[wasm_bindgen(method, js_name = getDatabasePath)]
    fn get_database_path(this: &NodeBindings) -> String;
    #[wasm_bindgen(method, catch, js_name = isDatabaseReplaced)]
    fn is_database_replaced(this: &NodeBindings) -> Result<bool, JsValue>;
    #[wasm_bindgen(method, catch, js_name = closeDatabase)]
    fn close_database(this: &NodeBindings) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = readStoreFile)]
    fn read_store_file(this: &NodeBindings, name: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(method, catch, js_name = writeStoreFile)]
    fn write_store_file(this: &NodeBindings, name: &str, text: &str) -> Result<(), JsValue>;
    /// Queues a `JsRequest`, which JavaScript handles after the module has returned.
    #[wasm_bindgen(method, js_name = postRequest)]
    pub fn post_request(
        this: &NodeBindings,
        job_id: u32,
        request_id: u32,
        json: &str,
        bytes: Option<Uint8Array>,
    );
    #[wasm_bindgen(method, js_name = resolveJob)]
    pub fn resolve_job(this: &NodeBindings, job_id: u32, json: &str);
    #[wasm_bindgen(method, js_name = rejectJob)]
    pub fn reject_job(this: &NodeBindings, job_id: u32, message: &str);

    #[wasm_bindgen(js_name = String)]
    fn format_js_error(error: JsValue) -> String;
}

thread_local! {
    static BINDINGS: OnceCell<NodeBindings> = const { OnceCell::new() };
}

/// Sets the bindings once, since an instance of the module serves one gate.
pub fn install_bindings(bindings: NodeBindings) {
    BINDINGS.with(|cell| drop(cell.set(bindings)));
    // Without the hook, JavaScript gets only `unreachable` as the panic's message.
    std::panic::set_hook(Box::new(|panic| log_warning(&panic.to_string())));
}

pub fn get_bindings() -> NodeBindings {
    BINDINGS.with(|cell| cell.get().cloned()).expect("`Gate::new` installs the bindings")
}

pub fn log_warning(message: &str) {
    get_bindings().log_warning(message);
}

/// Resolves the symbolic links in the longest existing prefix of the absolute `path`.
pub fn resolve_links(path: &str) -> Option<String> {
    let separator_indices = path.rmatch_indices('/').map(|(index, _)| index);
    [path.len()].into_iter().chain(separator_indices).find_map(|prefix_length| {
        let prefix = Some(&path[..prefix_length]).filter(|prefix| !prefix.is_empty())?;
        Some(get_bindings().get_real_path(prefix).ok()? + &path[prefix_length..])
    })
}

/// Implements the host's `Platform` and the store's `Sql` on [`NodeBindings`].
pub struct NodeRuntime;

impl Platform for NodeRuntime {
    fn get_monotonic_time(&self) -> MonotonicMillis {
        MonotonicMillis(get_bindings().get_monotonic_ms() as u64)
    }

    fn get_epoch_time(&self) -> EpochMillis {
        EpochMillis(js_sys::Date::now() as u64)
    }

    fn generate_random_bytes(&self) -> [u8; 16] {
        let mut bytes = [0; 16];
        get_bindings().fill_random(&mut bytes);
        bytes
    }

    fn set_timer(&self, delay_ms: u64) {
        get_bindings().set_timer(delay_ms as f64);
    }

    fn log_warning(&self, message: &str) {
        log_warning(message);
    }

    fn read_client_script(&self) -> io::Result<Bytes> {
        let script = get_bindings().read_client_script();
        script.map(Bytes::from).map_err(|error| io::Error::other(format_js_error(error)))
    }
}

impl Sql for NodeRuntime {
    fn execute_batch(&mut self, statements: &str) -> Result<(), DriverError> {
        get_bindings().execute_batch(statements).map_err(to_statement_error)
    }

    fn query_rows(
        &mut self,
        statement: &'static str,
        params: &[Value],
    ) -> Result<Vec<Vec<Value>>, DriverError> {
        let rows_json = get_bindings().query_rows(statement, &encode_json(&params));
        serde_json::from_str(&rows_json.map_err(to_statement_error)?)
            .map_err(|error| DriverError::StatementFailed { message: error.to_string() })
    }

    fn get_path(&self) -> String {
        get_bindings().get_database_path()
    }

    fn is_replaced(&mut self) -> bool {
        // If `stat` fails, reopening the database reports the cause.
        get_bindings().is_database_replaced().unwrap_or(true)
    }

    fn close(&mut self) {
        if let Err(error) = get_bindings().close_database() {
            log_warning(&format!("cannot close the store: {}", format_js_error(error)));
        }
    }

    fn read_file(&mut self, name: &str) -> Result<Option<String>, DriverError> {
        get_bindings().read_store_file(name).map_err(to_file_error)
    }

    fn write_file(&mut self, name: &str, text: &str) -> Result<(), DriverError> {
        get_bindings().write_store_file(name, text).map_err(to_file_error)
    }
}

fn to_statement_error(error: JsValue) -> DriverError {
    DriverError::StatementFailed { message: format_js_error(error) }
}

fn to_file_error(error: JsValue) -> DriverError {
    DriverError::FileAccessFailed { message: format_js_error(error) }
}
