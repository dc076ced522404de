//! Wraps a line diff with word diffs and syntax highlighting, computed lazily for rendered lines.

use super::{LineRange, pairing::pair_lines};
use crate::highlight::{HighlightKind, LexerState, SyntaxLanguage, highlight_line};
use hitl_diff::{Change, LineDiff, Lines, diff_words};
use hitl_protocol::{Side, invisible_chars::count_invisible_chars};
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

/// A longer line is split into segments of one row each, and is not highlighted.
const MAX_UNSPLIT_LINE_BYTES: usize = 2000;
pub(super) const SEGMENT_BYTES: usize = 400;
/// The maximum number of preceding lines to lex to determine whether a line is inside a comment or
/// string.
const MAX_LOOKBACK_LINES: usize = 300;

pub struct DiffDocument {
    pub diff: LineDiff<'static>,
    language: Option<SyntaxLanguage>,
    pairings: Vec<OnceCell<Option<Vec<usize>>>>,
    /// Cached word diffs, by line index in the new text.
    word_diffs: RefCell<BTreeMap<usize, Rc<[Change]>>>,
    /// For each side, the cached lexer state at the start of each line.
    lexer_states: RefCell<[Vec<Option<LexerState>>; 2]>,
}

/// The old and new lines that are displayed in one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinePair {
    pub old: Option<usize>,
    pub new: Option<usize>,
    /// The index into [`LineDiff::changes`], or `None` if the lines are unchanged.
    pub change_index: Option<usize>,
}

impl LinePair {
    pub fn get_line(self, side: Side) -> Option<usize> {
        if side == Side::Old { self.old } else { self.new }
    }

    /// Returns the line on `side`, or the line on the opposite side if there is none.
    pub fn get_line_or_opposite(self, side: Side) -> (Side, usize) {
        match (self.old, self.new) {
            (Some(old), None) => (Side::Old, old),
            (Some(old), _) if side == Side::Old => (Side::Old, old),
            (_, new) => (Side::New, new.unwrap_or_default()),
        }
    }
}

pub(super) fn get_side_range(change: &Change, side: Side) -> Range<usize> {
    if side == Side::Old { change.old.clone() } else { change.new.clone() }
}

impl DiffDocument {
    pub fn new(old: String, new: String, path: Option<&str>) -> Self {
        let diff = LineDiff::new(old, new);
        Self {
            language: path.and_then(SyntaxLanguage::from_path),
            pairings: vec![OnceCell::new(); diff.changes.len()],
            word_diffs: RefCell::default(),
            lexer_states: RefCell::new([vec![None; diff.old.len()], vec![None; diff.new.len()]]),
            diff,
        }
    }

    pub fn get_lines(&self, side: Side) -> &Lines<'static> {
        if side == Side::Old { &self.diff.old } else { &self.diff.new }
    }

    /// Returns the index of the hunk that contains the change at `change_index`.
    pub fn find_hunk_index(&self, change_index: usize) -> usize {
        self.diff.hunks.partition_point(|hunk| hunk.changes.end <= change_index)
    }

    /// Returns the nearest line above `hunk` that starts a definition, like a `git diff` hunk
    /// header.
    pub fn find_hunk_heading(&self, hunk: usize) -> Option<&str> {
        let lines_above = (0..self.diff.hunks[hunk].new.start).rev().take(MAX_LOOKBACK_LINES);
        let starts_definition = |line: &&str| {
            line.starts_with(|first_char: char| first_char.is_ascii_alphabetic())
                && line.ends_with(['{', '(', ':'])
        };
        let line = lines_above.map(|line| self.diff.new.get_line(line)).find(starts_definition)?;
        self.language.map(|_| &line[..line.floor_char_boundary(120)])
    }

    /// Returns the range that spans the added lines of `hunk`, or its removed lines if it adds
    /// none.
    pub fn get_changed_range(&self, hunk: usize) -> LineRange {
        let changes = self.diff.get_hunk_changes(&self.diff.hunks[hunk]);
        let (first_change, last_change) = (&changes[0], &changes[changes.len() - 1]);
        match first_change.new.start..last_change.new.end {
            lines if lines.is_empty() => {
                LineRange::new(Side::Old, first_change.old.start..last_change.old.end)
            }
            lines => LineRange::new(Side::New, lines),
        }
    }

    /// Returns the lines of the new text that correspond to `range`. For a pure deletion, returns
    /// the adjacent lines.
    pub fn get_editable_lines(&self, range: LineRange) -> Range<usize> {
        if range.side == Side::New {
            return range.to_range();
        }
        let containing_change =
            self.diff.changes.iter().find(|change| change.old.contains(&range.start));
        let start = containing_change
            .map_or_else(|| self.map_to_new_line(range.start + 1) - 1, |change| change.new.start);
        match start..self.map_to_new_line(range.end) {
            lines if lines.is_empty() => {
                start.saturating_sub(1)..self.diff.new.len().min(start + 1)
            }
            lines => lines,
        }
    }

    /// Maps the start of the old `line` to the new text. A line inside a change maps to the end of
    /// that change.
    pub(super) fn map_to_new_line(&self, line: usize) -> usize {
        let changes = &self.diff.changes;
        let change_above =
            changes[..changes.partition_point(|change| change.old.start < line)].last();
        change_above.map_or(line, |change| change.new.end + line.saturating_sub(change.old.end))
    }

    pub fn has_final_newline_change(&self) -> bool {
        let (old, new) = (&self.diff.old, &self.diff.new);
        old.is_missing_final_newline() != new.is_missing_final_newline()
            && !old.is_empty()
            && !new.is_empty()
    }

    /// Returns the number of invisible characters in added lines, and the first line that has one,
    /// since that row may be outside the viewport.
    pub fn count_added_invisible_chars(&self) -> Option<(usize, usize)> {
        let is_plain = |text: &str| {
            text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~' | b'\t'))
        };
        let lines = self.diff.changes.iter().flat_map(|change| change.new.clone());
        let candidates = lines.filter(|&line| !is_plain(self.diff.new.get_line(line)));
        let counts =
            candidates.map(|line| (count_invisible_chars(self.diff.new.get_line(line)), line));
        counts
            .filter(|(count, _)| *count > 0)
            .reduce(|(sum, first_index), (count, _)| (sum + count, first_index))
    }

    /// Returns the 75th percentile of the byte lengths of the first changed lines.
    pub fn estimate_line_length(&self) -> usize {
        const SAMPLE_LINE_COUNT: usize = 100;
        let lengths = [Side::Old, Side::New].into_iter().flat_map(|side| {
            let lines =
                self.diff.changes.iter().flat_map(move |change| get_side_range(change, side));
            lines.take(SAMPLE_LINE_COUNT).map(move |line| self.get_lines(side).get_line(line).len())
        });
        let mut lengths: Vec<usize> = lengths.collect();
        lengths.sort_unstable();
        lengths.get(lengths.len() * 3 / 4).copied().unwrap_or(0)
    }

    /// Returns the number of characters on the longer side of a row.
    pub fn count_row_chars(&self, pair: LinePair, segment: usize) -> usize {
        let count_chars = |side| {
            let line = pair.get_line(side)?;
            Some(
                self.get_lines(side).get_line(line)[self.get_segment_range(side, line, segment)?]
                    .chars()
                    .count(),
            )
        };
        count_chars(Side::Old).max(count_chars(Side::New)).unwrap_or(0)
    }

    /// Returns the lines in row `row_offset` of a change in the side-by-side layout.
    pub(super) fn get_line_pair(&self, change_index: usize, row_offset: usize) -> LinePair {
        let find_line = |side| {
            let lines = get_side_range(&self.diff.changes[change_index], side);
            match self.get_row_offsets(change_index, side) {
                Some(row_offsets) => {
                    Some(lines.start + row_offsets.binary_search(&row_offset).ok()?)
                }
                None => (row_offset < lines.len()).then_some(lines.start + row_offset),
            }
        };
        LinePair {
            old: find_line(Side::Old),
            new: find_line(Side::New),
            change_index: Some(change_index),
        }
    }

    /// Returns the row offset of a changed `line` within its change.
    pub(super) fn find_row_offset(&self, change_index: usize, side: Side, line: usize) -> usize {
        let position = line - get_side_range(&self.diff.changes[change_index], side).start;
        self.get_row_offsets(change_index, side)
            .map_or(position, |row_offsets| row_offsets[position])
    }

    /// Returns the row offset of each line on `side`, or `None` if the lines occupy the first rows.
    fn get_row_offsets(&self, index: usize, side: Side) -> Option<&[usize]> {
        let change = &self.diff.changes[index];
        let row_offsets = self.pairings[index].get_or_init(|| pair_lines(&self.diff, change));
        row_offsets
            .as_deref()
            .filter(|row_offsets| row_offsets.len() == get_side_range(change, side).len())
    }

    /// Returns the changed byte ranges of a changed line, or none if the paired lines have too
    /// little in common.
    pub(super) fn get_changed_words(
        &self,
        change_index: usize,
        side: Side,
        line: usize,
    ) -> Rc<[Change]> {
        let pair = self.get_line_pair(change_index, self.find_row_offset(change_index, side, line));
        let (Some(old), Some(new)) = (pair.old, pair.new) else { return Rc::default() };
        let compute_word_diff = || {
            let (old, new) = (self.diff.old.get_line(old), self.diff.new.get_line(new));
            let words = diff_words(old, new);
            let removed_length: usize = words.iter().map(|word| word.old.len()).sum();
            let added_length: usize = words.iter().map(|word| word.new.len()).sum();
            let min_len = old.trim_ascii_start().len().min(new.trim_ascii_start().len());
            let unchanged_len = (old.trim_ascii_start().len().saturating_sub(removed_length))
                .max(new.trim_ascii_start().len().saturating_sub(added_length));
            if unchanged_len * 5 >= min_len * 2 { words.into() } else { Rc::default() }
        };
        self.word_diffs.borrow_mut().entry(new).or_insert_with(compute_word_diff).clone()
    }

    pub(super) fn iter_long_lines(&self, side: Side) -> impl Iterator<Item = usize> {
        let lines = self.get_lines(side);
        let is_long = |&line: &usize| {
            lines.get_line_start(line + 1) - lines.get_line_start(line) > MAX_UNSPLIT_LINE_BYTES
        };
        (0..lines.len()).filter(is_long)
    }

    pub(super) fn count_segments(&self, side: Side, line: usize) -> usize {
        let length = self.get_lines(side).get_line(line).len();
        if length > MAX_UNSPLIT_LINE_BYTES { length.div_ceil(SEGMENT_BYTES) } else { 1 }
    }

    /// Returns the byte range of `segment` within `line`, or `None` if the line has fewer segments.
    pub(super) fn get_segment_range(
        &self,
        side: Side,
        line: usize,
        segment: usize,
    ) -> Option<Range<usize>> {
        let text = self.get_lines(side).get_line(line);
        let get_boundary = |segment: usize| text.floor_char_boundary(segment * SEGMENT_BYTES);
        match self.count_segments(side, line) {
            count if segment >= count => None,
            1 => Some(0..text.len()),
            _ => Some(get_boundary(segment)..get_boundary(segment + 1)),
        }
    }

    pub(super) fn highlight(
        &self,
        side: Side,
        line: usize,
        on_span: &mut dyn FnMut(Range<usize>, HighlightKind),
    ) {
        let Some(language) = self.language else { return };
        let lines = self.get_lines(side);
        let lexer_states = &mut self.lexer_states.borrow_mut()[usize::from(side == Side::New)];
        let lex = |state, line, on_span: &mut dyn FnMut(Range<usize>, HighlightKind)| match lines
            .get_line(line)
        {
            text if text.len() > MAX_UNSPLIT_LINE_BYTES => state,
            text => highlight_line(language, state, text, on_span),
        };
        let iter_preceding = || (line.saturating_sub(MAX_LOOKBACK_LINES)..=line).rev();
        // If no nearby state is cached, start at an unindented line after a blank line, which is
        // unlikely to be inside a comment or string.
        let is_likely_top_level = |&index: &usize| {
            lines.get_line(index - 1).is_empty()
                && lines.get_line(index).starts_with(|first_char| first_char > ' ')
        };
        let cached_line =
            iter_preceding().find(|&index| index == 0 || lexer_states[index].is_some());
        let start_line =
            cached_line.or_else(|| iter_preceding().find(is_likely_top_level)).unwrap_or(line);
        let mut state = lexer_states[start_line].unwrap_or_default();
        for (index, cached_state) in (start_line..).zip(&mut lexer_states[start_line..line]) {
            *cached_state = Some(state);
            state = lex(state, index, &mut |_, _| ());
        }
        lexer_states[line] = Some(state);
        lex(state, line, on_span);
    }
}
