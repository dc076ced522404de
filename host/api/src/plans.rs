//! Behaviour that only plans have: one pending per session, versions, a language, handovers, and a
//! review that survives a restart.

use crate::pending::{PendingCalls, StoredCall};
use crate::{Outbox, services::Services};
use hitl_gate::plan::{PlanError, SessionLanguages, VersionCollector, extract_plan};
use hitl_gate::{PendingRequest, Settlement, config::Config, message::Language, secrets};
use hitl_protocol::{
    Action, Call, EpochMillis, Frame, LogDetail, Plan, PlanEnded, Request, RequestBody, RequestId,
    SessionId, limits::MAX_NAME_BYTES,
};
use hitl_store::{IdempotencyKey, Store, StoreError};
use std::collections::VecDeque;

const MAX_UNMASKED_PLANS: usize = 32;

#[derive(Default)]
pub(crate) struct PlanRegistry {
    languages: SessionLanguages,
    /// The approved plans whose new session no page has started yet.
    handovers: Vec<PlanEnded>,
    /// The most recently settled plans whose log entries are masked, oldest first.
    unmasked_plans: VecDeque<LogDetail>,
}

impl PlanRegistry {
    pub fn record_language(&mut self, session_id: SessionId, language_tag: &str) {
        if session_id.len() <= MAX_NAME_BYTES {
            self.languages.record_language(session_id, language_tag);
        }
    }

    pub fn get_language(&self, session_id: &SessionId, config: &Config) -> Language {
        self.languages.get_language(session_id, config.locale)
    }

    pub fn announce_end(&mut self, services: &mut Services, plan_end: PlanEnded) {
        services.subscribers_mut().send_to_sockets(&Frame::PlanEnded(plan_end.clone()));
        if plan_end.handover.is_some() {
            self.handovers.push(plan_end);
        }
    }

    pub fn finish_handover(&mut self, services: &mut Services, id: &RequestId, has_started: bool) {
        let plan_end = self.handovers.extract_if(.., |plan_end| plan_end.id == *id).next();
        if let Some(plan_end) = plan_end.filter(|_| has_started) {
            self.announce_end(services, PlanEnded { handover: None, ..plan_end });
        }
    }

    /// Sends the unfinished handovers to a new reviewer, because the page that approved a plan may
    /// have closed before it started the new session.
    pub fn send_handovers(&self, outbox: &Outbox) {
        for plan_end in &self.handovers {
            let frame: Frame = Frame::PlanEnded(plan_end.clone());
            outbox.push(frame.encode());
        }
    }

    /// Retains a settled plan if the log masks part of it, because the next version's diff would
    /// otherwise show the mask as a change.
    pub fn record_settlement(&mut self, request: &Request, settlement: &Settlement) {
        if !is_plan(request) {
            return;
        }
        let detail = settlement.build_log_detail(request);
        if secrets::mask_detail(detail.clone()) != detail {
            self.unmasked_plans.push_back(detail);
            self.unmasked_plans
                .drain(..self.unmasked_plans.len().saturating_sub(MAX_UNMASKED_PLANS));
        }
    }

    /// Sets a plan's version number, and adds its earlier versions from the log.
    pub fn attach_earlier_versions(&self, services: &mut Services, request: &mut Request) {
        let RequestBody::Plan(plan) = &mut request.body else { return };
        let mut collector = VersionCollector::new(plan);
        let add_delivery = |logged_detail: LogDetail, is_void| {
            let unmasked_detail = self
                .unmasked_plans
                .iter()
                .rfind(|detail| detail.request.id == logged_detail.request.id);
            collector.add_delivery(unmasked_detail.cloned().unwrap_or(logged_detail), is_void)
        };
        if let Err(error) =
            services.store_mut().visit_plan_deliveries(&request.session_id, add_delivery)
        {
            services.log_warning(&format!("a plan is shown without its earlier versions: {error}"));
        }
    }
}

/// Returns an error if `call` is a plan that exceeds the configured size.
pub(crate) fn check_size(call: &Call, config: &Config) -> Result<(), PlanError> {
    match &call.action {
        Some(Action::Plan(plan)) => hitl_gate::plan::check_size(plan, config),
        _ => Ok(()),
    }
}

fn is_plan(request: &Request) -> bool {
    match request.body {
        RequestBody::Plan(_) => true,
        RequestBody::Call | RequestBody::Command(_) | RequestBody::Edit => false,
    }
}

/// Returns the id of the pending request that `request` replaces: for a plan, its session's pending plan.
pub(crate) fn find_superseded_request(
    calls: &PendingCalls,
    request: &Request,
) -> Option<RequestId> {
    if !is_plan(request) {
        return None;
    }
    let mut candidates =
        calls.queue().iter_requests().map(|pending_request| &pending_request.request);
    let superseded_request = candidates
        .find(|candidate| is_plan(candidate) && candidate.session_id == request.session_id);
    superseded_request.map(|superseded_request| superseded_request.id.clone())
}

/// Converts the pending plan `id` to a detached call, whose idempotency key is `id`.
pub(crate) fn persist_review(
    calls: &mut PendingCalls,
    services: &mut Services,
    id: &RequestId,
) -> Result<(), StoreError> {
    let Ok(pending_request) = calls.queue().get(id) else { return Ok(()) };
    let now = services.clock().get_epoch_time();
    services.store_mut().run_transaction(|store| {
        store.remove_from_journal(id)?;
        store.insert_detached_call(id, &IdempotencyKey { name: id, fingerprint: "" }, now)?;
        store.save_pending_request(id, pending_request)
    })?;
    calls.mark_detached(id);
    Ok(())
}

/// Returns the session's persisted plan that is not in the queue, with the text that it shows.
pub(crate) fn find_suspended_review(
    calls: &PendingCalls,
    store: &mut Store,
    session_id: &SessionId,
) -> Result<Option<(PendingRequest, Plan)>, StoreError> {
    for id in store.list_pending_ids(EpochMillis::MAX)? {
        if calls.queue().get(&id).is_err()
            && let Some(StoredCall { request: pending_request, .. }) =
                store.find_pending_call(&id)?
            && pending_request.request.session_id == *session_id
            && let Some(plan) = extract_plan(&pending_request.request)
        {
            return Ok(Some((pending_request, plan)));
        }
    }
    Ok(None)
}
