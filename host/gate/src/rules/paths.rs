//! Normalizes and compares paths, and identifies the protected paths that no allow rule covers.
//!
//! Every operation is lexical. The client resolves the symbolic links in a call, and the platform
//! those in a rule.

use typed_path::Utf8TypedPath;
use unicode_normalization::UnicodeNormalization;

/// A write inside it can install a hook or change a setting that later runs code without a review.
const GIT_DIRECTORY: &str = ".git";

/// A settings file or directory of an agent. A write to it can disable the gate, so only a reviewer
/// can approve one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AgentPath {
    /// A lowercase path component, which is protected at any depth.
    pub name: &'static str,
    /// The subdirectories in which the agent keeps ordinary work, which are not protected.
    pub work_directories: &'static [&'static str],
}

/// The file system information that rules need from the platform. It has no `Default`, so that a
/// platform cannot omit `agent_paths` by accident.
#[derive(Clone, Debug)]
pub struct PathContext {
    pub home_directory: Option<String>,
    /// The absolute paths of the gate's configuration and state, and of relocated agent settings.
    pub protected_paths: Vec<String>,
    /// The protected paths of every supported agent, because one agent can write another's settings.
    pub agent_paths: Vec<AgentPath>,
    /// Resolves the symbolic links in an absolute path, which need not exist.
    pub resolve_links: Option<fn(&str) -> Option<String>>,
}

impl PathContext {
    pub(super) fn iter_protected_names(&self) -> impl Iterator<Item = &'static str> {
        [GIT_DIRECTORY].into_iter().chain(self.agent_paths.iter().map(|path| path.name))
    }

    pub(super) fn find_protected_path<'a>(
        &self,
        mut paths: impl Iterator<Item = &'a String>,
    ) -> Option<&'a String> {
        // Some file systems are case-insensitive.
        let directories: Vec<_> =
            self.protected_paths.iter().map(|path| normalize_path(path).to_lowercase()).collect();
        paths.find(|path| {
            let path = path.to_lowercase();
            let mut component_pairs = path.split('/').zip(path.split('/').skip(1).chain([""]));
            component_pairs.any(|(name, child_name)| self.is_protected_component(name, child_name))
                || directories.iter().any(|directory| is_inside(&path, directory))
        })
    }

    fn is_protected_component(&self, name: &str, child_name: &str) -> bool {
        name == GIT_DIRECTORY
            || (self.agent_paths.iter())
                .any(|path| path.name == name && !path.work_directories.contains(&child_name))
    }
}

/// Parses a path that starts with `/` as a Unix path, because a shell reads `//a` as `/a` and not
/// as a Windows share.
fn parse_path(path: &str) -> Utf8TypedPath<'_> {
    if path.starts_with('/') { Utf8TypedPath::unix(path) } else { Utf8TypedPath::derive(path) }
}

pub(super) fn is_absolute(path: &str) -> bool {
    parse_path(path).is_absolute()
}

/// Returns `path` without `.` and `..` components, and with forward slashes on every platform.
pub(super) fn normalize_path(path: &str) -> String {
    // Fast path: this runs for every word of a call, and parsing each would take a tenth of the host's time.
    let mut names = path.strip_prefix('/').unwrap_or(path).split('/');
    if !path.contains('\\') && names.all(|name| !["", ".", ".."].contains(&name)) {
        return path.into();
    }
    let path = parse_path(path).normalize();
    if path.is_windows() { path.as_str().replace('\\', "/") } else { path.into_string() }
}

pub(super) fn is_inside(path: &str, directory: &str) -> bool {
    strip_directory(path, directory).is_some()
}

/// Returns what follows `directory` in `path`: nothing, or text that starts with `/`.
pub(super) fn strip_directory<'a>(path: &'a str, directory: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(directory.trim_end_matches('/'));
    rest.filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Returns what follows a leading `~`, `$HOME` or `${HOME}`.
pub(super) fn strip_home_prefix(path: &str) -> Option<&str> {
    ["~", "$HOME", "${HOME}"].iter().find_map(|prefix| strip_directory(path, prefix))
}

/// Removes the differences that some file systems ignore: case and Unicode normalization form.
pub(super) fn fold_case(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    // Converts to uppercase first, so that both forms of the Greek sigma map to the same letter.
    text.nfd().flat_map(char::to_uppercase).flat_map(char::to_lowercase).nfc().collect()
}
