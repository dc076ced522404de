//! Renders one chunk as sanitized HTML.
//!
//! Every text run is an element whose `data-at` is its source offset. A run that differs from the
//! source also has `data-to`, and can only be selected as a whole.

use super::Document;
use super::token::{ChangeKind, Tag, Token, TokenKind, get_element_tokens};
use crate::highlight::{LexerState, SyntaxLanguage, highlight_line};
use hitl_protocol::invisible_chars::{TextSegment, escape_invisible, split_segments};
use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::ops::Range;
use std::sync::LazyLock;

const MAX_DIAGRAM_BYTES: usize = 12_000;
const MAX_DIAGRAM_COLUMNS: usize = 140;

/// A highlighted source range, with an optional note.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Annotation {
    /// Empty for a note with no highlighted text.
    pub range: Range<usize>,
    /// The `data-mark` attribute of the highlighted text and of the note.
    pub id: usize,
    pub class: &'static str,
    /// A label and a text, rendered below the passage in which `range` ends.
    pub note: Option<(String, String)>,
}

/// The localized labels that are rendered inside a document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Labels<'a> {
    pub copy: &'a str,
    pub checked_label: &'a str,
    pub unchecked_label: &'a str,
}

/// `HtmlWriter` already escapes all text; the sanitizer is defense in depth.
static SANITIZER: LazyLock<ammonia::Builder> = LazyLock::new(|| {
    let to_set = |names: &'static str| names.split(' ').collect::<HashSet<_>>();
    let mut sanitizer = ammonia::Builder::empty();
    sanitizer
        .tags(to_set("a blockquote br button code del div em h1 h2 h3 h4 h5 h6 hr ins li ol p s span strong table tbody td th tr ul"))
        .generic_attributes(to_set("aria-label class data-at data-copy data-line data-mark data-to role tabindex"))
        .tag_attributes(HashMap::from([("a", to_set("href")), ("li", to_set("value")), ("td", to_set("colspan"))]))
        .url_schemes(to_set("http https mailto"))
        .link_rel(Some("noreferrer noopener"))
        .set_tag_attribute_value("a", "target", "_blank")
        .set_tag_attribute_value("button", "type", "button");
    sanitizer
});

impl Document {
    pub fn render_chunk(&self, chunk: usize, annotations: &[Annotation], labels: Labels) -> String {
        let annotations: Vec<&Annotation> = annotations
            .iter()
            .filter(|annotation| self.find_chunk_range(&annotation.range).contains(&chunk))
            .collect();
        let chunk = &self.chunks[chunk];
        let mut writer = HtmlWriter {
            document: self,
            labels,
            html: String::with_capacity(chunk.range.len() * 3),
            pending_notes: annotations
                .iter()
                .copied()
                .filter(|annotation| annotation.range.end <= chunk.range.end)
                .collect(),
            annotations,
            open_elements: Vec::new(),
            last_closed_end_offset: chunk.range.start,
            cell_count: 0,
            syntax: None,
            highlights: Vec::new(),
            column: 0,
        };
        for &index in &chunk.continued_elements {
            writer.open_element(index, true);
        }
        for index in chunk.tokens.clone() {
            writer.write_token(index);
        }
        while let Some((_, end)) = writer.open_elements.pop() {
            writer.html += end;
        }
        writer.write_notes_before(usize::MAX, false);
        SANITIZER.clean(&writer.html).to_string()
    }
}

struct HtmlWriter<'a> {
    document: &'a Document,
    labels: Labels<'a>,
    html: String,
    annotations: Vec<&'a Annotation>,
    /// The annotations whose notes have not been written yet.
    pending_notes: Vec<&'a Annotation>,
    /// The open elements, each with its closing HTML.
    open_elements: Vec<(&'a Tag, &'static str)>,
    /// The source offset at which the last closed element ended.
    last_closed_end_offset: usize,
    cell_count: usize,
    syntax: Option<(SyntaxLanguage, LexerState)>,
    /// The highlighted ranges of the current line. `column` is the number of its bytes written so
    /// far.
    highlights: Vec<(Range<usize>, &'static str)>,
    column: usize,
}

impl<'a> HtmlWriter<'a> {
    fn write_token(&mut self, index: usize) {
        let token = &self.document.tokens[index];
        match &token.kind {
            TokenKind::Open(_) => self.open_element(index, false),
            TokenKind::Close => self.close_element(token),
            TokenKind::Text | TokenKind::Decoded(_) => self.write_text(token),
            TokenKind::LineBreak | TokenKind::SoftWrap if token.change == ChangeKind::Removed => {
                self.write_text(token)
            }
            TokenKind::LineBreak => self.html += "<br>",
            TokenKind::SoftWrap => self.html += "<span class=\"md-wrap\">\n</span>",
            TokenKind::Checkbox(is_checked) => {
                let (class, label) = if *is_checked {
                    ("md-done", self.labels.checked_label)
                } else {
                    ("", self.labels.unchecked_label)
                };
                self.start_tag("span", &["md-tick", class, get_change_class(token.change)]);
                self.write_attribute("aria-label", label);
                self.html += " role=\"img\"></span>";
            }
        }
    }

    fn open_element(&mut self, index: usize, is_continued: bool) {
        let token = &self.document.tokens[index];
        let Some(tag) = token.get_tag() else { return };
        let (name, class, end) = get_element_markup(tag);
        let change = if tag.is_inline() { "" } else { get_change_class(token.change) };
        let is_diagram =
            matches!(tag, Tag::Code(_)) && is_diagram(&self.document.text[token.range.clone()]);
        let class_if = |is_set, class| if is_set { class } else { "" };
        self.start_tag(
            name,
            &[
                class,
                change,
                class_if(is_continued, "md-continued"),
                class_if(is_diagram, "md-diagram"),
            ],
        );
        match tag {
            Tag::Link { href: Some(href), .. } => self.write_attribute("href", href),
            Tag::Item(Some(number)) => self.write_number_attribute("value", *number as usize),
            Tag::Row => self.cell_count = 0,
            Tag::Cell { .. } => self.cell_count += 1,
            // A scrollable element must be keyboard-focusable.
            Tag::Code(_) if is_diagram => self.write_number_attribute("tabindex", 0),
            Tag::Code(language) => self.set_language(language),
            Tag::Source => self.set_language("markdown"),
            Tag::Line if !is_continued => self.begin_line(index),
            Tag::Table => self.html += " tabindex=\"0\"><table><tbody",
            _ => {}
        }
        self.html.push('>');
        self.open_elements.push((tag, end));
        if matches!(tag, Tag::Code(_)) && !is_continued && token.change != ChangeKind::Removed {
            self.start_tag("button", &["md-copy"]);
            self.write_number_attribute("data-copy", index);
            self.html.push('>');
            self.write_escaped(self.labels.copy);
            self.html += "</button>";
        }
    }

    fn close_element(&mut self, token: &Token) {
        let Some((tag, end)) = self.open_elements.pop() else { return };
        self.html += end;
        self.highlights.clear();
        if matches!(tag, Tag::Code(_)) {
            self.syntax = None;
        }
        let is_removed = token.change == ChangeKind::Removed;
        if !is_removed {
            self.last_closed_end_offset = token.range.end;
        }
        if tag.is_passage() {
            self.write_notes_before(
                self.last_closed_end_offset + usize::from(is_removed),
                *tag == Tag::Row,
            );
        }
    }

    fn set_language(&mut self, name: &str) {
        self.syntax =
            SyntaxLanguage::from_fence(name).map(|language| (language, LexerState::default()));
    }

    fn begin_line(&mut self, index: usize) {
        let Document { tokens, text, .. } = self.document;
        if self.document.is_plain_text() && tokens[index].change != ChangeKind::Removed {
            self.write_number_attribute(
                "data-line",
                self.document.find_line_number(tokens[index].range.start),
            );
        }
        self.column = 0;
        if let Some((language, state)) = &mut self.syntax {
            let line: String = get_element_tokens(tokens, index)
                .iter()
                .map(|token| token.get_text(text))
                .collect();
            *state = highlight_line(*language, *state, &line, &mut |range, kind| {
                self.highlights.push((range, kind.get_css_class()));
            });
        }
    }

    fn write_text(&mut self, token: &Token) {
        let text = token.get_text(&self.document.text);
        if token.kind != TokenKind::Text {
            self.write_run(token, token.range.clone(), &escape_invisible(text), Some(""));
            self.column += text.len();
            return;
        }
        let mut offset = token.range.start;
        for segment in split_segments(text) {
            match segment {
                TextSegment::Invisible(invisible) => {
                    let length = invisible.count * invisible.character.len_utf8();
                    self.write_run(
                        token,
                        offset..offset + length,
                        &invisible.format_label(),
                        Some("mark"),
                    );
                    (offset, self.column) = (offset + length, self.column + length);
                }
                TextSegment::Visible(mut rest) => {
                    while !rest.is_empty() {
                        let (run, remainder) = rest.split_at(self.measure_run(offset, rest));
                        self.write_run(token, offset..offset + run.len(), run, None);
                        (offset, self.column, rest) =
                            (offset + run.len(), self.column + run.len(), remainder);
                    }
                }
            }
        }
    }

    /// Returns the length of the longest prefix of `text`, which starts at `offset`, that has
    /// uniform highlighting and annotations.
    fn measure_run(&self, offset: usize, text: &str) -> usize {
        let get_boundaries = |range: &Range<usize>, from: usize| {
            [range.start, range.end].map(|boundary| boundary.saturating_sub(from))
        };
        let annotations = self
            .annotations
            .iter()
            .flat_map(|annotation| get_boundaries(&annotation.range, offset));
        let highlight = self
            .find_next_highlight()
            .into_iter()
            .flat_map(|(range, _)| get_boundaries(range, self.column));
        let nearest = annotations.chain(highlight).filter(|&length| length > 0).min();
        text.ceil_char_boundary(nearest.unwrap_or(text.len()))
    }

    fn find_next_highlight(&self) -> Option<&(Range<usize>, &'static str)> {
        self.highlights.get(self.highlights.partition_point(|(range, _)| range.end <= self.column))
    }

    /// Writes one text run. `substitute_class` is set if `text` differs from the source.
    fn write_run(
        &mut self,
        token: &Token,
        range: Range<usize>,
        text: &str,
        substitute_class: Option<&str>,
    ) {
        let name = match token.change {
            ChangeKind::Added => "ins",
            ChangeKind::Removed => "del",
            ChangeKind::None | ChangeKind::Edited => "span",
        };
        let highlight = self.find_next_highlight().filter(|(range, _)| range.start <= self.column);
        let highlight = highlight.map_or("", |(_, class)| class);
        let overlapping = self.annotations.iter().filter(|annotation| {
            annotation.range.start < range.end && range.start < annotation.range.end
        });
        let annotation = overlapping
            .filter(|annotation| !annotation.range.is_empty())
            .min_by_key(|annotation| annotation.range.len())
            .copied();
        self.start_tag(
            name,
            &[
                substitute_class.unwrap_or(highlight),
                annotation.map_or("", |annotation| annotation.class),
            ],
        );
        if token.change != ChangeKind::Removed {
            self.write_number_attribute("data-at", range.start);
            if substitute_class.is_some() {
                self.write_number_attribute("data-to", range.end);
            }
        }
        if let Some(annotation) = annotation {
            self.write_number_attribute("data-mark", annotation.id);
        }
        self.html.push('>');
        self.write_escaped(text);
        self.html.extend(["</", name, ">"]);
    }

    fn write_notes_before(&mut self, end: usize, is_in_table: bool) {
        let is_ready = |annotation: &mut &Annotation| {
            annotation.range.start < end && annotation.range.end <= end
        };
        let ready_annotations: Vec<&Annotation> =
            self.pending_notes.extract_if(.., is_ready).collect();
        for annotation in ready_annotations {
            let Some((label, text)) = &annotation.note else { continue };
            if is_in_table {
                self.html += "<tr class=\"md-note-row\"><td";
                self.write_number_attribute("colspan", self.cell_count);
                self.html.push('>');
            }
            self.start_tag("button", &["md-note", annotation.class]);
            self.write_number_attribute("data-mark", annotation.id);
            self.html += "><strong>";
            self.write_escaped(label);
            self.html += "</strong> ";
            self.write_escaped(text);
            self.html += if is_in_table { "</button></td></tr>" } else { "</button>" };
        }
    }

    /// Writes the start of a tag without its `>`, so that more attributes can follow.
    fn start_tag(&mut self, name: &str, classes: &[&str]) {
        self.html.extend(["<", name]);
        let mut separator = " class=\"";
        for class in classes.iter().filter(|class| !class.is_empty()) {
            self.html.extend([std::mem::replace(&mut separator, " "), class]);
        }
        if separator == " " {
            self.html.push('"');
        }
    }

    fn write_number_attribute(&mut self, name: &str, value: usize) {
        let _ = write!(self.html, " {name}=\"{value}\"");
    }

    fn write_attribute(&mut self, name: &str, value: &str) {
        self.html.extend([" ", name, "=\""]);
        self.write_escaped(value);
        self.html.push('"');
    }

    fn write_escaped(&mut self, text: &str) {
        let _ = pulldown_cmark_escape::escape_html(&mut self.html, text);
    }
}

/// Returns whether `code` is a text diagram, which must not wrap. Its size is limited, so that
/// horizontal scrolling cannot hide text.
fn is_diagram(code: &str) -> bool {
    code.len() < MAX_DIAGRAM_BYTES
        && (code.contains(['─', '│', '═']) || code.contains("+--"))
        && code.lines().all(|line| line.chars().count() <= MAX_DIAGRAM_COLUMNS)
}

fn get_change_class(change: ChangeKind) -> &'static str {
    match change {
        ChangeKind::None => "",
        ChangeKind::Added => "md-added",
        ChangeKind::Removed => "md-removed",
        ChangeKind::Edited => "md-edited",
    }
}

/// Returns the element name, CSS class and closing HTML for `tag`.
fn get_element_markup(tag: &Tag) -> (&'static str, &'static str, &'static str) {
    macro_rules! build_markup {
        ($name:literal, $class:expr) => {
            ($name, $class, concat!("</", $name, ">"))
        };
    }
    match tag {
        Tag::Paragraph => build_markup!("p", ""),
        Tag::TightText => build_markup!("div", "md-run"),
        Tag::Heading(1) => build_markup!("h1", ""),
        Tag::Heading(2) => build_markup!("h2", ""),
        Tag::Heading(3) => build_markup!("h3", ""),
        Tag::Heading(4) => build_markup!("h4", ""),
        Tag::Heading(5) => build_markup!("h5", ""),
        Tag::Heading(_) => build_markup!("h6", ""),
        Tag::Quote(alert) => build_markup!("blockquote", alert.unwrap_or_default()),
        Tag::List { ordered: true } => build_markup!("ol", ""),
        Tag::List { ordered: false } => build_markup!("ul", ""),
        Tag::Item(_) => build_markup!("li", ""),
        Tag::Table => ("div", "md-table", "</tbody></table></div>"),
        Tag::Row => build_markup!("tr", ""),
        Tag::Cell { head: true, align } => build_markup!("th", *align),
        Tag::Cell { head: false, align } => build_markup!("td", *align),
        Tag::Code(_) => build_markup!("div", "md-code"),
        Tag::Raw => build_markup!("div", "md-raw"),
        Tag::Source => build_markup!("div", "md-source"),
        Tag::Caption => build_markup!("div", "md-caption"),
        Tag::Line => build_markup!("div", "md-line"),
        Tag::Rule => ("hr", "", ""),
        Tag::Emphasis => build_markup!("em", ""),
        Tag::Strong => build_markup!("strong", ""),
        Tag::Strike => build_markup!("s", ""),
        Tag::CodeSpan => build_markup!("code", ""),
        Tag::Link { href: Some(_), image } => {
            build_markup!("a", if *image { "md-image" } else { "" })
        }
        Tag::Link { href: None, image } => {
            build_markup!("span", if *image { "md-image" } else { "" })
        }
        Tag::InlineSource => build_markup!("span", "md-aside"),
    }
}
