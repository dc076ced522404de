//! The future on which a client waits for a pending call's verdict.

use crate::{Host, error::UnavailableError};
use crate::{lifecycle::Lifecycle, pending::Waiters, services::Services};
use futures_channel::oneshot;
use hitl_gate::{PendingRequest, Refusal, Verdict};
use hitl_protocol::RequestId;
use std::pin::Pin;
use std::task::{Context, Poll};

/// Dropping it before it resolves withdraws the call, or suspends a
/// [persisted plan review](Host::persist_plan_review).
pub struct VerdictFuture {
    host: Host,
    id: RequestId,
    tool_name: String,
    receiver: oneshot::Receiver<Verdict>,
    is_resolved: bool,
}

impl VerdictFuture {
    /// Opens `pending_request`, and returns the future of its verdict.
    pub(super) fn open_request(
        host: &Host,
        lifecycle: &mut Lifecycle,
        services: &mut Services,
        pending_request: PendingRequest,
        mut waiters: Waiters,
    ) -> Self {
        let (id, tool_name) =
            (pending_request.request.id.clone(), pending_request.request.tool_name.clone());
        let receiver = waiters.add_receiver();
        lifecycle.open_request(services, pending_request, None, waiters);
        // `Self` is constructed last, because dropping it during a panic would lock the host again.
        Self { host: host.clone(), id, tool_name, receiver, is_resolved: false }
    }

    pub fn id(&self) -> &RequestId {
        &self.id
    }
}

impl Future for VerdictFuture {
    type Output = Verdict;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Verdict> {
        Pin::new(&mut self.receiver).poll(context).map(|result| {
            self.is_resolved = true;
            result.unwrap_or_else(|_| {
                let cause = UnavailableError::VerdictChannelClosed;
                Refusal::new_unavailable(Some(self.id.clone()), &self.tool_name, cause).into()
            })
        })
    }
}

impl Drop for VerdictFuture {
    fn drop(&mut self) {
        if self.is_resolved || self.host.cancel_call(&self.id) {
            return;
        }
        // The call was settled just before its client disconnected.
        if let Ok(Some(Verdict::Allow(_))) = self.receiver.try_recv() {
            self.host.void_undelivered_approval(&self.id);
        }
    }
}
