//! Lexes HTML and XML, markdown, and patches.

use super::{HighlightKind, LexerState};
use logos::Logos;
use std::ops::Range;

const IN_TEXT: LexerState = LexerState(None);
const IN_TAG: LexerState = LexerState(Some(0));
const IN_COMMENT: LexerState = LexerState(Some(1));
const IN_FENCE: LexerState = LexerState(Some(0));

#[derive(Logos)]
enum TagToken {
    #[token("<!--")]
    CommentStart,
    #[token("-->")]
    CommentEnd,
    #[regex(r"<[/!?]?[A-Za-z][A-Za-z0-9:._-]*")]
    TagStart,
    #[regex(r"[/?]?>")]
    TagEnd,
    #[regex(r"[A-Za-z][A-Za-z0-9:_]*(-[A-Za-z0-9]+)*")]
    Name,
    #[regex(r#"["']"#)]
    Quote,
}

pub fn lex_tags(
    mut state: LexerState,
    line: &str,
    on_span: &mut dyn FnMut(Range<usize>, HighlightKind),
) -> LexerState {
    let mut lexer = TagToken::lexer(line);
    let mut comment_start = 0;
    while let Some(token) = lexer.next() {
        match (state, token) {
            (IN_TEXT, Ok(TagToken::CommentStart)) => {
                (state, comment_start) = (IN_COMMENT, lexer.span().start);
            }
            (IN_COMMENT, Ok(TagToken::CommentEnd)) => {
                on_span(comment_start..lexer.span().end, HighlightKind::Comment);
                state = IN_TEXT;
            }
            (IN_TEXT, Ok(TagToken::TagStart)) => {
                on_span(lexer.span(), HighlightKind::Tag);
                state = IN_TAG;
            }
            (IN_TAG, Ok(TagToken::TagEnd)) => {
                on_span(lexer.span(), HighlightKind::Tag);
                state = IN_TEXT;
            }
            (IN_TAG, Ok(TagToken::Name)) => on_span(lexer.span(), HighlightKind::Property),
            (IN_TAG, Ok(TagToken::Quote)) => {
                let rest = lexer.remainder();
                lexer.bump(rest.find(lexer.slice()).map_or(rest.len(), |offset| offset + 1));
                on_span(lexer.span(), HighlightKind::String);
            }
            _ => {}
        }
    }
    if state == IN_COMMENT {
        on_span(comment_start..line.len(), HighlightKind::Comment);
    }
    state
}

#[derive(Logos)]
enum InlineToken {
    #[regex(r"`[^`]+`")]
    Code,
    #[regex(r"\]\([^()\] ]+\)")]
    LinkTarget,
    #[regex(r"\*\*[^*]+\*\*")]
    Strong,
}

pub fn lex_markdown(
    state: LexerState,
    line: &str,
    on_span: &mut dyn FnMut(Range<usize>, HighlightKind),
) -> LexerState {
    let content = line.trim_ascii_start();
    if content.starts_with("```") || content.starts_with("~~~") {
        on_span(0..line.len(), HighlightKind::Comment);
        return if state == IN_FENCE { IN_TEXT } else { IN_FENCE };
    }
    if state == IN_FENCE {
        return state;
    }
    if line.starts_with('#') && line.trim_start_matches('#').starts_with(' ') {
        on_span(0..line.len(), HighlightKind::Keyword);
        return state;
    }
    for (token, span) in InlineToken::lexer(line).spanned() {
        match token {
            Ok(InlineToken::Code) => on_span(span, HighlightKind::String),
            Ok(InlineToken::LinkTarget) => {
                on_span(span.start + 2..span.end - 1, HighlightKind::Property)
            }
            Ok(InlineToken::Strong) => on_span(span, HighlightKind::Type),
            Err(()) => {}
        }
    }
    state
}

pub fn lex_patch(line: &str, on_span: &mut dyn FnMut(Range<usize>, HighlightKind)) -> LexerState {
    match line.as_bytes().first() {
        Some(b'+') => on_span(0..line.len(), HighlightKind::Tag),
        Some(b'-') => on_span(0..line.len(), HighlightKind::Keyword),
        Some(b'@') => on_span(0..line.len(), HighlightKind::Function),
        _ => {}
    }
    IN_TEXT
}
