//! The form that rejects all checked requests with one reason.

use super::Inbox;
use crate::{
    browser::{create_persisted_signal, get_local_storage},
    connection::DraftInclusion,
    locale::{format_text, use_text, use_text_signal},
    page_context::PageContext,
    reactive::{Show, create_memo, render_dynamic},
    ui::{Editor, is_submit_key},
};
use futures_util::future::join_all;
use hitl_model::locale::keys;
use hitl_protocol::{Decision, DecisionKind};
use leptos::{prelude::*, task::spawn_local};

/// The maximum number of decisions in flight, so that the replies do not overflow the socket's
/// buffer.
const BATCH_SIZE: usize = 100;

#[component]
pub fn BulkRejectForm(inbox: Inbox) -> impl IntoView {
    let context = PageContext::get();
    let reason = create_persisted_signal(get_local_storage(), "hitl:selection-reason");
    let (is_sending, has_failed) = (RwSignal::new(false), RwSignal::new(false));
    let checked_count = create_memo(move || inbox.checked_ids.read().len());
    // A reason is always required, because a summary does not say whether its request requires one.
    let is_disabled = move || is_sending.get() || reason.read().trim().is_empty();
    let reject_checked = move || {
        let Some(connection) = context.connection().filter(|_| !is_disabled()) else { return };
        let (listing, checked_ids) = (inbox.listing.get(), inbox.checked_ids.get());
        let ids: Vec<_> =
            listing.iter_ids().filter(|id| checked_ids.contains(*id)).cloned().collect();
        let decision = Decision {
            feedback: Some(reason.read().trim().to_owned()),
            ..DecisionKind::Reject.into()
        };
        is_sending.set(true);
        spawn_local(async move {
            let mut are_all_accepted = true;
            for batch in ids.chunks(BATCH_SIZE) {
                let results = batch.iter().map(|id| {
                    connection.send_decision(id.clone(), decision.clone(), DraftInclusion::Excluded)
                });
                are_all_accepted &= !join_all(results).await.contains(&false);
            }
            is_sending.try_set(false);
            has_failed.try_set(!are_all_accepted);
            if are_all_accepted {
                reason.try_set(String::new());
            }
        });
    };
    view! {
        <Show when=move || checked_count.get() != 0>
            <div
                class="selection"
                on:keydown=move |event| {
                    if is_submit_key(&event) {
                        reject_checked()
                    }
                }
            >
                <Editor
                    value=reason.into()
                    on_input=Callback::new(move |text| reason.set(text))
                    label=use_text_signal(keys::INBOX_SELECTION_REASON)
                    placeholder=use_text_signal(keys::INBOX_SELECTION_REASON)
                />
                <p class="problem" role="alert" hidden=move || !has_failed.get()>
                    {use_text(keys::INBOX_SELECTION_FAILED)}
                </p>
                <div>
                    <button
                        class="btn quiet small"
                        on:click=move |_| inbox.checked_ids.write().clear()
                    >
                        {use_text(keys::INBOX_CLEAR_SELECTION)}
                    </button>
                    <button
                        class="btn danger small"
                        disabled=is_disabled
                        on:click=move |_| reject_checked()
                    >
                        {render_dynamic(move || format_text(
                            keys::INBOX_REJECT_SELECTION,
                            &[("n", &checked_count.get())],
                        ))}
                    </button>
                </div>
            </div>
        </Show>
    }
    .into_any()
}
