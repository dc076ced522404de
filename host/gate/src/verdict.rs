//! The result that a client gets for a call, as data. `message` renders it, and `wire` converts it.

use crate::language::Language;
use crate::review::{CallReview, PlanReview, Review};
use hitl_protocol::{FileText, Outcome, PlanAction, RefusalCode, RequestId, Rule};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::{fmt::Display, sync::Arc};

#[derive(Clone, Debug)]
pub enum Verdict {
    Allow(Approval),
    Deny(Refusal),
}

/// Permission to run a call. It is serializable so that DSH can pass it through JavaScript.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Approval {
    pub id: RequestId,
    pub reason: ApprovalReason,
    /// The arguments to run instead of the original ones.
    pub arguments: Option<Box<RawValue>>,
    /// The reviewer's file contents, which the client must write instead of the proposed ones.
    pub files: Vec<FileText>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ApprovalReason {
    Rule,
    Timeout,
    Reviewer(Review),
}

#[derive(Clone, Debug)]
pub struct Refusal {
    /// `None` if the call was refused before a host assigned it an id.
    pub id: Option<RequestId>,
    pub(crate) origin: RefusalOrigin,
    /// The reviews of the void approvals that this refusal replaces, whose input it passes on.
    pub(crate) void_reviews: Vec<Review>,
}

#[derive(Clone, Debug)]
pub(crate) enum RefusalOrigin {
    Local {
        tool_name: String,
        reason: RefusalReason,
    },
    /// Received over HTTP, with a `message` that the host has already rendered.
    Remote {
        outcome: Outcome,
        code: RefusalCode,
        message: Option<String>,
        plan_action: Option<PlanAction>,
    },
}

/// Why a call is refused. Each `cause` is a clause with no final period.
#[derive(Clone, Debug)]
pub enum RefusalReason {
    Rejected(Arc<CallReview>),
    /// The reviewer edited the call, and the agent must submit it again with the edits.
    Revised(Arc<CallReview>),
    /// The reviewer requested a new version of the plan.
    PlanRevised(Arc<PlanReview>),
    Denied {
        rule: Box<Rule>,
    },
    /// A directory search would read `path`, which `rule` denies.
    SearchDenied {
        rule: Box<Rule>,
        path: String,
    },
    /// With `should_notify`, the agent is instructed to report the timeout to the user.
    Timeout {
        seconds: u64,
        should_notify: bool,
    },
    Withdrawn(WithdrawnBy),
    /// The call could not be reviewed, so the gate fails closed.
    Unavailable {
        cause: String,
    },
    /// The tool is certain to fail, so the call was not reviewed.
    WouldFail {
        cause: String,
    },
    /// A previewed file changed between the approval and the start of the tool.
    FileChangedBeforeRun,
    /// An approval with `outcome` cannot be used. See [`Approval::to_refusal`].
    Void {
        outcome: Outcome,
        reason: VoidReason,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WithdrawnBy {
    Client,
    Host,
}

/// Why an approved call cannot run. Each `cause` is a clause with no final period.
#[derive(Clone, Debug)]
pub enum VoidReason {
    /// The tool cannot write exactly the reviewer's version of a file.
    Unwritable,
    /// A hook's output would not reach the agent, so the edits or the note would be lost.
    Undeliverable,
    /// The client failed to pass the call to its tool.
    Unavailable { cause: String },
    /// A previewed file changed, and `cause` prevents a new preview.
    FileChanged { cause: String },
    /// A previewed file changed, and `cause` prevented the submission of the new preview.
    ResubmitFailed { cause: String },
    /// The plan file changed, and `cause` prevents a review of its new text.
    PlanChanged { cause: String, language: Language },
}

impl Verdict {
    pub fn is_allowed(&self) -> bool {
        matches!(self, Self::Allow(_))
    }

    pub fn get_id(&self) -> Option<&RequestId> {
        match self {
            Self::Allow(approval) => Some(&approval.id),
            Self::Deny(refusal) => refusal.id.as_ref(),
        }
    }

    pub fn get_outcome(&self) -> Outcome {
        match self {
            Self::Allow(approval) => approval.get_outcome(),
            Self::Deny(refusal) => refusal.get_outcome(),
        }
    }

    pub fn get_refusal_code(&self) -> Option<RefusalCode> {
        match self {
            Self::Allow(_) => None,
            Self::Deny(refusal) => Some(refusal.get_code()),
        }
    }

    pub fn get_plan_action(&self) -> Option<PlanAction> {
        match self {
            Self::Allow(approval) => approval.get_plan_action(),
            Self::Deny(refusal) => refusal.get_plan_action(),
        }
    }

    pub fn as_approval(&self) -> Option<&Approval> {
        match self {
            Self::Allow(approval) => Some(approval),
            Self::Deny(_) => None,
        }
    }

    pub fn into_result(self) -> Result<Approval, Refusal> {
        match self {
            Self::Allow(approval) => Ok(approval),
            Self::Deny(refusal) => Err(refusal),
        }
    }
}

impl From<Approval> for Verdict {
    fn from(approval: Approval) -> Self {
        Self::Allow(approval)
    }
}

impl From<Refusal> for Verdict {
    fn from(refusal: Refusal) -> Self {
        Self::Deny(refusal)
    }
}

impl Approval {
    /// Creates an approval of the call's original arguments.
    pub fn new(id: RequestId, reason: ApprovalReason) -> Self {
        Self { id, reason, arguments: None, files: Vec::new() }
    }

    pub fn get_outcome(&self) -> Outcome {
        match self.reason {
            ApprovalReason::Rule => Outcome::Rule,
            ApprovalReason::Timeout => Outcome::Timeout,
            ApprovalReason::Reviewer(_) => Outcome::User,
        }
    }

    pub fn get_plan_action(&self) -> Option<PlanAction> {
        match self.get_review()? {
            Review::Plan { session, .. } => Some((*session).into()),
            Review::Rendered { plan_session, .. } => plan_session.map(PlanAction::from),
            Review::Empty | Review::Call { .. } => None,
        }
    }

    pub(crate) fn get_review(&self) -> Option<&Review> {
        match &self.reason {
            ApprovalReason::Reviewer(review) => Some(review),
            ApprovalReason::Rule | ApprovalReason::Timeout => None,
        }
    }

    /// Returns whether the agent gets a message. An approved plan has one even without reviewer input.
    pub fn has_message(&self) -> bool {
        self.get_review().is_some_and(|review| !matches!(review, Review::Empty))
    }

    /// Returns whether the reviewer wrote or changed anything.
    pub fn has_reviewer_input(&self) -> bool {
        self.get_review().is_some_and(Review::has_input)
    }

    /// Returns the refusal that replaces this approval, with the same id and the reviewer's input.
    pub fn to_refusal(&self, tool_name: &str, reason: VoidReason) -> Refusal {
        let reason = RefusalReason::Void { outcome: self.get_outcome(), reason };
        Refusal::new(Some(self.id.clone()), tool_name, reason).with_reviewer_input(self)
    }
}

impl Refusal {
    pub fn new(id: Option<RequestId>, tool_name: &str, reason: RefusalReason) -> Self {
        let origin = RefusalOrigin::Local { tool_name: tool_name.into(), reason };
        Self { id, origin, void_reviews: Vec::new() }
    }

    pub fn new_unavailable(id: Option<RequestId>, tool_name: &str, cause: impl Display) -> Self {
        Self::new(id, tool_name, RefusalReason::Unavailable { cause: cause.to_string() })
    }

    pub fn new_would_fail(tool_name: &str, cause: impl Display) -> Self {
        Self::new(None, tool_name, RefusalReason::WouldFail { cause: cause.to_string() })
    }

    /// Adds the reviewer's input from `approval`, which this refusal replaces.
    #[must_use]
    pub fn with_reviewer_input(mut self, approval: &Approval) -> Self {
        self.void_reviews
            .extend(approval.get_review().filter(|review| review.has_input()).cloned());
        self
    }

    pub fn get_code(&self) -> RefusalCode {
        match &self.origin {
            RefusalOrigin::Local { reason, .. } => reason.get_code(),
            RefusalOrigin::Remote { code, .. } => *code,
        }
    }

    pub fn get_outcome(&self) -> Outcome {
        match &self.origin {
            RefusalOrigin::Local { reason, .. } => reason.get_outcome(),
            RefusalOrigin::Remote { outcome, .. } => *outcome,
        }
    }

    pub fn get_plan_action(&self) -> Option<PlanAction> {
        match &self.origin {
            RefusalOrigin::Local { reason: RefusalReason::PlanRevised(_), .. } => {
                Some(PlanAction::Keep)
            }
            RefusalOrigin::Local { .. } => None,
            RefusalOrigin::Remote { plan_action, .. } => *plan_action,
        }
    }
}

impl RefusalReason {
    pub(crate) fn get_code(&self) -> RefusalCode {
        match self {
            Self::Rejected(_) | Self::PlanRevised(_) => RefusalCode::Rejected,
            Self::Revised(_) => RefusalCode::Revised,
            Self::Denied { .. } | Self::SearchDenied { .. } => RefusalCode::Denied,
            Self::Timeout { .. } => RefusalCode::Timeout,
            Self::Withdrawn(_) => RefusalCode::Withdrawn,
            Self::Unavailable { .. } => RefusalCode::Unavailable,
            Self::WouldFail { .. } | Self::FileChangedBeforeRun => RefusalCode::WouldFail,
            Self::Void { reason, .. } => match reason {
                VoidReason::Unwritable | VoidReason::Undeliverable => RefusalCode::Revised,
                VoidReason::Unavailable { .. } => RefusalCode::Unavailable,
                VoidReason::FileChanged { .. }
                | VoidReason::ResubmitFailed { .. }
                | VoidReason::PlanChanged { .. } => RefusalCode::WouldFail,
            },
        }
    }

    fn get_outcome(&self) -> Outcome {
        match self {
            Self::Rejected(_) | Self::Revised(_) | Self::PlanRevised(_) => Outcome::User,
            Self::Denied { .. } | Self::SearchDenied { .. } => Outcome::Rule,
            Self::Timeout { .. } => Outcome::Timeout,
            Self::Withdrawn(WithdrawnBy::Client) => Outcome::Abort,
            Self::Withdrawn(WithdrawnBy::Host)
            | Self::Unavailable { .. }
            | Self::WouldFail { .. }
            | Self::FileChangedBeforeRun => Outcome::Host,
            Self::Void { outcome, reason } => match reason {
                VoidReason::Unwritable
                | VoidReason::Undeliverable
                | VoidReason::PlanChanged { .. } => *outcome,
                VoidReason::Unavailable { .. }
                | VoidReason::FileChanged { .. }
                | VoidReason::ResubmitFailed { .. } => Outcome::Host,
            },
        }
    }
}
