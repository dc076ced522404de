//! Moves a selection through a document by word or by passage, for keyboard users.

use crate::markdown::Document;
use crate::markdown::token::{ChangeKind, Token, TokenKind, get_element_tokens};
use std::ops::Range;

/// The maximum distance from the selection at which words are searched for.
const MAX_SEARCH_BYTES: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Word,
    /// A paragraph, heading, list item, table row or line of code.
    Passage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CursorMove {
    pub unit: Unit,
    pub forward: bool,
    /// If true, only the end of the selection moves.
    pub extend: bool,
}

/// Returns the first passage that ends after `offset`.
pub fn find_first_passage(document: &Document, offset: usize) -> Option<Range<usize>> {
    iter_passages(document).find(|passage| passage.end > offset)
}

/// Returns the selection after `step`, or `None` at the start or end of the document.
pub fn move_selection(
    document: &Document,
    selection: &Range<usize>,
    step: CursorMove,
) -> Option<Range<usize>> {
    let units: Vec<_> = match step.unit {
        Unit::Word => {
            iter_words(document, if step.extend { selection.end } else { selection.start })
                .collect()
        }
        Unit::Passage => iter_passages(document).collect(),
    };
    let mut units = units.into_iter();
    match (step.extend, step.forward) {
        (false, true) => units.find(|unit| unit.start >= selection.start && unit != selection),
        (false, false) => units.rfind(|unit| unit.start < selection.start),
        (true, true) => Some(selection.start..units.find(|unit| unit.end > selection.end)?.end),
        (true, false) => Some(
            selection.start
                ..units.rfind(|unit| selection.start < unit.end && unit.end < selection.end)?.end,
        ),
    }
}

fn is_text(token: &&Token) -> bool {
    matches!(token.kind, TokenKind::Text | TokenKind::Decoded(_))
        && token.change != ChangeKind::Removed
}

fn iter_passages(document: &Document) -> impl Iterator<Item = Range<usize>> {
    document.tokens.iter().enumerate().filter_map(|(index, token)| {
        token.get_tag().filter(|tag| tag.is_passage())?;
        let mut texts = get_element_tokens(&document.tokens, index).iter().filter(is_text);
        let first_text = texts.next()?;
        let range = document
            .trim_range(first_text.range.start..texts.next_back().unwrap_or(first_text).range.end);
        (!range.is_empty()).then_some(range)
    })
}

fn iter_words(document: &Document, center_offset: usize) -> impl Iterator<Item = Range<usize>> {
    let texts = document.tokens.iter().filter(is_text);
    texts
        .filter(move |token| token.range.start.abs_diff(center_offset) < MAX_SEARCH_BYTES)
        .flat_map(|token| {
            let mut offset = token.range.start;
            hitl_diff::split_words(&document.text[token.range.clone()]).into_iter().filter_map(
                move |word| {
                    offset += word.len();
                    (!word.trim().is_empty()).then_some(offset - word.len()..offset)
                },
            )
        })
}
