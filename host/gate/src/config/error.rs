//! The errors in a configuration value.

use crate::rules::RuleError;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::{self, Expected, Unexpected};
use std::fmt::Display;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema, thiserror::Error)]
#[serde(tag = "kind", rename_all_fields = "camelCase")]
pub enum ConfigError {
    /// `expected` is a comma-separated list of the valid keys.
    #[error("unknown field `{key}`, expected {}", format_alternatives(expected))]
    #[serde(rename = "configUnknownKey")]
    UnknownKey { key: String, expected: String },
    #[error("missing field `{key}`")]
    #[serde(rename = "configMissingKey")]
    MissingKey { key: &'static str },
    /// `expected` is a comma-separated list of the valid values.
    #[error("unknown variant `{actual}`, expected {}", format_alternatives(expected))]
    #[serde(rename = "configUnknownVariant")]
    UnknownVariant { actual: String, expected: String },
    #[error("invalid type: {actual}, expected {expected}")]
    #[serde(rename = "configInvalidType")]
    InvalidType { actual: String, expected: String },
    #[error("invalid value: {actual}, expected {expected}")]
    #[serde(rename = "configInvalidValue")]
    InvalidValue { actual: String, expected: String },
    /// A `Deserialize` implementation reported only `message`.
    #[error("{message}")]
    #[serde(rename = "configParseFailed")]
    ParseFailed { message: String },
    #[error("`tool` must name at least one tool")]
    #[serde(rename = "configMissingTool")]
    MissingTool,
    #[error("functions and regular expressions work only in DSH")]
    #[serde(rename = "configRequiresDsh")]
    RequiresDsh,
    #[error("expected an origin, such as https://example.com, but found {origin:?}")]
    #[serde(rename = "configInvalidOrigin")]
    InvalidOrigin { origin: String },
    #[error("{error}")]
    #[serde(rename = "configInvalidRule")]
    InvalidRule { error: RuleError },
}

impl From<RuleError> for ConfigError {
    fn from(error: RuleError) -> Self {
        Self::InvalidRule { error }
    }
}

impl de::Error for ConfigError {
    fn custom<T: Display>(message: T) -> Self {
        Self::ParseFailed { message: message.to_string() }
    }

    fn invalid_type(actual: Unexpected, expected: &dyn Expected) -> Self {
        Self::InvalidType { actual: format_unexpected(actual), expected: expected.to_string() }
    }

    fn invalid_value(actual: Unexpected, expected: &dyn Expected) -> Self {
        Self::InvalidValue { actual: format_unexpected(actual), expected: expected.to_string() }
    }

    fn unknown_variant(actual: &str, expected: &'static [&'static str]) -> Self {
        Self::UnknownVariant { actual: actual.into(), expected: join_names(expected) }
    }

    fn unknown_field(key: &str, expected: &'static [&'static str]) -> Self {
        Self::UnknownKey { key: key.into(), expected: join_names(expected) }
    }

    fn missing_field(key: &'static str) -> Self {
        Self::MissingKey { key }
    }
}

fn format_unexpected(value: Unexpected) -> String {
    match value {
        Unexpected::Unit => "null".into(),
        _ => value.to_string(),
    }
}

fn join_names(names: &[&str]) -> String {
    format!("`{}`", names.join("`, `"))
}

/// Replaces the last comma in `names` with "or".
fn format_alternatives(names: &str) -> String {
    names
        .rsplit_once(", ")
        .map_or_else(|| names.into(), |(head, last_name)| format!("{head} or {last_name}"))
}
