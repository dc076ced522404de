//! The state and the row layout of one displayed diff.

use super::{
    clipboard,
    dimensions::ViewportSize,
    file::FileReview,
    input,
    overview::Section,
    rows, toolbar,
    virtual_list::{ROW_HEIGHT_PX, RowSource, ScrollAnchor, VirtualList},
};
use crate::{
    browser::{add_listener, observe_resize},
    focus::{focus_without_scroll, get_selected_range},
    locale::{get_language, get_text, use_text},
    reactive::{create_effect, create_memo, render_dynamic},
};
use hitl_model::{
    diff::{
        DiffDocument, InlineEditor, LayoutOptions, LineRange, Row, RowLayout, Search, SearchMatch,
        get_side_name,
    },
    locale::{TextKey, keys},
};
use hitl_protocol::Side;
use leptos::{html, prelude::*};
use std::{ops::Range, rc::Rc};
use web_sys::{Element, HtmlElement};

/// The minimum width at which the split view is available.
const MIN_SPLIT_WIDTH_PX: i32 = 600;
/// From this width on, the split view is the default even if its lines wrap.
const DEFAULT_SPLIT_WIDTH_PX: usize = 900;
const GUTTER_WIDTH_PX: usize = 55;
/// A low estimate, so that an estimated row height never exceeds the actual height.
const CHARACTER_WIDTH_PX: usize = 7;

#[derive(Clone, Copy)]
pub struct DiffViewer {
    /// `Some` if the diff is a file that can be reviewed.
    pub file: Option<FileReview>,
    pub section: Section,
    pub grid: NodeRef<html::Div>,
    pub is_split: Memo<bool>,
    pub can_split: Memo<bool>,
    pub cursor: RwSignal<Option<Row>>,
    /// The bottom offset of the cursor's row in the grid, while that row is rendered and has
    /// buttons.
    pub cursor_bottom: RwSignal<Option<i32>>,
    /// The side that contains the cursor.
    pub side: RwSignal<Side>,
    pub selection: RwSignal<Option<LineSelection>>,
    pub search: RwSignal<Search>,
    pub current_match: RwSignal<Option<SearchMatch>>,
    /// The number of times that search was invoked since the search bar last closed.
    pub search_request_count: RwSignal<u32>,
    pub current_hunk_index: RwSignal<Option<usize>>,
    pub error_key: RwSignal<Option<TextKey>>,
    /// The ranges whose comment editors stay open even if they are empty.
    pub open_comment_ranges: RwSignal<Vec<LineRange>>,
    document: StoredValue<Rc<DiffDocument>, LocalStorage>,
    viewport_size: RwSignal<ViewportSize>,
    expanded_ranges: RwSignal<Vec<Range<usize>>>,
    /// Folded lines that are expanded only until the search moves to another match.
    pub match_context_range: RwSignal<Option<Range<usize>>>,
    expanded_lines: RwSignal<Vec<(Side, usize)>>,
    pub layout: StoredValue<(LayoutOptions, RowLayout)>,
    virtual_list: StoredValue<Option<VirtualList>, LocalStorage>,
}

/// A range of whole lines, selected in the gutter or with the keyboard.
#[derive(Clone, Copy, PartialEq)]
pub struct LineSelection {
    pub range: LineRange,
    /// The line at which the selection started.
    pub anchor_line: usize,
    /// True if the selection was made with a pointer, in which case its actions are shown as
    /// buttons.
    pub has_buttons: bool,
}

pub fn render_viewer(
    document: Rc<DiffDocument>,
    file: Option<FileReview>,
    section: Section,
    is_whole_file: bool,
) -> AnyView {
    let (old_line_count, new_line_count) = (document.diff.old.len(), document.diff.new.len());
    let digit_count = old_line_count.max(new_line_count).to_string().len().max(2);
    let viewer = DiffViewer::new(document, file, section, is_whole_file);
    let (row_group, owner) = (NodeRef::<html::Div>::new(), Owner::new());
    create_effect(move || {
        let Some((grid, row_group)) = viewer.grid.get().zip(row_group.get()) else { return };
        let Some(frame) = grid.parent_element() else { return };
        let _ = HtmlElement::style(&grid).set_property("--diff-digits", &digit_count.to_string());
        viewer.virtual_list.set_value(Some(VirtualList::new(
            grid.clone().into(),
            row_group.into(),
            owner.clone(),
        )));
        // Rendering for the previous viewer's size and measuring afterwards usually saves a layout.
        viewer.flush_layout();
        viewer.fit_to_viewport();
        create_effect(move || viewer.apply_layout(viewer.build_layout_options()));
        viewer.watch_row_state();
        create_effect(move || {
            if let Some(is_forward) = section.entry_direction.get() {
                section.entry_direction.update_untracked(|entry_direction| *entry_direction = None);
                untrack(|| viewer.enter_diff(is_forward));
            }
        });
        // Rendering inside the observer's callback would resize the observed elements.
        observe_resize(&[&grid, &frame], move || {
            request_animation_frame(move || {
                viewer.with_virtual_list(VirtualList::enable_overscan);
                viewer.fit_to_viewport();
            })
        });
        add_listener(&leptos::prelude::document(), "copy", move |event| {
            clipboard::handle_copy(viewer, event);
        });
    });
    let render_error = move || {
        viewer.error_key.get().map(|key| {
            view! {
                <p class="diff-refusal" role="alert">
                    {get_text(key)}
                </p>
            }
        })
    };
    view! {
        {toolbar::render_toolbar(viewer)}
        {render_dynamic(render_error)}
        <div
            class=move || {
                if viewer.is_split.get() { "diff-grid split" } else { "diff-grid unified" }
            }
            role="grid"
            tabindex="0"
            aria-label=use_text(keys::DIFF_GRID)
            aria-description=use_text(
                if file.is_some() { keys::DIFF_REVIEW_KEYS } else { keys::DIFF_KEYS },
            )
            aria-multiselectable="true"
            data-side=move || get_side_name(viewer.side.get())
            data-scrolls=""
            node_ref=viewer.grid
            on:scroll=move |_| viewer.sync_with_scroll()
            on:keydown=move |event| input::handle_key(viewer, &event)
            on:mousedown=move |event| input::handle_mouse_down(viewer, &event)
            on:mouseover=move |event| input::handle_mouse_over(viewer, &event)
        >
            <div role="rowgroup" node_ref=row_group></div>
            {render_dynamic(move || rows::render_selection_actions(viewer))}
        </div>
    }
    .into_any()
}

impl DiffViewer {
    fn new(
        document: Rc<DiffDocument>,
        file: Option<FileReview>,
        section: Section,
        is_whole_file: bool,
    ) -> Self {
        let viewport_size = RwSignal::new(ViewportSize::estimate());
        // In the split view, one pane of a created or deleted file would be empty.
        let has_one_side =
            is_whole_file && (document.diff.old.is_empty() || document.diff.new.is_empty());
        let can_split =
            create_memo(move || !has_one_side && viewport_size.get().width >= MIN_SPLIT_WIDTH_PX);
        let required_width =
            2 * (GUTTER_WIDTH_PX + CHARACTER_WIDTH_PX * document.estimate_line_length());
        let is_split_suitable = move || {
            !is_whole_file
                || viewport_size.get().width as usize >= required_width.min(DEFAULT_SPLIT_WIDTH_PX)
        };
        Self {
            file,
            section,
            grid: NodeRef::new(),
            is_split: create_memo(move || {
                can_split.get() && section.get_split_preference().unwrap_or_else(is_split_suitable)
            }),
            can_split,
            cursor: RwSignal::default(),
            cursor_bottom: RwSignal::default(),
            side: RwSignal::default(),
            selection: RwSignal::default(),
            search: RwSignal::default(),
            current_match: RwSignal::default(),
            search_request_count: RwSignal::default(),
            current_hunk_index: RwSignal::default(),
            error_key: RwSignal::default(),
            open_comment_ranges: RwSignal::default(),
            document: StoredValue::new_local(document),
            viewport_size,
            expanded_ranges: RwSignal::default(),
            match_context_range: RwSignal::default(),
            expanded_lines: RwSignal::default(),
            layout: StoredValue::default(),
            virtual_list: StoredValue::new_local(None),
        }
    }

    pub fn document(self) -> Rc<DiffDocument> {
        self.document.get_value()
    }

    fn build_layout_options(self) -> LayoutOptions {
        let mut editors = Vec::new();
        if let Some(file) = self.file {
            editors.extend(file.file_draft.read().iter_edit_ranges().map(InlineEditor::Edit));
            for range in
                self.open_comment_ranges.get().into_iter().chain(file.commented_ranges.get())
            {
                if !editors.contains(&InlineEditor::Comment(range)) {
                    editors.push(InlineEditor::Comment(range));
                }
            }
        }
        let (mut expanded_ranges, expanded_lines) =
            (self.expanded_ranges.get(), self.expanded_lines.get());
        expanded_ranges.extend(self.match_context_range.get());
        LayoutOptions {
            is_split: self.is_split.get(),
            show_hunk_headers: self.file.is_some(),
            expanded_ranges,
            expanded_lines,
            editors,
        }
    }

    /// Rebuilds the layout for `options`, keeping the top row at its screen position.
    fn apply_layout(self, options: LayoutOptions) {
        if self.layout.read_value().0 == options && self.count_rows() > 0 {
            return;
        }
        let has_split_changed = self.layout.read_value().0.is_split != options.is_split;
        let top_row = self.with_virtual_list(|virtual_list| virtual_list.find_top_row()).flatten();
        self.layout.set_value((options.clone(), RowLayout::new(&self.document(), &options)));
        let anchor = top_row.and_then(|(row, offset)| {
            Some(ScrollAnchor { index: self.find_row_index(row)?, offset })
        });
        self.with_virtual_list(|virtual_list| {
            if has_split_changed {
                virtual_list.clear();
            }
            virtual_list.render_rows_around(&self, anchor.unwrap_or_default());
        });
        if self.cursor.get_untracked().is_some() {
            self.cursor.set(self.find_cursor_index().map(|index| self.get_row(index)));
        }
        if let Some(grid) = self.grid.get_untracked() {
            let _ = grid.set_attribute("aria-rowcount", &self.count_rows().to_string());
        }
    }

    /// Updates the layout synchronously, for navigation that needs the new rows.
    pub fn flush_layout(self) {
        self.apply_layout(untrack(|| self.build_layout_options()));
    }

    pub fn with_virtual_list<T>(self, action: impl FnOnce(&mut VirtualList) -> T) -> Option<T> {
        untrack(|| self.virtual_list.try_write_value()?.as_mut().map(action))
    }

    pub fn sync_with_scroll(self) {
        self.with_virtual_list(|virtual_list| virtual_list.sync_with_scroll(&self));
        self.sync_cursor_position();
    }

    /// Measures the viewport and renders the rows that fill it.
    fn fit_to_viewport(self) {
        let grid = self.grid.try_get_untracked().flatten();
        let Some(viewport_size) = grid.and_then(|grid| ViewportSize::measure(&grid)) else {
            return;
        };
        if self.viewport_size.get_untracked() != viewport_size {
            self.viewport_size.set(viewport_size);
            self.flush_layout();
        }
        self.sync_with_scroll();
    }

    fn watch_row_state(self) {
        let update_rows = move |update: fn(DiffViewer, Row, &HtmlElement)| {
            self.with_virtual_list(|virtual_list| {
                virtual_list
                    .iter_rendered_rows()
                    .for_each(|(row, element)| update(self, row, element))
            });
        };
        let track_content = move || {
            get_language();
            self.search.track();
            self.current_match.track();
        };
        watch_changes(Box::new(track_content), Box::new(move || update_rows(rows::set_line_html)));
        let track_classes = move || {
            self.cursor.track();
            self.selection.track();
            self.open_comment_ranges.track();
            self.file.inspect(|file| drop((file.file_draft.read(), file.commented_ranges.read())));
        };
        let update_classes = move || {
            update_rows(rows::update_row_classes);
            self.sync_cursor_position();
        };
        watch_changes(Box::new(track_classes), Box::new(update_classes));
    }

    pub fn toggle_split(self) {
        if self.can_split.get_untracked() {
            self.section.set_split_preference(!self.is_split.get_untracked());
        }
    }

    pub fn expand_lines(self, lines: Range<usize>) {
        self.expanded_ranges.write().push(lines);
    }

    pub fn expand_long_line(self, side: Side, line: usize) {
        self.expanded_lines.write().push((side, line));
    }

    pub fn find_row_index(self, row: Row) -> Option<usize> {
        self.layout.read_value().1.find_row(&self.document(), row)
    }

    pub fn find_cursor_index(self) -> Option<usize> {
        self.find_row_index(self.cursor.get_untracked()?)
    }

    pub fn get_visible_rows(self) -> Range<usize> {
        self.with_virtual_list(|virtual_list| virtual_list.get_visible_range()).unwrap_or_default()
    }

    pub fn find_containing_row(self, element: &Element) -> Option<Row> {
        self.with_virtual_list(|virtual_list| virtual_list.find_containing_row(element))?
    }

    pub fn find_nearest_hunk(self, index: usize) -> usize {
        self.layout.read_value().1.find_nearest_hunk(&self.document(), index)
    }

    pub fn focus(self) {
        self.grid.get_untracked().inspect(|grid| focus_without_scroll(grid));
    }
}

fn watch_changes(track: Box<dyn Fn()>, callback: Box<dyn Fn()>) {
    Effect::watch(track, move |(), _, _| callback(), false);
}

impl RowSource for DiffViewer {
    fn count_rows(&self) -> usize {
        self.layout.read_value().1.len()
    }

    fn get_row(&self, index: usize) -> Row {
        self.layout.read_value().1.get_row(&self.document(), index)
    }

    fn estimate_min_height(&self, row: Row) -> f64 {
        let Row::Line { pair, segment } = row else { return ROW_HEIGHT_PX };
        let pane_count = if self.is_split.get_untracked() { 2 } else { 1 };
        let width = self.viewport_size.get_untracked().width;
        let column_count = (width as usize / pane_count / CHARACTER_WIDTH_PX).max(1);
        ROW_HEIGHT_PX
            * self.document().count_row_chars(pair, segment).div_ceil(column_count).max(1) as f64
    }

    fn render_row(&self, row: Row, element: &HtmlElement) {
        rows::set_line_html(*self, row, element);
        rows::update_row_classes(*self, row, element);
    }

    fn render_controls(&self, row: Row) -> Option<AnyView> {
        rows::render_controls(*self, row)
    }

    fn get_max_height(&self) -> f64 {
        self.viewport_size.get_untracked().max_height.into()
    }

    fn has_selected_text(&self) -> bool {
        self.grid.get_untracked().and_then(|grid| get_selected_range(&grid)).is_some()
    }
}
