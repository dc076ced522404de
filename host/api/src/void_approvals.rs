//! Void approvals, whose call never ran: marks them in the log, and shows them until they are dismissed.

use crate::{Outbox, services::Services};
use hitl_gate::{Settlement, secrets};
use hitl_protocol::{
    Decision, DecisionKind, Frame, LogDetail, LogEntry, Outcome, Request, RequestId, SessionId,
    VoidApproval, limits::MIB,
};
use hitl_store::{Store, StoreError};
use std::collections::VecDeque;

/// Older void approvals are dismissed automatically, and remain in the log.
const MAX_UNDISMISSED: usize = 50;
const MAX_RECENT_DECISIONS: usize = 256;
const MAX_RECENT_BYTES: usize = 16 * MIB;

#[derive(Default)]
pub(crate) struct VoidApprovals {
    /// Ordered from oldest to newest.
    undismissed_approvals: VecDeque<VoidApproval>,
    /// The latest approvals that contain reviewer input. The log's copy is masked, or absent if
    /// `historyDays` is 0.
    recent_decisions: VecDeque<RecentDecision>,
}

struct RecentDecision {
    id: RequestId,
    decision: Decision,
    byte_count: usize,
}

/// The outcome of a call whose approval is void.
pub(crate) enum VoidOutcome<'a> {
    /// A new request replaces it, and its card shows the reviewer's draft.
    Replaced,
    /// `message` is the refusal that the agent received, or `None` if the client disconnected.
    Refused { message: Option<&'a str> },
}

impl VoidApprovals {
    /// Loads and announces the void approvals that an earlier run left undismissed.
    pub fn restore(&mut self, services: &mut Services) -> Result<(), StoreError> {
        self.undismissed_approvals = services.store_mut().list_void_approvals()?.into();
        for approval in &self.undismissed_approvals {
            services.subscribers_mut().send_to_sockets(&build_frame(approval));
        }
        Ok(())
    }

    pub fn send_undismissed_approvals(&self, outbox: &Outbox) {
        for approval in &self.undismissed_approvals {
            outbox.push(build_frame(approval).encode());
        }
    }

    pub fn record_settlement(
        &mut self,
        services: &mut Services,
        request: &Request,
        settlement: &Settlement,
    ) {
        self.cache_decision(request, settlement);
        if settlement.verdict.get_outcome() == Outcome::User {
            self.dismiss_superseded_approvals(services, &request.session_id);
        }
    }

    /// Retains the reviewer input of an approval, in case the approval becomes void.
    fn cache_decision(&mut self, request: &Request, settlement: &Settlement) {
        if settlement.verdict.is_allowed()
            && settlement.decision.as_ref().is_some_and(has_reviewer_input)
            && let LogDetail { decision: Some(decision), message, .. } =
                settlement.build_log_detail(request)
        {
            // `message` quotes the whole decision, so its length approximates the decision's size.
            let byte_count = message.map_or(0, |message| message.len());
            let cache = &mut self.recent_decisions;
            cache.push_back(RecentDecision { id: request.id.clone(), decision, byte_count });
            while cache.len() > MAX_RECENT_DECISIONS
                || cache.iter().map(|entry| entry.byte_count).sum::<usize>() > MAX_RECENT_BYTES
            {
                cache.pop_front();
            }
        }
    }

    /// Dismisses the session's void approvals that have no reviewer input. They are obsolete once
    /// the reviewer decides a later call of the session, which is usually the agent's retry.
    fn dismiss_superseded_approvals(&mut self, services: &mut Services, session_id: &SessionId) {
        let superseded_approvals = self.undismissed_approvals.iter().filter(|approval| {
            approval.session_id == *session_id
                && !approval.decision.as_ref().is_some_and(has_reviewer_input)
        });
        for id in superseded_approvals.map(|approval| approval.id.clone()).collect::<Vec<_>>() {
            if let Err(error) = self.dismiss(services, &id) {
                services.log_warning(&format!("a void approval was not dismissed: {error}"));
            }
        }
    }

    /// Marks the approval `id` as void. Does nothing if the log has no such approval.
    pub fn mark_void(
        &mut self,
        services: &mut Services,
        id: &RequestId,
        outcome: VoidOutcome,
    ) -> Result<(), StoreError> {
        let store = services.store_mut();
        let Some(entry) = store.find_approval(id)? else { return Ok(()) };
        let VoidOutcome::Refused { message } = outcome else {
            return store.run_transaction(|store| store.mark_approval_void(&entry, None));
        };
        let decision = self.find_decision(store, &entry)?;
        let masked_message =
            message.map(|message| secrets::mask_message(message.into(), decision.as_ref()));
        let approval = self.announce_void(services, &entry, decision, masked_message.as_deref());
        let masked_approval = approval.map(|approval| match services.get_config().history_days {
            0 => VoidApproval { decision: None, reason: None, ..approval },
            _ => secrets::mask_void_approval(approval),
        });
        services.store_mut().run_transaction(|store| {
            store.mark_approval_void(&entry, masked_message)?;
            masked_approval
                .iter()
                .try_for_each(|approval| store.save_void_approval(entry.seq, approval))
        })?;
        while self.undismissed_approvals.len() > MAX_UNDISMISSED {
            self.dismiss(services, &self.undismissed_approvals[0].id.clone())?;
        }
        Ok(())
    }

    /// Calls [`Self::mark_void`], and logs its error as a warning.
    pub fn mark_void_or_warn(
        &mut self,
        services: &mut Services,
        id: &RequestId,
        outcome: VoidOutcome,
    ) {
        if let Err(error) = self.mark_void(services, id, outcome) {
            services.log_warning(&format!("a void approval was not marked in the log: {error}"));
        }
    }

    fn find_decision(
        &self,
        store: &mut Store,
        entry: &LogEntry,
    ) -> Result<Option<Decision>, StoreError> {
        match self.recent_decisions.iter().find(|cached_entry| cached_entry.id == entry.id) {
            Some(cached_entry) => Ok(Some(cached_entry.decision.clone())),
            None => Ok(store.find_log_detail(entry.seq)?.and_then(|detail| detail.decision)),
        }
    }

    /// Sends the void approval to the reviewers, and returns it. Returns `None` and sends nothing if
    /// a rule approved the call, or if it was announced before and is not waiting for its `reason`.
    fn announce_void(
        &mut self,
        services: &mut Services,
        entry: &LogEntry,
        decision: Option<Decision>,
        message: Option<&str>,
    ) -> Option<VoidApproval> {
        let lacks_reason =
            |approval: &VoidApproval| approval.id == entry.id && approval.reason.is_none();
        if entry.outcome == Outcome::Rule
            || entry.void && !self.undismissed_approvals.iter().any(lacks_reason)
        {
            return None;
        }
        let reason = message.and_then(|message| message.split("\n\n").next());
        let approval = VoidApproval {
            id: entry.id.clone(),
            session_id: entry.session_id.clone(),
            tool_name: entry.tool_name.clone(),
            headline: entry.headline.clone(),
            decision,
            reason: reason.map(str::to_owned),
        };
        self.undismissed_approvals.retain(|approval| approval.id != entry.id);
        self.undismissed_approvals.push_back(approval.clone());
        services.subscribers_mut().send_to_reviewers(&build_frame(&approval));
        Some(approval)
    }

    pub fn dismiss(&mut self, services: &mut Services, id: &RequestId) -> Result<(), StoreError> {
        self.undismissed_approvals.retain(|approval| approval.id != *id);
        services.subscribers_mut().send_to_sockets(&Frame::VoidDismissed { id: id.clone() });
        services.store_mut().run_transaction(|store| store.delete_void_approval(id))
    }
}

fn has_reviewer_input(decision: &Decision) -> bool {
    *decision != Decision { plan_action: decision.plan_action, ..DecisionKind::Approve.into() }
}

fn build_frame(approval: &VoidApproval) -> Frame {
    Frame::Void { approval: Box::new(approval.clone()) }
}
