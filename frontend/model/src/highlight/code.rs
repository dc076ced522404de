//! Lexes programming and configuration languages, each described by a [`Syntax`] table.

use super::{HighlightKind, LexerState};
use logos::Logos;
use std::ops::Range;

pub struct Syntax {
    pub style: SyntaxStyle,
    /// Ordered so that a longer opening delimiter precedes any prefix of it.
    pub regions: &'static [Region],
    /// A space-separated list.
    pub keywords: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SyntaxStyle {
    Program,
    /// Has regular expression literals.
    Script,
    /// An apostrophe may start a lifetime.
    Rust,
    /// Keywords are case-insensitive.
    Query,
    Shell,
    /// A key-value format, such as JSON or YAML.
    KeyValue,
    Stylesheet,
}

/// A delimited comment or string.
pub struct Region {
    pub open: &'static str,
    /// The closing delimiter, or empty if the region extends to the end of the line.
    pub close: &'static str,
    pub kind: HighlightKind,
    pub has_escapes: bool,
    pub is_multiline: bool,
}

const CONSTANTS: &str = "true false null nil None True False undefined NULL nullptr";

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"[ \t]+")]
enum Token {
    #[regex(r"[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    #[regex(r"[0-9][0-9A-Za-z_]*(\.[0-9][0-9A-Za-z_]*)*")]
    Number,
    #[regex(r"\$[A-Za-z0-9_]+")]
    Variable,
    #[regex(r"@[A-Za-z_][A-Za-z0-9_]*")]
    Annotation,
}

pub fn lex_line(
    syntax: &Syntax,
    state: LexerState,
    line: &str,
    on_span: &mut dyn FnMut(Range<usize>, HighlightKind),
) -> LexerState {
    let mut offset = 0;
    if let Some(region) = state.0.and_then(|index| syntax.regions.get(usize::from(index))) {
        let end = region.find_end(line, 0);
        offset = end.unwrap_or(line.len());
        on_span(0..offset, region.kind);
        if end.is_none() {
            return state;
        }
    }
    loop {
        let mut lexer = Token::lexer(&line[offset..]);
        let Some(token) = lexer.next() else { return LexerState::default() };
        let start = offset + lexer.span().start;
        let (text_before, rest) = line.split_at(start);
        offset = line.ceil_char_boundary(offset + lexer.span().end);
        let region_index = syntax
            .regions
            .iter()
            .position(|region| syntax.is_region_start(region, text_before, rest));
        let kind = if let Some(index) = region_index {
            let region = &syntax.regions[index];
            let end = region.find_end(line, start + region.open.len());
            offset = end.unwrap_or(line.len());
            if end.is_none() && region.is_multiline {
                on_span(start..offset, region.kind);
                return LexerState(Some(index as u8));
            }
            let is_key = syntax.style == SyntaxStyle::KeyValue && line[offset..].starts_with(':');
            Some(if is_key { HighlightKind::Property } else { region.kind })
        } else if let Ok(token) = token {
            if token != Token::Number && syntax.allows_hyphens_in_words() {
                let is_word_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
                offset += line[offset..].bytes().take_while(is_word_byte).count();
            }
            syntax.classify(token, text_before, &line[start..offset], &line[offset..])
        } else if let Some(length) = syntax.measure_regex_literal(text_before, rest) {
            offset = start + length;
            Some(HighlightKind::String)
        } else {
            if rest.starts_with('\\') {
                offset = line.ceil_char_boundary(offset + 1);
            }
            None
        };
        if let Some(kind) = kind {
            on_span(start..offset, kind);
        }
    }
}

impl Region {
    fn find_end(&self, line: &str, mut offset: usize) -> Option<usize> {
        let (bytes, close) = (line.as_bytes(), self.close.as_bytes());
        let first_byte = *close.first()?;
        while let Some(&byte) = bytes.get(offset) {
            if byte == first_byte && bytes[offset..].starts_with(close) {
                return Some(offset + close.len());
            }
            offset += if self.has_escapes && byte == b'\\' { 2 } else { 1 };
        }
        None
    }
}

impl Syntax {
    fn allows_hyphens_in_words(&self) -> bool {
        matches!(self.style, SyntaxStyle::Shell | SyntaxStyle::KeyValue | SyntaxStyle::Stylesheet)
    }

    fn is_region_start(&self, region: &Region, text_before: &str, rest: &str) -> bool {
        if rest.as_bytes()[0] != region.open.as_bytes()[0] || !rest.starts_with(region.open) {
            return false;
        }
        match (self.style, region.open) {
            (SyntaxStyle::Rust, "'") => {
                rest.starts_with("'\\") || rest.chars().nth(2) == Some('\'')
            }
            (SyntaxStyle::Shell | SyntaxStyle::KeyValue | SyntaxStyle::Stylesheet, "#" | "//") => {
                text_before.is_empty() || text_before.ends_with([' ', '\t'])
            }
            (SyntaxStyle::KeyValue, "'") => {
                !text_before.ends_with(|last_char: char| last_char.is_ascii_alphanumeric())
            }
            _ => true,
        }
    }

    fn classify(
        &self,
        token: Token,
        text_before: &str,
        word: &str,
        text_after: &str,
    ) -> Option<HighlightKind> {
        let is_listed = |list: &str| match self.style {
            SyntaxStyle::Query => list.split(' ').any(|entry| entry.eq_ignore_ascii_case(word)),
            _ => list.match_indices(word).any(|(offset, _)| {
                let is_boundary =
                    |offset: usize| list.as_bytes().get(offset).is_none_or(|&byte| byte == b' ');
                is_boundary(offset.wrapping_sub(1)) && is_boundary(offset + word.len())
            }),
        };
        let is_key = || text_after.starts_with(": ") || text_after == ":";
        match (token, self.style) {
            (Token::Number, _) => Some(HighlightKind::Constant),
            (Token::Variable, _) => Some(HighlightKind::Property),
            (Token::Annotation, _) => Some(HighlightKind::Function),
            (_, SyntaxStyle::KeyValue)
                if is_key() || text_after.trim_ascii_start().starts_with('=') =>
            {
                Some(HighlightKind::Property)
            }
            (_, SyntaxStyle::Stylesheet) if is_key() => Some(HighlightKind::Property),
            (_, SyntaxStyle::Stylesheet) if text_before.ends_with(['.', '#']) => {
                Some(HighlightKind::Type)
            }
            (_, SyntaxStyle::Shell) if text_before.ends_with(['-', '/', '.']) => None,
            _ if is_listed(CONSTANTS) => Some(HighlightKind::Constant),
            _ if !text_before.ends_with('.') && is_listed(self.keywords) => {
                Some(HighlightKind::Keyword)
            }
            (_, SyntaxStyle::KeyValue | SyntaxStyle::Shell) => None,
            _ if text_after.starts_with('(') || text_after.starts_with("!(") => {
                Some(HighlightKind::Function)
            }
            _ if !word.as_bytes()[0].is_ascii_uppercase() => None,
            _ if word.len() > 1 && !word.bytes().any(|byte| byte.is_ascii_lowercase()) => {
                Some(HighlightKind::Constant)
            }
            _ => Some(HighlightKind::Type),
        }
    }

    /// Returns the length of the regular expression literal at the start of `rest`, so that a quote
    /// inside it does not open a string.
    fn measure_regex_literal(&self, text_before: &str, rest: &str) -> Option<usize> {
        const MAX_LITERAL_BYTES: usize = 300;
        const REGEX_LITERAL: Region = Region {
            open: "/",
            close: "/",
            kind: HighlightKind::String,
            has_escapes: true,
            is_multiline: false,
        };
        let expects_value = || {
            text_before.trim_ascii_end().ends_with(['(', ',', '=', ':', '[', '!', '&', '|', '?'])
        };
        (self.style == SyntaxStyle::Script && rest.starts_with('/') && expects_value()).then(
            || REGEX_LITERAL.find_end(&rest[..rest.floor_char_boundary(MAX_LITERAL_BYTES)], 1),
        )?
    }
}
