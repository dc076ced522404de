//! The pending calls, each with the clients that wait for its verdict.

use crate::{ConnectionHandle, Settings, clock::Clock, record::Persistence, services::Services};
use futures_channel::oneshot;
use hitl_gate::{
    CountdownProgress, Holder, PendingRequest, Policy, Profile, Queue, QueueError, Settlement,
    TimerEvent, Verdict,
};
use hitl_protocol::{EpochMillis, HoldAck, MonotonicMillis, RequestId, TimeoutAction, limits};
use hitl_store::DetachedCall;

/// While calls are pending, the store is polled this often for rules that another process has saved.
const RULE_POLL_INTERVAL_MS: u64 = 1000;

pub(crate) type StoredCall = DetachedCall<PendingRequest, CountdownProgress>;

/// The recipients of one call's verdict.
pub(crate) struct Waiters {
    senders: Vec<oneshot::Sender<Verdict>>,
    persistence: Persistence,
    connection: Option<ConnectionHandle>,
}

impl Waiters {
    pub fn new(persistence: Persistence, connection: Option<ConnectionHandle>) -> Self {
        Self { senders: Vec::new(), persistence, connection }
    }

    pub fn add_receiver(&mut self) -> oneshot::Receiver<Verdict> {
        let (sender, receiver) = oneshot::channel();
        self.senders.retain(|sender| !sender.is_canceled());
        // Nearly every call has one sender, and `push` would allocate room for four.
        self.senders.reserve_exact(usize::from(self.senders.is_empty()));
        self.senders.push(sender);
        receiver
    }

    /// Closes every receiver without a verdict.
    pub fn cancel_receivers(&mut self) {
        self.senders.clear();
    }

    pub fn send_verdict(self, verdict: &Verdict) {
        for sender in self.senders {
            // This fails if the client has just disconnected.
            let _ = sender.send(verdict.clone());
        }
    }
}

pub(crate) struct PendingCalls {
    queue: Queue<Waiters>,
    /// The `Policy::restrictions_digest` against which every pending call has been checked.
    enforced_digest: Option<String>,
}

impl PendingCalls {
    pub fn new(settings: &Settings) -> Self {
        let max_bytes = match settings.profile() {
            Profile::Dsh => limits::MAX_PENDING_BYTES_IN_WASM,
            Profile::Standalone => limits::MAX_PENDING_BYTES,
        };
        let queue = Queue::new(settings.config().hold_grace_ms.get(), max_bytes);
        Self { queue, enforced_digest: None }
    }

    pub fn queue(&self) -> &Queue<Waiters> {
        &self.queue
    }

    pub fn insert(
        &mut self,
        pending_request: PendingRequest,
        progress: Option<CountdownProgress>,
        waiters: Waiters,
        now: MonotonicMillis,
    ) {
        // The rules may have changed since the call was evaluated.
        self.enforced_digest.take_if(|digest| *digest != pending_request.restrictions_digest);
        self.queue.insert(pending_request, progress, waiters, now);
    }

    pub fn remove(&mut self, id: &RequestId) -> Option<(PendingRequest, Waiters)> {
        self.queue.remove(id)
    }

    /// Records that a reviewer has received every pending request, so that its countdown may approve it.
    pub fn mark_seen(&mut self) {
        self.queue.mark_seen();
    }

    pub fn get_persistence(&mut self, id: &RequestId) -> Persistence {
        self.queue.get_waiter_mut(id).map_or(Persistence::None, |waiters| waiters.persistence)
    }

    pub fn is_detached(&mut self, id: &RequestId) -> bool {
        self.get_persistence(id) == Persistence::Detached
    }

    pub fn mark_detached(&mut self, id: &RequestId) {
        if let Some(waiters) = self.queue.get_waiter_mut(id) {
            waiters.persistence = Persistence::Detached;
        }
    }

    /// Returns the waiters of the call `id`, if it is pending and detached.
    pub fn find_detached_waiters(&mut self, id: &RequestId) -> Option<&mut Waiters> {
        self.queue.get_waiter_mut(id).filter(|waiters| waiters.persistence == Persistence::Detached)
    }

    pub fn is_client_disconnected(&mut self, id: &RequestId) -> bool {
        let waiters = self.queue.get_waiter_mut(id);
        let connection = waiters.and_then(|waiters| waiters.connection.as_ref());
        connection.is_some_and(|connection| !connection.is_open())
    }

    pub fn set_hold(
        &mut self,
        id: &RequestId,
        holder: Holder,
        is_held: bool,
        now: MonotonicMillis,
    ) -> Result<(), QueueError> {
        self.queue.set_hold(id, holder, is_held, now)
    }

    pub fn cancel_timeout_approval(&mut self, id: &RequestId) -> Result<(), QueueError> {
        self.queue.cancel_timeout_approval(id)
    }

    pub fn poll_timers(&mut self, now: MonotonicMillis) -> Option<TimerEvent> {
        self.queue.poll_timers(now)
    }

    /// Returns when the next countdown event or rule poll is due, or `None` if no call is pending.
    pub fn get_next_deadline(&self, now: MonotonicMillis) -> Option<MonotonicMillis> {
        let next_poll = (!self.queue.is_empty()).then(|| now.saturating_add(RULE_POLL_INTERVAL_MS));
        next_poll.into_iter().chain(self.queue.get_next_deadline()).min()
    }

    /// Saves the countdown progress of the call `id`, if it is detached.
    pub fn save_progress(&mut self, services: &mut Services, id: &RequestId) {
        if self.is_detached(id)
            && let Some(progress) =
                self.queue.get_progress(id, services.clock().get_monotonic_time())
        {
            let now = services.clock().get_epoch_time();
            if let Err(error) = services.store_mut().save_progress(id, &progress, now) {
                services
                    .log_warning(&format!("the countdown progress of {id} was not saved: {error}"));
            }
        }
    }

    pub fn build_hold_ack(&self, id: &RequestId, clock: &Clock, now: MonotonicMillis) -> HoldAck {
        let countdown = self.queue.get_countdown(id, now);
        let is_held = countdown.is_some_and(|countdown| countdown.held);
        let progress = self.queue.get_progress(id, now);
        HoldAck {
            id: id.clone(),
            held: is_held,
            expires_at: progress
                .filter(|_| is_held)
                .map(|progress| clock.convert_to_epoch(now).saturating_add(progress.grace_ms)),
            remaining_ms: progress.map(|progress| progress.remaining_ms),
            action: countdown.map(|countdown| countdown.action),
        }
    }

    /// Checks the pending calls against the deny and ask rules of `policy`, and returns a
    /// settlement for each one that is now denied. Returns `None` if they were already checked.
    pub fn check_restrictions(
        &mut self,
        policy: &Policy,
        now: EpochMillis,
    ) -> Option<Vec<Settlement>> {
        if self.enforced_digest.as_ref() == Some(&policy.restrictions_digest) {
            return None;
        }
        self.enforced_digest = Some(policy.restrictions_digest.clone());
        let denials = (self.queue.iter_requests())
            .filter(|pending_request| {
                pending_request.restrictions_digest != policy.restrictions_digest
            })
            .filter_map(|pending_request| {
                let rule = policy.find_denial(pending_request, now)?;
                Some(Settlement::from_deny_rule(&pending_request.request, rule))
            });
        Some(denials.collect())
    }

    /// Cancels approval by timeout for each call that was evaluated under deny and ask rules other
    /// than those of `policy`, and returns their ids.
    pub fn cancel_outdated_approvals(
        &mut self,
        policy: &Policy,
        now: MonotonicMillis,
    ) -> Vec<RequestId> {
        let outdated_entries = self.queue.iter(now).filter(|(pending_request, countdown)| {
            pending_request.restrictions_digest != policy.restrictions_digest
                && countdown.is_some_and(|countdown| countdown.action == TimeoutAction::Approve)
        });
        let ids: Vec<_> = outdated_entries
            .map(|(pending_request, _)| pending_request.request.id.clone())
            .collect();
        for id in &ids {
            self.queue.cancel_timeout_approval(id).expect("the request is pending");
        }
        ids
    }
}
