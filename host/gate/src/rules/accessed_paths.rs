//! Collects the paths that a call definitely accesses, and those that it may access.

use super::globs::{create_glob_builder, has_wildcard};
use super::paths::{
    PathContext, fold_case, is_absolute, is_inside, normalize_path, strip_home_prefix,
};
use crate::shell::{CommandLine, Expansion, SimpleCommand};
use crate::{json, validated_call::ValidatedCall};
use globset::GlobMatcher;
use hitl_protocol::{Action, limits};
use std::collections::HashSet;

/// Beyond either limit, analysis stops and the call is assumed to access any path.
const MAX_POSSIBLE_PATH_BYTES: usize = 8 * limits::MIB;
const MAX_WORKING_DIRECTORIES: usize = 32;

pub(crate) struct AccessedPaths<'a> {
    path_context: &'a PathContext,
    home_directory: Option<String>,
    /// Every directory that may be current during the call, because a `cd` may fail or be skipped.
    working_directories: Vec<String>,
    /// The directory in which the call starts, if that is known.
    cwd: Option<String>,
    /// True if the command changes to a directory that cannot be determined statically.
    has_unknown_directory: bool,
    /// The resolved paths of the call's file changes.
    resolved_paths: Vec<String>,
    /// `resolved_paths`, the same paths as the agent gave them, and the redirection targets.
    pub(super) definite_paths: Vec<String>,
    /// The words and string arguments of the call, each interpreted as a path.
    pub(super) possible_paths: HashSet<String>,
    possible_path_bytes: usize,
    /// Each wildcard component in the command's globs, and whether it can match a leading dot.
    component_globs: Vec<(GlobMatcher, bool)>,
}

impl<'a> AccessedPaths<'a> {
    pub fn new(call: &ValidatedCall, path_context: &'a PathContext) -> Self {
        let resolved_paths: Vec<_> = call
            .call
            .get_file_changes()
            .iter()
            .map(|file| normalize_path(&file.resolved_path))
            .collect();
        let mut accessed_paths = Self {
            path_context,
            home_directory: path_context.home_directory.as_deref().map(normalize_path),
            working_directories: call.get_cwd().map(normalize_path).into_iter().collect(),
            cwd: call.get_cwd().map(normalize_path),
            has_unknown_directory: false,
            definite_paths: resolved_paths.clone(),
            resolved_paths,
            possible_paths: HashSet::new(),
            possible_path_bytes: 0,
            component_globs: Vec::new(),
        };
        match (&call.call().action, &call.line) {
            (Some(Action::Command(command)), Some(line)) => {
                accessed_paths.add_command_paths(&command.line, line)
            }
            (None, _) => json::for_each_string(call.call().arguments.get(), |text| {
                accessed_paths.add_possible_path(text)
            }),
            _ => call
                .call
                .get_file_changes()
                .iter()
                .for_each(|file| accessed_paths.add_definite_path(&file.path)),
        }
        accessed_paths
    }

    fn add_command_paths(&mut self, text: &str, line: &CommandLine) {
        line.commands.iter().for_each(|command| self.track_directory_change(command));
        self.possible_paths.extend(self.working_directories.clone());
        line.output_files.iter().for_each(|word| self.add_definite_path(&word.value));
        let iter_words =
            || line.commands.iter().flat_map(|command| &command.words).chain(&line.input_files);
        // The raw text covers assignments, loops, here-documents and a script inside a word.
        for text in iter_words().map(|word| word.value.as_str()).chain([text]) {
            self.add_possible_path(text);
            let is_separator =
                |character: char| character.is_whitespace() || "\"'`;&|<>()=:,".contains(character);
            text.split(is_separator).for_each(|token| self.add_possible_path(token));
        }
        let globs = iter_words()
            .chain(&line.output_files)
            .filter(|word| word.expansion == Expansion::Pattern);
        let names: HashSet<_> = globs
            .flat_map(|word| word.value.split('/'))
            .filter(|name| has_wildcard(name))
            .collect();
        let compile_glob = |name: &str| {
            Some((
                create_glob_builder(name).build().ok()?.compile_matcher(),
                name.starts_with(['.', '{']),
            ))
        };
        self.component_globs = names.into_iter().filter_map(compile_glob).collect();
    }

    fn track_directory_change(&mut self, command: &SimpleCommand) {
        match &command.words[..] {
            [name, ..] if !["cd", "pushd", "popd"].contains(&name.value.as_str()) => {}
            [_, target]
                if target.expansion <= Expansion::Home
                    && !target.value.starts_with(['-', '+'])
                    && self.working_directories.len() < MAX_WORKING_DIRECTORIES =>
            {
                self.working_directories.extend(self.list_absolute_paths(&target.value));
                self.working_directories.sort();
                self.working_directories.dedup();
            }
            _ => self.has_unknown_directory = true,
        }
    }

    /// Returns `path` resolved against each of `working_directories`, or unchanged if it is absolute.
    fn list_absolute_paths(&self, path: &str) -> Vec<String> {
        let expanded_path = self.home_directory().zip(strip_home_prefix(path));
        let expanded_path =
            expanded_path.map(|(home_directory, rest)| format!("{home_directory}{rest}"));
        match expanded_path.as_deref().unwrap_or(path) {
            path if is_absolute(path) || self.working_directories.is_empty() => {
                vec![normalize_path(path)]
            }
            path => self
                .working_directories
                .iter()
                .map(|directory| normalize_path(&format!("{directory}/{path}")))
                .collect(),
        }
    }

    /// Returns `(path, target)` for each location of `path` that a symbolic link redirects.
    pub(super) fn resolve_links(&self, path: &str) -> Vec<(String, String)> {
        let Some(resolve_links) = self.path_context.resolve_links.filter(|_| !path.is_empty())
        else {
            return Vec::new();
        };
        let locations = self.list_absolute_paths(path).into_iter().filter(|path| is_absolute(path));
        let links =
            locations.filter_map(|path| Some((normalize_path(&resolve_links(&path)?), path)));
        links.filter(|(target, path)| target != path).map(|(target, path)| (path, target)).collect()
    }

    /// Adds a path that the call is certain to access.
    pub fn add_definite_path(&mut self, path: &str) {
        self.definite_paths.extend(self.list_absolute_paths(path));
    }

    fn add_possible_path(&mut self, text: &str) {
        if (1..=limits::MAX_PATH_BYTES).contains(&text.len())
            && self.possible_path_bytes <= MAX_POSSIBLE_PATH_BYTES
        {
            for path in self.list_absolute_paths(text) {
                self.possible_path_bytes += path.len();
                self.possible_paths.insert(path);
            }
        }
    }

    pub(super) fn home_directory(&self) -> Option<&str> {
        self.home_directory.as_deref()
    }

    pub(super) fn cwd(&self) -> Option<&str> {
        self.cwd.as_deref()
    }

    /// Returns whether the call may access paths that were not collected.
    pub(super) fn has_unknown_paths(&self) -> bool {
        self.has_unknown_directory || self.possible_path_bytes > MAX_POSSIBLE_PATH_BYTES
    }

    pub(super) fn might_expand_to(&self, name: &str) -> bool {
        self.component_globs.iter().any(|(glob, matches_dotfiles)| {
            (*matches_dotfiles || !name.starts_with('.')) && glob.is_match(name)
        })
    }

    pub fn find_protected_path(&self) -> Option<&str> {
        let protected_path = self
            .path_context
            .find_protected_path(self.definite_paths.iter().chain(&self.possible_paths));
        (protected_path.map(String::as_str))
            .or_else(|| {
                self.path_context.iter_protected_names().find(|name| self.might_expand_to(name))
            })
            .or((self.possible_path_bytes > MAX_POSSIBLE_PATH_BYTES)
                .then_some("one of its very many paths"))
    }

    pub(super) fn is_confined_to(&self, project: &str) -> bool {
        let project = normalize_path(project);
        let are_all_inside = |paths: &[String]| paths.iter().all(|path| is_inside(path, &project));
        match self.resolved_paths.is_empty() {
            true => {
                self.cwd.is_some()
                    && !self.has_unknown_directory
                    && are_all_inside(&self.working_directories)
            }
            false => are_all_inside(&self.resolved_paths),
        }
    }

    pub(super) fn may_access_project(&self, project: &str) -> bool {
        let targets = self.resolve_links(project).into_iter().map(|(_, target)| target);
        let aliases: Vec<_> =
            targets.chain([normalize_path(project)]).map(|alias| fold_case(&alias)).collect();
        let is_in_project = |path: String| aliases.iter().any(|alias| is_inside(&path, alias));
        let paths =
            self.working_directories.iter().chain(&self.definite_paths).chain(&self.possible_paths);
        self.cwd.is_none()
            || self.has_unknown_paths()
            || paths.map(|path| fold_case(path)).any(is_in_project)
    }
}
