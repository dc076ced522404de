//! The host's analysis of a shell command, as a card shows it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CommandReport {
    /// The name of the field that holds the command's text.
    pub param: String,
    /// The working directory. Absent if it is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    /// Every command in the line, substitutions included, in source order.
    #[serde(default)]
    pub commands: Vec<InnerCommand>,
    /// The targets of output redirections.
    #[serde(default)]
    pub writes: Vec<String>,
    /// True if the line starts a shell or an interpreter with no script, which executes its standard input.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    #[serde(rename = "runsItsInput")]
    pub executes_stdin: bool,
    /// The reason why the line was not parsed. If set, `commands` and `writes` are empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unparsed: Option<UnparsedReason>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct InnerCommand {
    pub text: String,
    /// True if a rule allows this simple command.
    pub covered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Unparsed")]
pub enum UnparsedReason {
    /// PowerShell, cmd or any other shell whose grammar is not bash's.
    OtherShell,
    TooLong,
    /// A here-document, an expansion or nesting that could hide a command from the parser.
    TooComplex,
    Syntax,
}
