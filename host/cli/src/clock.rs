//! Reads the system's wall clock.

use hitl_protocol::EpochMillis;
use std::time::SystemTime;

/// Returns the current time, or 0 if the clock is set before the Unix epoch.
pub fn get_epoch_time() -> EpochMillis {
    EpochMillis(SystemTime::UNIX_EPOCH.elapsed().map_or(0, |duration| duration.as_millis() as u64))
}
