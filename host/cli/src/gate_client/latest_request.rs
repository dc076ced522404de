//! Tracks a call's latest request, so that another thread can cancel it.

use super::host_client::HostClient;
use hitl_gate::{Approval, Refusal, message::render_refusal};
use hitl_protocol::RequestId;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

#[derive(Clone, Default)]
pub struct LatestRequest(Arc<Mutex<RequestState>>);

#[derive(Default)]
struct RequestState {
    /// The request's id, and the client of the host that assigned it.
    request: Option<(HostClient, RequestId)>,
    /// The stale approval that `request` replaces.
    stale_approval: Option<Approval>,
}

impl LatestRequest {
    pub fn set(&self, host_client: &HostClient, id: &RequestId) {
        self.lock_state().request = Some((host_client.clone(), id.clone()));
    }

    pub(super) fn set_stale_approval(&self, approval: &Approval) {
        self.lock_state().stale_approval = Some(approval.clone());
    }

    pub fn is_set(&self) -> bool {
        self.lock_state().request.is_some()
    }

    /// Calls [`HostClient::cancel_request`], unless the call has no request.
    pub fn cancel(&self, message: Option<&str>) {
        let request = self.lock_state().request.take();
        if let Some((host_client, id)) = request {
            host_client.cancel_request(&id, message);
        }
    }

    /// Cancels the request, and returns `refusal` with the reviewer's input from any stale approval.
    pub fn cancel_with_refusal(&self, refusal: Refusal) -> Refusal {
        let RequestState { request, stale_approval } = std::mem::take(&mut *self.lock_state());
        let Some((host_client, id)) = request else { return refusal };
        let refusal = stale_approval.iter().fold(refusal, Refusal::with_reviewer_input);
        let message = render_refusal(&refusal);
        host_client.cancel_request(&id, Some(&message));
        if let Some(approval) = stale_approval {
            host_client.report_void(&approval.id, Some(&message));
        }
        refusal
    }

    fn lock_state(&self) -> MutexGuard<'_, RequestState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
