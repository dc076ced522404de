//! Parses a shell command line into its simple commands and redirections.

mod guard;
mod walk;

use hitl_protocol::UnparsedReason;
use std::panic::catch_unwind;

#[derive(Debug, Default)]
pub(crate) struct CommandLine {
    /// In source order, including the commands inside substitutions.
    pub commands: Vec<SimpleCommand>,
    /// The targets of output redirections.
    pub output_files: Vec<Word>,
    /// The targets of input redirections.
    pub input_files: Vec<Word>,
    /// True if the line has a substitution, an assignment, a compound command or similar syntax, so
    /// that it may have effects beyond `commands` and `output_files`.
    pub has_complex_syntax: bool,
    pub unparsed_reason: Option<UnparsedReason>,
}

#[derive(Debug)]
pub(crate) struct SimpleCommand {
    /// The program name and its arguments. It is never empty.
    pub words: Vec<Word>,
}

#[derive(Clone, Debug)]
pub(crate) struct Word {
    /// The word's source text.
    pub source: String,
    /// `source` with quotes removed and expansions left unevaluated.
    pub value: String,
    pub expansion: Expansion,
}

/// The ways in which the expanded word may differ from its `value`, in increasing order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Expansion {
    None,
    /// A leading `~`.
    Home,
    /// A glob or a brace expansion, which yields any number of words with the same literal prefix.
    Pattern,
    /// A variable or a substitution, which can yield any text.
    Unknown,
}

impl CommandLine {
    pub fn parse(text: &str, shell: &str) -> Self {
        // `check_parseable` rejects the inputs that are known to panic. Any other panic is caught here.
        let parse_line =
            |()| catch_unwind(|| walk::parse_line(text)).unwrap_or(Err(UnparsedReason::TooComplex));
        let result = guard::check_parseable(text, shell).and_then(parse_line);
        result.unwrap_or_else(|reason| Self { unparsed_reason: Some(reason), ..Self::default() })
    }

    /// Returns whether the line's only effect is to run `commands`.
    pub fn is_plain(&self) -> bool {
        self.unparsed_reason.is_none() && !self.has_complex_syntax && self.output_files.is_empty()
    }
}

impl SimpleCommand {
    /// Returns the source text of the words, separated by single spaces.
    pub fn format_source(&self) -> String {
        self.words.iter().map(|word| word.source.as_str()).collect::<Vec<_>>().join(" ")
    }
}

impl Word {
    pub fn is_literal(&self) -> bool {
        self.expansion == Expansion::None
    }

    /// Returns whether `self` and `other` expand to the same arguments.
    pub fn is_equivalent(&self, other: &Self) -> bool {
        match self.is_literal() && other.is_literal() {
            true => self.value == other.value,
            false => self.source == other.source,
        }
    }
}
