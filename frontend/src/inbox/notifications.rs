//! Signals pending requests from a background tab, through its title and desktop notifications.

use super::{Inbox, Tab};
use crate::{
    browser::{create_persisted_signal, get_local_storage, get_property},
    locale::{format_text, get_text},
    page_context::PageContext,
    reactive::{create_effect, create_memo, render_dynamic},
    ui::{Icon, format_aria_state, render_icon},
};
use hitl_model::locale::keys;
use hitl_protocol::{EpochMillis, Summary, invisible_chars::escape_invisible};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Notification, NotificationOptions, NotificationPermission};

pub fn show_count_in_title(inbox: Inbox) {
    let base_title = document().title();
    let original_title = base_title.clone();
    create_effect(move || match inbox.pending_count.get() {
        0 => document().set_title(&base_title),
        count => document().set_title(&format!("({count}) {base_title}")),
    });
    on_cleanup(move || document().set_title(&original_title));
}

#[component]
pub fn NotificationToggle(inbox: Inbox) -> impl IntoView {
    if get_property(&window(), "Notification").is_undefined() {
        return None;
    }
    let context = PageContext::get();
    let (preference, permission) = (
        create_persisted_signal(get_local_storage(), "hitl:notify"),
        RwSignal::new(Notification::permission()),
    );
    let is_enabled = move || {
        !preference.read().is_empty() && permission.get() == NotificationPermission::Granted
    };
    let newest_summary = create_memo(move || {
        context.read_queue(|queue| queue.iter_undecided().last().map(|entry| entry.summary.clone()))
    });
    Effect::new(move |last_notified_at: Option<EpochMillis>| {
        let last_notified_at = last_notified_at.unwrap_or_default();
        let Some(newest_summary) =
            newest_summary.get().filter(|summary| summary.created_at > last_notified_at)
        else {
            return last_notified_at;
        };
        if untrack(is_enabled) && document().has_focus() != Ok(true) {
            untrack(|| show_notification(inbox, &newest_summary));
        }
        newest_summary.created_at
    });
    let toggle_notifications = move |_| {
        if is_enabled() {
            return preference.set(String::new());
        }
        preference.set("on".to_owned());
        let Ok(permission_request) = Notification::request_permission() else { return };
        spawn_local(async move {
            let _ = JsFuture::from(permission_request).await;
            permission.try_set(Notification::permission());
        });
    };
    let get_label = move || match permission.get() {
        NotificationPermission::Denied => get_text(keys::INBOX_NOTIFY_BLOCKED),
        _ => get_text(keys::INBOX_NOTIFY),
    };
    Some(view! {
        <button
            class="icon-btn"
            aria-label=get_label
            title=get_label
            aria-pressed=move || format_aria_state(is_enabled())
            on:click=toggle_notifications
        >
            {render_dynamic(move || render_icon(
                if is_enabled() { Icon::Bell } else { Icon::BellOff },
            ))}
        </button>
    })
}

fn show_notification(inbox: Inbox, request: &Summary) {
    let options = NotificationOptions::new();
    options.set_body(&escape_invisible(&request.headline));
    // A shared tag collapses a burst of requests, or several tabs, into one notification.
    options.set_tag("hitl");
    options.set_renotify(true);
    let title = format_text(keys::PANEL_TITLE, &[("tool", &escape_invisible(&request.tool_name))]);
    let Ok(notification) = Notification::new_with_options(&title, &options) else { return };
    let id = request.id.clone();
    let handle_click = Closure::<dyn Fn()>::new(move || {
        let _ = window().focus();
        if inbox.listing.try_read_untracked().is_some_and(|listing| listing.find_row(&id).is_some())
        {
            inbox.tab.set(Tab::Queue);
            inbox.show_request(&id);
        }
    });
    notification.set_onclick(Some(handle_click.into_js_value().unchecked_ref()));
}
