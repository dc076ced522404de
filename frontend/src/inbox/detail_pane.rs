//! The pane of the review page that shows the current card, or explains why there is none.

use super::Inbox;
use crate::{
    card::{LiveReview, RenderLocation},
    connection::ConnectionStatus,
    locale::format_text,
    page_context::PageContext,
    reactive::render_dynamic,
    request_card::RequestCard,
    ui::{EmptyState, Icon, render_icon},
    undelivered::UndeliveredList,
};
use hitl_model::locale::keys;
use leptos::prelude::*;

#[component]
pub fn DetailPane(inbox: Inbox) -> impl IntoView {
    let context = PageContext::get();
    let render_empty_state = move || {
        let (icon, title_key, hint_key, command) = match context.connection()?.status.get() {
            ConnectionStatus::Connecting => return None,
            ConnectionStatus::Live if inbox.pending_count.get() > 0 => {
                (Icon::Search, keys::INBOX_NO_MATCH, keys::INBOX_NO_MATCH_HINT, None)
            }
            ConnectionStatus::Live => (
                Icon::Check,
                keys::INBOX_EMPTY,
                keys::INBOX_EMPTY_HINT,
                Some("hitl run -- echo hello"),
            ),
            ConnectionStatus::Reconnecting | ConnectionStatus::Unreachable => {
                (Icon::Alert, keys::INBOX_HOST_DOWN, keys::INBOX_HOST_DOWN_HINT, Some("hitl serve"))
            }
            ConnectionStatus::NoChannel | ConnectionStatus::Refused => {
                (Icon::Gate, keys::INBOX_LOCKED, keys::INBOX_LOCKED_HINT, None)
            }
        };
        Some(view! { <EmptyState icon title_key hint_key command /> })
    };
    let render_content = move || match inbox.current_id.get() {
        Some(id) => view! {
            <LiveReview
                id
                location=RenderLocation::Page
                render=|| view! { <RequestCard /> }.into_any()
            />
        }
        .into_any(),
        None => render_dynamic(render_empty_state),
    };
    view! {
        <div class="stage">
            <button class="btn quiet small back" on:click=move |_| inbox.is_list_shown.set(true)>
                {render_icon(Icon::ChevronLeft)}
                {render_dynamic(move || format_text(
                    keys::INBOX_BACK_TO_QUEUE,
                    &[("n", &inbox.pending_count.get())],
                ))}
            </button>
            {render_dynamic(render_content)}
            <UndeliveredList />
        </div>
    }
    .into_any()
}
