//! Matches a rule's `path` against the paths of a call.

use super::paths::{fold_case, is_absolute, normalize_path, strip_directory, strip_home_prefix};
use super::{AccessedPaths, MatchCertainty, RuleError, interpretations};
use globset::{GlobBuilder, GlobSet};
use hitl_protocol::{Rule, RuleAction, limits};
use std::collections::BTreeSet;

/// Allows for a path with every character escaped. globset panics on a much longer glob.
const MAX_GLOB_BYTES: usize = 3 * limits::MAX_PATH_BYTES;

pub(super) struct PathPattern {
    /// One glob for an allow rule. For a deny or ask rule, every plausible interpretation of it.
    globs: GlobSet,
    /// True if the glob is relative and has no leading `**`, and the rule has no `project`.
    is_unanchored: bool,
    /// True if the glob is one component with `*` or `?` that can match at any depth, such as `*secret*`.
    is_name_pattern: bool,
    /// The glob's leading components without wildcards, which may be symbolic links.
    literal_prefix: String,
    /// The glob's last component without a wildcard, to which a glob in a command might expand.
    last_literal_name: Option<String>,
}

/// Creates a builder with shell semantics, in which `a{,b}` also matches `a`.
pub(super) fn create_glob_builder(glob: &str) -> GlobBuilder<'_> {
    let mut builder = GlobBuilder::new(glob);
    builder.empty_alternates(true).literal_separator(true).backslash_escape(false);
    builder
}

pub(super) fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '[', '{'])
}

impl PathPattern {
    pub fn new(glob: &str, rule: &Rule) -> Result<Self, RuleError> {
        let glob = glob.trim_start_matches("./");
        validate_glob(glob)?;
        let glob = strip_home_prefix(glob).map_or_else(|| glob.into(), |rest| format!("~{rest}"));
        let project = rule.project.as_deref().map(normalize_path);
        let project = project.as_deref().map(|project| project.trim_end_matches('/'));
        let anchored_glob = anchor_glob(&glob, project);
        if anchored_glob.len() > MAX_GLOB_BYTES {
            return Err(RuleError::PathTooLong {
                byte_count: anchored_glob.len(),
                max_bytes: MAX_GLOB_BYTES,
            });
        }
        let name = glob.trim_start_matches("**/");
        let is_name_pattern = project.is_none()
            && !name.contains(['/', '\\'])
            && name.contains(['*', '?'])
            && name != "**";
        let globs = match rule.action {
            RuleAction::Allow => {
                let glob = create_glob_builder(&anchored_glob).build();
                glob.and_then(|glob| GlobSet::new([glob]))
            }
            RuleAction::Ask | RuleAction::Deny => {
                compile_restriction(&glob, project, !is_name_pattern)
            }
        };
        let components = glob.trim_start_matches("**/").split('/');
        let literal_prefix: Vec<_> = components.take_while(|name| !has_wildcard(name)).collect();
        let literal_prefix = match project.filter(|_| !is_rooted(&glob)) {
            Some(project) => format!("{project}/{}", literal_prefix.join("/")),
            None => literal_prefix.join("/"),
        };
        let last_literal_name =
            glob.rsplit('/').find(|name| !name.is_empty() && !has_wildcard(name));
        Ok(Self {
            globs: globs.map_err(|error| RuleError::InvalidGlob { message: error.to_string() })?,
            is_unanchored: project.is_none() && !is_rooted(&glob) && !glob.starts_with("**"),
            is_name_pattern,
            literal_prefix,
            last_literal_name: last_literal_name.map(str::to_owned),
        })
    }

    /// Returns whether this allow pattern matches `resolved_path`. An unanchored glob is matched
    /// only against the part below the call's working directory, so that `src/**` does not allow
    /// the projects in `~/src`. For a file directly in the working directory, that part includes
    /// the directory's name.
    pub fn allows_path(&self, resolved_path: &str, accessed_paths: &AccessedPaths) -> bool {
        let path = normalize_path(resolved_path);
        is_absolute(resolved_path)
            && match self.is_unanchored {
                true => accessed_paths.cwd().is_some_and(|cwd| {
                    let Some(rest) = strip_directory(&path, cwd) else { return false };
                    let start_index = cwd.rfind('/').filter(|_| rest.matches('/').count() == 1);
                    self.globs.is_match(start_index.map_or(rest, |index| &path[index..]))
                }),
                false => {
                    let rest = accessed_paths
                        .home_directory()
                        .and_then(|home| strip_directory(&path, home));
                    let home_relative_path = rest.map(|rest| format!("~{rest}"));
                    home_relative_path.iter().chain([&path]).any(|path| self.globs.is_match(path))
                }
            }
    }

    pub fn match_paths(&self, accessed_paths: &AccessedPaths) -> MatchCertainty {
        let covers_path = self.create_matcher(accessed_paths);
        // A call that names a directory may access its contents.
        let covers_path_or_contents =
            |path: &String| covers_path(path) || covers_path(&format!("{path}/"));
        if accessed_paths.definite_paths.iter().any(|path| covers_path(path)) {
            MatchCertainty::Definite
        } else if accessed_paths.possible_paths.iter().any(covers_path_or_contents)
            || accessed_paths.has_unknown_paths()
            || self
                .last_literal_name
                .as_ref()
                .is_some_and(|name| accessed_paths.might_expand_to(name))
        {
            MatchCertainty::Possible
        } else {
            MatchCertainty::None
        }
    }

    /// Returns a predicate for whether this deny or ask pattern covers a normalized path.
    ///
    /// A path is also tried under its aliases: with `~` for the home directory, and through the
    /// symbolic links in the pattern's literal prefix.
    pub fn create_matcher(&self, accessed_paths: &AccessedPaths) -> impl Fn(&str) -> bool {
        let links: Vec<_> = (accessed_paths.resolve_links(&self.literal_prefix).into_iter())
            .map(|(link, target)| (link, fold_case(&target)))
            .collect();
        let home = accessed_paths.home_directory().map(fold_case);
        let matches_path = move |path: &str| {
            let folded_path = fold_case(path);
            let home_relative_path =
                home.as_ref().and_then(|home| strip_directory(&folded_path, home));
            // globset's `?` matches one byte, so each non-ASCII character is replaced by one.
            let replace_non_ascii =
                |path: &str| path.replace(|character: char| !character.is_ascii(), "\0");
            let mut aliases = home_relative_path
                .map(|rest| format!("~{rest}"))
                .into_iter()
                .chain([folded_path.clone()]);
            self.globs.is_match(path)
                || aliases.any(|alias| {
                    self.globs.is_match(&alias)
                        || !alias.is_ascii() && self.globs.is_match(replace_non_ascii(&alias))
                })
        };
        let cwd = accessed_paths.cwd().map(str::to_owned);
        move |path| {
            if self.is_name_pattern {
                // `*.js` must not cover everything in a checkout called `next.js`.
                let component_pairs =
                    cwd.iter().flat_map(|cwd| cwd.split('/')).zip(path.split('/'));
                let shared_count =
                    component_pairs.take_while(|(left, right)| left == right).count();
                let mut names = path.split('/').skip(shared_count);
                return names.any(|name| !name.is_empty() && matches_path(name));
            }
            matches_path(path)
                || links.iter().any(|(link, target)| {
                    strip_directory(&fold_case(path), target)
                        .is_some_and(|rest| matches_path(&format!("{link}{rest}")))
                })
        }
    }
}

fn is_rooted(glob: &str) -> bool {
    is_absolute(glob) || strip_home_prefix(glob).is_some()
}

/// Anchors a relative `glob` at `project`, or else at any depth, and expands a trailing `/` to `/**`.
fn anchor_glob(glob: &str, project: Option<&str>) -> String {
    let contents_glob = if glob.ends_with('/') { "**" } else { "" };
    match project {
        _ if is_rooted(glob) => format!("{glob}{contents_glob}"),
        Some(project) => format!("{}/{glob}{contents_glob}", globset::escape(project)),
        None => format!("**/{glob}{contents_glob}"),
    }
}

/// Compiles every interpretation of a deny or ask `glob`. With `adds_contents`, each also matches
/// its descendants.
fn compile_restriction(
    glob: &str,
    project: Option<&str>,
    adds_contents: bool,
) -> Result<GlobSet, globset::Error> {
    let mut variants = BTreeSet::new();
    for interpretation in interpretations::list_interpretations(glob)? {
        let mut anchored_globs = vec![anchor_glob(&interpretation, project)];
        // As in `.gitignore`, a bare name matches at any depth and a leading `/` means the project.
        if project.is_some() && !interpretation.trim_end_matches('/').contains('/') {
            anchored_globs.push(anchor_glob(&format!("**/{interpretation}"), project));
        } else if let Some(relative_glob) =
            interpretation.strip_prefix('/').filter(|_| project.is_some())
        {
            anchored_globs.push(anchor_glob(relative_glob, project));
        }
        for glob in anchored_globs {
            let contents_glob =
                (adds_contents && !glob.ends_with("**")).then(|| format!("{glob}/**"));
            // The original glob is kept, because case folding can narrow a class such as `[!a-z]`.
            variants.extend(
                contents_glob
                    .into_iter()
                    .chain([glob])
                    .flat_map(|variant| [fold_case(&variant), variant]),
            );
        }
    }
    GlobSet::new(variants.iter().filter_map(|variant| create_glob_builder(variant).build().ok()))
}

/// Rejects a glob that would silently match fewer paths than it appears to.
fn validate_glob(glob: &str) -> Result<(), RuleError> {
    let mut parts = glob.split(['/', '{', ',', '}']);
    if glob.is_empty() {
        Err(RuleError::EmptyPath)
    } else if glob.contains("//") || glob.split('/').any(|name| name == "." || name == "..") {
        Err(RuleError::UnnormalizedPath { glob: glob.into() })
    } else if parts.any(|part| part.contains("**") && part != "**") {
        Err(RuleError::MisplacedGlobstar { glob: glob.into() })
    } else {
        Ok(())
    }
}
