//! Renders markdown documents.

mod renderer;
mod source_map;

pub use renderer::IncrementalRenderer;

use hitl_model::markdown::Document;
use leptos::prelude::*;
use std::sync::Arc;

#[component]
pub fn Markdown(text: Signal<String>) -> impl IntoView {
    let document =
        Memo::new_with_compare(move |_| Arc::new(Document::parse(&text.read())), |_, _| true);
    IncrementalRenderer::new(document.into()).render(Signal::default())
}
