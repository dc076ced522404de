//! The comment and edit inputs between the rows of a diff. Each keystroke is written to the draft.

use super::{render_button, render_text_button, viewer::DiffViewer};
use crate::{
    focus::is_editor_close_key,
    locale::{format_text, get_text, use_text, use_text_signal},
    reactive::create_memo,
    ui::{Editor, Icon, render_icon},
};
use hitl_model::{
    diff::{InlineEditor, LineRange},
    locale::keys,
};
use hitl_protocol::Side;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

pub fn render_inline_editor(viewer: DiffViewer, editor: InlineEditor) -> AnyView {
    let Some(file) = viewer.file else { return ().into_any() };
    let range = editor.get_range();
    let is_edit = matches!(editor, InlineEditor::Edit(_));
    let value = create_memo(move || match editor {
        InlineEditor::Comment(_) => file.get_comment_text(range),
        InlineEditor::Edit(_) => file.file_draft.read().get_edit_text(range).to_owned(),
    });
    let write_text = move |text: String| match editor {
        InlineEditor::Comment(_) => {
            // Deleting the last character must not close the editor.
            if !viewer.open_comment_ranges.read_untracked().contains(&range) {
                viewer.open_comment_ranges.write().push(range);
            }
            file.set_comment_text(range, text);
        }
        InlineEditor::Edit(_) => {
            _ = file.update_draft(|file_draft, _| file_draft.set_edit_text(range, text))
        }
    };
    let discard_text = move || {
        viewer.focus();
        if is_edit {
            file.update_draft(|file_draft, _| file_draft.remove_edit(range));
        } else {
            file.set_comment_text(range, String::new());
            viewer.open_comment_ranges.write().retain(|open_range| *open_range != range);
        }
    };
    let finish_editing = move || {
        let has_content = match editor {
            InlineEditor::Comment(_) => !value.read_untracked().trim().is_empty(),
            InlineEditor::Edit(_) => file.file_draft.read_untracked().is_edit_modified(range),
        };
        if has_content { viewer.focus() } else { discard_text() }
    };
    let handle_key = move |event: KeyboardEvent| {
        if is_editor_close_key(&event) {
            event.prevent_default();
            event.stop_propagation();
            finish_editing();
        }
    };
    let title = Signal::derive(move || {
        format_text(
            if is_edit { keys::DIFF_EDIT_OF } else { keys::DIFF_COMMENT_ON },
            &[("lines", &format_line_range(range))],
        )
    });
    let discard_label =
        use_text(if is_edit { keys::DIFF_UNDO_EDIT } else { keys::DIFF_DELETE_COMMENT });
    let placeholder =
        use_text_signal(if is_edit { keys::DIFF_EDIT_PROMPT } else { keys::DIFF_COMMENT_PROMPT });
    view! {
        <div class="diff-box" on:keydown=handle_key>
            <strong>
                {render_icon(if is_edit { Icon::Pencil } else { Icon::Comment })}{title}
            </strong>
            <Editor
                class=if is_edit { "code" } else { "" }
                value=value.into()
                on_input=Callback::new(move |text| {
                    write_text(text);
                    viewer.scroll_to_editor(editor);
                })
                label=title
                placeholder
                read_only=file.review.is_locked
            />
            <span class="diff-box-buttons">
                {render_text_button(keys::DIFF_DONE, "accent done", finish_editing)}
                {render_button(
                    discard_label.into_any(),
                    "",
                    file.review.is_locked,
                    Box::new(discard_text),
                )}
            </span>
        </div>
    }
    .into_any()
}

fn format_line_range(range: LineRange) -> String {
    let key = match (range.side, range.to_range().len()) {
        (_, 0) => return get_text(keys::DIFF_EMPTY_FILE).to_owned(),
        (Side::New, _) => keys::DIFF_LINES,
        (Side::Old, _) => keys::DIFF_OLD_LINES,
    };
    format_text(
        key,
        &[("n", &range.to_range().len()), ("first", &(range.start + 1)), ("last", &range.end)],
    )
}
