//! Selects the headings that a plan's outline lists.

use crate::markdown::{Document, Heading};
use std::ops::Range;

/// The maximum number of headings listed at once. More would be slow to render and hard to scan.
const MAX_ROWS: usize = 120;
const MAX_LEVELS: u8 = 3;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    /// Levels are normalized so that the top level is 0.
    pub headings: Vec<Heading>,
}

impl Outline {
    pub fn new(document: &Document) -> Self {
        let mut headings = document.collect_headings();
        let get_level = |heading: &Heading| heading.level;
        // Skip the first heading: if it is above all the others, it is the title and not a level.
        let top_level = headings.iter().skip(1).map(get_level).min().unwrap_or(1);
        headings
            .retain(|heading| heading.level < top_level + MAX_LEVELS && !heading.text.is_empty());
        for heading in &mut headings {
            heading.level = heading.level.saturating_sub(top_level);
        }
        Self { headings }
    }

    /// Returns the index of the heading whose section contains `offset`.
    pub fn find_section_index(&self, offset: usize) -> usize {
        self.headings.partition_point(|heading| heading.offset <= offset).saturating_sub(1)
    }

    /// Returns the indices of the headings to list while `section` is displayed. The range moves in
    /// steps of `MAX_ROWS / 3`, not with every section.
    pub fn get_visible_range(&self, section: usize) -> Range<usize> {
        let stride = MAX_ROWS / 3;
        let start = (section / stride).saturating_sub(1) * stride;
        let end = self.headings.len().min(start + MAX_ROWS);
        end.saturating_sub(MAX_ROWS)..end
    }
}
