//! A call in the form that a reviewer sees.

use crate::{
    CallId, Diff, EpochMillis, Field, RequestBody, RequestId, RequestKind, Rule, SessionId,
    is_default,
};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::borrow::Cow;

// With `remote = "Self"`, the derives generate inherent functions, which the trait implementations below call.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", rename_all = "camelCase")]
#[schemars(rename = "Request")]
pub struct Request {
    pub id: RequestId,
    #[serde(default)]
    pub session_id: SessionId,
    pub tool_name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call_id: Option<CallId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(default)]
    pub layout: Layout,
    #[serde(default)]
    pub labels: Vec<String>,
    pub fields: Vec<Field>,
    #[serde(default)]
    pub buttons: Buttons,
    pub countdown: Option<Countdown>,
    #[serde(default)]
    pub created_at: EpochMillis,
    /// The effect of a `modify` decision.
    #[serde(default)]
    pub modify: ModifyMode,
    /// The number of arguments that the mount hides from the card.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "hiddenArguments")]
    pub hidden_argument_count: usize,
    /// The name that the agent reports.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// The session's working directory, which is the `project` of a rule created from this request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    /// An approved request that went stale before it ran, or a pending plan that this one
    /// supersedes. This request takes over its draft and its position in the queue.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaces: Option<RequestId>,
    #[serde(flatten)]
    pub body: RequestBody,
    /// The narrowest rules that would allow this call, with no scope yet.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suggested_rules: Vec<Rule>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    #[default]
    Stacked,
    Split,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ModifyMode {
    /// The call is refused, and `message` instructs the agent to resubmit it with the edits.
    #[default]
    ReviseRequest,
    /// The call runs with its original arguments, and the verdict's `message` lists the edits.
    AllowAndInform,
    /// The edited call runs. Only for clients that can rewrite arguments.
    RunEdited,
}

/// Labels that replace the built-in ones, and the settings of the reason box.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Buttons {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approve: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub modify: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reject: Option<String>,
    #[serde(default)]
    pub feedback: Feedback,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Feedback {
    #[serde(default)]
    pub enabled: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt: Option<String>,
    #[serde(default)]
    pub required: bool,
}

/// A countdown as of the moment its frame was sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Countdown {
    pub remaining_ms: u64,
    pub action: TimeoutAction,
    pub freeze_on_interact: bool,
    pub held: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum TimeoutAction {
    Approve,
    #[default]
    Reject,
    Notify,
}

/// The part of a request that a list shows. A page fetches the whole request with `open`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub id: RequestId,
    pub session_id: SessionId,
    pub tool_name: String,
    pub kind: RequestKind,
    /// The start of the command, the paths or the first argument.
    pub headline: String,
    pub countdown: Option<Countdown>,
    pub created_at: EpochMillis,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// The name of the session's working directory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    /// See [`Request::replaces`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaces: Option<RequestId>,
}

const MAX_HEADLINE_CHARS: usize = 160;

impl Serialize for Request {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Request {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut request = Self::deserialize(deserializer)?;
        // The wire format has no property for an edit, which is a request whose fields preview files.
        if request.body == RequestBody::Call
            && request.fields.iter().any(|field| field.file.is_some())
        {
            request.body = RequestBody::Edit;
        }
        Ok(request)
    }
}

impl Request {
    pub fn find_field(&self, param: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.param == param)
    }

    /// Returns the preview of the file at `path`, which may be either path of a rename.
    pub fn find_file_preview(&self, path: &str) -> Option<&Diff> {
        let has_preview =
            |field: &&Field| field.file.as_ref().is_some_and(|file| file.no_preview.is_none());
        self.fields.iter().filter(has_preview).find_map(|field| {
            let diff = field.diff.as_ref()?;
            [diff.path.as_deref(), field.get_rename_source()].contains(&Some(path)).then_some(diff)
        })
    }

    /// Returns the source path of the file that is renamed to `destination`, if there is one.
    pub fn find_rename_source(&self, destination: &str) -> Option<&str> {
        self.fields.iter().find_map(|field| {
            field.get_rename_source().filter(|_| field.get_diff_path() == Some(destination))
        })
    }

    /// Returns a summary with an unmasked headline, which only the card may show.
    pub fn build_unmasked_summary(&self) -> Summary {
        self.build_summary(&self.find_headline_source().1)
    }

    /// Returns a summary whose headline is the start of `headline_source`.
    pub fn build_summary(&self, headline_source: &str) -> Summary {
        let headline = match headline_source.char_indices().nth(MAX_HEADLINE_CHARS) {
            Some((end, _)) => format!("{}…", &headline_source[..end]),
            None => headline_source.to_owned(),
        };
        Summary {
            id: self.id.clone(),
            session_id: self.session_id.clone(),
            tool_name: self.tool_name.clone(),
            kind: self.body.get_kind(),
            headline,
            countdown: self.countdown,
            created_at: self.created_at,
            agent: self.agent.clone(),
            project: self.get_project_name().map(str::to_owned),
            replaces: self.replaces.clone(),
        }
    }

    /// Returns the last component of `cwd`, which may be a Windows or a Unix path.
    pub fn get_project_name(&self) -> Option<&str> {
        self.cwd.as_deref()?.rsplit(['/', '\\']).find(|name| !name.is_empty())
    }

    /// Returns the text that the headline is taken from: the plan's title, the command, the paths or
    /// the first argument. The first item is the argument's name in the last case, and otherwise empty.
    pub fn find_headline_source(&self) -> (&str, Cow<'_, str>) {
        let subject = match &self.body {
            RequestBody::Plan(plan) => Some(plan.title.as_str().into()),
            RequestBody::Command(command) => {
                self.find_field(&command.param).and_then(Field::get_text).map(Cow::from)
            }
            RequestBody::Call | RequestBody::Edit => None,
        };
        let subject = subject.or_else(|| self.join_paths().map(Cow::from));
        let mut arguments = self.fields.iter().filter_map(|field| {
            Some((field.param.as_str(), field.get_text().filter(|text| !text.is_empty())?.into()))
        });
        subject.map(|subject| ("", subject)).or_else(|| arguments.next()).unwrap_or_default()
    }

    /// Returns the comma-separated paths of the diff fields, or `None` if there are none.
    fn join_paths(&self) -> Option<String> {
        let paths = self.fields.iter().filter_map(|field| match field.get_rename_source() {
            Some(_) => Some(field.title.as_str()),
            None => field.get_diff_path(),
        });
        let joined_paths = paths.take(MAX_HEADLINE_CHARS).collect::<Vec<_>>().join(", ");
        (!joined_paths.is_empty()).then_some(joined_paths)
    }
}
