//! Prints a change to one of an agent's files as a diff, and applies it atomically.

use crate::{json_settings::read_optional_file, terminal::print_text};
use anyhow::{Context, Result, ensure};
use hitl_diff::LineDiff;
use std::io::{self, Write};
use std::{fs, path::PathBuf};

pub struct SettingsChange {
    pub path: PathBuf,
    /// `None` if the file does not exist.
    pub old_text: Option<String>,
    /// `None` if the file is to be deleted.
    pub new_text: Option<String>,
}

impl SettingsChange {
    pub fn print_diff(&self) -> io::Result<()> {
        let operation = match (&self.old_text, &self.new_text) {
            (None, _) => "Create",
            (_, None) => "Delete",
            _ => "Change",
        };
        let [old_text, new_text] =
            [&self.old_text, &self.new_text].map(|text| text.as_deref().unwrap_or(""));
        let diff = LineDiff::new(old_text, new_text).format_unified();
        print_text(format!("{operation} {}:\n{diff}", self.path.display()))
    }

    pub fn apply(&self) -> Result<()> {
        ensure!(
            read_optional_file(&self.path)? == self.old_text,
            "the file was modified after it was read; run this command again"
        );
        let Some(text) = &self.new_text else { return Ok(fs::remove_file(&self.path)?) };
        let directory = self.path.parent().context("the path has no parent directory")?;
        fs::create_dir_all(directory)?;
        // The file is replaced by a rename, so that a running agent never reads a partial write.
        let mut temporary_file = tempfile::NamedTempFile::new_in(directory)?;
        temporary_file.write_all(text.as_bytes())?;
        if let Ok(metadata) = fs::metadata(&self.path) {
            ensure!(!metadata.permissions().readonly(), "the file is read-only");
            temporary_file.as_file().set_permissions(metadata.permissions())?;
        }
        temporary_file.as_file().sync_all()?;
        temporary_file.persist(&self.path)?;
        Ok(())
    }
}
