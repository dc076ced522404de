//! Stores drafts until they are delivered, and synchronizes them across panels and tabs.

mod indexed_db;
mod inheritance;
mod persistence;
mod plan;

use crate::{long_lived::LongLived, reactive::create_effect};
use hitl_model::draft::Draft;
use hitl_protocol::{EpochMillis, Request, SessionId};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use std::{cell::RefCell, collections::BTreeMap};

/// The number and the lifetime of the delivered drafts that are kept in case their approval goes
/// stale.
const MAX_DELIVERED_DRAFTS: usize = 16;
const DELIVERED_LIFETIME_MS: f64 = 24.0 * 60.0 * 60.0 * 1000.0;

/// A draft, with the properties that identify its request after the request has ended. Browsers
/// store this JSON, so the serialized names must not change.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredDraft {
    /// Empty for the request of a hostless panel.
    endpoint: String,
    #[serde(rename = "session")]
    pub session_id: SessionId,
    #[serde(rename = "tool")]
    pub tool_name: String,
    pub headline: String,
    #[serde(default)]
    is_plan: bool,
    #[serde(default)]
    plan_path: String,
    /// The request's `created_at`.
    #[serde(default)]
    created_at: EpochMillis,
    /// When a decision delivered this draft to the host, in epoch milliseconds. It is stored as a
    /// float.
    delivered_at: Option<f64>,
    pub draft: Draft,
}

#[derive(Default)]
struct DraftEntry {
    stored_draft: StoredDraft,
    /// The signal that open cards edit.
    signal: ArcRwSignal<Draft>,
    open_card_count: usize,
}

#[derive(Default)]
struct DraftStore {
    entries: BTreeMap<String, DraftEntry>,
    change_signal: LongLived<ArcRwSignal<()>>,
}

thread_local! {
    static STORE: RefCell<DraftStore> = RefCell::new(DraftStore::load());
}

/// Opens the draft under `key` for the lifetime of the calling component. Returns the draft, and a
/// signal that is true if storing it failed.
pub fn open_draft(
    key: String,
    endpoint: String,
    headline: String,
    request: &Request,
) -> (RwSignal<Draft>, RwSignal<bool>) {
    // A hostless panel may be given the same request again.
    if STORE.with_borrow(|store| {
        store.entries.get(&key).is_some_and(|entry| entry.stored_draft.delivered_at.is_some())
    }) {
        take_draft(&key);
    }
    let draft = RwSignal::from(STORE.with_borrow_mut(|store| {
        store.change_signal.notify();
        let entry = store.entries.entry(key.clone()).or_default();
        entry.open_card_count += 1;
        entry.stored_draft.endpoint.clone_from(&endpoint);
        entry.stored_draft.session_id = request.session_id.clone();
        entry.stored_draft.tool_name = request.tool_name.clone();
        entry.stored_draft.headline = headline;
        entry.stored_draft.record_plan(request);
        entry.stored_draft.created_at = request.created_at;
        entry.signal.clone()
    }));
    if draft
        .read_untracked()
        .comments
        .iter()
        .any(|comment| comment.anchor.is_none() && !comment.detached)
    {
        // Comments stored by an earlier release have no anchors, which must be added before the
        // text changes.
        draft.write().rebase(request);
    }
    inheritance::inherit_drafts(&key, &endpoint, request, draft);
    let (is_unsaved, storage_key) = (RwSignal::new(false), key.clone());
    create_effect(move || save_draft(&storage_key, &draft.read(), is_unsaved));
    on_cleanup(move || {
        STORE.with_borrow_mut(|store| {
            store.entries.entry(key.clone()).and_modify(|entry| entry.open_card_count -= 1);
            store.remove_if_unused(&key);
            store.change_signal.notify();
        });
    });
    (draft, is_unsaved)
}

/// Hides the draft under `key` after a decision delivered it. If `can_become_stale`, it stays in
/// browser storage, so that a replacement request inherits it even after a reload.
pub fn mark_delivered(key: &str, can_become_stale: bool) {
    STORE.with_borrow_mut(|store| {
        let entry =
            store.entries.get_mut(key).filter(|entry| entry.stored_draft.draft != Draft::default());
        let Some(DraftEntry { stored_draft, signal, .. }) = entry else { return };
        // An open card keeps showing the previous signal.
        *signal = ArcRwSignal::default();
        stored_draft.delivered_at = Some(js_sys::Date::now());
        if can_become_stale {
            stored_draft.persist(key, None)
        } else {
            persistence::remove_draft(key)
        }
        store.change_signal.notify();
    });
    remove_expired_drafts();
}

/// Reverts [`mark_delivered`] after an approval went stale.
pub fn mark_undelivered(key: &str) {
    STORE.with_borrow_mut(|store| {
        if let Some(DraftEntry { stored_draft, .. }) = store.entries.get_mut(key)
            && stored_draft.delivered_at.take().is_some()
        {
            stored_draft.persist(key, None);
            store.change_signal.notify();
        }
    });
}

fn remove_expired_drafts() {
    let mut delivered_keys: Vec<(f64, String)> = STORE.with_borrow(|store| {
        let entries = store.entries.iter();
        entries
            .filter_map(|(key, entry)| Some((entry.stored_draft.delivered_at?, key.clone())))
            .collect()
    });
    delivered_keys.sort_unstable_by(|left, right| right.0.total_cmp(&left.0));
    for (index, (delivered_at, key)) in delivered_keys.into_iter().enumerate() {
        if index >= MAX_DELIVERED_DRAFTS
            || js_sys::Date::now() - delivered_at > DELIVERED_LIFETIME_MS
        {
            take_draft(&key);
        }
    }
}

/// Removes the draft under `key` and returns it.
pub fn take_draft(key: &str) -> Option<Draft> {
    persistence::remove_draft(key);
    STORE.with_borrow_mut(|store| {
        let draft = store.entries.get_mut(key).map(|entry| {
            // An open card keeps showing the previous signal.
            entry.signal = ArcRwSignal::default();
            entry.stored_draft.delivered_at = None;
            std::mem::take(&mut entry.stored_draft.draft)
        });
        store.remove_if_unused(key);
        store.change_signal.notify();
        draft
    })
}

/// Returns the drafts that contain text and whose requests have ended. Tracks the store reactively.
pub fn list_undelivered_drafts(
    endpoint: &str,
    is_in_use: &dyn Fn(&str) -> bool,
) -> Vec<(String, StoredDraft)> {
    let mut drafts = list_orphans(endpoint, is_in_use);
    drafts.retain(|(_, stored_draft)| !stored_draft.draft.collect_user_texts().is_empty());
    drafts
}

pub fn has_open_card(key: &str) -> bool {
    STORE.with_borrow(|store| store.entries.get(key).is_some_and(|entry| entry.open_card_count > 0))
}

pub fn has_input(key: &str) -> bool {
    STORE.with_borrow(|store| {
        store.entries.get(key).is_some_and(|entry| entry.stored_draft.draft.has_input())
    })
}

pub fn remove_blank_orphans(endpoint: &str, is_in_use: &dyn Fn(&str) -> bool) {
    remove_expired_drafts();
    for (key, stored_draft) in list_orphans(endpoint, is_in_use) {
        if stored_draft.draft.collect_user_texts().is_empty() {
            take_draft(&key);
        }
    }
}

fn list_orphans(endpoint: &str, is_in_use: &dyn Fn(&str) -> bool) -> Vec<(String, StoredDraft)> {
    STORE.with_borrow(|store| {
        store.change_signal.track();
        let entries = store.entries.iter();
        let entries = entries.filter(|(key, entry)| {
            entry.stored_draft.endpoint == endpoint
                && entry.stored_draft.delivered_at.is_none()
                && !is_in_use(key)
        });
        entries.map(|(key, entry)| (key.clone(), entry.stored_draft.clone())).collect()
    })
}

fn save_draft(key: &str, draft: &Draft, is_unsaved: RwSignal<bool>) {
    STORE.with_borrow_mut(|store| {
        // Skip an unchanged draft: writing back what another tab stored would undo that tab's next
        // keystroke.
        let Some(entry) =
            store.entries.get_mut(key).filter(|entry| entry.stored_draft.draft != *draft)
        else {
            return;
        };
        (entry.stored_draft.draft, entry.stored_draft.delivered_at) = (draft.clone(), None);
        if *draft == Draft::default() {
            is_unsaved.set(false);
            return persistence::remove_draft(key);
        }
        entry.stored_draft.persist(key, Some(is_unsaved));
    });
}

impl StoredDraft {
    fn persist(&self, key: &str, is_unsaved: Option<RwSignal<bool>>) {
        let json = serde_json::to_string(self)
            .expect("`StoredDraft` has only string keys, so serialization cannot fail");
        persistence::write_draft(key, json, is_unsaved);
    }
}

impl DraftStore {
    fn load() -> Self {
        let mut store = Self::default();
        let handle_change =
            |key: &str, json| STORE.with_borrow_mut(|store| store.apply_stored_json(key, json));
        for (key, json) in persistence::load_and_watch(handle_change) {
            store.apply_stored_json(&key, Some(json));
        }
        store
    }

    fn apply_stored_json(&mut self, key: &str, json: Option<String>) {
        let entry = self.entries.entry(key.to_owned()).or_default();
        match json.and_then(|json| serde_json::from_str(&json).ok()) {
            Some(stored_draft) => entry.stored_draft = stored_draft,
            None => {
                (entry.stored_draft.draft, entry.stored_draft.delivered_at) =
                    (Draft::default(), None)
            }
        }
        entry.signal.set(entry.stored_draft.draft.clone());
        self.remove_if_unused(key);
        self.change_signal.notify();
    }

    fn remove_if_unused(&mut self, key: &str) {
        let is_unused = |entry: &DraftEntry| {
            entry.open_card_count == 0 && entry.stored_draft.draft == Draft::default()
        };
        if self.entries.get(key).is_some_and(is_unused) {
            self.entries.remove(key);
        }
    }
}
