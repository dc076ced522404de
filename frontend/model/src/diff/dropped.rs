//! Identifies a dropped hunk by digest, so that it can be relocated after the file has changed.

use crate::anchor::compute_digest;
use hitl_diff::{Hunk, LineDiff};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The hunk's first old line, its digest, and its anchor, which drafts of earlier releases lack.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct DroppedHunk(pub usize, u64, #[serde(default)] Option<HunkAnchor>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct HunkAnchor {
    /// The index among the hunks with the same digest, and their count.
    rank: (usize, usize),
    /// The digests without the trailing and without the leading context, each `None` unless it is
    /// unique in the diff.
    partial: [Option<u64>; 2],
}

/// The hunks of one diff, by digest.
pub(super) struct HunkIndex<'a> {
    diff: &'a LineDiff<'a>,
    /// One map for each of the digests that [`digest_hunk`] returns.
    hunks_by_digest: [BTreeMap<u64, Vec<usize>>; 3],
}

impl<'a> HunkIndex<'a> {
    /// Indexes the hunks of `diff`. The hunks of a coarse diff are not reproducible, so none is
    /// indexed.
    pub fn new(diff: &'a LineDiff<'a>) -> Self {
        let mut hunks_by_digest: [BTreeMap<u64, Vec<usize>>; 3] = Default::default();
        for (index, hunk) in diff.hunks.iter().enumerate().filter(|_| !diff.is_coarse) {
            for (map, digest) in hunks_by_digest.iter_mut().zip(digest_hunk(diff, hunk)) {
                map.entry(digest).or_default().push(index);
            }
        }
        Self { diff, hunks_by_digest }
    }

    pub fn describe_hunk(&self, index: usize) -> DroppedHunk {
        let hunk = &self.diff.hunks[index];
        let digests = digest_hunk(self.diff, hunk);
        let identical = self.get_hunks(0, digests[0]);
        let anchor = HunkAnchor {
            rank: (identical.partition_point(|other_index| *other_index < index), identical.len()),
            partial: [1, 2].map(|kind| {
                Some(digests[kind]).filter(|digest| self.get_hunks(kind, *digest).len() == 1)
            }),
        };
        DroppedHunk(hunk.old.start, digests[0], Some(anchor))
    }

    /// Returns the index of the hunk that makes the same change and has kept its context on at
    /// least one side, or `None` if there is none or it is ambiguous.
    pub fn locate_hunk(&self, DroppedHunk(line, digest, anchor): &DroppedHunk) -> Option<usize> {
        let identical = self.get_hunks(0, *digest);
        let Some(HunkAnchor { rank: (rank, count), partial }) = anchor else {
            let distance = |index: &usize| self.diff.hunks[*index].old.start.abs_diff(*line);
            return identical.iter().copied().min_by_key(distance);
        };
        if !identical.is_empty() {
            return identical.get(*rank).copied().filter(|_| identical.len() == *count);
        }
        (1..).zip(partial).find_map(|(kind, digest)| match self.get_hunks(kind, (*digest)?) {
            [only] => Some(*only),
            _ => None,
        })
    }

    fn get_hunks(&self, digest_kind: usize, digest: u64) -> &[usize] {
        self.hunks_by_digest[digest_kind].get(&digest).map_or(&[], Vec::as_slice)
    }
}

/// Returns three digests of `hunk`: with all context, with leading context only, and with trailing
/// context only.
fn digest_hunk(diff: &LineDiff, hunk: &Hunk) -> [u64; 3] {
    let (first_change, last_change) =
        (&diff.changes[hunk.changes.start], &diff.changes[hunk.changes.end - 1]);
    [
        (hunk.old.clone(), hunk.new.clone()),
        (hunk.old.start..last_change.old.end, hunk.new.start..last_change.new.end),
        (first_change.old.start..hunk.old.end, first_change.new.start..hunk.new.end),
    ]
    .map(|(old_range, new_range)| {
        compute_digest(&[diff.old.slice(old_range), diff.new.slice(new_range)])
    })
}
