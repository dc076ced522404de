//! Implements plan review: comments, keyboard selection, the outline and version comparison.

mod comments;
mod compare;
mod cursor;
mod outline;
#[cfg(test)]
mod tests;

pub use comments::{
    build_decision, create_comment, get_effective_kind, is_complete, locate_comment,
    rebase_comments,
};
pub use compare::{Comparison, PassageStatus};
pub use cursor::{CursorMove, Unit, find_first_passage, move_selection};
pub use outline::Outline;
