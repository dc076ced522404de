//! The history tab: a searchable list of log entries, and the selected entry.

mod record;
mod search;

use crate::{
    locale::{format_text, get_language, use_text, use_text_signal},
    long_lived::LongLived,
    reactive::{Show, render_dynamic},
    ui::{
        EmptyState, Icon, KIND_OPTIONS, SearchInput, format_short_time, render_escaped_text,
        render_headline, render_icon, render_keyed_list, render_kind_icon, render_select,
    },
};
use hitl_model::locale::{TextKey, keys};
use hitl_protocol::{CallResult, LogEntry, Outcome};
use leptos::prelude::*;
use record::LogRecord;
use search::SearchResults;

pub use search::HistoryQuery;

const RESULT_OPTIONS: [(Option<CallResult>, TextKey); 6] = [
    (None, keys::HISTORY_ANY_RESULT),
    (Some(CallResult::Approved), keys::HISTORY_APPROVED),
    (Some(CallResult::Edited), keys::HISTORY_EDITED),
    (Some(CallResult::Revised), keys::HISTORY_REVISED),
    (Some(CallResult::Rejected), keys::HISTORY_REJECTED),
    (Some(CallResult::Unanswered), keys::HISTORY_UNANSWERED),
];
const OUTCOME_OPTIONS: [(Option<Outcome>, TextKey); 6] = [
    (None, keys::HISTORY_ANY_OUTCOME),
    (Some(Outcome::User), keys::HISTORY_BY_USER),
    (Some(Outcome::Rule), keys::HISTORY_BY_RULE),
    (Some(Outcome::Timeout), keys::HISTORY_BY_TIMEOUT),
    (Some(Outcome::Abort), keys::HISTORY_BY_ABORT),
    (Some(Outcome::Host), keys::HISTORY_BY_HOST),
];

#[component]
pub fn History(query: HistoryQuery) -> impl IntoView {
    let results = SearchResults::new(query);
    let initial_query = query.get_untracked();
    let (selected_seq, is_list_shown) = (RwSignal::new(None::<u64>), RwSignal::new(true));
    // The displayed entry stays selected when newer entries arrive.
    let selected_entry = LongLived(Memo::<Option<LogEntry>>::new(move |previous_value| {
        let target_seq = selected_seq
            .get()
            .or(previous_value.and_then(|previous_value| Some(previous_value.as_ref()?.seq)));
        let entries = results.entries.read();
        entries.iter().find(|entry| Some(entry.seq) == target_seq).or(entries.first()).cloned()
    }));
    let render_row = move |entry: LogEntry| {
        let seq = entry.seq;
        let is_current =
            move || selected_entry.read().as_ref().is_some_and(|entry| entry.seq == seq);
        let select_entry = move |_| {
            selected_seq.set(Some(seq));
            is_list_shown.set(false);
        };
        view! {
            <li class="row">
                <button
                    aria-current=move || is_current().then_some("true")
                    tabindex=move || if is_current() { 0 } else { -1 }
                    on:click=select_entry
                >
                    <span class="row-title">
                        {render_kind_icon(entry.kind)}
                        <b>{render_escaped_text(&entry.tool_name)}</b> {render_result_tag(&entry)}
                        <small>{render_dynamic(move || format_short_time(entry.settled_at))}</small>
                    </span>
                    {render_headline(entry.kind, &entry.headline)}
                </button>
            </li>
        }
        .into_any()
    };
    let render_record = move || match selected_entry.get() {
        Some(entry) => view! { <LogRecord entry /> }.into_any(),
        None => view! {
            <Show when=move || results.has_loaded.get()>
                <EmptyState
                    icon=Icon::Clock
                    title_key=keys::HISTORY_EMPTY
                    hint_key=keys::HISTORY_EMPTY_HINT
                />
            </Show>
        }
        .into_any(),
    };
    let render_error = move || {
        let error = results.error.get()?;
        Some(view! {
            <p class="problem" role="alert">
                {format_text(keys::HISTORY_FAILED, &[("why", &error.localize(get_language()))])}
            </p>
        })
    };
    view! {
        <div class="columns history" class:shows-list=is_list_shown>
            <section class="side" aria-label=use_text(keys::INBOX_HISTORY)>
                <div class="filters">
                    <SearchInput
                        label=use_text_signal(keys::HISTORY_SEARCH)
                        value=Signal::derive(move || query.read().text.clone())
                        on_input=Callback::new(move |text| query.write().text = text)
                    />
                    <div class="selects">
                        {render_select(
                            keys::HISTORY_RESULT,
                            &RESULT_OPTIONS,
                            initial_query.result,
                            move |result| query.write().result = result,
                        )}
                        {render_select(
                            keys::HISTORY_OUTCOME,
                            &OUTCOME_OPTIONS,
                            initial_query.outcome,
                            move |outcome| query.write().outcome = outcome,
                        )}
                        {render_select(
                            keys::HISTORY_KIND,
                            &KIND_OPTIONS,
                            initial_query.kind,
                            move |kind| query.write().kind = kind,
                        )}
                    </div>
                    {render_dynamic(render_error)}
                </div>
                <div class="rows">
                    <ul>
                        {render_keyed_list(
                            move || results.entries.get(),
                            |entry| format!("{} {}", entry.seq, entry.void),
                            render_row,
                        )}
                    </ul>
                    <button
                        class="btn small older"
                        hidden=move || !results.has_next_page()
                        on:click=move |_| results.load_next_page()
                    >
                        {use_text(keys::HISTORY_OLDER)}
                    </button>
                </div>
            </section>
            <div class="stage">
                <button class="btn quiet small back" on:click=move |_| is_list_shown.set(true)>
                    {render_icon(Icon::ChevronLeft)}
                    {use_text(keys::INBOX_HISTORY)}
                </button>
                {render_dynamic(render_record)}
            </div>
        </div>
    }
    .into_any()
}

fn find_label_key<T: PartialEq>(options: &[(Option<T>, TextKey)], value: T) -> Option<TextKey> {
    let value = Some(value);
    options.iter().find(|(option, _)| *option == value).map(|(_, key)| *key)
}

fn render_result_tag(entry: &LogEntry) -> AnyView {
    let class = match entry.result {
        _ if entry.void => "tag",
        CallResult::Approved | CallResult::Edited => "tag ok",
        CallResult::Revised => "tag warn",
        CallResult::Rejected => "tag danger",
        CallResult::Unanswered => "tag",
    };
    let key = if entry.void {
        Some(keys::HISTORY_VOID)
    } else {
        find_label_key(&RESULT_OPTIONS, entry.result)
    };
    view! { <span class=class>{key.map(use_text)}</span> }.into_any()
}
