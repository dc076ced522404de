//! Predicts the results of DSH's `write`, `edit` and `str_replace_editor`.
//!
//! Each operation that reads the file removes its byte order mark.

use crate::arguments::{
    get_flag, get_index, get_non_empty_string, get_optional_string, get_string,
};
use crate::file_call::{FileTool, TextOperation, parse_file_call};
use crate::snapshot::PredictedContent;
use crate::text::{convert_to_crlf, convert_to_lf, is_mostly_crlf, replace_exact, strip_bom};
use crate::{ArgumentError, Intent, PreviewError};
use hitl_protocol::FileChange;
use serde_json::{Value, json};

/// A call to `write` or `edit`.
struct TextTool(TextOperation);

/// A call to `str_replace_editor`.
enum EditorCommand {
    Create { content: String },
    Replace { old_text: String, new_text: String },
    Insert { line_index: usize, new_text: String },
}

pub fn parse_write(arguments: &Value) -> Result<Intent, PreviewError> {
    parse_file_call(arguments, TextTool(TextOperation::parse_write(arguments)?))
}

pub fn parse_edit(arguments: &Value) -> Result<Intent, PreviewError> {
    let old_text = get_non_empty_string(arguments, "old_string")?.to_owned();
    let new_text = get_string(arguments, "new_string")?.to_owned();
    if old_text == new_text {
        return Err(ArgumentError::IdenticalStrings.into());
    }
    let replaces_all = get_flag(arguments, "replace_all")?;
    parse_file_call(
        arguments,
        TextTool(TextOperation::Replace { old_text, new_text, replaces_all }),
    )
}

pub fn parse_editor_command(arguments: &Value) -> Result<Intent, PreviewError> {
    let command = match get_string(arguments, "command")? {
        "view" => return Ok(Intent::Other),
        "create" => EditorCommand::Create { content: get_string(arguments, "file_text")?.into() },
        "str_replace" => EditorCommand::Replace {
            new_text: get_optional_string(arguments, "new_str")?.unwrap_or_default().into(),
            old_text: get_non_empty_string(arguments, "old_str")?.into(),
        },
        "insert" => EditorCommand::Insert {
            line_index: get_index(arguments, "insert_line")?,
            new_text: get_string(arguments, "new_str")?.into(),
        },
        command => return Err(ArgumentError::UnknownCommand { command: command.into() }.into()),
    };
    parse_file_call(arguments, command)
}

impl FileTool for TextTool {
    fn list_previewed_params(&self) -> &'static [&'static str] {
        match self.0 {
            TextOperation::Write { .. } => &["file_path", "content"],
            TextOperation::Replace { .. } => {
                &["file_path", "old_string", "new_string", "replace_all"]
            }
        }
    }

    fn predict_content(
        &self,
        path: &str,
        old_content: Option<&str>,
    ) -> Result<PredictedContent, PreviewError> {
        match (&self.0, old_content.map(strip_bom)) {
            (TextOperation::Write { content }, _) => Ok(PredictedContent::Exact(content.clone())),
            (_, None) => Err(PreviewError::FileMissing { path: path.into() }),
            (TextOperation::Replace { old_text, new_text, replaces_all }, Some(old_content)) => {
                let [text, old_text, new_text] =
                    [old_content, old_text, new_text].map(convert_to_lf);
                Ok(match replace_exact(path, &text, &old_text, &new_text, *replaces_all)? {
                    PredictedContent::Exact(edited) if is_mostly_crlf(old_content) => {
                        PredictedContent::Exact(convert_to_crlf(&edited))
                    }
                    content => content,
                })
            }
        }
    }

    fn rewrite_arguments(&self, arguments: &mut Value, change: &FileChange) {
        match self.0 {
            TextOperation::Write { .. } => arguments["content"] = json!(change.after),
            TextOperation::Replace { .. } => {
                arguments["old_string"] = json!(change.before.as_deref().map(strip_bom));
                arguments["new_string"] = json!(change.after);
            }
        }
    }
}

impl FileTool for EditorCommand {
    const PATH_PARAM: &'static str = "path";

    fn list_previewed_params(&self) -> &'static [&'static str] {
        &["command", "path", "file_text", "old_str", "new_str", "insert_line"]
    }

    fn predict_content(
        &self,
        path: &str,
        old_content: Option<&str>,
    ) -> Result<PredictedContent, PreviewError> {
        match (self, old_content.map(strip_bom)) {
            (Self::Create { content }, None) => Ok(PredictedContent::Exact(content.clone())),
            (Self::Create { .. }, Some(_)) => Err(PreviewError::FileExists { path: path.into() }),
            (_, None) => Err(PreviewError::FileMissing { path: path.into() }),
            (Self::Replace { old_text, new_text }, Some(text)) => {
                replace_exact(path, text, old_text, new_text, false)
            }
            (Self::Insert { line_index, new_text }, Some(text)) => {
                let mut lines: Vec<_> = text.split('\n').collect();
                if *line_index > lines.len() {
                    return Err(PreviewError::InsertLineOutOfRange {
                        insert_line: *line_index,
                        line_count: lines.len(),
                    });
                }
                lines.insert(*line_index, new_text);
                Ok(PredictedContent::Exact(lines.join("\n")))
            }
        }
    }

    fn rewrite_arguments(&self, arguments: &mut Value, change: &FileChange) {
        match self {
            Self::Create { .. } => arguments["file_text"] = json!(change.after),
            Self::Replace { .. } | Self::Insert { .. } => {
                arguments["command"] = "str_replace".into();
                arguments["old_str"] = json!(change.before.as_deref().map(strip_bom));
                arguments["new_str"] = json!(change.after);
            }
        }
    }
}
