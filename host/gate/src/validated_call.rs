//! Validates that a call is well formed and within the limits.

use crate::json::{self, JsonError};
use crate::{arguments::format_canonical, shell::CommandLine};
use hitl_protocol::{Action, Call, ErrorCode, Failure, FileChange, limits};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use std::collections::HashSet;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema, thiserror::Error)]
#[serde(tag = "kind", rename_all_fields = "camelCase")]
pub enum CallError {
    /// The actual size is unknown, because a client stops reading at the limit.
    #[error("the call is over the limit of {} MiB", limits::MAX_CALL_BYTES / limits::MIB)]
    #[serde(rename = "callTooLarge")]
    TooLarge,
    #[error("the call is not valid: {error}")]
    #[serde(rename = "callInvalidJson")]
    InvalidJson { error: JsonError },
    #[error("the arguments are not valid: {error}")]
    #[serde(rename = "callInvalidArguments")]
    InvalidArguments { error: JsonError },
    #[error("toolName is empty")]
    #[serde(rename = "callEmptyToolName")]
    EmptyToolName,
    #[error("{property} is over the limit of {max_bytes} bytes: it has {byte_count}")]
    #[serde(rename = "callNameTooLong")]
    NameTooLong { property: &'static str, byte_count: usize, max_bytes: usize },
    #[error("a path is over the limit of {max_bytes} bytes: it has {byte_count}")]
    #[serde(rename = "callPathTooLong")]
    PathTooLong { byte_count: usize, max_bytes: usize },
    #[error("action.files is over the limit of {max_files} files: it has {file_count}")]
    #[serde(rename = "callTooManyFiles")]
    TooManyFiles { file_count: usize, max_files: usize },
    #[error("action.files must list at least one file")]
    #[serde(rename = "callEmptyFiles")]
    EmptyFiles,
    #[error("the path {path:?} occurs twice in action.files")]
    #[serde(rename = "callDuplicateFile")]
    DuplicateFile { path: String },
    #[error(
        "renamedFrom {path:?} must be the path of a removed file in action.files, and occur only once"
    )]
    #[serde(rename = "callInvalidRenameSource")]
    InvalidRenameSource { path: String },
}

impl From<CallError> for Failure {
    fn from(error: CallError) -> Self {
        Self::localizable(ErrorCode::BadPayload, &error)
    }
}

pub struct ValidatedCall {
    pub(crate) call: Call,
    /// The call's command, parsed once for both the rules and the request.
    pub(crate) line: Option<CommandLine>,
}

impl ValidatedCall {
    pub fn parse(json: &[u8]) -> Result<Self, CallError> {
        Self::new(Self::parse_unvalidated(json)?)
    }

    /// Parses a call without validating it, for a client that adds properties before it submits it.
    pub fn parse_unvalidated(json: &[u8]) -> Result<Call, CallError> {
        if json.len() > limits::MAX_CALL_BYTES {
            return Err(CallError::TooLarge);
        }
        json::parse(json).map_err(|error| CallError::InvalidJson { error })
    }

    /// Validates and parses `call.arguments`, for a client that derives `call.action` from them.
    pub fn parse_arguments(call: &Call) -> Result<Value, CallError> {
        validate_arguments(call)?;
        Ok(serde_json::from_str(call.arguments.get()).expect("`arguments` has been validated"))
    }

    pub fn new(call: Call) -> Result<Self, CallError> {
        validate_call(&call)?;
        Ok(Self::new_unchecked(call))
    }

    /// Skips validation, for a `call` that is rebuilt from a validated one.
    pub(crate) fn new_unchecked(call: Call) -> Self {
        let line = match &call.action {
            Some(Action::Command(command)) => {
                Some(CommandLine::parse(&command.line, &command.shell))
            }
            _ => None,
        };
        Self { call, line }
    }

    pub fn call(&self) -> &Call {
        &self.call
    }

    /// Returns the same string for calls that differ only in whitespace and key order.
    pub fn to_canonical_json(&self) -> String {
        let mut value = serde_json::to_value(&self.call).expect("a validated call is valid JSON");
        // `Value` rounds long numbers, which would make two different arguments compare equal.
        value["arguments"] = format_canonical(&self.call.arguments).into();
        value.sort_all_objects();
        value.to_string()
    }

    /// Returns whether the command line may have effects beyond those of its listed commands.
    pub fn has_complex_syntax(&self) -> bool {
        self.line.as_ref().is_some_and(|line| line.has_complex_syntax)
    }

    /// Returns whether neither a rule nor a timeout may approve the call. That applies to a plan,
    /// an edit with no preview, and the replacement of a void approval, whose note and dropped
    /// hunks would be lost.
    pub(crate) fn requires_manual_approval(&self) -> bool {
        self.call.replaces.is_some()
            || match &self.call.action {
                Some(Action::Plan(_)) => true,
                Some(Action::Files(files)) => files.iter().any(|file| file.no_preview.is_some()),
                Some(Action::Command(_)) | None => false,
            }
    }

    /// Returns the call's working directory. A command has its own, and never inherits the session's.
    pub(crate) fn get_cwd(&self) -> Option<&str> {
        match &self.call.action {
            Some(Action::Command(command)) => command.cwd.as_deref(),
            _ => self.call.cwd.as_deref(),
        }
    }
}

fn validate_call(call: &Call) -> Result<(), CallError> {
    if call.tool_name.is_empty() {
        return Err(CallError::EmptyToolName);
    }
    let names = [
        ("sessionId", Some(call.session_id.as_str())),
        ("toolName", Some(call.tool_name.as_str())),
        ("callId", call.call_id.as_deref()),
        ("agent", call.agent.as_deref()),
        ("replaces", call.replaces.as_deref()),
    ];
    for (property, name) in names {
        let (byte_count, max_bytes) = (name.map_or(0, str::len), limits::MAX_NAME_BYTES);
        if byte_count > max_bytes {
            return Err(CallError::NameTooLong { property, byte_count, max_bytes });
        }
    }
    validate_path_lengths(&call.cwd)?;
    match &call.action {
        Some(Action::Files(files)) => validate_files(files)?,
        Some(Action::Command(command)) => validate_path_lengths(&command.cwd)?,
        Some(Action::Plan(plan)) => validate_path_lengths([&plan.path])?,
        None => {}
    }
    validate_arguments(call)
}

pub(crate) fn validate_path_lengths<'a>(
    paths: impl IntoIterator<Item = &'a String>,
) -> Result<(), CallError> {
    let max_bytes = limits::MAX_PATH_BYTES;
    match paths.into_iter().find(|path| path.len() > max_bytes) {
        Some(path) => Err(CallError::PathTooLong { byte_count: path.len(), max_bytes }),
        None => Ok(()),
    }
}

fn validate_files(files: &[FileChange]) -> Result<(), CallError> {
    validate_path_lengths(files.iter().flat_map(|file| [&file.path, &file.resolved_path]))?;
    let (file_count, max_files) = (files.len(), limits::MAX_FILES_PER_CALL);
    if file_count > max_files {
        return Err(CallError::TooManyFiles { file_count, max_files });
    }
    if files.is_empty() {
        return Err(CallError::EmptyFiles);
    }
    let mut paths = HashSet::new();
    if let Some(duplicate) = files.iter().find(|file| !paths.insert(&file.path)) {
        return Err(CallError::DuplicateFile { path: duplicate.path.clone() });
    }
    let removed_files =
        files.iter().filter(|file| file.after.is_none() && file.renamed_from.is_none());
    let mut removed_paths: HashSet<_> = removed_files.map(|file| &file.path).collect();
    let mut source_paths = files.iter().filter_map(|file| file.renamed_from.as_ref());
    match source_paths.find(|path| !removed_paths.remove(path)) {
        Some(path) => Err(CallError::InvalidRenameSource { path: path.clone() }),
        None => Ok(()),
    }
}

fn validate_arguments(call: &Call) -> Result<(), CallError> {
    json::check_unambiguous(call.arguments.get())
        .map_err(|error| CallError::InvalidArguments { error })
}
