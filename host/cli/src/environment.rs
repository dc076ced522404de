//! Reads environment variables. As in a shell, an empty variable is treated as unset.

use std::path::PathBuf;

pub const AGENT_TOKEN_VARIABLE: &str = "HITL_AGENT_TOKEN";
pub const SESSION_VARIABLE: &str = "HITL_SESSION";
pub const STATE_DIR_VARIABLE: &str = "HITL_STATE_DIR";
pub const URL_VARIABLE: &str = "HITL_URL";

/// Returns the value of the variable `name`, without leading and trailing whitespace.
pub fn get_variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// Returns the value of the variable `name` as a path, which need not be UTF-8.
pub fn get_path_variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(Into::into)
}
