//! Determines which files the agents' read-only tools would access, so that deny rules can cover them.

use percent_encoding::percent_decode_str;
use serde_json::Value;

const READ_TOOLS: &[&str] = &[
    "Glob",
    "Grep",
    "Read",
    "ReadMcpResourceTool",
    "glob",
    "grep",
    "grep_search",
    "list_directory",
    "read",
    "read_file",
    "read_image",
    "read_many_files",
    "read_mcp_resource",
    "str_replace_editor",
    "view_image",
];

pub struct ReadAccess {
    /// The files or directories that the call names, in each form that its tool may resolve.
    pub paths: Vec<String>,
    /// Set if the call reads the content of the files below `paths`, and not only their names.
    pub search: Option<SearchFilter>,
}

/// Selects the files of a search, in ripgrep's terms. Hidden files are always included.
#[derive(Default)]
pub struct SearchFilter {
    /// The values of ripgrep's `--glob`.
    pub globs: Vec<String>,
    /// The value of ripgrep's `--type`.
    pub file_type: Option<String>,
    pub respects_gitignore: bool,
    /// True if the search respects `.ignore` and `.rgignore`.
    pub respects_ripgrep_ignore: bool,
}

/// Returns whether [`parse_read_access`] needs the arguments of `tool`.
pub fn is_read_tool(tool: &str) -> bool {
    READ_TOOLS.contains(&tool)
}

/// Returns what a call to `tool` reads, or `None` for any other tool, or if a required path is missing.
///
/// The agents' tool names do not collide, except for `glob`, which DSH and Gemini CLI both have.
pub fn parse_read_access(tool: &str, arguments: &Value) -> Option<ReadAccess> {
    let get_string = |name: &str| arguments[name].as_str().filter(|text| !text.is_empty());
    let directory = get_string("path").or(get_string("dir_path")).unwrap_or(".");
    let create_ripgrep_filter = || SearchFilter {
        respects_gitignore: true,
        respects_ripgrep_ignore: true,
        ..SearchFilter::default()
    };
    let (paths, search) = match tool {
        "Read" | "read" | "read_file" | "read_image" => {
            (vec![get_string("file_path")?.into()], None)
        }
        "view_image" => (vec![get_string("path")?.into()], None),
        "str_replace_editor" if arguments["command"] == "view" => {
            (vec![get_string("path")?.into()], None)
        }
        "ReadMcpResourceTool" | "read_mcp_resource" => {
            (vec![get_string("uri").filter(|uri| uri.starts_with("file://"))?.into()], None)
        }
        // The matches of DSH's `grep` are filtered after it has run.
        "list_directory" | "grep" => (vec![directory.into()], None),
        "Glob" | "glob" => {
            let base_directory = get_literal_directory(get_string("pattern").unwrap_or_default());
            let base_directory = if base_directory.starts_with('/') {
                base_directory.into()
            } else {
                format!("{directory}/{base_directory}")
            };
            (vec![directory.into(), base_directory], None)
        }
        "Grep" => {
            let globs = split_claude_globs(get_string("glob").unwrap_or_default());
            let file_type = get_string("type").map(Into::into);
            (
                vec![directory.into()],
                Some(SearchFilter { globs, file_type, ..create_ripgrep_filter() }),
            )
        }
        "grep_search" => {
            let globs = get_string("include_pattern").map(widen_gemini_glob).unwrap_or_default();
            let respects_gitignore = arguments["no_ignore"] != true;
            (
                vec![directory.into()],
                Some(SearchFilter { globs, respects_gitignore, ..SearchFilter::default() }),
            )
        }
        "read_many_files" => {
            let patterns = arguments["include"].as_array()?.iter().filter_map(Value::as_str);
            let globs = patterns.clone().flat_map(widen_gemini_glob).collect();
            // A pattern may start outside the working directory, or pass through a symbolic link.
            let base_paths = patterns.flat_map(|pattern| [pattern, get_literal_directory(pattern)]);
            let paths = base_paths.filter(|path| !path.is_empty() && !path.contains('*'));
            (
                paths.chain(["."]).map(Into::into).collect(),
                Some(SearchFilter { globs, ..SearchFilter::default() }),
            )
        }
        _ => return None,
    };
    let mut paths: Vec<_> = paths.into_iter().flat_map(list_path_variants).collect();
    paths.dedup();
    Some(ReadAccess { paths, search })
}

/// Returns `path` and its normalized forms. The tools trim it, and Gemini CLI also removes NUL
/// characters, a leading `@` and `file://`, and percent-decodes it more than once.
fn list_path_variants(path: String) -> Vec<String> {
    const MAX_DECODINGS: usize = 4;
    let sanitized_path = path.replace('\0', "");
    let unprefixed_path =
        sanitized_path.strip_prefix('@').map(|rest| rest.trim_start_matches(['/', '\\']));
    let bases = [Some(sanitized_path.as_str()), Some(sanitized_path.trim()), unprefixed_path]
        .into_iter()
        .flatten();
    let decode_path = |path: &String| {
        let path =
            path.strip_prefix("file://localhost").or(path.strip_prefix("file://")).unwrap_or(path);
        Some(percent_decode_str(path).decode_utf8_lossy().into_owned())
    };
    let list_decodings =
        |base: &str| std::iter::successors(Some(base.into()), decode_path).take(MAX_DECODINGS);
    bases.flat_map(list_decodings).collect()
}

/// Returns the directories at the start of `glob` that contain no wildcard, with the final `/`.
fn get_literal_directory(glob: &str) -> &str {
    let literal_prefix = &glob[..glob.find(['*', '?', '[', '{']).unwrap_or(glob.len())];
    &literal_prefix[..literal_prefix.rfind('/').map_or(0, |index| index + 1)]
}

/// Splits `text` as Claude Code splits its `glob`: at whitespace, and at commas outside braces.
fn split_claude_globs(text: &str) -> Vec<String> {
    let mut depth = 0_usize;
    let is_separator = |character: char| {
        match character {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        character.is_whitespace() || character == ',' && depth == 0
    };
    text.split(is_separator).filter(|glob| !glob.is_empty()).map(Into::into).collect()
}

/// Returns globs that select at least what `pattern` does, whether Gemini CLI gives it to ripgrep,
/// to `grep` or to `git grep`, where `*` matches `/` and a name matches a directory.
fn widen_gemini_glob(pattern: &str) -> Vec<String> {
    let pattern = pattern.trim_start_matches("./");
    if pattern.starts_with([':', '!', '/']) || pattern.contains("..") || pattern == "." {
        return vec!["*".into()];
    }
    let Some((_, suffix)) = pattern.rsplit_once('*') else {
        let name = pattern.trim_end_matches('/');
        return vec![format!("**/{name}"), format!("**/{name}/**")];
    };
    let is_complete_suffix =
        !suffix.contains('/') && suffix.matches('{').count() == suffix.matches('}').count();
    vec![format!(
        "**/{}**/*{}",
        get_literal_directory(pattern),
        if is_complete_suffix { suffix } else { "" }
    )]
}
