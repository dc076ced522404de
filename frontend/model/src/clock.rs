//! Tracks a request's countdown on the page's monotonic clock.

use hitl_protocol::{Countdown, HoldAck, MonotonicMillis, TimeoutAction};

const URGENT_THRESHOLD_SECONDS: u64 = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CountdownClock {
    countdown: Countdown,
    /// The time at which `countdown` was received from the host.
    received_at: MonotonicMillis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClockReading {
    /// Rounded up to a whole second.
    pub remaining_seconds: u64,
    pub state: ClockState,
    pub action: TimeoutAction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClockState {
    Running,
    Urgent,
    Paused,
    TimedOut,
}

impl CountdownClock {
    pub fn new(countdown: Countdown, now: MonotonicMillis) -> Self {
        Self { countdown, received_at: now }
    }

    pub fn can_pause(&self) -> bool {
        self.countdown.freeze_on_interact
    }

    pub fn apply_hold_ack(&mut self, ack: &HoldAck, now: MonotonicMillis) {
        let remaining_ms = ack.remaining_ms.unwrap_or_else(|| self.get_remaining_ms(now));
        let action = ack.action.unwrap_or(self.countdown.action);
        *self =
            Self::new(Countdown { remaining_ms, action, held: ack.held, ..self.countdown }, now);
    }

    pub fn approves_on_timeout(&self) -> bool {
        self.countdown.action == TimeoutAction::Approve
    }

    pub fn expire(&mut self) {
        self.countdown = Countdown { remaining_ms: 0, held: false, ..self.countdown };
    }

    pub fn get_reading(&self, now: MonotonicMillis) -> ClockReading {
        let remaining_seconds = self.get_remaining_ms(now).div_ceil(1000);
        let state = match remaining_seconds {
            _ if self.countdown.held => ClockState::Paused,
            0 => ClockState::TimedOut,
            1..=URGENT_THRESHOLD_SECONDS => ClockState::Urgent,
            _ => ClockState::Running,
        };
        ClockReading { remaining_seconds, state, action: self.countdown.action }
    }

    /// Returns the milliseconds until the reading changes, or `None` if it is paused or has
    /// expired.
    pub fn get_ms_until_change(&self, now: MonotonicMillis) -> Option<u32> {
        let remaining_ms = self.get_remaining_ms(now);
        (!self.countdown.held && remaining_ms > 0).then(|| ((remaining_ms - 1) % 1000 + 1) as u32)
    }

    fn get_remaining_ms(&self, now: MonotonicMillis) -> u64 {
        let elapsed_ms =
            if self.countdown.held { 0 } else { now.saturating_ms_since(self.received_at) };
        self.countdown.remaining_ms.saturating_sub(elapsed_ms)
    }
}

#[cfg(test)]
mod tests {
    use super::{ClockState::*, *};

    fn create_clock(remaining_ms: u64) -> CountdownClock {
        let action = TimeoutAction::Reject;
        CountdownClock::new(
            Countdown { remaining_ms, action, freeze_on_interact: true, held: false },
            MonotonicMillis(500),
        )
    }

    fn get_seconds_and_state(clock: &CountdownClock, now: MonotonicMillis) -> (u64, ClockState) {
        (clock.get_reading(now).remaining_seconds, clock.get_reading(now).state)
    }

    #[test]
    fn seconds_round_up_and_become_urgent_at_ten() {
        let clock = create_clock(10_001);
        assert_eq!(get_seconds_and_state(&clock, MonotonicMillis(500)), (11, Running));
        assert_eq!(clock.get_ms_until_change(MonotonicMillis(500)), Some(1));
        assert_eq!(get_seconds_and_state(&clock, MonotonicMillis(501)), (10, Urgent));
        assert_eq!(clock.get_ms_until_change(MonotonicMillis(501)), Some(1000));
        assert_eq!(get_seconds_and_state(&clock, MonotonicMillis(99_000)), (0, TimedOut));
        assert_eq!(clock.get_ms_until_change(MonotonicMillis(99_000)), None);
    }

    #[test]
    fn a_held_countdown_is_paused_until_released() {
        let mut clock = create_clock(30_000);
        let create_ack = |held| HoldAck {
            id: "1".into(),
            held,
            expires_at: None,
            remaining_ms: Some(20_000),
            action: None,
        };
        clock.apply_hold_ack(&create_ack(true), MonotonicMillis(1000));
        assert_eq!(get_seconds_and_state(&clock, MonotonicMillis(90_000)), (20, Paused));
        clock.apply_hold_ack(&create_ack(false), MonotonicMillis(90_000));
        assert_eq!(get_seconds_and_state(&clock, MonotonicMillis(95_000)), (15, Running));
    }
}
