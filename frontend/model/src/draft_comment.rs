//! Defines a comment as a draft stores it, for both files and plans.

use crate::anchor::Anchor;
use hitl_protocol::Comment;
use serde::{Deserialize, Serialize};
use std::ops::{Deref, DerefMut};

/// A comment with the anchor that relocates its quote. The anchor is never sent to the host.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DraftComment {
    #[serde(flatten)]
    pub comment: Comment,
    /// Absent if the comment is detached, or was stored by an earlier release.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anchor: Option<Anchor>,
}

impl DraftComment {
    pub fn detach(&mut self) {
        (self.comment.detached, self.anchor) = (true, None);
    }
}

impl From<Comment> for DraftComment {
    fn from(comment: Comment) -> Self {
        Self { comment, anchor: None }
    }
}

impl Deref for DraftComment {
    type Target = Comment;

    fn deref(&self) -> &Comment {
        &self.comment
    }
}

impl DerefMut for DraftComment {
    fn deref_mut(&mut self) -> &mut Comment {
        &mut self.comment
    }
}
