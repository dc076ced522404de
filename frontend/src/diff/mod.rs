//! The diff viewer, with the controls for reviewing a file.

mod clipboard;
mod dimensions;
mod file;
mod inline_editor;
mod input;
mod navigation;
mod notices;
mod overview;
mod rename;
mod rows;
mod toolbar;
mod viewer;
mod virtual_list;

pub use overview::{Overview, render_overview};

use crate::{
    card::CardState,
    locale::{format_text, use_text},
    reactive::{create_memo, render_dynamic},
    ui::{Icon, render_escaped_text, render_field_heading, render_icon},
};
use file::FileReview;
use hitl_model::{
    diff::{DiffDocument, find_reviewable_diff, is_path_redirected},
    locale::{TextKey, keys},
};
use hitl_protocol::{Field, Operation, Request};
use leptos::prelude::*;
use std::rc::Rc;

/// The pair of texts that the viewer compares.
#[derive(Clone, Copy, PartialEq)]
enum DiffSource {
    Proposed,
    SinceRejection,
    EditedVersion,
    /// Compares the file that a rename overwrites with the proposed text.
    Overwritten,
}

/// Renders the diff field at `index` of the request under review.
pub fn render_diff_field(index: usize, overview: Overview) -> AnyView {
    let review = CardState::get();
    let request = review.request();
    let field = &request.fields[index];
    let texts = field.diff.clone().unwrap_or_default();
    let document =
        Rc::new(DiffDocument::new(texts.old_text, texts.new_text, texts.path.as_deref()));
    let path = texts
        .path
        .filter(|path| field.file.is_some() && find_reviewable_diff(&request, path).is_some());
    let file = path.map(|path| FileReview::new(review, &path, document.clone()));
    let has_preview = field.file.as_ref().is_none_or(|info| info.no_preview.is_none());
    let counts =
        has_preview.then(|| (document.diff.count_insertions(), document.diff.count_deletions()));

    let section = overview.add_section(field, counts);
    let (frame, is_open) = (section.frame, section.is_open);
    let comparison = RwSignal::new(DiffSource::Proposed);
    let notices = notices::render_notices(field, &document, file, comparison);
    let summary = render_summary(&request, field, counts);
    let has_rows = !(document.diff.old.is_empty() && document.diff.new.is_empty());
    let is_whole_file = field.file.is_some();
    let document = StoredValue::new_local(document);
    let visible_comparison = create_memo(move || {
        let has_rows = has_rows || comparison.get() == DiffSource::Overwritten;
        (is_open.get() && has_rows).then(|| comparison.get())
    });
    let render_body = move || {
        let comparison = visible_comparison.get()?;
        let request = review.request();
        let field = &request.fields[index];
        let texts = field.diff.as_ref()?;
        let (old_text, new_text) = match comparison {
            DiffSource::Proposed => {
                return Some(untrack(|| {
                    viewer::render_viewer(document.get_value(), file, section, is_whole_file)
                }));
            }
            DiffSource::SinceRejection => {
                (field.file.as_ref()?.rejected_text.clone()?, texts.new_text.clone())
            }
            DiffSource::Overwritten => {
                let rename = field.file.as_ref()?.rename.as_ref()?;
                (rename.overwritten_text.clone()?, texts.new_text.clone())
            }
            DiffSource::EditedVersion => {
                (texts.old_text.clone(), file?.file_draft.read().build_result_text(texts))
            }
        };
        let document = Rc::new(DiffDocument::new(old_text, new_text, texts.path.as_deref()));
        Some(untrack(|| viewer::render_viewer(document, None, section, is_whole_file)))
    };
    let toggle_button = overview.has_multiple_files().then(|| {
        view! {
            <button
                class="icon-btn diff-toggle"
                aria-label=use_text(keys::DIFF_SHOW_FILE)
                aria-expanded=move || is_open.get().to_string()
                on:click=move |_| is_open.update(|is_open| *is_open = !*is_open)
            >
                {render_icon(Icon::ChevronDown)}
            </button>
        }
    });
    let footer = file.filter(|_| has_rows).map(|file| {
        render_dynamic(move || is_open.get().then(|| file::render_footer(file, comparison)))
    });
    view! {
        <div class="field diff-field">
            {field.file.is_none().then(|| render_field_heading(field, false.into(), ().into_any()))}
            <div class="diff" node_ref=frame>
                <div class="diff-head">{toggle_button}<div>{summary}</div></div>
                {notices}
                {render_dynamic(render_body)}
                {footer}
            </div>
        </div>
    }
    .into_any()
}

/// Renders a summary such as `edit · src/main.rs (modify): 2 insertions, 1 deletion`.
fn render_summary(request: &Request, field: &Field, counts: Option<(usize, usize)>) -> AnyView {
    let path = field.diff.as_ref().and_then(|diff| diff.path.as_deref());
    let operation_key = field.file.as_ref().map(|info| match info.operation {
        _ if info.rename.is_some() => keys::DIFF_RENAME,
        Operation::Create => keys::DIFF_CREATE,
        Operation::Modify => keys::DIFF_MODIFY,
        Operation::Delete => keys::DIFF_DELETE,
    });
    let has_name = path.is_some() || operation_key.is_some();
    let counts = counts.map(|(insertion_count, deletion_count)| {
        view! {
            {has_name.then(|| use_text(keys::DIFF_COLON))}
            <span class="diff-plus">
                {render_dynamic(move || format_text(
                    keys::DIFF_INSERTIONS,
                    &[("n", &insertion_count)],
                ))}
            </span>
            {use_text(keys::DIFF_COMMA)}
            <span class="diff-minus">
                {render_dynamic(move || format_text(
                    keys::DIFF_DELETIONS,
                    &[("n", &deletion_count)],
                ))}
            </span>
        }
    });
    let resolved_path = field.file.as_ref().and_then(|info| info.resolved_path.as_deref());
    let resolved_path = resolved_path.filter(|resolved_path| {
        !is_path_redirected(path.unwrap_or_default(), request.cwd.as_deref(), resolved_path)
    });
    view! {
        <p class="diff-summary">
            {operation_key.map(|_| render_escaped_text(&format!("{} · ", request.tool_name)))}
            {field
                .get_rename_source()
                .map(|source| {
                    view! {
                        <code>{render_escaped_text(source)}</code>
                        " → "
                    }
                })} {path.map(|path| view! { <code>{render_escaped_text(path)}</code> })}
            {operation_key.map(use_text)} {counts}
        </p>
        {resolved_path
            .map(|path| view! { <p class="diff-resolved">{render_escaped_text(path)}</p> })}
    }
    .into_any()
}

/// Renders a small button with the label `key`.
fn render_text_button(key: TextKey, class: &'static str, on_click: impl Fn() + 'static) -> AnyView {
    render_button(use_text(key).into_any(), class, Signal::stored(false), Box::new(on_click))
}

fn render_button(
    content: AnyView,
    class: &'static str,
    is_disabled: Signal<bool>,
    on_click: Box<dyn Fn()>,
) -> AnyView {
    // Buttons inside rows have keyboard shortcuts and are not tab stops, because a diff can have
    // thousands.
    let tab_index = class.contains("in-row").then_some("-1");
    view! {
        <button
            class=format!("diff-btn {class}")
            tabindex=tab_index
            disabled=is_disabled
            on:click=move |_| on_click()
        >
            {content}
        </button>
    }
    .into_any()
}
