//! Compiles rules, matches them against calls, and suggests new ones.

mod accessed_paths;
mod commands;
mod error;
mod globs;
mod interpretations;
mod paths;
mod safe_options;
mod suggest;

pub(crate) use accessed_paths::AccessedPaths;
pub use error::RuleError;
pub use paths::{AgentPath, PathContext};
pub use safe_options::{has_read_only_command, list_read_only_commands};
pub(crate) use suggest::{executes_stdin, suggest_rules};

use crate::shell::{CommandLine, SimpleCommand};
use crate::{arguments::Arguments, tool_pattern::matches_tool_name, validated_call::ValidatedCall};
use commands::CommandPattern;
use globs::PathPattern;
use hitl_protocol::{EpochMillis, Rule, RuleAction};

/// A validated rule with its compiled pattern.
pub(crate) struct CompiledRule {
    pub rule: Rule,
    pub expires_at: Option<EpochMillis>,
    subject: RulePattern,
}

enum RulePattern {
    WholeCall,
    Command(CommandPattern),
    Path(PathPattern),
}

/// The certainty with which a deny or ask rule matches a call, in increasing order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MatchCertainty {
    None,
    /// The call cannot be analyzed precisely enough to exclude a match.
    Possible,
    Definite,
}

pub fn validate_rule(rule: &Rule) -> Result<(), RuleError> {
    compile_subject(rule).map(drop)
}

/// Validates every condition of `rule`, and compiles its `command` or `path`.
fn compile_subject(rule: &Rule) -> Result<RulePattern, RuleError> {
    let tool_patterns = rule.tool.as_ref().map(|patterns| patterns.as_slice());
    if tool_patterns
        .is_some_and(|patterns| patterns.is_empty() || patterns.iter().any(String::is_empty))
    {
        return Err(RuleError::EmptyTool);
    }
    if let Some(project) = rule.project.as_ref().filter(|project| !paths::is_absolute(project)) {
        return Err(RuleError::RelativeProject { project: project.clone() });
    }
    match (&rule.command, &rule.path) {
        (Some(_), Some(_)) => Err(RuleError::CommandAndPath),
        (Some(command), None) => CommandPattern::new(command, rule.exact).map(RulePattern::Command),
        _ if rule.exact => Err(RuleError::ExactWithoutCommand),
        (None, Some(glob)) => PathPattern::new(glob, rule).map(RulePattern::Path),
        (None, None) if tool_patterns.is_some() => Ok(RulePattern::WholeCall),
        (None, None) => Err(RuleError::MissingCondition),
    }
}

impl CompiledRule {
    pub fn new(rule: Rule) -> Result<Self, RuleError> {
        Ok(Self { subject: compile_subject(&rule)?, rule, expires_at: None })
    }

    /// Returns whether the rule has `action` and has not expired at `now`.
    pub fn is_active(&self, action: RuleAction, now: EpochMillis) -> bool {
        self.rule.action == action && self.expires_at.is_none_or(|expires_at| now < expires_at)
    }

    pub fn matches_tool(&self, tool_name: &str) -> bool {
        let tool_patterns = self.rule.tool.as_ref();
        tool_patterns.is_none_or(|tool_patterns| {
            tool_patterns.as_slice().iter().any(|pattern| matches_tool_name(pattern, tool_name))
        })
    }

    fn matches_tool_and_session(&self, call: &ValidatedCall) -> bool {
        self.matches_tool(&call.call().tool_name)
            && self.rule.session.as_ref().is_none_or(|session| *session == call.call().session_id)
    }

    /// Returns whether the call may satisfy the `tool`, `session` and `project` of a deny or ask rule.
    fn may_apply(&self, call: &ValidatedCall, accessed_paths: &AccessedPaths) -> bool {
        let project = self.rule.project.as_deref();
        self.matches_tool_and_session(call)
            && project.is_none_or(|project| accessed_paths.may_access_project(project))
    }

    pub fn is_path_rule_for(&self, call: &ValidatedCall) -> bool {
        matches!(self.subject, RulePattern::Path(_)) && self.matches_tool_and_session(call)
    }

    /// Returns the first path that the call is certain to access and this deny rule covers.
    ///
    /// Reading a directory accesses its contents, so with `is_read`, `keys/**` covers `keys`.
    pub fn find_covered_path<'a>(
        &self,
        call: &ValidatedCall,
        accessed_paths: &'a AccessedPaths,
        is_read: bool,
    ) -> Option<&'a String> {
        let mut paths = accessed_paths.definite_paths.iter();
        match &self.subject {
            _ if !self.may_apply(call, accessed_paths) => None,
            RulePattern::WholeCall => paths.next(),
            RulePattern::Command(_) => None,
            RulePattern::Path(pattern) => {
                let covers_path = pattern.create_matcher(accessed_paths);
                paths.find(|path| covers_path(path) || is_read && covers_path(&format!("{path}/")))
            }
        }
    }

    /// Matches a deny or ask rule, which applies to every call that it cannot exclude.
    pub fn match_restriction(
        &self,
        call: &ValidatedCall,
        accessed_paths: &AccessedPaths,
    ) -> MatchCertainty {
        if !self.may_apply(call, accessed_paths) {
            return MatchCertainty::None;
        }
        match (&self.subject, &call.line) {
            (RulePattern::WholeCall, _) => MatchCertainty::Definite,
            (RulePattern::Command(pattern), Some(line)) => pattern.match_line(line),
            // No adapter recognizes this tool, but a `command` or `cmd` argument may be a command line.
            (RulePattern::Command(pattern), None) if call.call().action.is_none() => {
                let arguments = Arguments::parse(&call.call().arguments);
                let lines =
                    ["command", "cmd"].into_iter().filter_map(|name| arguments.get_string(name));
                let best_match =
                    lines.map(|text| pattern.match_line(&CommandLine::parse(&text, "bash"))).max();
                best_match.unwrap_or(MatchCertainty::None).min(MatchCertainty::Possible)
            }
            (RulePattern::Command(_), None) => MatchCertainty::None,
            (RulePattern::Path(pattern), _) => pattern.match_paths(accessed_paths),
        }
    }

    /// Returns whether the call definitely satisfies the `tool`, `session` and `project` of an allow rule.
    pub fn is_within_scope(&self, call: &ValidatedCall, accessed_paths: &AccessedPaths) -> bool {
        let project = self.rule.project.as_deref();
        self.matches_tool_and_session(call)
            && project.is_none_or(|project| accessed_paths.is_confined_to(project))
    }

    pub fn allows_whole_call(&self) -> bool {
        matches!(self.subject, RulePattern::WholeCall)
    }

    pub fn allows_command(&self, command: &SimpleCommand) -> bool {
        matches!(&self.subject, RulePattern::Command(pattern) if pattern.allows_command(command))
    }

    pub fn allows_file(&self, resolved_path: &str, accessed_paths: &AccessedPaths) -> bool {
        matches!(&self.subject, RulePattern::Path(pattern) if pattern.allows_path(resolved_path, accessed_paths))
    }
}
