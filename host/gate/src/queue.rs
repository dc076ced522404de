//! The queue of requests that are waiting for a decision.
//!
//! Settling takes two steps, so that the caller can store a settlement before it sends the verdict:
//! build the [`Settlement`], then [`Queue::remove`] the request.

use crate::countdown::{CountdownProgress, CountdownTimer, Holder};
use crate::{request::PendingRequest, settlement::Settlement};
use hitl_protocol::{
    Countdown, ErrorCode, Failure, MonotonicMillis, RequestId, TimeoutAction, limits,
};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::sync::Arc;

const MAX_SETTLED_IDS: usize = 4096;

/// `W` is the caller's handle for sending a request's verdict.
pub struct Queue<W> {
    /// Keyed by insertion index. Boxed, because appending to a `BTreeMap` leaves each node half empty.
    entries: BTreeMap<u64, Box<Entry<W>>>,
    pending_indices: HashMap<Arc<str>, u64>,
    /// `(deadline, index)` of each entry that has a timer.
    deadlines: BTreeSet<(MonotonicMillis, u64)>,
    /// The index in `entries` that each recently settled request had.
    settled_indices: HashMap<Arc<str>, u64>,
    settled_ids: VecDeque<Arc<str>>,
    next_index: u64,
    /// Every entry with a lower index has been sent to a reviewer.
    first_unseen_index: u64,
    total_bytes: usize,
    max_bytes: usize,
    hold_grace_ms: u64,
}

struct Entry<W> {
    pending_request: PendingRequest,
    timer: Option<CountdownTimer>,
    byte_count: usize,
    waiter: W,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema, thiserror::Error)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum QueueError {
    #[error("the request {id} is already settled")]
    AlreadySettled { id: RequestId },
    /// Omits the id, which is untrusted input of any length.
    #[error("there is no request with this id")]
    UnknownRequest,
}

impl From<QueueError> for Failure {
    fn from(error: QueueError) -> Self {
        let code = match error {
            QueueError::AlreadySettled { .. } => ErrorCode::AlreadySettled,
            QueueError::UnknownRequest => ErrorCode::UnknownRequest,
        };
        Self::localizable(code, &error)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CapacityError {
    #[error("the limit of {max_calls} pending calls is reached")]
    TooManyCalls { max_calls: usize },
    #[error("pending calls would use {total_bytes} bytes, over the limit of {} MiB", max_bytes / limits::MIB)]
    TooManyBytes { total_bytes: usize, max_bytes: usize },
}

pub enum TimerEvent {
    /// The request stays in the queue, and this event repeats, until the caller removes it.
    Timeout(Box<Settlement>),
    HoldExpired(RequestId),
}

impl<W> Queue<W> {
    pub fn new(hold_grace_ms: u64, max_bytes: usize) -> Self {
        Self {
            entries: BTreeMap::new(),
            pending_indices: HashMap::new(),
            deadlines: BTreeSet::new(),
            settled_indices: HashMap::new(),
            settled_ids: VecDeque::new(),
            next_index: 0,
            first_unseen_index: 0,
            total_bytes: 0,
            max_bytes,
            hold_grace_ms,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Fails if inserting `pending_request` would exceed the limit on calls or on bytes.
    pub fn check_capacity(&self, pending_request: &PendingRequest) -> Result<(), CapacityError> {
        if self.entries.len() >= limits::MAX_PENDING_CALLS {
            return Err(CapacityError::TooManyCalls { max_calls: limits::MAX_PENDING_CALLS });
        }
        let total_bytes = self.total_bytes + pending_request.estimate_bytes();
        if total_bytes > self.max_bytes {
            return Err(CapacityError::TooManyBytes { total_bytes, max_bytes: self.max_bytes });
        }
        Ok(())
    }

    /// Adds `pending_request`, resuming its countdown from `progress` if given. A request that replaces
    /// another inherits its index.
    pub fn insert(
        &mut self,
        pending_request: PendingRequest,
        progress: Option<CountdownProgress>,
        waiter: W,
        now: MonotonicMillis,
    ) {
        let replaced_id = pending_request.request.replaces.as_deref();
        let inherited_index = replaced_id.and_then(|id| self.settled_indices.get(id).copied());
        let index = inherited_index
            .filter(|index| !self.entries.contains_key(index))
            .unwrap_or(self.next_index);
        self.next_index += 1;
        let timer = pending_request.countdown.map(|spec| {
            let progress = progress.unwrap_or(CountdownProgress::new(spec, self.hold_grace_ms));
            CountdownTimer::new(spec, progress, now)
        });
        self.deadlines.extend(timer.iter().map(|timer| (timer.get_deadline(), index)));
        let byte_count = pending_request.estimate_bytes();
        self.total_bytes += byte_count;
        self.pending_indices.insert(pending_request.request.id.as_str().into(), index);
        self.entries.insert(index, Box::new(Entry { pending_request, timer, byte_count, waiter }));
    }

    /// Records that every pending request has been sent to a reviewer.
    pub fn mark_seen(&mut self) {
        self.first_unseen_index = self.next_index;
    }

    fn get_index(&self, id: &RequestId) -> Result<u64, QueueError> {
        self.pending_indices.get(id.as_str()).copied().ok_or_else(|| {
            match self.settled_indices.contains_key(id.as_str()) {
                true => QueueError::AlreadySettled { id: id.clone() },
                false => QueueError::UnknownRequest,
            }
        })
    }

    fn get_entry(&self, id: &RequestId) -> Result<&Entry<W>, QueueError> {
        Ok(&self.entries[&self.get_index(id)?])
    }

    pub fn get(&self, id: &RequestId) -> Result<&PendingRequest, QueueError> {
        self.get_entry(id).map(|entry| &entry.pending_request)
    }

    pub fn get_waiter_mut(&mut self, id: &RequestId) -> Option<&mut W> {
        self.entries.get_mut(self.pending_indices.get(id.as_str())?).map(|entry| &mut entry.waiter)
    }

    pub fn get_countdown(&self, id: &RequestId, now: MonotonicMillis) -> Option<Countdown> {
        Some(self.get_entry(id).ok()?.timer.as_ref()?.to_countdown(now))
    }

    pub fn get_progress(&self, id: &RequestId, now: MonotonicMillis) -> Option<CountdownProgress> {
        Some(self.get_entry(id).ok()?.timer.as_ref()?.get_progress(now))
    }

    /// Returns the id of the request that follows `id` in the queue.
    pub fn get_next_id(&self, id: &RequestId) -> Option<&RequestId> {
        let (_, next_entry) =
            self.entries.range(self.pending_indices.get(id.as_str())? + 1..).next()?;
        Some(&next_entry.pending_request.request.id)
    }

    /// Iterates over the requests in queue order, with their countdowns at `now`.
    pub fn iter(
        &self,
        now: MonotonicMillis,
    ) -> impl Iterator<Item = (&PendingRequest, Option<Countdown>)> {
        let entries = self.entries.values();
        entries.map(move |entry| {
            (&entry.pending_request, entry.timer.as_ref().map(|timer| timer.to_countdown(now)))
        })
    }

    /// Iterates over the requests in queue order.
    pub fn iter_requests(&self) -> impl Iterator<Item = &PendingRequest> {
        self.entries.values().map(|entry| &entry.pending_request)
    }

    pub fn set_hold(
        &mut self,
        id: &RequestId,
        holder: Holder,
        is_held: bool,
        now: MonotonicMillis,
    ) -> Result<(), QueueError> {
        let index = self.get_index(id)?;
        self.update_timer(index, |timer| timer.set_hold(holder, is_held, now));
        Ok(())
    }

    /// Changes the request's timeout action from `approve` to `notify`.
    pub fn cancel_timeout_approval(&mut self, id: &RequestId) -> Result<(), QueueError> {
        self.update_timer(self.get_index(id)?, CountdownTimer::cancel_approval);
        Ok(())
    }

    pub fn list_held_ids(&self, holder: &Holder) -> Vec<RequestId> {
        let timed_entries = self.deadlines.iter().map(|(_, index)| &self.entries[index]);
        let held_entries = timed_entries
            .filter(|entry| entry.timer.as_ref().is_some_and(|timer| timer.is_held_by(holder)));
        held_entries.map(|entry| entry.pending_request.request.id.clone()).collect()
    }

    fn update_timer(&mut self, index: u64, update: impl FnOnce(&mut CountdownTimer)) {
        if let Some(timer) = self.entries.get_mut(&index).and_then(|entry| entry.timer.as_mut()) {
            self.deadlines.remove(&(timer.get_deadline(), index));
            update(timer);
            self.deadlines.insert((timer.get_deadline(), index));
        }
    }

    pub fn get_next_deadline(&self) -> Option<MonotonicMillis> {
        self.deadlines.first().map(|(deadline, _)| *deadline)
    }

    /// Returns the earliest event whose deadline has passed. Call it until it returns `None` before
    /// applying a hold or a decision.
    pub fn poll_timers(&mut self, now: MonotonicMillis) -> Option<TimerEvent> {
        let &(_, index) = self.deadlines.first().filter(|(deadline, _)| *deadline <= now)?;
        let Entry { pending_request, timer, .. } = &*self.entries[&index];
        let timer = timer.as_ref()?;
        if timer.is_held() {
            let id = pending_request.request.id.clone();
            self.update_timer(index, CountdownTimer::expire_hold);
            return Some(TimerEvent::HoldExpired(id));
        }
        let action = match timer.get_timeout_action() {
            TimeoutAction::Approve if index >= self.first_unseen_index => TimeoutAction::Notify,
            action => action,
        };
        Some(TimerEvent::Timeout(Box::new(Settlement::from_countdown(pending_request, action))))
    }

    /// Removes a request and records its id as settled. Returns `None` if it is not pending.
    pub fn remove(&mut self, id: &RequestId) -> Option<(PendingRequest, W)> {
        let (id, index) = self.pending_indices.remove_entry(id.as_str())?;
        let entry = self.entries.remove(&index)?;
        if let Some(timer) = &entry.timer {
            self.deadlines.remove(&(timer.get_deadline(), index));
        }
        self.total_bytes -= entry.byte_count;
        if self.settled_ids.len() == MAX_SETTLED_IDS
            && let Some(oldest_id) = self.settled_ids.pop_front()
        {
            self.settled_indices.remove(&oldest_id);
        }
        self.settled_indices.insert(id.clone(), index);
        self.settled_ids.push_back(id);
        Some((entry.pending_request, entry.waiter))
    }
}
