//! Parses and renders markdown in independent chunks, with no hidden source text and no active
//! content.

mod builder;
mod chunks;
mod html;
mod limits;
mod parse;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod token;

pub use chunks::Chunk;
pub use html::{Annotation, Labels};

use hitl_protocol::normalize_markdown;
use std::ops::{Range, RangeInclusive};
use token::{ChangeKind, Tag, Token, TokenKind, get_element_tokens};

/// A parsed markdown text. Every position is a byte offset into [`Document::get_source`].
#[derive(Debug)]
pub struct Document {
    /// The source. In a comparison, the source of the earlier version is appended.
    pub(crate) text: String,
    pub(crate) tokens: Vec<Token>,
    source_len: usize,
    line_starts: Vec<usize>,
    chunks: Vec<Chunk>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading {
    pub level: u8,
    pub text: String,
    pub offset: usize,
}

impl Document {
    /// Parses `text`, or falls back to [`Document::from_plain_text`] if parsing would be too
    /// expensive.
    pub fn parse(text: &str) -> Self {
        Self::build(text, |source, line_starts| {
            if limits::exceeds_parser_limits(source, line_starts.len()) {
                builder::tokenize_plain_text(source, line_starts)
            } else {
                parse::tokenize_markdown(source)
            }
        })
    }

    /// Creates a document that displays `text` as numbered source lines.
    pub fn from_plain_text(text: &str) -> Self {
        Self::build(text, builder::tokenize_plain_text)
    }

    fn build(text: &str, tokenize: fn(&str, &[usize]) -> Vec<Token>) -> Self {
        let text = normalize_markdown(text);
        let mut line_starts = vec![0];
        line_starts.extend(text.match_indices('\n').map(|(offset, _)| offset + 1));
        let tokens = tokenize(&text, &line_starts);
        let chunks = chunks::split_into_chunks(&tokens, text.len());
        Self { source_len: text.len(), text, tokens, line_starts, chunks }
    }

    /// Returns a copy of this document with the merged `tokens`. The source of `earlier_document` is
    /// appended to the text, and removed tokens point into it.
    pub(crate) fn with_merged_tokens(&self, earlier_document: &Self, tokens: Vec<Token>) -> Self {
        Self {
            text: [self.get_source(), earlier_document.get_source()].concat(),
            chunks: chunks::split_into_chunks(&tokens, self.source_len),
            tokens,
            source_len: self.source_len,
            line_starts: self.line_starts.clone(),
        }
    }

    /// Returns the source text, without a BOM and with LF line endings.
    pub fn get_source(&self) -> &str {
        &self.text[..self.source_len]
    }

    pub fn is_plain_text(&self) -> bool {
        self.tokens.first().and_then(Token::get_tag) == Some(&Tag::Source)
    }

    /// Returns the chunks. There is always at least one.
    pub fn chunks(&self) -> &[Chunk] {
        &self.chunks
    }

    pub fn find_chunk_index(&self, offset: usize) -> usize {
        self.chunks.partition_point(|chunk| chunk.range.end <= offset).min(self.chunks.len() - 1)
    }

    pub fn find_chunk_range(&self, range: &Range<usize>) -> RangeInclusive<usize> {
        self.find_chunk_index(range.start)
            ..=self.find_chunk_index(range.end.saturating_sub(1).max(range.start))
    }

    /// Returns the one-based number of the line that contains `offset`.
    pub fn find_line_number(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// Returns the byte range of the one-based line `number`, excluding its line ending.
    pub fn get_line_range(&self, number: usize) -> Option<Range<usize>> {
        let start = *self.line_starts.get(number.checked_sub(1)?)?;
        Some(
            start
                ..self.line_starts.get(number).map_or(self.source_len, |next_start| next_start - 1),
        )
    }

    /// Returns `range` without leading and trailing whitespace.
    pub fn trim_range(&self, range: Range<usize>) -> Range<usize> {
        let rest = self.get_source().get(range.clone()).unwrap_or_default().trim_start();
        let start = range.end - rest.len();
        start..start + rest.trim_end().len()
    }

    pub fn collect_headings(&self) -> Vec<Heading> {
        let to_heading = |(index, token): (usize, &Token)| match token.kind {
            TokenKind::Open(Tag::Heading(level)) if token.change != ChangeKind::Removed => {
                Some(Heading {
                    level,
                    text: self.get_element_text(index),
                    offset: token.range.start,
                })
            }
            _ => None,
        };
        self.tokens.iter().enumerate().filter_map(to_heading).collect()
    }

    /// Returns the heading that `#fragment` links to, using GitHub's slugs: the second `Tests` is
    /// `tests-1`.
    pub fn find_heading(&self, fragment: &str) -> Option<Heading> {
        let slugify = |text: &str| -> String {
            let slug_chars = text
                .chars()
                .filter(|&character| character.is_alphanumeric() || " -_".contains(character));
            slug_chars
                .flat_map(char::to_lowercase)
                .map(|character| if character == ' ' { '-' } else { character })
                .collect()
        };
        let headings = self.collect_headings();
        let find_by_slug = |name: &str, occurrence: usize| {
            let name = slugify(name);
            headings
                .iter()
                .filter(|heading| slugify(&heading.text) == name)
                .nth(occurrence)
                .cloned()
        };
        find_by_slug(fragment, 0).or_else(|| {
            let (name, occurrence) = fragment.rsplit_once('-')?;
            find_by_slug(name, occurrence.parse().ok()?)
        })
    }

    /// Returns the text of the code block at the token index `block`, which is the `data-copy`
    /// value of its copy button.
    pub fn get_code_text(&self, block: usize) -> String {
        let is_line = |index: &usize| {
            let token = &self.tokens[*index];
            token.get_tag() == Some(&Tag::Line) && token.change != ChangeKind::Removed
        };
        let tokens =
            block..block + get_element_tokens(&self.tokens, block.min(self.tokens.len())).len();
        tokens
            .filter(is_line)
            .map(|line| self.get_element_text(line))
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn get_element_text(&self, index: usize) -> String {
        let tokens = get_element_tokens(&self.tokens, index).iter();
        tokens
            .filter(|token| token.change != ChangeKind::Removed)
            .map(|token| token.get_text(&self.text))
            .collect()
    }
}
