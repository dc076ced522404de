//! Submits one tool call to the host, and converts the verdict to DSH's decision.

use crate::approval::report_void;
use crate::bridge::{ApprovedCall, CallDecision, CallInput, JsRequest, RefusalInfo};
use crate::{deny, fallback, intent::parse_intent, plan::writes_own_plan};
use crate::{error::JobError, executor::JsChannel, node_runtime::log_warning};
use futures_util::future::{self, Either};
use hitl_agents::reader::FileDigests;
use hitl_agents::review::{CallSubject, Submitter};
use hitl_agents::{Edit, FileSnapshot, Intent};
use hitl_api::{Host, Submission, SubmitResult};
use hitl_gate::config::Mount;
use hitl_gate::message::{render_approval, render_refusal};
use hitl_gate::{
    Approval, ComputeError, ComputedValues, Refusal, RefusalReason, ValidatedCall, Verdict,
    WithdrawnBy,
};
use hitl_protocol::{Action, Call, Outcome, RequestId};
use std::{cell::Cell, pin::pin, sync::Arc};

/// The decision on a call that the gate does not review.
const PASS_THROUGH: CallDecision = CallDecision::Run { note: None, approval: None };

pub async fn review_call(host: &Host, input: CallInput, channel: &JsChannel) -> CallDecision {
    let tool_name = input.tool_name.clone();
    let approved_id = Cell::new(None::<RequestId>);
    let abort = channel.send_request(JsRequest::WaitForAbort, ());
    // Dropping `review` withdraws its request.
    let review = run_review(host, input, channel, &approved_id);
    match future::select(pin!(abort), pin!(review)).await {
        Either::Left(_) => {
            let refusal =
                Refusal::new(None, &tool_name, RefusalReason::Withdrawn(WithdrawnBy::Client));
            if let Some(id) = approved_id.take() {
                report_void(host, &id, Some(&render_refusal(&refusal)));
            }
            refusal.into()
        }
        Either::Right((result, _)) => {
            result.unwrap_or_else(|error| Refusal::new_unavailable(None, &tool_name, error).into())
        }
    }
}

async fn run_review(
    host: &Host,
    CallInput { tool_name, call_json, predicate_results }: CallInput,
    channel: &JsChannel,
    approved_id: &Cell<Option<RequestId>>,
) -> Result<CallDecision, JobError> {
    let mount = host
        .with_mounts(|mounts| mounts.find_matching_mount(&tool_name, &predicate_results))
        .map_err(|_| JobError::MountsChanged)?;
    let policy = host.get_policy()?;
    let context = channel.send_request(JsRequest::GetSessionContext, ()).await?;
    let is_restricted = policy.has_restriction_for(&tool_name);
    if context.is_approval_disabled() && mount.is_none() && !is_restricted {
        return Ok(PASS_THROUGH);
    }

    let mut call = ValidatedCall::parse_unvalidated(call_json.as_bytes())?;
    drop(call_json);
    (call.cwd, call.schema) = (context.cwd.clone(), context.tool_schema.clone());
    let arguments = ValidatedCall::parse_arguments(&call)?;
    let mut skip_checks = context.is_approval_disabled();
    // If only a mount applies, a call that is certain to fail is reviewed without a preview.
    let refuses_on_preview_error = is_restricted || policy.is_edit_check_enabled(&tool_name);
    let edit = match parse_intent(&tool_name, &arguments, &context, host.config()) {
        Ok(Intent::Edit(edit)) => Some(edit),
        Ok(Intent::Command(command)) => {
            skip_checks |= context.is_escalation(&arguments);
            call.action = Some(Action::Command(command));
            None
        }
        Err(error) if refuses_on_preview_error => {
            return Ok(Refusal::new_would_fail(&tool_name, error).into());
        }
        Ok(Intent::Other) | Err(_) => None,
    };
    if edit.is_none()
        && is_restricted
        && let Some(denial) = deny::screen_read(host, channel, &call, &arguments).await?
    {
        return Ok(build_decision(Ok(denial), tool_name, None));
    }
    drop(arguments);

    let can_fall_back = !context.is_subagent && !context.is_approval_disabled();
    let submitter = CallSubmitter { host, channel, mount, can_fall_back, skip_checks, approved_id };
    let Some(edit) = edit.as_deref() else {
        return Ok(build_decision(submitter.submit_call(call, false).await, tool_name, None));
    };
    let mut submitter = EditSubmitter {
        inner: submitter,
        call: &call,
        edit,
        is_restricted,
        writes_own_plan: false,
        file_digests: None,
    };
    let subject = CallSubject {
        reader: channel,
        call: &call,
        edit: Some(edit),
        adapter: None,
        refuses_on_preview_error,
    };
    let result = subject.review(&mut submitter).await;
    Ok(build_decision(result, tool_name, submitter.file_digests))
}

/// Converts the result of a review. `file_digests` are those of an edit's last preview.
fn build_decision(
    result: Result<Verdict, SubmitError>,
    tool_name: String,
    file_digests: Option<FileDigests>,
) -> CallDecision {
    match result {
        Ok(Verdict::Allow(approval)) => {
            let note = render_approval(&approval);
            // A rule's approval does not depend on a preview, so it is never voided.
            let is_tracked = approval.get_outcome() != Outcome::Rule;
            let approved_call = ApprovedCall { approval: Some(approval), tool_name, file_digests };
            CallDecision::Run { note, approval: is_tracked.then_some(approved_call) }
        }
        Ok(Verdict::Deny(refusal)) => refusal.into(),
        Err(SubmitError::InvalidCall(refusal)) => (*refusal).into(),
        Err(SubmitError::Unmatched) => PASS_THROUGH,
        Err(SubmitError::NoReviewer { prompt }) => {
            let is_edit = file_digests.is_some();
            let approved_call = ApprovedCall { approval: None, tool_name, file_digests };
            CallDecision::Ask { reason: prompt, approval: is_edit.then_some(approved_call) }
        }
    }
}

impl From<Refusal> for CallDecision {
    fn from(refusal: Refusal) -> Self {
        let code = refusal.get_code();
        let info = RefusalInfo { code: code.as_str(), name: code.get_error_name() };
        Self::Deny { reason: render_refusal(&refusal), info }
    }
}

/// Why the host returned no verdict. The model reads the message if it voids a stale approval.
#[derive(Debug, thiserror::Error)]
enum SubmitError {
    /// No mount, rule or check applies to the call.
    #[error("the gate no longer reviews it")]
    Unmatched,
    /// DSH shows `prompt` in its own approval channel instead.
    #[error("the gate no longer reviews it")]
    NoReviewer { prompt: String },
    #[error("{}", render_refusal(.0).trim_end_matches('.'))]
    InvalidCall(Box<Refusal>),
}

struct CallSubmitter<'a> {
    host: &'a Host,
    channel: &'a JsChannel,
    mount: Option<Arc<Mount>>,
    can_fall_back: bool,
    skip_checks: bool,
    /// The last approved request, which is voided if the turn aborts while its files are rechecked.
    approved_id: &'a Cell<Option<RequestId>>,
}

impl CallSubmitter<'_> {
    /// Submits `call`, and waits for its verdict.
    async fn submit_call(&self, call: Call, writes_own_plan: bool) -> Result<Verdict, SubmitError> {
        let tool_name = call.tool_name.clone();
        let call = ValidatedCall::new(call).map_err(|error| {
            SubmitError::InvalidCall(Refusal::new_unavailable(None, &tool_name, error).into())
        })?;
        let submission = Submission {
            call,
            mount: self.mount.clone(),
            computed: self.compute_fields(&tool_name).await,
            skip_checks: self.skip_checks || writes_own_plan,
            can_fall_back: self.can_fall_back,
        };
        match self.host.submit_call(submission) {
            SubmitResult::Unmatched => Err(SubmitError::Unmatched),
            SubmitResult::Unwatched(request) => {
                Err(SubmitError::NoReviewer { prompt: fallback::render_plain_text(&request) })
            }
            SubmitResult::Settled(verdict) => Ok(verdict),
            SubmitResult::Pending(verdict_future) => {
                let verdict = verdict_future.await;
                self.approved_id.set(verdict.as_approval().map(|approval| approval.id.clone()));
                Ok(verdict)
            }
        }
    }

    /// Calls the mount's functions concurrently, each with the mount's `resolveTimeoutMs`.
    async fn compute_fields(&self, tool_name: &str) -> ComputedValues {
        let Some(mount) = &self.mount else { return ComputedValues::new() };
        let timeout_ms = mount.get_resolve_timeout_ms();
        let results = mount.list_computed_handles().into_iter().map(async |handle| {
            let value = self.channel.send_request(JsRequest::ComputeField, handle);
            let timer = self.channel.send_request(JsRequest::Sleep, timeout_ms);
            let result = match future::select(pin!(value), pin!(timer)).await {
                Either::Left((result, _)) => {
                    result.map_err(|error| ComputeError::Failed { message: error.to_string() })
                }
                Either::Right(_) => Err(ComputeError::Timeout { timeout_ms }),
            };
            if let Err(error) = &result {
                log_warning(&format!("a field of \"{tool_name}\" failed: {error}"));
            }
            (handle, result)
        });
        future::join_all(results).await.into_iter().collect()
    }
}

/// Submits each round of an edit's review.
struct EditSubmitter<'a> {
    inner: CallSubmitter<'a>,
    call: &'a Call,
    edit: &'a dyn Edit,
    /// True if a deny or ask rule applied to the tool when the call arrived.
    is_restricted: bool,
    /// Set in each round, as is `file_digests`.
    writes_own_plan: bool,
    file_digests: Option<FileDigests>,
}

impl Submitter for EditSubmitter<'_> {
    type Error = SubmitError;

    async fn begin_round(&mut self, snapshots: &[FileSnapshot], _: Option<&Approval>) {
        let CallSubmitter { host, channel, skip_checks, .. } = self.inner;
        let cwd = self.call.cwd.as_deref();
        self.file_digests = Some(FileDigests::new(&self.edit.list_paths(), cwd, snapshots));
        self.writes_own_plan = !skip_checks && writes_own_plan(host, channel, snapshots, cwd).await;
    }

    async fn screen_paths(
        &mut self,
        is_resubmission: bool,
    ) -> Result<Option<Verdict>, SubmitError> {
        if !self.is_restricted && !is_resubmission {
            return Ok(None);
        }
        let result = deny::screen_edit(self.inner.host, self.inner.channel, self.call, self.edit);
        Ok(result.await.unwrap_or_else(|error| {
            Some(Refusal::new_unavailable(None, &self.call.tool_name, error).into())
        }))
    }

    async fn submit_call(
        &mut self,
        call: Call,
        _: Option<&Approval>,
    ) -> Result<Verdict, SubmitError> {
        self.inner.submit_call(call, self.writes_own_plan).await
    }

    fn report_void(&self, id: &RequestId, refusal: &Refusal) {
        report_void(self.inner.host, id, Some(&render_refusal(refusal)));
    }
}
