//! The part of a card's draft that belongs to one file, and the footer that summarizes it.

use super::{DiffSource, render_button};
use crate::{
    card::CardState,
    locale::{format_text, get_text, use_text},
    reactive::{Show, create_memo, render_dynamic},
};
use hitl_diff::{DiffPart, LineDiff};
use hitl_model::{
    diff::{DiffDocument, FileComments, FileDraft, LineRange},
    locale::{TextKey, keys},
};
use leptos::prelude::*;
use std::rc::Rc;

#[derive(Clone, Copy)]
pub struct FileReview {
    pub review: CardState,
    pub file_draft: Memo<FileDraft>,
    pub commented_ranges: Memo<Vec<LineRange>>,
    source: StoredValue<(String, Rc<DiffDocument>), LocalStorage>,
}

impl FileReview {
    pub fn new(review: CardState, path: &str, document: Rc<DiffDocument>) -> Self {
        let mut draft = review.draft.get_untracked();
        draft.rebase_file(path, Some(&document));
        if *review.draft.read_untracked() != draft {
            review.draft.set(draft);
        }

        let source = StoredValue::new_local((path.to_owned(), document));
        let file_draft = create_memo(move || {
            review.draft.read().files.get(&source.read_value().0).cloned().unwrap_or_default()
        });
        let commented_ranges = create_memo(move || {
            let (path, document) = &*source.read_value();
            FileComments { path, document }.list_ranges(&review.draft.read().comments)
        });
        Self { review, file_draft, commented_ranges, source }
    }

    fn get_document(self) -> Rc<DiffDocument> {
        self.source.read_value().1.clone()
    }

    /// Applies `update` to this file's draft. Returns `None` without calling it if the card is
    /// locked.
    pub fn update_draft<T>(self, update: impl FnOnce(&mut FileDraft, &LineDiff) -> T) -> Option<T> {
        let (path, document) = self.source.get_value();
        let is_editable = !self.review.is_locked.get_untracked();
        is_editable.then(|| {
            self.review
                .draft
                .write()
                .update_file(&path, |file_draft| update(file_draft, &document.diff))
        })
    }

    pub fn is_kept(self, part: DiffPart) -> bool {
        self.file_draft.read().is_kept(&self.get_document().diff, part)
    }

    pub fn set_kept(self, part: DiffPart, should_keep: bool) {
        self.update_draft(|file_draft, diff| file_draft.set_kept(diff, part, should_keep));
    }

    pub fn get_comment_text(self, range: LineRange) -> String {
        let (path, document) = &*self.source.read_value();
        FileComments { path, document }.get_text(&self.review.draft.read().comments, range)
    }

    pub fn set_comment_text(self, range: LineRange, text: String) {
        let (path, document) = &*self.source.read_value();
        FileComments { path, document }.set_text(
            &mut self.review.draft.write().comments,
            range,
            text,
        );
    }
}

/// Renders the Keep and Drop toggle buttons for `part`.
pub fn render_keep_drop_toggle(file: FileReview, part: DiffPart) -> AnyView {
    let render_option = move |should_keep: bool, key: TextKey| {
        let is_drop_disabled = move || {
            !should_keep && !file.file_draft.read().can_drop(&file.get_document().diff, part)
        };
        view! {
            <button
                class=if should_keep { "keep" } else { "drop" }
                tabindex=matches!(part, DiffPart::Hunk(_)).then_some("-1")
                aria-pressed=move || (file.is_kept(part) == should_keep).to_string()
                disabled=move || file.review.is_locked.get() || is_drop_disabled()
                on:click=move |_| file.set_kept(part, should_keep)
            >
                {use_text(key)}
            </button>
        }
    };
    view! {
        <span class="diff-choice">
            {render_option(true, keys::DIFF_KEEP)}{render_option(false, keys::DIFF_DROP)}
        </span>
    }
    .into_any()
}

pub fn render_footer(file: FileReview, comparison: RwSignal<DiffSource>) -> AnyView {
    let hunk_count = file.get_document().diff.hunks.len();
    let format_progress = move || {
        let file_draft = file.file_draft.read();
        let counts = [
            (keys::DIFF_DROPPED_COUNT, file_draft.count_dropped_hunks()),
            (keys::DIFF_EDIT_COUNT, file_draft.iter_modified_edits().count()),
            (keys::DIFF_COMMENT_COUNT, file.commented_ranges.read().len()),
        ];
        let parts = counts.iter().filter(|(_, count)| *count > 0);
        let parts: Vec<_> = parts
            .map(|(key, count)| format_text(*key, &[("n", count), ("total", &hunk_count)]))
            .collect();
        let has_hint = parts.is_empty() && !file.review.is_locked.get();
        if has_hint { get_text(keys::DIFF_HINT).to_owned() } else { parts.join(" · ") }
    };
    let has_drops = move || file.file_draft.read().count_dropped_hunks() > 0;
    let toggle_all_button = (hunk_count > 1 && !file.get_document().diff.is_coarse).then(|| {
        let get_label =
            move || get_text(if has_drops() { keys::DIFF_KEEP_ALL } else { keys::DIFF_DROP_ALL });
        let request = file.review.request();
        let toggle_all = move || {
            let should_keep = untrack(has_drops);
            let is_rename = request.find_rename_source(&file.source.read_value().0).is_some();
            file.update_draft(|file_draft, diff| {
                file_draft.set_all_kept(diff, should_keep);
                file_draft.rename_dropped = is_rename && !should_keep;
            });
        };
        render_button(render_dynamic(get_label), "", file.review.is_locked, Box::new(toggle_all))
    });
    let shows_edited_version = move || comparison.get() == DiffSource::EditedVersion;
    let render_version_toggle = move || {
        let get_label = move || {
            get_text(if shows_edited_version() {
                keys::DIFF_SHOW_PROPOSAL
            } else {
                keys::DIFF_SHOW_MINE
            })
        };
        let toggle_comparison = move || {
            comparison.set(if untrack(shows_edited_version) {
                DiffSource::Proposed
            } else {
                DiffSource::EditedVersion
            });
        };
        render_button(
            render_dynamic(get_label),
            "accent",
            false.into(),
            Box::new(toggle_comparison),
        )
    };
    view! {
        <div class="diff-foot">
            <span class="diff-progress" role="status">
                {render_dynamic(format_progress)}
            </span>
            <span class="diff-keys" aria-hidden="true">
                {use_text(keys::DIFF_REVIEW_KEYS)}
            </span>
            <Show when=move || {
                shows_edited_version() || file.file_draft.read().has_modifications()
            }>{render_dynamic(render_version_toggle)}</Show>
            {toggle_all_button}
        </div>
    }
    .into_any()
}
