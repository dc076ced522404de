//! Quotes lines of a file, and relocates the quoted lines after the file has changed.

use crate::anchor::{Anchor, Occurrence, QuoteContext};
use hitl_diff::{CONTEXT_LINES, Lines};
use std::ops::Range;

const MAX_QUOTE_BYTES: usize = 2000;
/// The maximum number of lines on each side to search for [`CONTEXT_LINES`] non-blank lines.
const MAX_CONTEXT_SEARCH_LINES: usize = 20;

pub(super) fn quote_lines(lines: &Lines, range: Range<usize>) -> String {
    let text = lines.slice(range);
    let head = &text[..text.floor_char_boundary(MAX_QUOTE_BYTES)];
    let quoted_lines = head.lines().collect::<Vec<_>>().join("\n");
    if head.len() < text.len() { quoted_lines + "…" } else { quoted_lines }
}

pub(super) fn anchor_lines(lines: &Lines, range: Range<usize>) -> Option<Anchor> {
    let quote = quote_lines(lines, range.clone());
    Anchor::new(&find_occurrences(lines, &quote, range.len()), &range)
}

/// Returns the current range of the `quote` that was at `range`. Drafts of earlier releases have no
/// `anchor`; their quotes are found only if they have not moved.
pub(super) fn locate_lines(
    lines: &Lines,
    range: Range<usize>,
    quote: &str,
    anchor: Option<&Anchor>,
) -> Option<Range<usize>> {
    let occurrences = find_occurrences(lines, quote, range.len());
    match anchor {
        Some(anchor) => anchor.locate(&occurrences, quote),
        None => occurrences.iter().any(|occurrence| occurrence.range == range).then_some(range),
    }
}

fn find_occurrences(lines: &Lines, quote: &str, line_count: usize) -> Vec<Occurrence> {
    let prefix = quote.lines().next().unwrap_or_default().trim_end_matches(['…', '\r']);
    let matches_quote = |range: &Range<usize>| match line_count {
        0 => lines.is_empty(),
        _ => {
            lines.get_line(range.start).starts_with(prefix)
                && quote_lines(lines, range.clone()) == quote
        }
    };
    let ranges = (line_count..=lines.len()).map(|end| end - line_count..end).filter(matches_quote);
    ranges.map(|range| Occurrence { context: read_context(lines, &range), range }).collect()
}

fn read_context(lines: &Lines, range: &Range<usize>) -> QuoteContext {
    let read_line = |index| Some(lines.get_line(index).trim()).filter(|line| !line.is_empty());
    QuoteContext::new(
        &mut (0..range.start).rev().take(MAX_CONTEXT_SEARCH_LINES).filter_map(read_line),
        &mut (range.end..lines.len()).take(MAX_CONTEXT_SEARCH_LINES).filter_map(read_line),
        CONTEXT_LINES,
    )
}
