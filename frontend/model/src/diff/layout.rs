//! Lays out a diff as rows. Consecutive rows are stored as runs, so the cost does not depend on the
//! number of lines.

use super::document::{SEGMENT_BYTES, get_side_range};
use super::{DiffDocument, LinePair, LineRange};
use hitl_diff::Change;
use hitl_protocol::Side;
use std::ops::Range;

/// A line with more segments than this has its unchanged segments folded.
const MAX_UNFOLDED_SEGMENTS: usize = 12;
/// The maximum number of changed lines to fold, since folding requires an eager word diff.
const MAX_FOLDED_LINES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Row {
    /// A row for folded lines, a hunk header, or both.
    Separator {
        fold: Option<Fold>,
        hunk: Option<usize>,
    },
    Line {
        pair: LinePair,
        segment: usize,
    },
    /// Folded unchanged segments of a very long line.
    FoldedSegments {
        pair: LinePair,
        segment: usize,
        count: usize,
    },
    Editor(InlineEditor),
}

/// A range of unchanged lines that is not rendered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fold {
    pub old: usize,
    pub new: usize,
    pub count: usize,
}

/// An editor that is rendered below the last line of its range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InlineEditor {
    Comment(LineRange),
    Edit(LineRange),
}

impl InlineEditor {
    pub fn get_range(self) -> LineRange {
        let (Self::Comment(range) | Self::Edit(range)) = self;
        range
    }
}

/// The inputs other than the diff that determine the rows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LayoutOptions {
    pub is_split: bool,
    pub show_hunk_headers: bool,
    /// Lines of the new text that are rendered even though they are outside every hunk.
    pub expanded_ranges: Vec<Range<usize>>,
    /// Very long lines whose segments are all rendered.
    pub expanded_lines: Vec<(Side, usize)>,
    pub editors: Vec<InlineEditor>,
}

#[derive(Default)]
pub struct RowLayout {
    /// Each block with the index of its first row.
    blocks: Vec<(usize, Block)>,
    len: usize,
}

enum Block {
    Single(Row),
    Lines(Run, Range<usize>),
    Segments(LinePair, Range<usize>),
}

/// Consecutive lines of one kind. Their rows are addressed by offset from the start of the run.
#[derive(Clone, Copy)]
enum Run {
    Unchanged { old: usize, new: usize },
    BothSides { change: usize },
    OneSide { change: usize, side: Side },
}

impl Run {
    fn get_pair(self, document: &DiffDocument, row_offset: usize) -> LinePair {
        match self {
            Self::Unchanged { old, new } => LinePair {
                old: Some(old + row_offset),
                new: Some(new + row_offset),
                change_index: None,
            },
            Self::BothSides { change } => document.get_line_pair(change, row_offset),
            Self::OneSide { change, side } => {
                let line = get_side_range(&document.diff.changes[change], side).start + row_offset;
                let get_line_on_side = |target_side| (side == target_side).then_some(line);
                LinePair {
                    old: get_line_on_side(Side::Old),
                    new: get_line_on_side(Side::New),
                    change_index: Some(change),
                }
            }
        }
    }

    /// Returns the lines of this run on `side`. `count` is the length of an unchanged run.
    fn get_lines(self, document: &DiffDocument, side: Side, count: usize) -> Range<usize> {
        match self {
            Self::Unchanged { old, .. } if side == Side::Old => old..old + count,
            Self::Unchanged { new, .. } => new..new + count,
            Self::OneSide { side: run_side, .. } if run_side != side => 0..0,
            Self::BothSides { change } | Self::OneSide { change, .. } => {
                get_side_range(&document.diff.changes[change], side)
            }
        }
    }

    fn find_row_offset(
        self,
        document: &DiffDocument,
        side: Side,
        line: usize,
        count: usize,
    ) -> Option<usize> {
        let lines = self.get_lines(document, side, count);
        lines.contains(&line).then(|| match self {
            Self::BothSides { change } => document.find_row_offset(change, side, line),
            _ => line - lines.start,
        })
    }
}

impl RowLayout {
    pub fn new(document: &DiffDocument, options: &LayoutOptions) -> Self {
        LayoutBuilder::new(document, options).build()
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn get_row(&self, document: &DiffDocument, index: usize) -> Row {
        let (first_row, block) =
            &self.blocks[self.blocks.partition_point(|(first_row, _)| *first_row <= index) - 1];
        match block {
            Block::Single(row) => *row,
            Block::Lines(run, row_offsets) => Row::Line {
                pair: run.get_pair(document, row_offsets.start + index - first_row),
                segment: 0,
            },
            Block::Segments(pair, segments) => {
                Row::Line { pair: *pair, segment: segments.start + index - first_row }
            }
        }
    }

    /// Returns the index of the row that displays `byte` of `line`, or of the fold that contains
    /// it.
    pub fn find_byte_row(
        &self,
        document: &DiffDocument,
        side: Side,
        line: usize,
        byte: usize,
    ) -> Option<usize> {
        let segment = (byte / SEGMENT_BYTES).min(document.count_segments(side, line) - 1);
        self.blocks.iter().find_map(|(first_row, block)| match *block {
            Block::Lines(run, ref row_offsets) => {
                let row_offset = run.find_row_offset(document, side, line, row_offsets.end)?;
                row_offsets
                    .contains(&row_offset)
                    .then(|| first_row + row_offset - row_offsets.start)
            }
            Block::Segments(pair, ref segments) if pair.get_line(side) == Some(line) => {
                segments.contains(&segment).then(|| first_row + segment - segments.start)
            }
            Block::Single(Row::FoldedSegments { pair, segment: first_segment, count })
                if pair.get_line(side) == Some(line) =>
            {
                (first_segment..first_segment + count).contains(&segment).then_some(*first_row)
            }
            Block::Single(Row::Separator { fold: Some(Fold { old, new, count }), .. }) => {
                Run::Unchanged { old, new }
                    .find_row_offset(document, side, line, count)
                    .map(|_| *first_row)
            }
            _ => None,
        })
    }

    /// Returns the index of `row`, which is from another layout of the same diff, or of the row
    /// that now contains its line.
    pub fn find_row(&self, document: &DiffDocument, row: Row) -> Option<usize> {
        let exact_match = self
            .blocks
            .iter()
            .find(|(_, block)| matches!(block, Block::Single(single) if *single == row));
        let (side, line, segment) = match row {
            _ if exact_match.is_some() => return exact_match.map(|(first_row, _)| *first_row),
            Row::Line { pair, segment } | Row::FoldedSegments { pair, segment, .. } => {
                let is_in_new_line =
                    pair.new.is_some_and(|line| segment < document.count_segments(Side::New, line));
                let (side, line) =
                    pair.get_line_or_opposite(if is_in_new_line { Side::New } else { Side::Old });
                (side, line, segment)
            }
            Row::Separator { fold: Some(fold), .. } => (Side::New, fold.new, 0),
            Row::Separator { hunk, .. } => return self.find_hunk_row(document, hunk?),
            Row::Editor(editor) => {
                (editor.get_range().side, editor.get_range().end.checked_sub(1)?, 0)
            }
        };
        self.find_byte_row(document, side, line, segment * SEGMENT_BYTES)
    }

    /// Returns the index of the row with the first changed line of `hunk`.
    pub fn find_hunk_row(&self, document: &DiffDocument, hunk: usize) -> Option<usize> {
        let target_change = document.diff.hunks.get(hunk)?.changes.start;
        let starts_hunk = |block: &Block| match block {
            Block::Lines(Run::BothSides { change } | Run::OneSide { change, .. }, _) => {
                *change == target_change
            }
            Block::Segments(pair, _) => pair.change_index == Some(target_change),
            _ => false,
        };
        self.blocks.iter().find(|(_, block)| starts_hunk(block)).map(|(first_row, _)| *first_row)
    }

    /// Returns the hunk that contains the row at `index`, or else the next hunk below it.
    pub fn find_nearest_hunk(&self, document: &DiffDocument, index: usize) -> usize {
        let find_hunk_at = |side, line| {
            let get_end = |hunk: &hitl_diff::Hunk| {
                if side == Side::Old { hunk.old.end } else { hunk.new.end }
            };
            document.diff.hunks.partition_point(|hunk| get_end(hunk) <= line)
        };
        match self.get_row(document, index) {
            Row::Separator { fold: Some(fold), .. } => find_hunk_at(Side::New, fold.new),
            Row::Separator { hunk, .. } => hunk.unwrap_or_default(),
            Row::Line { pair, .. } | Row::FoldedSegments { pair, .. } => {
                let (side, line) = pair.get_line_or_opposite(Side::New);
                find_hunk_at(side, line)
            }
            Row::Editor(editor) => {
                find_hunk_at(editor.get_range().side, editor.get_range().end.saturating_sub(1))
            }
        }
    }
}

struct LayoutBuilder<'a> {
    document: &'a DiffDocument,
    options: &'a LayoutOptions,
    layout: RowLayout,
    /// For each side, the sorted lines that need extra rows, for segments or editors.
    multi_row_lines: [(Side, Vec<usize>); 2],
    /// Sorted by start line.
    expanded_ranges: Vec<Range<usize>>,
    folded_line_count: usize,
}

impl<'a> LayoutBuilder<'a> {
    fn new(document: &'a DiffDocument, options: &'a LayoutOptions) -> Self {
        let iter_ranges = || options.editors.iter().map(|editor| editor.get_range());
        let multi_row_lines = [Side::Old, Side::New].map(|side| {
            let editor_ranges = iter_ranges().filter(|range| range.side == side && range.end > 0);
            let mut lines: Vec<usize> = editor_ranges.map(|range| range.end - 1).collect();
            lines.extend(document.iter_long_lines(side));
            lines.sort_unstable();
            (side, lines)
        });
        let mut expanded_ranges = options.expanded_ranges.clone();
        expanded_ranges.extend(iter_ranges().map(|range| match range.side {
            Side::New => range.to_range(),
            Side::Old => document.map_to_new_line(range.start)..document.map_to_new_line(range.end),
        }));
        expanded_ranges.sort_unstable_by_key(|lines| lines.start);
        Self {
            document,
            options,
            layout: RowLayout::default(),
            multi_row_lines,
            expanded_ranges,
            folded_line_count: 0,
        }
    }

    fn build(mut self) -> RowLayout {
        let diff = &self.document.diff;
        let (mut old, mut new) = (0, 0);
        for (hunk_index, hunk) in diff.hunks.iter().enumerate() {
            self.push_gap(old, new..hunk.new.start);
            if self.options.show_hunk_headers {
                match self.layout.blocks.last_mut() {
                    Some((_, Block::Single(Row::Separator { hunk, .. }))) => {
                        *hunk = Some(hunk_index)
                    }
                    _ => self.push_block(Block::Single(Row::Separator {
                        fold: None,
                        hunk: Some(hunk_index),
                    })),
                }
            }
            (old, new) = (hunk.old.start, hunk.new.start);
            for change in hunk.changes.clone() {
                let Change { old: removed, new: added } = &diff.changes[change];
                self.push_run(Run::Unchanged { old, new }, removed.start - old);
                if self.options.is_split {
                    self.push_run(Run::BothSides { change }, removed.len().max(added.len()));
                } else {
                    self.push_run(Run::OneSide { change, side: Side::Old }, removed.len());
                    self.push_run(Run::OneSide { change, side: Side::New }, added.len());
                }
                (old, new) = (removed.end, added.end);
            }
            self.push_run(Run::Unchanged { old, new }, hunk.old.end - old);
            (old, new) = (hunk.old.end, hunk.new.end);
        }
        self.push_gap(old, new..diff.new.len());
        // An empty text has no line to attach an editor to.
        self.push_editors(&|range| range.end == 0);
        self.layout
    }

    /// Appends the unchanged `lines` between two hunks, folded unless they are expanded.
    fn push_gap(&mut self, old_start: usize, lines: Range<usize>) {
        let to_old_line = |new: usize| old_start + new - lines.start;
        let mut next_line = lines.start;
        for index in 0..=self.expanded_ranges.len() {
            let expanded_range =
                self.expanded_ranges.get(index).cloned().unwrap_or(lines.end..lines.end);
            let (start, end) = (
                expanded_range.start.clamp(next_line, lines.end),
                expanded_range.end.clamp(next_line, lines.end),
            );
            if start == end && start < lines.end {
                continue;
            }
            // Folding a single line would not save a row.
            if start - next_line > 1 {
                let fold = Some(Fold {
                    old: to_old_line(next_line),
                    new: next_line,
                    count: start - next_line,
                });
                self.push_block(Block::Single(Row::Separator { fold, hunk: None }));
                next_line = start;
            }
            self.push_run(
                Run::Unchanged { old: to_old_line(next_line), new: next_line },
                end - next_line,
            );
            next_line = end;
        }
    }

    fn push_run(&mut self, run: Run, count: usize) {
        let mut row_offsets = vec![count];
        for (side, multi_row_lines) in &self.multi_row_lines {
            let lines = run.get_lines(self.document, *side, count);
            let remaining_lines = multi_row_lines
                [multi_row_lines.partition_point(|&line| line < lines.start)..]
                .iter();
            row_offsets.extend(
                remaining_lines
                    .map_while(|&line| run.find_row_offset(self.document, *side, line, count)),
            );
        }
        row_offsets.sort_unstable();
        row_offsets.dedup();
        let mut next_offset = 0;
        for row_offset in row_offsets {
            self.push_block(Block::Lines(run, next_offset..row_offset));
            next_offset = row_offset + 1;
            if row_offset < count {
                let pair = run.get_pair(self.document, row_offset);
                self.push_segments(pair);
                self.push_editors(&|range| {
                    pair.get_line(range.side).is_some_and(|line| line + 1 == range.end)
                });
            }
        }
    }

    fn push_editors(&mut self, predicate: &dyn Fn(LineRange) -> bool) {
        for &editor in self.options.editors.iter().filter(|editor| predicate(editor.get_range())) {
            self.push_block(Block::Single(Row::Editor(editor)));
        }
    }

    fn push_segments(&mut self, pair: LinePair) {
        let iter_sides = || {
            [Side::Old, Side::New].into_iter().filter_map(|side| Some((side, pair.get_line(side)?)))
        };
        let counts = iter_sides().map(|(side, line)| self.document.count_segments(side, line));
        let count = counts.max().unwrap_or(1);
        let is_expanded = iter_sides().any(|line| self.options.expanded_lines.contains(&line));
        let mut visibility = vec![true; count];
        if count > MAX_UNFOLDED_SEGMENTS && !is_expanded {
            match pair.change_index {
                None => visibility[1..].fill(false),
                Some(change) if self.folded_line_count < MAX_FOLDED_LINES => {
                    self.folded_line_count += 1;
                    let (side, line) = pair.get_line_or_opposite(Side::New);
                    let words = self.document.get_changed_words(change, side, line);
                    visibility.fill(words.is_empty());
                    for bytes in iter_sides().flat_map(|(side, _)| {
                        words.iter().map(move |word| get_side_range(word, side))
                    }) {
                        let last_segment = (bytes.end / SEGMENT_BYTES).min(count - 1);
                        visibility[(bytes.start / SEGMENT_BYTES).min(last_segment)..=last_segment]
                            .fill(true);
                    }
                }
                Some(_) => {}
            }
        }
        let mut segment = 0;
        for group in visibility.chunk_by(|left, right| left == right) {
            let count = group.len();
            self.push_block(match group[0] {
                true => Block::Segments(pair, segment..segment + count),
                false => Block::Single(Row::FoldedSegments { pair, segment, count }),
            });
            segment += count;
        }
    }

    fn push_block(&mut self, block: Block) {
        let row_count = match &block {
            Block::Single(_) => 1,
            Block::Lines(_, range) | Block::Segments(_, range) => range.len(),
        };
        if row_count > 0 {
            self.layout.blocks.push((self.layout.len, block));
            self.layout.len += row_count;
        }
    }
}
