//! Converts the snapshot of a plan file to a reviewable plan.

use crate::{FileContent, FileSnapshot};
use hitl_protocol::{NoPreview, Plan, limits::MAX_PREVIEW_BYTES, normalize_markdown};
use thiserror::Error;

/// A plan file that cannot be reviewed.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("{} {kind}", format_paths(path, resolved_path))]
pub struct PlanFileError {
    /// The path as the agent gave it.
    pub path: String,
    pub resolved_path: String,
    pub kind: PlanFileErrorKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
pub enum PlanFileErrorKind {
    #[error("is empty; write the plan to it first")]
    Empty,
    #[error("does not exist; write the plan to it first")]
    Missing,
    #[error("is not a regular file")]
    NotAFile,
    #[error("is binary or UTF-16; save the plan as UTF-8 markdown")]
    Binary,
    #[error("is not valid UTF-8; save the plan as UTF-8 markdown")]
    NotUtf8,
    #[error("has more than the {max_bytes} bytes that can be read; write a shorter plan")]
    TooLarge { max_bytes: usize },
    #[error("cannot be read")]
    Unreadable,
}

/// Returns the plan in `snapshot`. `path` is the path as the agent gave it, for error messages.
pub fn parse_plan(path: &str, snapshot: &FileSnapshot) -> Result<Plan, PlanFileError> {
    let resolved_path = snapshot.resolved_path.clone();
    let kind = match &snapshot.content {
        FileContent::Text(text) if normalize_markdown(text).trim().is_empty() => {
            PlanFileErrorKind::Empty
        }
        FileContent::Text(text) => return Ok(Plan { path: resolved_path, text: text.clone() }),
        FileContent::Missing => PlanFileErrorKind::Missing,
        FileContent::NotAFile => PlanFileErrorKind::NotAFile,
        FileContent::Opaque { cause, .. } => match cause {
            NoPreview::Binary => PlanFileErrorKind::Binary,
            NoPreview::NotUtf8 => PlanFileErrorKind::NotUtf8,
            NoPreview::TooLarge => PlanFileErrorKind::TooLarge { max_bytes: MAX_PREVIEW_BYTES },
            _ => PlanFileErrorKind::Unreadable,
        },
    };
    Err(PlanFileError { path: path.into(), resolved_path, kind })
}

/// Returns the name of a plan file for an error message, with its resolved path if that differs from `path`.
pub fn format_plan_name(path: &str, snapshot: &FileSnapshot) -> String {
    format_paths(path, &snapshot.resolved_path)
}

fn format_paths(path: &str, resolved_path: &str) -> String {
    match path == resolved_path {
        true => format!("the plan file {path}"),
        false => format!("the plan file {path} ({resolved_path})"),
    }
}
