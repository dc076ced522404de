//! The review page, with tabs for the queue, the history and the rules.

mod bulk_reject;
mod detail_pane;
mod list;
mod notifications;
mod preferences;
mod shortcuts;
mod top_bar;

use crate::{
    browser::{create_persisted_signal, get_session_storage},
    drafts,
    history::{History, HistoryQuery},
    locale::use_text,
    long_lived::LongLived,
    page_context::PageContext,
    reactive::{create_effect, create_memo, render_dynamic},
    rules::RulesList,
};
use hitl_model::{
    inbox::{Filter, RequestListLayout},
    locale::keys,
};
use hitl_protocol::RequestId;
use leptos::{html, prelude::*};
use std::{collections::HashSet, sync::Arc};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tab {
    Queue,
    History,
    Rules,
}

/// The page's state, which persists across tab changes.
#[derive(Clone, Copy)]
struct Inbox {
    tab: RwSignal<Tab>,
    filter: LongLived<RwSignal<Filter>>,
    listing: LongLived<Memo<Arc<RequestListLayout>>>,
    pending_count: LongLived<Memo<usize>>,
    /// The id of the request whose card is shown.
    current_id: LongLived<RwSignal<Option<RequestId>>>,
    /// The ids selected for bulk rejection, always a subset of `listing`.
    checked_ids: LongLived<RwSignal<HashSet<RequestId>>>,
    /// In the single-column layout, true if the list is shown instead of the card.
    is_list_shown: RwSignal<bool>,
    history_query: HistoryQuery,
    shortcut_dialog: NodeRef<html::Dialog>,
}

impl Inbox {
    fn new(context: PageContext) -> Self {
        let filter = RwSignal::<Filter>::default();
        let listing = Memo::<Arc<RequestListLayout>>::new(move |previous_value| {
            let filter = filter.read();
            Arc::new(context.read_queue(|queue| {
                RequestListLayout::new(queue, &filter, previous_value.map(|listing| &**listing))
            }))
        });
        let (current_id, checked_ids) =
            (RwSignal::new(None::<RequestId>), RwSignal::<HashSet<RequestId>>::default());
        // The same card is shown again after a reload, or after a filter that temporarily matches
        // nothing.
        let last_shown_id = create_persisted_signal(get_session_storage(), "hitl:shown");
        create_effect(move || {
            current_id.get().into_iter().for_each(|id| last_shown_id.set(id.into()))
        });
        // The id of the last card that left the list, and the id of the card shown instead.
        let mut last_switch = None::<(Option<RequestId>, RequestId)>;
        Effect::new(move |previous_value: Option<Arc<RequestListLayout>>| {
            let (listing, shown_id) = (listing.get(), current_id.get_untracked());
            let target_id = shown_id.clone().or_else(|| {
                Some(last_shown_id.get_untracked()).filter(|id| !id.is_empty()).map(RequestId::from)
            });
            // A request that returns as a replacement is shown again, unless the current card has
            // input.
            let removed_id = match &last_switch {
                Some((from_id, to_id))
                    if target_id.as_ref() == Some(to_id) && !drafts::has_input(to_id) =>
                {
                    from_id
                }
                _ => &target_id,
            };
            let replacement_id = removed_id.as_ref().and_then(|id| listing.find_replacement(id));
            let next_id = replacement_id.or_else(|| {
                listing.find_next_selection(&previous_value.unwrap_or_default(), target_id.as_ref())
            });
            if next_id != shown_id.as_ref() {
                last_switch = next_id.map(|next_id| (target_id, next_id.clone()));
                current_id.set(next_id.cloned());
            }
            if !checked_ids.read_untracked().is_empty() {
                let listed_ids: HashSet<_> = listing.iter_ids().collect();
                checked_ids.write().retain(|id| listed_ids.contains(id));
            }
            listing
        });
        Self {
            tab: RwSignal::new(Tab::Queue),
            filter: LongLived(filter),
            listing: LongLived(listing),
            pending_count: LongLived(create_memo(move || {
                context.read_queue(|queue| queue.iter_undecided().count())
            })),
            current_id: LongLived(current_id),
            checked_ids: LongLived(checked_ids),
            is_list_shown: RwSignal::new(false),
            history_query: HistoryQuery::default(),
            shortcut_dialog: NodeRef::new(),
        }
    }

    fn show_request(self, id: &RequestId) {
        if self.current_id.read_untracked().as_ref() != Some(id) {
            self.current_id.set(Some(id.clone()));
        }
        self.is_list_shown.set(false);
    }

    /// Checks all of `ids`, or unchecks them if all are checked.
    fn toggle_checked_requests(self, ids: Vec<&RequestId>) {
        let mut checked_ids = self.checked_ids.write();
        if ids.iter().all(|id| checked_ids.contains(*id)) {
            for id in ids {
                checked_ids.remove(id);
            }
        } else {
            checked_ids.extend(ids.into_iter().cloned());
        }
    }
}

pub fn render_inbox(container: web_sys::HtmlElement) -> AnyView {
    let inbox = Inbox::new(PageContext::get());
    shortcuts::listen_for_shortcuts(inbox, container);
    notifications::show_count_in_title(inbox);
    let tab = create_memo(move || inbox.tab.get());
    let render_content = move || match tab.get() {
        Tab::Queue => view! {
            <div class="columns" class:shows-list=inbox.is_list_shown>
                <section class="side" aria-label=use_text(keys::INBOX_QUEUE)>
                    <list::Filters inbox />
                    <list::RequestList inbox />
                    <bulk_reject::BulkRejectForm inbox />
                </section>
                <detail_pane::DetailPane inbox />
            </div>
        }
        .into_any(),
        Tab::History => view! { <History query=inbox.history_query /> }.into_any(),
        Tab::Rules => view! {
            <div class="sheet">
                <RulesList />
            </div>
        }
        .into_any(),
    };
    view! {
        <div class="inbox">
            <top_bar::TopBar inbox />
            <main>{render_dynamic(render_content)}</main>
            <shortcuts::ShortcutDialog inbox />
        </div>
    }
    .into_any()
}
