//! Transfers the draft of a stale approval or of a superseded plan to the request that replaces it.

use super::{STORE, StoredDraft, plan, take_draft};
use crate::reactive::create_effect;
use hitl_model::draft::Draft;
use hitl_protocol::Request;
use leptos::prelude::*;

/// Merges the drafts of the predecessors of `request` into `draft`, which is stored under `key`. It
/// reruns on every store change, because a draft in IndexedDB may load after its successor's card
/// opens.
pub fn inherit_drafts(key: &str, endpoint: &str, request: &Request, draft: RwSignal<Draft>) {
    if request.replaces.is_none() && !plan::has_versions(request) {
        return;
    }
    let (key, endpoint, request) = (key.to_owned(), endpoint.to_owned(), request.clone());
    let merge_inherited = move || {
        let predecessor_keys: Vec<String> = STORE.with_borrow(|store| {
            store.change_signal.track();
            let entries = store.entries.iter().filter(|(other_key, entry)| {
                **other_key != key
                    && entry.stored_draft.endpoint == endpoint
                    && entry.stored_draft.draft != Draft::default()
                    && is_predecessor(other_key, &entry.stored_draft, &request)
            });
            entries.map(|(key, _)| key.clone()).collect()
        });
        for mut inherited_draft in predecessor_keys.iter().filter_map(|key| take_draft(key)) {
            inherited_draft.rebase(&request);
            draft.update(|draft| draft.merge(inherited_draft));
        }
    };
    // Run synchronously once, so that the first render includes the inherited draft.
    untrack(&merge_inherited);
    create_effect(merge_inherited);
}

/// Returns true if `request` inherits the draft under `key`. A plan also inherits the undelivered
/// drafts of its earlier versions, whose reviews may have ended long before.
fn is_predecessor(key: &str, stored_draft: &StoredDraft, request: &Request) -> bool {
    let is_hostless = stored_draft.endpoint.is_empty();
    // A hostless panel appends a hash of the request to its id.
    let id = key.rsplit_once(':').filter(|_| is_hostless).map_or(key, |(id, _)| id);
    let is_earlier_version = stored_draft.is_earlier_version_of(request);
    request.replaces.as_deref() == Some(id)
        || (is_earlier_version && !is_hostless && stored_draft.delivered_at.is_none())
}
