//! The scrolling text of a plan, in which passages are selected with a pointer or the keyboard.

use super::{
    comments::{CommentEditor, SelectionActions, track_annotations},
    viewer::PlanViewer,
};
use crate::{
    browser::{add_listener, get_event_target},
    focus::clear_selection,
    locale::use_text,
    reactive::{create_memo, render_dynamic},
};
use hitl_model::{
    locale::keys,
    plan::{CursorMove, Unit, find_first_passage, move_selection},
};
use hitl_protocol::CommentKind;
use leptos::prelude::*;
use std::ops::Range;
use web_sys::{KeyboardEvent, MouseEvent, PointerEvent};

/// The space that must be visible below a keyboard selection, for its buttons.
const ACTIONS_SPACE_PX: f64 = 84.0;

#[component]
pub fn TextPane() -> impl IntoView {
    let viewer = PlanViewer::get();
    let (selected_range, is_dragging) = (RwSignal::new(None), RwSignal::new(false));
    add_listener(&document(), "selectionchange", move |_| {
        selected_range.set(viewer.renderer.get_selected_range())
    });
    for event_name in ["pointerup", "pointercancel"] {
        add_listener(&document(), event_name, move |_| is_dragging.set(false));
    }
    let actionable_range = create_memo(move || {
        let is_busy = is_dragging.get()
            || viewer.editing_index.get().is_some()
            || viewer.review.is_locked.get();
        selected_range.get().filter(|_| !is_busy)
    });
    // A tap selects a whole passage, which is easier than dragging handles. The next tap clears it.
    let should_tap_select = StoredValue::new(false);
    let handle_pointer_down = move |event: PointerEvent| {
        if get_event_target(&event)
            .is_some_and(|target| matches!(target.closest(".plan-popover"), Ok(None)))
        {
            is_dragging.set(event.pointer_type() == "mouse");
            let is_idle = selected_range.read_untracked().is_none()
                && viewer.editing_index.get_untracked().is_none();
            should_tap_select.set_value(event.pointer_type() == "touch" && is_idle);
        }
    };
    // Not on `pointerdown`: closing the editor renders the text again, which would destroy a new
    // selection.
    let handle_click = move |event: MouseEvent| {
        let target = get_event_target(&event).filter(|target| target.is_connected())?;
        target.closest(".plan-popover").ok()?.is_none().then_some(())?;
        let mut selection = viewer.renderer.get_selected_range();
        let annotation_id = target
            .closest("[data-mark]")
            .ok()?
            .and_then(|element| element.get_attribute("data-mark"));
        match annotation_id.and_then(|id| id.parse().ok()).filter(|_| selection.is_none()) {
            Some(index) => viewer.edit_comment(index),
            None if should_tap_select.get_value() && selection.is_none() => {
                target.closest("a").ok()?.is_none().then_some(())?;
                let offset = target.get_attribute("data-at")?.parse().ok()?;
                selection = find_first_passage(&viewer.renderer.document.get_untracked(), offset);
            }
            None => viewer.close_editor(),
        }
        request_animation_frame(move || {
            // A key may have opened the editor since, and selecting outside it would remove its
            // caret.
            let is_editing = viewer.editing_index.try_get_untracked().flatten().is_some();
            selection
                .filter(|_| !is_editing)
                .and_then(|range| viewer.renderer.select_range(&range));
        });
        Some(())
    };
    let handle_key = move |event: KeyboardEvent| {
        let is_on_scroller = get_event_target(&event)
            .is_some_and(|target| target.class_list().contains("plan-page"));
        let has_no_modifier = !(event.ctrl_key() || event.meta_key() || event.alt_key());
        if is_on_scroller && has_no_modifier && handle_text_key(viewer, &event).is_some() {
            event.prevent_default();
        }
    };
    let plan = viewer.plan();
    let notice_key = match () {
        () if plan.get_source().trim().is_empty() => Some(keys::PLAN_EMPTY),
        () if plan.is_plain_text() => Some(keys::PLAN_UNPARSED),
        () => None,
    };
    view! {
        <div class="plan-main">
            <div
                class="plan-page"
                role="document"
                tabindex="0"
                aria-label=use_text(keys::PLAN_TEXT)
                aria-description=use_text(keys::PLAN_KEYS)
                data-scrolls
                node_ref=viewer.scroller
                on:scroll=move |_| viewer.update_reading_offset()
                on:pointerdown=handle_pointer_down
                on:click=move |event| _ = handle_click(event)
                on:keydown=handle_key
            >
                <div class="plan-paper">
                    {notice_key.map(|key| view! { <p class="callout">{use_text(key)}</p> })}
                    {viewer.renderer.render(track_annotations(viewer))}
                    // The wrapper is needed: inserting a sibling of the text makes Chromium rebuild
                    // every chunk's layout box.
                    <div>
                        {render_dynamic(move || {
                            actionable_range.get().map(|range| view! { <SelectionActions range /> })
                        })}
                        {render_dynamic(move || {
                            viewer
                                .editing_index
                                .get()
                                .map(|index| view! { <CommentEditor index /> })
                        })}
                    </div>
                </div>
            </div>
            <p class="plan-keys" aria-hidden="true">
                {use_text(keys::PLAN_KEYS)}
            </p>
        </div>
    }
    .into_any()
}

/// Handles a key on the plan's text. Returns `None` if the browser should handle it.
fn handle_text_key(viewer: PlanViewer, event: &KeyboardEvent) -> Option<()> {
    let document = viewer.renderer.document.get_untracked();
    let Some(range) = viewer.renderer.get_selected_range() else {
        (event.key() == "Enter").then_some(())?;
        return select_and_scroll(
            viewer,
            &find_first_passage(&document, viewer.find_top_offset().unwrap_or_default())?,
        );
    };
    let (unit, is_forward) = match event.key().as_str() {
        "ArrowDown" => (Unit::Passage, true),
        "ArrowUp" => (Unit::Passage, false),
        "ArrowRight" => (Unit::Word, true),
        "ArrowLeft" => (Unit::Word, false),
        "c" | "C" | "Enter" => return viewer.add_comment(range, CommentKind::Comment),
        "s" | "S" | "Delete" | "Backspace" => {
            return viewer.add_comment(range, CommentKind::Strike);
        }
        "r" | "R" => return viewer.add_comment(range, CommentKind::Replace),
        "Escape" => {
            clear_selection();
            return Some(());
        }
        _ => return None,
    };
    let next_range = move_selection(
        &document,
        &range,
        CursorMove { unit, forward: is_forward, extend: event.shift_key() },
    );
    select_and_scroll(viewer, &next_range.unwrap_or(range))
}

fn select_and_scroll(viewer: PlanViewer, range: &Range<usize>) -> Option<()> {
    viewer.renderer.select_range(range)?;
    let (scroller, range_bounds) =
        (viewer.scroller.get_untracked()?, viewer.renderer.get_range_bounds(range)?);
    let scroller_bounds = scroller.get_bounding_client_rect();
    let overflow_below = range_bounds.bottom() + ACTIONS_SPACE_PX - scroller_bounds.bottom();
    let overflow_above =
        (range_bounds.top() - scroller_bounds.top() - ACTIONS_SPACE_PX / 4.0).min(0.0);
    scroller.scroll_by_with_x_and_y(
        0.0,
        if overflow_below > 0.0 { overflow_below } else { overflow_above.max(overflow_below) },
    );
    Some(())
}
