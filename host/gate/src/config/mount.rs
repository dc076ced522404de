//! The configuration of a mount: the tools that require a review, and the layout of their cards.

use super::{Config, ConfigError, ConfigProblem};
use crate::profile::Profile;
use hitl_protocol::{Layout, ModifyMode, Render, TimeoutAction};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use std::num::{NonZeroU64, NonZeroUsize};

const DEFAULT_RESOLVE_TIMEOUT_MS: u64 = 5000;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Mount {
    /// A tool name, in which `*` matches any characters, or a list of such names.
    pub tool: Option<Matcher>,
    /// An alias of `tool`, which takes precedence over it.
    pub matcher: Option<Matcher>,
    pub title: Option<String>,
    pub layout: Layout,
    pub labels: Vec<String>,
    pub buttons: ButtonLabels,
    /// The only arguments that are sent to reviewers, in this order.
    #[schemars(with = "Option<Vec<ShorthandOrFull<String, FieldSpec>>>")]
    pub fields: Option<Vec<FieldSpec>>,
    pub diff: Option<DiffSpec>,
    #[schemars(with = "Option<ShorthandOrFull<bool, CountdownSpec>>")]
    pub countdown: Option<CountdownSpec>,
    pub reject: RejectSpec,
    pub modify: ModifySpec,
    /// The handling of a call while no review page is connected.
    pub when_unavailable: Option<WhenUnavailable>,
    pub enabled: Option<OrJs<bool>>,
    /// A longer value is truncated until the reviewer expands it.
    pub max_field_chars: Option<NonZeroUsize>,
    /// The timeout for computing a value.
    pub resolve_timeout_ms: Option<NonZeroU64>,
}

/// Describes a property that accepts either a shorthand or the full form.
#[derive(JsonSchema)]
#[schemars(untagged, inline)]
#[expect(dead_code, reason = "it only describes the schema")]
enum ShorthandOrFull<Short, Full> {
    Short(Short),
    Full(Full),
}

/// Identifies a function or RegExp in the JavaScript runtime. Equal handles refer to the same object.
pub type JsHandle = u32;

/// Replaces a function or RegExp in the JSON, as in `{"$js": 3, "description": "/^mcp_/i"}`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JsReference {
    #[serde(rename = "$js")]
    pub handle: JsHandle,
    pub description: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "the value has the wrong type")]
#[schemars(inline)]
pub enum OrJs<T> {
    Plain(T),
    #[schemars(skip)]
    Js(JsReference),
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a tool name or a list of them")]
pub enum Matcher {
    Name(String),
    Any(Vec<Matcher>),
    #[schemars(skip)]
    Js(JsReference),
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table of button labels")]
pub struct ButtonLabels {
    pub approve: Option<String>,
    pub modify: Option<String>,
    pub reject: Option<String>,
}

/// A field of the card. A string is shorthand for `{param: name}`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an argument's name, or a table with `param`")]
pub struct FieldSpec {
    #[serde(deserialize_with = "deserialize_non_empty")]
    pub param: String,
    pub title: Option<String>,
    pub description: Option<String>,
    pub render: Option<Render>,
    pub editable: Option<bool>,
    #[serde(default)]
    pub labels: Vec<String>,
    pub diff: Option<DiffSpec>,
    /// The text to show instead of the argument.
    pub value: Option<OrJs<String>>,
}

/// `before`, `after` and `path` name arguments.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `before` and `after`")]
pub struct DiffSpec {
    pub before: OrJs<String>,
    pub after: OrJs<String>,
    pub path: Option<OrJs<String>>,
    pub title: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize, serde::Serialize, JsonSchema)]
#[serde(
    rename_all = "camelCase",
    deny_unknown_fields,
    expecting = "a table with `seconds`, or false"
)]
pub struct CountdownSpec {
    pub seconds: NonZeroU64,
    #[serde(default)]
    pub action: TimeoutAction,
    /// Pause the countdown while the reviewer types.
    #[serde(default = "default_true")]
    pub freeze_on_interact: bool,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields, expecting = "a table")]
pub struct RejectSpec {
    /// Show a reason box.
    pub feedback: bool,
    pub feedback_prompt: Option<String>,
    pub require_feedback: bool,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table with `mode`")]
pub struct ModifySpec {
    pub mode: MountMode,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum MountMode {
    #[default]
    ReviseRequest,
    AllowAndInform,
}

impl From<MountMode> for ModifyMode {
    fn from(mode: MountMode) -> Self {
        match mode {
            MountMode::ReviseRequest => Self::ReviseRequest,
            MountMode::AllowAndInform => Self::AllowAndInform,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, serde::Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum WhenUnavailable {
    Reject,
    Wait,
}

fn default_true() -> bool {
    true
}

fn deserialize_non_empty<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<String, D::Error> {
    let name = String::deserialize(deserializer)?;
    if name.is_empty() { Err(serde::de::Error::custom("`param` is empty")) } else { Ok(name) }
}

impl Matcher {
    /// Returns `None` if `value` is not a matcher, or contains an empty name or list.
    pub fn parse(value: Value) -> Option<Self> {
        Self::deserialize(value).ok().filter(Self::is_valid)
    }

    fn is_valid(&self) -> bool {
        match self {
            Self::Name(name) => !name.is_empty(),
            Self::Any(matchers) => !matchers.is_empty() && matchers.iter().all(Self::is_valid),
            Self::Js(_) => true,
        }
    }

    pub fn format_description(&self) -> String {
        match self {
            Self::Name(name) => name.clone(),
            Self::Any(matchers) => {
                matchers.iter().map(Self::format_description).collect::<Vec<_>>().join(", ")
            }
            Self::Js(reference) => reference.description.clone(),
        }
    }

    pub(crate) fn list_js_references(&self) -> Vec<&JsReference> {
        match self {
            Self::Name(_) => Vec::new(),
            Self::Any(matchers) => matchers.iter().flat_map(Self::list_js_references).collect(),
            Self::Js(reference) => vec![reference],
        }
    }
}

impl<T> OrJs<T> {
    fn get_handle(&self) -> Option<JsHandle> {
        match self {
            Self::Plain(_) => None,
            Self::Js(reference) => Some(reference.handle),
        }
    }
}

impl Mount {
    /// Parses one `protect` entry as [`Config::parse`] does. The problems' paths are relative to `entry`.
    pub fn parse(entry: Value, profile: Profile) -> (Option<Self>, Vec<ConfigProblem>) {
        let (mut config, mut problems) = Config::parse(json!({ "protect": [entry] }), profile);
        for problem in &mut problems {
            problem.path = problem.path.split_off(2.min(problem.path.len()));
        }
        (config.protect.pop(), problems)
    }

    pub(super) fn expand_shorthands(entry: &mut Value) {
        if let Some(countdown) = entry.get_mut("countdown").filter(|value| **value == false) {
            *countdown = Value::Null;
        }
        let fields = entry.get_mut("fields").and_then(Value::as_array_mut);
        for field in fields.into_iter().flatten().filter(|field| field.is_string()) {
            *field = json!({ "param": field.take() });
        }
    }

    pub(super) fn validate(&self, profile: Profile) -> Result<(), ConfigError> {
        let matcher = self.get_matcher().filter(|matcher| matcher.is_valid());
        let matcher = matcher.ok_or(ConfigError::MissingTool)?;
        let needs_javascript = !matcher.list_js_references().is_empty()
            || self.enabled.as_ref().is_some_and(|enabled| enabled.get_handle().is_some())
            || !self.list_computed_handles().is_empty();
        if needs_javascript && profile == Profile::Standalone {
            return Err(ConfigError::RequiresDsh);
        }
        Ok(())
    }

    pub fn get_matcher(&self) -> Option<&Matcher> {
        self.matcher.as_ref().or(self.tool.as_ref())
    }

    /// Returns the handles of the functions whose results the request's fields need.
    pub fn list_computed_handles(&self) -> Vec<JsHandle> {
        let specs = self.fields.iter().flatten();
        let diffs = specs.clone().filter_map(|spec| spec.diff.as_ref()).chain(&self.diff);
        let diff_values =
            diffs.flat_map(|diff| [&diff.before, &diff.after].into_iter().chain(&diff.path));
        specs
            .filter_map(|spec| spec.value.as_ref())
            .chain(diff_values)
            .filter_map(OrJs::get_handle)
            .collect()
    }

    pub fn get_resolve_timeout_ms(&self) -> u64 {
        self.resolve_timeout_ms.map_or(DEFAULT_RESOLVE_TIMEOUT_MS, NonZeroU64::get)
    }

    pub fn get_when_unavailable(&self, profile: Profile) -> WhenUnavailable {
        self.when_unavailable.unwrap_or(match profile {
            Profile::Dsh => WhenUnavailable::Reject,
            Profile::Standalone => WhenUnavailable::Wait,
        })
    }

    /// Returns whether a call can wait with no page and no timeout. DSH warns about this, because
    /// nothing else there indicates a pending call.
    pub fn can_wait_indefinitely(&self) -> bool {
        self.when_unavailable == Some(WhenUnavailable::Wait) && self.countdown.is_none()
    }

    pub(crate) fn has_reason_box(&self) -> bool {
        self.reject.feedback || self.reject.require_feedback
    }
}
