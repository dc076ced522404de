//! Coordinates a request from opening to settlement.
//!
//! A settlement is stored first, then released to the client, then announced to the subscribers.

use crate::events::{EventStream, ReviewerId, Transport};
use crate::pending::{PendingCalls, Waiters};
use crate::record::{Persistence, build_record, refuse_if_unsaved, save_settlement};
use crate::{Outbox, Settings, plans, plans::PlanRegistry};
use crate::{services::Services, timer::Timer, void_approvals::VoidApprovals};
use hitl_gate::{
    CountdownProgress, Holder, PendingRequest, RetryHistory, Settlement, TimerEvent, WithdrawnBy,
};
use hitl_protocol::{Failure, Frame, HoldAck, MonotonicMillis, RequestId, TimeoutAction};
use hitl_store::{LogRecord, StoreError};

pub(crate) struct Lifecycle {
    calls: PendingCalls,
    retries: RetryHistory,
    plans: PlanRegistry,
    void_approvals: VoidApprovals,
    timer: Timer,
    has_recovered: bool,
    is_closed: bool,
}

impl Lifecycle {
    pub fn new(settings: &Settings) -> Self {
        Self {
            calls: PendingCalls::new(settings),
            retries: RetryHistory::default(),
            plans: PlanRegistry::default(),
            void_approvals: VoidApprovals::default(),
            timer: Timer::default(),
            has_recovered: false,
            is_closed: false,
        }
    }

    pub fn calls(&self) -> &PendingCalls {
        &self.calls
    }

    pub fn calls_mut(&mut self) -> &mut PendingCalls {
        &mut self.calls
    }

    pub fn plans(&self) -> &PlanRegistry {
        &self.plans
    }

    pub fn plans_mut(&mut self) -> &mut PlanRegistry {
        &mut self.plans
    }

    pub fn void_approvals_mut(&mut self) -> &mut VoidApprovals {
        &mut self.void_approvals
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Logs the journaled calls of the previous run and loads its void approvals, unless that is done.
    pub fn recover_previous_run(&mut self, services: &mut Services) -> Result<(), StoreError> {
        if !self.has_recovered {
            services.store_mut().flush_journal()?;
            self.void_approvals.restore(services)?;
            self.has_recovered = true;
        }
        Ok(())
    }

    /// Queues and announces a request. `progress` resumes a countdown from an earlier run.
    pub fn open_request(
        &mut self,
        services: &mut Services,
        mut pending_request: PendingRequest,
        progress: Option<CountdownProgress>,
        waiters: Waiters,
    ) {
        let request = &mut pending_request.request;
        self.retries.annotate_request(request);
        if let Some(superseded_id) = plans::find_superseded_request(&self.calls, request) {
            self.withdraw_call(services, &superseded_id, WithdrawnBy::Client);
            request.replaces.get_or_insert(superseded_id);
        }
        self.plans.attach_earlier_versions(services, request);

        let (id, now) = (request.id.clone(), services.clock().get_monotonic_time());
        self.calls.insert(pending_request, progress, waiters, now);
        let queue = self.calls.queue();
        let entry =
            (queue.get(&id).expect("the request was just inserted"), queue.get_countdown(&id, now));
        services.subscribers_mut().announce_request(entry, queue.get_next_id(&id));
        if services.subscribers().has_reviewers() {
            self.calls.mark_seen();
        }
        self.schedule_timer(services);
    }

    /// Stores `settlements` in one transaction, and releases them. If storing fails, their requests
    /// stay pending.
    pub fn try_settle_all(
        &mut self,
        services: &mut Services,
        settlements: Vec<Settlement>,
    ) -> Result<(), StoreError> {
        let records: Vec<_> = settlements
            .iter()
            .map(|settlement| self.prepare_record(services, settlement))
            .collect();
        services.store_mut().run_transaction(|store| {
            records.iter().zip(&settlements).try_for_each(|((record, persistence), settlement)| {
                save_settlement(store, record, settlement, *persistence)
            })
        })?;
        settlements.into_iter().for_each(|settlement| self.release_call(services, settlement));
        Ok(())
    }

    /// Stores and releases a settlement that cannot be retried. If storing fails, the call is refused.
    pub fn force_settlement(&mut self, services: &mut Services, settlement: Settlement) {
        if self.calls.queue().get(settlement.get_request_id()).is_err() {
            return;
        }
        let (record, persistence) = self.prepare_record(services, &settlement);
        let save_result = (services.store_mut())
            .run_transaction(|store| save_settlement(store, &record, &settlement, persistence));
        let request =
            &self.calls.queue().get(&record.entry.id).expect("the request is pending").request;
        let verdict = refuse_if_unsaved(
            services.platform(),
            settlement.verdict,
            &request.tool_name,
            save_result,
        );
        self.release_call(services, Settlement { verdict, ..settlement });
    }

    fn prepare_record(
        &mut self,
        services: &Services,
        settlement: &Settlement,
    ) -> (LogRecord, Persistence) {
        let (id, now) = (settlement.get_request_id(), services.clock().get_epoch_time());
        let request = &self.calls.queue().get(id).expect("only a pending call is settled").request;
        (
            build_record(services.get_config(), request, settlement, now),
            self.calls.get_persistence(id),
        )
    }

    /// Removes a call from the queue, sends its verdict to the client, and announces the settlement.
    fn release_call(&mut self, services: &mut Services, settlement: Settlement) {
        let Some((pending_request, waiters)) = self.calls.remove(settlement.get_request_id())
        else {
            return;
        };
        let request = pending_request.request;
        self.plans.record_settlement(&request, &settlement);
        self.void_approvals.record_settlement(services, &request, &settlement);
        waiters.send_verdict(&settlement.verdict);
        services.subscribers_mut().announce_settlement(&request.id, &settlement.verdict);
        self.retries.record_settlement(request, settlement.result, settlement.decision.as_ref());
    }

    /// Settles a call as withdrawn. Returns false if it is not pending.
    pub fn withdraw_call(
        &mut self,
        services: &mut Services,
        id: &RequestId,
        withdrawn_by: WithdrawnBy,
    ) -> bool {
        let Ok(pending_request) = self.calls.queue().get(id) else { return false };
        self.force_settlement(
            services,
            Settlement::new_withdrawn(&pending_request.request, withdrawn_by),
        );
        true
    }

    /// Withdraws a call whose client has disconnected, which the runtime may not have noticed yet.
    pub fn withdraw_if_disconnected(&mut self, services: &mut Services, id: &RequestId) -> bool {
        self.calls.is_client_disconnected(id)
            && self.withdraw_call(services, id, WithdrawnBy::Client)
    }

    /// Removes a detached call from the queue, and leaves it pending in the store. Returns false
    /// for any other call.
    pub fn suspend_call(&mut self, services: &mut Services, id: &RequestId) -> bool {
        let is_detached = self.calls.is_detached(id);
        if is_detached && let Ok(pending_request) = self.calls.queue().get(id) {
            self.release_call(
                services,
                Settlement::new_withdrawn(&pending_request.request, WithdrawnBy::Host),
            );
        }
        is_detached
    }

    pub fn set_hold(
        &mut self,
        services: &mut Services,
        id: &RequestId,
        holder: Holder,
        is_held: bool,
    ) -> Result<HoldAck, Failure> {
        self.run_timers(services);
        let now = services.clock().get_monotonic_time();
        self.calls.set_hold(id, holder, is_held, now)?;
        self.schedule_timer(services);
        Ok(self.announce_countdown(services, id, now))
    }

    pub fn cancel_timeout_approval(
        &mut self,
        services: &mut Services,
        id: &RequestId,
    ) -> Result<(), Failure> {
        self.run_timers(services);
        self.calls.cancel_timeout_approval(id)?;
        self.announce_countdown(services, id, services.clock().get_monotonic_time());
        Ok(())
    }

    fn announce_countdown(
        &mut self,
        services: &mut Services,
        id: &RequestId,
        now: MonotonicMillis,
    ) -> HoldAck {
        let ack = self.calls.build_hold_ack(id, services.clock(), now);
        self.calls.save_progress(services, id);
        services.subscribers_mut().send_to_reviewers(&Frame::HoldAck(ack.clone()));
        ack
    }

    /// Applies new deny rules, then handles every expired countdown and hold.
    pub fn run_timers(&mut self, services: &mut Services) {
        self.enforce_restrictions(services);
        while let Some(event) = self.calls.poll_timers(services.clock().get_monotonic_time()) {
            match event {
                TimerEvent::HoldExpired(id) => drop(self.announce_countdown(
                    services,
                    &id,
                    services.clock().get_monotonic_time(),
                )),
                TimerEvent::Timeout(settlement) => {
                    if !self.withdraw_if_disconnected(services, settlement.get_request_id()) {
                        let refusal = self.revalidate_timeout_approval(services, &settlement);
                        self.force_settlement(services, refusal.unwrap_or(*settlement));
                    }
                }
            }
        }
    }

    /// Returns a refusal to replace an approval by timeout, if the deny and ask rules changed after
    /// the call was evaluated, or if the policy cannot be loaded.
    fn revalidate_timeout_approval(
        &self,
        services: &mut Services,
        settlement: &Settlement,
    ) -> Option<Settlement> {
        let policy = settlement.verdict.is_allowed().then(|| services.get_policy())?;
        let pending_request = self.calls.queue().get(settlement.get_request_id()).ok()?;
        let is_unchanged = policy
            .is_ok_and(|policy| policy.restrictions_digest == pending_request.restrictions_digest);
        (!is_unchanged).then(|| Settlement::from_countdown(pending_request, TimeoutAction::Notify))
    }

    /// Applies the deny and ask rules that were saved after the pending calls were evaluated.
    pub fn enforce_restrictions(&mut self, services: &mut Services) {
        if self.calls.queue().is_empty() {
            return;
        }
        // Ignoring the error is safe, because no decision is accepted without a policy.
        let Ok(policy) = services.get_policy() else { return };
        let Some(denials) =
            self.calls.check_restrictions(&policy, services.clock().get_latest_time())
        else {
            return;
        };
        denials.into_iter().for_each(|denial| self.force_settlement(services, denial));
        for id in
            self.calls.cancel_outdated_approvals(&policy, services.clock().get_monotonic_time())
        {
            self.announce_countdown(services, &id, services.clock().get_monotonic_time());
        }
    }

    fn schedule_timer(&mut self, services: &Services) {
        if let Some(deadline) = self.calls.get_next_deadline(services.clock().get_monotonic_time())
        {
            self.timer.schedule(services.platform(), deadline);
        }
    }

    /// Sets the timer to `max_deadline`, or earlier if a pending call requires that.
    pub fn reset_timer(&mut self, services: &Services, max_deadline: MonotonicMillis) {
        let deadline = self.calls.get_next_deadline(services.clock().get_monotonic_time());
        self.timer.reset(services.platform(), deadline.unwrap_or(max_deadline).min(max_deadline));
    }

    /// Sends `outbox` a snapshot, and every later frame.
    pub fn add_reviewer(
        &mut self,
        services: &mut Services,
        transport: Transport,
        outbox: &Outbox,
    ) -> ReviewerId {
        self.run_timers(services);
        let entries = self.calls.queue().iter(services.clock().get_monotonic_time());
        let reviewer_id = services.subscribers_mut().add_reviewer(transport, outbox, entries);
        if transport == Transport::Socket {
            self.plans.send_handovers(outbox);
            self.void_approvals.send_undismissed_approvals(outbox);
        }
        self.calls.mark_seen();
        self.disconnect_if_closed(services);
        reviewer_id
    }

    /// Unsubscribes a reviewer, and releases its holds.
    pub fn remove_reviewer(&mut self, services: &mut Services, reviewer_id: ReviewerId) {
        services.subscribers_mut().remove_reviewer(reviewer_id);
        for id in self.calls.queue().list_held_ids(&reviewer_id.into()) {
            // This fails only for a request that has just timed out.
            let _ = self.set_hold(services, &id, reviewer_id.into(), false);
        }
    }

    pub fn add_observer(&self, services: &mut Services) -> EventStream {
        let entries = self.calls.queue().iter(services.clock().get_monotonic_time());
        let events = services.subscribers_mut().add_observer(entries);
        self.disconnect_if_closed(services);
        events
    }

    /// Refuses every pending call that is not detached, and disconnects the subscribers.
    pub fn close(&mut self, services: &mut Services) {
        self.is_closed = true;
        let ids: Vec<_> = self
            .calls
            .queue()
            .iter_requests()
            .map(|pending_request| pending_request.request.id.clone())
            .collect();
        for id in ids {
            match self.calls.find_detached_waiters(&id) {
                Some(waiters) => waiters.cancel_receivers(),
                None => _ = self.withdraw_call(services, &id, WithdrawnBy::Host),
            }
        }
        services.subscribers_mut().disconnect_all();
    }

    fn disconnect_if_closed(&self, services: &mut Services) {
        if self.is_closed {
            services.subscribers_mut().disconnect_all();
        }
    }
}
