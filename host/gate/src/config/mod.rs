//! The configuration schema, which DSH's plugin settings and the TOML file share.

mod deserializer;
mod error;
mod lenient;
mod mount;

pub use error::ConfigError;
pub use lenient::{ConfigProblem, PathSegment};
pub use mount::*;

use crate::{profile::Profile, rules::validate_rule};
use hitl_protocol::{DEFAULT_ENDPOINT, Rule, RuleAction, Switches};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use std::num::{NonZeroU64, NonZeroUsize};

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Config {
    /// The tools that require a review, and the layout of their cards. The last mount that matches
    /// a call applies.
    pub protect: Vec<Mount>,
    /// Permanent rules. Deny takes precedence over ask, and ask over allow.
    pub rules: Vec<Rule>,
    /// The path under which the routes are served.
    pub endpoint: Endpoint,
    /// The maximum total time for which one request's countdown can be paused.
    pub hold_grace_ms: NonZeroU64,
    /// The `Host` header values to accept in addition to loopback, each with or without a port.
    pub trusted_hosts: Vec<String>,
    /// Other origins whose pages may embed the panel.
    pub allowed_origins: Vec<String>,
    /// The number of days for which the log keeps an entry. With 0, it keeps no contents.
    pub history_days: u32,
    /// In DSH: ask before edits.
    pub edit_enabled: bool,
    /// In DSH: ask before commands.
    pub bash_enabled: bool,
    /// In DSH: review plans instead of DSH's built-in review.
    pub plan_enabled: bool,
    /// In DSH: the tools whose edits are checked.
    pub edit_tools: Vec<String>,
    /// In DSH: the minimum number of added plus removed lines that requires a review.
    pub edit_min_diff_lines: usize,
    /// In DSH: ask before a file is created.
    pub edit_include_create: bool,
    /// In DSH: ask before a file is emptied.
    pub edit_include_delete: bool,
    /// In DSH: the tools whose commands are checked.
    pub bash_tools: Vec<String>,
    /// Command prefixes that run without a review.
    pub bash_allow: Vec<String>,
    /// In DSH: the directory that the model is instructed to write plans to.
    pub plan_dir: String,
    /// The maximum size of a plan, in bytes.
    pub max_plan_bytes: NonZeroUsize,
    /// The language of the plan review messages that the agent receives.
    pub locale: Locale,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            protect: Vec::new(),
            rules: Vec::new(),
            endpoint: Endpoint(DEFAULT_ENDPOINT.into()),
            hold_grace_ms: const { NonZeroU64::new(300_000).expect("the default is not zero") },
            trusted_hosts: Vec::new(),
            allowed_origins: Vec::new(),
            history_days: 30,
            edit_enabled: true,
            bash_enabled: false,
            plan_enabled: true,
            edit_tools: vec!["write".into(), "edit".into(), "apply_patch".into()],
            edit_min_diff_lines: 0,
            edit_include_create: true,
            edit_include_delete: true,
            bash_tools: vec!["bash".into()],
            bash_allow: Vec::new(),
            plan_dir: "docs/plans".into(),
            max_plan_bytes: const { NonZeroUsize::new(262_144).expect("the default is not zero") },
            locale: Locale::Auto,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Locale {
    Auto,
    Zh,
    En,
}

/// A path with a leading slash and no trailing one.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Endpoint(String);

#[derive(Debug, thiserror::Error)]
pub enum EndpointError {
    #[error("expected a path of letters, digits and -._~, such as /dsh-hitl, but found {path:?}")]
    InvalidPath { path: String },
}

impl Endpoint {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Endpoint {
    type Error = EndpointError;

    fn try_from(path: String) -> Result<Self, Self::Error> {
        let path = path.trim().trim_matches('/');
        let is_valid_segment = |segment: &str| {
            !segment.trim_matches('.').is_empty()
                && segment.chars().all(|character| {
                    character.is_ascii_alphanumeric() || "-._~".contains(character)
                })
        };
        match path.split('/').all(is_valid_segment) {
            true => Ok(Self(format!("/{path}"))),
            false => Err(EndpointError::InvalidPath { path: path.into() }),
        }
    }
}

impl Config {
    /// Parses `value`. Each invalid part is reported, and is either dropped or replaced by its default.
    pub fn parse(value: Value, profile: Profile) -> (Self, Vec<ConfigProblem>) {
        let mut parser = lenient::LenientParser::new(value);
        parser.transform_items("protect", Mount::expand_shorthands);
        parser.parse(|config: &Self| config.find_first_error(profile))
    }

    fn find_first_error(&self, profile: Profile) -> Option<(Vec<PathSegment>, ConfigError)> {
        let validate_prefix =
            |prefix: &String| build_prefix_rule(prefix).as_ref().map_or(Ok(()), validate_rule);
        find_invalid_item("protect", &self.protect, |mount| mount.validate(profile))
            .or_else(|| find_invalid_item("rules", &self.rules, |rule| Ok(validate_rule(rule)?)))
            .or_else(|| {
                find_invalid_item("bashAllow", &self.bash_allow, |prefix| {
                    Ok(validate_prefix(prefix)?)
                })
            })
            .or_else(|| {
                find_invalid_item("allowedOrigins", &self.allowed_origins, |origin| {
                    validate_origin(origin)
                })
            })
    }

    /// Iterates over the `bashAllow` entries as allow rules.
    pub fn iter_prefix_rules(&self) -> impl Iterator<Item = Rule> {
        self.bash_allow.iter().filter_map(|prefix| build_prefix_rule(prefix))
    }

    pub fn get_switches(&self) -> Switches {
        Switches {
            edit_enabled: self.edit_enabled,
            bash_enabled: self.bash_enabled,
            plan_enabled: self.plan_enabled,
        }
    }
}

/// Returns the path and the error of the first invalid item in the list `key`.
fn find_invalid_item<T>(
    key: &str,
    items: &[T],
    validate_item: impl Fn(&T) -> Result<(), ConfigError>,
) -> Option<(Vec<PathSegment>, ConfigError)> {
    items.iter().enumerate().find_map(|(index, item)| {
        let error = validate_item(item).err()?;
        Some((vec![PathSegment::Key(key.into()), PathSegment::Index(index)], error))
    })
}

fn validate_origin(origin: &str) -> Result<(), ConfigError> {
    let authority = origin.strip_prefix("https://").or(origin.strip_prefix("http://"));
    match authority
        .is_some_and(|authority| !authority.is_empty() && !authority.contains(['/', '*']))
    {
        true => Ok(()),
        false => Err(ConfigError::InvalidOrigin { origin: origin.into() }),
    }
}

fn build_prefix_rule(prefix: &str) -> Option<Rule> {
    let prefix = prefix.trim();
    (!prefix.is_empty()).then(|| Rule { command: Some(prefix.into()), ..RuleAction::Allow.into() })
}
