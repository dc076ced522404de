//! Evaluates calls, queues requests and builds verdicts. It does no I/O, and the caller passes the time in.
//!
//! A call is validated ([`ValidatedCall`]), evaluated ([`Policy`]) and converted to a
//! [`PendingRequest`], which waits in a [`Queue`] until it has a [`Settlement`]. The settlement's
//! [`Verdict`] goes to the client, and [`message`] renders it as text for the agent.

mod arguments;
pub mod config;
mod countdown;
mod decision;
pub mod json;
mod language;
pub mod message;
mod mounts;
pub mod plan;
mod policy;
mod profile;
mod queue;
mod request;
mod retries;
mod review;
pub mod rules;
mod screening;
pub mod secrets;
mod settlement;
mod shell;
mod tool_pattern;
mod validated_call;
mod verdict;
mod wire;

pub use countdown::{CountdownProgress, Holder};
pub use decision::{DecisionError, normalize_decision};
pub use mounts::{MountId, MountInfo, MountRegistry};
pub use policy::{EvaluationContext, Policy, PolicyDecision, PolicyError, PolicyEvaluation};
pub use profile::Profile;
pub use queue::{CapacityError, Queue, QueueError, TimerEvent};
pub use request::{ComputeError, ComputedValues, PendingRequest};
pub use retries::RetryHistory;
pub use review::{
    CallReview, EditStatus, FileVersion, PlanReview, PlanSession, RenameStatus, Review,
};
pub use rules::{AgentPath, PathContext};
pub use screening::{PathDenial, ScreeningEvaluation};
pub use settlement::Settlement;
pub use validated_call::{CallError, ValidatedCall};
pub use verdict::{
    Approval, ApprovalReason, Refusal, RefusalReason, Verdict, VoidReason, WithdrawnBy,
};
