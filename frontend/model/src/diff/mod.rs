//! Lays out and renders a diff, and tracks the reviewer's drops, edits and comments on it.

mod comments;
mod document;
mod dropped;
mod edit;
mod file_draft;
mod layout;
mod line_range;
mod pairing;
mod path;
mod quote;
mod row_html;
mod search;
#[cfg(test)]
mod tests;

pub use comments::FileComments;
pub use document::{DiffDocument, LinePair};
pub use file_draft::{EditError, FileDraft, find_reviewable_diff};
pub use layout::{Fold, InlineEditor, LayoutOptions, Row, RowLayout};
pub use line_range::LineRange;
pub use path::is_path_redirected;
pub use row_html::{RowRenderer, get_side_name};
pub use search::{Search, SearchMatch};
