//! The result of a request: the verdict for its client, and the record for the log.

use crate::decision::{DecisionError, build_edited_arguments, validate_edits};
use crate::review::{CallReview, EditStatus, Review, format_diff};
use crate::verdict::{Approval, ApprovalReason, Refusal, RefusalReason, Verdict, WithdrawnBy};
use crate::{language::Language, message, plan, policy::Policy, request::PendingRequest, secrets};
use hitl_protocol::{
    CallResult, Decision, DecisionKind, EpochMillis, Field, FileText, LogDetail, LogEntry,
    ModifyMode, RefusalCode, Render, Request, RequestBody, RequestId, Rule, TimeoutAction,
};
use serde_json::value::RawValue;
use std::{fmt::Display, sync::Arc};

#[derive(Debug)]
pub struct Settlement {
    pub verdict: Verdict,
    pub result: CallResult,
    pub decision: Option<Decision>,
    /// The rules that allowed or denied the call.
    pub rules: Vec<Rule>,
}

impl Settlement {
    fn new(verdict: impl Into<Verdict>, result: CallResult) -> Self {
        Self { verdict: verdict.into(), result, decision: None, rules: Vec::new() }
    }

    fn new_approved(request: &Request, reason: ApprovalReason) -> Self {
        Self::new(Approval::new(request.id.clone(), reason), CallResult::Approved)
    }

    fn new_unanswered(request: &Request, reason: RefusalReason) -> Self {
        Self::new(create_refusal(request, reason), CallResult::Unanswered)
    }

    pub(crate) fn new_denied(request: &Request, rule: Rule, reason: RefusalReason) -> Self {
        Self {
            rules: vec![rule],
            ..Self::new(create_refusal(request, reason), CallResult::Rejected)
        }
    }

    pub fn new_unavailable(request: &Request, cause: impl Display) -> Self {
        Self::new_unanswered(request, RefusalReason::Unavailable { cause: cause.to_string() })
    }

    pub fn new_withdrawn(request: &Request, withdrawn_by: WithdrawnBy) -> Self {
        Self::new_unanswered(request, RefusalReason::Withdrawn(withdrawn_by))
    }

    pub fn from_allow_rules(request: &Request, rules: Vec<Rule>) -> Self {
        Self { rules, ..Self::new_approved(request, ApprovalReason::Rule) }
    }

    pub fn from_deny_rule(request: &Request, rule: Rule) -> Self {
        let reason = RefusalReason::Denied { rule: Box::new(rule.clone()) };
        Self::new_denied(request, rule, reason)
    }

    /// Settles `pending_request` at the end of its own countdown.
    pub fn from_countdown(pending_request: &PendingRequest, action: TimeoutAction) -> Self {
        let seconds = pending_request.countdown.map_or(0, |spec| spec.seconds.get());
        Self::from_timeout(&pending_request.request, seconds, action)
    }

    /// Settles `request` after `seconds` without a decision.
    pub fn from_timeout(request: &Request, seconds: u64, action: TimeoutAction) -> Self {
        let should_notify = match action {
            TimeoutAction::Approve => return Self::new_approved(request, ApprovalReason::Timeout),
            TimeoutAction::Reject => false,
            TimeoutAction::Notify => true,
        };
        Self::new_unanswered(request, RefusalReason::Timeout { seconds, should_notify })
    }

    /// Validates and applies `decision`, which must be the result of [`crate::normalize_decision`].
    pub fn from_decision(
        pending_request: &PendingRequest,
        decision: Decision,
        policy: &Policy,
        now: EpochMillis,
        language: Language,
    ) -> Result<Self, DecisionError> {
        let request = &pending_request.request;
        validate_edits(request, &decision)?;
        let (verdict, result) = match &request.body {
            RequestBody::Plan(plan) => {
                plan::resolve_decision(request, plan, &decision, language, policy.profile)
            }
            RequestBody::Call | RequestBody::Command(_) | RequestBody::Edit => {
                let arguments =
                    build_edited_arguments(pending_request, &decision.fields, policy, now)?;
                resolve_call_decision(request, &decision, arguments)
            }
        };
        Ok(Self { decision: Some(decision), ..Self::new(verdict, result) })
    }

    /// Returns the id of the settled request.
    ///
    /// # Panics
    ///
    /// If `verdict` has been replaced by a refusal with no id.
    pub fn get_request_id(&self) -> &RequestId {
        self.verdict.get_id().expect("every constructor copies the request's id to the verdict")
    }

    pub fn build_log_entry(&self, request: &Request, now: EpochMillis) -> LogEntry {
        let summary = secrets::summarize_request(request);
        LogEntry {
            seq: 0,
            id: summary.id,
            session_id: summary.session_id,
            agent: summary.agent,
            tool_name: summary.tool_name,
            kind: summary.kind,
            headline: summary.headline,
            created_at: summary.created_at,
            settled_at: now,
            outcome: self.verdict.get_outcome(),
            result: self.result,
            rules: self.rules.iter().map(Rule::to_string).collect(),
            void: false,
        }
    }

    /// Builds the log's copy of the request and the decision. It keeps a file's changed hunks if
    /// the call runs, only the changed lines if it does not, and no line if a rule denies it.
    pub fn build_log_detail(&self, request: &Request) -> LogDetail {
        let format_log_diff = |old_text: &str, new_text: &str| match self.verdict.get_refusal_code()
        {
            Some(RefusalCode::Denied) => String::new(),
            _ => format_diff(old_text, new_text, self.verdict.is_allowed()),
        };
        let mut decision = self.decision.clone();
        for file in decision.iter_mut().flat_map(|decision| &mut decision.files) {
            let old_text = request.find_file_preview(&file.path).map_or("", |diff| &diff.old_text);
            file.text = format_log_diff(old_text, &file.text);
        }
        let mut request = request.clone();
        request.suggested_rules.clear();
        match &mut request.body {
            RequestBody::Edit => {
                request
                    .fields
                    .iter_mut()
                    .for_each(|field| replace_preview_with_diff(field, &format_log_diff));
            }
            // Each earlier version has its own log entry.
            RequestBody::Plan(plan) => plan.earlier_versions.clear(),
            RequestBody::Call | RequestBody::Command(_) => {}
        }
        LogDetail { request, decision, message: message::render_verdict(&self.verdict) }
    }
}

fn create_refusal(request: &Request, reason: RefusalReason) -> Refusal {
    Refusal::new(Some(request.id.clone()), &request.tool_name, reason)
}

/// Returns the verdict and the log result of a decision on a call, a command or an edit.
fn resolve_call_decision(
    request: &Request,
    decision: &Decision,
    arguments: Option<Box<RawValue>>,
) -> (Verdict, CallResult) {
    let build_refusal = |create_reason: fn(Arc<CallReview>) -> RefusalReason| {
        let review = Arc::new(CallReview::new(request, decision, false));
        Verdict::Deny(create_refusal(request, create_reason(review)))
    };
    let build_approval = |edit_status| {
        let is_empty = edit_status == EditStatus::Unedited
            && decision.note.is_none()
            && decision.comments.is_empty();
        let review = match is_empty {
            true => Review::Empty,
            false => Review::Call {
                edit_status,
                review: Arc::new(CallReview::new(request, decision, true)),
            },
        };
        Approval::new(request.id.clone(), ApprovalReason::Reviewer(review))
    };
    match (decision.kind, request.modify) {
        (DecisionKind::Approve, _) => {
            (build_approval(EditStatus::Unedited).into(), CallResult::Approved)
        }
        (DecisionKind::Reject, _) => (build_refusal(RefusalReason::Rejected), CallResult::Rejected),
        _ if drops_every_change(request, decision) => {
            (build_refusal(RefusalReason::Rejected), CallResult::Rejected)
        }
        (_, ModifyMode::RunEdited) => {
            let files = decision.files.clone();
            (
                Approval { arguments, files, ..build_approval(EditStatus::Applied) }.into(),
                CallResult::Edited,
            )
        }
        // Hunks that the reviewer dropped must not be written, regardless of the mount's mode.
        (_, ModifyMode::AllowAndInform) if decision.files.is_empty() => {
            (build_approval(EditStatus::NotApplied).into(), CallResult::Approved)
        }
        _ => (build_refusal(RefusalReason::Revised), CallResult::Revised),
    }
}

/// Returns whether `decision` leaves every file of an edit unchanged, which is equivalent to a rejection.
fn drops_every_change(request: &Request, decision: &Decision) -> bool {
    let is_unchanged = |file: &&FileText| {
        request.find_rename_source(&file.path).is_none()
            && request.find_file_preview(&file.path).is_some_and(|diff| diff.old_text == file.text)
    };
    let file_count = request.fields.iter().filter(|field| field.file.is_some()).count();
    request.body == RequestBody::Edit
        && decision.files.iter().filter(is_unchanged).count() == file_count
}

/// Replaces the full texts of a file preview with their diff.
fn replace_preview_with_diff(field: &mut Field, format_diff: &dyn Fn(&str, &str) -> String) {
    if let Some(file) = &mut field.file
        && let Some(diff) = field.diff.take()
    {
        file.rejected_text = None;
        file.rename
            .iter_mut()
            .flat_map(|rename| &mut rename.overwritten_text)
            .for_each(String::clear);
        field.render = Render::Text;
        field.value = Some(format_diff(&diff.old_text, &diff.new_text));
    }
}
