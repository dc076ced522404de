//! Loads the TOML configuration. Unlike in DSH, any error in it is fatal.

use crate::{environment::get_path_variable, state_dir::StateDir};
use etcetera::{BaseStrategy, HomeDirError};
use hitl_api::Settings;
use hitl_gate::config::{Config, ConfigProblem, PathSegment};
use hitl_gate::{PathContext, Profile};
use hitl_protocol::{Rule, RuleAction};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use toml::de::{DeTable, DeValue};

#[derive(Debug, thiserror::Error)]
pub enum ConfigFileError {
    #[error(transparent)]
    NoHomeDirectory(#[from] HomeDirError),
    #[error("cannot read the configuration {path}: {cause}")]
    ReadFailed { path: PathBuf, cause: io::Error },
    #[error("{path}: line {line_number}: {message}: {line}")]
    InvalidSyntax { path: PathBuf, line_number: usize, message: String, line: String },
    #[error("{path}: line {line_number}: {problem}")]
    InvalidSetting { path: PathBuf, line_number: usize, problem: Box<ConfigProblem> },
}

/// Loads `explicit_path`, or else the file in the user's configuration directory. The working
/// directory is never searched, because an agent can write to it.
pub fn load_settings(
    explicit_path: Option<&Path>,
    state_dir: &StateDir,
    profile: Profile,
) -> Result<Settings, ConfigFileError> {
    let config_directory = etcetera::choose_base_strategy()?.config_dir().join("hitl");
    let path = explicit_path.map_or_else(|| config_directory.join("config.toml"), Into::into);
    let mut config = match std::fs::read_to_string(&path) {
        Ok(text) => parse_config(&text, &path)?,
        Err(error) if error.kind() == ErrorKind::NotFound && explicit_path.is_none() => {
            Config::default()
        }
        Err(cause) => return Err(ConfigFileError::ReadFailed { path, cause }),
    };
    let allow_rules = config.rules.iter().filter(|rule| rule.action == RuleAction::Allow);
    let resolved_rules: Vec<_> = allow_rules.filter_map(resolve_rule_links).collect();
    config.rules.extend(resolved_rules);
    let path_context = build_path_context([config_directory, path, state_dir.path().into()]);
    Ok(Settings::new(config, profile, path_context))
}

/// Returns a context that protects `hitl_paths` and the settings of every agent.
fn build_path_context(hitl_paths: [PathBuf; 3]) -> PathContext {
    // A variable such as `CODEX_HOME` moves an agent's settings out of its `agent_paths`.
    let agent_directories = hitl_agents::list_home_variables().filter_map(get_path_variable);
    // A write may use either a symbolic link or its target, so both paths are protected.
    let protected_paths = hitl_paths
        .into_iter()
        .chain(agent_directories)
        .flat_map(|path| [std::path::absolute(&path), soft_canonicalize::soft_canonicalize(&path)]);
    let to_string = |path: PathBuf| path.to_string_lossy().into_owned();
    PathContext {
        home_directory: std::env::home_dir().map(to_string),
        protected_paths: protected_paths.flatten().map(to_string).collect(),
        agent_paths: hitl_agents::list_protected_paths(),
        resolve_links: Some(resolve_links),
    }
}

fn resolve_links(path: &str) -> Option<String> {
    Some(soft_canonicalize::soft_canonicalize(path).ok()?.to_string_lossy().into_owned())
}

/// Returns `rule` with the symbolic links in `path` and `project` resolved, or `None` if it has none.
///
/// Clients submit resolved paths, which the original rule would not match. This runs only at
/// startup, so that an agent cannot widen an allow rule by creating a link.
fn resolve_rule_links(rule: &Rule) -> Option<Rule> {
    let glob = rule.path.as_deref().filter(|glob| Path::new(glob).is_absolute()).and_then(|glob| {
        let literal_prefix = glob.split(['*', '?', '[', '{']).next()?;
        let (directory, suffix) =
            glob.split_at(literal_prefix.rfind('/').filter(|index| *index > 0)?);
        Some(resolve_links(directory)? + suffix)
    });
    let project = rule.project.as_deref().and_then(resolve_links);
    let resolved_rule = Rule {
        path: glob.or(rule.path.clone()),
        project: project.or(rule.project.clone()),
        ..rule.clone()
    };
    (resolved_rule != *rule).then_some(resolved_rule)
}

/// Parses `text`, which is the content of `path`. Only its first error is reported.
fn parse_config(text: &str, path: &Path) -> Result<Config, ConfigFileError> {
    let get_line_number =
        |offset: usize| text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1;
    let convert_error = |error: toml::de::Error| {
        let line_number = get_line_number(error.span().unwrap_or_default().start);
        ConfigFileError::InvalidSyntax {
            path: path.into(),
            line_number,
            message: error.message().into(),
            line: text.lines().nth(line_number - 1).unwrap_or_default().trim().into(),
        }
    };
    let value = toml::from_str(text).map_err(convert_error)?;
    let (config, problems) = Config::parse(value, Profile::Standalone);
    let Some(problem) = problems.into_iter().next() else { return Ok(config) };
    let root = DeValue::Table(DeTable::parse(text).map_err(convert_error)?.into_inner());
    let line_number = get_line_number(find_offset(&root, &problem.path).unwrap_or(0));
    Err(ConfigFileError::InvalidSetting { path: path.into(), line_number, problem: problem.into() })
}

/// Returns the byte offset of the value at the longest prefix of `segments` that exists in `value`.
fn find_offset(value: &DeValue, segments: &[PathSegment]) -> Option<usize> {
    let (segment, remaining_segments) = segments.split_first()?;
    let child = match segment {
        PathSegment::Key(key) => value.get(key.as_str()),
        PathSegment::Index(index) => value.get(*index),
    }?;
    find_offset(child.get_ref(), remaining_segments).or(Some(child.span().start))
}
