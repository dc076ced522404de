//! The card of a plan: a document viewer with comments, and the plan's decisions.

mod comments;
mod open_file;
mod sidebar;
mod status;
mod text_pane;
mod toolbar;
mod viewer;

pub use status::render_plan_status;

use crate::{
    browser::find_shadow_root,
    callbacks::CallbackName,
    card::{CardFrame, CardState, DecisionButton, DetachedComments, RenderLocation},
    field::Fields,
    locale::{format_text, get_text, use_text, use_text_signal},
    page_context::PageContext,
    reactive::{create_effect, create_memo},
    ui::{CopyButton, Editor, Icon, is_submit_key, render_escaped_text, render_icon},
};
use hitl_model::{
    locale::keys,
    plan::{build_decision, is_complete},
};
use hitl_protocol::{Decision, PlanAction};
use leptos::{context::Provider, html, prelude::*};
use open_file::render_open_file_button;
use viewer::PlanViewer;
use wasm_bindgen::JsCast;
use web_sys::{FocusEvent, KeyboardEvent};

#[component]
pub fn PlanCard() -> impl IntoView {
    let viewer = PlanViewer::new(CardState::get());
    let session_id = viewer.review.request().session_id.clone();
    status::report_language(Signal::stored(Some(session_id)));
    let is_expanded = RwSignal::new(false);
    let title = Signal::derive(move || {
        Some(viewer.read_plan_info(|plan| plan.title.clone()))
            .filter(|title| !title.is_empty())
            .unwrap_or_else(|| get_text(keys::PLAN_UNTITLED).to_owned())
    });
    let replacement_key = match viewer.read_plan_info(|plan| plan.changed_on_disk) {
        true => Some(keys::PLAN_CHANGED_ON_DISK),
        false => viewer.review.request().replaces.as_ref().map(|_| keys::PLAN_REDELIVERED),
    };
    view! {
        <Provider value=viewer>
            <ExpandablePane is_expanded>
                <CardFrame
                    title
                    class="plan"
                    header_controls=move || view! { <ExpandButton is_expanded /> }
                    metadata=|| view! { <PlanMetadata /> }
                    footer=|| view! { <NoteInput /> }
                    actions=|| view! { <DecisionButtons /> }
                >
                    {replacement_key
                        .map(|key| {
                            view! {
                                <p class="callout" role="alert">
                                    {render_icon(Icon::Alert)}
                                    {use_text(key)}
                                </p>
                            }
                        })}
                    <DetachedComments before_delete=move |()| viewer.close_editor() />
                    <OtherArguments />
                    <toolbar::Toolbar />
                    <div class="plan-columns">
                        <sidebar::Sidebar />
                        <text_pane::TextPane />
                    </div>
                </CardFrame>
            </ExpandablePane>
        </Provider>
    }
    .into_any()
}

/// Expands the card into the top layer without moving it in the DOM, so that it keeps its state.
#[component]
fn ExpandablePane(is_expanded: RwSignal<bool>, children: Children) -> impl IntoView {
    let (review, viewer) = (CardState::get(), PlanViewer::get());
    let pane = NodeRef::<html::Div>::new();
    create_effect(move || {
        if review.is_collapsed() {
            is_expanded.set(false);
        }
    });
    let is_expanded_memo = create_memo(move || is_expanded.get());
    Effect::watch(
        move || is_expanded_memo.get(),
        move |&is_expanded, previous_value, _| {
            let Some(pane) = pane.get_untracked().filter(|_| previous_value.is_some()) else {
                return;
            };
            let top_offset = viewer.find_top_offset();
            let focused_element = find_shadow_root(&pane).and_then(|root| root.active_element());
            if is_expanded {
                let _ = pane.set_attribute("popover", "manual").and(pane.show_popover());
            } else {
                let _ = pane.remove_attribute("popover");
            }
            let _ = focused_element
                .map(|element| element.unchecked_into::<web_sys::HtmlElement>().focus());
            viewer.restore_scroll_offset(top_offset);
        },
        true,
    );
    let handle_escape = move |event: KeyboardEvent| {
        let is_unhandled = !event.default_prevented() && !event.is_composing();
        if event.key() == "Escape" && is_unhandled && is_expanded.get_untracked() {
            // The same key press would close a dialog that contains the card.
            event.prevent_default();
            is_expanded.set(false);
        }
    };
    // The element that receives the focus must not be covered by the expanded pane.
    let handle_focus_out = move |event: FocusEvent| {
        let next_focus = event.related_target().map(JsCast::unchecked_into::<web_sys::Node>);
        if next_focus.is_some()
            && pane.get_untracked().is_some_and(|pane| !pane.contains(next_focus.as_ref()))
        {
            is_expanded.set(false);
        }
    };
    view! {
        <div class="plan-seat" class:plan-on-page=review.location == RenderLocation::Page>
            <div
                class="plan-pane"
                node_ref=pane
                on:keydown=handle_escape
                on:focusout=handle_focus_out
            >
                {children()}
            </div>
        </div>
    }
}

#[component]
fn ExpandButton(is_expanded: RwSignal<bool>) -> impl IntoView {
    let context = PageContext::get();
    let get_label =
        move || get_text(if is_expanded.get() { keys::PLAN_SHRINK } else { keys::PLAN_EXPAND });
    let toggle_expanded = move |_| {
        context.is_collapsed.set(false);
        is_expanded.update(|is_expanded| *is_expanded = !*is_expanded);
    };
    view! {
        <button class="icon-btn" aria-label=get_label title=get_label on:click=toggle_expanded>
            {move || render_icon(if is_expanded.get() { Icon::Shrink } else { Icon::Expand })}
        </button>
    }
}

/// Renders the plan's version number and file path.
#[component]
fn PlanMetadata() -> impl IntoView {
    let viewer = PlanViewer::get();
    let version = viewer.read_plan_info(|plan| plan.version.max(1));
    let get_path = move || viewer.read_plan_info(|plan| plan.path.clone());
    view! {
        <span class="tag">{move || format_text(keys::PLAN_VERSION, &[("version", &version)])}</span>
        {(!get_path().is_empty())
            .then(|| {
                view! {
                    <span class="plan-path">
                        <code title=get_path()>
                            <bdi>{render_escaped_text(&get_path())}</bdi>
                        </code>
                        <CopyButton text=Callback::new(move |()| get_path()) />
                        {render_open_file_button(get_path())}
                    </span>
                }
            })}
    }
}

/// Renders the call's arguments other than the plan, because an approval covers them too.
#[component]
fn OtherArguments() -> impl IntoView {
    let request = CardState::get().request();
    (request.fields.len() > 1 || request.hidden_argument_count > 0).then(|| {
        let omitted_param = PlanViewer::get().read_plan_info(|plan| plan.param.clone());
        view! {
            <div class="plan-arguments" tabindex="0" data-scrolls>
                <Fields omitted_param />
            </div>
        }
    })
}

#[component]
fn NoteInput() -> impl IntoView {
    let (review, viewer) = (CardState::get(), PlanViewer::get());
    let note = create_memo(move || review.draft.read().note.clone());
    let handle_submit_key = move |event: KeyboardEvent| {
        if is_submit_key(&event) && review.is_armed.get_untracked() {
            review.submit_decision(build_plan_decision(viewer, PlanAction::Keep));
        }
    };
    view! {
        <div class="message" on:keydown=handle_submit_key>
            <Editor
                value=note.into()
                on_input=Callback::new(move |text| review.draft.update(|draft| draft.note = text))
                label=use_text_signal(keys::PLAN_NOTE)
                placeholder=use_text_signal(keys::PLAN_NOTE_PROMPT)
                read_only=review.is_locked
            />
            <small class="message-keys">{use_text(keys::PLAN_NOTE_KEYS)}</small>
        </div>
    }
}

#[component]
fn DecisionButtons() -> impl IntoView {
    let (context, review, viewer) = (PageContext::get(), CardState::get(), PlanViewer::get());
    let comment_count = create_memo(move || {
        review.draft.read().comments.iter().filter(|comment| is_complete(comment)).count()
    });
    let approve_label = Signal::derive(move || match comment_count.get() {
        0 => get_text(keys::PLAN_APPROVE).to_owned(),
        count => format_text(keys::PLAN_APPROVE_WITH, &[("n", &count)]),
    });
    status::claim_handover(review);
    let render_button = move |class, label, action| {
        let decision = Callback::new(move |()| Some(build_plan_decision(viewer, action)));
        view! { <DecisionButton class label decision /> }
    };
    view! {
        {render_button("", use_text_signal(keys::PLAN_KEEP), PlanAction::Keep)}
        {context
            .has_callback(CallbackName::StartSession)
            .then(|| render_button(
                "",
                use_text_signal(keys::PLAN_APPROVE_ELSEWHERE),
                PlanAction::ApproveNewSession,
            ))}
        {render_button("primary", approve_label, PlanAction::Approve)}
    }
}

fn build_plan_decision(viewer: PlanViewer, action: PlanAction) -> Decision {
    build_decision(&viewer.review.draft.read_untracked(), action)
}
