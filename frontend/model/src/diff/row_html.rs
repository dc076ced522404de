//! Renders the cells of one diff row as HTML. All diff text is escaped here.

use super::document::get_side_range;
use super::{DiffDocument, LinePair, Search, SearchMatch};
use crate::highlight::HighlightKind;
use crate::locale::{Language, keys};
use hitl_diff::{LineEnding, LineEndingStyle};
use hitl_protocol::Side;
use hitl_protocol::invisible_chars::{TextSegment, split_segments};
use pulldown_cmark_escape::escape_html;
use std::fmt::Write;
use std::ops::Range;

pub struct RowRenderer<'a> {
    pub document: &'a DiffDocument,
    pub is_split: bool,
    pub search: &'a Search,
    pub current_match: Option<SearchMatch>,
    pub language: Language,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Style {
    syntax: Option<HighlightKind>,
    is_changed: bool,
    is_match: bool,
    is_current: bool,
}

/// The positions at which a line may wrap.
#[derive(Clone, Copy, PartialEq)]
enum WrapMode {
    AtSpaces,
    AtPunctuation,
    Anywhere,
}

impl WrapMode {
    /// Wrapping before a longer word would leave most of the row empty.
    const MAX_WORD_BYTES: usize = 28;
    const PUNCTUATION: [char; 5] = ['.', ',', '(', '{', '/'];

    fn select(text: &str, is_segment: bool) -> Self {
        let is_long = |word: &str| word.len() > Self::MAX_WORD_BYTES;
        let mut long_words = text.split(' ').filter(|word| is_long(word)).peekable();
        if long_words.peek().is_none() {
            Self::AtSpaces
        } else if is_segment || long_words.any(|word| word.split(Self::PUNCTUATION).any(is_long)) {
            Self::Anywhere
        } else {
            Self::AtPunctuation
        }
    }

    fn write(self, html: &mut String, text: &str) {
        for part in text.split_inclusive(Self::PUNCTUATION) {
            let _ = escape_html(&mut *html, part);
            if self == Self::AtPunctuation && part.ends_with(Self::PUNCTUATION) {
                html.push_str("<wbr>");
            }
        }
    }
}

/// Returns the value of a cell's `data-side` attribute.
pub fn get_side_name(side: Side) -> &'static str {
    if side == Side::Old { "old" } else { "new" }
}

impl RowRenderer<'_> {
    pub fn render_row(&self, pair: LinePair, segment: usize) -> String {
        let mut html = String::with_capacity(1024);
        if self.is_split {
            self.write_cells(&mut html, pair, Side::Old, segment);
            self.write_cells(&mut html, pair, Side::New, segment);
        } else {
            self.write_cells(&mut html, pair, pair.get_line_or_opposite(Side::New).0, segment);
        }
        html
    }

    /// Writes the line number cell and the code cell for one side.
    fn write_cells(&self, html: &mut String, pair: LinePair, side: Side, segment: usize) {
        let content = pair
            .get_line(side)
            .and_then(|line| Some((line, self.document.get_segment_range(side, line, segment)?)));
        let Some((line, bytes)) = content else {
            return html.push_str(r#"<div role="gridcell" class="diff-blank"></div>"#);
        };
        let (class, sign, label) = match (pair.change_index, side) {
            (None, _) => ("same", "", None),
            (_, Side::Old) => ("removed", "−", Some(keys::DIFF_REMOVED_LINE)),
            (_, Side::New) => ("added", "+", Some(keys::DIFF_ADDED_LINE)),
        };
        let label =
            label.map(|key| self.language.get_text(key).replace("{n}", &(line + 1).to_string()));
        let label = label.map(|text| format!(r#" aria-label="{text}""#)).unwrap_or_default();
        let side_attribute = get_side_name(side);
        let text = &self.document.get_lines(side).get_line(line)[bytes.clone()];
        let indent = if segment == 0 { compute_hanging_indent(text) } else { 0 };
        let wrap_mode = WrapMode::select(text, self.document.count_segments(side, line) > 1);
        let tight_class = if wrap_mode == WrapMode::Anywhere { " tight" } else { "" };
        let continued_class = if segment > 0 { " continued" } else { "" };
        let _ = write!(
            html,
            r#"<div role="gridcell" class="diff-gutter {class}{continued_class}" data-side="{side_attribute}"{label}>"#
        );
        let (own_number, both_numbers) = ([Some(line)], [pair.old, pair.new]);
        for number in if self.is_split { &own_number[..] } else { &both_numbers } {
            let number = number.map(|line| (line + 1).to_string()).unwrap_or_default();
            let _ = write!(html, "<span>{number}</span>");
        }
        let _ = write!(
            html,
            r#"<b>{sign}</b></div><div role="gridcell" class="diff-code {class}{continued_class}{tight_class} hang-{indent}" data-side="{side_attribute}">"#
        );
        self.write_code(html, pair, side, line, &bytes, wrap_mode);
        if segment + 1 == self.document.count_segments(side, line) {
            self.write_line_ending(html, pair, side, line);
        }
        html.push_str("</div>");
    }

    fn write_code(
        &self,
        html: &mut String,
        pair: LinePair,
        side: Side,
        line: usize,
        bytes: &Range<usize>,
        wrap_mode: WrapMode,
    ) {
        let line_text = self.document.get_lines(side).get_line(line);
        let mut styles = vec![Style::default(); bytes.len()];
        let mut apply_style = |range: Range<usize>, update: &dyn Fn(&mut Style)| {
            let clamp_offset = |offset: usize| offset.clamp(bytes.start, bytes.end) - bytes.start;
            styles[clamp_offset(range.start)..clamp_offset(range.end)].iter_mut().for_each(update);
        };
        self.document.highlight(side, line, &mut |range, kind| {
            apply_style(range, &|style| style.syntax = Some(kind));
        });
        if let Some(change) = pair.change_index {
            for word in self.document.get_changed_words(change, side, line).iter() {
                apply_style(get_side_range(word, side), &|style| style.is_changed = true);
            }
        }
        for match_range in self.search.find_matches_in_range(line_text, bytes) {
            let is_current =
                self.current_match == Some(SearchMatch { side, line, byte: match_range.start });
            apply_style(match_range, &|style| {
                (style.is_match, style.is_current) = (true, is_current)
            });
        }

        let mut offset = 0;
        for segment in split_segments(&line_text[bytes.clone()]) {
            match segment {
                TextSegment::Visible(mut text) => {
                    for run in
                        styles[offset..offset + text.len()].chunk_by(|left, right| left == right)
                    {
                        let (head, rest) = text.split_at(run.len());
                        write_styled(html, run[0], side, &|html| wrap_mode.write(html, head));
                        (text, offset) = (rest, offset + run.len());
                    }
                }
                TextSegment::Invisible(invisible) => {
                    let (code, count, label) =
                        (u32::from(invisible.character), invisible.count, invisible.format_label());
                    write_styled(html, Style { syntax: None, ..styles[offset] }, side, &|html| {
                        let _ = write!(
                            html,
                            r#"<span class="mark" data-code="{code}" data-count="{count}">{label}</span>"#
                        );
                    });
                    offset += count * invisible.character.len_utf8();
                }
            }
        }
    }

    /// Writes a label for the line ending if it is missing, changed or mixed.
    fn write_line_ending(&self, html: &mut String, pair: LinePair, side: Side, line: usize) {
        let diff = &self.document.diff;
        let is_ambiguous = match (pair.change_index, pair.old, pair.new) {
            (None, Some(old), Some(new)) => diff.old.get_ending(old) != diff.new.get_ending(new),
            _ => diff
                .old
                .detect_endings()
                .zip(diff.new.detect_endings())
                .is_some_and(|(old, new)| old != new || old == LineEndingStyle::Mixed),
        };

        let label = match self.document.get_lines(side).get_ending(line) {
            None if self.document.has_final_newline_change() => {
                self.language.get_text(keys::DIFF_NO_NEWLINE)
            }
            Some(ending) if is_ambiguous => LineEnding::get_name(ending),
            _ => return,
        };
        // In the unified layout, one cell represents both sides of an unchanged line.
        let old_ending = pair
            .old
            .filter(|_| !self.is_split && pair.change_index.is_none())
            .and_then(|old| diff.old.get_ending(old));
        let (old_ending, arrow) = old_ending.map_or(("", ""), |ending| (ending.get_name(), " → "));
        let _ = write!(html, r#"<span class="diff-ending">{old_ending}{arrow}{label}</span>"#);
    }
}

/// Returns the indentation of the wrapped continuation rows of `line`, in tab stops.
fn compute_hanging_indent(line: &str) -> usize {
    const MAX_INDENT: usize = 4;
    let columns = line.bytes().take(4 * MAX_INDENT).map_while(|byte| match byte {
        b' ' => Some(1),
        b'\t' => Some(4),
        _ => None,
    });
    columns.sum::<usize>().div_ceil(4).min(MAX_INDENT)
}

fn write_styled(html: &mut String, style: Style, side: Side, content: &dyn Fn(&mut String)) {
    if style == Style::default() {
        return content(html);
    }
    let tag = match (style.is_changed, side) {
        (false, _) => "span",
        (true, Side::Old) => "del",
        (true, Side::New) => "ins",
    };
    let syntax = style.syntax.map_or("", HighlightKind::get_css_class);
    let match_class = if style.is_current {
        " found current"
    } else if style.is_match {
        " found"
    } else {
        ""
    };
    html.extend(["<", tag, " class=\"", syntax, match_class, "\">"]);
    content(html);
    html.extend(["</", tag, ">"]);
}
