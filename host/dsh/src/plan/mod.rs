//! Runs the review of the plan file that `exit_plan_mode` names. The review outlives the tool call.

mod mode;
mod question;

pub use mode::writes_own_plan;

use crate::bridge::{JsRequest, PlanInput, PlanSessionInfo, PlanStatus, PlanToolResult};
use crate::error::{JobError, PlanToolError, RequestError};
use crate::{approval::report_void, executor::JsChannel, files, node_runtime::log_warning};
use futures_util::future::{self, Either};
use hitl_agents::review::{PlanSubject, Submitter};
use hitl_agents::{FileSnapshot, plan::format_plan_name, plan::parse_plan};
use hitl_api::{Host, Submission, SubmitResult, VerdictFuture};
use hitl_gate::message::{self, Language};
use hitl_gate::{Approval, CallError, ComputedValues, Refusal, ValidatedCall, Verdict, VoidReason};
use hitl_protocol::{
    Action, Call, CallId, Outcome, Plan, PlanAction, PlanEnded, RefusalCode, RequestId, SessionId,
    normalize_markdown,
};
use serde_json::{json, value::to_raw_value};
use std::{convert::Infallible, pin::pin};

/// Returns `None` if `resolvePlanTool` has supplied the tool's result. The model gets an error as the tool's error.
pub async fn review_plan(
    host: &Host,
    PlanInput { session, call_id, path }: PlanInput,
    channel: &JsChannel,
) -> Result<Option<PlanToolResult>, JobError> {
    if !session.is_planning {
        return Err(PlanToolError::PlanModeOff.into());
    }
    let path = path.as_str().filter(|path| !path.trim().is_empty());
    let path = path.ok_or(PlanToolError::InvalidPath)?;
    let review =
        PlanReviewJob::new(host, channel, session.session_id, call_id, path.into()).await?;

    let subject = review.build_subject();
    let plan = subject.read_plan().await?;
    match review.submit_plan(subject.build_call(&plan))? {
        SubmitResult::Pending(verdict_future) => {
            let text = message::plan::get_pending_text(review.get_language()).into();
            let result = PlanToolResult { delivered: true, decision: PlanStatus::Pending, text };
            channel.send_request(JsRequest::ResolvePlanTool, result).await?;
            review.complete_review(verdict_future, plan).await?;
            Ok(None)
        }
        SubmitResult::Settled(verdict) => Err(PlanToolError::Settled(verdict.into()).into()),
        SubmitResult::Unwatched(_) | SubmitResult::Unmatched => {
            review.review_with_question(plan).await.map(Some)
        }
    }
}

/// Resumes the review that was pending in a session when DSH, the plugin or the agent stopped.
pub async fn resume_review(
    host: &Host,
    PlanSessionInfo { session_id, is_planning }: PlanSessionInfo,
    channel: &JsChannel,
) -> Result<(), JobError> {
    let Some((verdict_future, plan)) = host.resume_plan_review(&session_id)? else { return Ok(()) };
    if !is_planning {
        host.withdraw_call(verdict_future.id());
        return Ok(());
    }
    let review = PlanReviewJob::new(host, channel, session_id, None, plan.path.clone()).await?;
    Ok(review.complete_review(verdict_future, plan).await?)
}

struct PlanReviewJob<'a> {
    host: &'a Host,
    channel: &'a JsChannel,
    /// The call to submit in each round, without its action.
    call: Call,
    /// The plan's path as the agent gave it.
    path: String,
}

impl<'a> PlanReviewJob<'a> {
    async fn new(
        host: &'a Host,
        channel: &'a JsChannel,
        session_id: SessionId,
        call_id: Option<CallId>,
        path: String,
    ) -> Result<Self, RequestError> {
        let call = Call {
            session_id,
            tool_name: mode::TOOL_NAME.into(),
            arguments: to_raw_value(&json!({ "path": path })).expect("a `Value` is valid JSON"),
            call_id,
            cwd: Some(channel.send_request(JsRequest::GetWorkingDirectory, ()).await?),
            previewed_params: vec!["path".into()],
            ..Call::default()
        };
        Ok(Self { host, channel, call, path })
    }

    fn get_language(&self) -> Language {
        self.host.get_language(&self.call.session_id)
    }

    fn build_subject(
        &self,
    ) -> PlanSubject<'_, JsChannel, impl AsyncFn(&FileSnapshot) -> Result<Plan, PlanToolError>>
    {
        let parse = async |snapshot: &FileSnapshot| self.validate_plan(snapshot).await;
        PlanSubject { reader: self.channel, call: &self.call, path: &self.path, parse }
    }

    /// Returns the plan with its text normalized as in a request, so that it equals that of a resumed review.
    async fn validate_plan(&self, snapshot: &FileSnapshot) -> Result<Plan, PlanToolError> {
        let workspace = files::resolve_path(self.channel, ".", self.call.cwd.as_deref()).await;
        let workspace = workspace.as_deref().unwrap_or(".");
        let plan_directory = mode::resolve_plan_directory(self.host, self.channel, workspace).await;
        let contains_plan =
            |directory: &str| mode::strip_directory(&snapshot.resolved_path, directory).is_some();
        // A path that DSH cannot resolve is unchanged, and `parse_plan` reports it as unreadable.
        let is_resolved = mode::is_absolute(&snapshot.resolved_path);
        if is_resolved && !contains_plan(workspace) && !contains_plan(&plan_directory) {
            let plan_name = format_plan_name(&self.path, snapshot);
            return Err(PlanToolError::OutsideWorkspace { plan_name, plan_directory });
        }
        let plan = parse_plan(&self.path, snapshot)?;
        hitl_gate::plan::check_size(&plan, self.host.config())?;
        Ok(Plan { text: normalize_markdown(&plan.text), path: plan.path })
    }

    /// Submits `call`, and persists its review if it is pending.
    fn submit_plan(&self, call: Call) -> Result<SubmitResult, CallError> {
        let result = self.host.submit_call(Submission {
            can_fall_back: call.replaces.is_none(),
            call: ValidatedCall::new(call)?,
            mount: None,
            computed: ComputedValues::new(),
            skip_checks: false,
        });
        if let SubmitResult::Pending(verdict_future) = &result
            && let Err(error) = self.host.persist_plan_review(verdict_future)
        {
            log_warning(&format!(
                "cannot persist a plan's review, so it is lost when DSH exits: {error}"
            ));
        }
        Ok(result)
    }

    /// Waits for the final verdict on the submitted `plan`, and delivers it to the agent.
    async fn complete_review(
        &self,
        verdict_future: VerdictFuture,
        plan: Plan,
    ) -> Result<(), RequestError> {
        let agent_disposal = self.channel.send_request(JsRequest::WaitForAgentDisposal, ());
        let review = async {
            let mut submitter = PlanResubmitter { review: self, resolved_path: plan.path.clone() };
            let verdict = self.wait_for_verdict(verdict_future).await;
            let verdict = self.build_subject().recheck(&mut submitter, plan, verdict).await;
            (verdict, submitter.resolved_path)
        };
        let (verdict, resolved_path) =
            match future::select(pin!(agent_disposal), pin!(review)).await {
                // Dropping a `VerdictFuture` keeps its plan in the store, for `resume_review`.
                Either::Left(_) => return Ok(()),
                Either::Right((result, _)) => result,
            };
        self.finish_review(verdict, resolved_path).await
    }

    /// Waits for the verdict, and withdraws the request if the session leaves plan mode first.
    async fn wait_for_verdict(&self, mut verdict_future: VerdictFuture) -> Verdict {
        let mode_exit = pin!(self.channel.send_request(JsRequest::WaitForPlanModeExit, ()));
        if let Either::Left((verdict, _)) = future::select(&mut verdict_future, mode_exit).await {
            return verdict;
        }
        self.host.withdraw_call(verdict_future.id());
        verdict_future.await
    }

    /// Delivers a reviewer's decision to the agent, and announces it to the pages.
    async fn finish_review(&self, verdict: Verdict, path: String) -> Result<(), RequestError> {
        let (Outcome::User, Some(id)) = (verdict.get_outcome(), verdict.get_id()) else {
            return Ok(());
        };
        let agent_message = message::render_verdict(&verdict).unwrap_or_default();
        if let Err(error) = self.deliver_verdict(&verdict, &agent_message).await {
            report_void(self.host, id, None);
            return Err(error);
        }
        if verdict.get_refusal_code() == Some(RefusalCode::WouldFail) {
            report_void(self.host, id, Some(&agent_message));
        }
        let action = verdict.get_plan_action();
        self.host.announce_plan_end(PlanEnded {
            id: id.clone(),
            session_id: self.call.session_id.clone(),
            path,
            action,
            handover: (action == Some(PlanAction::ApproveNewSession)).then_some(agent_message),
        });
        Ok(())
    }

    async fn deliver_verdict(
        &self,
        verdict: &Verdict,
        agent_message: &str,
    ) -> Result<(), RequestError> {
        if verdict.is_allowed() {
            self.channel.send_request(JsRequest::LeavePlanMode, ()).await?;
        }
        if verdict.get_plan_action() != Some(PlanAction::ApproveNewSession) {
            self.channel.send_request(JsRequest::SteerAgent, agent_message).await?;
        }
        Ok(())
    }
}

/// Submits the rounds that follow a stale approval.
struct PlanResubmitter<'a> {
    review: &'a PlanReviewJob<'a>,
    /// The path in the last request that became pending.
    resolved_path: String,
}

impl Submitter for PlanResubmitter<'_> {
    type Error = Infallible;

    async fn screen_paths(&mut self, _: bool) -> Result<Option<Verdict>, Infallible> {
        Ok(None)
    }

    async fn submit_call(
        &mut self,
        call: Call,
        stale_approval: Option<&Approval>,
    ) -> Result<Verdict, Infallible> {
        let (Some(Action::Plan(plan)), Some(approval)) = (&call.action, stale_approval) else {
            unreachable!("`PlanSubject::recheck` submits only a plan that replaces an approval");
        };
        let resolved_path = plan.path.clone();
        let cause = match self.review.submit_plan(call) {
            Ok(SubmitResult::Pending(verdict_future)) => {
                self.resolved_path = resolved_path;
                return Ok(self.review.wait_for_verdict(verdict_future).await);
            }
            Ok(_) => "its new text could not be submitted for review".into(),
            Err(error) => error.to_string(),
        };
        let reason = VoidReason::PlanChanged { cause, language: self.get_language() };
        Ok(approval.to_refusal(mode::TOOL_NAME, reason).into())
    }

    /// Does nothing, because `finish_review` reports a void approval after it has been delivered.
    fn report_void(&self, _: &RequestId, _: &Refusal) {}

    fn get_language(&self) -> Language {
        self.review.get_language()
    }
}
