//! Recognizes a shell command that consists only of `[cd DIRECTORY &&] apply_patch <<'EOF' … EOF`.
//!
//! Codex applies such a patch itself, and then calls the hook a second time. The first call is the
//! one that is reviewed, so that the review does not depend on the second call being made.

pub struct ShellPatch<'a> {
    first_line: &'a str,
    delimiter: &'a str,
    pub directory: Option<&'a str>,
    pub patch: &'a str,
}

impl<'a> ShellPatch<'a> {
    pub fn parse(command_line: &'a str) -> Option<Self> {
        let (first_line, rest) = command_line.split_once('\n')?;
        let (directory, command) = match first_line.strip_prefix("cd ") {
            Some(command_list) => {
                let (directory, command) = command_list.split_once(" && ")?;
                (Some(parse_literal_directory(directory)?), command)
            }
            None => (None, first_line),
        };
        let delimiter = strip_quotes(command.strip_prefix("apply_patch <<")?.trim_matches(' '))?;
        let patch = rest.trim_end_matches('\n').strip_suffix(delimiter)?.strip_suffix('\n')?;
        let is_one_heredoc = is_word(delimiter, "_") && patch.lines().all(|line| line != delimiter);
        is_one_heredoc.then_some(Self { first_line, delimiter, directory, patch })
    }

    /// Returns the command with `patch` as its body. Every line of a rewritten patch has a prefix,
    /// so none can equal `delimiter`.
    pub fn format_command(&self, patch: &str) -> String {
        format!("{}\n{patch}\n{}", self.first_line, self.delimiter)
    }
}

/// Returns the directory that `word` names, if all shells agree on it. `..` is rejected, because it
/// is ambiguous after a symbolic link.
fn parse_literal_directory(word: &str) -> Option<&str> {
    let (directory, allowed_symbols) =
        strip_quotes(word).map_or((word, "/._-@"), |text| (text, "/._-@ "));
    let is_unambiguous =
        !directory.starts_with('-') && directory.split('/').all(|name| name != "..");
    (is_unambiguous && is_word(directory, allowed_symbols)).then_some(directory)
}

fn strip_quotes(word: &str) -> Option<&str> {
    ['\'', '"'].iter().find_map(|quote| word.strip_prefix(*quote)?.strip_suffix(*quote))
}

fn is_word(text: &str, allowed_symbols: &str) -> bool {
    let is_allowed =
        |character: char| character.is_alphanumeric() || allowed_symbols.contains(character);
    !text.is_empty() && text.chars().all(is_allowed)
}
