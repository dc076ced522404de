//! The toolbar and the search bar of a diff.

use super::viewer::DiffViewer;
use crate::{
    locale::{format_text, get_text, use_text},
    reactive::{Show, create_effect, render_dynamic},
    ui::{CopyButton, Icon, render_icon},
};
use hitl_model::{
    diff::Search,
    locale::{TextKey, keys},
};
use leptos::{html, prelude::*};
use web_sys::KeyboardEvent;

pub fn render_toolbar(viewer: DiffViewer) -> AnyView {
    let hunk_count = viewer.document().diff.hunks.len();
    let hunk_navigation = (hunk_count > 1).then(|| {
        let format_position = move || match viewer.current_hunk_index.get() {
            Some(hunk_index) => format!("{}/{hunk_count}", hunk_index + 1),
            None => format_text(keys::DIFF_HUNK_COUNT, &[("n", &hunk_count)]),
        };
        let move_to_hunk = move |is_forward| {
            viewer.focus();
            viewer.move_to_adjacent_hunk(is_forward);
        };
        view! {
            <span class="diff-position" role="status">
                {render_dynamic(format_position)}
            </span>
            {render_icon_button(
                keys::DIFF_PREVIOUS,
                Icon::ArrowUp,
                Box::new(move || move_to_hunk(false)),
            )}
            {render_icon_button(
                keys::DIFF_NEXT,
                Icon::ArrowDown,
                Box::new(move || move_to_hunk(true)),
            )}
        }
    });
    let render_split_toggle = move || {
        let render_mode_icon =
            move || render_icon(if viewer.is_split.get() { Icon::Rows } else { Icon::Columns });
        let get_label = move || {
            get_text(if viewer.is_split.get() {
                keys::DIFF_TO_UNIFIED
            } else {
                keys::DIFF_TO_SPLIT
            })
        };
        view! {
            <button
                class="icon-btn"
                aria-label=get_label
                title=get_label
                on:click=move |_| viewer.toggle_split()
            >
                {render_dynamic(render_mode_icon)}
            </button>
        }
    };
    let new_text = Callback::new(move |()| viewer.document().diff.new.text().to_owned());
    view! {
        <div class="diff-tools">
            {hunk_navigation}
            {render_icon_button(
                keys::DIFF_FIND,
                Icon::Search,
                Box::new(move || viewer.search_request_count.update(|count| *count += 1)),
            )}
            <Show when=move || viewer.can_split.get()>{render_dynamic(render_split_toggle)}</Show>
            <CopyButton text=new_text label_key=keys::DIFF_COPY_NEW />
        </div>
        <Show when=move || viewer.search_request_count.get() != 0>{render_search_bar(viewer)}</Show>
    }
    .into_any()
}

fn render_icon_button(key: TextKey, icon: Icon, on_click: Box<dyn Fn()>) -> AnyView {
    view! {
        <button
            class="icon-btn"
            aria-label=use_text(key)
            title=use_text(key)
            on:click=move |_| on_click()
        >
            {render_icon(icon)}
        </button>
    }
    .into_any()
}

fn render_search_bar(viewer: DiffViewer) -> AnyView {
    let input = NodeRef::<html::Input>::new();
    // `None` while the query is empty.
    let match_index = RwSignal::new(None::<usize>);
    create_effect(move || {
        if let Some(input) = input.get().filter(|_| viewer.search_request_count.get() > 0) {
            let _ = input.focus();
            input.select();
        }
    });
    let move_to_match = move |target_index: usize| {
        let search_match = viewer.search.with_untracked(|search| {
            let target_index = target_index.checked_rem(search.matches.len()).unwrap_or(0);
            match_index.set(Some(target_index));
            search.matches.get(target_index).copied()
        });
        search_match.into_iter().for_each(|search_match| viewer.move_to_match(search_match));
    };
    let move_to_adjacent_match = move |is_forward: bool| {
        let last_index = viewer.search.read_untracked().matches.len().saturating_sub(1);
        match_index
            .get_untracked()
            .into_iter()
            .for_each(|index| move_to_match(index + if is_forward { 1 } else { last_index }));
    };
    let run_search = move |query: String| {
        viewer.search.set(Search::new(&viewer.document(), &query));
        viewer.current_match.set(None);
        let top_row = Some(viewer.get_visible_rows().start);
        let first_visible_index = viewer
            .search
            .read_untracked()
            .matches
            .partition_point(|search_match| viewer.find_match_row(*search_match) < top_row);
        if query.is_empty() { match_index.set(None) } else { move_to_match(first_visible_index) }
    };
    let close_search = move || {
        viewer.search.set(Search::default());
        viewer.search_request_count.set(0);
        viewer.focus();
    };
    let handle_key = move |event: KeyboardEvent| {
        match event.key().as_str() {
            _ if event.is_composing() => return,
            "Enter" => move_to_adjacent_match(!event.shift_key()),
            "Escape" => close_search(),
            _ => return,
        }
        event.prevent_default();
        event.stop_propagation();
    };
    let format_count = move || {
        let search = viewer.search.read();
        let truncation_suffix = if search.is_truncated() { "+" } else { "" };
        match_index.get().map(|index| match search.matches.len() {
            0 => get_text(keys::DIFF_NO_MATCH).to_owned(),
            match_count => format!("{}/{match_count}{truncation_suffix}", index + 1),
        })
    };
    view! {
        <div class="diff-find" role="search">
            <input
                class="input"
                spellcheck="false"
                autocapitalize="off"
                aria-label=use_text(keys::DIFF_FIND_PROMPT)
                placeholder=use_text(keys::DIFF_FIND_PROMPT)
                node_ref=input
                on:input:target=move |event| run_search(event.target().value())
                on:keydown=handle_key
            />
            <span class="diff-position" role="status">
                {render_dynamic(format_count)}
            </span>
            {render_icon_button(
                keys::DIFF_PREVIOUS_MATCH,
                Icon::ArrowUp,
                Box::new(move || move_to_adjacent_match(false)),
            )}
            {render_icon_button(
                keys::DIFF_NEXT_MATCH,
                Icon::ArrowDown,
                Box::new(move || move_to_adjacent_match(true)),
            )}
            {render_icon_button(keys::DIFF_CLOSE_FIND, Icon::Close, Box::new(close_search))}
        </div>
    }
    .into_any()
}
