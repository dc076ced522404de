//! Implements the page's state and logic without the DOM, so that it can be tested natively.

pub mod anchor;
pub mod clock;
pub mod diff;
pub mod draft;
mod draft_comment;
pub mod error;
pub mod field;
pub mod highlight;
pub mod inbox;
pub mod locale;
pub mod markdown;
pub mod plan;
pub mod queue;
mod rebase;
pub mod request_kind;
pub mod rule;
