//! Represents a file as it was read, and builds the change that a call would make to it.

use crate::PreviewError;
use hitl_protocol::{FileChange, NoPreview, limits::MAX_PREVIEW_BYTES};
use sha2::{Digest, Sha256};

/// A file as it was read. An approval is void if a later snapshot differs from the reviewed one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileSnapshot {
    /// The absolute path, with symbolic links resolved.
    pub resolved_path: String,
    pub content: FileContent,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileContent {
    Missing,
    /// A directory, a device or another special file.
    NotAFile,
    Text(String),
    /// Content with no preview. `version` is any value that changes when the content does.
    Opaque {
        cause: NoPreview,
        version: String,
    },
}

impl FileContent {
    /// Classifies a whole file of at most [`MAX_PREVIEW_BYTES`].
    pub(crate) fn from_bytes(bytes: Vec<u8>) -> Self {
        let (cause, version) = match String::from_utf8(bytes) {
            Ok(text) if !text.contains('\0') => return Self::Text(text),
            Ok(text) => (NoPreview::Binary, compute_hash(text)),
            Err(error) if error.as_bytes().contains(&0) => {
                (NoPreview::Binary, compute_hash(error.as_bytes()))
            }
            Err(error) => (NoPreview::NotUtf8, compute_hash(error.as_bytes())),
        };
        Self::Opaque { cause, version }
    }
}

/// A file's content after a tool has run.
#[derive(Clone)]
pub(crate) enum PredictedContent {
    Exact(String),
    /// The most likely text, if the tool's output cannot be predicted byte for byte.
    Approximate(String),
    Removed,
    Unknown(NoPreview),
}

impl FileSnapshot {
    /// Builds the change to this file. `predict` receives its text, or `None` if it is missing.
    pub(crate) fn build_change(
        &self,
        path: &str,
        predict: impl FnOnce(Option<&str>) -> Result<PredictedContent, PreviewError>,
    ) -> Result<FileChange, PreviewError> {
        let create_change = |no_preview, hash| FileChange {
            path: path.into(),
            resolved_path: self.resolved_path.clone(),
            no_preview,
            hash,
            ..FileChange::default()
        };
        let old_content = match &self.content {
            FileContent::Missing => None,
            FileContent::Text(text) => Some(text.as_str()),
            FileContent::NotAFile => return Err(PreviewError::NotAFile { path: path.into() }),
            FileContent::Opaque { cause, version } => {
                return Ok(create_change(Some(*cause), Some(version.clone())));
            }
        };
        let omit_preview = |cause| create_change(Some(cause), old_content.map(compute_hash));
        let (new_content, is_exact) = match predict(old_content)? {
            PredictedContent::Unknown(cause) => return Ok(omit_preview(cause)),
            PredictedContent::Exact(text) | PredictedContent::Approximate(text)
                if text.len() > MAX_PREVIEW_BYTES =>
            {
                return Ok(omit_preview(NoPreview::TooLarge));
            }
            PredictedContent::Exact(text) => (Some(text), true),
            PredictedContent::Approximate(text) => (Some(text), false),
            PredictedContent::Removed => (None, true),
        };
        let old_content = old_content.map(str::to_owned);
        Ok(FileChange {
            before: old_content,
            after: new_content,
            exact: is_exact,
            ..create_change(None, None)
        })
    }
}

/// Returns the SHA-256 digest of `bytes` in hexadecimal.
pub(crate) fn compute_hash(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}
