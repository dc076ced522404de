//! The overlay notice, which is shown while a request is pending and no panel is reachable.

use crate::{
    browser::{
        find_shadow_root, get_event_target, get_property, query_elements, start_interval,
        start_timeout,
    },
    callbacks::CallbackName,
    card::{
        AcceptButton, CardState, ErrorLine, LiveReview, MessageInput, RejectButton, RenderLocation,
        Scroller, hold_countdown_while_typing, render_collapse_button,
    },
    field::Fields,
    locale::{format_text, get_text, use_text},
    long_lived::LongLived,
    page_context::PageContext,
    reactive::{Show, create_effect, create_memo, render_dynamic},
    ui::{Countdown, render_escaped_text, use_clock_reading},
    undelivered::{UndeliveredList, track_undelivered_drafts, track_void_approvals},
};
use hitl_model::locale::keys;
use hitl_model::request_kind::KindCapabilities;
use hitl_protocol::{RequestId, RequestKind, SessionId, Summary};
use leptos::{html, prelude::*};
use std::sync::Arc;
use wasm_bindgen::prelude::*;
use web_sys::{
    Element, FocusEvent, HtmlElement, KeyboardEvent, ShadowRoot, ShadowRootInit, ShadowRootMode,
};

const SHOW_DELAY_MS: u32 = 600;
const MODAL_CHECK_INTERVAL_MS: u32 = 250;
const MAX_ROWS: usize = 3;

#[component]
pub fn Notice(container: HtmlElement) -> impl IntoView {
    let context = PageContext::get();
    let container = StoredValue::new_local(container);
    let get_panels =
        move || context.connection().map(|connection| connection.panels.get()).unwrap_or_default();
    // The request whose reason was last edited here, and whether the focus is still in that form.
    let (edited_id, has_focus) = (RwSignal::new(None::<RequestId>), RwSignal::new(false));
    // The first `MAX_ROWS` summaries and the total count. The edited request stays first, deferred
    // calls follow the others, and requests that block no agent come last.
    let pending_summaries = create_memo(move || {
        let (selection, edited_id) = (context.selection.read(), edited_id.get());
        context.read_queue(|queue| {
            let summaries = queue
                .iter_undecided()
                .map(|entry| &entry.summary)
                .filter(|summary| selection.includes_request(summary));
            let mut summaries: Vec<_> = summaries.collect();
            summaries.sort_by_cached_key(|summary| {
                (
                    edited_id.as_ref() != Some(&summary.id),
                    !summary.kind.blocks_agent(),
                    selection.is_deferred(summary),
                )
            });
            (summaries.iter().copied().take(MAX_ROWS).cloned().collect::<Vec<_>>(), summaries.len())
        })
    });
    let get_target_id =
        move || pending_summaries.read().0.first().map(|summary| summary.id.clone());
    // While this is true, a new request neither moves the notice nor removes it.
    let is_editing = create_memo(move || {
        has_focus.get() && get_target_id().is_some_and(|id| edited_id.get() == Some(id))
    });
    let handle_focus_in = move |event: FocusEvent| {
        let is_focus_within = |selector| {
            get_event_target(&event)
                .is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))))
        };
        if is_focus_within(".message") {
            edited_id.set(get_target_id());
        }
        has_focus.set(is_focus_within(".message, .card-actions"));
    };
    let handle_focus_out = move |event: FocusEvent| {
        let next_focus = event.related_target().map(JsCast::unchecked_into::<web_sys::Node>);
        if !container.read_value().contains(next_focus.as_ref()) {
            has_focus.set(false);
        }
    };
    // True if the panel has no request to show, so the reviewer is working in the page.
    let is_reminder = Memo::new(move |previous_value| match (is_editing.get(), previous_value) {
        (true, Some(previous_value)) => *previous_value,
        _ => context
            .read_queue(|queue| queue.select_entry(&context.selection.read(), None).is_none()),
    });
    let is_needed = create_memo(move || {
        pending_summaries.read().1 > 0 && (get_panels().reachable_count == 0 || is_editing.get())
    });
    let has_delay_elapsed = RwSignal::new(false);
    create_effect(move || match is_needed.get() {
        true => start_timeout(SHOW_DELAY_MS, move || has_delay_elapsed.set(true)),
        false => has_delay_elapsed.set(false),
    });
    let drafts = track_undelivered_drafts(context);
    let void_approvals = track_void_approvals(context);
    let has_drafts = create_memo(move || {
        get_panels().mounted_count == 0
            && !(drafts.read().is_empty() && void_approvals.read().is_empty())
    });

    let render_overlay = move || {
        let popover = NodeRef::<html::Div>::new();
        create_effect(move || {
            if let Some(popover) = popover.get() {
                keep_notice_interactive(popover.into(), container.get_value());
            }
        });
        view! {
            <div
                class="notice"
                class:reminder=is_reminder
                popover="manual"
                role="status"
                node_ref=popover
                on:keydown=stop_tab_propagation
                on:focusin=handle_focus_in
                on:focusout=handle_focus_out
            >
                <Show when=move || has_delay_elapsed.get()>
                    <PendingRequests pending_summaries is_reminder />
                </Show>
                <Show when=move || has_drafts.get()>
                    <UndeliveredList />
                </Show>
            </div>
        }
    };
    view! { <Show when=move || has_delay_elapsed.get() || has_drafts.get()>{render_overlay()}</Show> }
}

/// Stops Tab from reaching the focus trap of a dialog under the notice, which would make the
/// notice's buttons unreachable.
fn stop_tab_propagation(event: KeyboardEvent) {
    if event.key() == "Tab" {
        event.stop_propagation();
    }
}

#[component]
fn PendingRequests(
    pending_summaries: Memo<(Vec<Arc<Summary>>, usize)>,
    is_reminder: Memo<bool>,
) -> impl IntoView {
    let target = create_memo(move || pending_summaries.read().0.first().cloned());
    let count_remaining =
        move || pending_summaries.read().1.checked_sub(MAX_ROWS).filter(|count| *count > 0);
    let render_actions = |target: Arc<Summary>| match target.kind.has_dedicated_card() {
        true => view! { <div class="card-row">{render_open_button(target)}</div> }.into_any(),
        false => view! {
            <LiveReview
                id=target.id.clone()
                location=RenderLocation::Notice
                render=render_decision_form
            />
        }
        .into_any(),
    };
    // The notice can be collapsed, because it may cover the control that the reviewer needs.
    let is_collapsed = LongLived(RwSignal::new(is_reminder.get_untracked()));
    create_effect(move || is_collapsed.set(is_reminder.get()));
    view! {
        <section class="card" class:folded=move || is_collapsed.get()>
            <header class="card-strip">
                <span class="card-dot"></span>
                <h2>
                    {render_dynamic(move || format_text(
                        keys::PANEL_NOTICE_TITLE,
                        &[("n", &pending_summaries.read().1)],
                    ))}
                </h2>
                {render_dynamic(move || {
                    target.get().filter(|_| is_collapsed.get()).map(render_open_button)
                })}
                {render_collapse_button(is_collapsed)}
            </header>
            <ol class="notice-rows">
                <For
                    each=move || pending_summaries.get().0
                    key=|row| row.id.clone()
                    children=move |row| render_row(row, target)
                />
            </ol>
            {render_dynamic(move || {
                count_remaining()
                    .map(|count| {
                        view! {
                            <p class="notice-hint">
                                {format_text(keys::PANEL_NOTICE_MORE, &[("n", &count)])}
                            </p>
                        }
                    })
            })}
            {render_dynamic(move || target.get().map(render_actions))}
        </section>
    }
    .into_any()
}

fn render_row(summary: Arc<Summary>, target: Memo<Option<Arc<Summary>>>) -> AnyView {
    let context = PageContext::get();
    let is_non_blocking = !summary.kind.blocks_agent();
    let (tag_key, untitled_key) = match summary.kind {
        RequestKind::Plan => (Some(keys::PANEL_NOTICE_PLAN), Some(keys::PLAN_UNTITLED)),
        RequestKind::Call | RequestKind::Command | RequestKind::Edit => (None, None),
    };
    let (tool_name, headline) = (summary.tool_name.clone(), summary.headline.clone());
    let render_tag = move || render_escaped_text(tag_key.map_or(&*tool_name, |key| get_text(key)));
    let render_headline = move || {
        render_escaped_text(
            untitled_key.filter(|_| headline.is_empty()).map_or(&*headline, |key| get_text(key)),
        )
    };
    let summary = StoredValue::new(summary);
    let is_target =
        move || target.read().as_ref().is_some_and(|target| target.id == summary.read_value().id);
    let get_session_label = move || match &summary.read_value().session_id {
        id if context.selection.read().session.as_ref() == Some(id) => {
            get_text(keys::PANEL_THIS_SESSION).to_owned()
        }
        id => context.get_session_name(id),
    };
    let clock = context.track_clock(summary.read_value().id.clone());
    view! {
        <li class:notice-plan=is_non_blocking aria-current=move || is_target().then_some("true")>
            <code class="tag">{render_dynamic(render_tag)}</code>
            <span class="notice-headline">{render_dynamic(render_headline)}</span>
            <span class="notice-session">
                {render_dynamic(move || render_escaped_text(&get_session_label()))}
            </span>
            <Countdown reading=use_clock_reading(clock) />
        </li>
    }
    .into_any()
}

fn render_decision_form() -> AnyView {
    let review = CardState::get();
    let summary = Arc::new(review.request().build_unmasked_summary());
    let footer = NodeRef::<html::Section>::new();
    hold_countdown_while_typing(PageContext::get(), review, footer);
    view! {
        <Scroller>{render_dynamic(render_comments)}<Fields /></Scroller>
        <section class="card-footer" node_ref=footer>
            <MessageInput />
        </section>
        <ErrorLine />
        <div class="card-row">
            {render_open_button(summary)} <div class="card-actions">
                <RejectButton />
                <AcceptButton />
            </div>
        </div>
    }
    .into_any()
}

/// Renders the comments written in the panel, because a decision made in the notice sends them too.
fn render_comments() -> Option<AnyView> {
    let draft = CardState::get().draft.read();
    let comments =
        draft.comments.iter().map(|comment| format!("> {}\n{}", comment.quote, comment.text));
    let comment_text = comments.collect::<Vec<_>>().join("\n");
    let comment_text = Some(comment_text.trim()).filter(|comment_text| !comment_text.is_empty())?;
    Some(
        view! {
            <p class="field-note">{use_text(keys::PANEL_NOTICE_WORDS)}</p>
            <div class="block code" tabindex="0">
                {render_escaped_text(comment_text)}
            </div>
        }
        .into_any(),
    )
}

fn render_open_button(target: Arc<Summary>) -> impl IntoView {
    let context = PageContext::get();
    let open_request = move |_| focus_request_panel(context, &target.id, &target.session_id);
    view! {
        <button class="btn quiet" on:click=open_request>
            {use_text(keys::PANEL_OPEN_SESSION)}
        </button>
    }
}

/// Opens the session of the request `id` and scrolls to its card.
fn focus_request_panel(context: PageContext, id: &RequestId, session_id: &SessionId) {
    context
        .selection
        .update(|selection| selection.deferred_ids.retain(|deferred_id| deferred_id != id));
    if let Some(connection) = context.connection() {
        connection.panels.update(|panels| panels.focus_request_id = Some(id.clone()));
    }
    context.invoke_callback(CallbackName::OpenSession, &[session_id.as_str().into()]);
}

/// Keeps the notice interactive. A modal `<dialog>` makes everything outside it inert, including
/// the top layer, so `container` is moved into the dialog.
fn keep_notice_interactive(popover: HtmlElement, container: HtmlElement) {
    let Some(original_root) = find_shadow_root(&container) else { return };
    let mut portal = NoticePortal { container, original_root, modal_container: None };
    let mut show_on_top = move || {
        let root_element = document().document_element();
        let modal = root_element
            .and_then(|root_element| query_elements(&root_element, "dialog:modal").last());
        let _ = portal.move_to_modal(modal.map(Into::into));
        if popover.matches(":popover-open") == Ok(false) {
            let _ = popover.show_popover();
        }
    };
    show_on_top();
    start_interval(MODAL_CHECK_INTERVAL_MS, show_on_top);
}

/// Moves the notice's container between its own shadow root and a modal dialog.
struct NoticePortal {
    container: HtmlElement,
    original_root: ShadowRoot,
    modal_container: Option<Element>,
}

impl NoticePortal {
    fn move_to_modal(&mut self, modal: Option<Element>) -> Result<(), JsValue> {
        let is_in_position = match &self.modal_container {
            Some(wrapper) => modal.is_some() && wrapper.parent_element() == modal,
            None => {
                modal.as_ref().is_none_or(|modal| modal.contains(Some(&self.original_root.host())))
            }
        };
        // A container without a parent has been unmounted.
        if is_in_position || self.container.parent_node().is_none() {
            return Ok(());
        }
        self.original_root.append_child(&self.container)?;
        self.modal_container.take().inspect(|wrapper| wrapper.remove());
        if let Some(modal) = modal {
            let wrapper = self.modal_container.insert(document().create_element("div")?);
            let root = wrapper.attach_shadow(&ShadowRootInit::new(ShadowRootMode::Open))?;
            let style_sheets = get_property(&self.original_root, "adoptedStyleSheets");
            js_sys::Reflect::set(&root, &"adoptedStyleSheets".into(), &style_sheets)?;
            root.append_child(&self.container)?;
            modal.append_child(wrapper)?;
        }
        Ok(())
    }
}

impl Drop for NoticePortal {
    fn drop(&mut self) {
        let _ = self.move_to_modal(None);
        self.modal_container.take().inspect(|wrapper| wrapper.remove());
    }
}
