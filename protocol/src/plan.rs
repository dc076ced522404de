//! The plan-specific parts of a request, and the event that ends its review.

use crate::{Comment, PlanAction, RequestId, SessionId, is_default};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlanInfo {
    /// The name of the field that holds the plan's text.
    pub param: String,
    #[serde(default)]
    pub path: String,
    #[serde(default)]
    pub title: String,
    /// The 1-based number of this delivery in its session.
    #[serde(default)]
    pub version: u32,
    /// The most recent earlier versions, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(rename = "earlier")]
    pub earlier_versions: Vec<PlanVersion>,
    /// True if the file changed during the review of the previous version, which voided its approval.
    #[serde(default, skip_serializing_if = "is_default")]
    pub changed_on_disk: bool,
}

/// An earlier version of a plan, with its comments and note.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlanVersion {
    pub version: u32,
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<Comment>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// A decision on a plan has taken effect in its session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlanEnded {
    pub id: RequestId,
    pub session_id: SessionId,
    pub path: String,
    /// Absent for an approval that was void, because the file had become unusable.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<PlanAction>,
    /// The first message for a new session that no page has started yet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handover: Option<String>,
}
