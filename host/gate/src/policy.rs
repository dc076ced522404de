//! Evaluates a call against the rules, its mount and DSH's checks.

use crate::config::{Config, Mount};
use crate::rules::{AccessedPaths, CompiledRule, MatchCertainty, PathContext, RuleError};
use crate::{profile::Profile, validated_call::ValidatedCall};
use hitl_diff::LineDiff;
use hitl_protocol::{
    Action, EpochMillis, FileAccess, FileChange, ListedRule, Operation, Rule, RuleAction, RuleId,
    Screening, Switches,
};
use schemars::JsonSchema;
use serde::Serialize;
use sha2::{Digest, Sha256};
use std::{fmt, sync::Arc};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema, thiserror::Error)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum PolicyError {
    #[error("{error}; remove it with `hitl rules revoke {id}`")]
    InvalidSavedRule { id: RuleId, error: RuleError },
    /// Only for a `Config` that was not produced by [`Config::parse`], which drops such a rule.
    #[error("the configuration has an invalid rule: {error}")]
    InvalidConfiguredRule { error: RuleError },
}

/// A snapshot of the configuration, the saved rules and the switches.
pub struct Policy {
    pub config: Arc<Config>,
    pub profile: Profile,
    pub switches: Switches,
    /// A digest of the deny and ask rules. It is stored with each detached request.
    pub restrictions_digest: String,
    path_context: Arc<PathContext>,
    rules: Vec<CompiledRule>,
    prefix_rules: Vec<CompiledRule>,
}

/// The inputs of an evaluation other than the call.
#[derive(Clone, Default)]
pub struct EvaluationContext {
    pub mount: Option<Arc<Mount>>,
    /// Skips the edit and command checks, because the user granted full access or DSH will prompt.
    pub skip_checks: bool,
    pub now: EpochMillis,
}

#[derive(Debug)]
pub struct PolicyEvaluation {
    pub decision: PolicyDecision,
    /// Whether an allow rule matches each command in the line.
    pub covered_commands: Vec<bool>,
    /// A protected path that the call may write, which prevents approval by a rule, a threshold or a timeout.
    pub protected_path: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PolicyDecision {
    Denied(Rule),
    AskRule(Rule),
    /// A deny or ask rule may match, but the call cannot be analyzed precisely enough to exclude a match.
    MightMatch(Rule),
    Allowed(Vec<Rule>),
    Mount,
    /// DSH's edit, command or plan check requires a review.
    Check,
    NoRule,
    /// No rule, mount or check applies, so DSH's own permission checks handle the call.
    Unmatched,
}

impl Policy {
    /// Fails on an invalid saved rule, because ignoring a deny rule would allow calls that it forbids.
    pub fn new(
        config: Arc<Config>,
        profile: Profile,
        path_context: Arc<PathContext>,
        saved_rules: Vec<ListedRule>,
        switches: Switches,
    ) -> Result<Self, PolicyError> {
        let compile_rule = |rule, id: Option<RuleId>| {
            CompiledRule::new(rule).map_err(|error| match id {
                Some(id) => PolicyError::InvalidSavedRule { id, error },
                None => PolicyError::InvalidConfiguredRule { error },
            })
        };
        let configured_rules = config.rules.iter().map(|rule| compile_rule(rule.clone(), None));
        let saved_rules =
            saved_rules.into_iter().map(|ListedRule { id, rule, expires_at, .. }| {
                let mut compiled_rule = compile_rule(rule, id)?;
                compiled_rule.expires_at = expires_at;
                Ok(compiled_rule)
            });
        let rules: Vec<_> = configured_rules.chain(saved_rules).collect::<Result<_, _>>()?;
        let restricting_rules =
            rules.iter().filter(|compiled_rule| compiled_rule.rule.action != RuleAction::Allow);
        let format_rule = |compiled_rule: &CompiledRule| match compiled_rule.expires_at {
            Some(expires_at) => format!("{} until {expires_at}\n", compiled_rule.rule),
            None => format!("{}\n", compiled_rule.rule),
        };
        let restrictions_text: String = restricting_rules.map(format_rule).collect();
        let restrictions_digest = hex::encode(Sha256::digest(restrictions_text));
        let prefix_rules = config
            .iter_prefix_rules()
            .map(|rule| compile_rule(rule, None))
            .collect::<Result<_, _>>()?;
        Ok(Self {
            config,
            profile,
            switches,
            restrictions_digest,
            path_context,
            rules,
            prefix_rules,
        })
    }

    pub fn is_edit_check_enabled(&self, tool_name: &str) -> bool {
        self.profile == Profile::Standalone
            || self.switches.edit_enabled
                && self.config.edit_tools.iter().any(|name| name == tool_name)
    }

    pub fn is_command_check_enabled(&self, tool_name: &str) -> bool {
        self.profile == Profile::Standalone
            || self.switches.bash_enabled
                && self.config.bash_tools.iter().any(|name| name == tool_name)
    }

    /// Returns false if every call to `tool_name` that has no mount is [`PolicyDecision::Unmatched`].
    pub fn is_tool_gated(&self, tool_name: &str) -> bool {
        self.is_edit_check_enabled(tool_name)
            || self.is_command_check_enabled(tool_name)
            || self.has_restriction_for(tool_name)
    }

    /// Returns whether a deny or ask rule could match a call to `tool_name`.
    pub fn has_restriction_for(&self, tool_name: &str) -> bool {
        self.rules
            .iter()
            .any(|rule| rule.rule.action != RuleAction::Allow && rule.matches_tool(tool_name))
    }

    /// Returns whether the edit, command or plan check applies to the call's action and tool.
    pub(crate) fn is_check_enabled(&self, call: &ValidatedCall) -> bool {
        let tool_name = &call.call().tool_name;
        match &call.call().action {
            Some(Action::Files(_)) => self.is_edit_check_enabled(tool_name),
            Some(Action::Command(_)) => self.is_command_check_enabled(tool_name),
            Some(Action::Plan(_)) => true,
            None => false,
        }
    }

    /// Evaluates a call. The first of these that applies determines the result:
    ///
    /// 1. A deny rule that definitely matches refuses the call.
    /// 2. An ask rule that matches, or a deny or ask rule that may match, requires a review.
    /// 3. Allow rules approve the call if they cover all of it and it accesses no protected path.
    /// 4. A mount requires a review.
    /// 5. A standalone host requires a review. In DSH, the edit, command and plan checks decide.
    pub fn evaluate_call(
        &self,
        call: &ValidatedCall,
        context: &EvaluationContext,
    ) -> PolicyEvaluation {
        self.evaluate_with_candidates(&[], call, context)
    }

    /// Returns the deny rule that definitely matches `call` at `now`, if any.
    pub(crate) fn find_deny_rule(&self, call: &ValidatedCall, now: EpochMillis) -> Option<Rule> {
        match self.evaluate_restrictions(
            call,
            &AccessedPaths::new(call, &self.path_context),
            now,
        )? {
            PolicyDecision::Denied(rule) => Some(rule),
            _ => None,
        }
    }

    /// Returns the first deny rule that covers one of `screening.paths`, with that path. If there
    /// are no paths, returns the rule that denies the whole tool.
    pub(crate) fn find_denied_path(
        &self,
        call: &ValidatedCall,
        screening: &Screening,
        now: EpochMillis,
    ) -> Option<(Rule, Option<String>)> {
        if screening.paths.is_empty() {
            return Some((self.find_deny_rule(call, now)?, None));
        }
        let mut accessed_paths = AccessedPaths::new(call, &self.path_context);
        screening.paths.iter().for_each(|path| accessed_paths.add_definite_path(path));
        let is_read = screening.access == FileAccess::Read;
        self.rules.iter().filter(|rule| rule.is_active(RuleAction::Deny, now)).find_map(|rule| {
            let path = rule.find_covered_path(call, &accessed_paths, is_read)?;
            Some((rule.rule.clone(), Some(path.clone())))
        })
    }

    pub(crate) fn has_path_denials(&self, call: &ValidatedCall, now: EpochMillis) -> bool {
        self.rules
            .iter()
            .any(|rule| rule.is_active(RuleAction::Deny, now) && rule.is_path_rule_for(call))
    }

    /// Evaluates a call with `candidate_rules` as additional allow rules.
    pub(crate) fn evaluate_with_candidates(
        &self,
        candidate_rules: &[CompiledRule],
        call: &ValidatedCall,
        context: &EvaluationContext,
    ) -> PolicyEvaluation {
        let EvaluationContext { mount, skip_checks, now } = context;
        let accessed_paths = AccessedPaths::new(call, &self.path_context);
        let protected_path = accessed_paths.find_protected_path().map(str::to_owned);
        // `bashAllow` is part of the command check, over which a mount takes precedence.
        let prefix_rules = self.prefix_rules.iter().filter(|_| mount.is_none());
        let allow_rules: Vec<_> = (self.rules.iter().chain(candidate_rules).chain(prefix_rules))
            .filter(|rule| {
                rule.is_active(RuleAction::Allow, *now)
                    && rule.is_within_scope(call, &accessed_paths)
            })
            .collect();
        let commands = call.line.iter().flat_map(|line| &line.commands);
        let command_rules: Vec<_> = commands
            .map(|command| allow_rules.iter().copied().find(|rule| rule.allows_command(command)))
            .collect();

        let find_allow_decision = || {
            evaluate_allow_rules(call, &accessed_paths, &allow_rules, &command_rules)
                .filter(|_| protected_path.is_none())
        };
        let decision = self
            .evaluate_restrictions(call, &accessed_paths, *now)
            .or_else(find_allow_decision)
            .unwrap_or_else(|| {
                let should_check = self.is_check_enabled(call) && !skip_checks;
                match self.profile {
                    _ if mount.is_some() => PolicyDecision::Mount,
                    Profile::Standalone => PolicyDecision::NoRule,
                    Profile::Dsh
                        if should_check
                            && self.meets_review_threshold(call, protected_path.is_some()) =>
                    {
                        PolicyDecision::Check
                    }
                    // A resubmitted edit may now be under the threshold, but the reviewer has a draft for it.
                    Profile::Dsh if call.call().replaces.is_some() => PolicyDecision::Check,
                    Profile::Dsh => PolicyDecision::Unmatched,
                }
            });
        PolicyEvaluation {
            decision,
            covered_commands: command_rules.iter().map(Option::is_some).collect(),
            protected_path,
        }
    }

    fn evaluate_restrictions(
        &self,
        call: &ValidatedCall,
        accessed_paths: &AccessedPaths,
        now: EpochMillis,
    ) -> Option<PolicyDecision> {
        let find_strongest_match = |action| {
            let rules = self.rules.iter().filter(|rule| rule.is_active(action, now));
            let matches =
                rules.map(|rule| (rule.match_restriction(call, accessed_paths), &rule.rule));
            matches
                .filter(|(certainty, _)| *certainty > MatchCertainty::None)
                .max_by_key(|(certainty, _)| *certainty)
        };
        match (find_strongest_match(RuleAction::Deny), find_strongest_match(RuleAction::Ask)) {
            (Some((MatchCertainty::Definite, rule)), _) => {
                Some(PolicyDecision::Denied(rule.clone()))
            }
            (_, Some((MatchCertainty::Definite, rule))) => {
                Some(PolicyDecision::AskRule(rule.clone()))
            }
            (deny_match, ask_match) => {
                deny_match.or(ask_match).map(|(_, rule)| PolicyDecision::MightMatch(rule.clone()))
            }
        }
    }

    fn meets_review_threshold(&self, call: &ValidatedCall, is_protected: bool) -> bool {
        let config = &self.config;
        let meets_edit_threshold = |file: &FileChange| {
            let is_included = match file.get_operation() {
                Operation::Create => config.edit_include_create,
                Operation::Delete => config.edit_include_delete,
                Operation::Modify => true,
            };
            is_included
                && (config.edit_min_diff_lines == 0
                    || count_changed_lines(file) >= config.edit_min_diff_lines)
        };
        let is_reviewable = |file: &FileChange| {
            let is_exact = file.no_preview.is_none() && file.exact;
            !is_exact || file.before != file.after && (is_protected || meets_edit_threshold(file))
        };
        match &call.call().action {
            Some(Action::Files(files)) => files.iter().any(is_reviewable),
            Some(Action::Command(command)) => !command.line.trim().is_empty(),
            Some(Action::Plan(_)) | None => true,
        }
    }
}

fn count_changed_lines(file: &FileChange) -> usize {
    let [old_content, new_content] =
        [&file.before, &file.after].map(|text| text.as_deref().unwrap_or_default());
    let diff = LineDiff::new(old_content, new_content);
    // `LineDiff` ignores line endings and the byte order mark, but the lines that they affect also change.
    let normalized_line_count = diff.find_ending_change().map_or(0, |change| change.line_count)
        + usize::from(diff.has_bom_change());
    diff.count_insertions() + diff.count_deletions() + 2 * normalized_line_count
}

fn evaluate_allow_rules(
    call: &ValidatedCall,
    accessed_paths: &AccessedPaths,
    allow_rules: &[&CompiledRule],
    command_rules: &[Option<&CompiledRule>],
) -> Option<PolicyDecision> {
    let find_whole_call_rule =
        || allow_rules.iter().find(|rule| rule.allows_whole_call()).map(|rule| vec![*rule]);
    let part_rules: Option<Vec<&CompiledRule>> = match (&call.call().action, &call.line) {
        _ if call.requires_manual_approval() => return None,
        (Some(Action::Files(files)), _) => files
            .iter()
            .map(|file| {
                allow_rules
                    .iter()
                    .copied()
                    .find(|rule| rule.allows_file(&file.resolved_path, accessed_paths))
            })
            .collect(),
        (_, Some(line)) if line.is_plain() && !command_rules.is_empty() => {
            command_rules.iter().copied().collect()
        }
        _ => None,
    };
    let mut rules: Vec<Rule> = Vec::new();
    for compiled_rule in part_rules.or_else(find_whole_call_rule)? {
        if !rules.contains(&compiled_rule.rule) {
            rules.push(compiled_rule.rule.clone());
        }
    }
    Some(PolicyDecision::Allowed(rules))
}

impl fmt::Display for PolicyDecision {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Denied(rule) => write!(formatter, "is refused, by the rule: {rule}"),
            Self::AskRule(rule) => write!(formatter, "asks, by the rule: {rule}"),
            Self::MightMatch(rule) => {
                write!(formatter, "asks, since this rule might apply: {rule}")
            }
            Self::Allowed(rules) => {
                let rules: Vec<_> = rules.iter().map(Rule::to_string).collect();
                write!(formatter, "passes, by: {}", rules.join("; "))
            }
            Self::Mount => formatter
                .write_str("asks, since a mount protects the tool and no rule allows the call"),
            Self::Check => formatter.write_str("asks, by the edit, command or plan check"),
            Self::NoRule => formatter.write_str("asks, since no rule allows it"),
            Self::Unmatched => {
                formatter.write_str("is delegated to DSH, since no rule, mount or check matches it")
            }
        }
    }
}
