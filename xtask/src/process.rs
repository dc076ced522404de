//! Finds and runs other programs.

use std::{
    env,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};

/// The directories to search for programs: prepended tool directories, then `PATH`.
pub struct SearchPath(Vec<PathBuf>);

impl SearchPath {
    pub fn from_env() -> Self {
        Self(env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect())
    }

    pub fn with_prepended(mut self, directory: PathBuf) -> Self {
        self.0.insert(0, directory);
        self
    }

    pub fn find(&self, program: &str) -> Option<PathBuf> {
        self.0.iter().map(|directory| directory.join(program)).find(|path| path.is_file())
    }

    /// Returns a command whose `PATH` is this search path.
    pub fn create_command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.env(
            "PATH",
            env::join_paths(&self.0).expect("no directory contains the PATH separator"),
        );
        // `CARGO` names the cargo that started xtask, which may belong to the other toolchain.
        command.env_remove("CARGO");
        command
    }
}

/// Runs a command, and converts a failure into an error that names the command.
pub trait CommandExt {
    fn run(&mut self) -> Result<()>;
    /// Returns the trimmed standard output.
    fn read_stdout(&mut self) -> Result<String>;
    /// Kills the command after `timeout`. Used for downloads, which can hang without a network.
    fn run_with_timeout(&mut self, timeout: Duration) -> Result<()>;
}

impl CommandExt for Command {
    fn run(&mut self) -> Result<()> {
        let status = self.status().with_context(|| format_spawn_error(self))?;
        ensure!(status.success(), "`{}` failed ({status})", format_command(self));
        Ok(())
    }

    fn read_stdout(&mut self) -> Result<String> {
        let output =
            self.stderr(Stdio::inherit()).output().with_context(|| format_spawn_error(self))?;
        ensure!(output.status.success(), "`{}` failed ({})", format_command(self), output.status);
        Ok(String::from_utf8(output.stdout)?.trim().to_owned())
    }

    fn run_with_timeout(&mut self, timeout: Duration) -> Result<()> {
        let mut child = self.spawn().with_context(|| format_spawn_error(self))?;
        let deadline = Instant::now() + timeout;
        while Instant::now() < deadline {
            if let Some(status) = child.try_wait()? {
                ensure!(status.success(), "`{}` failed ({status})", format_command(self));
                return Ok(());
            }
            thread::sleep(Duration::from_millis(100));
        }
        child.kill()?;
        child.wait()?;
        bail!("`{}` timed out after {} s", format_command(self), timeout.as_secs())
    }
}

fn format_spawn_error(command: &Command) -> String {
    format!("cannot start `{}`", command.get_program().display())
}

fn format_command(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args().take(8));
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}
