//! The inputs and the save logic that both rule forms share.

use crate::{
    locale::{format_text, get_language, use_text, use_text_signal},
    page_context::PageContext,
    reactive::render_dynamic,
    ui::{Editor, render_escaped_text, render_select},
};
use hitl_model::{
    error::UplinkError,
    locale::{Language, TextKey, keys},
    rule::Condition,
};
use hitl_protocol::{Rule, Uplink, invisible_chars::count_invisible_chars};
use leptos::{prelude::*, task::spawn_local};
use std::borrow::Cow;

const HOUR_MS: u64 = 3_600_000;
const EXPIRY_OPTIONS: [(Option<u64>, TextKey); 5] = [
    (None, keys::RULES_FOREVER),
    (Some(HOUR_MS), keys::RULES_FOR_HOUR),
    (Some(24 * HOUR_MS), keys::RULES_FOR_DAY),
    (Some(7 * 24 * HOUR_MS), keys::RULES_FOR_WEEK),
    (Some(30 * 24 * HOUR_MS), keys::RULES_FOR_MONTH),
];

pub fn render_expiry_select(
    selected_ms: Option<u64>,
    on_select: impl Fn(Option<u64>) + Send + Sync + 'static,
) -> AnyView {
    render_select(keys::RULES_EXPIRY, &EXPIRY_OPTIONS, selected_ms, on_select)
}

pub fn get_condition_key(condition: Condition) -> TextKey {
    match condition {
        Condition::Tool => keys::RULES_TOOL,
        Condition::Command => keys::RULES_COMMAND,
        Condition::Path => keys::RULES_PATH,
    }
}

/// Renders an input for each of `conditions`. The inputs wrap, so that a long command is fully
/// visible.
#[component]
pub fn RuleInputs(
    conditions: Vec<Condition>,
    rule: Signal<Rule>,
    on_change: Callback<Rule>,
) -> impl IntoView {
    let update_rule = move |update: &dyn Fn(&mut Rule)| {
        let mut updated_rule = rule.get_untracked();
        update(&mut updated_rule);
        on_change.run(updated_rule);
    };
    let render_input = move |condition: Condition| {
        let value = Signal::derive(move || condition.get_value(&rule.read()).unwrap_or_default());
        let on_input = Callback::new(move |text: String| {
            update_rule(&|rule| condition.set_value(rule, Some(text.clone())))
        });
        let prefix_checkbox = (condition == Condition::Command).then(|| {
            view! {
                <label class="choice">
                    <input
                        type="checkbox"
                        prop:checked=move || !rule.read().exact
                        on:change=move |_| update_rule(&|rule| rule.exact = !rule.exact)
                    />
                    {use_text(keys::RULES_PREFIX)}
                </label>
            }
        });
        let example = match condition {
            Condition::Tool => "mcp__github__*",
            Condition::Command => "git status",
            Condition::Path => "/home/me/project/src/**",
        };
        let placeholder =
            Signal::derive(move || format_text(keys::RULES_EXAMPLE, &[("example", &example)]));
        let render_escaped_value = move || {
            (count_invisible_chars(&value.read()) > 0)
                .then(|| view! { <code>{render_escaped_text(&value.read())}</code> })
        };
        view! {
            <div class="condition">
                <span>{use_text(get_condition_key(condition))}</span>
                <Editor
                    class="code"
                    value
                    on_input
                    placeholder
                    label=use_text_signal(get_condition_key(condition))
                />
                {prefix_checkbox}
                {render_dynamic(render_escaped_value)}
            </div>
        }
    };
    conditions.into_iter().map(render_input).collect_view().into_any()
}

#[derive(Clone, Debug, thiserror::Error)]
enum RuleUpdateError {
    #[error("a rule has no condition, or one of its conditions is empty")]
    Incomplete,
    #[error(transparent)]
    Uplink(#[from] UplinkError),
}

impl RuleUpdateError {
    fn localize(&self, language: Language) -> Cow<'_, str> {
        match self {
            Self::Incomplete => language.get_text(keys::RULES_INCOMPLETE).into(),
            Self::Uplink(error) => error.localize(language),
        }
    }
}

/// The state of a message that saves or revokes rules: whether it is in flight, and its last error.
#[derive(Clone, Copy)]
pub struct RuleUpdate {
    pub is_sending: RwSignal<bool>,
    error: RwSignal<Option<RuleUpdateError>>,
    context: PageContext,
}

impl RuleUpdate {
    pub fn new() -> Self {
        Self {
            is_sending: RwSignal::new(false),
            error: RwSignal::new(None),
            context: PageContext::get(),
        }
    }

    /// Sends `message`, which is `None` if the rule is incomplete. Calls `on_success` unless the
    /// form has been unmounted.
    pub fn send_message(self, message: Option<Uplink>, on_success: Callback<()>) {
        let Some((connection, message)) = self.context.connection().zip(message) else {
            return self.error.set(Some(RuleUpdateError::Incomplete));
        };
        if self.is_sending.get_untracked() {
            return;
        }
        self.is_sending.set(true);
        let response = connection.send_message(message);
        spawn_local(async move {
            let error = response.await.err().map(RuleUpdateError::from);
            self.is_sending.try_set(false);
            self.error.try_set(error.clone());
            if error.is_none() {
                on_success.try_run(());
            }
        });
    }

    pub fn render_error_line(self) -> AnyView {
        let render_line = |error: RuleUpdateError| {
            view! {
                <p class="problem" role="alert">
                    {render_escaped_text(&error.localize(get_language()))}
                </p>
            }
        };
        render_dynamic(move || self.error.get().map(render_line))
    }
}
