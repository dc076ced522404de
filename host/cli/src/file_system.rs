//! Resolves paths and reads the files that a call would change. Nothing here writes a file.

use hitl_agents::reader::{FileReader, FileStatus, OpenedPath, SymbolicLink};
use std::collections::VecDeque;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use typed_path::Utf8NativePath;

/// The maximum number of directories that [`LocalFileReader::search_file`] visits.
const MAX_SEARCHED_DIRECTORIES: usize = 200;

#[derive(Debug, thiserror::Error)]
pub enum PathError {
    #[error("cannot resolve the working directory {path:?}: {cause}")]
    UnresolvedWorkingDirectory { path: String, cause: io::Error },
}

/// Returns `cwd`, or else the current directory, as an absolute path. Symbolic links are resolved,
/// so that a link cannot extend a project's rule to another directory.
pub fn resolve_working_directory(cwd: Option<&str>) -> Result<String, PathError> {
    let path = cwd.filter(|cwd| !cwd.is_empty()).unwrap_or(".");
    match soft_canonicalize::soft_canonicalize(path) {
        Ok(directory) => Ok(directory.to_string_lossy().into_owned()),
        Err(cause) => Err(PathError::UnresolvedWorkingDirectory { path: path.into(), cause }),
    }
}

/// Resolves `path` against `cwd`. As in the agents' tools, `..` is resolved before symbolic links.
pub fn resolve_path(path: &str, cwd: &str) -> String {
    let normalized_path = Utf8NativePath::new(cwd).join(path).normalize().into_string();
    let resolved_path = soft_canonicalize::soft_canonicalize(&normalized_path).ok();
    resolved_path.map_or(normalized_path, |path| path.to_string_lossy().into_owned())
}

/// Reads this machine's files with blocking I/O, so its futures complete on the first poll.
pub struct LocalFileReader;

impl FileReader for LocalFileReader {
    type File = File;

    async fn open_file(&self, path: &str, cwd: Option<&str>) -> OpenedPath<File> {
        let resolved_path = resolve_path(path, cwd.unwrap_or_default());
        let status = open_regular_file(&resolved_path).unwrap_or_else(|error| match error.kind() {
            ErrorKind::NotFound => FileStatus::Missing,
            ErrorKind::NotADirectory => FileStatus::NotAFile,
            _ => FileStatus::Unreadable {
                version: fs::metadata(&resolved_path).as_ref().map_or_default(format_version),
            },
        });
        OpenedPath { resolved_path, status }
    }

    async fn read_bytes(
        &self,
        file: &mut File,
        size: Option<u64>,
        max_bytes: usize,
    ) -> Option<Vec<u8>> {
        let mut bytes = Vec::with_capacity(size.unwrap_or(0) as usize);
        file.take(max_bytes as u64 + 1).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    fn into_stream(file: File) -> Option<Box<dyn Read>> {
        Some(Box::new(file))
    }

    fn read_link(&self, path: &str, cwd: Option<&str>) -> Option<SymbolicLink> {
        let cwd = cwd.unwrap_or_default();
        let link_path = Utf8NativePath::new(cwd).join(path).normalize();
        let target = fs::read_link(link_path.as_str()).ok()?.to_string_lossy().into_owned();
        let directory = resolve_path(link_path.parent()?.as_str(), cwd);
        let resolved_path = Utf8NativePath::new(&directory).join(link_path.file_name()?);
        Some(SymbolicLink { resolved_path: resolved_path.into_string(), target })
    }

    /// Searches breadth-first, and skips hidden directories and `node_modules`.
    fn search_file(&self, suffix: &str, cwd: Option<&str>) -> Option<String> {
        let root = Path::new(cwd.unwrap_or_default());
        let (mut queue, mut matches) = (VecDeque::from([PathBuf::from(root)]), Vec::new());
        for _ in 0..MAX_SEARCHED_DIRECTORIES {
            let Some(directory) = queue.pop_front() else { break };
            matches.extend(Some(directory.join(suffix)).filter(|path| path.is_file()));
            if directory == root && !matches.is_empty() {
                break;
            }
            let entries = fs::read_dir(directory).into_iter().flatten().flatten().filter(|entry| {
                let name = entry.file_name();
                let is_skipped =
                    name == "node_modules" || name.as_encoded_bytes().starts_with(b".");
                !is_skipped && entry.file_type().is_ok_and(|file_type| file_type.is_dir())
            });
            queue.extend(entries.map(|entry| entry.path()));
        }
        let [path] = &matches[..] else { return None };
        Some(path.to_str()?.into())
    }
}

fn open_regular_file(path: &str) -> io::Result<FileStatus<File>> {
    let metadata = fs::metadata(path)?;
    // Opening a named pipe would block.
    if !metadata.is_file() {
        return Ok(FileStatus::NotAFile);
    }
    let (size, version) = (Some(metadata.len()), format_version(&metadata));
    Ok(FileStatus::Regular { file: File::open(path)?, size, version })
}

/// Returns a string that changes when the file's size or modification time changes.
fn format_version(metadata: &Metadata) -> String {
    format!("{:?}", (metadata.len(), metadata.modified().ok()))
}
