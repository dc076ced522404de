//! Rules that allow, deny or ask about the calls that they match.

use crate::{EpochMillis, RuleId, SessionId, is_default};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;

/// A rule applies when every condition that it has is met.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Rule {
    pub action: RuleAction,
    /// A tool's name, in which `*` is any run of characters, or a list of those.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<ToolPatterns>,
    /// The first words of a command.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// True if `command` is the whole command, not only its first words.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exact: bool,
    /// A glob over resolved paths.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// Limits the rule to calls and files inside this directory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    /// Limits the rule to one session.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<SessionId>,
}

/// Ordered by increasing precedence.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum RuleAction {
    Allow,
    Ask,
    Deny,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a tool name or a list of them")]
#[schemars(rename = "Tools")]
pub enum ToolPatterns {
    One(String),
    Many(Vec<String>),
}

impl ToolPatterns {
    pub fn as_slice(&self) -> &[String] {
        match self {
            Self::One(pattern) => std::slice::from_ref(pattern),
            Self::Many(patterns) => patterns,
        }
    }
}

impl From<RuleAction> for Rule {
    fn from(action: RuleAction) -> Self {
        Self {
            action,
            tool: None,
            command: None,
            exact: false,
            path: None,
            project: None,
            session: None,
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.action {
            RuleAction::Allow => "allow",
            RuleAction::Ask => "ask",
            RuleAction::Deny => "deny",
        })?;
        let tools = self.tool.as_ref().map(|tools| tools.as_slice().join(", "));
        let conditions = [
            ("tool", tools.as_deref()),
            (if self.exact { "exact command" } else { "command" }, self.command.as_deref()),
            ("path", self.path.as_deref()),
            ("in project", self.project.as_deref()),
            ("in session", self.session.as_deref()),
        ];
        for (name, value) in conditions {
            if let Some(value) = value {
                write!(f, " {name} `{value}`")?;
            }
        }
        Ok(())
    }
}

/// An active rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListedRule {
    /// Absent for a rule from the configuration, which only the configuration can remove.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<RuleId>,
    pub rule: Rule,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<EpochMillis>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_used_at: Option<EpochMillis>,
}
