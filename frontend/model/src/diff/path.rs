//! Detects a file whose resolved path differs from the path in the call.

/// Returns whether `resolved_path` differs from `path` joined to `cwd`, as it does through a symbolic
/// link. If `cwd` is `None`, any difference returns true.
pub fn is_path_redirected(path: &str, cwd: Option<&str>, resolved_path: &str) -> bool {
    let is_absolute = path.starts_with(SEPARATORS) || path.get(1..2) == Some(":");
    let base_directory = cwd.filter(|_| !is_absolute).unwrap_or_default();
    normalize_components(&format!("{base_directory}/{path}")) != normalize_components(resolved_path)
}

const SEPARATORS: [char; 2] = ['/', '\\'];

fn normalize_components(path: &str) -> Vec<&str> {
    let mut components = Vec::new();
    for component in path.split(SEPARATORS) {
        match component {
            "" | "." => {}
            ".." => drop(components.pop()),
            component => components.push(component),
        }
    }
    components
}
