//! Gives the agent integrations access to this machine's files, variables and processes.

use crate::{environment, file_system, json_settings::JsonSettings};
use anyhow::{Context, Result};
use hitl_agents::{hook::HookContext, install::Machine};
use serde_json::Value;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::path::{Path, PathBuf};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

/// The number of processes to inspect: the hook, two shells and the agent.
const MAX_ANCESTORS: usize = 4;

pub struct LocalMachine {
    home: PathBuf,
    cwd: PathBuf,
}

impl LocalMachine {
    pub fn new() -> Result<Self> {
        let home = std::env::home_dir().context("cannot find your home directory")?;
        Ok(Self { home, cwd: std::env::current_dir()? })
    }
}

impl Machine for LocalMachine {
    fn home(&self) -> &Path {
        &self.home
    }

    fn cwd(&self) -> &Path {
        &self.cwd
    }

    fn get_variable(&self, name: &str) -> Option<String> {
        environment::get_variable(name)
    }

    fn read_settings(&self, path: &Path) -> Value {
        let value = match path.extension().is_some_and(|extension| extension == "toml") {
            true => fs::read_to_string(path).ok().and_then(|text| toml::from_str(&text).ok()),
            false => JsonSettings::read(path, true).ok().map(|settings| settings.to_value()),
        };
        value.unwrap_or_default()
    }

    fn read_text(&self, path: &Path) -> Option<String> {
        path.is_file().then(|| fs::read_to_string(path).ok())?
    }

    fn exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn resolve_path(&self, path: &Path) -> PathBuf {
        file_system::resolve_path(&path.to_string_lossy(), &self.cwd.to_string_lossy()).into()
    }
}

impl HookContext for LocalMachine {
    fn get_machine(&self) -> &dyn Machine {
        self
    }

    fn read_lines(&self, path: &str, visit_line: &mut dyn FnMut(&str)) -> io::Result<()> {
        // Opening a named pipe would block.
        if !fs::metadata(path)?.is_file() {
            return Err(ErrorKind::InvalidInput.into());
        }
        for line in BufReader::new(File::open(path)?).split(b'\n') {
            visit_line(&String::from_utf8_lossy(&line?));
        }
        Ok(())
    }

    fn list_ancestor_arguments(&self) -> Vec<String> {
        let mut arguments = Vec::new();
        let Ok(mut system) = System::new() else { return arguments };
        let mut next_pid = Some(Pid::from_u32(std::process::id()));
        for _ in 0..MAX_ANCESTORS {
            let Some(pid) = next_pid else { break };
            let kind = ProcessRefreshKind::nothing().without_tasks().with_cmd(UpdateKind::Always);
            system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, kind);
            let Some(process) = system.process(pid) else { break };
            arguments.extend(
                process.cmd().iter().map(|argument| argument.to_string_lossy().into_owned()),
            );
            next_pid = process.parent();
        }
        arguments
    }
}
