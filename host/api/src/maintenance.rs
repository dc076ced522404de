//! Periodic work: pings, and sweeps that delete expired data.

use crate::{DAY_MS, HOUR_MS, detached, lifecycle::Lifecycle, services::Services};
use hitl_gate::{config::Config, message};
use hitl_protocol::{Frame, MonotonicMillis, limits::PING_INTERVAL_MS};
use hitl_store::StoreError;

const LOG_EXPIRY_INTERVAL_MS: u64 = HOUR_MS;
/// The delay between two batches of a sweep, during which calls are served.
const BATCH_DELAY_MS: u64 = 5;

pub(crate) struct Maintenance {
    /// Each ping also starts a sweep.
    next_ping_at: MonotonicMillis,
    next_log_expiry_at: MonotonicMillis,
    /// `None` unless a sweep is in progress.
    next_batch_at: Option<MonotonicMillis>,
    /// True if rows may have been deleted since the write-ahead log was last emptied.
    needs_checkpoint: bool,
    /// The store's replacement count at the time of the last warning.
    reported_replacement_count: u32,
}

impl Maintenance {
    pub fn new(now: MonotonicMillis) -> Self {
        Self {
            next_ping_at: now,
            next_log_expiry_at: now,
            next_batch_at: None,
            needs_checkpoint: false,
            reported_replacement_count: 0,
        }
    }

    pub fn get_next_deadline(&self) -> MonotonicMillis {
        self.next_ping_at.min(self.next_batch_at.unwrap_or(MonotonicMillis::MAX))
    }

    pub fn run_due_tasks(&mut self, lifecycle: &mut Lifecycle, services: &mut Services) {
        let now = services.clock().get_monotonic_time();
        if now >= self.next_ping_at {
            self.next_ping_at = now.saturating_add(PING_INTERVAL_MS);
            services.subscribers_mut().send_to_reviewers(&Frame::Ping);
            services.clock_mut().track_wall_clock(now);
            self.next_batch_at = Some(now);
        }
        if self.next_batch_at.take_if(|deadline| now >= *deadline).is_some() {
            match self.sweep_batch(lifecycle, services, now) {
                Ok(has_more) => {
                    let deadline =
                        services.clock().get_monotonic_time().saturating_add(BATCH_DELAY_MS);
                    self.next_batch_at = has_more.then_some(deadline);
                }
                Err(error) => {
                    services.log_warning(&format!("expired data was not deleted: {error}"))
                }
            }
        }
    }

    /// Deletes one batch of each kind of expired data. Returns whether more may remain.
    fn sweep_batch(
        &mut self,
        lifecycle: &mut Lifecycle,
        services: &mut Services,
        now: MonotonicMillis,
    ) -> Result<bool, StoreError> {
        self.report_store_replacement(services)?;
        lifecycle.recover_previous_run(services)?;
        services.expire_rules()?;
        let mut has_more = detached::expire_calls(lifecycle, services)?;
        if now >= self.next_log_expiry_at {
            let retention_days = match services.get_config().history_days {
                0 => Config::default().history_days,
                days => days,
            };
            let cutoff = services
                .clock()
                .get_earliest_time()
                .saturating_sub(u64::from(retention_days) * DAY_MS);
            self.needs_checkpoint = true;
            if services.store_mut().expire_log(cutoff)? | detached::expire_verdicts(services)? {
                return Ok(true);
            }
            self.next_log_expiry_at = now.saturating_add(LOG_EXPIRY_INTERVAL_MS);
        }
        has_more |= services.store_mut().shrink_log()?;
        self.needs_checkpoint |= has_more;
        if self.needs_checkpoint && !has_more {
            self.needs_checkpoint = !services.store_mut().checkpoint_wal()?;
        }
        Ok(has_more)
    }

    fn report_store_replacement(&mut self, services: &mut Services) -> Result<(), StoreError> {
        services.store_mut().reopen_if_replaced()?;
        let count = services.store_mut().replacement_count();
        if std::mem::replace(&mut self.reported_replacement_count, count) != count {
            services.log_warning(&format!("{}; it now uses the new ones", message::STORE_REPLACED));
        }
        Ok(())
    }
}
