//! The sidebar of a plan: its outline, its comments, and the comments on an earlier version.

use super::{
    comments::{get_kind_class, get_kind_key, get_status_key},
    viewer::{PlanViewer, TrackedComment},
};
use crate::{
    browser::observe_resize,
    locale::{format_text, get_text, use_text},
    reactive::{Show, create_effect, create_memo, render_dynamic},
    ui::render_escaped_text,
};
use hitl_model::{
    locale::keys,
    plan::{Outline, PassageStatus, create_comment, get_effective_kind},
};
use hitl_protocol::Comment;
use leptos::{html, prelude::*};

/// Below this width, the sidebar becomes a drawer, because the text needs the full width.
const MIN_DOCKED_WIDTH_PX: i32 = 640;
/// The minimum number of headings for which the sidebar is initially open.
const MIN_OUTLINE_HEADINGS: usize = 4;
const MAX_EXCERPT_CHARS: usize = 140;
const COMMENT_HEIGHT_FRACTION: f64 = 0.2;

#[component]
pub fn Sidebar() -> impl IntoView {
    let viewer = PlanViewer::get();
    let outline = Outline::new(&viewer.plan());
    let is_initially_open = outline.headings.len() >= MIN_OUTLINE_HEADINGS
        || !viewer.tracked_comments.read_untracked().is_empty();
    let apply_width = move |is_narrow: bool| {
        viewer.is_narrow.set(is_narrow);
        viewer.is_sidebar_shown.set(is_initially_open && !is_narrow);
    };
    // Estimate from the window's width, because a later correction lays out the text twice.
    let window_width = window().inner_width().ok().and_then(|width| width.as_f64());
    apply_width(window_width < Some(MIN_DOCKED_WIDTH_PX.into()));
    let sidebar = NodeRef::<html::Aside>::new();
    create_effect(move || {
        let Some(columns) = sidebar.get().and_then(|sidebar| sidebar.parent_element()) else {
            return;
        };
        let observed_element = columns.clone();
        observe_resize(&[&columns], move || {
            let width = observed_element.client_width();
            if width > 0 && (width < MIN_DOCKED_WIDTH_PX) != viewer.is_narrow.get_untracked() {
                apply_width(width < MIN_DOCKED_WIDTH_PX);
            }
        });
    });
    view! {
        <aside
            class="plan-side"
            class:plan-drawer=viewer.is_narrow
            aria-label=use_text(keys::PLAN_SIDE)
            hidden=move || !viewer.is_sidebar_shown.get()
            node_ref=sidebar
        >
            <HeadingList outline />
            <CommentList />
            <EarlierCommentList />
        </aside>
    }
    .into_any()
}

#[component]
fn HeadingList(outline: Outline) -> impl IntoView {
    let (viewer, outline) = (PlanViewer::get(), StoredValue::new(outline));
    let section_index =
        create_memo(move || outline.read_value().find_section_index(viewer.reading_offset.get()));
    let visible_range =
        create_memo(move || outline.read_value().get_visible_range(section_index.get()));
    let list = NodeRef::<html::Nav>::new();
    Effect::new(move |_| {
        let row_index = section_index.get() - visible_range.get().start;
        // Skip the first section: no scroll is needed, and measuring would force a layout.
        let list =
            list.get().filter(|_| viewer.is_sidebar_shown.get() && section_index.get() > 0)?;
        let row_bounds = list.children().item(row_index as u32)?.get_bounding_client_rect();
        let list_bounds = list.get_bounding_client_rect();
        if row_bounds.top() < list_bounds.top() + row_bounds.height()
            || row_bounds.bottom() > list_bounds.bottom() - row_bounds.height()
        {
            list.scroll_by_with_x_and_y(
                0.0,
                row_bounds.top() - list_bounds.top() - list_bounds.height() / 3.0,
            );
        }
        Some(())
    });
    let render_row = move |index: usize| {
        let heading = &outline.read_value().headings[index];
        let offset = heading.offset;
        view! {
            <button
                data-level=heading.level
                aria-current=move || (section_index.get() == index).then_some("location")
                on:click=move |_| viewer.jump_to_offset(offset, 0.0)
            >
                {render_excerpt(&heading.text)}
            </button>
        }
    };
    view! {
        <nav class="plan-outline" aria-label=use_text(keys::PLAN_OUTLINE) node_ref=list>
            {render_dynamic(move || visible_range.get().map(render_row).collect_view())}
        </nav>
    }
    .into_any()
}

#[component]
fn CommentList() -> impl IntoView {
    let viewer = PlanViewer::get();
    let comments = create_memo(move || {
        let mut comments: Vec<_> = viewer
            .review
            .draft
            .read()
            .comments
            .iter()
            .map(|draft_comment| draft_comment.comment.clone())
            .enumerate()
            .collect();
        comments.sort_by_key(|(_, comment)| (comment.detached, comment.line, comment.column));
        comments
    });
    let render_row = move |(index, comment): (usize, Comment)| {
        let open_comment = move |_| {
            viewer.jump_to_offset(
                viewer.find_comment_range(index).unwrap_or_default().start,
                COMMENT_HEIGHT_FRACTION,
            );
            viewer.edit_comment(index);
        };
        let position = match comment.detached {
            true => get_text(keys::PANEL_DETACHED).to_owned(),
            false => format_text(keys::PLAN_LINE, &[("line", &comment.line)]),
        };
        let caption =
            format!("{} · {position}", get_text(get_kind_key(get_effective_kind(&comment))));
        view! {
            <li>
                <button
                    class=get_kind_class(get_effective_kind(&comment))
                    disabled=comment.detached
                    on:click=open_comment
                >
                    <small>{caption}</small>
                    {render_comment_excerpts(&comment)}
                </button>
            </li>
        }
    };
    view! {
        <section class="plan-remarks" aria-label=use_text(keys::PLAN_REMARKS)>
            <h3>{use_text(keys::PLAN_REMARKS)}</h3>
            <ul>
                {render_dynamic(move || comments.get().into_iter().map(render_row).collect_view())}
            </ul>
            <Show when=move || comments.read().is_empty()>
                <p>{use_text(keys::PLAN_HINT)}</p>
            </Show>
        </section>
    }
    .into_any()
}

#[component]
fn EarlierCommentList() -> impl IntoView {
    let viewer = PlanViewer::get();
    let render_row = move |TrackedComment { comment: earlier_comment, status, range }| {
        let (start, excerpts) = (range.start, render_comment_excerpts(&earlier_comment));
        let repeat_button = (!range.is_empty()).then(|| {
            let mut copied_comment = create_comment(&viewer.plan(), range, earlier_comment.kind);
            copied_comment.text = earlier_comment.text;
            let expected_comment = copied_comment.clone();
            let is_disabled = move || {
                viewer.review.is_locked.get()
                    || viewer.review.draft.read().comments.contains(&expected_comment)
            };
            let repeat_comment = move |_| {
                viewer.review.draft.update(|draft| draft.comments.push(copied_comment.clone()))
            };
            view! {
                <button class="link" disabled=is_disabled on:click=repeat_comment>
                    {use_text(keys::PLAN_RAISE_AGAIN)}
                </button>
            }
        });
        view! {
            <li>
                <button on:click=move |_| viewer.jump_to_offset(start, COMMENT_HEIGHT_FRACTION)>
                    <small class=if status == PassageStatus::Changed {
                        "tag ok"
                    } else {
                        "tag warn"
                    }>{get_text(get_status_key(status))}</small>
                    {excerpts}
                </button>
                {repeat_button}
            </li>
        }
    };
    let render_section = move || {
        let (version, note) = viewer.read_plan_info(|plan| {
            plan.earlier_versions
                .get(viewer.base_index.get())
                .map(|earlier_version| (earlier_version.version, earlier_version.note.clone()))
        })?;
        let tracked_comments = Some(viewer.tracked_comments.get())
            .filter(|comments| !comments.is_empty() || note.is_some())?;
        let title = format_text(keys::PLAN_EARLIER_REMARKS, &[("version", &version)]);
        Some(view! {
            <section class="plan-remarks" aria-label=title.clone()>
                <h3>{title.clone()}</h3>
                <ul>
                    {tracked_comments.into_iter().map(render_row).collect_view()}
                    {note
                        .map(|note| {
                            view! {
                                <li>
                                    <p>{render_escaped_text(&note)}</p>
                                </li>
                            }
                        })}
                </ul>
            </section>
        })
    };
    render_dynamic(render_section)
}

fn render_comment_excerpts(comment: &Comment) -> AnyView {
    view! {
        <q>{render_excerpt(&comment.quote)}</q>
        <span>{render_excerpt(&comment.text)}</span>
    }
    .into_any()
}

fn render_excerpt(text: &str) -> AnyView {
    render_escaped_text(
        text.char_indices().nth(MAX_EXCERPT_CHARS).map_or(text, |(end, _)| &text[..end]),
    )
}
