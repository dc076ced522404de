//! Keeps the results of a history search up to date, with at most one search in flight.

use crate::{
    browser::start_interval, connection::Response, long_lived::LongLived,
    page_context::PageContext, reactive::create_effect,
};
use hitl_model::error::UplinkError;
use hitl_protocol::{Frame, LogEntry, LogQuery, Uplink};
use leptos::{prelude::*, task::spawn_local};

const PAGE_SIZE: u32 = 100;
/// The results are polled, because the host sends no frame for a call that a rule decides.
const REFRESH_INTERVAL_MS: u32 = 3000;

pub type HistoryQuery = LongLived<RwSignal<LogQuery>>;

#[derive(Clone, Copy)]
pub struct SearchResults {
    query: HistoryQuery,
    pub entries: RwSignal<Vec<LogEntry>>,
    pub has_loaded: RwSignal<bool>,
    pub error: RwSignal<Option<UplinkError>>,
    is_last_page: RwSignal<bool>,
    is_next_page_requested: RwSignal<bool>,
}

impl SearchResults {
    pub fn new(query: HistoryQuery) -> Self {
        let context = PageContext::get();
        let results = Self {
            query,
            entries: RwSignal::default(),
            has_loaded: RwSignal::default(),
            error: RwSignal::default(),
            is_last_page: RwSignal::new(true),
            is_next_page_requested: RwSignal::default(),
        };
        let (is_stale, is_searching) = (RwSignal::new(true), RwSignal::new(false));
        let completed_query = StoredValue::new(None::<LogQuery>);
        start_interval(REFRESH_INTERVAL_MS, move || is_stale.set(true));
        create_effect(move || {
            let Some(connection) = context.connection().filter(|connection| connection.is_live())
            else {
                return;
            };
            let (query, is_next_page_requested) =
                (results.query.get(), results.is_next_page_requested.get());
            let is_new_query = completed_query.read_value().as_ref() != Some(&query);
            // Do not refresh after older pages were loaded, because a refresh would discard them.
            let should_refresh =
                is_stale.get() && results.entries.read_untracked().len() <= PAGE_SIZE as usize;
            if is_searching.get() || !(is_new_query || is_next_page_requested || should_refresh) {
                return;
            }
            let last_seq = results.entries.read_untracked().last().map(|entry| entry.seq);
            let before_seq = last_seq.filter(|_| is_next_page_requested && !is_new_query);
            let response = connection.send_message(Uplink::Search {
                query: LogQuery { before: before_seq, limit: Some(PAGE_SIZE), ..query.clone() },
            });
            is_searching.set(true);
            is_stale.set(false);
            results.is_next_page_requested.set(false);
            spawn_local(async move {
                let response = response.await;
                if is_searching.try_set(false).is_none() {
                    completed_query.set_value(Some(query));
                    results.apply_response(response, before_seq.is_some());
                }
            });
        });
        results
    }

    pub fn has_next_page(self) -> bool {
        !self.is_last_page.get()
    }

    pub fn load_next_page(self) {
        self.is_next_page_requested.set(true);
    }

    fn apply_response(self, response: Response, should_append: bool) {
        self.error.set(response.as_ref().err().cloned());
        let Ok(Some(Frame::Log { entries, .. })) = response else { return };
        self.has_loaded.set(true);
        self.is_last_page.set(entries.len() < PAGE_SIZE as usize);
        self.entries.update(|current_entries| {
            if should_append { current_entries.extend(entries) } else { *current_entries = entries }
        });
    }
}
