//! The review page's shortcuts. Every shortcut that decides or edits needs a modifier, so stray
//! typing cannot trigger one.

use super::{Inbox, Tab};
use crate::{
    browser::{get_event_target, query_elements},
    locale::use_text,
    shortcuts::{
        add_shortcut_handler, find_input_target, get_alt_letter, handle_decision_shortcut,
        is_search_exit_key,
    },
};
use hitl_model::locale::{TextKey, keys};
use leptos::prelude::*;
use web_sys::{HtmlElement, KeyboardEvent};

const SHORTCUTS: [(TextKey, &[&str]); 14] = [
    (keys::INBOX_KEY_MOVE, &["j", "k"]),
    (keys::INBOX_KEY_READ, &["o"]),
    (keys::INBOX_KEY_APPROVE, &["Alt A"]),
    (keys::INBOX_KEY_REJECT, &["Alt R"]),
    (keys::INBOX_KEY_REASON, &["r"]),
    (keys::INBOX_KEY_SEND, &["Ctrl/⌘ ↵"]),
    (keys::INBOX_KEY_EDIT, &["Alt E"]),
    (keys::INBOX_KEY_ALWAYS, &["w"]),
    (keys::INBOX_KEY_SELECT, &["x"]),
    (keys::INBOX_KEY_SELECT_ALL, &["*"]),
    (keys::INBOX_KEY_FILTER, &["/"]),
    (keys::INBOX_KEY_TABS, &["1", "2", "3"]),
    (keys::INBOX_KEY_LEAVE, &["Esc"]),
    (keys::INBOX_KEY_HELP, &["?"]),
];

pub fn listen_for_shortcuts(inbox: Inbox, page: HtmlElement) {
    add_shortcut_handler(move |event| {
        let is_dialog_open = inbox.shortcut_dialog.get().is_some_and(|dialog| dialog.open());
        if is_dialog_open { None } else { handle_shortcut(inbox, &page, event) }
    });
}

/// Runs the shortcut for `event`. Returns `None` if the key is not a shortcut in the current state.
fn handle_shortcut(inbox: Inbox, page: &HtmlElement, event: &KeyboardEvent) -> Option<()> {
    let find_element = |selector| query_elements(page, selector).next();
    let key = event.key();
    let event_target = get_event_target(event);
    if is_search_exit_key(event) {
        return find_element(".rows [aria-current]")?.focus().ok();
    }
    if let Some(input) = find_input_target(event) {
        return (key == "Escape").then(|| input.blur().ok())?;
    }
    if event.alt_key() {
        return match get_alt_letter(event)? {
            'E' => find_element(".stage .field .editor")?.focus().ok(),
            _ => handle_decision_shortcut(page, event),
        };
    }
    let is_in_list =
        event_target.is_some_and(|target| matches!(target.closest(".rows"), Ok(Some(_))));
    match key.as_str() {
        "j" | "k" => select_adjacent_row(inbox, page, key == "j"),
        "ArrowDown" | "ArrowUp" if is_in_list => {
            select_adjacent_row(inbox, page, key == "ArrowDown")
        }
        "o" => find_element(".stage .card-scroll")?.focus().ok()?,
        "r" => {
            let target = find_element(".selection .editor, .message .editor, .message-add")?;
            target.focus().ok()?;
            target.click();
        }
        "w" => find_element(".always-toggle")?.click(),
        "x" if inbox.tab.get() == Tab::Queue => {
            inbox.toggle_checked_requests(vec![&inbox.current_id.get()?])
        }
        "*" if inbox.tab.get() == Tab::Queue => {
            inbox.toggle_checked_requests(inbox.listing.get().iter_ids().collect())
        }
        "Escape" if inbox.checked_ids.read().is_empty() => inbox.filter.write().text.clear(),
        "Escape" => inbox.checked_ids.write().clear(),
        "/" => find_element(".search input")?.focus().ok()?,
        "1" => inbox.tab.set(Tab::Queue),
        "2" => inbox.tab.set(Tab::History),
        "3" => inbox.tab.set(Tab::Rules),
        "?" => open_shortcut_dialog(inbox),
        _ => return None,
    }
    Some(())
}

fn select_adjacent_row(inbox: Inbox, page: &HtmlElement, is_forward: bool) {
    if inbox.tab.get() == Tab::Queue {
        let listing = inbox.listing.get();
        if let Some(next_id) =
            inbox.current_id.get().and_then(|id| listing.find_adjacent_id(&id, is_forward))
        {
            inbox.current_id.set(Some(next_id.clone()));
        }
        return;
    }
    let selector = if is_forward {
        ".row:has([aria-current]) + .row > button"
    } else {
        ".row:has(+ .row [aria-current]) > button"
    };
    if let Some(row) = query_elements(page, selector).next() {
        let _ = row.focus();
        row.click();
    }
}

pub fn open_shortcut_dialog(inbox: Inbox) {
    let _ = inbox.shortcut_dialog.get_untracked().map(|dialog| dialog.show_modal());
}

#[component]
pub fn ShortcutDialog(inbox: Inbox) -> impl IntoView {
    let render_row = |(label_key, key_names): (TextKey, &[&'static str])| {
        let key_views = key_names.iter().map(|key| view! { <kbd>{*key}</kbd> }).collect_view();
        view! {
            <div>
                <dt>{use_text(label_key)}</dt>
                <dd>{key_views}</dd>
            </div>
        }
    };
    let close_dialog =
        move |_| inbox.shortcut_dialog.get_untracked().iter().for_each(|dialog| dialog.close());
    view! {
        <dialog
            class="shortcuts"
            aria-label=use_text(keys::INBOX_SHORTCUTS)
            node_ref=inbox.shortcut_dialog
        >
            <header>
                <h2>{use_text(keys::INBOX_SHORTCUTS)}</h2>
                <button class="btn small" on:click=close_dialog>
                    {use_text(keys::INBOX_CLOSE)}
                </button>
            </header>
            <dl>{SHORTCUTS.into_iter().map(render_row).collect_view()}</dl>
        </dialog>
    }
    .into_any()
}
