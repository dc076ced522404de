//! Builds the text that results from applying a subset of a diff.

use crate::{BOM, LineDiff, LineEndingStyle, Lines};
use std::ops::Range;

/// A part of a diff that can be applied independently of the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiffPart {
    /// An index into [`LineDiff::hunks`].
    Hunk(usize),
    /// The change of line endings.
    Endings,
    /// The byte order mark that was added or removed.
    Bom,
}

impl LineDiff<'_> {
    /// Returns the old text with every part for which `is_kept` returns true applied. Keeping all
    /// parts returns the new text and keeping none returns the old text, byte for byte.
    pub fn apply(&self, is_kept: &dyn Fn(DiffPart) -> bool) -> String {
        let mut text = String::with_capacity(self.new.text().len());
        if self.get_side(is_kept(DiffPart::Bom)).has_bom() {
            text.push_str(BOM);
        }
        let use_new_endings = is_kept(DiffPart::Endings);
        // If the diff changes line endings, normalize them so that the result never mixes LF and
        // CRLF.
        let ending = match self.get_side(use_new_endings).detect_endings() {
            Some(LineEndingStyle::All(ending)) if self.find_ending_change().is_some() => {
                Some(ending)
            }
            _ => None,
        };
        let mut push_lines = |is_new: bool, old_range: Range<usize>, new_range: Range<usize>| {
            let (lines, range) =
                (self.get_side(is_new), if is_new { new_range } else { old_range });
            let Some(ending) = ending else { return text.push_str(lines.slice(range)) };
            for line in range {
                text.push_str(lines.get_line(line));
                text.push_str(lines.get_ending(line).map_or("", |_| ending.as_str()));
            }
        };
        for (hunk_index, hunk) in self.hunks.iter().enumerate() {
            let is_hunk_kept = is_kept(DiffPart::Hunk(hunk_index));
            for index in hunk.changes.clone() {
                let (unchanged_lines, change) =
                    (self.get_unchanged_lines_before(index), self.changes[index].clone());
                push_lines(use_new_endings, unchanged_lines.old, unchanged_lines.new);
                push_lines(is_hunk_kept, change.old, change.new);
            }
        }
        let trailing = self.get_unchanged_lines_before(self.changes.len());
        push_lines(use_new_endings, trailing.old, trailing.new);
        text
    }

    fn get_side(&self, is_new: bool) -> &Lines<'_> {
        if is_new { &self.new } else { &self.old }
    }
}
