//! The platform's single timer, set to the earliest of several deadlines.

use crate::Platform;
use hitl_protocol::MonotonicMillis;

#[derive(Default)]
pub(crate) struct Timer {
    deadline: Option<MonotonicMillis>,
}

impl Timer {
    /// Sets the timer to `deadline`, unless it is already due by then.
    pub fn schedule(&mut self, platform: &dyn Platform, deadline: MonotonicMillis) {
        if self.deadline.is_none_or(|current_deadline| deadline < current_deadline) {
            self.reset(platform, deadline);
        }
    }

    /// Sets the timer to `deadline`, even if that postpones it.
    pub fn reset(&mut self, platform: &dyn Platform, deadline: MonotonicMillis) {
        self.deadline = Some(deadline);
        platform.set_timer(deadline.saturating_ms_since(platform.get_monotonic_time()));
    }
}
