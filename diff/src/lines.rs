//! Indexes the line offsets of a text.

use std::borrow::Cow;
use std::ops::Range;

/// The byte order mark. It is treated as a property of the file, not as part of the first line.
pub const BOM: &str = "\u{feff}";

/// A text with its line offsets. Only LF terminates a line, so that line numbers match those of
/// other tools. An empty text has zero lines.
#[derive(Clone, Debug)]
pub struct Lines<'a> {
    text: Cow<'a, str>,
    /// The byte offset of each line, followed by the length of the text.
    starts: Vec<usize>,
    crlf_count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineEnding {
    Lf,
    CrLf,
}

impl LineEnding {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Lf => "\n",
            Self::CrLf => "\r\n",
        }
    }

    pub fn get_name(self) -> &'static str {
        match self {
            Self::Lf => "LF",
            Self::CrLf => "CRLF",
        }
    }
}

/// The line endings used throughout a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineEndingStyle {
    All(LineEnding),
    Mixed,
}

impl<'a> Lines<'a> {
    pub fn new(text: impl Into<Cow<'a, str>>) -> Self {
        Self::from_text(text.into())
    }

    fn from_text(text: Cow<'a, str>) -> Self {
        let bytes = text.as_bytes();
        let mut starts = vec![if text.starts_with(BOM) { BOM.len() } else { 0 }];
        let mut crlf_count = 0;
        for offset in memchr::memchr_iter(b'\n', bytes) {
            crlf_count += usize::from(offset > 0 && bytes[offset - 1] == b'\r');
            starts.push(offset + 1);
        }
        if starts.last() != Some(&text.len()) {
            starts.push(text.len());
        }
        Self { text, starts, crlf_count }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns the byte offset of `line`, or the length of the text if `line` is `len()`.
    pub fn get_line_start(&self, line: usize) -> usize {
        self.starts[line]
    }

    /// Returns the index of the line that contains the byte at `offset`.
    pub fn find_line_index(&self, offset: usize) -> usize {
        self.starts[..self.len()].partition_point(|&start| start <= offset).saturating_sub(1)
    }

    /// Returns the text of `lines`, including line endings.
    pub fn slice(&self, lines: Range<usize>) -> &str {
        &self.text[self.starts[lines.start]..self.starts[lines.end]]
    }

    /// Returns the text of `line` without its line ending.
    pub fn get_line(&self, line: usize) -> &str {
        &self.text[self.starts[line]..][..self.get_key(line).0.len()]
    }

    /// Returns the line ending of `line`. Only the last line can return `None`.
    pub fn get_ending(&self, line: usize) -> Option<LineEnding> {
        match self.get_line_bytes(line) {
            [.., b'\r', b'\n'] => Some(LineEnding::CrLf),
            [.., b'\n'] => Some(LineEnding::Lf),
            _ => None,
        }
    }

    /// Returns the line endings that the text uses, or `None` if no line is terminated.
    pub fn detect_endings(&self) -> Option<LineEndingStyle> {
        match self.len() - usize::from(self.is_missing_final_newline()) {
            0 => None,
            terminated_count if terminated_count == self.crlf_count => {
                Some(LineEndingStyle::All(LineEnding::CrLf))
            }
            _ if self.crlf_count == 0 => Some(LineEndingStyle::All(LineEnding::Lf)),
            _ => Some(LineEndingStyle::Mixed),
        }
    }

    pub fn has_bom(&self) -> bool {
        self.starts[0] > 0
    }

    pub fn is_missing_final_newline(&self) -> bool {
        !self.is_empty() && !self.text.ends_with('\n')
    }

    /// Returns the comparison key of `line`: its content, and whether it has a line ending.
    #[inline]
    pub(crate) fn get_key(&self, line: usize) -> (&[u8], bool) {
        match self.get_line_bytes(line) {
            [content @ .., b'\r', b'\n'] | [content @ .., b'\n'] => (content, true),
            content => (content, false),
        }
    }

    #[inline]
    fn get_line_bytes(&self, line: usize) -> &[u8] {
        &self.text.as_bytes()[self.starts[line]..self.starts[line + 1]]
    }
}
