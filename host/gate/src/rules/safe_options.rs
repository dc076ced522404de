//! Lists the read-only commands, and the options with which they remain read-only.

use crate::shell::{CommandLine, Expansion, Word};
use hitl_protocol::Command;

/// The options that neither write a file nor run a program.
struct SafeOptions {
    /// Single-letter flags, which may be combined in one word.
    flags: &'static str,
    /// Single-letter options that take the rest of the word as their value.
    value_flags: &'static str,
    /// Space-separated long options. Each may be followed by `=value`.
    long_options: &'static str,
}

const GIT_HISTORY_OPTIONS: SafeOptions = SafeOptions {
    flags: "psuwbzRiEFPmcgW",
    value_flags: "nUSGLMC",
    long_options: "--abbrev --abbrev-commit --after --all --all-match --ancestry-path --author --before --branches \
           --cached --check --cherry-pick --color --color-moved --color-words --committer \
           --compact-summary --date --date-order --decorate --diff-filter --dirstat --exit-code \
           --find-copies --find-renames --first-parent --follow --format --full-history --function-context \
           --graph --grep --histogram --ignore-all-space --ignore-blank-lines --ignore-space-change \
           --invert-grep --left-right --max-count --merge-base --merges --minimal --name-only \
           --name-status --no-abbrev-commit --no-color --no-decorate --no-ext-diff --no-index \
           --no-merges --no-patch --no-prefix --no-renames --not --numstat --oneline --parents --patch \
           --patience --pretty --quiet --raw --regexp-ignore-case --relative --relative-date --remotes \
           --reverse --shortstat --simplify-by-decoration --since --skip --source --staged --stat \
           --summary --tags --topo-order --unified --until --word-diff",
};

const GIT_BLAME_OPTIONS: SafeOptions = SafeOptions {
    flags: "bceflnpstw",
    value_flags: "CLM",
    long_options: "--abbrev --date --first-parent --ignore-rev --line-porcelain --porcelain --reverse --root \
           --show-email --show-name --show-number --since",
};

const FIND_OPTIONS: SafeOptions = SafeOptions {
    flags: "",
    value_flags: "",
    long_options: "-H -L -P -a -amin -and -atime -cmin -ctime -depth -empty -executable -false -group -iname \
           -ipath -iregex -links -ls -maxdepth -mindepth -mmin -mtime -name -newer -newermt -not -o -or \
           -path -perm -print -print0 -printf -prune -quit -readable -regex -regextype -size -true \
           -type -user -wholename -writable -xdev",
};

const RIPGREP_OPTIONS: SafeOptions = SafeOptions {
    flags: "FHILNPSUabchilnopqsuvwx.",
    value_flags: "ABCEMTdefgjmrt",
    long_options: "--after-context --before-context --case-sensitive --color --column --context --count \
           --count-matches --files --files-with-matches --files-without-match --fixed-strings --follow \
           --glob --heading --hidden --iglob --ignore-case --invert-match --json --line-number \
           --max-columns --max-count --max-depth --max-filesize --multiline --no-filename --no-heading \
           --no-ignore --no-line-number --no-messages --only-matching --pcre2 --quiet --regexp \
           --smart-case --sort --stats --type --type-not --vimgrep --with-filename --word-regexp",
};

const SORT_OPTIONS: SafeOptions = SafeOptions {
    flags: "MRVbcdfghinrsuz",
    value_flags: "kt",
    long_options: "--human-numeric-sort --ignore-case --key --numeric-sort --reverse --unique --version-sort",
};

/// The options are `None` if every option of the command is safe.
const READ_ONLY_COMMANDS: &[(&str, Option<SafeOptions>)] = &[
    ("basename", None),
    ("cat", None),
    ("cut", None),
    ("diff", None),
    ("dirname", None),
    ("du", None),
    ("echo", None),
    ("find", Some(FIND_OPTIONS)),
    ("git blame", Some(GIT_BLAME_OPTIONS)),
    ("git diff", Some(GIT_HISTORY_OPTIONS)),
    ("git log", Some(GIT_HISTORY_OPTIONS)),
    ("git ls-files", None),
    ("git rev-parse", None),
    ("git show", Some(GIT_HISTORY_OPTIONS)),
    ("git status", None),
    ("grep", None),
    ("head", None),
    ("ls", None),
    ("nl", None),
    ("pwd", None),
    ("realpath", None),
    ("rg", Some(RIPGREP_OPTIONS)),
    ("sort", Some(SORT_OPTIONS)),
    ("stat", None),
    ("tail", None),
    ("tr", None),
    ("wc", None),
    ("which", None),
];

pub fn list_read_only_commands() -> impl Iterator<Item = &'static str> {
    READ_ONLY_COMMANDS.iter().map(|(name, _)| *name)
}

/// Returns whether any command in `line` is one of [`list_read_only_commands`].
pub fn has_read_only_command(Command { line, shell, .. }: &Command) -> bool {
    CommandLine::parse(line, shell)
        .commands
        .iter()
        .any(|command| find_read_only_command(&command.words).is_some())
}

fn find_read_only_command(words: &[Word]) -> Option<&'static (&'static str, Option<SafeOptions>)> {
    READ_ONLY_COMMANDS.iter().find(|(name, _)| {
        let mut words = words.iter();
        name.split(' ')
            .all(|part| words.next().is_some_and(|word| word.is_literal() && word.value == part))
    })
}

/// Returns whether an allow rule for the first `prefix_word_count` words also covers the remaining
/// words. Always true for a command that is not in `READ_ONLY_COMMANDS`.
pub(super) fn are_options_safe(words: &[Word], prefix_word_count: usize) -> bool {
    match find_read_only_command(words) {
        Some((_, Some(options))) => {
            words[prefix_word_count..].iter().all(|word| options.allows_word(word))
        }
        _ => true,
    }
}

/// Returns the command's name in `READ_ONLY_COMMANDS`, if it uses only safe options.
pub(super) fn find_safe_prefix(words: &[Word]) -> Option<&'static str> {
    find_read_only_command(words).map(|(name, _)| *name).filter(|_| are_options_safe(words, 0))
}

impl SafeOptions {
    fn allows_word(&self, word: &Word) -> bool {
        let text = word.value.as_str();
        match word.expansion {
            Expansion::Unknown => return false,
            // A glob or a brace expansion could produce the dash or the option name.
            Expansion::Pattern => return !text.starts_with(['-', '*', '?', '[', '{']),
            Expansion::None | Expansion::Home => {}
        }
        let Some(letters) = text.strip_prefix('-') else { return true };
        let name = text.split('=').next().unwrap_or(text);
        let mut rest = letters
            .chars()
            .skip_while(|character| character.is_ascii_digit() || self.flags.contains(*character));
        text == "--"
            || self.long_options.split(' ').any(|option| option == name)
            || rest.next().is_none_or(|letter| self.value_flags.contains(letter))
    }
}
