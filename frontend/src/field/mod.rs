//! Renders a request's fields, each with the renderer that it specifies.

mod command;
mod text;

use crate::{
    card::{CardState, DetachedComments},
    diff::{self, Overview},
    locale::{format_text, use_text},
    reactive::render_dynamic,
    ui::{Icon, render_icon},
};
use hitl_model::locale::keys;
use hitl_model::request_kind::KindCapabilities;
use hitl_protocol::{Layout, Render};
use leptos::prelude::*;

#[component]
pub fn Fields(
    /// The parameter of a field that the caller renders itself.
    #[prop(optional)]
    omitted_param: Option<String>,
) -> impl IntoView {
    let request = CardState::get().request();
    let overview = Overview::new(&request);
    let has_dedicated_card = request.body.get_kind().has_dedicated_card();
    let fields = request.fields.iter().enumerate().map(|(index, field)| match field.render {
        _ if omitted_param.as_ref() == Some(&field.param) => ().into_any(),
        Render::Hidden => ().into_any(),
        Render::Diff => diff::render_diff_field(index, overview),
        Render::Markdown | Render::Text | Render::Json => text::render_text_field(index),
    });
    let fields = fields.collect_view();
    let replacement_notice = (request.replaces.is_some() && !has_dedicated_card).then(|| {
        view! { <p class="callout">{render_icon(Icon::Alert)}{use_text(keys::PANEL_REPLACES)}</p> }
    });
    let hidden_argument_note =
        Some(request.hidden_argument_count).filter(|count| *count > 0).map(|count| {
            view! {
                <p class="field-note">
                    {render_dynamic(move || format_text(
                        keys::PANEL_HIDDEN_ARGUMENTS,
                        &[("n", &count)],
                    ))}
                </p>
            }
        });
    view! {
        {replacement_notice}
        {(!has_dedicated_card).then(|| view! { <DetachedComments /> })}
        {diff::render_overview(overview)}
        <div class="fields" class:split=request.layout == Layout::Split>
            {fields}
        </div>
        {hidden_argument_note}
    }
    .into_any()
}
