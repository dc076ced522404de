//! The button that opens a plan's file in the reviewer's editor.

use crate::{
    callbacks::{CallbackError, CallbackName},
    locale::{format_text, get_language, use_text},
    page_context::PageContext,
    reactive::{Show, render_dynamic},
    ui::render_escaped_text,
};
use hitl_model::locale::keys;
use leptos::{prelude::*, task::spawn_local};

/// Renders "Open in editor" for `path`, once the page has reported that it can open files.
pub fn render_open_file_button(path: String) -> AnyView {
    let context = PageContext::get();
    let (path, error) = (StoredValue::new(path), RwSignal::new(None::<CallbackError>));
    let open_file = move |_| {
        let result =
            context.invoke_async_callback(CallbackName::OpenFile, &[path.get_value().into()]);
        error.set(None);
        spawn_local(async move { drop(error.try_set(result.await.err())) });
    };
    let render_error = move |error: CallbackError| {
        let message =
            format_text(keys::PLAN_OPEN_FILE_FAILED, &[("why", &error.localize(get_language()))]);
        view! {
            <span class="problem" role="alert">
                {render_escaped_text(&message)}
            </span>
        }
    };
    view! {
        <Show when=move || context.can_open_files.get()>
            <button class="link" on:click=open_file>
                {use_text(keys::PLAN_OPEN_FILE)}
            </button>
        </Show>
        {render_dynamic(move || error.get().map(render_error))}
    }
    .into_any()
}
