//! Computes the line diff of two texts and groups it into hunks.

use crate::slide::slide_changes;
use crate::tokens::{DIFF_TIMEOUT, diff_by_index};
use crate::{Change, LineEndingStyle, Lines};
use std::borrow::Cow;
use std::ops::Range;
use std::time::Duration;

/// The number of unchanged lines shown before and after a change.
pub const CONTEXT_LINES: usize = 3;

/// A line diff. CRLF compares equal to LF and a BOM is excluded from the first line, so two texts
/// can differ while `changes` is empty: see [`Self::find_ending_change`] and
/// [`Self::has_bom_change`]. Adding or removing the final newline does change the last line.
#[derive(Clone, Debug)]
pub struct LineDiff<'a> {
    pub old: Lines<'a>,
    pub new: Lines<'a>,
    pub changes: Vec<Change>,
    pub hunks: Vec<Hunk>,
    /// True if the time or size limit was reached. The diff is valid but may not be minimal.
    pub is_coarse: bool,
}

/// A group of changes whose context lines are adjacent or overlap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    /// Lines of the old text, context included.
    pub old: Range<usize>,
    /// Lines of the new text, context included.
    pub new: Range<usize>,
    /// Indices into [`LineDiff::changes`].
    pub changes: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EndingChange {
    pub from: LineEndingStyle,
    pub to: LineEndingStyle,
    /// The number of lines that differ only in their line ending.
    pub line_count: usize,
}

impl<'a> LineDiff<'a> {
    pub fn new(old: impl Into<Cow<'a, str>>, new: impl Into<Cow<'a, str>>) -> Self {
        Self::from_lines(Lines::new(old), Lines::new(new), DIFF_TIMEOUT)
    }

    /// Computes the diff with no timeout. For texts whose diff was not coarse before, this
    /// reproduces the same hunks regardless of CPU load.
    pub fn without_time_limit(old: &'a str, new: &'a str) -> Self {
        Self::from_lines(Lines::new(old), Lines::new(new), Duration::MAX)
    }

    fn from_lines(old: Lines<'a>, new: Lines<'a>, timeout: Duration) -> Self {
        let mut diff = diff_by_index(
            old.len(),
            new.len(),
            |line| old.get_key(line),
            |line| new.get_key(line),
            timeout,
        );
        slide_changes(&mut diff.changes, &old, &new);
        let hunks = group_into_hunks(&diff.changes, old.len());
        Self { old, new, changes: diff.changes, hunks, is_coarse: diff.is_coarse }
    }

    pub fn count_insertions(&self) -> usize {
        self.changes.iter().map(|change| change.new.len()).sum()
    }

    pub fn count_deletions(&self) -> usize {
        self.changes.iter().map(|change| change.old.len()).sum()
    }

    pub fn get_hunk_changes(&self, hunk: &Hunk) -> &[Change] {
        &self.changes[hunk.changes.clone()]
    }

    pub fn has_bom_change(&self) -> bool {
        self.old.has_bom() != self.new.has_bom()
    }

    pub fn find_ending_change(&self) -> Option<EndingChange> {
        let (from, to) = (self.old.detect_endings()?, self.new.detect_endings()?);
        if from == to && from != LineEndingStyle::Mixed {
            return None;
        }
        let pairs = (0..=self.changes.len()).flat_map(|index| {
            let unchanged_lines = self.get_unchanged_lines_before(index);
            unchanged_lines.old.zip(unchanged_lines.new)
        });
        let line_count = pairs
            .filter(|&(old, new)| self.old.get_ending(old) != self.new.get_ending(new))
            .count();
        (from != to || line_count > 0).then_some(EndingChange { from, to, line_count })
    }

    /// Returns the unchanged lines before `changes[change_index]`. If `change_index` is
    /// `changes.len()`, returns the unchanged lines at the end of the texts.
    pub fn get_unchanged_lines_before(&self, change_index: usize) -> Change {
        let previous_change = change_index.checked_sub(1).map(|index| &self.changes[index]);
        let start = previous_change.map_or((0, 0), |change| (change.old.end, change.new.end));
        let ends = (self.old.len(), self.new.len());
        let end = self
            .changes
            .get(change_index)
            .map_or(ends, |next_change| (next_change.old.start, next_change.new.start));
        Change { old: start.0..end.0, new: start.1..end.1 }
    }
}

fn group_into_hunks(changes: &[Change], old_len: usize) -> Vec<Hunk> {
    let mut grouped_count = 0;
    let groups =
        changes.chunk_by(|left, right| right.old.start - left.old.end <= 2 * CONTEXT_LINES);
    groups
        .map(|group| {
            let (first_change, last_change) = (&group[0], &group[group.len() - 1]);
            let leading_context = first_change.old.start.min(CONTEXT_LINES);
            let trailing_context = (old_len - last_change.old.end).min(CONTEXT_LINES);
            grouped_count += group.len();
            Hunk {
                old: first_change.old.start - leading_context
                    ..last_change.old.end + trailing_context,
                new: first_change.new.start - leading_context
                    ..last_change.new.end + trailing_context,
                changes: grouped_count - group.len()..grouped_count,
            }
        })
        .collect()
}
