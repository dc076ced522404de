//! One titled value on a card.

use crate::{NoPreview, Operation, is_default};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Field {
    pub param: String,
    #[serde(default)]
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    pub render: Render,
    #[serde(default)]
    pub editable: bool,
    #[serde(default)]
    pub labels: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub truncated: Option<bool>,
    /// The full text of a truncated value. The event stream omits it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(rename = "whole")]
    pub full_value: Option<String>,
    /// True if `render` is `markdown` only by default, so that the field first shows its source text.
    #[serde(default, skip_serializing_if = "is_default")]
    pub literal: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<Diff>,
    /// Present when `diff` previews a real file. A decision's `files` and `comments` name it by `diff.path`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<FileInfo>,
}

impl Field {
    /// Returns the untruncated value.
    pub fn get_text(&self) -> Option<&str> {
        self.full_value.as_deref().or(self.value.as_deref())
    }

    pub fn get_diff_path(&self) -> Option<&str> {
        self.diff.as_ref()?.path.as_deref()
    }

    /// Returns the source path if the field shows a renamed file.
    pub fn get_rename_source(&self) -> Option<&str> {
        Some(&self.file.as_ref()?.rename.as_ref()?.from)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Render {
    #[default]
    Markdown,
    Text,
    Diff,
    Json,
    Hidden,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Diff {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    pub old_text: String,
    pub new_text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FileInfo {
    pub operation: Operation,
    /// The path with symbolic links resolved, if it differs from `diff.path`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resolved_path: Option<String>,
    /// True if the tool uses fuzzy matching, so that it may write a different text.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "guess")]
    pub is_approximate: bool,
    /// If the agent is in a plan mode that the client cannot detect, the text is saved as a draft plan instead.
    #[serde(default, skip_serializing_if = "is_default")]
    pub maybe_draft: bool,
    /// When set, both texts are empty and the call's arguments are on the card instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub no_preview: Option<NoPreview>,
    /// The last text that this session proposed for the file and the reviewer rejected or revised.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rejected_text: Option<String>,
    /// True if the proposed text equals the reviewer's edited text from the previous attempt.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "ownVersion")]
    pub matches_revision: bool,
    /// The file is renamed to `diff.path`, and `diff.oldText` is its text at the source path.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rename: Option<Rename>,
}

/// The source of a renamed file. A decision that gives the file's text under `from` drops the rename.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Rename {
    /// The source path as the agent gave it.
    pub from: String,
    /// The source path, absolute and with symbolic links resolved.
    pub resolved_from: String,
    /// The text of an existing file at the destination, which the rename overwrites. It is empty if that file has no preview.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overwritten_text: Option<String>,
}
