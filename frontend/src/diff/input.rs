//! Keyboard and pointer handlers for the rows of a diff.

use super::{
    clipboard::parse_side,
    viewer::{DiffViewer, LineSelection},
    virtual_list::RowSource,
};
use crate::{
    browser::{get_event_target, is_text_input},
    focus::{clear_selection, get_selected_range},
};
use hitl_diff::DiffPart;
use hitl_model::{
    diff::{LineRange, Row},
    locale::keys,
};
use hitl_protocol::Side;
use leptos::prelude::*;
use web_sys::{KeyboardEvent, MouseEvent};

pub fn handle_key(viewer: DiffViewer, event: &KeyboardEvent) {
    let Some(target) =
        get_event_target(event).filter(|target| !is_text_input(target) && !event.alt_key())
    else {
        return;
    };
    let key = event.key().to_ascii_lowercase();
    let is_on_button = target.tag_name() == "BUTTON";
    viewer.error_key.set(None);
    let visible_rows = viewer.get_visible_rows();
    // Ignore a cursor that is scrolled out of view.
    let cursor = viewer.find_cursor_index().filter(|index| visible_rows.contains(index));
    let page_size = visible_rows.len().saturating_sub(2).max(1) as isize;
    let move_by = |delta: isize| {
        let target_index =
            cursor.map_or(visible_rows.start, |index| index.saturating_add_signed(delta));
        move_cursor(viewer, target_index, event.shift_key());
    };
    match (event.ctrl_key() || event.meta_key(), key.as_str()) {
        (true, "f") | (false, "/") => viewer.search_request_count.update(|count| *count += 1),
        (true, "a") => select_all_lines(viewer),
        (_, "home") => move_cursor(viewer, 0, event.shift_key()),
        (_, "end") => move_cursor(viewer, usize::MAX, event.shift_key()),
        (true, _) => return,
        (_, "arrowdown" | "j") => move_by(1),
        (_, "arrowup" | "k") => move_by(-1),
        (_, "pagedown") => move_cursor(
            viewer,
            cursor.unwrap_or(visible_rows.start) + page_size as usize,
            event.shift_key(),
        ),
        (_, "pageup") => move_by(-page_size),
        (_, "arrowleft") => viewer.side.set(Side::Old),
        (_, "arrowright") => viewer.side.set(Side::New),
        (_, "n") => viewer.move_to_adjacent_hunk(true),
        (_, "p") => viewer.move_to_adjacent_hunk(false),
        (_, "v") => viewer.toggle_split(),
        (_, "escape") if viewer.selection.read_untracked().is_some() => viewer.selection.set(None),
        (_, "enter") if !is_on_button => {
            cursor.into_iter().for_each(|index| activate_row(viewer, viewer.get_row(index)))
        }
        (_, "x") => cursor.into_iter().for_each(|index| toggle_hunk(viewer, index)),
        (_, "c") => find_target_range(viewer, cursor)
            .into_iter()
            .for_each(|range| viewer.open_comment_editor(range)),
        (_, "e") => find_target_range(viewer, cursor)
            .into_iter()
            .for_each(|range| viewer.open_edit_editor(range)),
        _ => return,
    }
    event.prevent_default();
    event.stop_propagation();
}

fn move_cursor(viewer: DiffViewer, index: usize, extends_selection: bool) {
    viewer.focus();
    if !extends_selection {
        viewer.selection.set(None);
    } else if viewer.selection.read_untracked().is_none() {
        select_cursor_line(viewer, false);
    }
    viewer.move_to_row(index);
    if extends_selection {
        select_cursor_line(viewer, false);
    }
}

/// Starts a selection at the cursor, or extends the existing selection to it.
fn select_cursor_line(viewer: DiffViewer, has_buttons: bool) {
    let Some(Row::Line { pair, .. }) = viewer.cursor.get_untracked() else { return };
    let (side, anchor_line) = match viewer.selection.get_untracked() {
        Some(selection) => (selection.range.side, selection.anchor_line),
        None => pair.get_line_or_opposite(get_cursor_side(viewer, pair.change_index.is_some())),
    };
    if let Some(line) = pair.get_line(side) {
        let range = LineRange::new(side, anchor_line.min(line)..anchor_line.max(line) + 1);
        viewer.selection.set(Some(LineSelection { range, anchor_line, has_buttons }));
    }
}

/// Returns the side that a line belongs to. In the unified view, an unchanged line belongs to the
/// new side.
fn get_cursor_side(viewer: DiffViewer, is_changed: bool) -> Side {
    if is_changed || viewer.is_split.get_untracked() {
        viewer.side.get_untracked()
    } else {
        Side::New
    }
}

fn select_all_lines(viewer: DiffViewer) {
    let side = viewer.side.get_untracked();
    let range = LineRange::new(side, 0..viewer.document().get_lines(side).len());
    viewer.selection.set((range.end > 0).then_some(LineSelection {
        range,
        anchor_line: 0,
        has_buttons: false,
    }));
}

/// Returns the lines that a shortcut applies to: the line selection, else the text selection, else
/// the cursor's row.
fn find_target_range(viewer: DiffViewer, cursor: Option<usize>) -> Option<LineRange> {
    if let Some(selection) = viewer.selection.get_untracked() {
        return Some(selection.range);
    }
    if let Some(range) = find_text_selection_range(viewer) {
        return Some(range);
    }
    match viewer.get_row(cursor?) {
        Row::Line { pair, .. } | Row::FoldedSegments { pair, .. } => {
            let (side, line) =
                pair.get_line_or_opposite(get_cursor_side(viewer, pair.change_index.is_some()));
            Some(LineRange::new(side, line..line + 1))
        }
        Row::Separator { hunk: hunk_index, .. } => {
            Some(viewer.document().get_changed_range(hunk_index?))
        }
        Row::Editor(editor) => Some(editor.get_range()),
    }
}

fn find_text_selection_range(viewer: DiffViewer) -> Option<LineRange> {
    let (dom_range, side) =
        (get_selected_range(&*viewer.grid.get_untracked()?)?, viewer.side.get_untracked());
    // A selection of a whole line ends at the start of the next line, which must be excluded.
    let excluded_node = dom_range.end_container().ok().filter(|_| dom_range.end_offset() == Ok(0));
    viewer.with_virtual_list(|virtual_list| {
        let mut lines = virtual_list.iter_rendered_rows().filter_map(|(row, element)| {
            let Row::Line { pair, .. } = row else { return None };
            let is_selected = dom_range.intersects_node(element).ok()?
                && !element.contains(excluded_node.as_ref());
            pair.get_line(side).filter(|_| is_selected)
        });
        let first_line = lines.next()?;
        Some(LineRange::new(side, first_line..lines.last().unwrap_or(first_line) + 1))
    })?
}

pub fn activate_row(viewer: DiffViewer, row: Row) {
    match row {
        Row::Separator { fold: Some(fold), .. } => {
            viewer.expand_lines(fold.new..fold.new + fold.count)
        }
        Row::FoldedSegments { pair, .. } => {
            let (side, line) = pair.get_line_or_opposite(Side::New);
            viewer.expand_long_line(side, line);
        }
        Row::Editor(editor) => viewer.focus_editor(editor),
        Row::Separator { .. } | Row::Line { .. } => {}
    }
}

fn toggle_hunk(viewer: DiffViewer, index: usize) {
    let hunk_index = viewer.find_nearest_hunk(index);
    let is_in_hunk = match viewer.get_row(index) {
        Row::Separator { hunk: hunk_index, .. } => hunk_index.is_some(),
        Row::Line { pair, .. } | Row::FoldedSegments { pair, .. } => {
            let lines = viewer.document().diff.hunks.get(hunk_index).map(|hunk| hunk.new.clone());
            pair.change_index.is_some()
                || lines.zip(pair.new).is_some_and(|(lines, line)| lines.contains(&line))
        }
        Row::Editor(_) => false,
    };
    if let Some(file) = viewer.file.filter(|_| is_in_hunk) {
        let (part, document) = (DiffPart::Hunk(hunk_index), viewer.document());
        let is_edited = !document.diff.is_coarse
            && !file.file_draft.read_untracked().can_drop(&document.diff, part);
        viewer.error_key.set(is_edited.then_some(keys::DIFF_DROP_EDITED));
        file.set_kept(part, !untrack(|| file.is_kept(part)));
    }
}

/// Returns the row and side of the cell under the pointer, and whether that cell is in the gutter.
fn find_cell(viewer: DiffViewer, event: &MouseEvent) -> Option<(Row, Side, bool)> {
    let cell = get_event_target(event)?.closest(".diff-gutter, .diff-code").ok()??;
    let side = parse_side(&cell.get_attribute("data-side")?);
    Some((viewer.find_containing_row(&cell)?, side, cell.class_list().contains("diff-gutter")))
}

pub fn handle_mouse_down(viewer: DiffViewer, event: &MouseEvent) {
    let Some((row, side, is_gutter)) = find_cell(viewer, event).filter(|_| event.button() == 0)
    else {
        return;
    };
    let was_sole_selected_line = viewer.cursor.get_untracked() == Some(row)
        && viewer.selection.get_untracked().is_some_and(|selection| {
            selection.range.side == side && selection.range.to_range().len() == 1
        });
    viewer.cursor.set(Some(row));
    if !(event.shift_key() && is_gutter) {
        viewer.selection.set(None);
    }
    if !event.shift_key() {
        viewer.side.set(side);
    }
    if is_gutter {
        event.prevent_default();
        clear_selection();
        viewer.focus();
        if !was_sole_selected_line {
            select_cursor_line(viewer, true);
        }
    }
}

pub fn handle_mouse_over(viewer: DiffViewer, event: &MouseEvent) {
    if event.buttons() == 1
        && viewer.selection.read_untracked().is_some()
        && let Some((row, ..)) = find_cell(viewer, event)
    {
        viewer.cursor.set(Some(row));
        select_cursor_line(viewer, true);
    }
}
