//! Defines the set-up problems that the page shows.

use crate::node_runtime::log_warning;
use hitl_gate::config::{ConfigError, ConfigProblem};
use hitl_protocol::{ErrorDetail, Frame, Summary};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Debug, Serialize, Deserialize, Tsify, thiserror::Error)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum SetupProblem {
    /// `key` is a path such as `config.protect[1]`.
    #[error("Not in force: {key}: {error}")]
    #[serde(skip_deserializing)]
    SettingIgnored { key: String, error: ConfigError },
    #[error("cannot set up the slash commands: {message}")]
    SlashCommandsUnavailable { message: String },
    #[error("{plugin} is still installed, so you may be asked twice. {}", format_advice(plugin))]
    EditPluginInstalled { plugin: String },
    #[error(
        "{plugin} is still installed, so it handles plan reviews instead. {}",
        format_advice(plugin)
    )]
    PlanPluginInstalled { plugin: String },
}

fn format_advice(plugin: &str) -> String {
    format!("dsh-hitl-rs replaces it. Remove it: dsh plugin --profile web remove {plugin}")
}

/// Logs every problem, and returns those that may leave a call unprotected.
pub fn report_config_problems(problems: Vec<ConfigProblem>) -> Vec<SetupProblem> {
    let mut setup_problems = Vec::new();
    for problem in problems {
        let key = match problem.path.is_empty() {
            true => "config".into(),
            false => format!("config.{}", problem.format_path()),
        };
        log_warning(&format!("{key}: {}", problem.error));
        // A mount with an invalid option still requires approval.
        if problem.drops_entry || !key.starts_with("config.protect[") {
            setup_problems.push(SetupProblem::SettingIgnored { key, error: problem.error });
        }
    }
    setup_problems
}

pub fn encode_problems_frame<'a>(problems: impl Iterator<Item = &'a SetupProblem>) -> String {
    let (problems, details) =
        problems.map(|problem| (problem.to_string(), ErrorDetail::from_error(problem))).unzip();
    Frame::<Summary>::Problems { problems, details }.encode()
}

#[cfg(test)]
mod tests {
    use super::SetupProblem;
    use schemars::generate::SchemaSettings;
    use std::collections::{BTreeMap, BTreeSet};

    const TEMPLATES: &str = include_str!("../../../locale/errors/zh/dsh.json");
    const LOADER_TYPES: &str = include_str!("../../../frontend/loader/dsh/types.d.ts");

    type FieldsByKind = BTreeMap<String, BTreeSet<String>>;

    fn list_setup_problems() -> FieldsByKind {
        let generator = SchemaSettings::default().for_serialize().into_generator();
        let schema = generator.into_root_schema_for::<SetupProblem>().to_value();
        let variants = schema["oneOf"].as_array().unwrap().iter().map(|variant| {
            let properties = variant["properties"].as_object().unwrap();
            let fields = properties.keys().filter(|name| *name != "kind").cloned();
            (properties["kind"]["const"].as_str().unwrap().into(), fields.collect())
        });
        variants.collect()
    }

    /// Parses the loader's `ErrorDetail`, whose variants are lines such as `| { kind: 'a'; b: string }`.
    fn list_loader_errors() -> FieldsByKind {
        let lines = LOADER_TYPES.lines().filter_map(|line| line.strip_prefix("  | { kind: '"));
        let variants = lines.map(|line| {
            let (kind, properties) = line.split_once('\'').unwrap();
            let fields = properties.split("; ").filter_map(|property| property.split_once(':'));
            (kind.into(), fields.map(|(name, _)| name.into()).collect())
        });
        variants.collect()
    }

    #[test]
    fn every_localizable_error_has_a_template_whose_placeholders_are_its_fields() {
        let templates: BTreeMap<String, String> = serde_json::from_str(TEMPLATES).unwrap();
        let placeholders = templates.into_iter().map(|(kind, template)| {
            (kind, template.split(['{', '}']).skip(1).step_by(2).map(Into::into).collect())
        });
        let mut expected = list_setup_problems();
        expected.extend(list_loader_errors());
        assert_eq!(placeholders.collect::<FieldsByKind>(), expected);
    }
}
