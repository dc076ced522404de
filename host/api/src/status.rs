//! The body of the status route, and the list of pending calls.

use crate::{Credentials, pending::PendingCalls, services::Services};
use hitl_gate::{MountInfo, MountRegistry};
use hitl_protocol::{EpochMillis, Request, RequestId, SessionId};
use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct Status {
    #[serde(rename = "clients")]
    reviewer_count: usize,
    #[serde(rename = "tokens")]
    reviewer_token_count: usize,
    #[serde(rename = "protecting")]
    mounts: Vec<MountInfo>,
    #[serde(rename = "pending")]
    pending_calls: Vec<PendingCallInfo>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PendingCallInfo {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<RequestId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    session_id: Option<SessionId>,
    tool_name: String,
    created_at: EpochMillis,
    #[serde(flatten)]
    countdown: Option<CountdownStatus>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CountdownStatus {
    remaining_ms: Option<u64>,
    held: bool,
}

impl Status {
    pub fn new(
        calls: &PendingCalls,
        services: &Services,
        credentials: &Credentials,
        mounts: &MountRegistry,
        include_ids: bool,
    ) -> Self {
        let entries = calls.queue().iter(services.clock().get_monotonic_time());
        let pending_calls = entries.map(|(pending_request, countdown)| PendingCallInfo {
            countdown: Some(CountdownStatus {
                remaining_ms: countdown.map(|countdown| countdown.remaining_ms),
                held: countdown.is_some_and(|countdown| countdown.held),
            }),
            ..PendingCallInfo::new(&pending_request.request, include_ids)
        });
        Self {
            reviewer_count: services.subscribers().count_reviewers(),
            reviewer_token_count: credentials
                .count_reviewer_tokens(services.clock().get_earliest_time()),
            mounts: mounts.list(services.settings().profile()),
            pending_calls: pending_calls.collect(),
        }
    }
}

impl PendingCallInfo {
    pub(crate) fn new(request: &Request, include_ids: bool) -> Self {
        Self {
            id: include_ids.then(|| request.id.clone()),
            session_id: include_ids.then(|| request.session_id.clone()),
            tool_name: request.tool_name.clone(),
            created_at: request.created_at,
            countdown: None,
        }
    }
}
