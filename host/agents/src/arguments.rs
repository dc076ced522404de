//! Extracts and validates a tool's arguments.

use crate::{ArgumentError, Intent};
use hitl_protocol::Command;
use serde_json::Value;
use typed_path::Utf8TypedPath;

/// Parses a shell tool's `command`. It runs in `directory`, or in `cwd` if that argument is null.
pub fn parse_shell_command(
    shell: &str,
    arguments: &Value,
    cwd: Option<&str>,
    directory: &Value,
) -> Intent {
    let Some(line) = arguments["command"].as_str() else { return Intent::Other };
    let cwd = match directory {
        Value::Null => cwd.map(str::to_owned),
        Value::String(directory) => join_absolute_path(cwd, directory),
        _ => None,
    };
    Intent::Command(Command { line: line.into(), shell: shell.into(), cwd })
}

/// Joins `path` to `cwd` and normalizes it lexically. Returns `None` if the result is relative.
pub fn join_absolute_path(cwd: Option<&str>, path: &str) -> Option<String> {
    let joined_path = Utf8TypedPath::derive(cwd.unwrap_or(path)).join(path).normalize();
    joined_path.is_absolute().then(|| joined_path.into_string())
}

pub fn get_optional_string<'a>(
    arguments: &'a Value,
    name: &'static str,
) -> Result<Option<&'a str>, ArgumentError> {
    match &arguments[name] {
        Value::Null => Ok(None),
        Value::String(text) => Ok(Some(text)),
        value => Err(create_type_error(name, "a string", value)),
    }
}

pub fn get_string<'a>(arguments: &'a Value, name: &'static str) -> Result<&'a str, ArgumentError> {
    if !arguments.is_object() {
        return Err(ArgumentError::NotAnObject);
    }
    get_optional_string(arguments, name)?.ok_or(ArgumentError::Missing { name })
}

pub fn get_non_empty_string<'a>(
    arguments: &'a Value,
    name: &'static str,
) -> Result<&'a str, ArgumentError> {
    match get_string(arguments, name)? {
        "" => Err(ArgumentError::Empty { name }),
        text => Ok(text),
    }
}

pub fn get_path<'a>(arguments: &'a Value, name: &'static str) -> Result<&'a str, ArgumentError> {
    match get_string(arguments, name)? {
        path if path.trim().is_empty() => Err(ArgumentError::Blank { name }),
        path if path.contains('\0') => Err(ArgumentError::ContainsNul { name }),
        path => Ok(path),
    }
}

/// Returns false if the argument is missing.
pub fn get_flag(arguments: &Value, name: &'static str) -> Result<bool, ArgumentError> {
    match &arguments[name] {
        Value::Null => Ok(false),
        Value::Bool(flag) => Ok(*flag),
        value => Err(create_type_error(name, "a boolean", value)),
    }
}

/// Accepts a float with no fraction, such as `2.0`, which JavaScript treats as an integer.
pub fn get_index(arguments: &Value, name: &'static str) -> Result<usize, ArgumentError> {
    let number = arguments[name].as_f64().filter(|number| *number >= 0.0 && number.fract() == 0.0);
    number.map(|number| number as usize).ok_or(ArgumentError::NotAnIndex { name })
}

fn create_type_error(name: &'static str, expected: &'static str, value: &Value) -> ArgumentError {
    let actual = match value {
        Value::Null => "null",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(_) => "an array",
        Value::Object(_) => "an object",
    };
    ArgumentError::WrongType { name, expected, actual }
}
