//! Notices about the properties of a diff that its rows do not show.

use super::{
    DiffSource,
    file::{FileReview, render_keep_drop_toggle},
    rename::render_rename_notices,
    render_button,
};
use crate::{
    card::CardState,
    locale::{format_text, get_text, use_text},
    reactive::{create_memo, render_dynamic},
    ui::{Icon, render_escaped_text, render_icon},
};
use hitl_diff::{DiffPart, LineEndingStyle};
use hitl_model::{
    diff::{DiffDocument, FileDraft, is_path_redirected},
    locale::{TextKey, keys},
};
use hitl_protocol::{Field, FileInfo, NoPreview};
use leptos::prelude::*;

#[derive(Clone, Copy)]
pub enum Severity {
    Info,
    Success,
    Warning,
}

pub fn render_notices(
    field: &Field,
    document: &DiffDocument,
    file: Option<FileReview>,
    comparison: RwSignal<DiffSource>,
) -> AnyView {
    let mut notices = Vec::new();
    if let Some(info) = &field.file {
        let path = field.diff.as_ref().and_then(|diff| diff.path.as_deref());
        add_file_notices(&mut notices, path.unwrap_or_default(), info);
        notices.extend(
            info.rename.as_ref().map(|rename| render_rename_notices(rename, file, comparison)),
        );
    }
    notices.extend(
        field.diff.as_ref().and_then(|diff| diff.path.clone()).map(render_invalidated_choices),
    );
    if field.file.as_ref().is_none_or(|info| info.no_preview.is_none()) {
        add_text_notices(&mut notices, document, file);
    }
    let rejected_text = field.file.as_ref().and_then(|info| info.rejected_text.as_deref());
    notices.extend(
        rejected_text.map(|text| render_retry_notice(text == document.diff.new.text(), comparison)),
    );
    let render_edited_version_notice = move || {
        (comparison.get() == DiffSource::EditedVersion)
            .then(|| render_text_notice(Severity::Info, keys::DIFF_SHOWING_MINE))
    };
    view! {
        {notices}
        {render_dynamic(render_edited_version_notice)}
    }
    .into_any()
}

/// Renders the counts of invalidated drops and edits. It reads the draft directly, because a file
/// without a preview has no [`FileReview`].
fn render_invalidated_choices(path: String) -> AnyView {
    let draft = CardState::get().draft;
    let counts = create_memo(move || {
        draft.read().files.get(&path).map(FileDraft::invalidated_counts).unwrap_or_default()
    });
    render_dynamic(move || {
        let (drop_count, edit_count) = counts.get();
        let counts =
            [(keys::DIFF_LOST_DROPS, drop_count), (keys::DIFF_LOST_EDITS, edit_count)].into_iter();
        counts
            .filter(|(_, count)| *count > 0)
            .map(|(key, count)| render_count_notice(Severity::Warning, key, count))
            .collect_view()
    })
}

fn add_file_notices(notices: &mut Vec<AnyView>, requested_path: &str, info: &FileInfo) {
    let request = CardState::get().request();
    let is_redirected =
        |path: &&String| is_path_redirected(requested_path, request.cwd.as_deref(), path);
    notices.extend(info.resolved_path.as_ref().filter(is_redirected).map(|path| {
        let text = view! {
            {use_text(keys::DIFF_RESOLVES_TO)}
            <code>{render_escaped_text(path)}</code>
        };
        render_notice(Severity::Warning, text.into_any(), None)
    }));
    notices.extend(info.no_preview.map(|reason| {
        let key = match reason {
            NoPreview::Binary => keys::DIFF_BINARY,
            NoPreview::NotUtf8 => keys::DIFF_NOT_UTF8,
            NoPreview::Unreadable => keys::DIFF_UNREADABLE,
            NoPreview::TooLarge => keys::DIFF_TOO_LARGE,
            NoPreview::OverBudget => keys::DIFF_OVER_BUDGET,
            NoPreview::Remote => keys::DIFF_REMOTE,
            NoPreview::Unpredictable => keys::DIFF_UNPREDICTABLE,
        };
        render_text_notice(Severity::Warning, key)
    }));
    notices.extend(
        info.is_approximate.then(|| render_text_notice(Severity::Warning, keys::DIFF_GUESS)),
    );
    notices.extend(
        info.maybe_draft.then(|| render_text_notice(Severity::Info, keys::DIFF_MAYBE_DRAFT)),
    );
    notices.extend(
        info.matches_revision
            .then(|| render_text_notice(Severity::Success, keys::DIFF_OWN_VERSION)),
    );
}

fn add_text_notices(notices: &mut Vec<AnyView>, document: &DiffDocument, file: Option<FileReview>) {
    let diff = &document.diff;
    let render_choice = |part| file.map(|file| render_keep_drop_toggle(file, part));
    notices
        .extend(diff.is_coarse.then(|| render_text_notice(Severity::Warning, keys::DIFF_COARSE)));
    notices.extend(document.count_added_invisible_chars().map(|(count, line)| {
        let get_message =
            move || format_text(keys::DIFF_INVISIBLE, &[("n", &count), ("line", &(line + 1))]);
        render_notice(Severity::Warning, render_dynamic(get_message), None)
    }));
    notices.extend(diff.find_ending_change().map(|change| {
        let get_ending_name = |endings| match endings {
            LineEndingStyle::All(ending) => ending.get_name(),
            LineEndingStyle::Mixed => get_text(keys::DIFF_MIXED),
        };
        let key =
            if change.line_count == 0 { keys::DIFF_ENDINGS } else { keys::DIFF_ENDINGS_OF_LINES };
        let get_message = move || {
            format_text(
                key,
                &[
                    ("from", &get_ending_name(change.from)),
                    ("to", &get_ending_name(change.to)),
                    ("n", &change.line_count),
                ],
            )
        };
        render_notice(
            Severity::Warning,
            render_dynamic(get_message),
            render_choice(DiffPart::Endings),
        )
    }));
    notices.extend(diff.has_bom_change().then(|| {
        let key = if diff.new.has_bom() { keys::DIFF_BOM_ADDED } else { keys::DIFF_BOM_REMOVED };
        render_notice(Severity::Warning, use_text(key).into_any(), render_choice(DiffPart::Bom))
    }));
    notices.extend(document.has_final_newline_change().then(|| {
        let is_newline_missing = diff.new.is_missing_final_newline();
        render_text_notice(
            Severity::Info,
            if is_newline_missing { keys::DIFF_NEWLINE_REMOVED } else { keys::DIFF_NEWLINE_ADDED },
        )
    }));
    if diff.old.text() == diff.new.text() {
        notices.push(render_text_notice(
            Severity::Info,
            if diff.new.is_empty() { keys::DIFF_EMPTY } else { keys::DIFF_SAME },
        ));
    }
}

fn render_retry_notice(is_unchanged: bool, comparison: RwSignal<DiffSource>) -> AnyView {
    if is_unchanged {
        return render_text_notice(Severity::Warning, keys::DIFF_SAME_AS_REJECTED);
    }
    let is_shown = move || comparison.get() == DiffSource::SinceRejection;
    let get_message =
        move || get_text(if is_shown() { keys::DIFF_SHOWING_SINCE } else { keys::DIFF_RETRIED });
    let get_action_label =
        move || get_text(if is_shown() { keys::DIFF_SHOW_PROPOSAL } else { keys::DIFF_SHOW_SINCE });
    let toggle_comparison = move || {
        comparison.set(if untrack(is_shown) {
            DiffSource::Proposed
        } else {
            DiffSource::SinceRejection
        });
    };
    let toggle_button = render_button(
        render_dynamic(get_action_label),
        "accent",
        false.into(),
        Box::new(toggle_comparison),
    );
    render_notice(Severity::Info, render_dynamic(get_message), Some(toggle_button))
}

fn render_text_notice(severity: Severity, key: TextKey) -> AnyView {
    render_notice(severity, use_text(key).into_any(), None)
}

fn render_count_notice(severity: Severity, key: TextKey, count: usize) -> AnyView {
    render_notice(severity, render_dynamic(move || format_text(key, &[("n", &count)])), None)
}

pub fn render_notice(severity: Severity, text: AnyView, control: Option<AnyView>) -> AnyView {
    let (class, icon) = match severity {
        Severity::Info => ("diff-notice", Icon::Info),
        Severity::Success => ("diff-notice good", Icon::Check),
        Severity::Warning => ("diff-notice warning", Icon::Alert),
    };
    view! { <div class=class>{render_icon(icon)}<p>{text}</p>{control}</div> }.into_any()
}
