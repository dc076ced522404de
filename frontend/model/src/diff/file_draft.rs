//! Tracks the dropped hunks and edited lines of one file, and builds the resulting text.
//!
//! Drafts are stored on every keystroke, so they refer to lines and never contain the whole file.

use super::LineRange;
use super::dropped::{DroppedHunk, HunkIndex};
use super::edit::LineEdit;
use hitl_diff::{DiffPart, Hunk, LineDiff, LineEnding, LineEndingStyle, Lines};
use hitl_protocol::{Comment, Diff, Request, Side};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::cell::LazyCell;
use std::ops::Range;

/// The maximum size of an edit. Typing in a larger textarea has noticeable latency.
const MAX_EDIT_BYTES: usize = 256 * 1024;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct FileDraft {
    /// Sorted by line.
    dropped: Vec<DroppedHunk>,
    endings_dropped: bool,
    bom_dropped: bool,
    /// The file stays at its source path, with the hunks that are kept.
    pub rename_dropped: bool,
    /// Sorted by line. An edit overlaps neither another edit nor a dropped hunk.
    edits: Vec<LineEdit>,
    /// The numbers of drops and of edits that a change to the file invalidated. The card shows a
    /// warning until the request is decided.
    #[serde(rename = "voided")]
    invalidated_counts: (usize, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    #[error("the lines have {byte_count} bytes; the maximum for an edit is {MAX_EDIT_BYTES}")]
    TooLong { byte_count: usize },
    /// A textarea would convert it to a line break.
    #[error("the lines contain a carriage return that is not part of a CRLF line ending")]
    CarriageReturn,
}

/// The drops and edits that could not be relocated in a changed file.
#[derive(Debug, Default, PartialEq)]
pub struct InvalidatedInput {
    pub drop_count: usize,
    /// Each edit as a detached comment with no `path`.
    pub edits: Vec<Comment>,
}

/// Returns the diff of the file at `path`, if it has a preview. A decision identifies files by
/// path, so this returns `None` if several fields have that path.
pub fn find_reviewable_diff<'a>(request: &'a Request, path: &str) -> Option<&'a Diff> {
    let files =
        request.fields.iter().filter_map(|field| field.file.as_ref().zip(field.diff.as_ref()));
    let mut matching_files = files.filter(|(_, diff)| diff.path.as_deref() == Some(path));
    let (info, diff) = matching_files.next()?;
    (info.no_preview.is_none() && matching_files.next().is_none()).then_some(diff)
}

impl FileDraft {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn has_modifications(&self) -> bool {
        self.rename_dropped
            || self.has_dropped_parts()
            || self.iter_modified_edits().next().is_some()
    }

    /// Returns the first line and the text of each edit that differs from the proposed text.
    pub fn iter_modified_edits(&self) -> impl Iterator<Item = (usize, &String)> {
        let changed_edits = self.edits.iter().filter(|edit| edit.is_modified());
        changed_edits.map(|edit| (edit.lines.start, &edit.text))
    }

    pub fn invalidated_counts(&self) -> (usize, usize) {
        self.invalidated_counts
    }

    pub fn count_dropped_hunks(&self) -> usize {
        self.dropped.len()
    }

    fn has_dropped_parts(&self) -> bool {
        !self.dropped.is_empty() || self.endings_dropped || self.bom_dropped
    }

    pub fn is_kept(&self, diff: &LineDiff, part: DiffPart) -> bool {
        match part {
            DiffPart::Hunk(hunk) => self.find_drop(&diff.hunks[hunk]).is_err(),
            DiffPart::Endings => !self.endings_dropped,
            DiffPart::Bom => !self.bom_dropped,
        }
    }

    fn find_drop(&self, hunk: &Hunk) -> Result<usize, usize> {
        self.dropped.binary_search_by_key(&hunk.old.start, |dropped_hunk| dropped_hunk.0)
    }

    /// Returns whether `part` can be dropped. A hunk that overlaps an edit cannot, since that would
    /// discard the edit. No part of a coarse diff can, since its hunks are not reproducible.
    pub fn can_drop(&self, diff: &LineDiff, part: DiffPart) -> bool {
        let is_edited =
            |hunk: &Hunk| self.edits.iter().any(|edit| is_overlapping(&edit.lines, &hunk.new));
        !diff.is_coarse && !matches!(part, DiffPart::Hunk(hunk) if is_edited(&diff.hunks[hunk]))
    }

    pub fn set_kept(&mut self, diff: &LineDiff, part: DiffPart, is_kept: bool) {
        self.set_parts_kept(diff, &[part], is_kept);
    }

    pub fn set_all_kept(&mut self, diff: &LineDiff, is_kept: bool) {
        let hunks = (0..diff.hunks.len()).map(DiffPart::Hunk);
        let encoding_parts = [
            diff.find_ending_change().map(|_| DiffPart::Endings),
            diff.has_bom_change().then_some(DiffPart::Bom),
        ];
        let parts: Vec<_> = hunks.chain(encoding_parts.into_iter().flatten()).collect();
        self.set_parts_kept(diff, &parts, is_kept);
    }

    fn set_parts_kept(&mut self, diff: &LineDiff, parts: &[DiffPart], is_kept: bool) {
        let hunk_index = LazyCell::new(|| HunkIndex::new(diff));
        for &part in parts {
            match part {
                _ if !is_kept && !self.can_drop(diff, part) => {}
                DiffPart::Endings => self.endings_dropped = !is_kept,
                DiffPart::Bom => self.bom_dropped = !is_kept,
                DiffPart::Hunk(hunk) if is_kept => {
                    let line = diff.hunks[hunk].old.start;
                    let covered_ranges = self.edits.iter_mut().map(|edit| &mut edit.covered_drops);
                    covered_ranges
                        .for_each(|drops| drops.retain(|dropped_hunk| dropped_hunk.0 != line));
                    self.take_drop(&diff.hunks[hunk]);
                }
                DiffPart::Hunk(hunk) => self.insert_drop(hunk_index.describe_hunk(hunk)),
            }
        }
    }

    fn insert_drop(&mut self, dropped_hunk: DroppedHunk) {
        if let Err(index) = self.dropped.binary_search_by_key(&dropped_hunk.0, |other| other.0) {
            self.dropped.insert(index, dropped_hunk);
        }
    }

    fn take_drop(&mut self, hunk: &Hunk) -> Option<DroppedHunk> {
        Some(self.dropped.remove(self.find_drop(hunk).ok()?))
    }

    /// Removes and returns the drops of the hunks that overlap the proposed `lines`.
    fn take_drops(&mut self, diff: &LineDiff, lines: &Range<usize>) -> Vec<DroppedHunk> {
        let hunks = diff.hunks.iter().filter(|hunk| is_overlapping(&hunk.new, lines));
        hunks.filter_map(|hunk| self.take_drop(hunk)).collect()
    }

    pub fn iter_edit_ranges(&self) -> impl Iterator<Item = LineRange> {
        self.edits.iter().map(|edit| LineRange::new(Side::New, edit.lines.clone()))
    }

    /// Opens an edit on the proposed `lines`. The range is extended to include every edit and
    /// dropped hunk that it overlaps, and the initial text has those applied.
    pub fn open_edit(
        &mut self,
        diff: &LineDiff,
        mut lines: Range<usize>,
    ) -> Result<LineRange, EditError> {
        let dropped_hunks = diff.hunks.iter().filter(|hunk| self.find_drop(hunk).is_ok());
        let replacements: Vec<_> = dropped_hunks
            .map(|hunk| (hunk.new.clone(), diff.old.slice(hunk.old.clone()).into()))
            .chain(self.edits.iter().map(|edit| (edit.lines.clone(), edit.get_replacement())))
            .filter(|(other, _)| is_overlapping(other, &lines))
            .collect();
        for (other, _) in &replacements {
            lines = lines.start.min(other.start)..lines.end.max(other.end);
        }
        let text = splice_lines(&diff.new, lines.clone(), replacements).replace("\r\n", "\n");
        if text.len() > MAX_EDIT_BYTES {
            return Err(EditError::TooLong { byte_count: text.len() });
        }
        if text.contains('\r') {
            return Err(EditError::CarriageReturn);
        }
        let sources = [text.as_str(), diff.new.slice(lines.clone()), diff.old.text()];
        let ends_with_newline = sources
            .iter()
            .find(|source| !source.is_empty())
            .is_some_and(|source| source.ends_with('\n'));
        let mut edit = LineEdit::new(&diff.new, lines.clone(), text, ends_with_newline);
        edit.covered_drops = self.take_drops(diff, &lines);
        let merged_edits = self.edits.extract_if(.., |other| is_overlapping(&other.lines, &lines));
        edit.covered_drops.extend(merged_edits.flat_map(|other| other.covered_drops));
        self.insert_edit(edit);
        Ok(LineRange::new(Side::New, lines))
    }

    fn insert_edit(&mut self, edit: LineEdit) {
        let index = self.edits.partition_point(|other| other.lines.start < edit.lines.start);
        self.edits.insert(index, edit);
    }

    fn find_edit(&self, range: LineRange) -> Option<&LineEdit> {
        self.edits.iter().find(|edit| edit.lines == range.to_range())
    }

    pub fn get_edit_text(&self, range: LineRange) -> &str {
        self.find_edit(range).map_or("", |edit| &edit.text)
    }

    /// Returns whether removing the edit at `range` could change the result.
    pub fn is_edit_modified(&self, range: LineRange) -> bool {
        self.find_edit(range)
            .is_some_and(|edit| edit.is_modified() || !edit.covered_drops.is_empty())
    }

    pub fn set_edit_text(&mut self, range: LineRange, text: String) {
        if let Some(edit) = self.edits.iter_mut().find(|edit| edit.lines == range.to_range()) {
            edit.text = text;
        }
    }

    /// Removes the edit at `range` and restores the drops that it covered.
    pub fn remove_edit(&mut self, range: LineRange) {
        let removed_edits = self.edits.extract_if(.., |edit| edit.lines == range.to_range()).next();
        removed_edits
            .into_iter()
            .flat_map(|edit| edit.covered_drops)
            .for_each(|dropped_hunk| self.insert_drop(dropped_hunk));
    }

    /// Relocates each drop and edit in `diff` by its content, since the file may have changed, and
    /// returns those that could not be relocated.
    pub fn rebase(&mut self, diff: &LineDiff) -> InvalidatedInput {
        let (previous_draft, mut invalidated_input) =
            (std::mem::take(self), InvalidatedInput::default());
        let hunk_index = LazyCell::new(|| HunkIndex::new(diff));
        // Restore covered drops too, so that they are kept if their edit cannot be relocated.
        let covered_ranges = previous_draft.edits.iter().flat_map(|edit| &edit.covered_drops);
        for dropped_hunk in previous_draft.dropped.iter().chain(covered_ranges) {
            match hunk_index
                .locate_hunk(dropped_hunk)
                .filter(|&hunk| self.is_kept(diff, DiffPart::Hunk(hunk)))
            {
                Some(hunk) => self.insert_drop(hunk_index.describe_hunk(hunk)),
                None => invalidated_input.drop_count += 1,
            }
        }
        self.set_kept(
            diff,
            DiffPart::Endings,
            !previous_draft.endings_dropped || diff.find_ending_change().is_none(),
        );
        self.set_kept(diff, DiffPart::Bom, !previous_draft.bom_dropped || !diff.has_bom_change());

        for edit in previous_draft.edits {
            let covered_ranges =
                edit.covered_drops.iter().map(|dropped_hunk| hunk_index.locate_hunk(dropped_hunk));
            let covered_ranges: Option<Vec<usize>> = covered_ranges.collect();
            let can_insert = |relocated_edit: &LineEdit| {
                covered_ranges.as_ref().is_some_and(|covered_ranges| {
                    self.can_insert_edit(diff, &relocated_edit.lines, covered_ranges)
                })
            };
            match edit.relocate(&diff.new).filter(can_insert) {
                Some(mut relocated_edit) => {
                    relocated_edit.covered_drops = self.take_drops(diff, &relocated_edit.lines);
                    self.insert_edit(relocated_edit);
                }
                None if edit.is_modified() => {
                    invalidated_input.edits.push(edit.into_detached_comment())
                }
                None => {}
            }
        }
        self.rename_dropped = previous_draft.rename_dropped;
        self.invalidated_counts = (
            previous_draft.invalidated_counts.0 + invalidated_input.drop_count,
            previous_draft.invalidated_counts.1 + invalidated_input.edits.len(),
        );
        invalidated_input
    }

    /// Returns whether the proposed `lines` contain the hunks `covered_ranges`, and overlap no other
    /// dropped hunk and no edit.
    fn can_insert_edit(
        &self,
        diff: &LineDiff,
        lines: &Range<usize>,
        covered_ranges: &[usize],
    ) -> bool {
        let allows_hunk = |(index, hunk): (usize, &Hunk)| match covered_ranges.contains(&index) {
            true => lines.start <= hunk.new.start && hunk.new.end <= lines.end,
            false => !is_overlapping(&hunk.new, lines) || self.find_drop(hunk).is_err(),
        };
        diff.hunks.iter().enumerate().all(allows_hunk)
            && !self.edits.iter().any(|other| is_overlapping(&other.lines, lines))
    }

    /// Invalidates every drop and edit, for a file that no longer has a preview.
    pub fn invalidate_all(&mut self) -> InvalidatedInput {
        let previous_draft = std::mem::take(self);
        let file_level_drops = [
            previous_draft.endings_dropped,
            previous_draft.bom_dropped,
            previous_draft.rename_dropped,
        ];
        let drop_count = previous_draft.dropped.len()
            + file_level_drops.iter().filter(|dropped_hunk| **dropped_hunk).count();
        let edits = previous_draft.edits.into_iter().filter(LineEdit::is_modified);
        let invalidated_input = InvalidatedInput {
            drop_count,
            edits: edits.map(LineEdit::into_detached_comment).collect(),
        };
        self.invalidated_counts = (
            previous_draft.invalidated_counts.0 + invalidated_input.drop_count,
            previous_draft.invalidated_counts.1 + invalidated_input.edits.len(),
        );
        invalidated_input
    }

    /// Returns the complete file content, with the drops and edits applied to `proposed_diff`.
    pub fn build_result_text(&self, proposed_diff: &Diff) -> String {
        // Drops exist only for a diff that was not coarse, so recompute it with no timeout.
        let diff = match self.has_dropped_parts() {
            true => LineDiff::without_time_limit(&proposed_diff.old_text, &proposed_diff.new_text),
            false => LineDiff::new(&proposed_diff.new_text, &proposed_diff.new_text),
        };
        let mut file_draft = self.clone();
        // An edit's text already includes its covered drops, and `diff` may have no hunks.
        file_draft.edits.iter_mut().for_each(|edit| edit.covered_drops.clear());
        if file_draft.rebase(&diff) != InvalidatedInput::default() {
            // The reviewer has not seen this draft applied to this diff, so apply no change at all.
            return proposed_diff.old_text.clone();
        }
        let applied_lines = Lines::new(diff.apply(&|part| file_draft.is_kept(&diff, part)));
        let map_line = |line: usize| {
            let hunks_above = diff.hunks.iter().take_while(|hunk| hunk.new.end <= line);
            let dropped_hunks = hunks_above.filter(|hunk| file_draft.find_drop(hunk).is_ok());
            dropped_hunks.fold(line, |line, hunk| line + hunk.old.len() - hunk.new.len())
        };
        let replacements = file_draft.edits.iter().filter(|edit| edit.is_modified()).map(|edit| {
            let start = map_line(edit.lines.start);
            let lines = start..start + edit.lines.len();
            let text = edit.get_replacement();
            let text = match applied_lines
                .detect_endings()
                .or_else(|| Lines::new(&proposed_diff.old_text).detect_endings())
            {
                Some(LineEndingStyle::All(LineEnding::CrLf)) => text.replace('\n', "\r\n").into(),
                Some(LineEndingStyle::Mixed) => {
                    restore_line_endings(applied_lines.slice(lines.clone()), &text).into()
                }
                _ => text,
            };
            (lines, text)
        });
        applied_lines.text()[..applied_lines.get_line_start(0)].to_owned()
            + &splice_lines(&applied_lines, 0..applied_lines.len(), replacements.collect())
    }
}

/// Returns `edited_text` with the line ending from `original_text` restored on each unchanged line.
fn restore_line_endings(original_text: &str, edited_text: &str) -> String {
    let diff = LineDiff::new(original_text, edited_text);
    diff.apply(&|part| part != DiffPart::Endings)
}

/// Returns `lines` of `text` with `replacements` applied. A replacement that lacks a line ending
/// gets one if another line follows it.
fn splice_lines(
    text: &Lines,
    lines: Range<usize>,
    mut replacements: Vec<(Range<usize>, Cow<str>)>,
) -> String {
    replacements.sort_unstable_by_key(|(range, _)| range.start);
    let (mut result, mut next_line) = (String::new(), lines.start);
    for (range, replacement) in replacements {
        result.extend([text.slice(next_line..range.start), &replacement]);
        if range.end < text.len() && !replacement.is_empty() && !replacement.ends_with('\n') {
            result.push_str(text.get_ending(range.end - 1).map_or("", LineEnding::as_str));
        }
        next_line = range.end;
    }
    result + text.slice(next_line..lines.end)
}

/// Returns whether two ranges overlap. Equal empty ranges, which occur only in an empty text, do.
fn is_overlapping(left: &Range<usize>, right: &Range<usize>) -> bool {
    left == right || (left.start < right.end && right.start < left.end)
}
