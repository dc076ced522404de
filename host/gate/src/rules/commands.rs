//! Matches a rule's `command` against the commands of a parsed line.

use super::{MatchCertainty, RuleError, safe_options};
use crate::shell::{CommandLine, Expansion, SimpleCommand, Word};

/// Bash evaluates these builtins' arguments as code or as variable names, even when quoted.
const EXACT_ONLY_BUILTINS: &[&str] = &[
    ".",
    "[",
    "alias",
    "bind",
    "builtin",
    "command",
    "compgen",
    "complete",
    "declare",
    "enable",
    "eval",
    "exec",
    "export",
    "fc",
    "getopts",
    "hash",
    "jobs",
    "let",
    "local",
    "mapfile",
    "print",
    "printf",
    "read",
    "readarray",
    "readonly",
    "set",
    "shopt",
    "source",
    "test",
    "trap",
    "typeset",
    "unset",
    "wait",
];

pub(super) struct CommandPattern {
    words: Vec<Word>,
    is_exact: bool,
}

impl CommandPattern {
    pub fn new(text: &str, is_exact: bool) -> Result<Self, RuleError> {
        let mut line = CommandLine::parse(text, "bash");
        match line.commands.pop() {
            Some(SimpleCommand { words }) if line.is_plain() && line.commands.is_empty() => {
                Ok(Self { words, is_exact })
            }
            _ => Err(RuleError::ComplexCommand { command: text.into() }),
        }
    }

    pub fn allows_command(&self, command: &SimpleCommand) -> bool {
        let Some((prefix_words, rest)) = command.words.split_at_checked(self.words.len()) else {
            return false;
        };
        let accepts_more_words =
            !self.is_exact && !EXACT_ONLY_BUILTINS.contains(&self.words[0].value.as_str());
        prefix_words.iter().zip(&self.words).all(|(word, expected)| word.is_equivalent(expected))
            && (rest.is_empty()
                || accepts_more_words
                    && safe_options::are_options_safe(&command.words, prefix_words.len()))
    }

    pub fn match_line(&self, line: &CommandLine) -> MatchCertainty {
        if line.unparsed_reason.is_some() {
            return MatchCertainty::Possible;
        }
        line.commands
            .iter()
            .map(|command| self.match_words(&command.words))
            .max()
            .unwrap_or(MatchCertainty::None)
    }

    fn match_words(&self, words: &[Word]) -> MatchCertainty {
        let iter_expected = || {
            self.words.iter().enumerate().map(|(index, word)| match index {
                0 => get_program_name(&word.value),
                _ => word.value.as_str(),
            })
        };
        let is_same_program = iter_expected().next() == Some(get_program_name(&words[0].value));
        let has_same_prefix = words.len() >= self.words.len()
            && iter_expected().zip(words).skip(1).all(|(expected, word)| expected == word.value);
        if is_same_program && has_same_prefix && (!self.is_exact || words.len() == self.words.len())
        {
            return MatchCertainty::Definite;
        }
        // `sudo rm`, `sh -c 'rm x'` and `git -C dir push` contain the rule's words, but not as a prefix.
        let mut tokens = words
            .iter()
            .flat_map(|word| word.value.split(is_separator).map(move |token| (token, word)));
        let has_subsequence = !(self.is_exact && is_same_program)
            && iter_expected().enumerate().all(|(index, expected)| {
                tokens.any(|(token, word)| {
                    token == expected
                        || get_program_name(token) == expected
                        || index > 0 && can_expand_to(word, expected)
                })
            });
        let has_dynamic_program = words[0].expansion > Expansion::Home && words[0].source != "[";
        if has_subsequence || has_dynamic_program {
            MatchCertainty::Possible
        } else {
            MatchCertainty::None
        }
    }
}

fn can_expand_to(word: &Word, expected: &str) -> bool {
    match word.expansion {
        Expansion::Unknown => true,
        Expansion::Pattern => word
            .value
            .split(['*', '?', '[', '{'])
            .next()
            .is_some_and(|prefix| expected.starts_with(prefix)),
        Expansion::None | Expansion::Home => false,
    }
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || ";&|()`'\"".contains(character)
}

pub(super) fn get_program_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
