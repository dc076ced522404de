//! Anchors comments in a plan's source, and builds the decision that contains them.

use crate::anchor::{Anchor, Occurrence, QuoteContext};
use crate::draft::{Draft, DraftComment};
use crate::markdown::Document;
use hitl_protocol::{Comment, CommentKind, Decision, DecisionKind, PlanAction};
use std::ops::Range;

/// A comment's context is up to `CONTEXT_WORDS` words within `CONTEXT_BYTES` on each side.
const CONTEXT_WORDS: usize = 5;
const CONTEXT_BYTES: usize = 160;

/// Creates a comment on `range` with empty text.
pub fn create_comment(document: &Document, range: Range<usize>, kind: CommentKind) -> DraftComment {
    let line = document.find_line_number(range.start);
    let end_line = document.find_line_number(range.end.saturating_sub(1).max(range.start));
    let line_start = document.get_line_range(line).map_or(range.start, |line| line.start);
    let comment = Comment {
        line: line as u32,
        end_line: (end_line > line).then_some(end_line as u32),
        column: Some(document.get_source()[line_start..range.start].chars().count() as u32 + 1),
        quote: document.get_source()[range.clone()].to_owned(),
        kind,
        ..Comment::default()
    };
    let anchor = Anchor::new(&find_occurrences(document.get_source(), &comment.quote), &range);
    DraftComment { comment, anchor }
}

/// Returns the range of `document` that `comment` refers to. If the comment has no column, returns
/// the first occurrence of the quote that starts on its line.
pub fn locate_comment(document: &Document, comment: &Comment) -> Option<Range<usize>> {
    let source = document.get_source();
    let line = document.get_line_range(comment.line as usize).filter(|_| !comment.detached)?;
    if comment.quote.is_empty() {
        let last =
            document.get_line_range(comment.end_line.unwrap_or(0).max(comment.line) as usize)?;
        return Some(line.start..last.end);
    }
    let mut starts = source[line.clone()]
        .char_indices()
        .map(|(offset, _)| line.start + offset)
        .chain([line.end]);
    let has_quote = |start: &usize| source[*start..].starts_with(&comment.quote);
    let start = match comment.column {
        Some(column) => starts.nth(column.saturating_sub(1) as usize).filter(has_quote)?,
        None => starts.find(has_quote)?,
    };
    Some(start..start + comment.quote.len())
}

/// Moves each comment to the position of its passage in `document`, or detaches it if that is not
/// found.
pub fn rebase_comments(document: &Document, comments: &mut Vec<DraftComment>) {
    for comment in comments.iter_mut().filter(|comment| !comment.detached) {
        let passage = match &comment.anchor {
            Some(anchor) => anchor
                .locate(&find_occurrences(document.get_source(), &comment.quote), &comment.quote),
            None => locate_comment(document, comment),
        };
        match passage {
            Some(passage) => {
                let text = std::mem::take(&mut comment.text);
                *comment = create_comment(document, passage, comment.kind);
                comment.text = text;
            }
            None => comment.detach(),
        }
    }
    comments.retain(|comment| !comment.detached || is_complete(comment));
}

/// Returns every occurrence of `quote` in `source`, including overlapping ones.
fn find_occurrences(source: &str, quote: &str) -> Vec<Occurrence> {
    let find_from = |from: usize| Some(from + source.get(from..)?.find(quote)?);
    let step = quote.chars().next().map_or(source.len() + 1, char::len_utf8);
    let starts = std::iter::successors(find_from(0), |start| find_from(start + step));
    let ranges = starts.map(|start| start..start + quote.len());
    ranges.map(|range| Occurrence { context: read_context(source, &range), range }).collect()
}

fn read_context(source: &str, range: &Range<usize>) -> QuoteContext {
    let context_start =
        source.floor_char_boundary(range.start.saturating_sub(CONTEXT_BYTES))..range.start;
    let range_after = range.end..source.floor_char_boundary(range.end + CONTEXT_BYTES);
    let is_word = |token: &&str| token.starts_with(char::is_alphanumeric);
    QuoteContext::new(
        &mut hitl_diff::split_words(&source[context_start]).into_iter().rev().filter(is_word),
        &mut hitl_diff::split_words(&source[range_after]).into_iter().filter(is_word),
        CONTEXT_WORDS,
    )
}

/// Returns whether `comment` has enough content to be sent.
pub fn is_complete(comment: &Comment) -> bool {
    let text = comment.text.trim();
    match comment.kind {
        CommentKind::Strike => true,
        CommentKind::Comment => !text.is_empty(),
        CommentKind::Replace => text != comment.quote.trim(),
    }
}

/// Returns the kind of `comment`, treating an empty replacement as `Strike`.
pub fn get_effective_kind(comment: &Comment) -> CommentKind {
    match comment.kind {
        CommentKind::Replace if comment.text.trim().is_empty() => CommentKind::Strike,
        kind => kind,
    }
}

pub fn build_decision(draft: &Draft, action: PlanAction) -> Decision {
    let complete = draft.comments.iter().filter(|comment| is_complete(comment));
    let mut comments: Vec<Comment> = complete
        .map(|comment| Comment { kind: get_effective_kind(comment), ..comment.comment.clone() })
        .collect();
    comments.sort_by_key(|comment| (comment.detached, comment.line, comment.column));
    let note = Some(draft.note.trim().to_owned()).filter(|note| !note.is_empty());
    let decision = match action {
        PlanAction::Keep => Decision { feedback: note, ..DecisionKind::Reject.into() },
        _ => Decision { note, ..DecisionKind::Approve.into() },
    };
    Decision { comments, plan_action: Some(action), ..decision }
}
