//! Reports that an approved call did not run, and shows the reviewer's text until it is dismissed.

use super::retained_text::{RetainedText, render_retained_text};
use crate::{
    locale::use_text, page_context::PageContext, reactive::create_memo, ui::render_escaped_text,
};
use hitl_model::{draft::format_comment_location, locale::keys};
use hitl_protocol::{Decision, Uplink, VoidApproval};
use leptos::prelude::*;

/// Returns the void approvals that this panel shows, oldest first.
pub fn track_void_approvals(context: PageContext) -> Memo<Vec<VoidApproval>> {
    create_memo(move || {
        let mut approvals = context
            .connection()
            .map(|connection| connection.void_approvals.get())
            .unwrap_or_default();
        let selection = context.selection.read();
        approvals.retain(|approval| {
            !selection.only_session || !selection.is_other_session(&approval.session_id)
        });
        approvals
    })
}

pub fn render_void_approval(context: PageContext, approval: VoidApproval) -> AnyView {
    let VoidApproval { id, tool_name, headline, decision, reason, .. } = approval;
    let explanation = match reason {
        Some(reason) => view! {
            {use_text(keys::PANEL_VOID_TOLD)}
            " "
            {render_escaped_text(&reason)}
        }
        .into_any(),
        None => use_text(keys::PANEL_VOID_UNTOLD).into_any(),
    };
    let dismiss_approval = move |()| {
        let message = Uplink::DismissVoid { id: id.clone() };
        context.connection().inspect(|connection| drop(connection.send_message(message)));
    };
    render_retained_text(RetainedText {
        title_key: keys::PANEL_VOID,
        tool_name,
        headline,
        explanation: view! { <span role="alert">{explanation}</span> }.into_any(),
        parts: decision.map(list_decision_texts).unwrap_or_default(),
        on_dismiss: Callback::new(dismiss_approval),
    })
}

/// Returns each text of `decision` with the name of its location, which is empty for the note.
fn list_decision_texts(decision: Decision) -> Vec<(String, String)> {
    let note = decision.note.into_iter().map(|note| (String::new(), note));
    let comments = decision.comments.into_iter().map(|comment| {
        let quote: String = comment.quote.lines().map(|line| format!("> {line}\n")).collect();
        (format_comment_location(&comment), quote + &comment.text)
    });
    let fields = decision.fields.into_iter().map(|edit| (edit.param, edit.text));
    let files = decision.files.into_iter().map(|file| (file.path, file.text));
    note.chain(comments).chain(fields).chain(files).filter(|(_, text)| !text.is_empty()).collect()
}
