//! Removes previews from a call until it is within the host's size limit.

use crate::snapshot::compute_hash;
use hitl_protocol::limits::{MAX_CALL_BYTES, MAX_NAME_BYTES};
use hitl_protocol::{Call, FileChange, NoPreview};
use serde::Serialize;
use std::cmp::Reverse;

/// Space for the fields that are added to a call after its preview, such as `replaces`.
const RESERVED_BYTES: usize = 4 * MAX_NAME_BYTES;

/// Removes previews from `changes`, largest first, until `call` with them is within [`MAX_CALL_BYTES`].
pub fn remove_oversized_previews(call: &Call, changes: &mut [FileChange]) {
    let sizes: Vec<_> = changes.iter().map(measure_json).collect();
    let mut total_bytes = RESERVED_BYTES + measure_json(call) + sizes.iter().sum::<usize>();
    let mut indexes: Vec<_> = (0..changes.len()).collect();
    indexes.sort_by_key(|&index| Reverse((sizes[index], index)));
    for index in indexes {
        if total_bytes <= MAX_CALL_BYTES {
            return;
        }
        // Both paths of a rename are previewed, or neither is.
        let FileChange { path, renamed_from, .. } = &changes[index];
        let paired_index = changes.iter().position(|other_file| {
            other_file.renamed_from.as_ref() == Some(path)
                || renamed_from.as_ref() == Some(&other_file.path)
        });
        for index in paired_index.into_iter().chain([index]) {
            if changes[index].no_preview.is_none() {
                remove_preview(&mut changes[index]);
                total_bytes = total_bytes - sizes[index] + measure_json(&changes[index]);
            }
        }
    }
}

fn remove_preview(change: &mut FileChange) {
    change.hash = change.before.take().map(compute_hash);
    change.removed = change.after.take().is_none();
    change.exact = false;
    change.no_preview = Some(NoPreview::OverBudget);
}

/// Returns the length of `value` as JSON, including a separator.
fn measure_json(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len() + 1)
}
