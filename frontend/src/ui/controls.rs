//! Basic form controls, and the placeholder for an empty view.

use super::{Icon, render_escaped_text, render_icon};
use crate::locale::use_text;
use hitl_model::locale::{TextKey, keys};
use hitl_protocol::RequestKind;
use leptos::prelude::*;

pub const KIND_OPTIONS: [(Option<RequestKind>, TextKey); 5] = [
    (None, keys::INBOX_KIND_ALL),
    (Some(RequestKind::Command), keys::INBOX_KIND_COMMAND),
    (Some(RequestKind::Edit), keys::INBOX_KIND_EDIT),
    (Some(RequestKind::Plan), keys::INBOX_KIND_PLAN),
    (Some(RequestKind::Call), keys::INBOX_KIND_CALL),
];

pub fn render_kind_icon(kind: RequestKind) -> AnyView {
    render_icon(match kind {
        RequestKind::Call => Icon::Braces,
        RequestKind::Command => Icon::Terminal,
        RequestKind::Edit => Icon::Pencil,
        RequestKind::Plan => Icon::List,
    })
}

/// Renders the second line of a list row. A path that does not fit is truncated at its start, the
/// least informative part.
pub fn render_headline(kind: RequestKind, text: &str) -> AnyView {
    let class = if kind == RequestKind::Edit { "row-headline path" } else { "row-headline" };
    view! {
        <span class=class>
            <bdi dir="ltr">{render_escaped_text(text)}</bdi>
        </span>
    }
    .into_any()
}

/// Formats an ARIA state, which unlike a boolean attribute needs an explicit `false`.
pub fn format_aria_state(value: bool) -> &'static str {
    if value { "true" } else { "false" }
}

#[component]
pub fn SearchInput(
    label: Signal<String>,
    value: Signal<String>,
    on_input: Callback<String>,
) -> impl IntoView {
    view! {
        <div class="search">
            {render_icon(Icon::Search)}
            <input
                class="input"
                type="search"
                spellcheck="false"
                aria-label=label
                placeholder=label
                prop:value=value
                on:input:target=move |event| on_input.run(event.target().value())
            />
        </div>
    }
    .into_any()
}

/// Renders a `<select>` for `options`, each a value and the key of its label.
pub fn render_select<T: Copy + PartialEq + Send + Sync + 'static>(
    label_key: TextKey,
    options: &'static [(T, TextKey)],
    selected_value: T,
    on_select: impl Fn(T) + Send + Sync + 'static,
) -> AnyView {
    let labels = options.iter().map(|&(value, key)| (key, value == selected_value)).collect();
    render_indexed_select(
        label_key,
        labels,
        Callback::new(move |index: usize| on_select(options[index].0)),
    )
}

fn render_indexed_select(
    label_key: TextKey,
    options: Vec<(TextKey, bool)>,
    on_select: Callback<usize>,
) -> AnyView {
    let render_option =
        |(key, is_selected)| view! { <option selected=is_selected>{use_text(key)}</option> };
    view! {
        <select
            class="input"
            aria-label=use_text(label_key)
            on:change:target=move |event| {
                on_select.run(event.target().selected_index().max(0) as usize)
            }
        >
            {options.into_iter().map(render_option).collect_view()}
        </select>
    }
    .into_any()
}

#[component]
pub fn EmptyState(
    icon: Icon,
    title_key: TextKey,
    hint_key: TextKey,
    #[prop(optional_no_strip)] command: Option<&'static str>,
) -> impl IntoView {
    view! {
        <div class="empty">
            {render_icon(icon)} <h2>{use_text(title_key)}</h2> <p>{use_text(hint_key)}</p>
            {command.map(|command| view! { <code>{command}</code> })}
        </div>
    }
    .into_any()
}
