//! Converts `pulldown_cmark` events to tokens, and adds the source text that the parser omits.

use super::builder::TokenBuilder;
use super::token::{Tag, Token, TokenKind};
use hitl_protocol::measure_front_matter;
use pulldown_cmark::{
    Alignment, BlockQuoteKind, CodeBlockKind, Event, LinkType, Options, Parser, Tag as ParserTag,
    TagEnd,
};
use std::ops::Range;

/// Deeper elements are flattened and their text is kept, since the sanitizer is quadratic in depth.
const MAX_BLOCK_DEPTH: usize = 32;
const MAX_INLINE_DEPTH: usize = MAX_BLOCK_DEPTH + 12;
/// A soft break after a line of at least this many characters is assumed to be editor wrapping.
const MIN_WRAPPED_LINE_CHARS: usize = 60;
const LINK_PREFIXES: [&str; 7] = ["http:", "https:", "mailto:", "#", "/", "./", "../"];

pub(super) fn tokenize_markdown(source: &str) -> Vec<Token> {
    let mut converter = EventConverter::new(source);
    let body_start = measure_front_matter(source);
    converter.builder.push_raw_lines(0..body_start, &[]);
    converter.processed_end = body_start;
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_GFM;
    for (event, range) in Parser::new_ext(&source[body_start..], options).into_offset_iter() {
        converter.handle_event(event, range.start + body_start..range.end + body_start);
    }
    converter.push_skipped_source(source.len());
    converter.builder.tokens
}

struct EventConverter<'a> {
    source: &'a str,
    builder: TokenBuilder<'a>,
    /// For each element that is open in the parser, whether it was emitted as a token.
    emitted_flags: Vec<bool>,
    /// The source before this offset has been processed.
    processed_end: usize,
    /// For each open list, the number of its last item: as written in the source, and as displayed.
    list_numbers: Vec<Option<(u32, u32)>>,
    alignments: Vec<Alignment>,
    column: usize,
    is_in_head: bool,
}

impl<'a> EventConverter<'a> {
    fn new(source: &'a str) -> Self {
        Self {
            source,
            builder: TokenBuilder::new(source),
            emitted_flags: Vec::new(),
            processed_end: 0,
            list_numbers: Vec::new(),
            alignments: Vec::new(),
            column: 0,
            is_in_head: false,
        }
    }

    fn handle_event(&mut self, event: Event, range: Range<usize>) {
        let end = range.end;
        match event {
            Event::Start(start) => return self.handle_start(start, range),
            Event::End(end) => self.handle_end(end, range),
            Event::Rule => {
                self.begin_block(range.start);
                self.builder.open_element(Tag::Rule, range);
                self.builder.close_element();
            }
            Event::Text(text) | Event::Html(text)
                if matches!(
                    self.builder.get_current_tag(),
                    Some(Tag::Code(_) | Tag::Raw | Tag::Line)
                ) =>
            {
                self.push_code_lines(&text, range);
            }
            event => {
                self.begin_inline(range.start);
                self.handle_inline(event, range);
            }
        }
        self.processed_end = self.processed_end.max(end);
    }

    fn handle_inline(&mut self, event: Event, range: Range<usize>) {
        match event {
            Event::Text(text) | Event::InlineHtml(text) | Event::Html(text) => {
                self.builder.push_decoded(&text, range)
            }
            Event::Code(text) => {
                self.builder.open_element(Tag::CodeSpan, range.clone());
                let code_source = self.source[range.clone()].trim_start_matches('`');
                let start =
                    code_source.find(&*text).map(|index| range.end - code_source.len() + index);
                self.builder
                    .push_decoded(&text, start.map_or(range, |start| start..start + text.len()));
                self.builder.close_element();
            }
            Event::SoftBreak if self.is_wrapped(&range) => {
                self.builder.push(TokenKind::SoftWrap, range)
            }
            Event::SoftBreak | Event::HardBreak => self.builder.push(TokenKind::LineBreak, range),
            Event::TaskListMarker(is_checked) => {
                self.builder.push(TokenKind::Checkbox(is_checked), range)
            }
            _ => self.builder.push_text(range),
        }
    }

    fn is_wrapped(&self, newline: &Range<usize>) -> bool {
        let line = self.source[..newline.start].chars().rev().take(MIN_WRAPPED_LINE_CHARS);
        let starts_with_label = self.source[newline.end..].trim_start().starts_with("**");
        line.take_while(|&character| character != '\n').count() == MIN_WRAPPED_LINE_CHARS
            && !starts_with_label
    }

    fn handle_start(&mut self, start: ParserTag, range: Range<usize>) {
        let Some(tag) = self.convert_tag(&start, &range) else {
            return self.emitted_flags.push(false);
        };
        if tag.is_inline() {
            self.begin_inline(range.start);
        } else {
            self.begin_block(range.start);
        }
        let is_emitted = match tag {
            Tag::Quote(_) | Tag::List { .. } => self.builder.open_elements.len() < MAX_BLOCK_DEPTH,
            Tag::Item(_) => self.emitted_flags.last() == Some(&true),
            _ => !tag.is_inline() || self.builder.open_elements.len() < MAX_INLINE_DEPTH,
        };
        self.emitted_flags.push(is_emitted);
        if !is_emitted {
            return;
        }
        self.builder.open_element(tag, range.clone());
        let element_source = &self.source[range.clone()];
        // Find the start of the content, for elements whose syntax is more than punctuation.
        let find_offset_after = |delimiters: &[char]| {
            range.start + element_source.find(delimiters).map_or(0, |index| index + 1)
        };
        let content = match start {
            ParserTag::Link { .. } | ParserTag::Image { .. } => find_offset_after(&['[', '<']),
            ParserTag::Item => find_offset_after(&['.', ')', '-', '+', '*']),
            ParserTag::BlockQuote(Some(_)) => {
                self.builder.push_element(
                    Tag::Caption,
                    find_offset_after(&['!'])..find_offset_after(&[']']) - 1,
                );
                find_offset_after(&[']'])
            }
            ParserTag::CodeBlock(kind) => {
                let fence =
                    element_source.lines().next().filter(|_| kind.is_fenced()).unwrap_or_default();
                let info = fence.trim_start_matches([' ', '`', '~']);
                let end = range.start + fence.len();
                self.builder.push_element(Tag::Caption, end - info.len()..end);
                end
            }
            _ => range.start,
        };
        self.processed_end = self.processed_end.max(content);
    }

    fn convert_tag(&mut self, start: &ParserTag, range: &Range<usize>) -> Option<Tag> {
        Some(match start {
            ParserTag::Paragraph => Tag::Paragraph,
            ParserTag::Heading { level, .. } => Tag::Heading(*level as u8),
            ParserTag::BlockQuote(kind) => Tag::Quote(kind.map(get_alert_class)),
            ParserTag::CodeBlock(CodeBlockKind::Indented) => Tag::Code("".into()),
            ParserTag::CodeBlock(CodeBlockKind::Fenced(info)) => Tag::Code((**info).into()),
            ParserTag::HtmlBlock => Tag::Raw,
            ParserTag::List(first) => {
                self.list_numbers.push(None);
                Tag::List { ordered: first.is_some() }
            }
            ParserTag::Item => Tag::Item(self.parse_item_number(range)),
            ParserTag::Table(alignments) => {
                self.alignments.clone_from(alignments);
                Tag::Table
            }
            ParserTag::TableHead | ParserTag::TableRow => {
                (self.column, self.is_in_head) = (0, matches!(start, ParserTag::TableHead));
                Tag::Row
            }
            ParserTag::TableCell => {
                self.column += 1;
                let align = match self.alignments.get(self.column - 1) {
                    Some(Alignment::Center) => "md-center",
                    Some(Alignment::Right) => "md-right",
                    _ => "",
                };
                Tag::Cell { head: self.is_in_head, align }
            }
            ParserTag::Emphasis => Tag::Emphasis,
            ParserTag::Strong => Tag::Strong,
            ParserTag::Strikethrough => Tag::Strike,
            ParserTag::Link { link_type: LinkType::Email, dest_url, .. } => {
                self.build_link_tag(&format!("mailto:{dest_url}"), false)
            }
            ParserTag::Link { dest_url, .. } => self.build_link_tag(dest_url, false),
            ParserTag::Image { dest_url, .. } => self.build_link_tag(dest_url, true),
            _ => return None,
        })
    }

    fn build_link_tag(&self, target: &str, image: bool) -> Tag {
        let starts_with = |prefix: &&str| {
            target.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
        };
        let is_link =
            |&index: &usize| matches!(self.builder.tokens[index].get_tag(), Some(Tag::Link { .. }));
        let is_allowed = LINK_PREFIXES.iter().any(starts_with)
            && !self.builder.open_elements.iter().any(is_link);
        Tag::Link { href: is_allowed.then(|| target.into()), image }
    }

    /// Returns the item number from the source, so that the agent's references such as "step 7"
    /// match. A repeated number is incremented.
    fn parse_item_number(&mut self, range: &Range<usize>) -> Option<u32> {
        let marker = self.source[range.clone()].trim_start_matches([' ', '\t', '\n', '>']);
        let digits = marker.bytes().take_while(u8::is_ascii_digit).count();
        let source_number: u32 = marker[..digits].parse().ok()?;
        let last_numbers = self.list_numbers.last_mut()?;
        let displayed_number = match *last_numbers {
            Some((previous, displayed_number)) if previous == source_number => displayed_number + 1,
            _ => source_number,
        };
        *last_numbers = Some((source_number, displayed_number));
        Some(displayed_number)
    }

    fn handle_end(&mut self, end: TagEnd, range: Range<usize>) {
        if matches!(end, TagEnd::List(_)) {
            self.list_numbers.pop();
        }
        let rest = self.processed_end.min(range.end)..range.end;
        if self.emitted_flags.pop() != Some(true) {
            return self.push_skipped_source(range.end);
        }
        match end {
            TagEnd::Link | TagEnd::Image => return self.close_link(rest),
            TagEnd::TableRow => self.push_extra_cells(rest),
            _ => {
                self.push_skipped_source(range.end);
                if matches!(self.builder.get_current_tag(), Some(Tag::TightText | Tag::Line)) {
                    self.builder.close_element();
                }
            }
        }
        self.builder.close_element();
    }

    /// Closes a link and emits its target, unless the target equals the link text.
    fn close_link(&mut self, rest: Range<usize>) {
        let text = self.builder.tokens.last().map_or("", |token| token.get_text(self.source));
        let target = self.source[rest.clone()].split_once(']').map_or("", |(_, target)| target);
        let equals_text =
            target.strip_prefix('(').and_then(|target| target.strip_suffix(')')) == Some(text);
        self.builder.close_element();
        if !target.is_empty() && !equals_text {
            self.builder.push_element(Tag::InlineSource, rest.end - target.len()..rest.end);
        }
    }

    fn push_extra_cells(&mut self, rest: Range<usize>) {
        let extra_cells = self.builder.trim_range(rest, &['|']);
        if !extra_cells.is_empty() {
            self.builder.open_element(Tag::Cell { head: false, align: "" }, extra_cells.clone());
            self.builder.push_element(Tag::InlineSource, extra_cells);
            self.builder.close_element();
        }
    }

    fn begin_block(&mut self, offset: usize) {
        if self.builder.get_current_tag() == Some(&Tag::TightText) {
            self.builder.close_element();
        }
        self.push_skipped_source(offset);
    }

    fn begin_inline(&mut self, offset: usize) {
        self.push_skipped_source(offset);
        if !self.builder.get_current_tag().is_some_and(Tag::has_inline_children) {
            self.builder.open_element(Tag::TightText, offset..offset);
        }
    }

    /// Emits the source between the last event and `end`, unless it is only markup.
    fn push_skipped_source(&mut self, end: usize) {
        if end <= self.processed_end {
            return;
        }
        let skipped_range = std::mem::replace(&mut self.processed_end, end)..end;
        let text = &self.source[skipped_range.clone()];
        let is_markup = |byte: u8| byte.is_ascii_whitespace() || b">#*_~`|\\-+=:".contains(&byte);
        // The parser reports the checkbox of a loose list item after the start of its paragraph.
        if text.bytes().all(is_markup) || matches!(text.trim(), "[ ]" | "[x]" | "[X]") {
            return;
        }
        if self.builder.get_current_tag().is_some_and(Tag::has_inline_children) {
            self.builder
                .push_element(Tag::InlineSource, self.builder.trim_range(skipped_range, &[]));
        } else {
            self.builder.push_raw_lines(skipped_range, &['>']);
        }
    }

    fn push_code_lines(&mut self, text: &str, range: Range<usize>) {
        let is_verbatim = self.source[range.clone()] == *text;
        let mut start = range.start;
        for line in text.split_inclusive('\n') {
            if self.builder.get_current_tag() != Some(&Tag::Line) {
                self.builder.open_element(Tag::Line, start..start);
            }
            let content = line.trim_end_matches('\n');
            if is_verbatim {
                self.builder.push_text(start..start + content.len());
                start += line.len();
            } else {
                self.builder.push_decoded(content, range.clone());
            }
            if line.ends_with('\n') {
                self.builder.close_element();
            }
        }
    }
}

fn get_alert_class(kind: BlockQuoteKind) -> &'static str {
    match kind {
        BlockQuoteKind::Note | BlockQuoteKind::Tip => "md-alert",
        _ => "md-alert md-warning",
    }
}
