//! A request's countdown timer, and the holds that pause it.

use crate::config::CountdownSpec;
use hitl_protocol::{Countdown, MonotonicMillis, TimeoutAction};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

const MAX_HOLDERS: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Holder {
    /// Shared by all reviewers that send no holder name.
    Anonymous,
    Named(String),
    Socket(u64),
}

/// The remaining time of a countdown, and the remaining time for which holds may pause it.
/// The JSON names are part of the store format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CountdownProgress {
    pub remaining_ms: u64,
    pub grace_ms: u64,
    /// See [`crate::Queue::cancel_timeout_approval`].
    #[serde(default)]
    pub approval_cancelled: bool,
}

impl CountdownProgress {
    pub fn new(spec: CountdownSpec, grace_ms: u64) -> Self {
        Self {
            remaining_ms: spec.seconds.get().saturating_mul(1000),
            grace_ms,
            approval_cancelled: false,
        }
    }
}

pub(crate) struct CountdownTimer {
    spec: CountdownSpec,
    /// Measured at `updated_at`, as is `grace_ms`.
    remaining_ms: u64,
    grace_ms: u64,
    updated_at: MonotonicMillis,
    /// While this is not empty, `grace_ms` decreases instead of `remaining_ms`.
    holders: HashSet<Holder>,
    approval_cancelled: bool,
}

impl CountdownTimer {
    pub fn new(spec: CountdownSpec, progress: CountdownProgress, now: MonotonicMillis) -> Self {
        let CountdownProgress { remaining_ms, grace_ms, approval_cancelled } = progress;
        Self {
            spec,
            remaining_ms,
            grace_ms,
            updated_at: now,
            holders: HashSet::new(),
            approval_cancelled,
        }
    }

    pub fn get_progress(&self, now: MonotonicMillis) -> CountdownProgress {
        let (remaining_ms, grace_ms) = self.get_remaining_times(now);
        CountdownProgress { remaining_ms, grace_ms, approval_cancelled: self.approval_cancelled }
    }

    /// Turns an `approve` action into `notify`. This is permanent: the host cannot know that every
    /// page has discarded its draft.
    pub fn cancel_approval(&mut self) {
        self.approval_cancelled = true;
    }

    pub fn is_held(&self) -> bool {
        !self.holders.is_empty()
    }

    pub fn is_held_by(&self, holder: &Holder) -> bool {
        self.holders.contains(holder)
    }

    /// Returns the time at which the hold expires, or the countdown if there is no hold.
    pub fn get_deadline(&self) -> MonotonicMillis {
        self.updated_at.saturating_add(if self.is_held() {
            self.grace_ms
        } else {
            self.remaining_ms
        })
    }

    /// Returns `(remaining_ms, grace_ms)` at `now`.
    fn get_remaining_times(&self, now: MonotonicMillis) -> (u64, u64) {
        let elapsed_ms = now.saturating_ms_since(self.updated_at);
        match self.is_held() {
            true => (self.remaining_ms, self.grace_ms.saturating_sub(elapsed_ms)),
            false => (self.remaining_ms.saturating_sub(elapsed_ms), self.grace_ms),
        }
    }

    pub fn set_hold(&mut self, holder: Holder, is_held: bool, now: MonotonicMillis) {
        self.advance_to(now);
        if !is_held {
            self.holders.remove(&holder);
        } else if self.spec.freeze_on_interact
            && self.grace_ms > 0
            && self.holders.len() < MAX_HOLDERS
        {
            self.holders.insert(holder);
        }
    }

    /// Ends the hold as of its deadline, so that a late call does not extend it.
    pub fn expire_hold(&mut self) {
        self.advance_to(self.get_deadline());
        self.holders.clear();
    }

    fn advance_to(&mut self, now: MonotonicMillis) {
        (self.remaining_ms, self.grace_ms) = self.get_remaining_times(now);
        self.updated_at = now;
    }

    /// Returns the action at the deadline. `approve` becomes `notify` if it was cancelled, or if
    /// holds have exhausted `grace_ms`, because the reviewer was then still typing.
    pub fn get_timeout_action(&self) -> TimeoutAction {
        match self.spec.action {
            TimeoutAction::Approve if self.approval_cancelled || self.grace_ms == 0 => {
                TimeoutAction::Notify
            }
            action => action,
        }
    }

    pub fn to_countdown(&self, now: MonotonicMillis) -> Countdown {
        Countdown {
            remaining_ms: self.get_remaining_times(now).0,
            action: self.get_timeout_action(),
            freeze_on_interact: self.spec.freeze_on_interact,
            held: self.is_held(),
        }
    }
}
