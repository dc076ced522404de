//! A virtual list, which keeps only the rows near the viewport in the DOM.
//!
//! Wrapped rows differ in height, so the scrollbar is approximate. The position is defined by the
//! anchor: a rendered row that keeps its screen position while the padding around the rendered rows
//! changes.

use crate::{
    browser::{find_shadow_root, is_text_input},
    focus::focus_without_scroll,
};
use hitl_model::diff::Row;
use leptos::{
    prelude::*,
    tachys::{renderer::dom::Dom, view::any_view::AnyViewState},
};
use std::ops::Range;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

pub const ROW_HEIGHT_PX: f64 = 20.0;
/// The maximum element height that every browser can scroll.
const MAX_HEIGHT_PX: f64 = 6_000_000.0;
/// The height rendered beyond each edge after the first frame, so that scrolling shows no gap.
const OVERSCAN_PX: f64 = 400.0;
/// Removing a row would truncate the text selection, so up to this many rows stay rendered during
/// one.
const MAX_SELECTED_ROWS: usize = 1500;

pub trait RowSource {
    fn count_rows(&self) -> usize;
    fn get_row(&self, index: usize) -> Row;
    /// Returns a lower bound for the height of `row`.
    fn estimate_min_height(&self, row: Row) -> f64;
    /// Sets the classes of a new row's `element`, and its content unless `render_controls` provides
    /// that.
    fn render_row(&self, row: Row, element: &HtmlElement);
    fn render_controls(&self, row: Row) -> Option<AnyView>;
    /// Returns the maximum height of the viewport.
    fn get_max_height(&self) -> f64;
    fn has_selected_text(&self) -> bool;
}

/// A row index, and the distance from the top of the viewport to the top of that row.
#[derive(Clone, Copy, Default)]
pub struct ScrollAnchor {
    pub index: usize,
    pub offset: f64,
}

pub struct VirtualList {
    scroller: HtmlElement,
    list: HtmlElement,
    owner: Owner,
    rendered_rows: Vec<RenderedRow>,
    /// A row that left the viewport while its editor had the focus. If it were removed, the
    /// following keystrokes would act as shortcuts, so it stays in the DOM, hidden.
    hidden_row: Option<RenderedRow>,
    first_index: usize,
    padding_top: f64,
    overscan_px: f64,
}

struct RenderedRow {
    row: Row,
    index: Option<usize>,
    element: HtmlElement,
    controls: Option<AnyViewState>,
    owner: Owner,
}

impl VirtualList {
    pub fn new(scroller: HtmlElement, list: HtmlElement, owner: Owner) -> Self {
        // Leptos reuses the elements of the previous viewer, so reset them.
        list.set_text_content(None);
        let _ = list.remove_attribute("style");
        Self {
            scroller,
            list,
            owner,
            rendered_rows: Vec::new(),
            hidden_row: None,
            first_index: 0,
            padding_top: 0.0,
            overscan_px: 0.0,
        }
    }

    pub fn get_element(&self, index: usize) -> Option<HtmlElement> {
        Some(self.rendered_rows.get(index.checked_sub(self.first_index)?)?.element.clone())
    }

    pub fn iter_rendered_rows(&self) -> impl Iterator<Item = (Row, &HtmlElement)> {
        self.rendered_rows.iter().map(|rendered_row| (rendered_row.row, &rendered_row.element))
    }

    pub fn find_containing_row(&self, descendant: &Element) -> Option<Row> {
        self.rendered_rows
            .iter()
            .find(|rendered_row| rendered_row.element.contains(Some(descendant)))
            .map(|rendered_row| rendered_row.row)
    }

    /// Returns the first rendered row in the viewport, and its offset.
    pub fn find_top_row(&self) -> Option<(Row, f64)> {
        let anchor = self.find_rendered_anchor()?;
        Some((self.rendered_rows[anchor.index - self.first_index].row, anchor.offset))
    }

    /// Returns the indices of the rows that are at least partly in the viewport.
    pub fn get_visible_range(&self) -> Range<usize> {
        let top = self.scroller.scroll_top();
        let bottom = top + self.scroller.client_height();
        let start = self
            .rendered_rows
            .partition_point(|rendered_row| get_offset_bottom(&rendered_row.element) <= top);
        let end = self
            .rendered_rows
            .partition_point(|rendered_row| rendered_row.element.offset_top() < bottom);
        self.first_index + start..self.first_index + end
    }

    fn find_rendered_anchor(&self) -> Option<ScrollAnchor> {
        let index = self.rendered_rows.first().and_then(|_| self.get_visible_range().next())?;
        let offset = self.get_element(index)?.offset_top() - self.scroller.scroll_top();
        Some(ScrollAnchor { index, offset: offset.into() })
    }

    pub fn enable_overscan(&mut self) {
        self.overscan_px = OVERSCAN_PX;
    }

    /// Updates the rendered rows after a scroll or a resize.
    pub fn sync_with_scroll(&mut self, source: &dyn RowSource) {
        let (Some(first_row), Some(last_row)) =
            (self.rendered_rows.first(), self.rendered_rows.last())
        else {
            return;
        };
        let (top, height) =
            (f64::from(self.scroller.scroll_top()), f64::from(self.scroller.client_height()));
        let (start, end) = (
            f64::from(first_row.element.offset_top()),
            f64::from(get_offset_bottom(&last_row.element)),
        );
        let row_count_below = source.count_rows() - self.first_index - self.rendered_rows.len();

        let tolerance = self.overscan_px / 2.0;
        if height == 0.0
            || ((self.first_index == 0 || start <= top - tolerance)
                && (row_count_below == 0 || end >= top + height + tolerance))
        {
            return;
        }
        let distance_to_bottom = f64::from(self.scroller.scroll_height()) - top - height;
        if row_count_below > 0 && distance_to_bottom < 2.0 {
            return self.render_rows_around(
                source,
                ScrollAnchor { index: source.count_rows() - 1, offset: 0.0 },
            );
        }
        let anchor = self.find_rendered_anchor().filter(|_| top > 0.0).unwrap_or_else(|| {
            let index = match top <= start {
                true => (top / start.max(1.0) * self.first_index as f64) as usize,
                false => {
                    source.count_rows() - row_count_below
                        + ((top - end) / estimate_row_height(source)) as usize
                }
            };
            ScrollAnchor { index, offset: 0.0 }
        });
        self.render_rows_around(source, anchor);
    }

    /// Renders the rows around `anchor`, and scrolls that row to `anchor.offset`.
    pub fn render_rows_around(&mut self, source: &dyn RowSource, anchor: ScrollAnchor) {
        let Some(last_index) = source.count_rows().checked_sub(1) else { return self.clear() };
        let anchor = ScrollAnchor { index: anchor.index.min(last_index), ..anchor };
        let scroll_top =
            if self.rendered_rows.is_empty() { 0.0 } else { self.scroller.scroll_top().into() };
        let render_range = self.compute_render_range(source, anchor);
        self.render_range(source, render_range.clone());
        self.set_padding(
            "padding-bottom",
            (source.count_rows() - render_range.end) as f64 * estimate_row_height(source),
        );
        if anchor.index == 0 && scroll_top == 0.0 && self.padding_top == 0.0 && anchor.offset == 0.0
        {
            return;
        }

        let get_row_top =
            |index| self.get_element(index).map_or(0.0, |element| f64::from(element.offset_top()));
        let height_above = get_row_top(anchor.index) - get_row_top(self.first_index);
        // Changing the padding instead of the scroll position does not interrupt a scroll in
        // progress.
        let stable_padding = scroll_top + anchor.offset - height_above;
        let estimated_padding = (self.first_index as f64 * estimate_row_height(source)).round();
        let tolerance = (estimated_padding / 2.0).min(20_000.0);
        self.padding_top = if (stable_padding - estimated_padding).abs() <= tolerance {
            stable_padding
        } else {
            estimated_padding
        };
        self.set_padding("padding-top", self.padding_top);
        let target_scroll_top = (self.padding_top + height_above - anchor.offset).round() as i32;
        if self.scroller.scroll_top() != target_scroll_top {
            self.scroller.set_scroll_top(target_scroll_top);
        }
    }

    fn compute_render_range(&self, source: &dyn RowSource, anchor: ScrollAnchor) -> Range<usize> {
        let height = source.get_max_height();
        let (mut start, mut end) = (anchor.index, anchor.index + 1);
        let mut covered_height = anchor.offset + source.estimate_min_height(source.get_row(start));
        while end < source.count_rows() && covered_height < height + self.overscan_px {
            covered_height += source.estimate_min_height(source.get_row(end));
            end += 1;
        }
        // At the end of the list, the viewport extends further above the anchor instead.
        let mut remaining_height =
            anchor.offset + self.overscan_px + (height - covered_height).max(0.0);
        while start > 0 && remaining_height > 0.0 {
            start -= 1;
            remaining_height -= source.estimate_min_height(source.get_row(start));
        }
        let retained_range = start.min(self.first_index)
            ..end.max(self.first_index + self.rendered_rows.len()).min(source.count_rows());
        let is_selecting = !self.rendered_rows.is_empty() && source.has_selected_text();
        if is_selecting && retained_range.len() <= MAX_SELECTED_ROWS {
            retained_range
        } else {
            start..end
        }
    }

    fn render_range(&mut self, source: &dyn RowSource, target_range: Range<usize>) {
        let target_rows: Vec<Row> =
            target_range.clone().map(|index| source.get_row(index)).collect();
        let mut reused_rows: Vec<Option<RenderedRow>> = target_rows.iter().map(|_| None).collect();
        if let Some(hidden_row) = self.hidden_row.take() {
            let position = target_rows.iter().position(|row| *row == hidden_row.row);
            if let Some(position) = position {
                // Moving the element would remove its focus, so the other rows are rendered again
                // around it.
                self.clear();
                let _ = hidden_row.element.remove_attribute("data-parked");
                source.render_row(hidden_row.row, &hidden_row.element);
                reused_rows[position] = Some(hidden_row);
            } else {
                self.remove_row(hidden_row);
            }
        }
        let mut search_start = 0;
        for rendered_row in std::mem::take(&mut self.rendered_rows) {
            match target_rows[search_start..].iter().position(|row| *row == rendered_row.row) {
                Some(distance) => {
                    search_start += distance + 1;
                    reused_rows[search_start - 1] = Some(rendered_row);
                }
                None => self.remove_row(rendered_row),
            }
        }
        for ((index, row), reused_row) in
            target_range.clone().zip(target_rows).zip(reused_rows).rev()
        {
            let mut rendered_row =
                reused_row.unwrap_or_else(|| self.insert_row_at_top(source, row));
            if rendered_row.index.replace(index) != Some(index) {
                let _ =
                    rendered_row.element.set_attribute("aria-rowindex", &(index + 1).to_string());
            }
            self.rendered_rows.push(rendered_row);
        }
        self.rendered_rows.reverse();
        self.first_index = target_range.start;
    }

    fn insert_row_at_top(&self, source: &dyn RowSource, row: Row) -> RenderedRow {
        let element: HtmlElement = Dom::create_element("div", None).unchecked_into();
        let _ = element.set_attribute("role", "row");
        let owner = self.owner.child();
        let controls = owner.with(|| {
            source.render_row(row, &element);
            let mut state = source.render_controls(row)?.build();
            state.mount(&element, None);
            Some(state)
        });
        let _ = self.list.insert_before(
            &element,
            self.rendered_rows.last().map(|next_row| next_row.element.as_ref()),
        );
        RenderedRow { row, index: None, element, controls, owner }
    }

    fn remove_row(&mut self, rendered_row: RenderedRow) {
        let focused_element = rendered_row
            .controls
            .as_ref()
            .and_then(|_| find_shadow_root(&self.scroller)?.active_element());
        if let Some(focused_element) = focused_element
            .filter(|focused_element| rendered_row.element.contains(Some(focused_element)))
        {
            if is_text_input(&focused_element) {
                let _ = rendered_row.element.set_attribute("data-parked", "");
                self.hidden_row = Some(rendered_row);
                return;
            }
            focus_without_scroll(&self.scroller);
        }
        rendered_row.element.remove();
        drop(rendered_row.controls);
        rendered_row.owner.cleanup();
    }

    pub fn clear(&mut self) {
        for rendered_row in std::mem::take(&mut self.rendered_rows) {
            self.remove_row(rendered_row);
        }
    }

    fn set_padding(&self, property: &str, pixels: f64) {
        let _ =
            HtmlElement::style(&self.list).set_property(property, &format!("{}px", pixels as i64));
    }
}

/// Returns the height assumed for each row that is not rendered.
fn estimate_row_height(source: &dyn RowSource) -> f64 {
    ROW_HEIGHT_PX.min(MAX_HEIGHT_PX / source.count_rows() as f64)
}

fn get_offset_bottom(element: &HtmlElement) -> i32 {
    element.offset_top() + element.offset_height()
}
