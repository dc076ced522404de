//! Renders a document incrementally: the visible chunks immediately, and the rest in time slices,
//! so that browser search and screen readers can reach all of it.

use crate::{
    browser::{
        COPY_FEEDBACK_MS, add_listener, copy_text, get_event_target, get_monotonic_time,
        start_interval,
    },
    card::scroll_to_top,
    locale::use_text,
    reactive::create_effect,
};
use hitl_model::{
    locale::keys,
    markdown::{Annotation, Document, Labels},
};
use leptos::{html, prelude::*, task::spawn_local};
use std::{ops::Range, sync::Arc, time::Duration};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, MouseEvent};

const ROW_HEIGHT_PX: usize = 24;
/// The interval between background time slices, and the duration of each.
const TIME_SLICE_INTERVAL_MS: u32 = 40;
const TIME_SLICE_MS: u64 = 12;

#[derive(Clone, Copy)]
pub struct IncrementalRenderer {
    pub document: Signal<Arc<Document>>,
    pub(super) root: NodeRef<html::Div>,
    pub(super) rendered_document: StoredValue<Option<RenderedDocument>, LocalStorage>,
    /// Notified after a new document is rendered.
    pub document_rendered: Trigger,
    is_complete: RwSignal<bool>,
}

/// The state that is in the DOM. An effect updates it after the signals change.
pub(super) struct RenderedDocument {
    pub document: Arc<Document>,
    pub chunks: Vec<HtmlElement>,
    is_chunk_rendered: Vec<bool>,
    annotations: Vec<Annotation>,
    labels: Labels<'static>,
}

impl IncrementalRenderer {
    pub fn new(document: Signal<Arc<Document>>) -> Self {
        Self {
            document,
            root: NodeRef::new(),
            rendered_document: StoredValue::new_local(None),
            document_rendered: Trigger::new(),
            is_complete: RwSignal::new(true),
        }
    }

    pub fn render(self, annotations: Signal<Vec<Annotation>>) -> AnyView {
        let labels = [keys::PANEL_COPY, keys::PLAN_DONE, keys::PLAN_TO_DO].map(use_text);
        create_effect(move || {
            let Some(root) = self.root.get() else { return };
            let [copy, checked_label, unchecked_label] = labels.map(|get_label| get_label());
            self.update_document(
                &root,
                self.document.get(),
                annotations.get(),
                Labels { copy, checked_label, unchecked_label },
            );
        });
        create_effect(move || {
            let Some(root) = self.root.get().filter(|_| !self.is_complete.get()) else { return };
            start_interval(TIME_SLICE_INTERVAL_MS, move || self.render_time_slice());
            // A scroll event does not cross a shadow boundary.
            for target in [root.get_root_node(), document().into()] {
                add_listener(&target, "scroll", move |_| self.render_visible_chunks());
            }
        });
        let copy_labels = [keys::PANEL_COPY_FAILED, keys::PANEL_COPIED, keys::PANEL_COPY];
        let copy_labels = copy_labels.map(|key| Signal::derive(use_text(key)));
        view! {
            <div
                class="md"
                node_ref=self.root
                on:click=move |event| _ = self.handle_click(&event, copy_labels)
            ></div>
        }
        .into_any()
    }

    pub(super) fn with_rendered<T>(
        self,
        action: impl FnOnce(&mut RenderedDocument) -> Option<T>,
    ) -> Option<T> {
        action(self.rendered_document.try_write_value()?.as_mut()?)
    }

    fn update_document(
        self,
        root: &HtmlElement,
        new_document: Arc<Document>,
        annotations: Vec<Annotation>,
        labels: Labels<'static>,
    ) {
        let mut state = self.rendered_document.write_value();
        let is_unchanged = |rendered_document: &&mut RenderedDocument| {
            Arc::ptr_eq(&rendered_document.document, &new_document)
                && rendered_document.labels == labels
        };
        if let Some(rendered_document) = state.as_mut().filter(is_unchanged) {
            return rendered_document.set_annotations(annotations);
        }
        // Reused elements keep their heights, which preserves the scroll position.
        let (first_visible_index, mut chunks) =
            state.take().map_or_else(Default::default, |previous_value| {
                (previous_value.get_visible_chunks().start, previous_value.chunks)
            });
        let chunk_count = new_document.chunks().len();
        chunks.drain(chunk_count.min(chunks.len())..).for_each(|chunk| chunk.remove());
        chunks.iter().for_each(|chunk| chunk.set_inner_html(""));
        chunks.extend((chunks.len()..chunk_count).filter_map(|_| {
            root.append_child(&document().create_element("div").ok()?.into())
                .ok()
                .map(JsCast::unchecked_into)
        }));
        for (element, chunk) in chunks.iter().zip(new_document.chunks()) {
            let height = format!("auto {}px", chunk.estimated_rows * ROW_HEIGHT_PX);
            let _ = element.style().set_property("contain-intrinsic-block-size", &height);
        }
        let mut rendered_document = RenderedDocument {
            document: new_document,
            chunks,
            is_chunk_rendered: vec![false; chunk_count],
            annotations,
            labels,
        };
        rendered_document.render_chunk(first_visible_index.min(chunk_count - 1));
        self.is_complete.set(!rendered_document.is_chunk_rendered.contains(&false));
        *state = Some(rendered_document);
        self.document_rendered.notify();
        // By the next frame the surrounding card is complete, and nothing has been painted yet.
        request_animation_frame(move || self.render_visible_chunks());
    }

    pub fn render_visible_chunks(self) {
        self.with_rendered(|rendered_document| {
            // Rendering a chunk corrects its height, which may bring the next chunk into view.
            while let Some(index) = rendered_document
                .get_visible_chunks()
                .find(|&index| !rendered_document.is_chunk_rendered[index])
            {
                rendered_document.render_chunk(index);
            }
            Some(())
        });
    }

    fn render_time_slice(self) {
        let deadline = get_monotonic_time().saturating_add(TIME_SLICE_MS);
        let is_complete = self.with_rendered(|rendered_document| {
            Some((0..rendered_document.chunks.len()).all(|index| {
                rendered_document.is_chunk_rendered[index] || {
                    rendered_document.render_chunk(index);
                    get_monotonic_time() < deadline
                }
            }))
        });
        if is_complete == Some(true) {
            self.is_complete.set(true);
        }
    }

    /// Handles a click on a fragment link or a copy button. `copy_labels` holds the button's labels
    /// for failure, success and the idle state.
    fn handle_click(
        self,
        event: &MouseEvent,
        copy_labels: [Signal<&'static str>; 3],
    ) -> Option<()> {
        let target = get_event_target(event)?.closest("[data-copy], a[href^='#']").ok()??;
        let document = self.document.get_untracked();
        if let Some(href) = target.get_attribute("href") {
            // Following the link would only open the review again in a new tab.
            event.prevent_default();
            let name = js_sys::decode_uri_component(&href[1..]).ok()?.as_string()?;
            return scroll_to_top(&*self.find_element(document.find_heading(&name)?.offset)?);
        }
        let write_result =
            copy_text(&document.get_code_text(target.get_attribute("data-copy")?.parse().ok()?));
        let [failure_label, success_label, idle_label] =
            copy_labels.map(|text| text.get_untracked());
        spawn_local(async move {
            target.set_text_content(Some(if write_result.await {
                success_label
            } else {
                failure_label
            }));
            let reset_label = move || target.set_text_content(Some(idle_label));
            set_timeout(reset_label, Duration::from_millis(COPY_FEEDBACK_MS.into()));
        });
        Some(())
    }
}

impl RenderedDocument {
    pub fn render_chunk(&mut self, index: usize) {
        if !std::mem::replace(&mut self.is_chunk_rendered[index], true) {
            self.chunks[index].set_inner_html(&self.document.render_chunk(
                index,
                &self.annotations,
                self.labels,
            ));
        }
    }

    fn set_annotations(&mut self, annotations: Vec<Annotation>) {
        let previous_value = std::mem::replace(&mut self.annotations, annotations);
        let removed_annotations =
            previous_value.iter().filter(|annotation| !self.annotations.contains(annotation));
        let changed_annotations = removed_annotations.chain(
            self.annotations.iter().filter(|annotation| !previous_value.contains(annotation)),
        );
        let mut stale_indices: Vec<_> = changed_annotations
            .flat_map(|annotation| self.document.find_chunk_range(&annotation.range))
            .collect();
        stale_indices.retain(|&index| std::mem::take(&mut self.is_chunk_rendered[index]));
        stale_indices.into_iter().for_each(|index| self.render_chunk(index));
    }

    fn get_visible_chunks(&self) -> Range<usize> {
        let scroller = self.chunks[0].closest("[data-scrolls], .block").ok().flatten();
        let (top, bottom) = scroller.map_or((0.0, get_window_height()), |scroller| {
            let bounds = scroller.get_bounding_client_rect();
            (bounds.top(), bounds.bottom().min(bounds.top() + get_window_height()))
        });
        let starts_above = |chunk: &HtmlElement| chunk.get_bounding_client_rect().top() < bottom;
        self.find_chunk_below(top)..self.chunks.partition_point(starts_above)
    }

    /// Returns the index of the first chunk that ends below the viewport coordinate `y`.
    pub fn find_chunk_below(&self, y: f64) -> usize {
        self.chunks.partition_point(|chunk| chunk.get_bounding_client_rect().bottom() <= y)
    }
}

fn get_window_height() -> f64 {
    window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or_default()
}
