//! Rejects input that makes the parser loop, panic, overflow its stack or miss a command.
//!
//! Quoting is deliberately ignored, because only the parser can determine what is quoted.

use hitl_protocol::UnparsedReason;

const MAX_LINE_BYTES: usize = 8192;
/// The parser's time doubles with each unclosed parenthesis or nested `case`.
const MAX_BACKTRACKING_TOKENS: usize = 6;
const MAX_NESTING_TOKENS: usize = 32;
/// A number with this many digits can overflow the parser's integers.
const MIN_OVERFLOW_DIGITS: usize = 10;

pub(super) fn check_parseable(text: &str, shell: &str) -> Result<(), UnparsedReason> {
    if !["bash", "sh", "dash", "zsh"].contains(&shell) {
        return Err(UnparsedReason::OtherShell);
    }
    if text.len() > MAX_LINE_BYTES {
        return Err(UnparsedReason::TooLong);
    }
    if is_unsafe_to_parse(text) || is_unsafe_to_parse(&text.replace("\\\n", "")) {
        return Err(UnparsedReason::TooComplex);
    }
    Ok(())
}

fn is_unsafe_to_parse(text: &str) -> bool {
    let text = strip_variable_braces(text);
    let count_substrings =
        |needles: &[&str]| needles.iter().map(|needle| text.matches(needle).count()).sum::<usize>();
    let count_keywords = |names: &[&str]| {
        text.split(|character: char| !character.is_ascii_alphanumeric())
            .filter(|word| names.contains(word))
            .count()
    };
    let case_count = count_keywords(&["case"]);
    text.chars().any(|character| character.is_control() && character != '\t' && character != '\n')
        || count_substrings(&["<<", "${", "$[", "$(("]) > 0
        || has_overflowing_number(&text)
        || case_count > 1
        || case_count + count_substrings(&["("]) > MAX_BACKTRACKING_TOKENS
        || count_substrings(&["{", "[", "!"])
            + count_keywords(&["if", "for", "while", "until", "coproc"])
            > MAX_NESTING_TOKENS
}

/// Replaces each `${NAME}` with `$NAME`.
fn strip_variable_braces(text: &str) -> String {
    let mut parts = text.split("${");
    let prefix = parts.next().unwrap_or_default().to_owned();
    parts.fold(prefix, |result, part| match part.split_once('}') {
        Some((name, rest)) if is_identifier(name) => result + "$" + name + rest,
        _ => result + "${" + part,
    })
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|character: char| character.is_ascii_alphabetic() || character == '_')
        && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
}

fn has_overflowing_number(text: &str) -> bool {
    let can_overflow = |digits: &mut dyn Iterator<Item = char>| {
        digits.take(MIN_OVERFLOW_DIGITS).filter(char::is_ascii_digit).count() == MIN_OVERFLOW_DIGITS
    };
    text.match_indices(['<', '>']).any(|(index, _)| can_overflow(&mut text[..index].chars().rev()))
        || text
            .split('~')
            .skip(1)
            .any(|rest| can_overflow(&mut rest.trim_start_matches(['+', '-']).chars()))
}
