//! Shows the drafts whose requests ended without them, so that they can be copied until they are
//! dismissed.

mod retained_text;
mod void_approval;

pub use void_approval::track_void_approvals;

use crate::{
    callbacks::CallbackName,
    drafts::{self, StoredDraft},
    locale::use_text,
    page_context::PageContext,
    reactive::{create_memo, render_dynamic},
};
use hitl_model::locale::keys;
use leptos::prelude::*;
use retained_text::{RetainedText, render_retained_text};
use void_approval::render_void_approval;

pub fn track_undelivered_drafts(context: PageContext) -> Memo<Vec<(String, StoredDraft)>> {
    create_memo(move || {
        let mut undelivered_drafts = match context.connection() {
            None => drafts::list_undelivered_drafts("", &drafts::has_open_card),
            Some(connection) => match connection.read_queue(|_| connection.endpoint()).as_str() {
                "" => Vec::new(),
                endpoint => drafts::list_undelivered_drafts(endpoint, &|key| {
                    connection.is_draft_in_use(key)
                }),
            },
        };
        let selection = context.selection.read();
        undelivered_drafts.retain(|(_, stored_draft)| {
            !selection.only_session || !selection.is_other_session(&stored_draft.session_id)
        });
        undelivered_drafts
    })
}

#[component]
pub fn UndeliveredList() -> impl IntoView {
    let context = PageContext::get();
    let undelivered_drafts = track_undelivered_drafts(context);
    let render_drafts = move || {
        undelivered_drafts
            .get()
            .into_iter()
            .map(|(key, stored_draft)| render_draft(context, key, stored_draft))
            .collect_view()
    };
    let approvals = track_void_approvals(context);
    let render_approvals = move || {
        approvals
            .get()
            .into_iter()
            .rev()
            .map(|approval| render_void_approval(context, approval))
            .collect_view()
    };
    view! {
        <div class="undelivered-list">
            {render_dynamic(render_approvals)}{render_dynamic(render_drafts)}
        </div>
    }
    .into_any()
}

fn render_draft(context: PageContext, key: String, stored_draft: StoredDraft) -> AnyView {
    let can_be_restored =
        stored_draft.can_pass_to_next_version() && context.has_callback(CallbackName::OpenSession);
    let explanation_key =
        if can_be_restored { keys::PANEL_UNDELIVERED_PLAN } else { keys::PANEL_UNDELIVERED_WHY };
    let texts = stored_draft.draft.collect_user_texts().into_iter();
    render_retained_text(RetainedText {
        title_key: keys::PANEL_UNDELIVERED,
        parts: texts.map(|(location, text)| (location, text.to_owned())).collect(),
        tool_name: stored_draft.tool_name,
        headline: stored_draft.headline,
        explanation: use_text(explanation_key).into_any(),
        on_dismiss: Callback::new(move |()| drop(drafts::take_draft(&key))),
    })
}
