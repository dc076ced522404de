//! Converts between byte offsets in a document's source and positions in the DOM.

use super::renderer::{IncrementalRenderer, RenderedDocument};
use crate::{browser::query_elements, focus::get_selected_range};
use leptos::prelude::*;
use std::ops::Range;
use web_sys::{DomRect, HtmlElement, Node};

/// An element that displays one contiguous range of the source.
struct TextRun {
    element: HtmlElement,
    range: Range<usize>,
    /// True if the element's text differs from the source, so that no offset inside it can be
    /// mapped.
    is_atomic: bool,
}

impl TextRun {
    fn get_text(&self) -> String {
        self.element.text_content().unwrap_or_default()
    }

    /// Returns the source offset of a DOM range boundary, if `node` is inside this run.
    fn find_source_offset(&self, node: &Node, utf16_offset: u32) -> Option<usize> {
        self.element.contains(Some(node)).then(|| match utf16_offset {
            0 => self.range.start,
            _ if self.is_atomic || node.node_type() != Node::TEXT_NODE => self.range.end,
            _ => {
                let mut utf16_length = 0;
                let is_before_offset = |character: &char| {
                    utf16_length += character.len_utf16();
                    utf16_length <= utf16_offset as usize
                };
                self.range.start
                    + self
                        .get_text()
                        .chars()
                        .take_while(is_before_offset)
                        .map(char::len_utf8)
                        .sum::<usize>()
            }
        })
    }

    /// Returns the DOM range boundary that is nearest to the source `offset`.
    fn find_dom_boundary(&self, offset: usize) -> Option<(Node, u32)> {
        let text = self.get_text();
        let prefix = match offset.saturating_sub(self.range.start) {
            byte_count if byte_count == 0 || !self.is_atomic => {
                text.get(..byte_count).unwrap_or(&text)
            }
            _ => &text,
        };
        Some((self.element.first_child()?, prefix.encode_utf16().count() as u32))
    }
}

impl RenderedDocument {
    fn iter_runs(&mut self, chunk_index: usize) -> impl Iterator<Item = TextRun> + use<> {
        self.render_chunk(chunk_index);
        query_elements(&self.chunks[chunk_index], "[data-at]").filter_map(|element| {
            let get_number = |name| element.get_attribute(name)?.parse::<usize>().ok();
            let (start, explicit_end) = (get_number("data-at")?, get_number("data-to"));
            let end = explicit_end.or_else(|| Some(start + element.text_content()?.len()))?;
            Some(TextRun { element, range: start..end, is_atomic: explicit_end.is_some() })
        })
    }

    /// Returns the run that contains the source `offset`, or else the nearest run.
    fn find_run(&mut self, offset: usize) -> Option<TextRun> {
        let chunk_index = self.document.find_chunk_index(offset);
        let following_run = (chunk_index..self.chunks.len())
            .find_map(|index| self.iter_runs(index).find(|run| run.range.end > offset));
        following_run
            .or_else(|| (0..=chunk_index).rev().find_map(|index| self.iter_runs(index).last()))
    }

    fn build_dom_range(&mut self, source_range: &Range<usize>) -> Option<web_sys::Range> {
        let (start, end) = (
            self.find_run(source_range.start)?,
            self.find_run(source_range.end.saturating_sub(1).max(source_range.start))?,
        );
        let ((start, start_offset), (end, end_offset)) = (
            start.find_dom_boundary(source_range.start)?,
            end.find_dom_boundary(source_range.end)?,
        );
        let range = web_sys::Range::new().ok()?;
        range.set_start(&start, start_offset).and(range.set_end(&end, end_offset)).ok()?;
        Some(range)
    }
}

impl IncrementalRenderer {
    pub fn find_element(self, offset: usize) -> Option<HtmlElement> {
        self.with_rendered(|rendered_document| rendered_document.find_run(offset))
            .map(|run| run.element)
    }

    /// Returns the bounding rectangle of `source_range`, in viewport coordinates.
    pub fn get_range_bounds(self, source_range: &Range<usize>) -> Option<DomRect> {
        Some(
            self.with_rendered(|rendered_document| {
                rendered_document.build_dom_range(source_range)
            })?
            .get_bounding_client_rect(),
        )
    }

    /// Returns the first source offset below the viewport coordinate `y`.
    pub fn find_offset_below(self, y: f64) -> Option<usize> {
        self.with_rendered(|rendered_document| {
            let is_below = |run: &TextRun| run.element.get_bounding_client_rect().bottom() > y;
            let mut chunks = rendered_document.find_chunk_below(y)..rendered_document.chunks.len();
            chunks
                .find_map(|chunk_index| rendered_document.iter_runs(chunk_index).find(is_below))
                .map(|run| run.range.start)
        })
    }

    pub fn select_range(self, source_range: &Range<usize>) -> Option<()> {
        let range = self
            .with_rendered(|rendered_document| rendered_document.build_dom_range(source_range))?;
        let (start, end) = (range.start_container().ok()?, range.end_container().ok()?);
        let (start_offset, end_offset) = (range.start_offset().ok()?, range.end_offset().ok()?);
        document()
            .get_selection()
            .ok()??
            .set_base_and_extent(&start, start_offset, &end, end_offset)
            .ok()
    }

    /// Returns the source range of the selected text, if the selection intersects this document.
    pub fn get_selected_range(self) -> Option<Range<usize>> {
        let root = self.root.try_get_untracked()??;
        let range = get_selected_range(&root)?;
        let (start, end) = (range.start_container().ok()?, range.end_container().ok()?);
        let (start_offset, end_offset) = (range.start_offset().ok()?, range.end_offset().ok()?);
        let intersects_selection = |node: &Node| range.intersects_node(node) == Ok(true);
        let get_selected_part = |run: TextRun| {
            let part_start =
                run.find_source_offset(&start, start_offset).unwrap_or(run.range.start);
            let part_end = run.find_source_offset(&end, end_offset).unwrap_or(run.range.end);
            (part_start < part_end && intersects_selection(&run.element))
                .then_some(part_start..part_end)
        };
        self.with_rendered(|rendered_document| {
            let chunks: Vec<_> = (0..rendered_document.chunks.len())
                .filter(|&index| intersects_selection(&rendered_document.chunks[index]))
                .collect();
            let first_part = chunks.iter().find_map(|&index| {
                rendered_document.iter_runs(index).find_map(get_selected_part)
            })?;
            let last_part = chunks.iter().rev().find_map(|&index| {
                rendered_document.iter_runs(index).filter_map(get_selected_part).last()
            })?;
            Some(rendered_document.document.trim_range(first_part.start..last_part.end))
                .filter(|source_range| !source_range.is_empty())
        })
    }
}
