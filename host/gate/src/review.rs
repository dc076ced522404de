//! The reviewer's input on a request, with the context that is needed to render it without the request.

use crate::{language::Language, profile::Profile};
use hitl_diff::LineDiff;
use hitl_protocol::{Comment, Decision, FieldEdit, FileText, PlanAction, Request};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The input that accompanies a reviewer's approval.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Review {
    /// The reviewer added nothing, so the agent gets no message.
    Empty,
    Call {
        edit_status: EditStatus,
        review: Arc<CallReview>,
    },
    Plan {
        session: PlanSession,
        review: Arc<PlanReview>,
    },
    /// A host of another release sent only the rendered `message`, which is passed on in full.
    Rendered {
        message: String,
        plan_session: Option<PlanSession>,
    },
}

/// Whether an approved call runs with the reviewer's edits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum EditStatus {
    Unedited,
    Applied,
    /// The original arguments run, and the agent is informed of the edits.
    NotApplied,
}

/// The session that executes an approved plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum PlanSession {
    Current,
    New,
}

/// The reviewer's input on a call, a command or an edit.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CallReview {
    pub tool_name: String,
    /// The reason for a rejection.
    pub feedback: Option<String>,
    pub note: Option<String>,
    pub comments: Vec<Comment>,
    pub edits: Vec<FieldEdit>,
    pub file_versions: Vec<FileVersion>,
}

/// The reviewer's version of a file, as unified diffs. A diff is empty if its texts are equal.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FileVersion {
    pub path: String,
    pub rename: Option<RenameStatus>,
    pub diff_from_original: String,
    pub diff_from_proposed: String,
}

/// Whether the reviewer's version of a file includes the rename that the agent proposed.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum RenameStatus {
    Kept { source: String },
    Dropped { destination: String },
}

/// The reviewer's input on a plan.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PlanReview {
    pub tool_name: String,
    pub path: String,
    pub language: Language,
    pub profile: Profile,
    pub notes: Vec<String>,
    /// Sorted by position. A comment has a `column` only if its `quote` is ambiguous in its line.
    pub comments: Vec<Comment>,
}

impl Review {
    /// Returns whether the reviewer wrote or changed anything.
    pub(crate) fn has_input(&self) -> bool {
        match self {
            Self::Empty => false,
            Self::Call { review, .. } => review.has_input(),
            Self::Plan { review, .. } => !review.notes.is_empty() || !review.comments.is_empty(),
            Self::Rendered { .. } => true,
        }
    }
}

impl From<PlanSession> for PlanAction {
    fn from(session: PlanSession) -> Self {
        match session {
            PlanSession::Current => Self::Approve,
            PlanSession::New => Self::ApproveNewSession,
        }
    }
}

impl PlanSession {
    /// Returns `None` for an `action` that does not approve the plan.
    pub(crate) fn from_action(action: PlanAction) -> Option<Self> {
        match action {
            PlanAction::Approve => Some(Self::Current),
            PlanAction::ApproveNewSession => Some(Self::New),
            PlanAction::Keep => None,
        }
    }
}

impl CallReview {
    pub(crate) fn new(request: &Request, decision: &Decision, is_allowed: bool) -> Self {
        let files = decision.files.iter();
        Self {
            tool_name: request.tool_name.clone(),
            feedback: decision.feedback.clone(),
            note: decision.note.clone(),
            comments: decision.comments.clone(),
            edits: decision.fields.clone(),
            file_versions: files
                .filter_map(|file| FileVersion::new(request, file, is_allowed))
                .collect(),
        }
    }

    fn has_input(&self) -> bool {
        self.feedback.is_some()
            || self.note.is_some()
            || !self.comments.is_empty()
            || !self.edits.is_empty()
            || !self.file_versions.is_empty()
    }
}

impl FileVersion {
    /// Returns `None` if `request` has no preview of `file`.
    fn new(request: &Request, file: &FileText, is_allowed: bool) -> Option<Self> {
        let preview = request.find_file_preview(&file.path)?;
        let rename = match preview.path.as_ref().filter(|path| **path != file.path) {
            Some(destination) => Some(RenameStatus::Dropped { destination: destination.clone() }),
            None => (request.find_rename_source(&file.path))
                .map(|source| RenameStatus::Kept { source: source.into() }),
        };
        Some(Self {
            path: file.path.clone(),
            rename,
            diff_from_original: format_diff(&preview.old_text, &file.text, is_allowed),
            diff_from_proposed: format_diff(&preview.new_text, &file.text, is_allowed),
        })
    }
}

/// Returns a unified diff. Unless `is_allowed`, it has no context lines, which may contain secrets
/// that the refusal is meant to protect.
pub(crate) fn format_diff(old_text: &str, new_text: &str, is_allowed: bool) -> String {
    let diff = LineDiff::new(old_text, new_text);
    if is_allowed { diff.format_unified() } else { diff.format_without_context() }
}
