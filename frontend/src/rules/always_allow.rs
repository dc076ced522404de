//! The "Always allow" form of a card, which shows the suggested rules and lets the reviewer edit
//! them.

use super::form::{RuleInputs, RuleUpdate, render_expiry_select};
use crate::{
    browser::query_elements,
    card::{AcceptButton, CardState, DecisionButton},
    locale::{format_text, use_text, use_text_signal},
    page_context::PageContext,
    reactive::{Show, create_effect, create_memo, render_dynamic},
    ui::{Icon, format_aria_state, render_escaped_text, render_icon},
};
use hitl_model::{
    locale::keys,
    rule::{Condition, RuleDraft, Scope, has_relative_path},
};
use hitl_protocol::{Frame, RuleAction, Uplink};
use leptos::{html, prelude::*, task::spawn_local};

/// The key of the rule draft in the card's draft, which persists it like all other input.
const STATE_KEY: &str = "always";

#[derive(Clone, Copy)]
pub struct AlwaysAllowForm {
    review: CardState,
    is_offered: Memo<bool>,
    /// `Some` while the form is open.
    rule_draft: Memo<Option<RuleDraft>>,
    rule_update: RuleUpdate,
    /// True if the reviewer opened the form, as opposed to a restored draft.
    was_opened_manually: StoredValue<bool>,
}

impl AlwaysAllowForm {
    pub fn new() -> Self {
        let (review, has_connection) =
            (CardState::get(), PageContext::get().connection().is_some());
        // The suggested rules match the original call, so they are not offered once it is modified.
        let is_offered = create_memo(move || {
            let request = review.request();
            has_connection
                && !request.suggested_rules.is_empty()
                && !review.draft.read().has_modifications(&request)
        });
        let rule_draft = create_memo(move || {
            let is_offered = is_offered.get();
            serde_json::from_str(
                review.draft.read().renderer_state.get(STATE_KEY).filter(|_| is_offered)?,
            )
            .ok()
        });
        Self {
            review,
            is_offered,
            rule_draft,
            rule_update: RuleUpdate::new(),
            was_opened_manually: StoredValue::new(false),
        }
    }

    fn is_open(self) -> bool {
        self.rule_draft.read().is_some()
    }

    fn store_rule_draft(self, rule_draft: Option<RuleDraft>) {
        let state = &mut self.review.draft.write().renderer_state;
        match rule_draft.and_then(|rule_draft| serde_json::to_string(&rule_draft).ok()) {
            Some(json) => state.insert(STATE_KEY.to_owned(), json),
            None => state.remove(STATE_KEY),
        };
    }

    fn update_rule_draft(self, update: &dyn Fn(&mut RuleDraft)) {
        let mut rule_draft = self.rule_draft.get_untracked();
        rule_draft.iter_mut().for_each(update);
        self.store_rule_draft(rule_draft);
    }

    pub fn render_toggle(self) -> AnyView {
        let toggle_form = move |_| {
            PageContext::get().is_collapsed.set(false);
            self.was_opened_manually.set_value(true);
            self.store_rule_draft(
                (!self.is_open()).then(|| RuleDraft::new(&self.review.request())),
            );
        };
        view! {
            <Show when=move || self.is_offered.get()>
                <button
                    class="btn quiet always-toggle"
                    aria-expanded=move || format_aria_state(self.is_open())
                    disabled=self.review.is_locked
                    on:click=toggle_form
                >
                    {use_text(keys::RULES_ALWAYS)}
                </button>
            </Show>
        }
        .into_any()
    }

    /// Renders the card's primary button, which saves the rules before approving while the form is
    /// visible.
    pub fn render_accept_button(self) -> AnyView {
        let review = self.review;
        let on_saved = Callback::new(move |()| {
            let decision = review.draft.read_untracked().build_approval(&review.request());
            review.submit_decision(decision);
        });
        let save_rules = Callback::new(move |()| {
            let rule_draft = self.rule_draft.get_untracked()?;
            self.rule_update.send_message(rule_draft.build_message(&review.request()), on_saved);
            None
        });
        view! {
            <Show
                when=move || self.is_open() && !review.is_collapsed()
                fallback=|| view! { <AcceptButton /> }
            >
                <DecisionButton
                    class="primary"
                    label=use_text_signal(keys::RULES_SAVE_AND_APPROVE)
                    decision=save_rules
                />
            </Show>
        }
        .into_any()
    }

    pub fn render_form(self) -> AnyView {
        let rule_count = create_memo(move || {
            self.rule_draft.read().as_ref().map(|rule_draft| rule_draft.rules.len())
        });
        let render_fieldset = move |rule_count| {
            let expires_in_ms = self
                .rule_draft
                .read_untracked()
                .as_ref()
                .and_then(|rule_draft| rule_draft.expires_in_ms);
            let fieldset = NodeRef::<html::Fieldset>::new();
            create_effect(move || {
                let Some(fieldset) = fieldset.get() else { return };
                if std::mem::take(&mut *self.was_opened_manually.write_value()) {
                    let _ =
                        query_elements(&fieldset, "[name=scope]").next().map(|input| input.focus());
                }
            });
            view! {
                <fieldset
                    node_ref=fieldset
                    class="rule-form always"
                    aria-label=use_text(keys::RULES_ALWAYS_TITLE)
                    disabled=self.review.is_locked
                >
                    <h3>{use_text(keys::RULES_ALWAYS_TITLE)}</h3>
                    {(0..rule_count)
                        .map(|index| self.render_rule(index, rule_count > 1))
                        .collect_view()}
                    <div class="rule-options">
                        {self.render_scope_options()}
                        {render_expiry_select(
                            expires_in_ms,
                            move |duration_ms| {
                                self.update_rule_draft(
                                    &|rule_draft| rule_draft.expires_in_ms = duration_ms,
                                )
                            },
                        )}
                    </div>
                    {self.render_base_directory_hint()}
                    {self.render_coverage_warning()}
                    {self.rule_update.render_error_line()}
                </fieldset>
            }
        };
        render_dynamic(move || rule_count.get().map(render_fieldset))
    }

    /// Renders the directory that a relative glob is resolved against.
    fn render_base_directory_hint(self) -> AnyView {
        let base_directory = create_memo(move || {
            let is_relative = self.rule_draft.read().as_ref()?.rules.iter().any(has_relative_path);
            self.review.request().cwd.clone().filter(|_| is_relative)
        });
        let render_hint = |path: String| {
            view! {
                <p class="rule-hint">
                    {render_escaped_text(&format_text(keys::RULES_ANCHOR, &[("path", &path)]))}
                </p>
            }
        };
        render_dynamic(move || base_directory.get().map(render_hint))
    }

    /// Renders a warning if the rules would not allow this card's call. The host checks them after
    /// each change.
    fn render_coverage_warning(self) -> AnyView {
        let (context, is_uncovered) = (PageContext::get(), RwSignal::new(false));
        let rules = create_memo(move || {
            self.rule_draft.read().as_ref()?.build_rules(&self.review.request())
        });
        create_effect(move || {
            let connection = context.connection().filter(|connection| connection.is_live());
            let Some((connection, rules)) = connection.zip(rules.get()) else {
                return is_uncovered.set(false);
            };
            let id = self.review.request().id.clone();
            let response = connection.send_message(Uplink::CheckRules { id, rules });
            // Responses arrive in order, so the last one is for the current rules.
            spawn_local(async move {
                let response = response.await;
                is_uncovered
                    .try_set(matches!(response, Ok(Some(Frame::Coverage { covered: false }))));
            });
        });
        view! {
            <Show when=move || is_uncovered.get()>
                <p class="rule-hint warn" role="status">
                    {render_icon(Icon::Alert)}
                    {use_text(keys::RULES_NOT_COVERED)}
                </p>
            </Show>
        }
        .into_any()
    }

    fn render_rule(self, index: usize, can_remove: bool) -> AnyView {
        let rule = Signal::derive(move || {
            let rule = self
                .rule_draft
                .read()
                .as_ref()
                .and_then(|rule_draft| rule_draft.rules.get(index).cloned());
            rule.unwrap_or(RuleAction::Allow.into())
        });
        let conditions = Condition::ALL
            .into_iter()
            .filter(|condition| condition.get_value(&rule.read_untracked()).is_some())
            .collect();
        let on_change = Callback::new(move |rule: hitl_protocol::Rule| {
            self.update_rule_draft(&|rule_draft| rule_draft.rules[index] = rule.clone())
        });
        let remove_rule =
            move |_| self.update_rule_draft(&|rule_draft| drop(rule_draft.rules.remove(index)));
        view! {
            <div class="proposed-rule">
                <div>
                    <RuleInputs conditions rule on_change />
                </div>
                <button
                    class="icon-btn"
                    data-single-click
                    hidden=!can_remove
                    aria-label=use_text(keys::RULES_LEAVE_OUT)
                    title=use_text(keys::RULES_LEAVE_OUT)
                    on:click=remove_rule
                >
                    {render_icon(Icon::Close)}
                </button>
            </div>
        }
        .into_any()
    }

    fn render_scope_options(self) -> AnyView {
        let request = self.review.request();
        let is_selected = move |scope| {
            self.rule_draft.read().as_ref().is_some_and(|rule_draft| rule_draft.scope == scope)
        };
        let render_option = move |scope, key| {
            view! {
                <label class="choice">
                    <input
                        type="radio"
                        name="scope"
                        prop:checked=move || is_selected(scope)
                        on:change=move |_| {
                            self.update_rule_draft(&|rule_draft| rule_draft.scope = scope)
                        }
                    />
                    {use_text(key)}
                </label>
            }
        };
        view! {
            <div role="radiogroup" aria-label=use_text(keys::RULES_SCOPE)>
                {render_option(Scope::Session, keys::RULES_THIS_SESSION)}
                {request
                    .cwd
                    .as_ref()
                    .map(|cwd| {
                        view! {
                            {render_option(Scope::Project, keys::RULES_THIS_PROJECT)}
                            <code hidden=move || {
                                !is_selected(Scope::Project)
                            }>{render_escaped_text(cwd)}</code>
                        }
                    })}
                {render_option(Scope::Everywhere, keys::RULES_EVERYWHERE)}
            </div>
        }
        .into_any()
    }
}
