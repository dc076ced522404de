//! Renders the reviewer's text for a request that has ended, with copy and dismiss buttons.

use crate::{
    locale::use_text,
    ui::{CopyButton, Icon, render_escaped_text, render_icon},
};
use hitl_model::locale::{TextKey, keys};
use leptos::prelude::*;

pub struct RetainedText {
    pub title_key: TextKey,
    pub tool_name: String,
    pub headline: String,
    pub explanation: AnyView,
    /// Each text with the name of its location, which is empty for a note.
    pub parts: Vec<(String, String)>,
    pub on_dismiss: Callback<()>,
}

pub fn render_retained_text(retained_text: RetainedText) -> AnyView {
    let RetainedText { title_key, tool_name, headline, explanation, parts, on_dismiss } =
        retained_text;
    let join_location = |(location, text): &(String, String)| match location.as_str() {
        "" => text.clone(),
        location => format!("{location}\n{text}"),
    };
    let full_text = match parts.as_slice() {
        [(_, text)] => text.clone(),
        parts => parts.iter().map(join_location).collect::<Vec<_>>().join("\n\n"),
    };
    let copy_button = (!parts.is_empty())
        .then(|| view! { <CopyButton text=Callback::new(move |()| full_text.clone()) /> });
    let rows = parts.iter().map(|(location, text)| {
        view! {
            <div>
                <small>{render_escaped_text(location)}</small>
                {render_escaped_text(text)}
            </div>
        }
    });
    let text_block = (!parts.is_empty()).then(|| {
        view! {
            <div class="block code" tabindex="0">
                {rows.collect_view()}
            </div>
        }
    });
    view! {
        <section class="undelivered" aria-label=use_text(title_key)>
            <header>
                {render_icon(Icon::Alert)} <strong>{use_text(title_key)}</strong>
                <span class="undelivered-about">
                    {render_escaped_text(&tool_name)}" · "{render_escaped_text(&headline)}
                </span> {copy_button}
                <button
                    class="btn small quiet"
                    data-single-click
                    on:click=move |_| on_dismiss.run(())
                >
                    {use_text(keys::PANEL_DISMISS)}
                </button>
            </header>
            <p>{explanation}</p>
            {text_block}
        </section>
    }
    .into_any()
}
