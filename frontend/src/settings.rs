//! The gate's section of an application's settings page, and the notice of setup problems.

use crate::{
    callbacks::CallbackName,
    connection::SetupProblem,
    locale::{format_text, get_language, get_text, use_text},
    page_context::PageContext,
    reactive::{Show, create_effect, render_dynamic},
    rules::RulesList,
    ui::render_escaped_text,
};
use hitl_model::{
    error::UplinkError,
    locale::{TextKey, keys},
};
use hitl_protocol::{Switch, Uplink};
use leptos::{prelude::*, task::spawn_local};

/// Each switch with its element id and the keys of its title, its "on" hint and its "off" hint.
const SWITCHES: [(Switch, &str, [TextKey; 3]); 3] = [
    (
        Switch::EditEnabled,
        "edit-switch",
        [keys::SETTINGS_EDIT, keys::SETTINGS_EDIT_ON, keys::SETTINGS_EDIT_OFF],
    ),
    (
        Switch::BashEnabled,
        "bash-switch",
        [keys::SETTINGS_BASH, keys::SETTINGS_BASH_ON, keys::SETTINGS_BASH_OFF],
    ),
    (
        Switch::PlanEnabled,
        "plan-switch",
        [keys::SETTINGS_PLAN, keys::SETTINGS_PLAN_ON, keys::SETTINGS_PLAN_OFF],
    ),
];

fn is_live(context: PageContext) -> bool {
    context.connection().is_some_and(|connection| connection.is_live())
}

fn get_problems(context: PageContext) -> Vec<SetupProblem> {
    context.connection().map(|connection| connection.problems.get()).unwrap_or_default()
}

fn render_problem_list(context: PageContext) -> AnyView {
    let render_item = |problem: &SetupProblem| {
        let message = get_language().localize_error(&problem.message, problem.detail.as_ref());
        view! { <li>{render_escaped_text(&message)}</li> }
    };
    view! {
        <ul class="setup-problems">
            {render_dynamic(move || get_problems(context).iter().map(render_item).collect_view())}
        </ul>
    }
    .into_any()
}

pub fn render_settings() -> AnyView {
    let context = PageContext::get();
    create_effect(move || {
        if let Some(connection) = context.connection().filter(|connection| connection.is_live()) {
            drop(connection.send_message(Uplink::ListSwitches));
        }
    });
    view! {
        {SWITCHES.map(|(switch, id, text_keys)| render_switch_row(context, switch, id, text_keys))}
        {render_review_page_row(context)}
        {render_problem_list(context)}
        <RulesList />
    }
    .into_any()
}

pub fn render_settings_links() -> AnyView {
    let context = PageContext::get();
    view! {
        <div class="setting">
            <div>
                <p id="gate">{use_text(keys::SETTINGS_GATE)}</p>
                <p class="setting-hint">{use_text(keys::SETTINGS_GATE_HINT)}</p>
            </div>
            <button
                class="btn"
                aria-describedby="gate"
                on:click=move |_| drop(context.invoke_callback(CallbackName::OpenSettings, &[]))
            >
                {use_text(keys::SETTINGS_CONFIGURE)}
            </button>
        </div>
        {render_review_page_row(context)}
    }
    .into_any()
}

fn render_review_page_row(context: PageContext) -> AnyView {
    let get_url = move || {
        is_live(context)
            .then(|| context.invoke_callback(CallbackName::GetReviewPageUrl, &[])?.as_string())
            .flatten()
    };
    view! {
        <div class="setting">
            <div>
                <p id="page">{use_text(keys::SETTINGS_PAGE)}</p>
                <p class="setting-hint">{use_text(keys::SETTINGS_PAGE_HINT)}</p>
            </div>
            <a
                class="btn"
                href=get_url
                target="_blank"
                rel="noreferrer noopener"
                aria-describedby="page"
            >
                {use_text(keys::SETTINGS_OPEN)}
            </a>
        </div>
    }
    .into_any()
}

fn render_switch_row(
    context: PageContext,
    switch: Switch,
    title_id: &'static str,
    [title_key, on_hint_key, off_hint_key]: [TextKey; 3],
) -> AnyView {
    let hint_id = format!("{title_id}-hint");
    let get_state = move || {
        let switches = context.connection()?.switches.get().filter(|_| is_live(context));
        Some(*switches?.get_mut(switch))
    };
    let save_error = RwSignal::new(None::<UplinkError>);
    let toggle_switch = move |_| {
        let (Some(connection), Some(is_on)) = (context.connection(), untrack(get_state)) else {
            return;
        };
        let response = connection.send_message(Uplink::SetSwitch { switch, on: !is_on });
        spawn_local(async move { drop(save_error.try_set(response.await.err())) });
    };
    let get_hint =
        move || {
            get_text(get_state().map_or(keys::SETTINGS_UNKNOWN, |is_on| {
                if is_on { on_hint_key } else { off_hint_key }
            }))
        };
    let render_error = move |error: UplinkError| {
        view! {
            <p class="problem" role="alert">
                {format_text(keys::SETTINGS_NOT_SAVED, &[("why", &error.localize(get_language()))])}
            </p>
        }
    };
    view! {
        <div class="setting">
            <div>
                <p id=title_id>{use_text(title_key)}</p>
                <p class="setting-hint" id=hint_id.clone()>
                    {render_dynamic(get_hint)}
                </p>
                {render_dynamic(move || save_error.get().map(render_error))}
            </div>
            <button
                class="switch"
                role="switch"
                aria-labelledby=title_id
                aria-describedby=hint_id
                aria-checked=move || if get_state() == Some(true) { "true" } else { "false" }
                disabled=move || get_state().is_none()
                on:click=toggle_switch
            ></button>
        </div>
    }
    .into_any()
}

/// Renders the notice of setup problems. An invalid mount or rule is ignored and protects nothing,
/// which the reviewer would otherwise not notice.
pub fn render_problem_notice() -> AnyView {
    let context = PageContext::get();
    let dismissed_problems = RwSignal::new(Vec::<SetupProblem>::new());
    let is_dismissed = move |problem: &SetupProblem| {
        dismissed_problems
            .read()
            .iter()
            .any(|other_problem| other_problem.message == problem.message)
    };
    let is_shown = move || !get_problems(context).iter().all(is_dismissed);
    view! {
        <Show when=is_shown>
            <section class="card setup-notice" role="alert">
                <header class="card-strip">
                    <span class="card-dot"></span>
                    <h2>{use_text(keys::SETTINGS_PROBLEMS)}</h2>
                    <button
                        class="btn quiet small"
                        on:click=move |_| dismissed_problems.set(get_problems(context))
                    >
                        {use_text(keys::PANEL_DISMISS)}
                    </button>
                </header>
                {render_problem_list(context)}
            </section>
        </Show>
    }
    .into_any()
}
