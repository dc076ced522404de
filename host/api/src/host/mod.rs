//! The handle to a running host. Each method takes the single lock, and delegates to one part of the state.

mod verdict_future;

pub use verdict_future::VerdictFuture;

use crate::decisions::DecisionQueue;
use crate::detached::{self, DetachedError, DetachedStatus};
use crate::events::{EventStream, ReviewerId, Transport};
use crate::status::{PendingCallInfo, Status};
use crate::submission::{EvaluatedCall, journal_call, settle_path_denial};
use crate::void_approvals::VoidOutcome;
use crate::{
    ConnectionHandle, Credentials, Outbox, Platform, ScreeningVerdict, Settings, Submission,
    error::ApiError, lifecycle::Lifecycle, maintenance::Maintenance, pending::Waiters, plans,
    record::Persistence, services::Services,
};
use futures_util::FutureExt;
use hitl_gate::{
    EvaluationContext, Holder, MountRegistry, Policy, ValidatedCall, Verdict, WithdrawnBy,
    config::Config, message::Language, normalize_decision,
};
use hitl_protocol::{
    Decision, EpochMillis, Failure, HoldAck, Plan, PlanEnded, Request, RequestId, Rule, RuleId,
    Screening, SessionId, Switch,
};
use hitl_store::{IdempotencyKey, Store, StoreError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub struct HostOptions {
    pub settings: Settings,
    pub credentials: Credentials,
    pub store: Store,
    pub platform: Arc<dyn Platform>,
}

pub enum SubmitResult {
    /// No mount, check or rule applies to the call. Occurs only in DSH.
    Unmatched,
    /// No reviewer is connected, so the platform must show its own prompt. Occurs only if
    /// `can_fall_back` is set.
    Unwatched(Box<Request>),
    Settled(Verdict),
    Pending(VerdictFuture),
}

/// A single `Arc`, because axum clones it many times for each request.
#[derive(Clone)]
pub struct Host(Arc<HostInner>);

struct HostInner {
    config: Arc<Config>,
    platform: Arc<dyn Platform>,
    state: Mutex<State>,
}

struct State {
    services: Services,
    lifecycle: Lifecycle,
    decisions: DecisionQueue,
    maintenance: Maintenance,
    mounts: MountRegistry,
    credentials: Credentials,
    trusted_hosts: Vec<String>,
}

/// Dropping it unsubscribes the reviewer, and releases its holds.
pub(crate) struct ReviewerSubscription {
    host: Host,
    id: ReviewerId,
}

impl ReviewerSubscription {
    pub fn id(&self) -> ReviewerId {
        self.id
    }
}

impl Drop for ReviewerSubscription {
    fn drop(&mut self) {
        let State { lifecycle, services, .. } = &mut *self.host.lock_state();
        lifecycle.remove_reviewer(services, self.id);
    }
}

impl Host {
    /// Creates a host with the mounts in `config.protect`. If the store is unusable, this still
    /// succeeds, and each call is refused.
    pub fn new(HostOptions { settings, credentials, store, platform }: HostOptions) -> Self {
        let config = settings.config().clone();
        let mut lifecycle = Lifecycle::new(&settings);
        let services = Services::new(platform.clone(), store, settings);
        let maintenance = Maintenance::new(platform.get_monotonic_time());
        lifecycle.reset_timer(&services, maintenance.get_next_deadline());
        let state = Mutex::new(State {
            services,
            lifecycle,
            decisions: DecisionQueue::default(),
            maintenance,
            mounts: MountRegistry::from_config(&config),
            credentials,
            trusted_hosts: config.trusted_hosts.clone(),
        });
        Self(Arc::new(HostInner { config, platform, state }))
    }

    fn lock_state(&self) -> MutexGuard<'_, State> {
        // Ignores mutex poisoning: a panic sends no verdict, so unaffected calls remain decidable.
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn config(&self) -> &Config {
        &self.0.config
    }

    pub(crate) fn platform(&self) -> &dyn Platform {
        &*self.0.platform
    }

    /// Calls `callback` with the mounts, under the lock. It must not call the host.
    pub fn with_mounts<T>(&self, callback: impl FnOnce(&mut MountRegistry) -> T) -> T {
        callback(&mut self.lock_state().mounts)
    }

    /// Calls `callback` with the services, under the lock. It must not call the host.
    pub(crate) fn with_services<T>(&self, callback: impl FnOnce(&mut Services) -> T) -> T {
        callback(&mut self.lock_state().services)
    }

    /// Runs the countdowns and maintenance tasks that are due. Calling it early is harmless.
    pub fn handle_timer(&self) {
        let State { lifecycle, services, maintenance, .. } = &mut *self.lock_state();
        if !lifecycle.is_closed() {
            lifecycle.run_timers(services);
            maintenance.run_due_tasks(lifecycle, services);
            lifecycle.reset_timer(services, maintenance.get_next_deadline());
        }
    }

    /// Refuses every pending call that is not detached, and ends every stream.
    pub fn close(&self) {
        let State { lifecycle, services, mounts, .. } = &mut *self.lock_state();
        lifecycle.close(services);
        *mounts = MountRegistry::default();
    }

    // Access control

    /// Accepts `names` in the `Host` header, in addition to the configured names.
    pub fn set_trusted_hosts(&self, names: Vec<String>) {
        self.lock_state().trusted_hosts = [&self.config().trusted_hosts[..], &names].concat();
    }

    pub(crate) fn is_trusted_host(&self, name: &str) -> bool {
        self.lock_state()
            .trusted_hosts
            .iter()
            .any(|trusted_host| name.eq_ignore_ascii_case(trusted_host))
    }

    pub(crate) fn authenticate_reviewer(&self, token: &str) -> bool {
        let State { credentials, services, .. } = &mut *self.lock_state();
        let now = services.clock().get_earliest_time();
        credentials.authenticate_reviewer(token, services.store_mut(), now)
    }

    pub(crate) fn has_agent_token(&self) -> bool {
        self.lock_state().credentials.has_agent_token()
    }

    pub(crate) fn is_agent_token(&self, token: &str) -> bool {
        self.lock_state().credentials.is_agent_token(token)
    }

    // Calls

    pub fn submit_call(&self, submission: Submission) -> SubmitResult {
        self.submit_on_connection(submission, None)
    }

    pub(crate) fn submit_on_connection(
        &self,
        submission: Submission,
        connection: Option<ConnectionHandle>,
    ) -> SubmitResult {
        let mut call = match self.evaluate_submission(submission) {
            Ok(Some(call)) => call,
            Ok(None) => return SubmitResult::Unmatched,
            Err(verdict) => return SubmitResult::Settled(*verdict),
        };
        let journal_record = call.build_journal_record(self.config());
        let State { lifecycle, services, .. } = &mut *self.lock_state();
        if call.should_fall_back(lifecycle, services) {
            return SubmitResult::Unwatched(Box::new(call.into_pending().request));
        }
        if let Some(verdict) =
            call.settle_immediately(lifecycle, services, None, connection.as_ref())
        {
            return SubmitResult::Settled(verdict);
        }
        let persistence = journal_record
            .map_or(Persistence::None, |record| journal_call(lifecycle, services, &record));
        let (pending_request, waiters) =
            (call.into_pending(), Waiters::new(persistence, connection));
        SubmitResult::Pending(VerdictFuture::open_request(
            self,
            lifecycle,
            services,
            pending_request,
            waiters,
        ))
    }

    pub(crate) fn submit_detached_call(
        &self,
        key_name: &str,
        call: ValidatedCall,
    ) -> Result<DetachedStatus, Failure> {
        let fingerprint = &detached::compute_fingerprint(key_name, &call);
        let submission = self.with_mounts(|mounts| Submission::from_call(call, mounts));
        let mut call = match self.evaluate_submission(submission) {
            Ok(call) => call.ok_or(DetachedError::Unsupported)?,
            Err(verdict) => return Ok(DetachedStatus::Settled(verdict.to_wire())),
        };
        call.remove_hidden_arguments();
        let State { lifecycle, services, .. } = &mut *self.lock_state();
        detached::submit_call(
            lifecycle,
            services,
            call,
            &IdempotencyKey { name: key_name, fingerprint },
        )
    }

    /// Evaluates `submission` outside the lock, because a large call is slow to evaluate.
    fn evaluate_submission(
        &self,
        submission: Submission,
    ) -> Result<Option<EvaluatedCall>, Box<Verdict>> {
        let (policy, now) = self.get_policy_and_time();
        submission.evaluate(policy, now, self.config(), self.platform())
    }

    /// Checks the paths against the deny rules, and logs a denial.
    pub fn screen_paths(&self, screening: &Screening) -> Result<ScreeningVerdict, Failure> {
        let (policy, now) = self.get_policy_and_time();
        let evaluation = policy?.screen_paths(screening, now)?;
        let denial = evaluation.denial.map(|denial| {
            let State { services, mounts, .. } = &mut *self.lock_state();
            settle_path_denial(services, mounts, screening, denial)
        });
        Ok(ScreeningVerdict { denial, has_path_rules: evaluation.has_path_rules })
    }

    pub(crate) fn get_detached_status(&self, id: RequestId) -> Result<DetachedStatus, Failure> {
        let State { lifecycle, services, .. } = &mut *self.lock_state();
        detached::get_status(lifecycle.calls_mut(), services, id)
    }

    /// Reopens the detached calls of an earlier run, and subtracts the downtime from their countdowns.
    pub fn restore_detached_calls(&self) -> Result<(), StoreError> {
        let State { lifecycle, services, .. } = &mut *self.lock_state();
        detached::restore_calls(lifecycle, services)
    }

    /// Settles a call as withdrawn by its client. Returns false if it is not pending.
    pub fn withdraw_call(&self, id: &RequestId) -> bool {
        let State { lifecycle, services, .. } = &mut *self.lock_state();
        lifecycle.withdraw_call(services, id, WithdrawnBy::Client)
    }

    /// Suspends or withdraws a call whose client has stopped waiting. Returns false if it is not pending.
    fn cancel_call(&self, id: &RequestId) -> bool {
        let State { lifecycle, services, .. } = &mut *self.lock_state();
        lifecycle.suspend_call(services, id)
            || lifecycle.withdraw_call(services, id, WithdrawnBy::Client)
    }

    /// Returns the pending calls, oldest first.
    pub fn list_pending_calls(&self) -> Vec<PendingCallInfo> {
        let state = self.lock_state();
        let requests = state.lifecycle.calls().queue().iter_requests();
        requests
            .map(|pending_request| PendingCallInfo::new(&pending_request.request, true))
            .collect()
    }

    pub(crate) fn get_status(&self, include_ids: bool) -> Status {
        let State { lifecycle, services, credentials, mounts, .. } = &*self.lock_state();
        Status::new(lifecycle.calls(), services, credentials, mounts, include_ids)
    }

    // Subscribers and reviews

    /// Subscribes an observer, which does not count as a connected page. Its stream starts with
    /// [`crate::Event::RequestOpened`] for each request that is already pending.
    pub fn subscribe_observer(&self) -> EventStream {
        let State { lifecycle, services, .. } = &mut *self.lock_state();
        lifecycle.add_observer(services)
    }

    pub(crate) fn subscribe_reviewer(
        &self,
        transport: Transport,
        outbox: &Outbox,
    ) -> ReviewerSubscription {
        let State { lifecycle, services, .. } = &mut *self.lock_state();
        let id = lifecycle.add_reviewer(services, transport, outbox);
        ReviewerSubscription { host: self.clone(), id }
    }

    /// Returns a pending request, with its values untruncated.
    pub(crate) fn get_request(&self, id: &RequestId) -> Result<Request, Failure> {
        let state = self.lock_state();
        let queue = state.lifecycle.calls().queue();
        let countdown = queue.get_countdown(id, self.platform().get_monotonic_time());
        Ok(Request { countdown, ..queue.get(id)?.request.clone() })
    }

    /// Settles a request with `decision`. If that cannot be stored, the request stays pending.
    pub fn decide_request(&self, id: &RequestId, decision: Decision) -> Result<(), Failure> {
        let result = self.decide_batched(id.clone(), decision, async {}).now_or_never();
        result.expect("the queue is flushed without yielding")
    }

    /// Queues `decision`, awaits `batch_delay` so that other tasks can queue theirs, and stores them all.
    pub(crate) async fn decide_batched(
        &self,
        id: RequestId,
        decision: Decision,
        batch_delay: impl Future<Output = ()>,
    ) -> Result<(), Failure> {
        let decision = normalize_decision(decision)?;
        let reply_receiver = self.lock_state().decisions.push(id, decision);
        batch_delay.await;
        {
            let State { decisions, lifecycle, services, .. } = &mut *self.lock_state();
            decisions.flush(lifecycle, services);
        }
        reply_receiver.await.map_err(|_| ApiError::HostPanicked)?
    }

    pub(crate) fn set_hold(
        &self,
        id: &RequestId,
        holder: Holder,
        is_held: bool,
    ) -> Result<HoldAck, Failure> {
        let State { lifecycle, services, .. } = &mut *self.lock_state();
        lifecycle.set_hold(services, id, holder, is_held)
    }

    /// Records that a reviewer has a draft for the request, so that its countdown no longer approves it.
    pub(crate) fn report_draft(&self, id: &RequestId) -> Result<(), Failure> {
        let State { lifecycle, services, .. } = &mut *self.lock_state();
        lifecycle.cancel_timeout_approval(services, id)
    }

    // Void approvals

    /// Records that an approved call never ran. `message` is the refusal that the agent received, if any.
    pub fn mark_approval_void(&self, id: &RequestId, message: Option<&str>) -> Result<(), Failure> {
        let State { lifecycle, services, .. } = &mut *self.lock_state();
        Ok(lifecycle.void_approvals_mut().mark_void(
            services,
            id,
            VoidOutcome::Refused { message },
        )?)
    }

    fn void_undelivered_approval(&self, id: &RequestId) {
        let State { lifecycle, services, .. } = &mut *self.lock_state();
        lifecycle.void_approvals_mut().mark_void_or_warn(
            services,
            id,
            VoidOutcome::Refused { message: None },
        );
    }

    pub(crate) fn dismiss_void_approval(&self, id: &RequestId) -> Result<(), Failure> {
        let State { lifecycle, services, .. } = &mut *self.lock_state();
        Ok(lifecycle.void_approvals_mut().dismiss(services, id)?)
    }

    // Rules and switches

    pub fn get_policy(&self) -> Result<Arc<Policy>, Failure> {
        self.with_services(Services::get_policy)
    }

    fn get_policy_and_time(&self) -> (Result<Arc<Policy>, Failure>, EpochMillis) {
        self.with_services(|services| (services.get_policy(), services.clock().get_latest_time()))
    }

    pub(crate) fn save_rules(
        &self,
        rules: &[Rule],
        expires_in_ms: Option<u64>,
        expires_at: Option<EpochMillis>,
    ) -> Result<(), Failure> {
        let State { lifecycle, services, .. } = &mut *self.lock_state();
        services.save_rules(rules, expires_in_ms, expires_at)?;
        lifecycle.enforce_restrictions(services);
        services.announce_rules()
    }

    /// Returns whether the pending call `id` would be allowed if `rules` were saved.
    pub(crate) fn check_rule_coverage(
        &self,
        id: &RequestId,
        rules: Vec<Rule>,
    ) -> Result<bool, Failure> {
        let State { lifecycle, services, mounts, .. } = &mut *self.lock_state();
        let (policy, now) = (services.get_policy()?, services.clock().get_latest_time());
        let pending_request = lifecycle.calls().queue().get(id)?;
        let mount =
            mounts.find_matching_mount(&pending_request.request.tool_name, &[]).unwrap_or_default();
        let context = EvaluationContext { mount, skip_checks: false, now };
        Ok(policy.would_allow_request(pending_request, rules, &context)?)
    }

    pub(crate) fn revoke_rule(&self, id: RuleId) -> Result<(), Failure> {
        let services = &mut self.lock_state().services;
        services.revoke_rule(id)?;
        services.announce_rules()
    }

    pub fn set_switch(&self, switch: Switch, is_on: bool) -> Result<(), Failure> {
        let services = &mut self.lock_state().services;
        services.set_switch(switch, is_on)?;
        services.announce_switches()
    }

    // Plans

    pub(crate) fn record_language(&self, session_id: SessionId, language_tag: &str) {
        self.lock_state().lifecycle.plans_mut().record_language(session_id, language_tag);
    }

    /// Returns the language of the plan messages to the session's agent.
    pub fn get_language(&self, session_id: &SessionId) -> Language {
        self.lock_state().lifecycle.plans().get_language(session_id, self.config())
    }

    /// Stores a pending plan, so that its review outlives `verdict_future` and this host.
    pub fn persist_plan_review(&self, verdict_future: &VerdictFuture) -> Result<(), StoreError> {
        let State { lifecycle, services, .. } = &mut *self.lock_state();
        plans::persist_review(lifecycle.calls_mut(), services, verdict_future.id())
    }

    /// Reopens the session's persisted plan unless it is open, and returns it with the text that it shows.
    pub fn resume_plan_review(
        &self,
        session_id: &SessionId,
    ) -> Result<Option<(VerdictFuture, Plan)>, StoreError> {
        let State { lifecycle, services, .. } = &mut *self.lock_state();
        if lifecycle.is_closed() {
            return Ok(None);
        }
        let review =
            plans::find_suspended_review(lifecycle.calls(), services.store_mut(), session_id)?;
        Ok(review.map(|(pending_request, plan)| {
            let waiters = Waiters::new(Persistence::Detached, None);
            (VerdictFuture::open_request(self, lifecycle, services, pending_request, waiters), plan)
        }))
    }

    /// Announces that the decision on a plan has taken effect.
    pub fn announce_plan_end(&self, plan_end: PlanEnded) {
        let State { lifecycle, services, .. } = &mut *self.lock_state();
        lifecycle.plans_mut().announce_end(services, plan_end);
    }

    pub(crate) fn finish_handover(&self, id: &RequestId, has_started: bool) {
        let State { lifecycle, services, .. } = &mut *self.lock_state();
        lifecycle.plans_mut().finish_handover(services, id, has_started);
    }
}
