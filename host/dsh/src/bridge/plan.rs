//! Defines the inputs and outputs of the jobs and requests for a plan.

use hitl_protocol::{CallId, SessionId};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PlanSessionInfo {
    #[tsify(type = "string")]
    pub session_id: SessionId,
    pub is_planning: bool,
}

/// A call to `exit_plan_mode`.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PlanInput {
    pub session: PlanSessionInfo,
    #[tsify(optional, type = "string")]
    pub call_id: Option<CallId>,
    /// Any value, because DSH does not validate the arguments of a tool that a plugin defines.
    #[serde(default)]
    #[tsify(type = "unknown")]
    pub path: Value,
}

/// The tool's value, and the `text` that the model gets for it.
#[derive(Serialize, Tsify)]
pub struct PlanToolResult {
    pub delivered: bool,
    pub decision: PlanStatus,
    pub text: String,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum PlanStatus {
    Pending,
    Approved,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PlanFile<'a> {
    pub path: &'a str,
    pub is_new: bool,
}

/// A question in the format of DSH's `userQuestions` service.
#[derive(Serialize, Tsify)]
pub struct Question<'a> {
    pub id: &'a str,
    pub header: &'a str,
    pub question: &'a str,
    pub detail: &'a str,
    pub options: [QuestionOption<'a>; 2],
    pub intent: QuestionIntent<'a>,
}

#[derive(Serialize, Tsify)]
pub struct QuestionOption<'a> {
    pub label: &'a str,
}

#[derive(Serialize, Tsify)]
pub struct QuestionIntent<'a> {
    pub kind: &'a str,
    /// The label of the option that approves.
    pub approve: &'a str,
}

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum QuestionResponse {
    Answers(Vec<QuestionAnswer>),
    NoService,
    Dismissed,
}

#[derive(Deserialize, Tsify)]
pub struct QuestionAnswer {
    pub id: String,
    /// The labels of the selected options.
    pub selected: Vec<String>,
    /// Text that the user typed.
    #[tsify(optional)]
    pub custom: Option<String>,
}
