//! Reads and updates the comments on one file within a draft's comment list.

use super::quote::{anchor_lines, locate_lines, quote_lines};
use super::{DiffDocument, LineRange};
use crate::draft_comment::DraftComment;
use hitl_protocol::{Comment, CommentKind};

/// An accessor for the comments on one file. A line range has at most one comment, and a detached
/// comment has no range.
#[derive(Clone, Copy)]
pub struct FileComments<'a> {
    pub path: &'a str,
    pub document: &'a DiffDocument,
}

impl FileComments<'_> {
    pub fn list_ranges(self, comments: &[DraftComment]) -> Vec<LineRange> {
        let file_ranges = comments
            .iter()
            .filter(|comment| self.is_on_file(comment))
            .map(|comment| get_comment_range(comment));
        file_ranges.filter(|range| range.end <= self.document.get_lines(range.side).len()).collect()
    }

    pub fn get_text(self, comments: &[DraftComment], range: LineRange) -> String {
        self.find_comment_index(comments, range)
            .map(|index| comments[index].text.clone())
            .unwrap_or_default()
    }

    /// Sets the text of the comment on `range`. An empty `text` removes the comment.
    pub fn set_text(self, comments: &mut Vec<DraftComment>, range: LineRange, text: String) {
        match self.find_comment_index(comments, range) {
            Some(index) if text.is_empty() => drop(comments.remove(index)),
            Some(index) => comments[index].text = text,
            None if text.is_empty() => {}
            None => {
                let lines = self.document.get_lines(range.side);
                let quote = quote_lines(lines, range.to_range());
                let mut comment =
                    Comment { path: Some(self.path.into()), quote, text, ..Comment::default() };
                set_comment_range(&mut comment, range);
                comments
                    .push(DraftComment { comment, anchor: anchor_lines(lines, range.to_range()) });
            }
        }
    }

    /// Moves each comment to the current position of its quote, or detaches it if that is not
    /// found.
    pub fn rebase(self, comments: &mut Vec<DraftComment>) {
        for mut comment in std::mem::take(comments) {
            if self.is_on_file(&comment) {
                let range = self.locate_comment(&comment);
                match range.filter(|range| self.find_comment_index(comments, *range).is_none()) {
                    Some(range) => {
                        set_comment_range(&mut comment, range);
                        comment.anchor =
                            anchor_lines(self.document.get_lines(range.side), range.to_range());
                    }
                    None => comment.detach(),
                }
            }
            comments.push(comment);
        }
    }

    fn locate_comment(self, comment: &DraftComment) -> Option<LineRange> {
        // Earlier releases stored an invalidated edit as a `Replace` comment with no quote.
        let previous_range =
            (comment.kind == CommentKind::Comment).then(|| get_comment_range(comment))?;
        let lines = self.document.get_lines(previous_range.side);
        let located_range = locate_lines(
            lines,
            previous_range.to_range(),
            &comment.quote,
            comment.anchor.as_ref(),
        )?;
        Some(LineRange::new(previous_range.side, located_range))
    }

    fn is_on_file(self, comment: &Comment) -> bool {
        !comment.detached && comment.path.as_deref() == Some(self.path)
    }

    fn find_comment_index(self, comments: &[DraftComment], range: LineRange) -> Option<usize> {
        comments
            .iter()
            .position(|comment| self.is_on_file(comment) && get_comment_range(comment) == range)
    }
}

fn get_comment_range(comment: &Comment) -> LineRange {
    let first_line = comment.line.max(1);
    let last_line = comment.end_line.unwrap_or(first_line).max(first_line);
    LineRange::new(comment.side, first_line as usize - 1..last_line as usize)
}

pub(super) fn set_comment_range(comment: &mut Comment, range: LineRange) {
    comment.side = range.side;
    comment.line = range.start as u32 + 1;
    comment.end_line = Some(range.end as u32).filter(|&last_line| last_line > comment.line);
}
