//! Describes where an agent's hook is installed, and diagnoses what prevents it from running.

pub use crate::machine::Machine;

use crate::hook::HookProtocol;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// Variables that take effect before a hook starts. They can print output, run other code, or
/// prevent the hook from running.
pub(crate) const UNSAFE_ENV_VARS: [&str; 4] =
    ["BASH_ENV", "DYLD_INSERT_LIBRARIES", "LD_PRELOAD", "SHELLOPTS"];

/// An agent that can be gated through a hook.
pub trait AgentIntegration: HookProtocol {
    fn get_descriptor(&self) -> &'static AgentDescriptor;

    /// Returns the directory that holds the user's settings for the agent.
    fn resolve_config_directory(&self, machine: &dyn Machine) -> PathBuf;

    /// Returns the settings entry that runs `command` with a timeout of at least `timeout_seconds`.
    fn build_handler(&self, command: &str, timeout_seconds: u64) -> Value {
        json!({ "type": "command", "command": command, "timeout": timeout_seconds, "onFailure": "block" })
    }

    /// Returns the reasons why the agent would not run `hooks` if it started in [`Machine::cwd`].
    fn diagnose_hooks(&self, machine: &dyn Machine, hooks: &[InstalledHook]) -> Vec<Diagnostic>;

    fn resolve_settings_file(&self, machine: &dyn Machine) -> PathBuf {
        self.resolve_config_directory(machine).join(self.get_descriptor().settings_file)
    }
}

pub struct AgentDescriptor {
    /// The agent's name on the `hitl` command line.
    pub name: &'static str,
    pub title: &'static str,
    /// The file that lists the hooks, relative to the agent's configuration directory.
    pub settings_file: &'static str,
    pub allows_comments: bool,
    pub allows_bom: bool,
    /// The names of the events to install. The first one gates the call.
    pub events: [&'static str; 2],
    /// The shell that starts a hook, or `None` for the user's shell.
    pub hook_shell: Option<&'static str>,
    /// A command for that shell that runs only what the agent runs before every hook.
    pub noop_hook_command: &'static str,
    pub shell_tool: &'static str,
    pub read_tool: &'static str,
    /// True if the agent records trust in a hook by its index, so that other hooks must keep theirs.
    pub trusts_by_position: bool,
    /// The file that disables the agent's own prompt after an approval.
    pub second_prompt_policy: Option<PolicyFile>,
    /// The remaining steps and limitations, which `hitl setup` prints last.
    pub setup_notice: &'static str,
}

#[derive(Clone, Copy)]
pub struct PolicyFile {
    /// The path relative to the agent's configuration directory.
    pub path: &'static str,
    pub content: &'static str,
}

/// One handler in a settings file.
pub struct InstalledHook {
    pub event: String,
    /// The index of the handler's matcher group among those of `event`.
    pub group_index: usize,
    /// The index of the handler in its group.
    pub handler_index: usize,
    pub matcher: Value,
    pub handler: Value,
}

impl InstalledHook {
    pub fn list_from_settings(settings: &Value) -> Vec<Self> {
        fn enumerate_array(array: &Value) -> impl Iterator<Item = (usize, &Value)> {
            array.as_array().into_iter().flatten().enumerate()
        }
        let mut hooks = Vec::new();
        for (event, groups) in settings["hooks"].as_object().into_iter().flatten() {
            for (group_index, group) in enumerate_array(groups) {
                hooks.extend(enumerate_array(&group["hooks"]).map(|(handler_index, handler)| {
                    Self {
                        event: event.clone(),
                        group_index,
                        handler_index,
                        matcher: group["matcher"].clone(),
                        handler: handler.clone(),
                    }
                }));
            }
        }
        hooks
    }

    pub fn get_command(&self) -> &str {
        self.handler["command"].as_str().unwrap_or_default()
    }
}

/// One entry in the report of `hitl doctor`.
pub struct Diagnostic {
    pub problem: String,
    pub fix: String,
}

impl Diagnostic {
    pub fn new(problem: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { problem: problem.into(), fix: fix.into() }
    }
}

/// Returns a diagnostic for each of `files` in which the setting at `pointer` equals `disabling_value`.
pub(crate) fn diagnose_disabling_setting(
    machine: &dyn Machine,
    mut files: Vec<PathBuf>,
    pointer: &str,
    disabling_value: bool,
) -> Vec<Diagnostic> {
    let key = pointer[1..].replace('/', ".");
    files.sort();
    files.dedup();
    files.retain(|file| {
        machine.read_settings(file).pointer(pointer) == Some(&disabling_value.into())
    });
    let create_diagnostic = |file: &PathBuf| {
        let problem = format!("{} disables hooks", file.display());
        Diagnostic::new(problem, format!("remove `{key}` from that file"))
    };
    files.iter().map(create_diagnostic).collect()
}

/// Returns the root of the git repository that contains the working directory. For a linked
/// worktree, returns the root of the main worktree.
pub(crate) fn find_repository_root(machine: &dyn Machine) -> Option<PathBuf> {
    let root =
        machine.cwd().ancestors().find(|directory| machine.exists(&directory.join(".git")))?;
    let find_main_worktree = || {
        let git_file = machine.read_text(&root.join(".git"))?;
        let git_directory = root.join(git_file.strip_prefix("gitdir:")?.trim());
        let common_directory = machine.read_text(&git_directory.join("commondir"))?;
        let common_directory = machine.resolve_path(&git_directory.join(common_directory.trim()));
        match common_directory.ends_with(".git") {
            true => common_directory.parent().map(Path::to_path_buf),
            false => Some(common_directory),
        }
    };
    Some(find_main_worktree().unwrap_or_else(|| root.into()))
}
