//! Batches reviewers' decisions, so that those that arrive together are stored in one transaction.

use crate::{lifecycle::Lifecycle, services::Services};
use futures_channel::oneshot;
use hitl_gate::Settlement;
use hitl_protocol::{Decision, Failure, RequestId};
use std::collections::HashSet;

type DecisionResult = Result<(), Failure>;

/// A decision that has not yet been validated against its request.
struct QueuedDecision {
    id: RequestId,
    decision: Decision,
    reply_sender: oneshot::Sender<DecisionResult>,
}

#[derive(Default)]
pub(crate) struct DecisionQueue {
    decisions: Vec<QueuedDecision>,
}

impl DecisionQueue {
    /// Queues `decision`, and returns the receiver of its result. Dropping that cancels the decision.
    pub fn push(&mut self, id: RequestId, decision: Decision) -> oneshot::Receiver<DecisionResult> {
        let (reply_sender, reply_receiver) = oneshot::channel();
        self.decisions.push(QueuedDecision { id, decision, reply_sender });
        reply_receiver
    }

    pub fn flush(&mut self, lifecycle: &mut Lifecycle, services: &mut Services) {
        while !self.decisions.is_empty() {
            self.settle_batch(lifecycle, services);
        }
    }

    /// Settles at most one decision for each request. A second one stays queued, because its result
    /// depends on that of the first.
    fn settle_batch(&mut self, lifecycle: &mut Lifecycle, services: &mut Services) {
        lifecycle.run_timers(services);
        let (mut batch_ids, mut settlements, mut reply_senders) =
            (HashSet::new(), Vec::new(), Vec::new());
        for queued_decision in std::mem::take(&mut self.decisions) {
            if queued_decision.reply_sender.is_canceled() {
                continue;
            }
            if !batch_ids.insert(queued_decision.id.clone()) {
                self.decisions.push(queued_decision);
                continue;
            }
            lifecycle.withdraw_if_disconnected(services, &queued_decision.id);
            match build_settlement(
                lifecycle,
                services,
                &queued_decision.id,
                queued_decision.decision,
            ) {
                Ok(settlement) => {
                    settlements.push(settlement);
                    reply_senders.push(queued_decision.reply_sender);
                }
                Err(failure) => drop(queued_decision.reply_sender.send(Err(failure))),
            }
        }
        if settlements.is_empty() {
            return;
        }
        let result = lifecycle.try_settle_all(services, settlements).map_err(Failure::from);
        for reply_sender in reply_senders {
            // This fails if the reviewer has just disconnected.
            let _ = reply_sender.send(result.clone());
        }
    }
}

fn build_settlement(
    lifecycle: &Lifecycle,
    services: &mut Services,
    id: &RequestId,
    decision: Decision,
) -> Result<Settlement, Failure> {
    let pending_request = lifecycle.calls().queue().get(id)?;
    // `run_timers` has just refreshed the cache, unless the rules cannot be read.
    let policy = match services.settings().get_cached_policy() {
        Some(policy) => policy,
        None => services.get_policy()?,
    };
    let language =
        lifecycle.plans().get_language(&pending_request.request.session_id, services.get_config());
    let now = services.clock().get_latest_time();
    Ok(Settlement::from_decision(pending_request, decision, &policy, now, language)?)
}
