//! Defines the tokens of a parsed document: a flat list in which each token has its source range.

use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Token {
    pub kind: TokenKind,
    /// The byte range in the source. The `Open` and `Close` tokens of an element both span all of
    /// it.
    pub range: Range<usize>,
    pub change: ChangeKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TokenKind {
    Open(Tag),
    Close,
    /// Text that is identical to its source range.
    Text,
    /// Text that differs from its source range, such as a decoded entity.
    Decoded(Arc<str>),
    LineBreak,
    /// A line break that only wraps the source.
    SoftWrap,
    Checkbox(bool),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Tag {
    Paragraph,
    /// The text of a tight list item.
    TightText,
    Heading(u8),
    /// A block quote, with its CSS class if it is an alert.
    Quote(Option<&'static str>),
    List {
        ordered: bool,
    },
    Item(Option<u32>),
    Table,
    Row,
    Cell {
        head: bool,
        align: &'static str,
    },
    /// A code block, with its info string.
    Code(Arc<str>),
    /// Lines that other renderers interpret or omit: HTML, front matter and link definitions.
    Raw,
    /// The root of a document that is displayed as plain text.
    Source,
    /// The title of an alert, or the info string of a code block.
    Caption,
    Line,
    Rule,
    Emphasis,
    Strong,
    Strike,
    CodeSpan,
    /// A link or image. `href` is `None` unless the target is safe to open.
    Link {
        href: Option<Arc<str>>,
        image: bool,
    },
    /// Inline source that other renderers omit, such as a link's target.
    InlineSource,
}

/// How a token differs from the earlier version of the document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ChangeKind {
    #[default]
    None,
    Added,
    Removed,
    /// A passage that is in both versions with different text.
    Edited,
}

impl Token {
    pub fn new(kind: TokenKind, range: Range<usize>) -> Self {
        Self { kind, range, change: ChangeKind::None }
    }

    pub fn get_tag(&self) -> Option<&Tag> {
        match &self.kind {
            TokenKind::Open(tag) => Some(tag),
            _ => None,
        }
    }

    /// Returns the displayed text of this token.
    pub fn get_text<'a>(&'a self, source: &'a str) -> &'a str {
        match &self.kind {
            TokenKind::Text => &source[self.range.clone()],
            TokenKind::Decoded(text) => text,
            TokenKind::LineBreak | TokenKind::SoftWrap => " ",
            TokenKind::Checkbox(true) => "☑",
            TokenKind::Checkbox(false) => "☐",
            TokenKind::Open(_) | TokenKind::Close => "",
        }
    }
}

impl Tag {
    pub fn is_inline(&self) -> bool {
        use Tag::*;
        matches!(self, Emphasis | Strong | Strike | CodeSpan | Link { .. } | InlineSource)
    }

    /// Returns whether the children of this element are text and inline elements.
    pub fn has_inline_children(&self) -> bool {
        use Tag::*;
        matches!(self, Paragraph | TightText | Heading(_) | Cell { .. } | Caption | Line)
            || self.is_inline()
    }

    /// Returns whether this element is a passage: the unit of keyboard navigation, below which
    /// notes are rendered.
    pub fn is_passage(&self) -> bool {
        use Tag::*;
        matches!(self, Paragraph | TightText | Heading(_) | Row | Line)
    }
}

/// Returns the tokens of the element that opens at `index`, including its `Open` and `Close`.
pub(crate) fn get_element_tokens(tokens: &[Token], index: usize) -> &[Token] {
    let mut depth = 0;
    let last_offset = tokens[index..].iter().position(|token| {
        match token.kind {
            TokenKind::Open(_) => depth += 1,
            TokenKind::Close => depth -= 1,
            _ => {}
        }
        depth <= 0
    });
    last_offset.map_or(&tokens[index..], |last_offset| &tokens[index..=index + last_offset])
}
