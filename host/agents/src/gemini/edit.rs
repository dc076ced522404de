//! Predicts the results of Gemini CLI's `write_file` and `replace`.
//!
//! The tools resolve a relative path and an inexact `old_string` heuristically, so such a call is
//! pinned: it is rewritten with the absolute path and the exact text of its preview.

use super::{REPLACE_TOOL, fuzzy_match::replace_fuzzy, is_percent_encoded};
use crate::file_call::{FileTool, TextOperation, parse_file_call};
use crate::snapshot::PredictedContent;
use crate::text::{convert_to_crlf, convert_to_lf, find_unique_replacement, replace_exact};
use crate::{ArgumentError, Intent, PreviewError};
use hitl_protocol::FileChange;
use serde_json::Value;
use typed_path::Utf8TypedPath;

/// Whether a relative `file_path` is rewritten.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PathMode {
    Pinned,
    /// The path stays relative, because plan mode may resolve it to a draft plan instead.
    Unpinned,
}

/// A call to `write_file` or `replace`.
struct TextTool {
    /// A replacement's `old_text` has LF line endings.
    operation: TextOperation,
    path_mode: PathMode,
}

pub fn parse_edit(
    tool: &str,
    arguments: &Value,
    path_mode: PathMode,
) -> Result<Intent, PreviewError> {
    let mut operation = match tool {
        REPLACE_TOOL => TextOperation::parse_replace(arguments, "allow_multiple")?,
        _ => TextOperation::parse_write(arguments)?,
    };
    if let TextOperation::Replace { old_text, .. } = &mut operation
        && old_text.contains("\r\n")
    {
        *old_text = convert_to_lf(old_text);
    }
    parse_file_call(arguments, TextTool { operation, path_mode })
}

impl FileTool for TextTool {
    fn list_previewed_params(&self) -> &'static [&'static str] {
        match self.operation {
            TextOperation::Write { .. } => &["file_path", "content"],
            TextOperation::Replace { .. } => {
                &["file_path", "old_string", "new_string", "allow_multiple"]
            }
        }
    }

    fn predict_content(
        &self,
        path: &str,
        old_content: Option<&str>,
    ) -> Result<PredictedContent, PreviewError> {
        let new_content = match (&self.operation, old_content) {
            (TextOperation::Write { content }, _) => content.clone(),
            (TextOperation::Replace { old_text, new_text, .. }, None) if old_text.is_empty() => {
                new_text.clone()
            }
            (_, None) => return Err(PreviewError::FileMissing { path: path.into() }),
            (TextOperation::Replace { old_text, .. }, _) if old_text.is_empty() => {
                return Err(PreviewError::EmptySearchInExistingFile { path: path.into() });
            }
            (TextOperation::Replace { old_text, new_text, replaces_all }, Some(old_content)) => {
                let (text, new_text) = (convert_to_lf(old_content), convert_to_lf(new_text));
                if *old_text == new_text {
                    return Err(ArgumentError::IdenticalStrings.into());
                }
                let replace_text =
                    if text.contains(old_text) { replace_exact } else { replace_fuzzy };
                match replace_text(path, &text, old_text, &new_text, *replaces_all)? {
                    PredictedContent::Exact(edited_text) => {
                        restore_final_newline(&text, edited_text)
                    }
                    content => return Ok(content),
                }
            }
        };
        let had_crlf = old_content.is_some_and(|text| text.contains("\r\n"));
        Ok(PredictedContent::Exact(if had_crlf {
            convert_to_crlf(&new_content)
        } else {
            new_content
        }))
    }

    fn rewrite_arguments(&self, arguments: &mut Value, change: &FileChange) {
        if self.path_mode == PathMode::Pinned {
            arguments["file_path"] = change.resolved_path.as_str().into();
        }
        let Some(new_content) = change.after.as_deref() else { return };
        match (&self.operation, &change.before) {
            (TextOperation::Write { .. }, _) => arguments["content"] = new_content.into(),
            (TextOperation::Replace { .. }, None) => arguments["new_string"] = new_content.into(),
            (TextOperation::Replace { .. }, Some(old_content)) => {
                let (old_content, mut new_content) =
                    (convert_to_lf(old_content), convert_to_lf(new_content));
                if new_content.ends_with('\n') && !old_content.ends_with('\n') {
                    // The tool removes one final newline; see `restore_final_newline`.
                    new_content.push('\n');
                }
                let (old_text, new_text) = find_unique_replacement(&old_content, &new_content);
                arguments["old_string"] = old_text.into();
                arguments["new_string"] = new_text.into();
                arguments["allow_multiple"] = false.into();
            }
        }
    }

    fn validate_path(&self, path: &str) -> Result<(), PreviewError> {
        match is_percent_encoded(path) {
            true => Err(PreviewError::PercentEncodedPath { path: path.into() }),
            false => Ok(()),
        }
    }

    fn may_write_draft(&self) -> bool {
        self.path_mode == PathMode::Unpinned
    }

    fn get_search_suffix<'a>(&self, path: &'a str) -> Option<&'a str> {
        let needs_file = matches!(&self.operation, TextOperation::Replace { old_text, .. } if !old_text.is_empty());
        let suffix = path.strip_prefix('@').map_or(path, |rest| rest.trim_start_matches('/'));
        (needs_file && is_relative(path)).then_some(suffix)
    }

    fn needs_pinning(&self, change: &FileChange) -> bool {
        let is_fuzzy_match = match (&self.operation, &change.before) {
            (TextOperation::Replace { old_text, .. }, Some(old_content)) => {
                !convert_to_lf(old_content).contains(old_text)
            }
            _ => false,
        };
        is_fuzzy_match || is_relative(&change.path) && self.path_mode == PathMode::Pinned
    }
}

fn is_relative(path: &str) -> bool {
    !Utf8TypedPath::derive(path).is_absolute()
}

/// Adds or removes one final newline if `edited_text` differs from `original_text` in that respect.
fn restore_final_newline(original_text: &str, mut edited_text: String) -> String {
    match (original_text.ends_with('\n'), edited_text.ends_with('\n')) {
        (true, false) => edited_text.push('\n'),
        (false, true) => edited_text.truncate(edited_text.len() - 1),
        _ => {}
    }
    edited_text
}
