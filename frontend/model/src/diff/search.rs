//! Searches the whole diff for text, including rows that are not rendered.

use super::DiffDocument;
use hitl_protocol::Side;
use std::ops::Range;

const MAX_MATCHES: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SearchMatch {
    pub side: Side,
    pub line: usize,
    /// The byte offset within the line.
    pub byte: usize,
}

#[derive(Debug, Default, PartialEq)]
pub struct Search {
    query: String,
    /// In display order. A match on an unchanged line is listed once.
    pub matches: Vec<SearchMatch>,
}

impl Search {
    /// Searches `document` for `query`, ignoring ASCII case if `query` has no uppercase letter.
    pub fn new(document: &DiffDocument, query: &str) -> Self {
        let mut search = Self { query: query.to_owned(), matches: Vec::new() };
        if query.is_empty() {
            return search;
        }
        let diff = &document.diff;
        for index in 0..=diff.changes.len() {
            search.search_lines(document, Side::New, diff.get_unchanged_lines_before(index).new);
            if let Some(change) = diff.changes.get(index) {
                search.search_lines(document, Side::Old, change.old.clone());
                search.search_lines(document, Side::New, change.new.clone());
            }
        }
        search
    }

    /// Returns whether `matches` was truncated at `MAX_MATCHES`.
    pub fn is_truncated(&self) -> bool {
        self.matches.len() == MAX_MATCHES
    }

    fn search_lines(&mut self, document: &DiffDocument, side: Side, range: Range<usize>) {
        let lines = document.get_lines(side);
        let (mut line, offset) = (range.start, lines.get_line_start(range.start));
        let ranges =
            find_matches(&self.query, lines.slice(range)).take(MAX_MATCHES - self.matches.len());
        self.matches.extend(ranges.map(|bytes| {
            while lines.get_line_start(line + 1) <= offset + bytes.start {
                line += 1;
            }
            SearchMatch { side, line, byte: offset + bytes.start - lines.get_line_start(line) }
        }));
    }

    /// Returns the matches in `line` that overlap or adjoin `bytes`.
    pub(super) fn find_matches_in_range(
        &self,
        line: &str,
        bytes: &Range<usize>,
    ) -> Vec<Range<usize>> {
        let start = line.floor_char_boundary(bytes.start.saturating_sub(self.query.len()));
        let end = line.ceil_char_boundary(bytes.end + self.query.len());
        let ranges = find_matches(&self.query, &line[start..end]);
        ranges.map(|range| range.start + start..range.end + start).collect()
    }
}

fn find_matches<'a>(query: &'a str, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let (query, text) = (query.as_bytes(), text.as_bytes());
    let ignore_case = !query.iter().any(u8::is_ascii_uppercase);
    let mut offset = 0;
    std::iter::from_fn(move || {
        let first_byte = *query.first()?;
        let is_match = |window: &[u8]| match ignore_case {
            true => {
                window[0].to_ascii_lowercase() == first_byte && window.eq_ignore_ascii_case(query)
            }
            false => window[0] == first_byte && window == query,
        };
        offset += text[offset..].windows(query.len()).position(is_match)? + query.len();
        Some(offset - query.len()..offset)
    })
}
