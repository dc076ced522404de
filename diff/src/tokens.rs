//! Diffs two sequences by interning their items as integer ids and aligning the ids with `similar`.

use foldhash::fast::RandomState;
use similar::DiffOp;
use similar::algorithms::{Capture, Compact, DiffHook, myers};
use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;
use std::time::Duration;
use web_time::Instant;

/// The timeout for the Myers search. Ranges that are still unaligned are reported as replaced.
pub(crate) const DIFF_TIMEOUT: Duration = Duration::from_millis(750);
/// The maximum length of a sequence to align. Alignment allocates per item, and wasm memory never
/// shrinks.
const MAX_ITEMS: usize = 1_000_000;

/// A replacement of the range `old` by the range `new`. One of the two may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TokenDiff {
    /// Sorted by position, with at least one equal item between adjacent changes.
    pub changes: Vec<Change>,
    /// True if the time or size limit was reached. `changes` is valid but may include unchanged
    /// items.
    pub is_coarse: bool,
}

pub fn diff_tokens<T: Hash + Eq>(old: &[T], new: &[T]) -> TokenDiff {
    diff_by_index(old.len(), new.len(), |index| &old[index], |index| &new[index], DIFF_TIMEOUT)
}

pub(crate) fn diff_by_index<T: Hash + Eq>(
    old_len: usize,
    new_len: usize,
    old: impl Fn(usize) -> T,
    new: impl Fn(usize) -> T,
    timeout: Duration,
) -> TokenDiff {
    let min_len = old_len.min(new_len);
    let prefix_len = (0..min_len).take_while(|&index| old(index) == new(index)).count();
    let suffix_len = (1..=min_len - prefix_len)
        .take_while(|&index| old(old_len - index) == new(new_len - index))
        .count();
    let middle =
        Change { old: prefix_len..old_len - suffix_len, new: prefix_len..new_len - suffix_len };
    let sizes = [middle.old.len(), middle.new.len()];
    if sizes == [0, 0] {
        return TokenDiff::default();
    }
    if sizes.contains(&0) || sizes.iter().any(|&size| size > MAX_ITEMS) {
        return TokenDiff { changes: vec![middle], is_coarse: !sizes.contains(&0) };
    }

    // An item's id is the index of its first occurrence in `old`.
    let mut ids = HashMap::with_capacity_and_hasher(sizes[0], RandomState::default());
    let old_ids: Vec<u32> = (0..sizes[0])
        .map(|index| *ids.entry(old(prefix_len + index)).or_insert(index as u32))
        .collect();
    let mut expected_index = 0;
    let mut get_id = |item: T| {
        // Most items have the same predecessor as in `old`; checking that first avoids hashing.
        expected_index += 1;
        if expected_index <= sizes[0] && old(prefix_len + expected_index - 1) == item {
            return old_ids[expected_index - 1];
        }
        let id = ids.get(&item).copied();
        expected_index = id.map_or(expected_index, |id| id as usize + 1);
        id.unwrap_or(NEW_ONLY_ID)
    };
    let new_ids: Vec<u32> = middle.new.map(|index| get_id(new(index))).collect();
    align_ids(&old_ids, &new_ids, prefix_len, timeout)
}

/// The id of every item that occurs only in the new sequence.
const NEW_ONLY_ID: u32 = u32::MAX;

fn align_ids(old: &[u32], new: &[u32], offset: usize, timeout: Duration) -> TokenDiff {
    // Exclude items that occur on one side only: they cannot match, and the search is quadratic in
    // their count.
    let mut is_shared = vec![false; old.len()];
    for &id in new.iter().filter(|&&id| id != NEW_ONLY_ID) {
        is_shared[id as usize] = true;
    }
    let filter_shared = |ids: &[u32]| -> (Vec<u32>, Vec<u32>) {
        (0..).zip(ids).filter(|&(_, &id)| is_shared.get(id as usize) == Some(&true)).unzip()
    };
    let (old_indices, old_shared) = filter_shared(old);
    let (new_indices, new_shared) = filter_shared(new);

    let deadline = Instant::now().checked_add(timeout);
    let mut search = Capture::new();
    let Ok(()) = myers::diff_deadline(
        &mut search,
        &old_shared[..],
        0..old_shared.len(),
        &new_shared[..],
        0..new_shared.len(),
        deadline,
    );
    let is_coarse = deadline.is_some_and(|deadline| Instant::now() > deadline);

    let matches = iter_equal_runs(search.ops()).flat_map(|(old_index, new_index, len)| {
        let pairs = old_indices[old_index..][..len].iter().zip(&new_indices[new_index..]);
        pairs.map(|(&old, &new)| (old as usize, new as usize, 1))
    });
    let mut changes = compact_changes(&find_gaps(matches, old.len(), new.len()), old, new);
    for Change { old, new } in &mut changes {
        *old = old.start + offset..old.end + offset;
        *new = new.start + offset..new.end + offset;
    }
    TokenDiff { changes, is_coarse }
}

/// Merges changes that are separated only by an arbitrary alignment of repeated items.
fn compact_changes(changes: &[Change], old: &[u32], new: &[u32]) -> Vec<Change> {
    let mut hook = Compact::new(Capture::new(), old, new);
    let end = Change { old: old.len()..old.len(), new: new.len()..new.len() };
    let (mut old_index, mut new_index) = (0, 0);
    for Change { old, new } in changes.iter().chain([&end]) {
        if old.start > old_index {
            let Ok(()) = hook.equal(old_index, new_index, old.start - old_index);
        }
        if !old.is_empty() {
            let Ok(()) = hook.delete(old.start, old.len(), new.start);
        }
        if !new.is_empty() {
            let Ok(()) = hook.insert(old.end, new.start, new.len());
        }
        (old_index, new_index) = (old.end, new.end);
    }
    let Ok(()) = hook.finish();
    find_gaps(iter_equal_runs(hook.into_inner().ops()), old.len(), new.len())
}

fn iter_equal_runs(ops: &[DiffOp]) -> impl Iterator<Item = (usize, usize, usize)> {
    ops.iter().filter_map(|op| match *op {
        DiffOp::Equal { old_index, new_index, len } if len > 0 => Some((old_index, new_index, len)),
        _ => None,
    })
}

/// Returns the changes between `runs` of equal items, each given as `(old_start, new_start, len)`.
fn find_gaps(
    runs: impl Iterator<Item = (usize, usize, usize)>,
    old_len: usize,
    new_len: usize,
) -> Vec<Change> {
    let mut changes = Vec::new();
    let (mut old_index, mut new_index) = (0, 0);
    for (old, new, len) in runs.chain([(old_len, new_len, 0)]) {
        if old > old_index || new > new_index {
            changes.push(Change { old: old_index..old, new: new_index..new });
        }
        (old_index, new_index) = (old + len, new + len);
    }
    changes
}
