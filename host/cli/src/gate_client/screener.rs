//! Checks a call's paths against the deny rules, before the client or the agent reads a file.

use super::error::ClientError;
use super::host_client::{HostClient, ScreeningOutcome};
use crate::file_system::{resolve_path, resolve_working_directory};
use crate::{clock::get_epoch_time, config_file::load_settings, state_dir::StateDir};
use hitl_agents::read_access::{ReadAccess, SearchFilter};
use hitl_gate::{Profile, Refusal};
use hitl_protocol::{Call, FileAccess, Screening};
use ignore::{WalkBuilder, overrides::OverrideBuilder, types::TypesBuilder};
use std::{collections::BTreeSet, path::Path};
use typed_path::Utf8NativePath;

/// Limits a request to well under `MAX_CALL_BYTES`, even if every path has the maximum length.
const MAX_PATHS_PER_BATCH: usize = 2000;

/// The source of the deny rules.
pub enum Screener<'a> {
    /// The running host, which also logs a denial.
    Host(&'a HostClient),
    /// The store and the configuration file, if no host is running.
    Store(&'a StateDir),
}

impl<'a> Screener<'a> {
    pub fn new(host_client: Option<&'a HostClient>, state_dir: &'a StateDir) -> Self {
        host_client.map_or(Self::Store(state_dir), Self::Host)
    }

    /// Returns the refusal of a read-only call, if a deny rule matches a path that it would read.
    pub fn screen_read(
        &self,
        mut call: Call,
        access: &ReadAccess,
    ) -> Result<Option<Refusal>, ClientError> {
        let cwd = resolve_working_directory(call.cwd.as_deref())?;
        call.cwd = Some(cwd.clone());
        let resolved_paths: Vec<_> =
            access.paths.iter().flat_map(|path| list_resolutions(path, &cwd)).collect();
        let paths = access.paths.iter().chain(&resolved_paths).cloned().collect();
        let outcome = self.screen_paths(&Screening::new(&call, FileAccess::Read, paths))?;
        let filter = access.search.as_ref().filter(|_| outcome.has_path_rules);
        let (None, Some(filter)) = (&outcome.denial, filter) else { return Ok(outcome.denial) };

        // A rule may name the files below a symbolic link by the link's path or by its target's.
        let normalize_path = |path| Utf8NativePath::new(&cwd).join(path).normalize().into_string();
        let normalized_paths: Vec<_> = access.paths.iter().map(normalize_path).collect();
        let all_paths = resolved_paths.iter().chain(&normalized_paths).map(Path::new);
        for root in all_paths.filter(|path| path.is_dir()).collect::<BTreeSet<_>>() {
            let mut files = list_searched_files(root, &cwd, filter)?.peekable();
            while files.peek().is_some() {
                let batch = files.by_ref().take(MAX_PATHS_PER_BATCH).collect();
                let screening = Screening::new(&call, FileAccess::Search, batch);
                if let Some(denial) = self.screen_paths(&screening)?.denial {
                    return Ok(Some(denial));
                }
            }
        }
        Ok(None)
    }

    pub fn screen_paths(&self, screening: &Screening) -> Result<ScreeningOutcome, ClientError> {
        match self {
            Self::Host(host_client) => host_client.screen_paths(screening),
            Self::Store(state_dir) => screen_paths_offline(state_dir, screening)
                .map_err(|cause| ClientError::UnreadableDenyRules { cause: cause.into() }),
        }
    }
}

fn screen_paths_offline(
    state_dir: &StateDir,
    screening: &Screening,
) -> Result<ScreeningOutcome, ClientError> {
    let config_path = state_dir.read_host_record().and_then(|record| record.config_path);
    let mut settings = load_settings(config_path.as_deref(), state_dir, Profile::Standalone)?;
    let now = get_epoch_time();
    let policy = settings.get_policy(&mut state_dir.open_existing_store()?, now)?;
    let evaluation = policy.screen_paths(screening, now)?;
    let denial = evaluation.denial.map(|denial| denial.to_refusal(screening));
    Ok(ScreeningOutcome { denial, has_path_rules: evaluation.has_path_rules })
}

/// Returns each path that `path` may resolve to. Tools differ in whether they expand `~`, and in
/// whether they resolve `..` before or after symbolic links.
fn list_resolutions(path: &str, cwd: &str) -> Vec<String> {
    let expanded_path = path
        .strip_prefix('~')
        .filter(|suffix| suffix.is_empty() || suffix.starts_with('/'))
        .zip(std::env::home_dir())
        .map(|(suffix, home)| format!("{}{suffix}", home.display()));
    let mut resolutions = Vec::new();
    for path in expanded_path.as_deref().into_iter().chain([path]) {
        resolutions.push(resolve_path(path, cwd));
        let canonical_path = std::fs::canonicalize(Path::new(cwd).join(path));
        resolutions.extend(canonical_path.map(|path| path.to_string_lossy().into_owned()));
    }
    resolutions.dedup();
    resolutions
}

/// Lists the files below `root` that a search with `filter` would read, using ripgrep's walker.
fn list_searched_files(
    root: &Path,
    cwd: &str,
    filter: &SearchFilter,
) -> Result<impl Iterator<Item = String>, ClientError> {
    // ripgrep anchors globs at its working directory.
    let mut overrides = OverrideBuilder::new(cwd);
    for glob in filter.globs.iter().map(String::as_str).chain(["!.git"]) {
        overrides
            .add(glob)
            .map_err(|cause| ClientError::InvalidGlob { pattern: glob.into(), cause })?;
    }
    let overrides = overrides
        .build()
        .map_err(|cause| ClientError::InvalidGlob { pattern: filter.globs.join(" "), cause })?;
    let mut types = TypesBuilder::new();
    if let Some(name) = &filter.file_type {
        types.add_defaults().select(name);
    }
    let mut walker = WalkBuilder::new(root);
    walker
        .overrides(overrides)
        // The agent's ripgrep may define a type that is unknown here. Every file is then listed.
        .types(types.build().unwrap_or_else(|_| ignore::types::Types::empty()))
        .hidden(false)
        .ignore(filter.respects_ripgrep_ignore)
        .git_ignore(filter.respects_gitignore)
        .git_global(filter.respects_gitignore)
        .git_exclude(filter.respects_gitignore);
    if filter.respects_ripgrep_ignore {
        walker.add_custom_ignore_filename(".rgignore");
    }
    // Unreadable directories are skipped, because the agent's tool cannot list them either.
    let entries = walker.build().flatten();
    let files = entries.filter(|entry| !entry.file_type().is_some_and(|kind| kind.is_dir()));
    let paths = files.flat_map(|entry| {
        let target = entry.path_is_symlink().then(|| std::fs::canonicalize(entry.path()).ok());
        target.flatten().into_iter().chain([entry.into_path()])
    });
    Ok(paths.map(|path| path.to_string_lossy().into_owned()))
}
