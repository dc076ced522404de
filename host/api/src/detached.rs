//! Detached calls, which are stored so that they outlive their connection and the host.

use crate::pending::{PendingCalls, StoredCall, Waiters};
use crate::record::{Persistence, build_record, save_settlement};
use crate::submission::EvaluatedCall;
use crate::{DAY_MS, credentials::hash_text, lifecycle::Lifecycle, services::Services};
use futures_channel::oneshot;
use hitl_gate::{CountdownProgress, PendingRequest, Settlement, ValidatedCall, Verdict};
use hitl_protocol::{EpochMillis, ErrorCode, Failure, RequestId, TimeoutAction, WireVerdict};
use hitl_store::{IdempotencyKey, MAX_BATCH_ROWS, StoreError};

/// The maximum time that a call stays pending, and also the time that its verdict is then retained.
const RETENTION_MS: u64 = 7 * DAY_MS;

pub(crate) enum DetachedStatus {
    Settled(WireVerdict),
    Pending { id: RequestId, verdict_receiver: oneshot::Receiver<Verdict> },
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum DetachedError {
    #[error("this idempotency key belongs to a different call")]
    KeyReused,
    #[error("there is no detached call with the id {id}")]
    UnknownCall { id: RequestId },
    #[error("this host does not accept detached calls")]
    Unsupported,
}

impl From<DetachedError> for Failure {
    fn from(error: DetachedError) -> Self {
        let code = match error {
            DetachedError::KeyReused => ErrorCode::KeyReused,
            DetachedError::UnknownCall { .. } => ErrorCode::UnknownRequest,
            DetachedError::Unsupported => ErrorCode::HostGone,
        };
        Self::new(code, error)
    }
}

pub(crate) fn compute_fingerprint(key_name: &str, call: &ValidatedCall) -> String {
    hash_text(&format!("{key_name}\n{}", call.to_canonical_json()))
}

/// Submits `call` under `key`. If it was submitted before, only returns its status.
pub(crate) fn submit_call(
    lifecycle: &mut Lifecycle,
    services: &mut Services,
    mut call: EvaluatedCall,
    key: &IdempotencyKey,
) -> Result<DetachedStatus, Failure> {
    match services.store_mut().find_call_by_key(key.name)? {
        Some((id, fingerprint)) if fingerprint == key.fingerprint => {
            return get_status(lifecycle.calls_mut(), services, id);
        }
        Some(_) => return Err(DetachedError::KeyReused.into()),
        None => {}
    }
    if let Some(verdict) = call.settle_immediately(lifecycle, services, Some(key), None) {
        return Ok(DetachedStatus::Settled(verdict.to_wire()));
    }
    let pending_request = call.into_pending();
    let (id, now) = (pending_request.request.id.clone(), services.clock().get_epoch_time());
    services.store_mut().run_transaction(|store| {
        store.insert_detached_call(&id, key, now)?;
        store.save_pending_request(&id, &pending_request)
    })?;
    lifecycle.open_request(
        services,
        pending_request,
        None,
        Waiters::new(Persistence::Detached, None),
    );
    get_status(lifecycle.calls_mut(), services, id)
}

pub(crate) fn get_status(
    calls: &mut PendingCalls,
    services: &mut Services,
    id: RequestId,
) -> Result<DetachedStatus, Failure> {
    if let Some(waiters) = calls.find_detached_waiters(&id) {
        return Ok(DetachedStatus::Pending { id, verdict_receiver: waiters.add_receiver() });
    }
    let verdict = services.store_mut().find_verdict(&id)?;
    Ok(DetachedStatus::Settled(verdict.ok_or(DetachedError::UnknownCall { id })?))
}

/// Reopens the detached calls of an earlier run, and subtracts the downtime from their countdowns.
pub(crate) fn restore_calls(
    lifecycle: &mut Lifecycle,
    services: &mut Services,
) -> Result<(), StoreError> {
    lifecycle.recover_previous_run(services)?;
    for id in services.store_mut().list_pending_ids(EpochMillis::MAX)? {
        let Some(StoredCall { request: pending_request, progress, updated_at }) =
            services.store_mut().find_pending_call(&id)?
        else {
            continue;
        };
        let progress = pending_request.countdown.map(|spec| {
            let grace_ms = services.get_config().hold_grace_ms.get();
            let mut progress = progress.unwrap_or(CountdownProgress::new(spec, grace_ms));
            let elapsed_ms = services.clock().get_epoch_time().saturating_ms_since(updated_at);
            progress.remaining_ms = progress.remaining_ms.saturating_sub(elapsed_ms);
            progress
        });
        lifecycle.open_request(
            services,
            pending_request,
            progress,
            Waiters::new(Persistence::Detached, None),
        );
    }
    lifecycle.run_timers(services);
    while expire_calls(lifecycle, services)? {}
    Ok(())
}

/// Refuses one batch of the calls that are older than [`RETENTION_MS`]. Returns whether more remain.
pub(crate) fn expire_calls(
    lifecycle: &mut Lifecycle,
    services: &mut Services,
) -> Result<bool, StoreError> {
    let build_refusal = |pending_request: &PendingRequest| {
        Settlement::from_timeout(
            &pending_request.request,
            RETENTION_MS / 1000,
            TimeoutAction::Reject,
        )
    };
    let cutoff = get_retention_cutoff(services);
    let ids = services.store_mut().list_pending_ids(cutoff)?;
    for id in ids.iter().take(MAX_BATCH_ROWS) {
        if let Ok(pending_request) = lifecycle.calls().queue().get(id) {
            lifecycle.force_settlement(services, build_refusal(pending_request));
        } else if let Some(StoredCall { request: suspended, .. }) =
            services.store_mut().find_pending_call(id)?
        {
            let (settlement, now) = (build_refusal(&suspended), services.clock().get_epoch_time());
            let record = build_record(services.get_config(), &suspended.request, &settlement, now);
            services.store_mut().run_transaction(|store| {
                save_settlement(store, &record, &settlement, Persistence::Detached)
            })?;
        }
    }
    Ok(ids.len() > MAX_BATCH_ROWS)
}

/// Deletes one batch of the verdicts that are older than [`RETENTION_MS`]. Returns whether there were any.
pub(crate) fn expire_verdicts(services: &mut Services) -> Result<bool, StoreError> {
    let cutoff = get_retention_cutoff(services);
    services.store_mut().expire_verdicts(cutoff)
}

fn get_retention_cutoff(services: &Services) -> EpochMillis {
    services.clock().get_earliest_time().saturating_sub(RETENTION_MS)
}
