//! Lists and hashes source files, to detect stale build outputs.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

/// Returns the sorted, non-hidden entries of `directory`, or none if it does not exist.
pub fn list_entries(directory: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    if directory.as_ref().is_dir() {
        for entry in fs::read_dir(directory)? {
            let entry = entry?;
            if !entry.file_name().as_encoded_bytes().starts_with(b".") {
                paths.push(entry.path());
            }
        }
    }
    paths.sort();
    Ok(paths)
}

/// Returns the directories in which cargo unpacks libraries.
pub fn list_registry_directories() -> Result<Vec<PathBuf>> {
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let cargo_home = cargo_home.or_else(|| Some(env::home_dir()?.join(".cargo")));
    list_entries(cargo_home.context("cannot determine CARGO_HOME")?.join("registry/src"))
}

/// Returns the entries directly in `directory` whose names end with `suffix`.
pub fn list_with_suffix(directory: impl AsRef<Path>, suffix: &str) -> Result<Vec<PathBuf>> {
    let mut paths = list_entries(directory)?;
    paths.retain(|path| path.to_string_lossy().ends_with(suffix));
    Ok(paths)
}

/// Returns one hash of the names and contents of all files in `paths`, recursively.
pub fn hash_paths(paths: &[impl AsRef<Path>]) -> Result<String> {
    let mut hasher = Sha256::new();
    for path in paths {
        hash_path(&mut hasher, path.as_ref())?;
    }
    Ok(hex::encode(hasher.finalize()))
}

fn hash_path(hasher: &mut Sha256, path: &Path) -> Result<()> {
    if path.is_file() {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        hasher.update(format!("{} {}\n", path.display(), bytes.len()));
        hasher.update(bytes);
    }
    list_entries(path)?.iter().try_for_each(|entry| hash_path(hasher, entry))
}

/// Runs `build` unless the file `stamp` records that it last succeeded with `key`.
pub fn run_if_stale(stamp: &Path, key: &str, build: impl FnOnce() -> Result<()>) -> Result<()> {
    if fs::read_to_string(stamp).is_ok_and(|stored_key| stored_key == key) {
        return Ok(());
    }
    if stamp.exists() {
        fs::remove_file(stamp)?;
    }
    build()?;
    Ok(fs::write(stamp, key)?)
}
