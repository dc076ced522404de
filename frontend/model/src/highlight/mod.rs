//! Computes syntax highlighting as byte ranges of the original text. Lexing is line by line, so
//! that a viewer can highlight only the visible lines.

mod code;
mod languages;
mod markup;
#[cfg(test)]
mod tests;

pub use languages::SyntaxLanguage;

use languages::Lexer;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HighlightKind {
    Comment,
    String,
    /// A number, a literal such as `true` or `null`, or an uppercase name.
    Constant,
    Keyword,
    Type,
    Function,
    /// A key, an attribute or a shell variable.
    Property,
    Tag,
}

impl HighlightKind {
    pub fn get_css_class(self) -> &'static str {
        match self {
            Self::Comment => "hl-comment",
            Self::String => "hl-string",
            Self::Constant => "hl-constant",
            Self::Keyword => "hl-keyword",
            Self::Type => "hl-type",
            Self::Function => "hl-function",
            Self::Property => "hl-property",
            Self::Tag => "hl-tag",
        }
    }
}

/// The construct that is still open at the end of a line, such as a block comment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LexerState(Option<u8>);

/// Calls `on_span` for each highlighted range of `line`, in order, and returns the state for the
/// next line.
pub fn highlight_line(
    language: SyntaxLanguage,
    state: LexerState,
    line: &str,
    on_span: &mut dyn FnMut(Range<usize>, HighlightKind),
) -> LexerState {
    let on_span = &mut |range: Range<usize>, kind| {
        if !range.is_empty() {
            on_span(range, kind);
        }
    };
    match language.get_lexer() {
        Lexer::Code(syntax) => code::lex_line(syntax, state, line, on_span),
        Lexer::Tags => markup::lex_tags(state, line, on_span),
        Lexer::Markdown => markup::lex_markdown(state, line, on_span),
        Lexer::Patch => markup::lex_patch(line, on_span),
    }
}
