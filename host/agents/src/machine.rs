//! Defines the I/O through which an agent's integration inspects the user's machine.

use serde_json::Value;
use std::path::{Path, PathBuf};

/// Read-only access to the user's environment and files.
pub trait Machine {
    fn home(&self) -> &Path;
    fn cwd(&self) -> &Path;
    /// Returns the environment variable `name`, or `None` if it is unset or empty.
    fn get_variable(&self, name: &str) -> Option<String>;
    /// Parses a JSON or TOML file. Returns null if it is missing or unreadable.
    fn read_settings(&self, path: &Path) -> Value;
    /// Returns a file's text, or `None` if it is missing, unreadable or not a regular file.
    fn read_text(&self, path: &Path) -> Option<String>;
    fn exists(&self, path: &Path) -> bool;
    /// Returns the absolute form of `path`, with symbolic links resolved.
    fn resolve_path(&self, path: &Path) -> PathBuf;
}
