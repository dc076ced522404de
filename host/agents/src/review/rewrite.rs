//! Rewrites an edit's arguments to produce given changes, and verifies the result with a preview.

use super::CallSubject;
use crate::Intent;
use crate::reader::{FileReader, read_edit_snapshots};
use hitl_protocol::{Action, Call, FileChange, FileText, NoPreview};
use serde_json::value::{RawValue, to_raw_value};

impl<R: FileReader> CallSubject<'_, R> {
    /// Returns the arguments that write the reviewer's `versions` instead of the files in
    /// `submitted_call`. Returns `None` if the tool cannot write exactly those.
    pub async fn build_arguments_for_versions(
        &self,
        submitted_call: Call,
        versions: &[FileText],
    ) -> Option<Box<RawValue>> {
        let Some(Action::Files(mut expected)) = submitted_call.action else { return None };
        let find_version = |path: &str| versions.iter().find(|version| version.path == path);
        for change in &mut expected {
            let source = change.renamed_from.as_deref();
            if source.and_then(find_version).is_some() {
                // A version under the source path cancels the rename.
                change.after = change.before.clone();
            } else if let Some(version) = find_version(&change.path) {
                // An empty version of a new file means that the file is not created.
                let keeps_file =
                    !version.text.is_empty() || change.before.is_some() || source.is_some();
                change.after = keeps_file.then(|| version.text.clone());
            }
        }
        if expected.iter().any(|change| !change.exact && change.no_preview.is_none()) {
            return None;
        }
        self.build_arguments(&expected).await
    }

    /// Returns the call's arguments, rewritten to produce `expected`. Returns `None` if their
    /// preview differs from `expected`.
    pub(super) async fn build_arguments(&self, expected: &[FileChange]) -> Option<Box<RawValue>> {
        let (edit, adapter) = self.edit.zip(self.adapter)?;
        let cwd = self.call.cwd.as_deref();
        let original_arguments = serde_json::from_str(self.call.arguments.get()).ok()?;
        let arguments = edit.rewrite_arguments(original_arguments, expected);
        let Ok(Intent::Edit(rewritten)) = adapter(&self.call.tool_name, &arguments, cwd) else {
            return None;
        };
        let snapshots = read_edit_snapshots(self.reader, &*rewritten, cwd, expected).await;
        let actual = rewritten.preview_changes(&snapshots).ok()?;
        list_effects(&actual).eq(list_effects(expected)).then(|| to_raw_value(&arguments).ok())?
    }
}

/// Returns the fields that determine what is written, for each change that may modify its file.
fn list_effects(
    changes: &[FileChange],
) -> impl Iterator<Item = (&str, Option<&str>, Option<NoPreview>, bool)> {
    changes.iter().filter(|change| change.before != change.after || !change.exact).map(|change| {
        (change.resolved_path.as_str(), change.after.as_deref(), change.no_preview, change.exact)
    })
}
