//! Converts a [`Verdict`] to and from its wire format, which is also its stored format.

use crate::message;
use crate::review::{PlanSession, Review};
use crate::verdict::{Approval, ApprovalReason, Refusal, RefusalOrigin, Verdict};
use hitl_protocol::{Outcome, PlanAction, RefusalCode, WireVerdict};
use serde_json::value::{RawValue, to_raw_value};

impl Verdict {
    /// Returns the wire format without the `review` property.
    pub fn to_wire(&self) -> WireVerdict {
        let approval = self.as_approval();
        WireVerdict {
            id: self.get_id().cloned(),
            run: self.is_allowed(),
            outcome: self.get_outcome(),
            code: self.get_refusal_code(),
            message: message::render_verdict(self),
            arguments: approval.and_then(|approval| approval.arguments.clone()),
            files: approval.map(|approval| approval.files.clone()).unwrap_or_default(),
            plan_action: self.get_plan_action(),
            review: None,
        }
    }

    /// Returns the wire format for a client that sent [`hitl_protocol::REVIEW_HEADER`]. Only an
    /// approval has `review`, because only an approval can become void and need a new message.
    pub fn to_wire_with_review(&self) -> WireVerdict {
        let approval = self.as_approval().filter(|approval| approval.has_message());
        let review = (approval.and_then(Approval::get_review))
            .map(|review| to_raw_value(review).expect("a review contains no map"));
        WireVerdict { review, ..self.to_wire() }
    }
}

impl From<WireVerdict> for Verdict {
    /// Fails closed: `run: true` without an id, or with an outcome that cannot approve, is a refusal.
    fn from(verdict: WireVerdict) -> Self {
        let WireVerdict { id, run, outcome, code, message, arguments, files, plan_action, review } =
            verdict;
        let (id, reason) = match (run, id, outcome) {
            (true, Some(id), Outcome::Rule) => (id, ApprovalReason::Rule),
            (true, Some(id), Outcome::Timeout) => (id, ApprovalReason::Timeout),
            (true, Some(id), Outcome::User) => (
                id,
                ApprovalReason::Reviewer(parse_review(review.as_deref(), message, plan_action)),
            ),
            (_, id, _) => {
                let code = code.unwrap_or(RefusalCode::Unavailable);
                let origin = RefusalOrigin::Remote { outcome, code, message, plan_action };
                return Self::Deny(Refusal { id, origin, void_reviews: Vec::new() });
            }
        };
        Self::Allow(Approval { id, reason, arguments, files })
    }
}

/// Falls back to `message` if `review` is absent, or renders a different text because the host is
/// of another release. Otherwise a property that this release does not know would be lost.
fn parse_review(
    review: Option<&RawValue>,
    message: Option<String>,
    plan_action: Option<PlanAction>,
) -> Review {
    let Some(message) = message else { return Review::Empty };
    (review.and_then(|review| serde_json::from_str(review.get()).ok()))
        .filter(|review| message::render_review(review).as_ref() == Some(&message))
        .unwrap_or_else(|| Review::Rendered {
            message,
            plan_session: plan_action.and_then(PlanSession::from_action),
        })
}
