//! The list of active rules, each with its last use and a revoke button, and the form that adds a
//! rule.

use super::form::{RuleInputs, RuleUpdate, get_condition_key, render_expiry_select};
use crate::{
    browser::start_interval,
    locale::{format_text, get_text, use_text},
    page_context::PageContext,
    reactive::{Show, create_effect, create_memo, render_dynamic},
    ui::{
        EmptyState, Icon, format_aria_state, format_short_time, render_escaped_text, render_select,
    },
};
use hitl_model::{
    locale::{TextKey, keys},
    rule::{Condition, Revocations, RuleRow, normalize_rule},
};
use hitl_protocol::{ListedRule, Rule, RuleAction, Uplink};
use leptos::prelude::*;

/// The list is polled, because the host sends no frame when a rule is used or `hitl rules` changes
/// one.
const REFRESH_INTERVAL_MS: u32 = 3000;

const ACTION_OPTIONS: [(RuleAction, TextKey); 3] = [
    (RuleAction::Allow, keys::RULES_ALLOW),
    (RuleAction::Ask, keys::RULES_ASK),
    (RuleAction::Deny, keys::RULES_DENY),
];

#[component]
pub fn RulesList() -> impl IntoView {
    let context = PageContext::get();
    let request_rules = move || {
        drop(
            context
                .connection()
                .filter(|connection| connection.is_live())
                .map(|connection| connection.send_message(Uplink::ListRules)),
        )
    };
    create_effect(request_rules);
    start_interval(REFRESH_INTERVAL_MS, request_rules);
    let rules = create_memo(move || context.connection()?.rules.get());
    let (rule_update, is_adding) = (RuleUpdate::new(), RwSignal::new(false));
    let revocations = RwSignal::new(Revocations::default());
    let render_list = move || {
        let rows = revocations.read().list_rows(&rules.get()?);
        if rows.is_empty() {
            return Some(
                view! {
                    <EmptyState
                        icon=Icon::Gate
                        title_key=keys::RULES_EMPTY
                        hint_key=keys::RULES_EMPTY_HINT
                    />
                }
                .into_any(),
            );
        }
        let rows = rows.into_iter().map(|rule_row| render_row(rule_row, rule_update, revocations));
        Some(view! { <ul class="rule-list">{rows.collect_view()}</ul> }.into_any())
    };
    view! {
        <section class="rules" aria-label=use_text(keys::RULES_TITLE)>
            <header>
                <div>
                    <h2>{use_text(keys::RULES_TITLE)}</h2>
                    <p>{use_text(keys::RULES_ORDER)}</p>
                </div>
                <button
                    class="btn small"
                    aria-expanded=move || format_aria_state(is_adding.get())
                    on:click=move |_| is_adding.update(|is_adding| *is_adding = !*is_adding)
                >
                    {use_text(keys::RULES_ADD)}
                </button>
            </header>
            <Show when=move || is_adding.get()>
                <NewRuleForm on_saved=Callback::new(move |()| is_adding.set(false)) />
            </Show>
            {rule_update.render_error_line()}
            {render_dynamic(render_list)}
        </section>
    }
    .into_any()
}

fn render_row(
    RuleRow { listed_rule, is_revoked }: RuleRow,
    rule_update: RuleUpdate,
    revocations: RwSignal<Revocations>,
) -> AnyView {
    let ListedRule { id, rule, expires_at, last_used_at } = listed_rule.clone();
    let (class, action_key) = match rule.action {
        RuleAction::Allow => ("tag ok", keys::RULES_ALLOW),
        RuleAction::Ask => ("tag warn", keys::RULES_ASK),
        RuleAction::Deny => ("tag danger", keys::RULES_DENY),
    };
    let conditions = Condition::ALL.into_iter().filter_map(|condition| {
        let label_key = match condition {
            Condition::Command if rule.exact => keys::RULES_EXACT_COMMAND,
            Condition::Command => keys::RULES_COMMAND_PREFIX,
            other => get_condition_key(other),
        };
        Some(view! {
            <span>
                <small>{get_text(label_key)}</small>
                <code>{render_escaped_text(&condition.get_value(&rule)?)}</code>
            </span>
        })
    });
    let session_text = rule.session.as_ref().map(|id| {
        format_text(keys::RULES_IN_SESSION, &[("name", &PageContext::get().get_session_name(id))])
    });
    let project_text =
        rule.project.as_ref().map(|path| format_text(keys::RULES_IN_PROJECT, &[("path", path)]));
    let global_scope_text = (session_text.is_none() && project_text.is_none())
        .then(|| get_text(keys::RULES_EVERYWHERE).to_owned());
    let expiry_text = expires_at
        .map(|time| format_text(keys::RULES_EXPIRES, &[("when", &format_short_time(time))]));
    let last_use_text = last_used_at.map_or_else(
        || get_text(keys::RULES_NEVER_USED).to_owned(),
        |time| format_text(keys::RULES_LAST_USED, &[("when", &format_short_time(time))]),
    );
    let details: Vec<_> = [
        is_revoked.then(|| get_text(keys::RULES_REVOKED).to_owned()),
        session_text,
        project_text,
        global_scope_text,
        expiry_text,
        Some(last_use_text),
    ]
    .into_iter()
    .flatten()
    .collect();
    let control = match id {
        Some(id) => {
            let on_success = Callback::new(|()| ());
            let toggle_revoked = move |_| {
                let message = if is_revoked {
                    let rules = vec![listed_rule.rule.clone()];
                    Uplink::SaveRules { rules, expires_in_ms: None, expires_at }
                } else {
                    revocations.write().add(listed_rule.clone());
                    Uplink::RevokeRule { id }
                };
                rule_update.send_message(Some(message), on_success);
            };
            let (class, key) = match is_revoked {
                true => ("btn small", keys::RULES_UNDO),
                false => ("btn small danger", keys::RULES_REVOKE),
            };
            view! {
                <button class=class data-single-click on:click=toggle_revoked>
                    {get_text(key)}
                </button>
            }
            .into_any()
        }
        None => view! { <span class="tag">{get_text(keys::RULES_CONFIGURED)}</span> }.into_any(),
    };
    view! {
        <li class:revoked=is_revoked>
            <span class=class>{get_text(action_key)}</span>
            <div>
                <div class="rule-conditions">{conditions.collect_view()}</div>
                <p>{render_escaped_text(&details.join(" · "))}</p>
            </div>
            {control}
        </li>
    }
    .into_any()
}

#[component]
fn NewRuleForm(on_saved: Callback<()>) -> impl IntoView {
    let rule = RwSignal::new(Rule::from(RuleAction::Allow));
    let (expires_in_ms, rule_update) = (RwSignal::new(None), RuleUpdate::new());
    // In this form, an empty input means that the condition is omitted.
    let on_change = Callback::new(move |mut edited_rule: Rule| {
        for condition in Condition::ALL {
            let text = condition.get_value(&edited_rule).filter(|text| !text.is_empty());
            condition.set_value(&mut edited_rule, text);
        }
        rule.set(edited_rule);
    });
    let save_rule = move |_| {
        let build_message = |rule| Uplink::SaveRules {
            rules: vec![rule],
            expires_in_ms: expires_in_ms.get(),
            expires_at: None,
        };
        rule_update.send_message(normalize_rule(&rule.get()).map(build_message), on_saved);
    };
    view! {
        <fieldset class="rule-form" aria-label=use_text(keys::RULES_ADD)>
            <p>{use_text(keys::RULES_ADD_HINT)}</p>
            <RuleInputs conditions=Condition::ALL.into() rule=rule.into() on_change />
            <div class="rule-options">
                {render_select(
                    keys::RULES_ACTION,
                    &ACTION_OPTIONS,
                    RuleAction::Allow,
                    move |action| rule.write().action = action,
                )} {render_expiry_select(None, move |duration_ms| expires_in_ms.set(duration_ms))}
                <button
                    class="btn small primary"
                    disabled=rule_update.is_sending
                    on:click=save_rule
                >
                    {use_text(keys::RULES_SAVE)}
                </button>
            </div>
            {rule_update.render_error_line()}
        </fieldset>
    }
    .into_any()
}
