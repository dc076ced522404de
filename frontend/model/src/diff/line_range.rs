//! Defines a range of lines on one side of a diff.

use hitl_protocol::Side;
use std::ops::Range;

/// A half-open range of zero-based line indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineRange {
    pub side: Side,
    pub start: usize,
    pub end: usize,
}

impl LineRange {
    pub fn new(side: Side, lines: Range<usize>) -> Self {
        Self { side, start: lines.start, end: lines.end }
    }

    pub fn to_range(self) -> Range<usize> {
        self.start..self.end
    }
}
