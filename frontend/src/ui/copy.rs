//! A button that copies text to the clipboard and shows the result.

use super::{Icon, render_icon};
use crate::{
    browser::{COPY_FEEDBACK_MS, copy_text, start_timeout},
    locale::get_text,
    reactive::{create_effect, render_dynamic},
};
use hitl_model::locale::{TextKey, keys};
use leptos::{prelude::*, task::spawn_local};

#[component]
pub fn CopyButton(
    text: Callback<(), String>,
    /// The key of the label that describes what is copied.
    #[prop(default = keys::PANEL_COPY)]
    label_key: TextKey,
) -> impl IntoView {
    let copy_result = RwSignal::new(None::<bool>);
    create_effect(move || {
        if copy_result.get().is_some() {
            start_timeout(COPY_FEEDBACK_MS, move || copy_result.set(None));
        }
    });
    let handle_click = move |_| {
        let write_result = copy_text(&text.run(()));
        spawn_local(async move {
            copy_result.try_set(Some(write_result.await));
        });
    };
    let get_icon_and_label = move || match copy_result.get() {
        None => (Icon::Copy, get_text(label_key)),
        Some(true) => (Icon::Check, get_text(keys::PANEL_COPIED)),
        Some(false) => (Icon::Alert, get_text(keys::PANEL_COPY_FAILED)),
    };
    view! {
        <button
            class="icon-btn copy"
            aria-label=move || get_icon_and_label().1
            title=move || get_icon_and_label().1
            on:click=handle_click
        >
            {render_dynamic(move || render_icon(get_icon_and_label().0))}
        </button>
    }
    .into_any()
}
