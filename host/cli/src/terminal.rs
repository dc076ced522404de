//! Formats terminal output, escaping the characters that could move the cursor or hide text.

use hitl_protocol::EpochMillis;
use serde::{Serialize, de::DeserializeOwned};
use std::fmt::Display;
use std::io::{self, Write};

fn is_unprintable(character: char) -> bool {
    // `str::escape_debug` escapes a combining mark only at index 0, so a space is prepended.
    character.is_control()
        || !character.is_ascii() && format!(" {character}").escape_debug().count() > 2
}

fn escape_unprintable(text: &str, allowed_characters: &[char]) -> String {
    text.chars().fold(String::new(), |mut output, character| {
        match is_unprintable(character) && !allowed_characters.contains(&character) {
            true => output.extend(character.escape_default()),
            false => output.push(character),
        }
        output
    })
}

/// Escapes control, invisible and bidirectional formatting characters, including line breaks.
pub fn escape_line(text: &str) -> String {
    escape_unprintable(text, &[])
}

/// Escapes the same characters as [`escape_line`], except for line feeds and tabs.
pub fn escape_multiline(text: &str) -> String {
    escape_unprintable(text, &['\n', '\t'])
}

/// Writes `text` to stdout, escaped by [`escape_multiline`] and followed by a line feed.
pub fn print_text(text: impl AsRef<str>) -> io::Result<()> {
    writeln!(io::stdout(), "{}", escape_multiline(text.as_ref()))
}

/// Writes `message` to stderr after the prefix `hitl: `. Write errors are ignored.
pub fn print_notice(message: impl Display) {
    let text = message.to_string();
    // A verdict's message has its own prefix, which would be redundant.
    let _ = writeln!(io::stderr(), "hitl: {}", escape_multiline(text.trim_prefix("HITL: ")));
}

/// Serializes `value` as one line of JSON, with a `\u` escape wherever `needs_escape` returns true.
pub fn format_json_line(
    value: &impl Serialize,
    needs_escape: fn(char) -> bool,
) -> serde_json::Result<String> {
    Ok(serde_json::to_string(value)?.chars().fold(String::new(), |mut output, character| {
        match character {
            // These occur unescaped only in a client's raw JSON, as whitespace between tokens.
            '\n' | '\r' | '\t' => output.push(' '),
            _ if needs_escape(character) => output.extend(
                character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")),
            ),
            _ => output.push(character),
        }
        output
    }))
}

pub fn print_json(value: &impl Serialize) -> io::Result<()> {
    writeln!(io::stdout(), "{}", format_json_line(value, is_unprintable)?)
}

pub fn format_local_time(time: EpochMillis) -> String {
    let timestamp =
        jiff::Timestamp::from_millisecond(time.0.cast_signed()).unwrap_or(jiff::Timestamp::MAX);
    let local_time = timestamp.to_zoned_datetime(jiff::tz::TimeZone::system());
    local_time.strftime("%Y-%m-%d %H:%M:%S").to_string()
}

/// Returns the serialized name of a unit enum variant.
pub fn format_variant(variant: &impl Serialize) -> String {
    serde_json::to_value(variant)
        .ok()
        .and_then(|value| value.as_str().map(str::to_owned))
        .unwrap_or_default()
}

/// Parses a unit enum variant from its serialized name, as a clap value parser.
pub fn parse_variant<T: DeserializeOwned>(name: &str) -> serde_json::Result<T> {
    serde_json::from_value(name.into())
}
