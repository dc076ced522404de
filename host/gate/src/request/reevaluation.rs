//! Evaluates the rules again for a pending request, from a copy of its action without file contents.

use super::PendingRequest;
use crate::policy::{EvaluationContext, Policy, PolicyDecision};
use crate::rules::{CompiledRule, RuleError};
use crate::validated_call::ValidatedCall;
use hitl_protocol::{
    Action, Call, Command, EpochMillis, Field, FileChange, Plan, RequestBody, Rule,
};

/// Returns `action` without the contents of its files or its plan.
pub(super) fn strip_contents(action: &Action) -> Action {
    match action {
        Action::Command(command) => Action::Command(command.clone()),
        Action::Files(files) => Action::Files(
            (files.iter())
                .map(|file| FileChange {
                    no_preview: file.no_preview,
                    ..create_change(&file.path, &file.resolved_path)
                })
                .collect(),
        ),
        Action::Plan(plan) => Action::Plan(Plan { path: plan.path.clone(), text: String::new() }),
    }
}

fn create_change(path: &str, resolved_path: &str) -> FileChange {
    FileChange { path: path.into(), resolved_path: resolved_path.into(), ..FileChange::default() }
}

/// Returns the approximate size of the text in a stripped `action`.
pub(super) fn count_bytes(action: &Action) -> usize {
    match action {
        Action::Command(command) => command.line.len(),
        Action::Files(files) => {
            files.iter().map(|file| file.path.len() + file.resolved_path.len()).sum()
        }
        Action::Plan(plan) => plan.path.len(),
    }
}

impl Policy {
    /// Returns whether `pending_request` would be allowed if `candidate_rules` were saved.
    pub fn would_allow_request(
        &self,
        pending_request: &PendingRequest,
        candidate_rules: Vec<Rule>,
        context: &EvaluationContext,
    ) -> Result<bool, RuleError> {
        let candidate_rules =
            candidate_rules.into_iter().map(CompiledRule::new).collect::<Result<Vec<_>, _>>()?;
        let evaluation = self.evaluate_with_candidates(
            &candidate_rules,
            &pending_request.rebuild_call(),
            context,
        );
        Ok(matches!(evaluation.decision, PolicyDecision::Allowed(_)))
    }

    /// Returns the deny rule that matches `pending_request` at `now`, if any.
    pub fn find_denial(&self, pending_request: &PendingRequest, now: EpochMillis) -> Option<Rule> {
        self.find_deny_rule(&pending_request.rebuild_call(), now)
    }
}

impl PendingRequest {
    /// Rebuilds the call for evaluation, without file contents.
    fn rebuild_call(&self) -> ValidatedCall {
        let request = &self.request;
        ValidatedCall::new_unchecked(Call {
            session_id: request.session_id.clone(),
            tool_name: request.tool_name.clone(),
            cwd: request.cwd.clone(),
            arguments: self.arguments.clone().unwrap_or_default(),
            action: self.stripped_action.clone().or_else(|| self.recover_action()),
            ..Call::default()
        })
    }

    /// Derives the action from the request's fields, for a request that was restored from the store.
    fn recover_action(&self) -> Option<Action> {
        match &self.request.body {
            RequestBody::Command(report) => {
                let line = self.request.find_field(&report.param)?.get_text()?.into();
                Some(Action::Command(Command { line, ..self.command.clone()? }))
            }
            RequestBody::Edit => Some(Action::Files(recover_file_changes(&self.request.fields))),
            RequestBody::Call | RequestBody::Plan(_) => None,
        }
    }
}

fn recover_file_changes(fields: &[Field]) -> Vec<FileChange> {
    let mut changes = Vec::new();
    for field in fields {
        let Some((file, path)) = field.file.as_ref().zip(field.get_diff_path()) else { continue };
        let change = create_change(path, file.resolved_path.as_deref().unwrap_or(path));
        changes.push(FileChange { no_preview: file.no_preview, ..change });
        changes.extend(
            file.rename.iter().map(|rename| create_change(&rename.from, &rename.resolved_from)),
        );
    }
    changes
}
