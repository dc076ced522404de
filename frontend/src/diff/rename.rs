//! The notices of a renamed file, with the buttons that keep or drop the rename.

use super::{
    DiffSource,
    file::FileReview,
    notices::{Severity, render_notice},
    render_button,
};
use crate::{
    card::CardState,
    locale::{get_text, use_text},
    reactive::render_dynamic,
    ui::render_escaped_text,
};
use hitl_model::{
    diff::is_path_redirected,
    locale::{TextKey, keys},
};
use hitl_protocol::Rename;
use leptos::prelude::*;

/// Renders the notices of `rename`. `file` is `None` if the file has no preview, in which case the
/// rename cannot be dropped.
pub fn render_rename_notices(
    rename: &Rename,
    file: Option<FileReview>,
    comparison: RwSignal<DiffSource>,
) -> AnyView {
    let is_kept = move || file.is_none_or(|file| !file.file_draft.read().rename_dropped);
    let get_key =
        move || if is_kept() { keys::DIFF_RENAMED_FROM } else { keys::DIFF_RENAME_DROPPED };
    let text = view! {
        {render_dynamic(move || get_text(get_key()))}
        <code>{render_escaped_text(&rename.from)}</code>
    };
    let choice_buttons = file.map(|file| {
        let render_option = move |should_keep: bool, class: &'static str, key: TextKey| {
            view! {
                <button
                    class=class
                    aria-pressed=move || (is_kept() == should_keep).to_string()
                    disabled=file.review.is_locked
                    on:click=move |_| {
                        _ = file
                            .update_draft(|file_draft, _| file_draft.rename_dropped = !should_keep);
                    }
                >
                    {use_text(key)}
                </button>
            }
        };
        view! {
            <span class="diff-choice" role="group" aria-label=use_text(keys::DIFF_RENAME_CHOICE)>
                {render_option(true, "keep", keys::DIFF_KEEP)}
                {render_option(false, "drop", keys::DIFF_DROP)}
            </span>
        }
        .into_any()
    });
    let request = CardState::get().request();
    let redirect_notice =
        is_path_redirected(&rename.from, request.cwd.as_deref(), &rename.resolved_from).then(
            || {
                let text = view! {
                    {use_text(keys::DIFF_SOURCE_RESOLVES_TO)}
                    <code>{render_escaped_text(&rename.resolved_from)}</code>
                };
                render_notice(Severity::Warning, text.into_any(), None)
            },
        );
    let has_overwrite = rename.overwritten_text.is_some();
    let render_overwrite = move || {
        let is_shown = has_overwrite && (is_kept() || comparison.get() == DiffSource::Overwritten);
        is_shown.then(|| render_overwrite_notice(comparison, file.is_some()))
    };
    view! {
        {render_notice(Severity::Info, text.into_any(), choice_buttons)}
        {redirect_notice}
        {render_dynamic(render_overwrite)}
    }
    .into_any()
}

fn render_overwrite_notice(comparison: RwSignal<DiffSource>, has_preview: bool) -> AnyView {
    let (message_key, action_key, next_comparison) = match comparison.get() {
        DiffSource::Overwritten => {
            (keys::DIFF_SHOWING_OVERWRITTEN, keys::DIFF_SHOW_PROPOSAL, DiffSource::Proposed)
        }
        _ => (keys::DIFF_OVERWRITES, keys::DIFF_SHOW_OVERWRITTEN, DiffSource::Overwritten),
    };
    let toggle_comparison = Box::new(move || comparison.set(next_comparison));
    let toggle_button =
        render_button(use_text(action_key).into_any(), "accent", false.into(), toggle_comparison);
    render_notice(
        Severity::Warning,
        use_text(message_key).into_any(),
        has_preview.then_some(toggle_button),
    )
}
