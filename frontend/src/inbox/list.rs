//! The request list and its filters. Only the rows near the viewport are in the DOM.

use super::Inbox;
use crate::{
    browser::{find_shadow_root, observe_resize, query_elements},
    locale::{format_text, use_text, use_text_signal},
    long_lived::LongLived,
    page_context::PageContext,
    reactive::{create_effect, create_memo, render_dynamic},
    ui::{
        Countdown, KIND_OPTIONS, SearchInput, format_aria_state, format_short_time,
        render_escaped_text, render_headline, render_keyed_list, render_kind_icon,
        use_clock_reading,
    },
};
use hitl_model::{
    inbox::{RequestListLayout, Row},
    locale::keys,
};
use hitl_protocol::Summary;
use leptos::{html, prelude::*};
use std::sync::Arc;

/// The height rendered beyond each edge of the viewport, so that fast scrolling shows no gap.
const OVERSCAN_PX: u32 = 300;

#[component]
pub fn Filters(inbox: Inbox) -> impl IntoView {
    let render_kind_button = |(kind, key)| {
        view! {
            <button
                aria-pressed=move || format_aria_state(inbox.filter.read().kind == kind)
                on:click=move |_| inbox.filter.write().kind = kind
            >
                {use_text(key)}
            </button>
        }
    };
    view! {
        <div class="filters">
            <SearchInput
                label=use_text_signal(keys::INBOX_FILTER)
                value=Signal::derive(move || inbox.filter.read().text.clone())
                on_input=Callback::new(move |text| inbox.filter.write().text = text)
            />
            <div class="tabs">
                {KIND_OPTIONS.into_iter().map(render_kind_button).collect_view()}
            </div>
        </div>
    }
    .into_any()
}

#[component]
pub fn RequestList(inbox: Inbox) -> impl IntoView {
    let (scroller, list) = (NodeRef::<html::Div>::new(), NodeRef::<html::Ul>::new());
    let viewport = RwSignal::new(0..0);
    let measure_viewport = move || {
        let Some(scroller) = scroller.get_untracked() else { return };
        let top = scroller.scroll_top().max(0) as u32;
        viewport.set(top..top + scroller.client_height() as u32);
    };
    create_effect(move || {
        scroller.get().iter().for_each(|scroller| observe_resize(&[scroller], measure_viewport))
    });
    Effect::new(move |previous_layout: Option<Arc<RequestListLayout>>| {
        let listing = inbox.listing.get();
        if let Some((scroller, list)) = scroller.get().zip(list.get()) {
            let offset = scroller.scroll_top().max(0) as u32;
            let height = format!("{}px", listing.get_height());
            let _ = web_sys::HtmlElement::style(&list).set_property("height", &height);
            let adjusted_offset =
                listing.adjust_scroll_offset(&previous_layout.unwrap_or_default(), offset);
            // Setting even an unchanged offset would stop a scroll in progress.
            if adjusted_offset != offset {
                scroller.set_scroll_top(adjusted_offset as i32);
            }
            measure_viewport();
        }
        listing
    });
    create_effect(move || {
        let (current_id, listing) = (inbox.current_id.get(), inbox.listing.get_untracked());
        if let Some((scroller, row)) =
            scroller.get().zip(current_id.and_then(|id| listing.find_row(&id)))
        {
            scroll_to_row(&scroller, row);
        }
    });

    let rendered_rows = LongLived(create_memo(move || {
        let pixel_range = viewport.get();
        let pixel_range =
            pixel_range.start.saturating_sub(OVERSCAN_PX)..pixel_range.end + OVERSCAN_PX;
        inbox
            .listing
            .read()
            .get_visible_rows(pixel_range)
            .iter()
            .map(|row| (row.get_key(), row.clone()))
            .collect::<Vec<_>>()
    }));
    let render_row = move |(key, initial_row): (String, Row)| {
        let (summary, is_group) = (initial_row.summary.clone(), initial_row.group_size.is_some());
        let row = create_memo(move || {
            rendered_rows
                .read()
                .iter()
                .find(|(other_key, _)| *other_key == key)
                .map_or(&initial_row, |(_, row)| row)
                .clone()
        });
        let content = if is_group {
            render_group_header(inbox, row)
        } else {
            render_request_row(inbox, summary)
        };
        view! {
            <li
                class=if is_group { "group" } else { "row" }
                style:top=move || format!("{}px", row.read().top)
                style:height=format!("{}px", row.read_untracked().get_height())
            >
                {content}
            </li>
        }
        .into_any()
    };
    view! {
        <div class="rows" node_ref=scroller on:scroll=move |_| measure_viewport()>
            <ul class="virtual" node_ref=list>
                {render_keyed_list(move || rendered_rows.get(), |(key, _)| key.clone(), render_row)}
            </ul>
        </div>
    }
    .into_any()
}

/// Scrolls the minimum distance that shows `row`, and focuses it if the list has the focus.
fn scroll_to_row(scroller: &web_sys::HtmlElement, row: &Row) {
    let max_scroll_top = row.top.saturating_sub(row.get_height()) as i32;
    let min_scroll_top = (row.top + row.get_height()) as i32 - scroller.client_height();
    scroller.set_scroll_top(scroller.scroll_top().max(min_scroll_top).min(max_scroll_top));
    if scroller.matches(":focus-within") == Ok(true) {
        let scroller = scroller.clone();
        request_animation_frame(move || {
            // A later key may have moved the focus since the frame was requested.
            let focused_element =
                find_shadow_root(&scroller).and_then(|root| root.active_element());
            if focused_element.is_none_or(|element| scroller.contains(Some(&element))) {
                let _ = query_elements(&scroller, "[aria-current]").next().map(|row| row.focus());
            }
        });
    }
}

fn render_group_header(inbox: Inbox, row: Memo<Row>) -> AnyView {
    let first_summary = row.read_untracked().summary.clone();
    let session_name = PageContext::get().get_session_name(&first_summary.session_id);
    let name = session_name.clone();
    let is_checked = move || {
        let (checked_ids, summary) = (inbox.checked_ids.read(), row.get().summary);
        !checked_ids.is_empty()
            && inbox.listing.read().iter_group_ids(&summary).all(|id| checked_ids.contains(id))
    };
    let toggle_group = move |_| {
        inbox.toggle_checked_requests(
            inbox.listing.get().iter_group_ids(&row.get().summary).collect(),
        )
    };
    view! {
        <label class="check">
            <input
                type="checkbox"
                aria-label=move || format_text(keys::INBOX_SELECT_GROUP, &[("name", &name)])
                prop:checked=is_checked
                on:change=toggle_group
            />
        </label>
        <strong>{first_summary.agent.as_deref().map(render_escaped_text)}</strong>
        {first_summary
            .project
            .as_deref()
            .map(|project| view! { <strong>{render_escaped_text(project)}</strong> })}
        <span title=first_summary.session_id.to_string()>{render_escaped_text(&session_name)}</span>
        <small>{render_dynamic(move || row.read().group_size)}</small>
    }
    .into_any()
}

fn render_request_row(inbox: Inbox, summary: Arc<Summary>) -> AnyView {
    let id = StoredValue::new(summary.id.clone());
    let is_current =
        create_memo(move || inbox.current_id.read().as_ref() == Some(&*id.read_value()));
    // Only the current row is a tab stop; the arrow keys reach the other rows.
    let get_tab_index = move || if is_current.get() { 0 } else { -1 };
    let (created_at, name) = (summary.created_at, summary.headline.clone());
    let changed_tag = summary
        .replaces
        .is_some()
        .then(|| view! { <span class="tag warn">{use_text(keys::INBOX_CHANGED)}</span> });
    let time_view = match summary.countdown {
        Some(_) => view! {
            <Countdown reading=use_clock_reading(
                PageContext::get().track_clock(summary.id.clone()),
            ) />
        }
        .into_any(),
        None => view! { <small>{render_dynamic(move || format_short_time(created_at))}</small> }
            .into_any(),
    };
    view! {
        <label class="check">
            <input
                type="checkbox"
                tabindex=get_tab_index
                aria-label=move || format_text(keys::INBOX_SELECT, &[("name", &name)])
                prop:checked=move || inbox.checked_ids.read().contains(&*id.read_value())
                on:change=move |_| inbox.toggle_checked_requests(vec![&id.get_value()])
            />
        </label>
        <button
            tabindex=get_tab_index
            aria-current=move || is_current.get().then_some("true")
            on:click=move |_| inbox.show_request(&id.get_value())
        >
            <span class="row-title">
                {render_kind_icon(summary.kind)}<b>{render_escaped_text(&summary.tool_name)}</b>
                {changed_tag}{time_view}
            </span>
            {render_headline(summary.kind, &summary.headline)}
        </button>
    }
    .into_any()
}
