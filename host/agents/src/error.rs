//! Defines the errors that refuse a tool call without a review. The model receives their messages.

use std::path::PathBuf;
use thiserror::Error;

/// The reason why a call is certain to fail, or cannot be previewed accurately.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum PreviewError {
    #[error(transparent)]
    Argument(#[from] ArgumentError),
    #[error(transparent)]
    Patch(#[from] PatchError),
    #[error("{path} does not exist")]
    FileMissing { path: String },
    #[error("{path} exists already")]
    FileExists { path: String },
    #[error("{path} is not a regular file")]
    NotAFile { path: String },
    #[error("`old_string` is empty, and {path} exists already")]
    EmptySearchInExistingFile { path: String },
    #[error("`old_string` is empty, and {path} is not empty")]
    EmptySearchInNonEmptyFile { path: String },
    #[error("the text to replace is not in the file {path}")]
    NoMatch { path: String },
    #[error("the text to replace occurs {match_count} times in {path}; expected 1 occurrence")]
    MultipleMatches { path: String, match_count: usize },
    #[error("`insert_line` is {insert_line}; it must be from 0 to {line_count}")]
    InsertLineOutOfRange { insert_line: usize, line_count: usize },
    #[error(
        "fuzzy matching exceeded {max_comparisons} comparisons in {path}; provide a shorter search text that matches exactly"
    )]
    ComparisonLimit { path: String, max_comparisons: u32 },
    #[error(
        "replacing every fuzzy match in {path} exceeds the preview limit of {max_bytes} bytes; provide a search text that matches exactly"
    )]
    FuzzyResultTooLarge { path: String, max_bytes: usize },
    #[error(
        "the call matches only approximately, and no exact arguments produce its preview; provide the exact text"
    )]
    InexactMatch,
    #[error("the tool would decode the %XX in {path}, and write to another file")]
    PercentEncodedPath { path: String },
    #[error(
        "`file_path` {path:?} is {plan_file} in plan mode and {workspace_file} otherwise; call again with the absolute path"
    )]
    AmbiguousPlanPath { path: String, plan_file: PathBuf, workspace_file: PathBuf },
    /// The client supplied the preview, so no adapter can rebuild it after a file has changed.
    #[error("its preview is stale")]
    StalePreview,
}

/// An argument that the tool would reject, whatever the files contain.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum ArgumentError {
    #[error("the arguments must be an object")]
    NotAnObject,
    #[error("`{name}` is missing")]
    Missing { name: &'static str },
    #[error("`{name}` must be {expected}, but is {actual}")]
    WrongType { name: &'static str, expected: &'static str, actual: &'static str },
    #[error("`{name}` is empty")]
    Empty { name: &'static str },
    #[error("`{name}` is blank")]
    Blank { name: &'static str },
    #[error("`{name}` contains a NUL character")]
    ContainsNul { name: &'static str },
    #[error("`{name}` must be a non-negative integer")]
    NotAnIndex { name: &'static str },
    #[error("`old_string` and `new_string` are the same")]
    IdenticalStrings,
    #[error("there is no command {command:?}")]
    UnknownCommand { command: String },
}

/// A patch that is malformed, or that does not apply to its files.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum PatchError {
    #[error("a patch must name a file between `*** Begin Patch` and `*** End Patch`")]
    MissingBody,
    #[error("expected a file header in the patch, but found {line:?}")]
    InvalidHeader { line: String },
    #[error("the patch line {line:?} must start with a space, `-` or `+`")]
    InvalidLinePrefix { line: String },
    #[error("the patch has the line {line:?} after `*** End of File`")]
    LineAfterEndOfFile { line: String },
    #[error("the patch names {path} twice")]
    DuplicatePath { path: String },
    #[error("the patch moves {path} to itself")]
    MoveToSamePath { path: String },
    #[error("the update of {path} has no hunk")]
    EmptyUpdate { path: String },
    #[error("{path} has no line {anchor:?} where the patch expects it")]
    AnchorNotFound { path: String, anchor: String },
    #[error("{path} does not have these lines:\n{}", lines.join("\n"))]
    LinesNotFound { path: String, lines: Vec<String> },
}
