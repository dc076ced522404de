//! Renders one row of a diff: a line pair, a fold or a hunk header.

use super::{
    clipboard::get_range_text, file::render_keep_drop_toggle, inline_editor, input,
    overview::render_change_counts, render_button, render_text_button, viewer::DiffViewer,
};
use crate::{
    card::get_visible_bottom,
    locale::{format_text, get_language, get_text, use_text},
    reactive::render_dynamic,
    ui::{CopyButton, Icon, render_escaped_text, render_icon},
};
use hitl_diff::DiffPart;
use hitl_model::{
    diff::{Fold, LineRange, Row, RowRenderer},
    locale::{TextKey, keys},
};
use hitl_protocol::Side;
use leptos::prelude::*;
use web_sys::HtmlElement;

/// The number of lines that an arrow button on a fold expands.
const EXPAND_LINE_COUNT: usize = 20;
const ACTIONS_HEIGHT_PX: f64 = 36.0;

/// Renders the content of a row that has controls. Returns `None` for a line.
pub fn render_controls(viewer: DiffViewer, row: Row) -> Option<AnyView> {
    let content = match row {
        Row::Line { .. } => return None,
        Row::Separator { fold, hunk: hunk_index } => {
            let fold = fold.map(|fold| render_fold_controls(viewer, row, fold));
            (fold, hunk_index.map(|hunk_index| render_hunk_header(viewer, hunk_index))).into_any()
        }
        Row::FoldedSegments { .. } => {
            render_text_button(keys::DIFF_REST_OF_LINE, "in-row", move || {
                input::activate_row(viewer, row)
            })
        }
        Row::Editor(editor) => inline_editor::render_inline_editor(viewer, editor),
    };
    Some(view! { <div role="gridcell">{content}</div> }.into_any())
}

/// Sets the HTML of a line row. It has no reactive parts, which would double the rendering cost.
pub fn set_line_html(viewer: DiffViewer, row: Row, element: &HtmlElement) {
    let Row::Line { pair, segment } = row else { return };
    let language = get_language();
    let renderer = RowRenderer {
        document: &viewer.document(),
        is_split: viewer.layout.read_value().0.is_split,
        search: &viewer.search.read_untracked(),
        current_match: viewer.current_match.get_untracked(),
        language,
    };
    element.set_inner_html(&renderer.render_row(pair, segment));
    for (name, line) in
        [("data-line", pair.new.or(pair.old)), ("data-old", pair.old), ("data-new", pair.new)]
    {
        let _ = line.map(|line| element.set_attribute(name, &(line + 1).to_string()));
    }
}

/// Sets the classes of `element` for the cursor, the selection and the reviewer's choices.
pub fn update_row_classes(viewer: DiffViewer, row: Row, element: &HtmlElement) {
    let mut class = String::from(match row {
        Row::Line { .. } => "diff-row",
        Row::Separator { .. } | Row::FoldedSegments { .. } => "diff-bar",
        Row::Editor(_) => "diff-note",
    });
    let mut add_class = |name: &str, is_enabled: bool| class.extend(is_enabled.then_some(name));
    add_class(" cursor", viewer.cursor.get() == Some(row));
    if let Row::Line { pair, .. } = row {
        let contains_line = |range: &LineRange| {
            pair.get_line(range.side).is_some_and(|line| range.to_range().contains(&line))
        };
        let selected_range =
            viewer.selection.get().map(|selection| selection.range).filter(contains_line);
        add_class(" selected-old", selected_range.is_some_and(|range| range.side == Side::Old));
        add_class(" selected-new", selected_range.is_some_and(|range| range.side == Side::New));
        let _ = match selected_range {
            Some(_) => element.set_attribute("aria-selected", "true"),
            None => element.remove_attribute("aria-selected"),
        };
        if let Some(file) = viewer.file {
            let hunk_index =
                pair.change_index.map(|index| viewer.document().find_hunk_index(index));
            add_class(
                " dropped",
                hunk_index.is_some_and(|hunk_index| !file.is_kept(DiffPart::Hunk(hunk_index))),
            );
            add_class(
                " edited",
                file.file_draft.read().iter_edit_ranges().any(|range| contains_line(&range)),
            );
            add_class(
                " commented",
                file.commented_ranges
                    .read()
                    .iter()
                    .chain(&*viewer.open_comment_ranges.read())
                    .any(contains_line),
            );
        }
    }
    element.set_class_name(&class);
}

/// Renders the buttons next to lines that were selected with a pointer.
pub fn render_selection_actions(viewer: DiffViewer) -> Option<AnyView> {
    let range = viewer.selection.get().filter(|selection| selection.has_buttons)?.range;
    let bottom = viewer.cursor_bottom.get()?;
    let grid = viewer.grid.get_untracked()?;
    let row_bottom = grid.get_bounding_client_rect().top() + f64::from(bottom - grid.scroll_top());
    let fits_below = row_bottom + ACTIONS_HEIGHT_PX <= get_visible_bottom(&grid);
    let review_buttons = viewer.file.filter(|file| !file.review.is_locked.get()).map(|_| {
        let comment_button = render_text_button(keys::DIFF_COMMENT, "in-row", move || {
            viewer.open_comment_editor(range)
        });
        (
            comment_button,
            render_text_button(keys::DIFF_EDIT, "in-row", move || viewer.open_edit_editor(range)),
        )
    });
    let view = view! {
        <div role="row" class="diff-actions" class:below=fits_below style:top=format!("{bottom}px")>
            <div role="gridcell">
                {review_buttons}
                <CopyButton text=Callback::new(move |()| get_range_text(viewer, range)) />
            </div>
        </div>
    };
    Some(view.into_any())
}

fn render_fold_controls(viewer: DiffViewer, row: Row, fold: Fold) -> AnyView {
    let end = fold.new + fold.count;
    let render_arrow = |key: TextKey, icon: Icon, start: usize| {
        let format_name = move || format_text(key, &[("n", &EXPAND_LINE_COUNT)]);
        view! {
            <button
                class="icon-btn"
                tabindex="-1"
                aria-label=format_name
                title=format_name
                on:click=move |_| viewer.expand_lines(start..start + EXPAND_LINE_COUNT)
            >
                {render_icon(icon)}
            </button>
        }
    };
    let is_long = fold.count > EXPAND_LINE_COUNT;
    let has_lines_below = end < viewer.document().diff.new.len();
    let format_label = move || format_text(keys::DIFF_UNCHANGED, &[("n", &fold.count)]);
    let expand_all_label = view! {
        {(!is_long).then(|| render_icon(Icon::Unfold))}
        {render_dynamic(format_label)}
    };
    view! {
        <span class="diff-fold">
            {(is_long && fold.new > 0)
                .then(|| render_arrow(keys::DIFF_SHOW_NEXT, Icon::ArrowDown, fold.new))}
            {(is_long && has_lines_below)
                .then(|| render_arrow(
                    keys::DIFF_SHOW_PREVIOUS,
                    Icon::ArrowUp,
                    end - EXPAND_LINE_COUNT,
                ))}
            {render_button(
                expand_all_label.into_any(),
                "in-row",
                false.into(),
                Box::new(move || input::activate_row(viewer, row)),
            )}
        </span>
    }
    .into_any()
}

fn render_hunk_header(viewer: DiffViewer, hunk_index: usize) -> Option<AnyView> {
    let (file, document) = (viewer.file?, viewer.document());
    let changes = document.diff.get_hunk_changes(&document.diff.hunks[hunk_index]).iter();
    let counts =
        changes.fold((0, 0), |sum, change| (sum.0 + change.new.len(), sum.1 + change.old.len()));
    let (hunk_count, range) = (document.diff.hunks.len(), document.get_changed_range(hunk_index));
    let format_name =
        move || format_text(keys::DIFF_HUNK, &[("n", &(hunk_index + 1)), ("total", &hunk_count)]);
    let is_dropped = move || !file.is_kept(DiffPart::Hunk(hunk_index));
    let open_editor = Box::new(move || viewer.open_edit_editor(range));
    let view = view! {
        <code class="diff-heading">
            {document.find_hunk_heading(hunk_index).map(render_escaped_text)}
        </code>
        <span class="diff-hunk" role="group" aria-label=format_name>
            <span class="diff-counts">
                {render_dynamic(move || {
                    if is_dropped() {
                        get_text(keys::DIFF_DROPPED).into_any()
                    } else {
                        render_change_counts(counts)
                    }
                })}
            </span>
            {render_button(
                use_text(keys::DIFF_EDIT).into_any(),
                "in-row",
                file.review.is_locked,
                open_editor,
            )}
            {render_keep_drop_toggle(file, DiffPart::Hunk(hunk_index))}
        </span>
    };
    Some(view.into_any())
}
