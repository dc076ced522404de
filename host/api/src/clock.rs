//! Wall-clock time that tolerates jumps of the system clock.

use crate::{DAY_MS, Platform};
use hitl_protocol::{EpochMillis, MonotonicMillis};
use std::sync::Arc;

/// A smaller difference between the wall clock and the steady time is not a jump.
const MAX_DRIFT_MS: u64 = 1000;
/// A jump that persists this long is accepted as a correction, or as the effect of a suspension.
const JUMP_ACCEPTANCE_DELAY_MS: u64 = DAY_MS;

/// Compares the wall clock with the steady time, which is `origin` plus the monotonic time.
pub(crate) struct Clock {
    platform: Arc<dyn Platform>,
    /// The epoch time of monotonic zero, as of the last accepted reading of the wall clock.
    origin: EpochMillis,
    jump_detected_at: Option<MonotonicMillis>,
}

impl Clock {
    pub fn new(platform: Arc<dyn Platform>) -> Self {
        let now = platform.get_monotonic_time();
        let origin = platform.get_epoch_time().saturating_sub(now.0);
        Self { platform, origin, jump_detected_at: None }
    }

    pub fn get_monotonic_time(&self) -> MonotonicMillis {
        self.platform.get_monotonic_time()
    }

    pub fn get_epoch_time(&self) -> EpochMillis {
        self.platform.get_epoch_time()
    }

    /// Returns the later of the wall and steady times. Rules expire by it, so that setting the
    /// clock back does not restore a permission.
    pub fn get_latest_time(&self) -> EpochMillis {
        self.get_epoch_time().max(self.get_steady_time())
    }

    /// Returns the earlier of the wall and steady times. Data expires by it, so that setting the
    /// clock forward deletes nothing.
    pub fn get_earliest_time(&self) -> EpochMillis {
        self.get_epoch_time().min(self.get_steady_time())
    }

    /// Converts `now` to epoch time. Unless the wall clock has jumped, equal inputs give equal
    /// results, whereas two readings of the wall clock may differ by 1 ms.
    pub fn convert_to_epoch(&self, now: MonotonicMillis) -> EpochMillis {
        let (steady_time, wall_time) = (self.origin.saturating_add(now.0), self.get_epoch_time());
        if is_jump(wall_time, steady_time) { wall_time } else { steady_time }
    }

    /// Updates `origin` if the wall clock has differed from the steady time for
    /// [`JUMP_ACCEPTANCE_DELAY_MS`].
    pub fn track_wall_clock(&mut self, now: MonotonicMillis) {
        let wall_time = self.get_epoch_time();
        if !is_jump(wall_time, self.get_steady_time()) {
            self.jump_detected_at = None;
            return;
        }
        let detected_at = *self.jump_detected_at.get_or_insert(now);
        if now.saturating_ms_since(detected_at) >= JUMP_ACCEPTANCE_DELAY_MS {
            (self.origin, self.jump_detected_at) = (wall_time.saturating_sub(now.0), None);
        }
    }

    fn get_steady_time(&self) -> EpochMillis {
        self.origin.saturating_add(self.get_monotonic_time().0)
    }
}

fn is_jump(wall_time: EpochMillis, steady_time: EpochMillis) -> bool {
    wall_time.0.abs_diff(steady_time.0) >= MAX_DRIFT_MS
}
