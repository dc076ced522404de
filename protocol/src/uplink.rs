//! The messages that a reviewer sends to the host.

use crate::{Decision, EpochMillis, LogQuery, RequestId, Rule, RuleId, SessionId, Switch};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Uplink {
    Decide {
        id: RequestId,
        decision: Decision,
    },
    Hold {
        id: RequestId,
        held: bool,
        /// Identifies the holder, so that one cannot release another's hold. On a socket, the connection is the holder.
        #[serde(skip_serializing_if = "Option::is_none")]
        holder: Option<String>,
    },
    /// Reports that the reviewer has a draft (edits or comments) for `id`. From then on its
    /// countdown does not approve it.
    Draft {
        id: RequestId,
    },
    /// Socket only, and must be the first message. The host responds with a snapshot.
    Hello {
        token: String,
    },
    /// Socket only: asks for a request's body.
    Open {
        id: RequestId,
    },
    /// Socket only, as are all below.
    ListRules,
    /// Saves all of the rules or none. It decides no pending request.
    SaveRules {
        rules: Vec<Rule>,
        #[serde(skip_serializing_if = "Option::is_none")]
        expires_in_ms: Option<u64>,
        /// An absolute expiry time, as an alternative to `expiresInMs`.
        #[serde(skip_serializing_if = "Option::is_none")]
        expires_at: Option<EpochMillis>,
    },
    /// Asks whether the pending request `id` would be allowed by `rules`, without saving them.
    CheckRules {
        id: RequestId,
        rules: Vec<Rule>,
    },
    RevokeRule {
        id: RuleId,
    },
    /// Reports the language of the page that shows a session. Plan messages to that session's agent use it.
    View {
        session_id: SessionId,
        language: String,
    },
    /// Ends a plan's hand-over: its session has started, or the user cancelled it.
    HandedOver {
        id: RequestId,
        started: bool,
    },
    /// Removes a void approval from every page.
    DismissVoid {
        id: RequestId,
    },
    ListSwitches,
    SetSwitch {
        switch: Switch,
        on: bool,
    },
    Search {
        query: LogQuery,
    },
    /// Asks for the detail of the log entry with this `seq`.
    OpenEntry {
        entry: u64,
    },
}

/// A socket message. With a `seq`, it gets a reply that carries the same number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Numbered")]
pub struct SocketMessage {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<u32>,
    #[serde(flatten)]
    pub message: Uplink,
}
