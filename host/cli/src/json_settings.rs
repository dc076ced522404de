//! Reads an agent's JSON settings file into a syntax tree that preserves its formatting.

use jsonc_parser::{ParseOptions, cst::CstRootNode, errors::ParseError};
use serde_json::Value;
use std::collections::HashSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

const BOM: &str = "\u{feff}";

#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("cannot read {path}: {cause}")]
    ReadFailed { path: PathBuf, cause: io::Error },
    #[error("{path} is not valid: {cause}")]
    InvalidSyntax { path: PathBuf, cause: ParseError },
    #[error("{path} is not valid: it must contain a JSON object")]
    RootNotAnObject { path: PathBuf },
    #[error("{path} is not valid: the key {key:?} occurs twice")]
    DuplicateKey { path: PathBuf, key: String },
}

pub struct JsonSettings {
    /// `None` if the file does not exist.
    pub original_text: Option<String>,
    pub root: CstRootNode,
}

/// Returns the content of the file at `path`, or `None` if it does not exist.
pub fn read_optional_file(path: &Path) -> Result<Option<String>, SettingsError> {
    match fs::read_to_string(path) {
        Ok(text) => Ok(Some(text)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(SettingsError::ReadFailed { path: path.into(), cause }),
    }
}

impl JsonSettings {
    /// Reads the file at `path`. A missing file is treated as an empty object.
    pub fn read(path: &Path, allow_comments: bool) -> Result<Self, SettingsError> {
        let original_text = read_optional_file(path)?;
        let root = parse_strict_json(original_text.as_deref().unwrap_or_default(), allow_comments)
            .map_err(|cause| SettingsError::InvalidSyntax { path: path.into(), cause })?;
        let Some(root_object) = root.object_value_or_create() else {
            return Err(SettingsError::RootNotAnObject { path: path.into() });
        };
        // For a duplicate key, an agent uses the last value, but `CstObject::get` returns the first.
        for object in root_object.object_value("hooks").into_iter().chain([root_object]) {
            let mut seen_keys = HashSet::new();
            let mut keys =
                object.properties().into_iter().filter_map(|property| property.decoded_name());
            if let Some(key) = keys.find(|key| !seen_keys.insert(key.clone())) {
                return Err(SettingsError::DuplicateKey { path: path.into(), key });
            }
        }
        Ok(Self { original_text, root })
    }

    pub fn to_value(&self) -> Value {
        self.root.to_serde_value().unwrap_or_default()
    }

    pub fn has_bom(&self) -> bool {
        self.original_text.as_ref().is_some_and(|text| text.starts_with(BOM))
    }

    pub fn to_text(&self, keep_bom: bool) -> String {
        format!("{}{}", if keep_bom && self.has_bom() { BOM } else { "" }, self.root)
    }
}

/// Parses `text` as strictly as the agents do, because they ignore a file that they cannot parse.
fn parse_strict_json(text: &str, allow_comments: bool) -> Result<CstRootNode, ParseError> {
    let options = ParseOptions {
        allow_comments,
        allow_loose_object_property_names: false,
        allow_trailing_commas: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    CstRootNode::parse(text.trim_start_matches(BOM), &options)
}
