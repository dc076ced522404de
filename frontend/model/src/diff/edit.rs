//! Represents the reviewer's replacement for a range of proposed lines.

use super::dropped::DroppedHunk;
use super::quote::{anchor_lines, locate_lines, quote_lines};
use super::{LineRange, comments::set_comment_range};
use crate::anchor::{Anchor, compute_digest};
use hitl_diff::{CONTEXT_LINES, Lines};
use hitl_protocol::{Comment, CommentKind, Side};
use serde::{Deserialize, Serialize};
use std::{borrow::Cow, ops::Range};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LineEdit {
    pub lines: Range<usize>,
    /// The replacement text with LF line endings, as a textarea holds it.
    pub text: String,
    /// The dropped hunks whose old text was the editor's initial content. Removing the edit drops
    /// them again.
    #[serde(default)]
    pub covered_drops: Vec<DroppedHunk>,
    /// Whether the initial text ended with a newline. Drafts of earlier releases lack this field,
    /// `quote` and `anchor` until they are relocated.
    ends_with_newline: Option<bool>,
    quote: Option<String>,
    anchor: Option<Anchor>,
    /// The digest of the context of `lines`, and the digest of their proposed text.
    digests: (u64, u64),
}

impl LineEdit {
    pub fn new(
        proposed_lines: &Lines,
        lines: Range<usize>,
        text: String,
        ends_with_newline: bool,
    ) -> Self {
        Self {
            text,
            covered_drops: Vec::new(),
            ends_with_newline: Some(ends_with_newline),
            quote: Some(quote_lines(proposed_lines, lines.clone())),
            anchor: anchor_lines(proposed_lines, lines.clone()),
            digests: digest_lines(proposed_lines, lines.clone()),
            lines,
        }
    }

    /// Returns the text to write. A textarea does not display a final newline, so the original one
    /// is restored if the reviewer's text lacks it.
    pub fn get_replacement(&self) -> Cow<'_, str> {
        let is_missing_newline = !self.text.is_empty() && !self.text.ends_with('\n');
        match is_missing_newline && self.ends_with_newline == Some(true) {
            true => format!("{}\n", self.text).into(),
            false => self.text.as_str().into(),
        }
    }

    pub fn is_modified(&self) -> bool {
        compute_digest(&[&self.get_replacement()]) != self.digests.1
    }

    /// Returns this edit moved to the same content in a changed `proposed_lines` text, without its
    /// covered drops.
    pub fn relocate(&self, proposed_lines: &Lines) -> Option<Self> {
        let lines = match &self.quote {
            Some(quote) => {
                locate_lines(proposed_lines, self.lines.clone(), quote, self.anchor.as_ref())?
            }
            None => Some(self.lines.clone()).filter(|lines| {
                lines.end <= proposed_lines.len()
                    && digest_lines(proposed_lines, lines.clone()) == self.digests
            })?,
        };
        let ends_with_newline =
            self.ends_with_newline.unwrap_or(proposed_lines.slice(lines.clone()).ends_with('\n'));
        let relocated_edit = Self::new(proposed_lines, lines, self.text.clone(), ends_with_newline);
        // A long quote is truncated, so the lines may differ after it.
        (relocated_edit.digests.1 == self.digests.1).then_some(relocated_edit)
    }

    /// Converts an edit that cannot be relocated into a detached comment with no `path`.
    pub fn into_detached_comment(self) -> Comment {
        let mut comment = Comment {
            kind: if self.text.is_empty() { CommentKind::Strike } else { CommentKind::Replace },
            quote: self.quote.unwrap_or_default(),
            text: self.text,
            detached: true,
            ..Comment::default()
        };
        set_comment_range(&mut comment, LineRange::new(Side::New, self.lines));
        comment
    }
}

fn digest_lines(text: &Lines, lines: Range<usize>) -> (u64, u64) {
    let text_above = text.slice(lines.start.saturating_sub(CONTEXT_LINES)..lines.start);
    let text_below = text.slice(lines.end..text.len().min(lines.end + CONTEXT_LINES));
    (
        compute_digest(&[text_above, text_below]),
        compute_digest(&[&text.slice(lines).replace("\r\n", "\n")]),
    )
}
