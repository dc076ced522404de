//! Implements [`Edit`] for every tool that writes a single file.

use crate::arguments::{get_flag, get_path, get_string};
use crate::snapshot::PredictedContent;
use crate::{ArgumentError, Edit, FileSnapshot, Intent, PreviewError};
use hitl_protocol::FileChange;
use serde_json::Value;

/// One tool's edit rules, with the parsed arguments other than the path.
pub trait FileTool: Send + 'static {
    /// The name of the argument that holds the path.
    const PATH_PARAM: &'static str = "file_path";

    /// Implements [`Edit::list_previewed_params`].
    fn list_previewed_params(&self) -> &'static [&'static str];

    /// Predicts the file's content after the call. `old_content` is `None` if the file is missing.
    fn predict_content(
        &self,
        path: &str,
        old_content: Option<&str>,
    ) -> Result<PredictedContent, PreviewError>;

    /// Modifies `arguments` to make `change` instead, if the tool supports that.
    fn rewrite_arguments(&self, _arguments: &mut Value, _change: &FileChange) {}

    /// Validates the path. It is called with both the given and the resolved form.
    fn validate_path(&self, _path: &str) -> Result<(), PreviewError> {
        Ok(())
    }

    /// Returns the value of [`FileChange::maybe_draft`].
    fn may_write_draft(&self) -> bool {
        false
    }

    /// Implements [`Edit::get_search_suffix`].
    fn get_search_suffix<'a>(&self, _path: &'a str) -> Option<&'a str> {
        None
    }

    /// Implements [`Edit::needs_pinning`].
    fn needs_pinning(&self, _change: &FileChange) -> bool {
        false
    }
}

/// The two operations that every agent's file tools provide, under the same argument names.
pub enum TextOperation {
    Write { content: String },
    Replace { old_text: String, new_text: String, replaces_all: bool },
}

impl TextOperation {
    pub fn parse_write(arguments: &Value) -> Result<Self, ArgumentError> {
        Ok(Self::Write { content: get_string(arguments, "content")?.into() })
    }

    /// Parses a replacement. `flag_name` is the argument that allows more than one match.
    pub fn parse_replace(
        arguments: &Value,
        flag_name: &'static str,
    ) -> Result<Self, ArgumentError> {
        Ok(Self::Replace {
            old_text: get_string(arguments, "old_string")?.into(),
            new_text: get_string(arguments, "new_string")?.into(),
            replaces_all: get_flag(arguments, flag_name)?,
        })
    }
}

struct FileCall<T> {
    path: String,
    tool: T,
}

/// Returns the edit that applies `tool` to the path in `arguments`.
pub fn parse_file_call<T: FileTool>(arguments: &Value, tool: T) -> Result<Intent, PreviewError> {
    let path = get_path(arguments, T::PATH_PARAM)?.into();
    Ok(Intent::Edit(Box::new(FileCall { path, tool })))
}

impl<T: FileTool> Edit for FileCall<T> {
    fn list_paths(&self) -> Vec<&str> {
        vec![&self.path]
    }

    fn list_previewed_params(&self) -> &'static [&'static str] {
        self.tool.list_previewed_params()
    }

    fn preview_changes(&self, snapshots: &[FileSnapshot]) -> Result<Vec<FileChange>, PreviewError> {
        let Self { path, tool } = self;
        let preview_file = |snapshot: &FileSnapshot| {
            tool.validate_path(path)?;
            tool.validate_path(&snapshot.resolved_path)?;
            let change = snapshot
                .build_change(path, |old_content| tool.predict_content(path, old_content))?;
            Ok(FileChange { maybe_draft: tool.may_write_draft(), ..change })
        };
        snapshots.iter().map(preview_file).collect()
    }

    fn rewrite_arguments(&self, mut arguments: Value, changes: &[FileChange]) -> Value {
        if let [change] = changes {
            self.tool.rewrite_arguments(&mut arguments, change);
        }
        arguments
    }

    fn get_search_suffix(&self) -> Option<&str> {
        self.tool.get_search_suffix(&self.path)
    }

    fn needs_pinning(&self, changes: &[FileChange]) -> bool {
        changes.iter().any(|change| self.tool.needs_pinning(change))
    }
}
