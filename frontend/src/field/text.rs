//! Renders a `text`, `json` or `markdown` field in the selected view.

use super::command::CommandAnalysis;
use crate::{
    browser::query_elements,
    card::{CardState, RenderLocation},
    locale::{format_text, use_text, use_text_signal},
    markdown::Markdown,
    reactive::{Show, create_memo, render_dynamic},
    ui::{
        CopyButton, Editor, format_aria_state, get_field_title, render_escaped_text,
        render_field_heading, render_logged_text,
    },
};
use hitl_model::{
    field::{FieldView, split_chunks},
    locale::keys,
};
use hitl_protocol::{Render, invisible_chars::count_invisible_chars};
use leptos::{html, prelude::*};

const PANE_SELECTOR: &str = ".panes > *";

pub fn render_text_field(index: usize) -> AnyView {
    let review = CardState::get();
    let request = review.request();
    let field = &request.fields[index];
    let can_edit = field.editable && field.render != Render::Json && field.truncated != Some(true);
    let is_editable = Signal::derive(move || can_edit && !review.is_locked.get());
    let is_truncated = RwSignal::new(field.full_value.is_some());
    // A read-only value may be several megabytes, so it must not depend on the draft, which changes
    // on every keystroke.
    let get_full_text = move || match can_edit {
        true => review.draft.read().get_field_text(&review.request().fields[index]).to_owned(),
        false => review.request().fields[index].get_text().unwrap_or_default().to_owned(),
    };
    let text = create_memo(move || match is_truncated.get() {
        true => review.request().fields[index].value.clone().unwrap_or_default(),
        false => get_full_text(),
    });
    let invisible_count = create_memo(move || text.with(|text| count_invisible_chars(text)));
    let is_edited = create_memo(move || {
        can_edit && review.draft.read().fields.contains_key(&review.request().fields[index].param)
    });

    let available_views = create_memo(move || {
        FieldView::list_available_views(
            &review.request().fields[index],
            is_editable.get(),
            invisible_count.get() > 0,
        )
    });
    let selected_view = RwSignal::new(FieldView::select_initial_view(
        field,
        invisible_count.get_untracked() > 0,
        is_edited.get_untracked(),
    ));
    let current_view =
        create_memo(move || selected_view.get().restrict_to(&available_views.read()));
    let element = NodeRef::<html::Div>::new();
    let select_view = move |view| {
        preserve_scroll_position(element);
        selected_view.set(view);
    };

    let revert_edit = move |_| {
        review
            .draft
            .update(|draft| drop(draft.fields.remove(&review.request().fields[index].param)));
    };
    let header_controls = view! {
        {(field.truncated == Some(true))
            .then(|| {
                view! {
                    <span
                        class="tag warn"
                        hidden=move || {
                            !is_truncated.get()
                                && review.request().fields[index].full_value.is_some()
                        }
                    >
                        {use_text(keys::PANEL_TRUNCATED)}
                    </span>
                }
            })}
        <Show when=move || invisible_count.get() != 0>
            <span class="tag warn">
                {render_dynamic(move || format_text(
                    keys::PANEL_HIDDEN_CHARACTERS,
                    &[("n", &invisible_count.get())],
                ))}
            </span>
        </Show>
        <Show when=move || is_edited.get() && is_editable.get()>
            <button class="link" on:click=revert_edit>
                {use_text(keys::PANEL_REVERT)}
            </button>
        </Show>
        <span class="field-tools">
            {render_dynamic(move || render_tabs(available_views.get(), current_view, select_view))}
            <CopyButton text=Callback::new(move |()| get_full_text()) />
        </span>
    };

    let render_source = move || match is_editable.get() {
        true => render_editor(review, index, text),
        false => render_exact_text(text),
    };
    let render_panes = move || match current_view.get() {
        FieldView::Preview => render_preview(text),
        FieldView::Exact => render_exact_text(text),
        FieldView::Edit => render_editor(review, index, text),
        FieldView::SideBySide => view! {
            {render_dynamic(render_source)}
            {render_preview(text)}
        }
        .into_any(),
    };
    let is_command = request.body.as_command().is_some_and(|command| command.param == field.param);
    view! {
        <div
            class="field"
            class:command=is_command
            role="group"
            aria-label=get_field_title(field).to_owned()
            node_ref=element
        >
            {render_field_heading(field, is_editable, header_controls.into_any())}
            <div class="panes">{render_dynamic(render_panes)}</div>
            {field
                .full_value
                .as_ref()
                .map(|full_value| render_expand_button(full_value, is_truncated))}
            {is_command.then(|| view! { <CommandAnalysis is_edited /> })}
        </div>
    }
    .into_any()
}

fn render_tabs(
    available_views: Vec<FieldView>,
    current_view: Memo<FieldView>,
    on_select: impl Fn(FieldView) + Copy + Send + 'static,
) -> Option<AnyView> {
    let render_tab = |&view: &FieldView| {
        let get_pressed_state = move || format_aria_state(current_view.get() == view);
        view! {
            <button aria-pressed=get_pressed_state on:click=move |_| on_select(view)>
                {use_text(view.get_label_key())}
            </button>
        }
    };
    (available_views.len() > 1).then(|| {
        view! { <span class="tabs">{available_views.iter().map(render_tab).collect_view()}</span> }.into_any()
    })
}

fn render_editor(review: CardState, index: usize, text: Memo<String>) -> AnyView {
    let on_input = Callback::new(move |edited_text| {
        review
            .draft
            .update(|draft| draft.set_field_text(&review.request().fields[index], edited_text));
    });
    let name = get_field_title(&review.request().fields[index]).to_owned();
    view! {
        <Editor
            class="code"
            value=text.into()
            on_input
            label=name.into()
            placeholder=use_text_signal(keys::PANEL_BLANK)
        />
    }
    .into_any()
}

fn render_exact_text(text: Memo<String>) -> AnyView {
    let render_text = if CardState::get().location == RenderLocation::History {
        render_logged_text
    } else {
        render_escaped_text
    };
    let render_content = move || {
        let text = text.read();
        match split_chunks(&text).collect::<Vec<_>>()[..] {
            [] => render_blank(),
            [single_chunk] => render_text(single_chunk),
            // The browser lays out only the chunks that are in view.
            ref text_chunks => {
                let render_chunk =
                    |text: &&str| view! { <div class="chunk">{render_escaped_text(text)}</div> };
                text_chunks.iter().map(render_chunk).collect_view().into_any()
            }
        }
    };
    view! {
        <div class="block code" tabindex="0">
            {render_dynamic(render_content)}
        </div>
    }
    .into_any()
}

fn render_preview(text: Memo<String>) -> AnyView {
    view! {
        <div class="block prose" tabindex="0">
            <Show when=move || !text.read().trim().is_empty() fallback=render_blank>
                <Markdown text=Signal::from(text) />
            </Show>
        </div>
    }
    .into_any()
}

fn render_blank() -> AnyView {
    view! { <span class="blank">{use_text(keys::PANEL_BLANK)}</span> }.into_any()
}

fn render_expand_button(full_value: &str, is_truncated: RwSignal<bool>) -> AnyView {
    let length = full_value.encode_utf16().count();
    view! {
        <button
            class="btn small field-whole"
            hidden=move || !is_truncated.get()
            on:click=move |_| is_truncated.set(false)
        >
            {render_dynamic(move || format_text(keys::PANEL_SHOW_WHOLE, &[("n", &length)]))}
        </button>
    }
    .into_any()
}

/// Scrolls the panes of the next frame to the same relative position as the current pane.
fn preserve_scroll_position(field: NodeRef<html::Div>) {
    let Some(field) = field.get_untracked() else { return };
    let get_scroll_range =
        |pane: &web_sys::HtmlElement| f64::from(pane.scroll_height() - pane.client_height());
    let Some(pane) = query_elements(&field, PANE_SELECTOR).next() else { return };
    let fraction = f64::from(pane.scroll_top()) / get_scroll_range(&pane).max(1.0);
    request_animation_frame(move || {
        for pane in query_elements(&field, PANE_SELECTOR) {
            pane.set_scroll_top((fraction * get_scroll_range(&pane)).round() as i32);
        }
    });
}
