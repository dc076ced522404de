//! Builds a token list with balanced elements and text tokens of bounded length.

use super::token::{Tag, Token, TokenKind};
use std::ops::Range;

/// Longer text is split into several tokens, so that a chunk can end inside it.
const MAX_TEXT_TOKEN_BYTES: usize = 4096;
/// If a plain text has more lines than this, each row contains several lines.
const MAX_SOURCE_ROWS: usize = 200_000;

pub(super) fn tokenize_plain_text(source: &str, line_starts: &[usize]) -> Vec<Token> {
    let mut builder = TokenBuilder::new(source);
    builder.open_element(Tag::Source, 0..source.len());
    let lines_per_row = line_starts.len() / MAX_SOURCE_ROWS + 1;
    for (line, &start) in line_starts.iter().enumerate().step_by(lines_per_row) {
        let end =
            line_starts.get(line + lines_per_row).map_or(source.len(), |next_start| next_start - 1);
        if start < source.len() {
            builder.push_element(Tag::Line, start..end);
        }
    }
    builder.close_element();
    builder.tokens
}

pub(super) struct TokenBuilder<'a> {
    source: &'a str,
    pub tokens: Vec<Token>,
    /// The indices in `tokens` of the elements that are open.
    pub open_elements: Vec<usize>,
}

impl<'a> TokenBuilder<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, tokens: Vec::with_capacity(source.len() / 16), open_elements: Vec::new() }
    }

    pub fn push_raw_lines(&mut self, range: Range<usize>, markup: &[char]) {
        if range.is_empty() {
            return;
        }
        self.open_element(Tag::Raw, range.clone());
        let mut start = range.start;
        for line in self.source[range].split_inclusive('\n') {
            if !self.trim_range(start..start + line.len(), markup).is_empty() {
                self.push_element(Tag::Line, start..start + line.trim_end_matches('\n').len());
            }
            start += line.len();
        }
        self.close_element();
    }

    pub fn trim_range(&self, range: Range<usize>, markup: &[char]) -> Range<usize> {
        let is_trimmed =
            |character: char| character.is_ascii_whitespace() || markup.contains(&character);
        let rest = self.source[range.clone()].trim_start_matches(is_trimmed);
        let start = range.end - rest.len();
        start..start + rest.trim_end_matches(is_trimmed).len()
    }

    pub fn push_decoded(&mut self, text: &str, range: Range<usize>) {
        if self.source[range.clone()] == *text {
            self.push_text(range);
        } else {
            self.push(TokenKind::Decoded(text.into()), range);
        }
    }

    pub fn push_text(&mut self, mut range: Range<usize>) {
        // Merge with the previous token: the parser splits text at every potential markup
        // character.
        if let Some(last_token) = self.tokens.pop_if(|last_token| {
            last_token.kind == TokenKind::Text
                && last_token.range.end == range.start
                && last_token.range.len() < MAX_TEXT_TOKEN_BYTES / 2
        }) {
            range.start = last_token.range.start;
        }
        while !range.is_empty() {
            let end =
                self.source.floor_char_boundary(range.end.min(range.start + MAX_TEXT_TOKEN_BYTES));
            self.push(TokenKind::Text, range.start..end);
            range.start = end;
        }
    }

    pub fn push_element(&mut self, tag: Tag, range: Range<usize>) {
        self.open_element(tag, range.clone());
        self.push_text(range);
        self.close_element();
    }

    pub fn open_element(&mut self, tag: Tag, range: Range<usize>) {
        self.open_elements.push(self.tokens.len());
        self.push(TokenKind::Open(tag), range);
    }

    pub fn close_element(&mut self) {
        let Some(index) = self.open_elements.pop() else { return };
        let content_end = self.tokens.last().map_or(0, |last_token| last_token.range.end);
        let range = &mut self.tokens[index].range;
        range.end = range.end.max(content_end);
        let range = range.clone();
        self.push(TokenKind::Close, range);
    }

    pub fn push(&mut self, kind: TokenKind, range: Range<usize>) {
        self.tokens.push(Token::new(kind, range));
    }

    pub fn get_current_tag(&self) -> Option<&Tag> {
        self.tokens[*self.open_elements.last()?].get_tag()
    }
}
