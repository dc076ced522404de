//! Builds, normalizes and lists the rules that a reviewer saves from the page.

use hitl_protocol::{ListedRule, Request, Rule, ToolPatterns, Uplink};
use serde::{Deserialize, Serialize};
use std::{cmp::Reverse, collections::BTreeMap};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scope {
    #[default]
    Session,
    Project,
    Everywhere,
}

/// A text condition of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Tool,
    Command,
    Path,
}

impl Condition {
    pub const ALL: [Self; 3] = [Self::Tool, Self::Command, Self::Path];

    pub fn get_value(self, rule: &Rule) -> Option<String> {
        match self {
            Self::Tool => rule.tool.as_ref().map(|tools| tools.as_slice().join(",")),
            Self::Command => rule.command.clone(),
            Self::Path => rule.path.clone(),
        }
    }

    /// Stores `text` without validation. Call [`normalize_rule`] before saving the rule.
    pub fn set_value(self, rule: &mut Rule, text: Option<String>) {
        match self {
            Self::Tool => rule.tool = text.map(ToolPatterns::One),
            Self::Command => rule.command = text,
            Self::Path => rule.path = text,
        }
    }
}

/// Returns `input` with its conditions trimmed, or `None` if a condition is blank or all are
/// absent, since such a rule would match more calls than intended.
pub fn normalize_rule(input: &Rule) -> Option<Rule> {
    let mut rule = input.clone();
    let conditions = Condition::ALL.map(|condition| Some((condition, condition.get_value(input)?)));
    conditions.iter().flatten().next()?;
    for (condition, text) in conditions.into_iter().flatten() {
        condition.set_value(
            &mut rule,
            Some(Some(text.trim()).filter(|text| !text.is_empty())?.to_owned()),
        );
    }
    if let Some(tools) = Condition::Tool.get_value(&rule).filter(|tools| tools.contains(',')) {
        let names = tools.split(',').map(str::trim).filter(|name| !name.is_empty());
        rule.tool = Some(ToolPatterns::Many(names.map(str::to_owned).collect()));
    }
    rule.exact &= rule.command.is_some();
    Some(rule)
}

/// The unsaved rules of the "Always allow" form. It is serialized into stored drafts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RuleDraft {
    pub rules: Vec<Rule>,
    pub scope: Scope,
    pub expires_in_ms: Option<u64>,
}

impl RuleDraft {
    pub fn new(request: &Request) -> Self {
        Self { rules: request.suggested_rules.clone(), ..Self::default() }
    }

    /// Returns the rules as they would be saved. In every scope, a relative glob is resolved
    /// against the request's project.
    pub fn build_rules(&self, request: &Request) -> Option<Vec<Rule>> {
        let apply_scope = |rule| {
            let mut rule = normalize_rule(rule)?;
            if has_relative_path(&rule) {
                rule.project.clone_from(&request.cwd);
            }
            Some(match self.scope {
                Scope::Session => Rule { session: Some(request.session_id.clone()), ..rule },
                Scope::Project => Rule { project: Some(request.cwd.clone()?), ..rule },
                Scope::Everywhere => rule,
            })
        };
        self.rules.iter().map(apply_scope).collect()
    }

    pub fn build_message(&self, request: &Request) -> Option<Uplink> {
        let (rules, expires_in_ms) = (self.build_rules(request)?, self.expires_in_ms);
        Some(Uplink::SaveRules { rules, expires_in_ms, expires_at: None })
    }
}

/// Returns whether the rule's glob starts neither at a root, on any system, nor at the home directory.
pub fn has_relative_path(rule: &Rule) -> bool {
    let path = rule.path.as_deref().map(str::trim).filter(|path| !path.is_empty());
    path.and_then(|path| path.split(['/', '\\']).next()).is_some_and(|first_component| {
        !matches!(first_component.as_bytes(), b"" | b"~" | b"$HOME" | b"${HOME}" | [_, b':'])
    })
}

/// The rules that this page has revoked. Each keeps its row, so that the revocation can be undone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Revocations(Vec<ListedRule>);

#[derive(Clone, Debug, PartialEq)]
pub struct RuleRow {
    pub listed_rule: ListedRule,
    pub is_revoked: bool,
}

impl Revocations {
    pub fn add(&mut self, rule_entry: ListedRule) {
        match self.0.iter_mut().find(|existing_rule| existing_rule.rule == rule_entry.rule) {
            // Keep the original id, which determines the position of the row.
            Some(existing_rule) => {
                *existing_rule = ListedRule { id: existing_rule.id, ..rule_entry }
            }
            None => self.0.push(rule_entry),
        }
    }

    /// Returns the active and the revoked rules in evaluation order.
    pub fn list_rows(&self, active_rules: &[ListedRule]) -> Vec<RuleRow> {
        let is_active = |revoked_rule: &ListedRule| {
            active_rules
                .iter()
                .any(|rule_entry| rule_entry.id.is_some() && rule_entry.rule == revoked_rule.rule)
        };
        let revoked_rules = self
            .0
            .iter()
            .filter(|listed_rule| !is_active(listed_rule))
            .map(|listed_rule| (listed_rule, true));
        let mut rows = BTreeMap::new();
        for (index, (rule_entry, is_revoked)) in active_rules
            .iter()
            .map(|listed_rule| (listed_rule, false))
            .chain(revoked_rules)
            .enumerate()
        {
            // A restored rule has a new id; sort it by the original id so that its row does not
            // move.
            let original_rule = self
                .0
                .iter()
                .find(|listed_rule| rule_entry.id.is_some() && listed_rule.rule == rule_entry.rule);
            let key =
                (Reverse(rule_entry.rule.action), original_rule.unwrap_or(rule_entry).id, index);
            rows.insert(key, RuleRow { listed_rule: rule_entry.clone(), is_revoked });
        }
        rows.into_values().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use hitl_protocol::RuleAction;

    fn create_rule(tool: Option<&str>, command: Option<&str>) -> Rule {
        let tool = tool.map(|tool| ToolPatterns::One(tool.into()));
        Rule { tool, command: command.map(Into::into), ..RuleAction::Allow.into() }
    }

    #[test]
    fn a_blank_condition_never_widens_a_rule() {
        assert_eq!(normalize_rule(&create_rule(Some("bash"), Some("  "))), None);
        assert_eq!(normalize_rule(&create_rule(None, None)), None);
        assert_eq!(
            normalize_rule(&create_rule(None, Some(" ls "))),
            Some(create_rule(None, Some("ls")))
        );
    }

    #[test]
    fn commas_separate_tools() {
        let tools = normalize_rule(&create_rule(Some("write, edit,"), None)).unwrap().tool.unwrap();
        assert_eq!(tools.as_slice(), ["write", "edit"]);
    }

    #[test]
    fn only_a_relative_glob_is_anchored_at_the_project() {
        let request = Request { cwd: Some("/project".into()), ..Request::default() };
        for (globs, expected) in [
            (["src/**", "./src/**", "**/*.rs", "~backup/*"], Some("/project")),
            (["/src/**", "~/notes/*", "C:/src/**", "$HOME/x"], None),
        ] {
            let rules =
                globs.map(|glob| Rule { path: Some(glob.into()), ..create_rule(None, None) });
            let draft = RuleDraft { rules: rules.into(), ..RuleDraft::default() };
            for rule in draft.build_rules(&request).unwrap() {
                assert_eq!(rule.project.as_deref(), expected, "{rule}");
            }
        }
    }

    #[test]
    fn a_project_rule_requires_a_working_directory() {
        let rules = vec![create_rule(None, Some("ls"))];
        let draft = RuleDraft { rules, scope: Scope::Project, expires_in_ms: None };
        assert_eq!(draft.build_message(&Request::default()), None);
    }
}
