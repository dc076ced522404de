//! Creates and edits the comments on a plan, and annotates its text with them.

use super::viewer::PlanViewer;
use crate::{
    browser::observe_resize,
    focus::{clear_selection, focus_without_scroll, is_editor_close_key},
    locale::{format_text, get_text, use_text, use_text_signal},
    reactive::create_memo,
    ui::Editor,
};
use hitl_model::{
    draft::DraftComment,
    locale::{TextKey, keys},
    markdown::Annotation,
    plan::{PassageStatus, create_comment, get_effective_kind, is_complete, locate_comment},
};
use hitl_protocol::{Comment, CommentKind};
use leptos::{html, prelude::*};
use std::ops::Range;
use web_sys::{Element, HtmlElement, KeyboardEvent, MouseEvent};

const POPOVER_GAP_PX: f64 = 8.0;

pub fn get_kind_key(kind: CommentKind) -> TextKey {
    match kind {
        CommentKind::Comment => keys::PLAN_COMMENT,
        CommentKind::Strike => keys::PLAN_STRIKE,
        CommentKind::Replace => keys::PLAN_REPLACE,
    }
}

pub fn get_kind_class(kind: CommentKind) -> &'static str {
    match kind {
        CommentKind::Comment => "plan-comment",
        CommentKind::Strike => "plan-strike",
        CommentKind::Replace => "plan-replace",
    }
}

pub fn get_status_key(status: PassageStatus) -> TextKey {
    match status {
        PassageStatus::Changed => keys::PLAN_PASSAGE_CHANGED,
        PassageStatus::ChangedNearby => keys::PLAN_CHANGED_NEARBY,
        PassageStatus::Unchanged => keys::PLAN_PASSAGE_UNCHANGED,
    }
}

/// Returns the annotations of the plan's text. The id of a draft comment is its index; a comment on
/// an earlier version has the id `usize::MAX`.
pub fn track_annotations(viewer: PlanViewer) -> Signal<Vec<Annotation>> {
    let annotations = create_memo(move || {
        let (plan, editing_index) = (viewer.plan(), viewer.editing_index.get());
        let build_annotation = |(id, comment): (usize, &DraftComment)| {
            let title = if comment.kind == CommentKind::Replace {
                keys::PLAN_REPLACE_WITH
            } else {
                get_kind_key(comment.kind)
            };
            let has_note = editing_index != Some(id) && !comment.text.trim().is_empty();
            let note = has_note.then(|| (get_text(title).to_owned(), comment.text.clone()));
            Some(Annotation {
                range: locate_comment(&plan, comment)?,
                id,
                class: get_kind_class(get_effective_kind(comment)),
                note,
            })
        };
        let mut annotations: Vec<Annotation> = viewer
            .review
            .draft
            .read()
            .comments
            .iter()
            .enumerate()
            .filter_map(build_annotation)
            .collect();
        if viewer.are_changes_shown.get() {
            let version = viewer.read_plan_info(|plan| {
                plan.earlier_versions
                    .get(viewer.base_index.get())
                    .map_or(0, |earlier_version| earlier_version.version)
            });
            annotations.extend(viewer.tracked_comments.read().iter().map(|tracked_comment| {
                let kind = get_text(get_kind_key(tracked_comment.comment.kind));
                let title = format_text(
                    keys::PLAN_EARLIER_NOTE,
                    &[
                        ("version", &version),
                        ("kind", &kind),
                        ("fate", &get_text(get_status_key(tracked_comment.status))),
                    ],
                );
                let class = if tracked_comment.status == PassageStatus::Changed {
                    "plan-answered"
                } else {
                    "plan-unanswered"
                };
                Annotation {
                    range: tracked_comment.range.clone(),
                    id: usize::MAX,
                    class,
                    note: Some((title, tracked_comment.comment.text.clone())),
                }
            }));
        }
        annotations
    });
    annotations.into()
}

impl PlanViewer {
    /// Adds a comment on `range`. It is in the draft before any text is typed, so that a reload
    /// loses nothing.
    pub fn add_comment(self, range: Range<usize>, kind: CommentKind) -> Option<()> {
        (!self.review.is_locked.get_untracked()).then_some(())?;
        self.close_editor();
        let mut new_comment = create_comment(&self.plan(), range, kind);
        if kind == CommentKind::Replace {
            new_comment.text = new_comment.quote.clone();
        }
        let index = self.review.draft.try_update(|draft| {
            draft.comments.push(new_comment);
            draft.comments.len() - 1
        });
        clear_selection();
        self.editing_index.set(index.filter(|_| kind != CommentKind::Strike));
        if kind == CommentKind::Strike {
            self.focus_scroller();
        }
        Some(())
    }

    pub fn edit_comment(self, index: usize) {
        let get_comments = || self.review.draft.read_untracked().comments.clone();
        let target_comment = get_comments().get(index).cloned();
        if self.editing_index.get_untracked() != Some(index) {
            // This may remove an empty comment, which shifts the index of `target_comment`.
            self.close_editor();
            self.editing_index.set(
                get_comments().iter().position(|comment| Some(comment) == target_comment.as_ref()),
            );
        }
    }

    pub fn close_editor(self) {
        self.end_editing(|comment| !is_complete(comment));
    }

    fn end_editing(self, should_remove: fn(&Comment) -> bool) {
        let Some(index) = self.editing_index.get_untracked() else { return };
        self.editing_index.set(None);
        if self
            .review
            .draft
            .read_untracked()
            .comments
            .get(index)
            .is_some_and(|comment| should_remove(comment))
        {
            self.review.draft.update(|draft| _ = draft.comments.remove(index));
        }
    }

    fn focus_scroller(self) {
        self.scroller.get_untracked().inspect(|scroller| focus_without_scroll(scroller));
    }
}

/// Renders the buttons that create a comment on the selected `range`.
#[component]
pub fn SelectionActions(range: Range<usize>) -> impl IntoView {
    let viewer = PlanViewer::get();
    let popover = create_anchored_popover(viewer, range.clone(), false);
    let render_button = |kind, shortcut| {
        let range = range.clone();
        view! {
            <button
                class=get_kind_class(kind)
                aria-keyshortcuts=shortcut
                on:click=move |_| _ = viewer.add_comment(range.clone(), kind)
            >
                {use_text(get_kind_key(kind))}
                <kbd aria-hidden="true">{shortcut}</kbd>
            </button>
        }
    };
    view! {
        <div
            class="plan-popover plan-actions"
            role="group"
            aria-label=use_text(keys::PLAN_MARK_SELECTION)
            node_ref=popover
            // The default action would clear the selection, which removes these buttons.
            on:mousedown=|event: MouseEvent| event.prevent_default()
        >
            {render_button(CommentKind::Comment, "C")}
            {render_button(CommentKind::Strike, "S")}
            {render_button(CommentKind::Replace, "R")}
        </div>
    }
    .into_any()
}

#[component]
pub fn CommentEditor(index: usize) -> impl IntoView {
    let viewer = PlanViewer::get();
    let (draft, is_locked) = (viewer.review.draft, viewer.review.is_locked);
    let initial_comment = draft.read_untracked().comments.get(index).cloned().unwrap_or_default();
    let popover =
        create_anchored_popover(viewer, viewer.find_comment_range(index).unwrap_or_default(), true);
    let textarea = NodeRef::<html::Textarea>::new();
    let is_new = !is_complete(&initial_comment);
    Effect::new(move |_| {
        let textarea = textarea.get()?;
        textarea.set_value(&draft.read_untracked().comments.get(index)?.text);
        focus_without_scroll(&textarea);
        is_new.then(|| textarea.select())
    });
    let value = create_memo(move || {
        draft.read().comments.get(index).map(|comment| comment.text.clone()).unwrap_or_default()
    });
    let on_input = Callback::new(move |text| {
        draft.update(|draft| {
            draft
                .comments
                .get_mut(index)
                .into_iter()
                .for_each(|comment| comment.text.clone_from(&text))
        });
    });
    let close_editor = move |should_delete: bool| {
        viewer.focus_scroller();
        if should_delete { viewer.end_editing(|_| true) } else { viewer.close_editor() }
    };
    let handle_key = move |event: KeyboardEvent| {
        if is_editor_close_key(&event) {
            event.prevent_default();
            close_editor(false);
        }
    };
    let (label_key, prompt_key) = match initial_comment.kind {
        CommentKind::Comment => (keys::PLAN_COMMENT, keys::PLAN_COMMENT_PROMPT),
        CommentKind::Strike => (keys::PLAN_STRIKE_REASON, keys::PLAN_STRIKE_PROMPT),
        CommentKind::Replace => (keys::PLAN_REPLACE_WITH, keys::PLAN_REPLACE_PROMPT),
    };
    view! {
        <div
            class="plan-popover plan-editor"
            role="group"
            aria-label=use_text(keys::PLAN_REMARK)
            node_ref=popover
            on:keydown=handle_key
        >
            <Editor
                value=value.into()
                on_input
                label=use_text_signal(label_key)
                placeholder=use_text_signal(prompt_key)
                node_ref=textarea
                read_only=is_locked
            />
            <footer>
                <small>
                    {use_text(get_kind_key(initial_comment.kind))}" · "
                    {move || format_text(keys::PLAN_LINE, &[("line", &initial_comment.line)])}
                </small>
                <button
                    class="btn small quiet danger"
                    disabled=is_locked
                    on:click=move |_| close_editor(true)
                >
                    {use_text(keys::PLAN_DELETE)}
                </button>
                <button
                    class="btn small primary"
                    title="Ctrl+Enter"
                    on:click=move |_| close_editor(false)
                >
                    {use_text(keys::PLAN_FINISH)}
                </button>
            </footer>
        </div>
    }
    .into_any()
}

/// Positions a popover below `range`, because mobile browsers show their own menu above a
/// selection. If it does not fit, the text scrolls when `should_scroll` is true; otherwise the
/// popover moves above `range`.
fn create_anchored_popover(
    viewer: PlanViewer,
    range: Range<usize>,
    should_scroll: bool,
) -> NodeRef<html::Div> {
    let popover = NodeRef::<html::Div>::new();
    Effect::new(move |_| {
        let (popover, scroller) = popover.get().zip(viewer.scroller.get())?;
        let (content, range) = (popover.closest(".plan-paper").ok()??, range.clone());
        let observed_elements: [Element; 2] = [content.clone(), popover.clone().into()];
        let update_position = move || {
            let (range_bounds, content_bounds) =
                (viewer.renderer.get_range_bounds(&range)?, content.get_bounding_client_rect());
            let (scroller_bounds, popover_bounds) =
                (scroller.get_bounding_client_rect(), popover.get_bounding_client_rect());
            let overflow = range_bounds.bottom() + popover_bounds.height() + 2.0 * POPOVER_GAP_PX
                - scroller_bounds.bottom();
            let top = match overflow > 0.0 && !should_scroll {
                true => (range_bounds.top() - popover_bounds.height() - POPOVER_GAP_PX)
                    .max(scroller_bounds.top() + POPOVER_GAP_PX),
                false => range_bounds.bottom() + POPOVER_GAP_PX,
            };
            let left = (range_bounds.left() - content_bounds.left())
                .min(content_bounds.width() - popover_bounds.width())
                .max(0.0);
            let style = HtmlElement::style(&popover);
            style.set_property("top", &format!("{}px", top - content_bounds.top())).ok()?;
            style.set_property("left", &format!("{left}px")).ok()?;
            Some((scroller.clone(), overflow))
        };
        let mut height = 0;
        let popover_element = observed_elements[1].clone();
        observe_resize(&[&observed_elements[0], &observed_elements[1]], move || {
            // The content also changes height as chunks are rendered, which must not scroll back to
            // the popover.
            let has_grown =
                std::mem::replace(&mut height, popover_element.client_height()) < height;
            if let Some((scroller, overflow)) =
                update_position().filter(|_| should_scroll && has_grown)
            {
                scroller.scroll_by_with_x_and_y(0.0, overflow.max(0.0));
            }
        });
        Some(())
    });
    popover
}
