//! The frames that the host sends to a reviewer.

use crate::{
    EpochMillis, ErrorDetail, Failure, ListedRule, LogDetail, LogEntry, Outcome, PlanEnded,
    Request, RequestId, Summary, Switches, TimeoutAction, VoidApproval,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 1;

/// `R` is a whole [`Request`] on the event stream and a [`Summary`] on the socket.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Frame<R = Summary> {
    /// Every open request, in queue order. It replaces the receiver's list.
    Snapshot {
        requests: Vec<R>,
    },
    Request {
        request: R,
        /// The id of the request that this one precedes in the queue. Absent if it is the last.
        #[serde(skip_serializing_if = "Option::is_none")]
        before: Option<RequestId>,
    },
    Settled {
        id: RequestId,
        outcome: Outcome,
        /// Whether the call was released to run. Present only if `outcome` is `timeout`.
        #[serde(skip_serializing_if = "Option::is_none")]
        run: Option<bool>,
    },
    /// An approved call never ran. On the socket, it follows every snapshot until it is dismissed.
    Void {
        approval: Box<VoidApproval>,
    },
    /// Socket only: a page has sent `dismissVoid`.
    VoidDismissed {
        id: RequestId,
    },
    HoldAck(HoldAck),
    Ping,
    /// Socket only: the response to `open`.
    Body {
        request: Box<Request>,
    },
    /// Socket only: the response to `listRules`, and sent to all when a page changes the rules.
    Rules {
        rules: Vec<ListedRule>,
    },
    /// Socket only: the response to `checkRules`.
    Coverage {
        covered: bool,
    },
    /// Socket only: the response to `listSwitches`, and sent to all when one changes.
    Switches(Switches),
    /// Socket only, in DSH, after the snapshot: set-up problems to show to the user.
    Problems {
        problems: Vec<String>,
        /// The detail of the problem at the same index, or null if it has none.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        details: Vec<Option<ErrorDetail>>,
    },
    /// Socket only, in DSH, some time after `settled`. One with a `handover` follows every snapshot
    /// until a page sends `handedOver`.
    PlanEnded(PlanEnded),
    /// Socket only: the response to the `search` with this `seq`.
    Log {
        seq: Option<u32>,
        entries: Vec<LogEntry>,
    },
    /// Socket only: the response to `openEntry`. `detail` is absent when contents are not kept.
    LogDetail {
        entry: u64,
        #[serde(skip_serializing_if = "Option::is_none")]
        detail: Option<Box<LogDetail>>,
    },
    /// Socket only: the result of a message that had a `seq`, or that failed. After an
    /// `unauthorized` failure the host closes the socket.
    Reply {
        #[serde(skip_serializing_if = "Option::is_none")]
        seq: Option<u32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        failure: Option<Failure>,
    },
}

impl<R: Serialize> Frame<R> {
    /// Returns the frame as one line of JSON, with the protocol's version.
    pub fn encode(&self) -> String {
        #[derive(Serialize)]
        struct VersionedFrame<'a, R> {
            #[serde(flatten)]
            frame: &'a Frame<R>,
            version: u32,
        }
        serde_json::to_string(&VersionedFrame { frame: self, version: VERSION })
            .expect("a frame has only string keys")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HoldAck {
    pub id: RequestId,
    pub held: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<EpochMillis>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remaining_ms: Option<u64>,
    /// The countdown's current action on timeout.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<TimeoutAction>,
}
