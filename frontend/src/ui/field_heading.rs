//! The heading of a request's field, which the text and diff renderers share.

use super::render_escaped_text;
use crate::{locale::get_text, reactive::render_dynamic};
use hitl_model::locale::keys;
use hitl_protocol::Field;
use leptos::prelude::*;

pub fn get_field_title(field: &Field) -> &str {
    if field.title.is_empty() { &field.param } else { &field.title }
}

/// Renders the title, tags and description of `field`, with `controls` after the tags.
pub fn render_field_heading(
    field: &Field,
    is_editable: Signal<bool>,
    controls: AnyView,
) -> AnyView {
    let get_access_label = move || {
        get_text(if is_editable.get() { keys::PANEL_EDITABLE } else { keys::PANEL_READ_ONLY })
    };
    let tags = field
        .labels
        .iter()
        .map(|text| view! { <span class="tag">{render_escaped_text(text)}</span> });
    view! {
        <div class="field-head">
            <h3>{render_escaped_text(get_field_title(field))}</h3>
            <span class="field-access">{render_dynamic(get_access_label)}</span>
            {tags.collect_view()}
            {controls}
        </div>
        {field
            .description
            .as_ref()
            .map(|text| view! { <p class="field-note">{render_escaped_text(text)}</p> })}
    }
    .into_any()
}
