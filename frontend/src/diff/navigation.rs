//! Moves the cursor to a row, a hunk, a search match or an inline editor.

use super::{
    viewer::DiffViewer,
    virtual_list::{RowSource, ScrollAnchor},
};
use crate::{browser::query_elements, focus::focus_without_scroll};
use hitl_diff::CONTEXT_LINES;
use hitl_model::{
    diff::{EditError, InlineEditor, LineRange, Row, SearchMatch},
    locale::keys,
};
use leptos::{prelude::*, task::spawn_local};
use std::cell::Cell;
use wasm_bindgen::JsCast;
use web_sys::{
    Element, HtmlElement, HtmlTextAreaElement, ScrollIntoViewOptions, ScrollLogicalPosition,
};

/// The offset of a jump's target row, which leaves the hunk header and context lines visible above
/// it.
const JUMP_OFFSET_PX: f64 = 92.0;

thread_local! {
    static LAST_ROW_ID: Cell<u32> = const { Cell::new(0) };
}

impl DiffViewer {
    /// Updates `aria-activedescendant` and `cursor_bottom` to match the cursor's row.
    pub fn sync_cursor_position(self) {
        const ACTIVE_DESCENDANT_ATTRIBUTE: &str = "aria-activedescendant";
        let Some((cursor, grid)) = self.cursor.get_untracked().zip(self.grid.get_untracked())
        else {
            return;
        };
        let row = self
            .with_virtual_list(|virtual_list| {
                Some(virtual_list.iter_rendered_rows().find(|(row, _)| *row == cursor)?.1.clone())
            })
            .flatten();
        let _ = match &row {
            Some(row) => {
                if row.id().is_empty() {
                    row.set_id(&format!(
                        "diff-row-{}",
                        LAST_ROW_ID.replace(LAST_ROW_ID.get().wrapping_add(1))
                    ));
                }
                grid.set_attribute(ACTIVE_DESCENDANT_ATTRIBUTE, &row.id())
            }
            None => grid.remove_attribute(ACTIVE_DESCENDANT_ATTRIBUTE),
        };
        let has_buttons =
            self.selection.get_untracked().is_some_and(|selection| selection.has_buttons);
        let bottom = row.filter(|_| has_buttons).map(|row| row.offset_top() + row.offset_height());
        if self.cursor_bottom.get_untracked() != bottom {
            self.cursor_bottom.set(bottom);
        }
    }

    /// Moves the cursor to the row at `index`, with the minimum scroll that shows it.
    pub fn move_to_row(self, index: usize) -> Option<HtmlElement> {
        let index = index.min(self.count_rows().checked_sub(1)?);
        if self.with_virtual_list(|virtual_list| virtual_list.get_element(index))?.is_none() {
            self.with_virtual_list(|virtual_list| {
                virtual_list
                    .render_rows_around(&self, ScrollAnchor { index, offset: JUMP_OFFSET_PX })
            });
        }
        let element = self.with_virtual_list(|virtual_list| virtual_list.get_element(index))??;
        scroll_into_view(&element);
        self.sync_with_scroll();
        self.cursor.set(Some(self.get_row(index)));
        self.current_hunk_index.set(
            Some(self.find_nearest_hunk(index))
                .filter(|hunk_index| *hunk_index < self.document().diff.hunks.len()),
        );
        Some(element)
    }

    /// Moves to the next or previous hunk, starting from the cursor if that is visible.
    pub fn move_to_adjacent_hunk(self, is_forward: bool) {
        let (document, visible_rows) = (self.document(), self.get_visible_rows());
        let hunk_count = document.diff.hunks.len();
        let find_first_row =
            |hunk_index| self.layout.read_value().1.find_hunk_row(&document, hunk_index);
        let cursor = self.find_cursor_index().filter(|index| visible_rows.contains(index));
        let start_index = cursor.unwrap_or(visible_rows.start);
        let nearest_hunk = self.find_nearest_hunk(start_index);
        let next_hunk = match (is_forward, find_first_row(nearest_hunk)) {
            (true, Some(row)) if row < start_index || cursor == Some(row) => Some(nearest_hunk + 1),
            (true, _) => Some(nearest_hunk),
            (false, Some(row)) if row < start_index => Some(nearest_hunk),
            (false, _) => nearest_hunk.checked_sub(1),
        };
        match next_hunk.filter(|hunk_index| *hunk_index < hunk_count) {
            Some(hunk_index) => self.move_to_hunk(hunk_index),
            None if self.section.move_to_adjacent_file(is_forward).is_some() => {}
            None => self.enter_diff(is_forward),
        }
    }

    /// Focuses this diff and moves to its first hunk, or to its last if `is_forward` is false.
    pub fn enter_diff(self, is_forward: bool) {
        let last_hunk = self.document().diff.hunks.len().saturating_sub(1);
        self.section.scroll_into_view();
        self.focus();
        self.move_to_hunk(if is_forward { 0 } else { last_hunk });
    }

    fn move_to_hunk(self, hunk_index: usize) {
        let Some(index) = self.layout.read_value().1.find_hunk_row(&self.document(), hunk_index)
        else {
            return;
        };
        // Anchor on the separator above the hunk, because it has the hunk's buttons and the context
        // lines may wrap.
        let mut rows_above = (index.saturating_sub(CONTEXT_LINES + 1)..index).rev();
        let anchor =
            match rows_above.find(|&row| matches!(self.get_row(row), Row::Separator { .. })) {
                Some(index) => ScrollAnchor { index, offset: 0.0 },
                None => ScrollAnchor { index, offset: JUMP_OFFSET_PX },
            };
        self.with_virtual_list(|virtual_list| virtual_list.render_rows_around(&self, anchor));
        self.selection.set(None);
        self.move_to_row(index);
    }

    pub fn find_match_row(self, search_match: SearchMatch) -> Option<usize> {
        self.layout.read_value().1.find_byte_row(
            &self.document(),
            search_match.side,
            search_match.line,
            search_match.byte,
        )
    }

    pub fn move_to_match(self, search_match: SearchMatch) {
        while let Some(index) = self.find_match_row(search_match) {
            match self.get_row(index) {
                Row::Separator { .. } => self.match_context_range.set(Some(
                    search_match.line.saturating_sub(CONTEXT_LINES)
                        ..search_match.line + 1 + CONTEXT_LINES,
                )),
                Row::FoldedSegments { .. } => {
                    self.expand_long_line(search_match.side, search_match.line)
                }
                _ => {
                    self.side.set(search_match.side);
                    self.current_match.set(Some(search_match));
                    let Some(row) = self.move_to_row(index) else { return };
                    // A wrapped row can be taller than the viewport.
                    let scroll_to_match = move || {
                        query_elements(&row, ".current")
                            .take(1)
                            .for_each(|search_match| scroll_into_view(&search_match))
                    };
                    return request_animation_frame(scroll_to_match);
                }
            }
            self.flush_layout();
        }
    }

    pub fn open_comment_editor(self, range: LineRange) {
        if self.file.is_some_and(|file| !file.review.is_locked.get_untracked()) {
            self.open_comment_ranges.write().push(range);
            self.focus_editor(InlineEditor::Comment(range));
        }
    }

    pub fn open_edit_editor(self, range: LineRange) {
        self.error_key.set(None);
        let lines = self.document().get_editable_lines(range);
        match self.file.and_then(|file| {
            file.update_draft(|file_draft, diff| file_draft.open_edit(diff, lines))
        }) {
            Some(Ok(range)) => self.focus_editor(InlineEditor::Edit(range)),
            Some(Err(EditError::TooLong { .. })) => {
                self.error_key.set(Some(keys::DIFF_EDIT_TOO_LONG))
            }
            Some(Err(EditError::CarriageReturn)) => {
                self.error_key.set(Some(keys::DIFF_EDIT_CARRIAGE_RETURN))
            }
            None => {}
        }
    }

    /// Scrolls `editor` into view if it is not visible.
    pub fn scroll_to_editor(self, editor: InlineEditor) {
        let index = self.find_row_index(Row::Editor(editor));
        if let Some(index) = index.filter(|index| !self.get_visible_rows().contains(index)) {
            self.move_to_row(index);
        }
    }

    /// Moves the caret into the textarea of `editor`.
    pub fn focus_editor(self, editor: InlineEditor) {
        self.selection.set(None);
        self.flush_layout();
        let Some(row) =
            self.find_row_index(Row::Editor(editor)).and_then(|index| self.move_to_row(index))
        else {
            return;
        };
        let Some(textarea) = query_elements(&row, "textarea").next() else { return };
        focus_without_scroll(&textarea);
        // Runs after the textarea has its value. The caret goes before any trailing newlines.
        spawn_local(async move {
            let textarea: HtmlTextAreaElement = textarea.unchecked_into();
            let end = textarea.value().trim_end_matches('\n').encode_utf16().count() as u32;
            let _ = textarea.set_selection_range(end, end);
            scroll_into_view(&row);
        });
    }
}

fn scroll_into_view(element: &Element) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}
