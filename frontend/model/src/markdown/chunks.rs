//! Splits a document into chunks that can be rendered independently and in any order.

use super::token::{ChangeKind, Tag, Token, TokenKind};
use std::ops::Range;

/// A chunk ends at the first boundary whose minimum weight it has reached. Its weight approximates
/// its size in bytes.
const MIN_WEIGHT_BETWEEN_BLOCKS: usize = 1_500;
/// The first chunks have half the weight, so that the initial render covers about one screen.
const INITIAL_CHUNK_COUNT: usize = 4;
const MIN_WEIGHT_INSIDE_BLOCK: usize = 12_000;
const MIN_WEIGHT_INSIDE_PASSAGE: usize = 40_000;
const TOKEN_WEIGHT: usize = 4;
const CHARACTERS_PER_ROW: usize = 90;

#[derive(Clone, Debug, Default)]
pub struct Chunk {
    /// The ranges of all chunks partition the source.
    pub range: Range<usize>,
    /// The estimated height, in lines of text.
    pub estimated_rows: usize,
    pub(super) tokens: Range<usize>,
    /// The token indices of the elements that earlier chunks opened and this chunk continues.
    pub(super) continued_elements: Vec<usize>,
}

pub(super) fn split_into_chunks(tokens: &[Token], source_len: usize) -> Vec<Chunk> {
    let mut chunks = Vec::new();
    let mut chunk = Chunk::default();
    let mut open_elements: Vec<usize> = Vec::new();
    let mut weight = 0;
    for (index, token) in tokens.iter().enumerate() {
        let min_weight = if chunks.len() < INITIAL_CHUNK_COUNT {
            MIN_WEIGHT_BETWEEN_BLOCKS / 2
        } else {
            MIN_WEIGHT_BETWEEN_BLOCKS
        };
        if weight >= min_weight && weight >= get_min_weight_before(token, &open_elements, tokens) {
            let start = match token.change {
                ChangeKind::Removed => chunk.range.end,
                _ => chunk.range.end.max(token.range.start),
            };
            chunk.range.end = start;
            let next_chunk = Chunk {
                range: start..start,
                estimated_rows: 0,
                tokens: index..index,
                continued_elements: open_elements.clone(),
            };
            chunks.push(std::mem::replace(&mut chunk, next_chunk));
            weight = 0;
        }
        chunk.tokens.end = index + 1;
        weight += TOKEN_WEIGHT;
        match &token.kind {
            TokenKind::Open(tag) => {
                if tag.is_passage() {
                    let spacing = usize::from(matches!(tag, Tag::Paragraph | Tag::Heading(_)));
                    chunk.estimated_rows += 1 + spacing;
                }
                open_elements.push(index);
            }
            TokenKind::Close => drop(open_elements.pop()),
            TokenKind::LineBreak => chunk.estimated_rows += 1,
            _ => {
                weight += token.range.len();
                chunk.estimated_rows += token.range.len() / CHARACTERS_PER_ROW;
                if token.change != ChangeKind::Removed {
                    chunk.range.end = chunk.range.end.max(token.range.end);
                }
            }
        }
    }
    chunk.range.end = source_len;
    chunks.push(chunk);
    chunks
}

/// Returns the minimum weight at which a chunk may end directly before `token`.
fn get_min_weight_before(token: &Token, open_elements: &[usize], tokens: &[Token]) -> usize {
    match &token.kind {
        _ if open_elements.is_empty() => 0,
        TokenKind::Close | TokenKind::Open(Tag::Cell { .. }) => usize::MAX,
        TokenKind::Open(tag) if !tag.is_inline() => MIN_WEIGHT_INSIDE_BLOCK,
        TokenKind::LineBreak => MIN_WEIGHT_INSIDE_BLOCK,
        _ if open_elements.iter().any(|&index| tokens[index].get_tag() == Some(&Tag::Row)) => {
            usize::MAX
        }
        _ => MIN_WEIGHT_INSIDE_PASSAGE,
    }
}
