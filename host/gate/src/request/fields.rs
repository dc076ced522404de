//! Converts a call's arguments to fields, as its mount specifies.

use crate::arguments::{Arguments, format_indented};
use crate::config::{DiffSpec, FieldSpec, JsHandle, Mount, OrJs};
use crate::message::truncate_utf16;
use hitl_protocol::{Call, Diff, Field, Render};
use std::{
    collections::{HashMap, HashSet},
    num::NonZeroUsize,
};

const DEFAULT_MAX_FIELD_CHARS: usize = 20_000;
/// A call with more arguments is shown as one JSON field, to bound the page's rendering time.
const MAX_FIELDS: usize = 500;

/// The result of each of a mount's JavaScript functions for one call.
pub type ComputedValues = HashMap<JsHandle, Result<String, ComputeError>>;

/// Its message completes the text of the field whose value could not be computed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ComputeError {
    #[error("it was not run")]
    NotRun,
    #[error("it took longer than {timeout_ms} ms")]
    Timeout { timeout_ms: u64 },
    /// The function threw an exception with `message`.
    #[error("{message}")]
    Failed { message: String },
}

pub(super) struct FieldBuilder<'a> {
    pub call: &'a Call,
    pub arguments: &'a Arguments<'a>,
    pub mount: &'a Mount,
    pub computed_values: &'a ComputedValues,
    /// True if edits replace arguments, in which case only a field that shows an actual argument is editable.
    pub runs_edits: bool,
}

pub(super) fn filter_labels(labels: &[String]) -> Vec<String> {
    labels.iter().filter(|label| !label.is_empty()).cloned().collect()
}

impl FieldBuilder<'_> {
    fn get_field_specs(&self) -> Option<&[FieldSpec]> {
        self.mount.fields.as_deref().filter(|specs| !specs.is_empty())
    }

    fn get_diff_spec<'a>(&'a self, spec: &'a FieldSpec) -> Option<&'a DiffSpec> {
        match spec.render {
            None => spec.diff.as_ref(),
            Some(Render::Diff) => spec.diff.as_ref().or(self.mount.diff.as_ref()),
            Some(_) => None,
        }
    }

    /// Returns the names of the arguments that no field shows.
    pub fn list_hidden_arguments(&self) -> HashSet<&str> {
        let Some(specs) = self.get_field_specs() else { return HashSet::new() };
        let shows_argument = |spec: &FieldSpec, name: &str| match self.get_diff_spec(spec) {
            Some(diff_spec) => [&diff_spec.before, &diff_spec.after]
                .into_iter()
                .chain(&diff_spec.path)
                .any(|value_spec| get_param_name(value_spec) == Some(name)),
            None => {
                spec.param == name && spec.render != Some(Render::Hidden) && spec.value.is_none()
            }
        };
        self.arguments
            .iter_names()
            .filter(|name| !specs.iter().any(|spec| shows_argument(spec, name)))
            .collect()
    }

    /// Builds the fields, except those of `previewed_params`, which the preview shows.
    pub fn build_fields(&self, previewed_params: &[String]) -> Vec<Field> {
        let is_previewed = |name: &str| previewed_params.iter().any(|param| param == name);
        let lacks_preview =
            |diff_spec: &DiffSpec| !get_param_name(&diff_spec.after).is_some_and(is_previewed);
        if let Some(specs) = self.get_field_specs() {
            let specs = specs.iter().filter(|spec| {
                self.get_diff_spec(spec)
                    .map_or(spec.value.is_some() || !is_previewed(&spec.param), lacks_preview)
            });
            return specs.map(|spec| self.build_field(spec)).collect();
        }

        let is_present = |value_spec| {
            get_param_name(value_spec).is_none_or(|name| self.arguments.contains(name))
        };
        let diff_spec = self.mount.diff.as_ref();
        let diff_spec = diff_spec.filter(|diff_spec| {
            (is_present(&diff_spec.before) || is_present(&diff_spec.after))
                && lacks_preview(diff_spec)
        });
        let is_in_diff = |name| {
            diff_spec.is_some_and(|diff_spec| {
                [&diff_spec.before, &diff_spec.after].map(get_param_name).contains(&Some(name))
            })
        };
        let mut fields = match self.arguments.iter_names().count() {
            _ if self.mount.fields.is_some() => return vec![self.build_arguments_field()],
            0 if diff_spec.is_some() && self.call.arguments.get().starts_with('{') => Vec::new(),
            1..=MAX_FIELDS => (self.arguments.iter_names())
                .filter(|name| !is_previewed(name) && !is_in_diff(name))
                .map(|name| {
                    self.build_field(&FieldSpec { param: name.into(), ..FieldSpec::default() })
                })
                .collect(),
            _ => vec![self.build_arguments_field()],
        };
        fields.extend(diff_spec.map(|diff_spec| {
            let [old_text, new_text] = [&diff_spec.before, &diff_spec.after]
                .map(|value_spec| get_param_name(value_spec).unwrap_or("computed"));
            self.build_field(&FieldSpec {
                param: format!("{old_text}→{new_text}"),
                title: Some(diff_spec.title.clone().unwrap_or_else(|| "diff".into())),
                render: Some(Render::Diff),
                ..FieldSpec::default()
            })
        }));
        fields
    }

    fn build_arguments_field(&self) -> Field {
        self.build_read_only_field(
            "(arguments)",
            Render::Json,
            format_indented(&self.call.arguments),
        )
    }

    /// Builds a field that does not correspond to a single argument.
    pub fn build_read_only_field(&self, name: &str, render: Render, text: String) -> Field {
        self.fill_field(
            Field { param: name.into(), title: name.into(), render, ..Field::default() },
            text,
        )
    }

    fn build_field(&self, spec: &FieldSpec) -> Field {
        let get_schema_text = |key: &str| {
            let text = self.call.schema.as_ref()?.get("properties")?.get(&spec.param)?.get(key)?;
            text.as_str().map(str::to_owned)
        };
        let diff_spec = self.get_diff_spec(spec);
        let field = Field {
            param: spec.param.clone(),
            title: (spec.title.clone().or_else(|| diff_spec?.title.clone()))
                .or_else(|| get_schema_text("title"))
                .unwrap_or_else(|| spec.param.clone()),
            description: spec.description.clone().or_else(|| get_schema_text("description")),
            labels: filter_labels(&spec.labels),
            ..Field::default()
        };
        let build_error_field = |field, error| {
            let text = format!("This value could not be computed: {error}");
            self.fill_field(Field { render: Render::Text, ..field }, text)
        };
        if let Some(diff_spec) = diff_spec {
            return match self.build_diff(diff_spec) {
                Ok(diff) => Field { render: Render::Diff, diff: Some(diff), ..field },
                Err(error) => build_error_field(field, error),
            };
        }
        let text = match &spec.value {
            _ if spec.render == Some(Render::Hidden) => String::new(),
            Some(OrJs::Plain(text)) => text.clone(),
            Some(function) => match self.resolve_value(function) {
                Ok(text) => text,
                Err(error) => return build_error_field(field, error),
            },
            None => {
                self.arguments.format_value(&spec.param).unwrap_or_else(|| "(undefined)".into())
            }
        };
        let is_argument = spec.value.is_none() && self.arguments.contains(&spec.param);
        let is_editable = matches!(spec.render, None | Some(Render::Markdown | Render::Text))
            && spec.editable != Some(false)
            && (is_argument || !self.runs_edits);
        let render = match spec.render {
            // A `diff` field with no `DiffSpec` shows its argument as text.
            Some(Render::Diff) => Render::Text,
            render => render.unwrap_or_default(),
        };
        self.fill_field(
            Field { render, editable: is_editable, literal: spec.render.is_none(), ..field },
            text,
        )
    }

    fn fill_field(&self, field: Field, text: String) -> Field {
        let max_chars =
            self.mount.max_field_chars.map_or(DEFAULT_MAX_FIELD_CHARS, NonZeroUsize::get);
        match truncate_utf16(&text, max_chars) {
            Some(truncated_text) => Field {
                value: Some(truncated_text),
                full_value: Some(text),
                truncated: Some(true),
                editable: false,
                ..field
            },
            None => Field { value: Some(text), truncated: Some(false), ..field },
        }
    }

    fn resolve_value(&self, value_spec: &OrJs<String>) -> Result<String, ComputeError> {
        match value_spec {
            OrJs::Plain(name) => Ok(self.arguments.format_value(name).unwrap_or_default()),
            OrJs::Js(function) => self
                .computed_values
                .get(&function.handle)
                .cloned()
                .unwrap_or(Err(ComputeError::NotRun)),
        }
    }

    fn build_diff(&self, diff_spec: &DiffSpec) -> Result<Diff, ComputeError> {
        let is_computed = get_param_name(&diff_spec.before).is_none()
            || get_param_name(&diff_spec.after).is_none();
        let path = match &diff_spec.path {
            Some(OrJs::Plain(text)) if is_computed && !self.arguments.contains(text) => {
                Some(text.clone())
            }
            Some(path) => Some(self.resolve_value(path)?).filter(|path| !path.is_empty()),
            None => None,
        };
        Ok(Diff {
            path,
            old_text: self.resolve_value(&diff_spec.before)?,
            new_text: self.resolve_value(&diff_spec.after)?,
        })
    }
}

fn get_param_name(value_spec: &OrJs<String>) -> Option<&str> {
    match value_spec {
        OrJs::Plain(name) => Some(name),
        OrJs::Js(_) => None,
    }
}
