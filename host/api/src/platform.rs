//! The operating system services that the embedding program supplies.

use axum::body::Bytes;
use hitl_protocol::{EpochMillis, MonotonicMillis};

/// No method may call back into the host, which may hold its lock.
pub trait Platform: Send + Sync {
    fn get_monotonic_time(&self) -> MonotonicMillis;
    fn get_epoch_time(&self) -> EpochMillis;
    fn generate_random_bytes(&self) -> [u8; 16];
    /// Schedules a call to [`crate::Host::handle_timer`] after `delay_ms`, replacing any earlier timer.
    fn set_timer(&self, delay_ms: u64);
    /// Logs an error that cannot be returned to any caller.
    fn log_warning(&self, message: &str);
    /// Runs a slow `task`. A multithreaded runtime keeps serving other requests meanwhile.
    fn run_blocking(&self, task: &mut dyn FnMut()) {
        task();
    }
    /// Returns the contents of `dist/client.js`, for the review page.
    fn read_client_script(&self) -> std::io::Result<Bytes>;
}
