//! The errors that make a rule invalid.

use hitl_protocol::{ErrorCode, Failure};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema, thiserror::Error)]
#[serde(tag = "kind", rename_all_fields = "camelCase")]
pub enum RuleError {
    #[error("a rule needs a `tool`, a `command` or a `path`")]
    #[serde(rename = "ruleMissingCondition")]
    MissingCondition,
    #[error("`tool` must name at least one tool")]
    #[serde(rename = "ruleEmptyTool")]
    EmptyTool,
    #[error("`project` must be an absolute path, but is {project:?}")]
    #[serde(rename = "ruleRelativeProject")]
    RelativeProject { project: String },
    #[error("a rule takes `command` or `path`, not both")]
    #[serde(rename = "ruleCommandAndPath")]
    CommandAndPath,
    #[error("`exact` needs a `command`")]
    #[serde(rename = "ruleExactWithoutCommand")]
    ExactWithoutCommand,
    #[error("`{command}` is not a single simple command, so it could never match")]
    #[serde(rename = "ruleComplexCommand")]
    ComplexCommand { command: String },
    #[error("`path` is empty")]
    #[serde(rename = "ruleEmptyPath")]
    EmptyPath,
    #[error("`path` is over the limit of {max_bytes} bytes: it has {byte_count}")]
    #[serde(rename = "rulePathTooLong")]
    PathTooLong { byte_count: usize, max_bytes: usize },
    #[error("`path` {glob:?} contains `.`, `..` or `//`, so it could never match a resolved path")]
    #[serde(rename = "ruleUnnormalizedPath")]
    UnnormalizedPath { glob: String },
    #[error("`**` in {glob:?} must be a whole path component, as in `keys/**/*.pem`")]
    #[serde(rename = "ruleMisplacedGlobstar")]
    MisplacedGlobstar { glob: String },
    /// `message` is globset's, and includes the glob.
    #[error("{message}")]
    #[serde(rename = "ruleInvalidGlob")]
    InvalidGlob { message: String },
}

impl From<RuleError> for Failure {
    fn from(error: RuleError) -> Self {
        Self::localizable(ErrorCode::BadPayload, &error)
    }
}
