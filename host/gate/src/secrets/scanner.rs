//! Finds secrets in one pass over the words of a text, by their format or by the preceding name.
//!
//! A masked value never includes a shell operator or substitution that could execute, so an agent
//! cannot hide a command from the log by prefixing it with `token=`.

use super::{names::is_secret_name, tokens};
use std::ops::Range;

const AUTHORIZATION_SCHEMES: [&str; 4] = ["Bearer ", "Basic ", "Token ", "token "];
/// Programs and subcommands whose `-p` takes a password.
const PASSWORD_PROGRAMS: [&str; 6] =
    ["login", "mariadb", "mysql", "mysqladmin", "mysqldump", "sshpass"];
const OPENSSL_OPTIONS: [&str; 3] = ["-pass", "-passin", "-passout"];
/// A shorter word after `Bearer`, or before a URL's `@`, is prose or a user's name.
const MIN_TOKEN_BYTES: usize = 16;

struct Scanner<'a> {
    text: &'a str,
    /// The shell quote that is open at `quote_offset`.
    open_quote: Option<u8>,
    quote_offset: usize,
    /// True if the current command contains one of [`PASSWORD_PROGRAMS`].
    takes_password: bool,
    /// True once the text contains `curl`, whose `-u` takes `USER:PASSWORD`.
    has_curl: bool,
}

/// Returns byte ranges, which may overlap. None is empty or contains a line break.
pub(super) fn find_secrets(text: &str) -> Vec<Range<usize>> {
    let mut ranges = tokens::find_private_keys(text);
    let mut scanner =
        Scanner { text, open_quote: None, quote_offset: 0, takes_password: false, has_curl: false };
    let (bytes, mut offset) = (text.as_bytes(), 0);
    // Words before this offset are inside a value that was already measured, so they are skipped.
    let mut value_end = 0;
    while let Some(&byte) = bytes.get(offset) {
        if !is_word_byte(byte) {
            scanner.takes_password &= !matches!(byte, b'\n' | b';' | b'&' | b'|');
            offset += 1;
            continue;
        }
        let start = offset;
        while offset < bytes.len() && is_word_byte(bytes[offset]) {
            offset += 1;
        }
        let token_ranges = tokens::find_tokens(&text[start..offset]);
        ranges.extend(token_ranges.into_iter().map(|range| start + range.start..start + range.end));
        if start >= value_end
            && let Some((value, is_secret)) = scanner.find_value(start..offset)
        {
            value_end = value.end;
            ranges.extend((is_secret && !value.is_empty()).then_some(value));
        }
    }
    ranges
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

fn is_operator(character: char) -> bool {
    matches!(character, ';' | '&' | '|' | '<' | '>' | '`')
}

fn ends_unquoted_value(character: char) -> bool {
    character.is_whitespace()
        || is_operator(character)
        || matches!(character, '"' | '\'' | '(' | ')' | '\\')
}

/// The byte range of a value, and whether it is a secret.
type ValueMatch = (Range<usize>, bool);

impl<'a> Scanner<'a> {
    /// Returns the value that the word at `word_range` introduces, if it may be a secret.
    fn find_value(&mut self, word_range: Range<usize>) -> Option<ValueMatch> {
        let (word, rest) = (&self.text[word_range.clone()], &self.text[word_range.end..]);
        self.takes_password |= PASSWORD_PROGRAMS.contains(&word);
        if let Some(authority) = rest.strip_prefix("://") {
            return self.find_url_password(authority);
        }
        if self.takes_password && word.starts_with("-p") {
            let attached_text = &self.text[word_range.start + "-p".len()..];
            return Some(
                self.measure_value(attached_text.strip_prefix(' ').unwrap_or(attached_text)),
            );
        }
        self.has_curl |= word == "curl";
        if self.has_curl && (word.starts_with("-u") || word == "--user") {
            let option_length = if word == "--user" { word.len() } else { "-u".len() };
            let attached_text = &self.text[word_range.start + option_length..];
            let (value, is_literal) =
                self.measure_value(attached_text.trim_start_matches([' ', '=']));
            let password =
                self.text[value.clone()].split_once(':').map_or("", |(_, password)| password);
            let is_secret = is_literal && !is_variable(password);
            return Some((value.end - password.len()..value.end, is_secret));
        }
        if word == "Bearer" {
            let (value, is_literal) = self.measure_value(rest.strip_prefix(' ')?);
            let is_secret = is_literal && value.len() >= MIN_TOKEN_BYTES;
            return Some((value, is_secret));
        }
        let after_name = rest.trim_start_matches(['\\', '"', '\'', ']']).trim_start_matches(' ');
        if let Some(assigned_text) = after_name.strip_prefix(['=', ':']) {
            return is_secret_name(word)
                .then(|| self.find_assigned_value(word, rest, assigned_text))?;
        }
        let preceding_text = &self.text[..word_range.start];
        // In a JSON array of arguments, an option's value is the next string.
        let argument =
            rest.strip_prefix("\",").map(str::trim_start).filter(|text| text.starts_with('"'));
        let argument =
            argument.or_else(|| Some(rest.strip_prefix(' ')?.trim_start_matches(' ')))?;
        // A removed line of a diff starts with `-` too.
        let is_option =
            word.starts_with("--") || word.starts_with('-') && preceding_text.ends_with(' ');
        // As in `aws configure set NAME VALUE`, `npm config set HOST:NAME VALUE` or a Dockerfile.
        let is_setting =
            ["set ", "/:", "ENV "].iter().any(|suffix| preceding_text.ends_with(suffix));
        let is_secret = (is_option || is_setting)
            && (is_secret_name(word) || OPENSSL_OPTIONS.contains(&word))
            && !word.starts_with("--no-")
            && !argument.trim_start_matches('"').starts_with('-');
        is_secret.then(|| self.measure_value(argument))
    }

    /// `rest` is the text after the name, and `assigned_text` the text after the `=` or `:`.
    fn find_assigned_value(
        &mut self,
        name: &str,
        rest: &str,
        assigned_text: &'a str,
    ) -> Option<ValueMatch> {
        if rest.starts_with("= ") || assigned_text.starts_with(':') {
            return None;
        }
        // `NAME=value` or `Name:value`, which a shell passes as one word.
        let is_one_word = rest.starts_with(['=', ':']) && !assigned_text.starts_with([' ', '=']);
        if rest.starts_with("\":") {
            let number = assigned_text.trim_start_matches(' ');
            let start = self.text.len() - number.len();
            let digit_count = number.bytes().take_while(u8::is_ascii_digit).count();
            if digit_count > 0 {
                return Some((start..start + digit_count, true));
            }
        }
        // The second character of `:=`, `=>` or `==`.
        let assigned_text = assigned_text
            .strip_prefix(['=', '>'])
            .filter(|text| text.starts_with(' '))
            .unwrap_or(assigned_text);
        let assigned_text = assigned_text.trim_start_matches(' ');
        let credential =
            AUTHORIZATION_SCHEMES.iter().find_map(|scheme| assigned_text.strip_prefix(scheme));
        let (value, is_literal) = self.measure_value(credential.unwrap_or(assigned_text));
        if name.eq_ignore_ascii_case("cookie") && self.is_quoted_at(value.start) {
            return Some((value.start..self.find_cookies_end(value.end), is_literal));
        }
        let (value_text, following_text) = (&self.text[value.clone()], &self.text[value.end..]);
        // In `token = next_token();` and `token: see below`, the following text shows that the word
        // is not a value.
        let following_text = following_text.trim_start_matches(' ');
        let is_last_token = !value_text.ends_with([',', '{', '[', '.'])
            && (following_text.is_empty()
                || following_text.starts_with(['\n', '\r', '"', '\'', '\\', '#']));
        let is_quoted = assigned_text.starts_with(['"', '\'', '\\']);
        let is_value = is_quoted
            || credential.is_some()
            || is_last_token
            || is_one_word && !following_text.starts_with('(');
        Some((value, is_literal && is_value && value_text != name))
    }

    /// Returns the end of the `; NAME=VALUE` pairs that start at `offset`.
    fn find_cookies_end(&self, mut offset: usize) -> usize {
        while let Some(rest) = self.text[offset..].strip_prefix("; ")
            && let Some(pair) =
                rest.split(ends_unquoted_value).next().filter(|pair| pair.contains('='))
        {
            offset += "; ".len() + pair.len();
        }
        offset
    }

    fn find_url_password(&self, authority: &str) -> Option<ValueMatch> {
        let start = self.text.len() - authority.len();
        let ends_authority = |character| ends_unquoted_value(character) || character == '/';
        let (user_info, _) = authority.split(ends_authority).next()?.rsplit_once('@')?;
        let token = Some(user_info).filter(|token| token.len() >= MIN_TOKEN_BYTES);
        let secret = user_info.split_once(':').map(|(_, password)| password).or(token)?;
        let end = start + user_info.len();
        Some((end - secret.len()..end, !is_variable(secret)))
    }

    /// Measures the quoted or unquoted value at the start of `rest`, which is a suffix of the text.
    /// The flag is false for a value that only refers to a secret, such as `$TOKEN`.
    fn measure_value(&mut self, rest: &'a str) -> ValueMatch {
        let is_escaped = rest.starts_with("\\\"");
        let rest = &rest[usize::from(is_escaped)..];
        let quote = rest.chars().next().filter(|character| matches!(character, '"' | '\''));
        let start = self.text.len() - rest.len() + usize::from(quote.is_some());
        // A quote inside another may close the outer one, and be followed by commands that execute.
        let is_nested = quote.is_some() && self.is_quoted_at(start - 1);
        let is_expanded = quote != Some('\'') || is_nested;
        let (rest, mut previous_char) = (&self.text[start..], ' ');
        let ends_value = |&(index, character): &(usize, char)| {
            let previous_char = std::mem::replace(&mut previous_char, character);
            let following_text = &rest[index + character.len_utf8()..];
            if is_expanded
                && (character == '`' || character == '$' && following_text.starts_with('('))
            {
                return true;
            }
            let Some(quote) = quote else {
                let is_escape =
                    character == '\\' && following_text.starts_with(['$', '!', '#', '*', '?']);
                return ends_unquoted_value(character) && !is_escape;
            };
            matches!(character, '\n' | '\r')
                || character == quote && (is_nested || quote == '\'' || previous_char != '\\')
                || is_escaped && character == '\\'
                || is_nested && is_operator(character)
        };
        let value = rest.char_indices().find(ends_value).map_or(rest, |(end, _)| &rest[..end]);
        let is_keyword = matches!(value, "true" | "false" | "null" | "None");
        (start..start + value.len(), !(is_keyword || is_expanded && is_variable(value)))
    }

    /// Returns whether a shell reads the byte at `offset` as quoted. Offsets must not decrease.
    fn is_quoted_at(&mut self, offset: usize) -> bool {
        while self.quote_offset < offset {
            let byte = self.text.as_bytes()[self.quote_offset];
            match (self.open_quote, byte) {
                (None | Some(b'"'), b'\\') => self.quote_offset += 1,
                (None, b'"' | b'\'') => self.open_quote = Some(byte),
                (Some(quote), _) if quote == byte => self.open_quote = None,
                _ => {}
            }
            self.quote_offset += 1;
        }
        self.open_quote.is_some() || self.quote_offset > offset
    }
}

/// Returns whether `value` is `$NAME` or starts `${` or `$(`. A bcrypt hash's `$2b$` is neither.
fn is_variable(value: &str) -> bool {
    value.strip_prefix('$').is_some_and(|name| {
        name.starts_with('{')
            || name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    })
}
