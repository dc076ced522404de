//! The verdict that a client receives, in its wire format.

use crate::{FileText, Outcome, PlanAction, RequestId};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

/// The request header with which a client opts in to [`WireVerdict::review`].
pub const REVIEW_HEADER: &str = "hitl-review";

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Verdict")]
pub struct WireVerdict {
    // `None` is `""` on the wire. A doc comment would appear in the schema.
    #[serde(serialize_with = "serialize_id", deserialize_with = "deserialize_id")]
    #[schemars(with = "String")]
    pub id: Option<RequestId>,
    pub run: bool,
    pub outcome: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<RefusalCode>,
    /// The text to pass to the model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The reviewer's version of the arguments, to run instead of the original.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Box<RawValue>>,
    /// The reviewer's version of the files, which the client must write instead of its own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<FileText>,
    /// The action that the reviewer chose for a plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan_action: Option<PlanAction>,
    /// The data from which an approval's `message` was rendered, sent only in response to
    /// [`REVIEW_HEADER`]. Its format is private to `hitl-gate`, and may change in any release.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub review: Option<Box<RawValue>>,
}

fn serialize_id<S: Serializer>(id: &Option<RequestId>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(id.as_deref().unwrap_or_default())
}

fn deserialize_id<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<RequestId>, D::Error> {
    Ok(Some(RequestId::deserialize(deserializer)?).filter(|id| !id.is_empty()))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum RefusalCode {
    #[serde(rename = "HITL_REJECTED")]
    Rejected,
    #[serde(rename = "HITL_REVISED")]
    Revised,
    #[serde(rename = "HITL_TIMEOUT")]
    Timeout,
    #[serde(rename = "HITL_UNAVAILABLE")]
    Unavailable,
    #[serde(rename = "HITL_WITHDRAWN")]
    Withdrawn,
    /// A rule forbids the call.
    #[serde(rename = "HITL_DENIED")]
    Denied,
    /// The tool is certain to fail, so the call was not reviewed.
    #[serde(rename = "HITL_WOULD_FAIL")]
    WouldFail,
}

impl RefusalCode {
    /// Returns the code as it is written on the wire.
    pub fn as_str(self) -> &'static str {
        self.get_names().0
    }

    /// Returns the `name` of the JavaScript error that reports this code.
    pub fn get_error_name(self) -> &'static str {
        self.get_names().1
    }

    fn get_names(self) -> (&'static str, &'static str) {
        match self {
            Self::Rejected => ("HITL_REJECTED", "HitlRejected"),
            Self::Revised => ("HITL_REVISED", "HitlRevised"),
            Self::Timeout => ("HITL_TIMEOUT", "HitlTimeout"),
            Self::Unavailable => ("HITL_UNAVAILABLE", "HitlUnavailable"),
            Self::Withdrawn => ("HITL_WITHDRAWN", "HitlWithdrawn"),
            Self::Denied => ("HITL_DENIED", "HitlDenied"),
            Self::WouldFail => ("HITL_WOULD_FAIL", "HitlWouldFail"),
        }
    }
}
