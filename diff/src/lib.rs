//! Computes line and word diffs, groups changes into hunks, and applies selected hunks.
//!
//! Results are ranges into the two inputs, never copies. Indices are zero-based.

mod apply;
mod line_diff;
mod lines;
mod slide;
mod tokens;
mod unified;
mod words;

pub use apply::DiffPart;
pub use line_diff::{CONTEXT_LINES, EndingChange, Hunk, LineDiff};
pub use lines::{BOM, LineEnding, LineEndingStyle, Lines};
pub use tokens::{Change, TokenDiff, diff_tokens};
pub use words::{diff_words, split_words};
