//! The navigation bar at the top of the review page.

use super::{Inbox, Tab, notifications::NotificationToggle, preferences::store_language};
use crate::{
    callbacks::CallbackName,
    card::ConnectionNote,
    locale::{get_language, use_text},
    page_context::PageContext,
    reactive::render_dynamic,
    ui::{Icon, render_icon},
};
use hitl_model::locale::{Language, keys};
use leptos::prelude::*;

#[component]
pub fn TopBar(inbox: Inbox) -> impl IntoView {
    let context = PageContext::get();
    let render_tab = move |tab, key| {
        let get_count =
            move || Some(inbox.pending_count.get()).filter(|count| *count > 0 && tab == Tab::Queue);
        view! {
            <button
                aria-current=move || (inbox.tab.get() == tab).then_some("page")
                on:click=move |_| inbox.tab.set(tab)
            >
                {use_text(key)}
                {render_dynamic(move || {
                    get_count().map(|count| view! { <span class="count">{count}</span> })
                })}
            </button>
        }
    };
    let switch_language = move |_| {
        let next_language =
            if get_language() == Language::English { Language::Chinese } else { Language::English };
        store_language(next_language);
        context.invoke_callback(CallbackName::ChooseLanguage, &[next_language.as_tag().into()]);
    };
    view! {
        <header class="bar">
            <h1>{render_icon(Icon::Gate)}<span>"hitl"</span></h1>
            <nav>
                {render_tab(Tab::Queue, keys::INBOX_INBOX)}
                {render_tab(Tab::History, keys::INBOX_HISTORY)}
                {render_tab(Tab::Rules, keys::INBOX_RULES)}
            </nav>
            <ConnectionNote />
            <div class="bar-tools">
                <NotificationToggle inbox />
                <button
                    class="icon-btn"
                    aria-label=use_text(keys::INBOX_OTHER_LANGUAGE)
                    title=use_text(keys::INBOX_OTHER_LANGUAGE)
                    on:click=switch_language
                >
                    {render_icon(Icon::Globe)}
                </button>
                <button
                    class="icon-btn shortcuts-button"
                    aria-label=use_text(keys::INBOX_SHORTCUTS)
                    title=use_text(keys::INBOX_SHORTCUTS)
                    on:click=move |_| super::shortcuts::open_shortcut_dialog(inbox)
                >
                    {render_icon(Icon::Keyboard)}
                </button>
            </div>
        </header>
    }
    .into_any()
}
