//! Assigns a plan its version number, and attaches its earlier versions for comparison.

use hitl_protocol::{LogDetail, PlanAction, PlanInfo, PlanVersion, limits::MIB};

/// Older versions remain available in the log.
const MAX_EARLIER_VERSIONS: usize = 10;
const MAX_EARLIER_BYTES: usize = 4 * MIB;

pub struct VersionCollector<'a> {
    plan: &'a mut PlanInfo,
    text_bytes: usize,
}

impl<'a> VersionCollector<'a> {
    pub fn new(plan: &'a mut PlanInfo) -> Self {
        (plan.version, plan.earlier_versions) = (1, Vec::new());
        Self { plan, text_bytes: 0 }
    }

    /// Adds one of the session's logged plans, which must be passed newest first. Returns whether
    /// the next older one is needed.
    pub fn add_delivery(
        &mut self,
        LogDetail { request, decision, .. }: LogDetail,
        is_void: bool,
    ) -> bool {
        let Some(earlier_plan) = request.body.as_plan() else { return false };
        // The agent never received the decision of a void approval.
        let decision = decision.filter(|_| !is_void);
        let was_approved = decision
            .as_ref()
            .is_some_and(|decision| decision.resolve_plan_action() != PlanAction::Keep);
        if self.plan.earlier_versions.is_empty() {
            if was_approved && earlier_plan.path != self.plan.path {
                return false;
            }
            self.plan.version = earlier_plan.version + 1;
        }
        let text = request
            .find_field(&earlier_plan.param)
            .and_then(|field| field.get_text())
            .unwrap_or_default();
        let (comments, note) = decision
            .map(|decision| (decision.comments, decision.feedback.or(decision.note)))
            .unwrap_or_default();
        let version =
            PlanVersion { version: earlier_plan.version, text: text.into(), comments, note };
        self.plan.earlier_versions.insert(0, version);
        self.text_bytes += text.len();
        earlier_plan.version > 1
            && self.plan.earlier_versions.len() < MAX_EARLIER_VERSIONS
            && self.text_bytes < MAX_EARLIER_BYTES
    }
}
