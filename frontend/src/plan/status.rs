//! The status line after a plan's review ends, and the handover of an approved plan to a new
//! session.

use crate::{
    browser::start_timeout,
    callbacks::{CallbackError, CallbackName},
    card::CardState,
    locale::{format_text, get_language, get_text, use_text},
    page_context::PageContext,
    reactive::{create_effect, render_dynamic},
    ui::{CopyButton, Icon, render_escaped_text, render_icon},
};
use hitl_model::{locale::keys, queue::Phase};
use hitl_protocol::{PlanAction, PlanEnded, RequestId, SessionId, Uplink};
use leptos::{prelude::*, task::spawn_local};
use std::cell::RefCell;

const STATUS_DURATION_MS: u32 = 6000;

thread_local! {
    /// The id of the plan that this page sent a decision for. Every page receives `planEnded`, but
    /// only this one starts the new session automatically.
    static LOCALLY_DECIDED_ID: RefCell<Option<RequestId>> = const { RefCell::new(None) };
}

pub fn claim_handover(review: CardState) {
    let id = review.request().id.clone();
    create_effect(move || match review.phase.get() {
        Phase::Sending => LOCALLY_DECIDED_ID.set(Some(id.clone())),
        Phase::Failed(_) => LOCALLY_DECIDED_ID.set(None),
        _ => {}
    });
}

/// Reports the page's language for `session_id`, because the agent receives the plan's verdict in
/// that language.
pub fn report_language(session_id: Signal<Option<SessionId>>) {
    let context = PageContext::get();
    create_effect(move || {
        if let Some((connection, session_id)) =
            context.connection().filter(|connection| connection.is_live()).zip(session_id.get())
        {
            let language = context.language.get().as_tag().to_owned();
            drop(connection.send_message(Uplink::View { session_id, language }));
        }
    });
}

pub fn render_plan_status() -> AnyView {
    let context = PageContext::get();
    report_language(Signal::derive(move || context.selection.read().session.clone()));
    let Some(plans_signal) = context.connection().map(|connection| connection.plans_ended.clone())
    else {
        return ().into_any();
    };
    let ended_plans = RwSignal::from(plans_signal);
    let get_key = |plan: &PlanEnded| (plan.id.clone(), plan.handover.is_some());
    view! {
        <div class="plan-statuses" role="status">
            <For
                each=move || ended_plans.get()
                key=get_key
                children=move |plan| render_status_line(plan, ended_plans)
            />
        </div>
    }
    .into_any()
}

fn render_status_line(plan: PlanEnded, ended_plans: RwSignal<Vec<PlanEnded>>) -> AnyView {
    let id = StoredValue::new(plan.id.clone());
    let on_dismiss = Callback::new(move |()| {
        ended_plans.write().retain(|other_plan| other_plan.id != *id.read_value())
    });
    if plan.handover.is_some() {
        return render_handover(plan, on_dismiss);
    }
    start_timeout(STATUS_DURATION_MS, move || on_dismiss.run(()));
    let (icon, message_key) = match plan.action {
        Some(PlanAction::Approve) => (Icon::Check, keys::PLAN_APPROVED),
        Some(PlanAction::Keep) => (Icon::Check, keys::PLAN_KEPT),
        Some(PlanAction::ApproveNewSession) => (Icon::Check, keys::PLAN_DELEGATED),
        None => (Icon::Alert, keys::PLAN_VOID),
    };
    view! { <p>{render_icon(icon)}{use_text(message_key)}</p> }.into_any()
}

#[derive(Clone, PartialEq)]
enum HandoverState {
    Waiting,
    Starting,
    Failed(CallbackError),
    /// Finished, but not yet reported to the host.
    Finished {
        has_started: bool,
    },
}

/// Renders the status of a handover. The page that approved the plan starts the session
/// immediately. Any page can start it until the host is told that one has.
fn render_handover(plan: PlanEnded, on_dismiss: Callback<()>) -> AnyView {
    let context = PageContext::get();
    let was_decided_here =
        LOCALLY_DECIDED_ID.with_borrow_mut(|id| id.take_if(|id| *id == plan.id)).is_some();
    let (plan, state) = (StoredValue::new(plan), RwSignal::new(HandoverState::Waiting));
    let start_session = move || {
        let PlanEnded { session_id, handover, .. } = plan.get_value();
        state.set(HandoverState::Starting);
        spawn_local(async move {
            let result = context.invoke_async_callback(
                CallbackName::StartSession,
                &[session_id.as_str().into(), handover.into()],
            );
            state.try_set(match result.await {
                Ok(()) => HandoverState::Finished { has_started: true },
                Err(error) => HandoverState::Failed(error),
            });
        });
    };
    if was_decided_here {
        start_session();
    }
    create_effect(move || {
        if let HandoverState::Finished { has_started } = state.get()
            && let Some(connection) = context.connection().filter(|connection| connection.is_live())
        {
            drop(connection.send_message(Uplink::HandedOver {
                id: plan.get_value().id,
                started: has_started,
            }));
            if !has_started {
                on_dismiss.run(());
            }
        }
    });
    let render_content = move || {
        let (class, message, action_key) = match state.get() {
            HandoverState::Waiting => {
                ("", get_text(keys::PLAN_NOT_STARTED).to_owned(), keys::PLAN_START)
            }
            HandoverState::Failed(error) => (
                "problem",
                format_text(
                    keys::PLAN_HANDOVER_FAILED,
                    &[("why", &error.localize(get_language()))],
                ),
                keys::PANEL_RETRY,
            ),
            HandoverState::Starting | HandoverState::Finished { has_started: true } => {
                return get_text(keys::PLAN_STARTING).into_any();
            }
            HandoverState::Finished { has_started: false } => {
                return get_text(keys::PANEL_RECONNECTING).into_any();
            }
        };
        view! {
            <span class=class>
                {render_escaped_text(&message)}" "
                <code>{render_escaped_text(&plan.read_value().path)}</code>
            </span>
            <CopyButton
                label_key=keys::PLAN_COPY_HANDOVER
                text=Callback::new(move |()| plan.get_value().handover.unwrap_or_default())
            />
            <button class="btn small" on:click=move |_| start_session()>
                {use_text(action_key)}
            </button>
            <button
                class="btn small quiet"
                on:click=move |_| {
                    state
                        .set(HandoverState::Finished {
                            has_started: false,
                        })
                }
            >
                {use_text(keys::PANEL_DISMISS)}
            </button>
        }
        .into_any()
    };
    view! { <p>{render_dynamic(render_content)}</p> }.into_any()
}
