//! Parses a call with its agent's adapter, and lists the paths that its preview would read.

use super::error::ClientError;
use crate::file_system::{LocalFileReader, resolve_path, resolve_working_directory};
use futures_util::FutureExt;
use hitl_agents::{Adapter, Edit, Intent, reader::FileReader, review::CallSubject};
use hitl_gate::ValidatedCall;
use hitl_protocol::{Action, Call, FileAccess, Screening};
use std::path::Path;

/// A call with a resolved `cwd` and parsed arguments. None of its files has been read.
pub struct ParsedToolCall {
    call: Call,
    adapter: Adapter,
    edit: Option<Box<dyn Edit>>,
}

impl ParsedToolCall {
    /// Parses the arguments with `adapter`, unless `call` already has an action.
    /// Returns [`ClientError::Preview`] if the tool would reject the arguments.
    pub fn parse(mut call: Call, adapter: Adapter) -> Result<Self, ClientError> {
        let arguments = ValidatedCall::parse_arguments(&call)?;
        call.cwd = Some(resolve_working_directory(call.cwd.as_deref())?);
        let intent = match call.action {
            Some(_) => Intent::Other,
            None => adapter(&call.tool_name, &arguments, call.cwd.as_deref())?,
        };
        let edit = match intent {
            Intent::Command(mut command) => {
                command.cwd =
                    command.cwd.and_then(|cwd| resolve_working_directory(Some(&cwd)).ok());
                call.action = Some(Action::Command(command));
                None
            }
            Intent::Edit(edit) => Some(edit),
            Intent::Other => None,
        };
        Ok(Self { call, adapter, edit })
    }

    /// Returns the paths that a preview would read, both as given and resolved. Reads no file.
    pub fn build_screening(&self) -> Option<Screening> {
        let cwd = self.call.cwd.as_deref().unwrap_or_default();
        let changes = self.call.get_file_changes().iter();
        let mut paths: Vec<_> =
            changes.flat_map(|change| [&change.path, &change.resolved_path]).cloned().collect();
        if let Some(edit) = &self.edit {
            for (index, path) in edit.list_paths().into_iter().enumerate() {
                let link =
                    edit.is_removal(index).then(|| LocalFileReader.read_link(path, Some(cwd)));
                let resolved_path = link
                    .flatten()
                    .map_or_else(|| resolve_path(path, cwd), |link| link.resolved_path);
                let matched_path = edit
                    .get_search_suffix()
                    .filter(|_| !Path::new(&resolved_path).exists())
                    .and_then(|suffix| LocalFileReader.search_file(suffix, Some(cwd)));
                paths.extend(matched_path.map(|path| resolve_path(&path, cwd)));
                paths.extend([path.into(), resolved_path]);
            }
        }
        (!paths.is_empty()).then(|| Screening::new(&self.call, FileAccess::Write, paths))
    }

    /// Returns the call with the action that it would have on the current files.
    pub fn build_preview(&self) -> Result<Call, ClientError> {
        Ok(poll_blocking_future(self.as_subject().preview())?)
    }

    pub(super) fn as_subject(&self) -> CallSubject<'_, LocalFileReader> {
        CallSubject {
            reader: &LocalFileReader,
            call: &self.call,
            edit: self.edit.as_deref(),
            adapter: Some(self.adapter),
            refuses_on_preview_error: true,
        }
    }
}

/// Returns the output of a `future` that performs only blocking I/O.
pub(super) fn poll_blocking_future<F: Future>(future: F) -> F::Output {
    future.now_or_never().expect("a future that performs only blocking I/O is never pending")
}
