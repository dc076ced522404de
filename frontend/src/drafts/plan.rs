//! Associates a plan's draft with the later versions of that plan.

use super::StoredDraft;
use hitl_protocol::{Request, RequestBody};

/// Returns true if `request` can inherit a draft from an earlier version that it does not replace.
pub fn has_versions(request: &Request) -> bool {
    match request.body {
        RequestBody::Plan(_) => true,
        RequestBody::Call | RequestBody::Command(_) | RequestBody::Edit => false,
    }
}

impl StoredDraft {
    /// Records whether `request` is a plan, and its path if so.
    pub(super) fn record_plan(&mut self, request: &Request) {
        let plan = request.body.as_plan();
        self.is_plan = plan.is_some();
        self.plan_path = plan.map(|plan| plan.path.clone()).unwrap_or_default();
    }

    /// Returns true if the next version of this draft's request will inherit the draft.
    pub fn can_pass_to_next_version(&self) -> bool {
        self.is_plan
    }

    pub(super) fn is_earlier_version_of(&self, request: &Request) -> bool {
        request.body.as_plan().is_some_and(|plan| {
            self.is_plan
                && self.session_id == request.session_id
                && self.created_at < request.created_at
                && (plan.version > 1 || self.plan_path == plan.path)
        })
    }
}
