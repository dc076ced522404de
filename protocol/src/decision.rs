//! A reviewer's decision on a request.

use crate::is_default;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Decision {
    pub kind: DecisionKind,
    /// The reason for a rejection.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feedback: Option<String>,
    /// The fields that a `modify` changed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<FieldEdit>,
    /// The files that a `modify` changed. Each has its whole text, because the host and the page may split hunks differently.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<FileText>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<Comment>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan_action: Option<PlanAction>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DecisionKind {
    Approve,
    Reject,
    Modify,
}

impl From<DecisionKind> for Decision {
    fn from(kind: DecisionKind) -> Self {
        Self {
            kind,
            feedback: None,
            fields: Vec::new(),
            files: Vec::new(),
            note: None,
            comments: Vec::new(),
            plan_action: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FieldEdit {
    pub param: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FileText {
    pub path: String,
    pub text: String,
}

/// A comment on lines of a file or of a plan.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Comment {
    /// Absent for a plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(default)]
    pub side: Side,
    /// The 1-based line number.
    pub line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_line: Option<u32>,
    /// The 1-based index of the character in `line` at which `quote` starts. Absent for whole lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    #[serde(default)]
    pub quote: String,
    #[serde(default)]
    pub kind: CommentKind,
    /// The comment's text, or the replacement text for `replace`.
    #[serde(default)]
    pub text: String,
    /// True if the text changed after the comment was written, and `quote` was not found in its context.
    /// The line numbers are those of the earlier text.
    #[serde(default, skip_serializing_if = "is_default")]
    pub detached: bool,
}

/// The text that a comment's line numbers refer to: the current file, or the proposed one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    Old,
    #[default]
    New,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CommentKind {
    #[default]
    Comment,
    Strike,
    Replace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PlanAction {
    Approve,
    Keep,
    ApproveNewSession,
}

impl Decision {
    /// Returns the effect of this decision on a plan. It approves only if both `kind` and `plan_action` do.
    pub fn resolve_plan_action(&self) -> PlanAction {
        match self.kind {
            DecisionKind::Approve => self.plan_action.unwrap_or(PlanAction::Approve),
            DecisionKind::Reject | DecisionKind::Modify => PlanAction::Keep,
        }
    }
}
