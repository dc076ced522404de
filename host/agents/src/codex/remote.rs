//! Lists the files of a patch that Codex applies on another machine, without reading local files.

use crate::arguments::join_absolute_path;
use crate::{Edit, FileContent, FileSnapshot, Intent, PreviewError};
use hitl_protocol::{FileChange, NoPreview};
use serde_json::Value;

struct RemoteEdit(Vec<FileChange>);

/// Parses a call that has `tool_target_is_remote`.
pub fn parse_remote_intent(
    tool: &str,
    arguments: &Value,
    cwd: Option<&str>,
) -> Result<Intent, PreviewError> {
    let edit = match super::parse_intent(tool, arguments, cwd)? {
        Intent::Edit(edit) => edit,
        intent => return Ok(intent),
    };
    let create_snapshot = |path: &&str| FileSnapshot {
        resolved_path: join_absolute_path(cwd, path).unwrap_or_else(|| (*path).into()),
        content: FileContent::Opaque { cause: NoPreview::Remote, version: String::new() },
    };
    let snapshots: Vec<_> = edit.list_paths().iter().map(create_snapshot).collect();
    Ok(Intent::Edit(Box::new(RemoteEdit(edit.preview_changes(&snapshots)?))))
}

impl Edit for RemoteEdit {
    fn list_paths(&self) -> Vec<&str> {
        Vec::new()
    }

    fn list_previewed_params(&self) -> &'static [&'static str] {
        &["command"]
    }

    fn preview_changes(&self, _: &[FileSnapshot]) -> Result<Vec<FileChange>, PreviewError> {
        Ok(self.0.clone())
    }
}
