//! Describes what a tool call would do, independently of the agent that makes it.

use crate::{FileSnapshot, PreviewError, size_limit::remove_oversized_previews};
use hitl_protocol::{Action, Call, Command, FileChange};
use serde_json::Value;

/// Parses a call to one of an agent's tools.
pub type Adapter =
    fn(tool: &str, arguments: &Value, cwd: Option<&str>) -> Result<Intent, PreviewError>;

pub enum Intent {
    Command(Command),
    Edit(Box<dyn Edit>),
    /// The call has no preview, so the reviewer sees only its arguments.
    Other,
}

/// A call that writes files.
pub trait Edit: Send {
    /// Returns the paths as the agent gave them. A relative path is resolved against the call's `cwd`.
    fn list_paths(&self) -> Vec<&str>;

    /// Returns the names of the arguments that a preview shows in full.
    fn list_previewed_params(&self) -> &'static [&'static str];

    /// Predicts the changes. `snapshots` has one element for each of [`Edit::list_paths`], in order.
    fn preview_changes(&self, snapshots: &[FileSnapshot]) -> Result<Vec<FileChange>, PreviewError>;

    /// Returns `arguments`, modified to make `changes` instead. The caller must preview the result,
    /// because no tool can write every text. By default, `arguments` is returned unchanged.
    fn rewrite_arguments(&self, arguments: Value, _changes: &[FileChange]) -> Value {
        arguments
    }

    /// Returns true if the path at `index` is removed, which deletes a symbolic link and not its target.
    fn is_removal(&self, _index: usize) -> bool {
        false
    }

    /// Returns the path suffix that the tool searches for if its path does not exist.
    fn get_search_suffix(&self) -> Option<&str> {
        None
    }

    /// Returns true if the tool would choose the file or the text heuristically. The arguments must
    /// then be pinned, that is, rewritten to produce exactly `changes`.
    fn needs_pinning(&self, _changes: &[FileChange]) -> bool {
        false
    }

    /// Sets `call.action` to the preview. Files that would exceed the call's size limit are listed
    /// without their text. On an error, `call` is unchanged.
    fn attach_preview(
        &self,
        call: &mut Call,
        snapshots: &[FileSnapshot],
    ) -> Result<(), PreviewError> {
        let mut changes = self.preview_changes(snapshots)?;
        call.previewed_params =
            self.list_previewed_params().iter().map(|name| (*name).into()).collect();
        remove_oversized_previews(call, &mut changes);
        call.action = Some(Action::Files(changes));
        Ok(())
    }
}
