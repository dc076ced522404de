//! Persists drafts in the browser.
//!
//! `localStorage` is synchronous and notifies other tabs, but holds only about 5 MB. A draft that
//! does not fit is written to IndexedDB, and `localStorage` holds a reference to it.

use super::indexed_db;
use crate::browser::{get_local_storage, read_item};
use futures_util::future::{AbortHandle, FutureExt, abortable};
use gloo_events::EventListener;
use leptos::prelude::*;
use std::{cell::RefCell, collections::BTreeMap};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::StorageEvent;

const KEY_PREFIX: &str = "hitl:draft:";
/// The prefix of a reference to IndexedDB. The rest is random, because other tabs get a `storage`
/// event only if the value changes.
const REFERENCE_PREFIX: &str = "database:";

/// Receives a draft's key and its JSON, which is `None` if the draft was removed.
type ChangeCallback = fn(&str, Option<String>);

thread_local! {
    /// The keys of the drafts in IndexedDB, each with the latest task that reads or writes it.
    static INDEXED_DB_TASKS: RefCell<BTreeMap<String, AbortHandle>> = RefCell::default();
}

/// Returns the drafts in `localStorage`. Drafts in IndexedDB and changes from other tabs are passed
/// to `on_change` later.
pub fn load_and_watch(on_change: ChangeCallback) -> Vec<(String, String)> {
    EventListener::new(&window(), "storage", move |event| {
        let event: &StorageEvent = event.unchecked_ref();
        let Some(key) = event.key().and_then(parse_draft_key) else { return };
        match event.new_value() {
            Some(value) if value.starts_with(REFERENCE_PREFIX) => {
                load_from_indexed_db(key, on_change)
            }
            json => {
                cancel_task(&key);
                on_change(&key, json);
            }
        }
    })
    .forget();
    let Some(storage) = get_local_storage() else { return Vec::new() };
    let item_names =
        (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    let read_entry = |item_name: String| {
        Some((parse_draft_key(item_name.clone())?, read_item(Some(&storage), &item_name)?))
    };
    let (references, drafts): (Vec<_>, _) = item_names
        .filter_map(read_entry)
        .partition(|(_, value)| value.starts_with(REFERENCE_PREFIX));
    references.into_iter().for_each(|(key, _)| load_from_indexed_db(key, on_change));
    drafts
}

pub fn write_draft(key: &str, json: String, is_unsaved: Option<RwSignal<bool>>) {
    let report_result =
        move |is_stored: bool| _ = is_unsaved.map(|signal| signal.try_set(!is_stored));
    if write_local_item(key, &json) {
        report_result(true);
        return remove_from_indexed_db(key);
    }
    let owned_key = key.to_owned();
    start_task(key, async move {
        let reference = format!("{REFERENCE_PREFIX}{}", js_sys::Math::random());
        let is_stored = indexed_db::write_text(&owned_key, &json).await.is_ok()
            && write_local_item(&owned_key, &reference);
        report_result(is_stored);
    });
}

pub fn remove_draft(key: &str) {
    let _ = get_local_storage().map(|storage| storage.remove_item(&format!("{KEY_PREFIX}{key}")));
    remove_from_indexed_db(key);
}

fn parse_draft_key(item_name: String) -> Option<String> {
    item_name.strip_prefix(KEY_PREFIX).map(str::to_owned)
}

fn write_local_item(key: &str, value: &str) -> bool {
    get_local_storage()
        .is_some_and(|storage| storage.set_item(&format!("{KEY_PREFIX}{key}"), value).is_ok())
}

fn load_from_indexed_db(key: String, on_change: ChangeCallback) {
    start_task(&key.clone(), async move {
        if let Ok(Some(json)) = indexed_db::read_text(&key).await {
            on_change(&key, Some(json));
        }
    });
}

fn remove_from_indexed_db(key: &str) {
    if cancel_task(key) {
        let key = key.to_owned();
        spawn_local(async move { drop(indexed_db::delete_text(&key).await) });
    }
}

/// Spawns `task`, and aborts any running task for `key`, whose result would be stale.
fn start_task(key: &str, task: impl Future<Output = ()> + 'static) {
    cancel_task(key);
    let (task, handle) = abortable(task);
    INDEXED_DB_TASKS.with_borrow_mut(|tasks| tasks.insert(key.to_owned(), handle));
    spawn_local(task.map(drop));
}

/// Aborts the task for `key`. Returns true if the draft was in IndexedDB.
fn cancel_task(key: &str) -> bool {
    INDEXED_DB_TASKS
        .with_borrow_mut(|tasks| tasks.remove(key))
        .inspect(AbortHandle::abort)
        .is_some()
}
