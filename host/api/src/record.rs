//! Builds a settlement's log record, and saves it.

use crate::Platform;
use hitl_gate::{PendingRequest, Refusal, Settlement, Verdict, config::Config, message, secrets};
use hitl_protocol::{EpochMillis, LogEntry, Request, limits};
use hitl_store::{LogRecord, Store, StoreError};

/// The journal record of a larger call has no detail, because every pending call writes one.
const MAX_JOURNALED_BYTES: usize = limits::MIB;

/// How a call is stored while it is pending.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Persistence {
    None,
    /// The journal has the entry that the call gets if the host is killed.
    Journaled,
    /// The store has the whole call, and receives its verdict too.
    Detached,
}

pub(crate) fn build_record(
    config: &Config,
    request: &Request,
    settlement: &Settlement,
    now: EpochMillis,
) -> LogRecord {
    let entry = build_entry(config, request, settlement, now);
    let detail = (config.history_days > 0).then(|| settlement.build_log_detail(request));
    LogRecord { entry, detail: detail.map(secrets::mask_detail) }
}

/// Builds the record that a pending call gets if the host is killed.
pub(crate) fn build_journal_record(config: &Config, pending_request: &PendingRequest) -> LogRecord {
    let (request, now) = (&pending_request.request, pending_request.request.created_at);
    let settlement = Settlement::new_unavailable(request, message::HOST_STOPPED);
    match pending_request.estimate_bytes() <= MAX_JOURNALED_BYTES {
        true => build_record(config, request, &settlement, now),
        false => LogRecord { entry: build_entry(config, request, &settlement, now), detail: None },
    }
}

fn build_entry(
    config: &Config,
    request: &Request,
    settlement: &Settlement,
    now: EpochMillis,
) -> LogEntry {
    let mut entry = settlement.build_log_entry(request, now);
    if config.history_days == 0 {
        entry.headline.clear();
    }
    secrets::mask_entry(&mut entry);
    entry
}

/// Writes `record`, and updates the call's other rows. Must be called inside a transaction.
pub(crate) fn save_settlement(
    store: &mut Store,
    record: &LogRecord,
    settlement: &Settlement,
    persistence: Persistence,
) -> Result<(), StoreError> {
    let (id, now) = (&record.entry.id, record.entry.settled_at);
    match persistence {
        Persistence::None => {}
        Persistence::Journaled => store.remove_from_journal(id)?,
        Persistence::Detached => store.save_verdict(id, &settlement.verdict.to_wire(), now)?,
    }
    store.append_log_record(record)?;
    settlement.rules.iter().try_for_each(|rule| store.record_rule_use(rule, now))
}

/// Returns `verdict`, except that an approval becomes `HITL_UNAVAILABLE` if `save_result` is an
/// error, so that no call runs without a log entry.
pub(crate) fn refuse_if_unsaved(
    platform: &dyn Platform,
    verdict: Verdict,
    tool_name: &str,
    save_result: Result<(), StoreError>,
) -> Verdict {
    let Err(error) = save_result else { return verdict };
    platform.log_warning(&format!("a call was refused, and is not in the log: {error}"));
    match verdict {
        Verdict::Allow(approval) => {
            Refusal::new_unavailable(Some(approval.id), tool_name, error).into()
        }
        Verdict::Deny(_) => verdict,
    }
}
