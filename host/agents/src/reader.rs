//! Reads files into snapshots through a platform's I/O primitives, and detects later changes.

use crate::{Edit, FileContent, FileSnapshot};
use hitl_protocol::limits::{MAX_CALL_BYTES, MAX_PREVIEW_BYTES};
use hitl_protocol::{FileChange, NoPreview};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::io::{self, Read};

/// The limit on the text that is read for one call, which holds each text twice: as `before` and `after`.
const MAX_TEXT_BYTES: u64 = MAX_CALL_BYTES as u64 / 2;
/// The limit on the bytes of large files that are hashed for one call, so that its request is not
/// delayed. Beyond it, only a file's `version` detects a change.
const MAX_HASHED_BYTES: u64 = 256 << 20;

/// The read-only I/O primitives of the machine on which the agent's tools run.
#[expect(async_fn_in_trait, reason = "each platform polls these futures on one thread")]
pub trait FileReader {
    /// A handle to an open regular file.
    type File;

    /// Resolves `path` against `cwd`, and opens it if it is a regular file.
    async fn open_file(&self, path: &str, cwd: Option<&str>) -> OpenedPath<Self::File>;

    /// Reads `file`, whose reported size is `size`. Returns `None` on an error. For a file that
    /// exceeds `max_bytes`, returns either `None` or its first `max_bytes + 1` bytes.
    async fn read_bytes(
        &self,
        file: &mut Self::File,
        size: Option<u64>,
        max_bytes: usize,
    ) -> Option<Vec<u8>>;

    /// Returns the unread remainder of `file`, or `None` if the platform cannot stream files.
    fn into_stream(_file: Self::File) -> Option<Box<dyn Read>> {
        None
    }

    /// Returns the symbolic link at `path`, if there is one. Required for [`Edit::is_removal`].
    fn read_link(&self, _path: &str, _cwd: Option<&str>) -> Option<SymbolicLink> {
        None
    }

    /// Returns the only file below `cwd` whose path ends with `suffix`. Required for
    /// [`Edit::get_search_suffix`].
    fn search_file(&self, _suffix: &str, _cwd: Option<&str>) -> Option<String> {
        None
    }
}

pub struct OpenedPath<F> {
    /// The absolute path with symbolic links resolved, or the given path if it cannot be resolved.
    pub resolved_path: String,
    pub status: FileStatus<F>,
}

/// The result of opening a path. `version` is metadata that changes when the content does, such as
/// the size and modification time.
pub enum FileStatus<F> {
    Missing,
    NotAFile,
    Unreadable { version: String },
    Regular { file: F, size: Option<u64>, version: String },
}

pub struct SymbolicLink {
    /// The absolute path of the link itself, with the links in its parent directories resolved.
    pub resolved_path: String,
    pub target: String,
}

pub async fn read_snapshot(
    reader: &impl FileReader,
    path: &str,
    cwd: Option<&str>,
) -> FileSnapshot {
    BudgetedReader::new(reader, cwd).read_snapshot(path).await
}

/// Reads the files of one call, which share `MAX_TEXT_BYTES` and `MAX_HASHED_BYTES`.
pub async fn read_snapshots<'a>(
    reader: &impl FileReader,
    paths: impl IntoIterator<Item = &'a str>,
    cwd: Option<&str>,
) -> Vec<FileSnapshot> {
    let (mut reader, mut snapshots) = (BudgetedReader::new(reader, cwd), Vec::new());
    for path in paths {
        snapshots.push(reader.read_snapshot(path).await);
    }
    snapshots
}

/// Reads each path of `edit` as its tool would resolve it. A file that has no preview in
/// `known_changes` is not read again.
pub(crate) async fn read_edit_snapshots(
    reader: &impl FileReader,
    edit: &dyn Edit,
    cwd: Option<&str>,
    known_changes: &[FileChange],
) -> Vec<FileSnapshot> {
    let (mut budgeted_reader, mut snapshots) = (BudgetedReader::new(reader, cwd), Vec::new());
    for (index, path) in edit.list_paths().into_iter().enumerate() {
        let known_change =
            known_changes.iter().find(|change| change.path == path || change.resolved_path == path);
        let snapshot = if let Some(change) = known_change
            && let Some(cause) = change.no_preview
        {
            let content = FileContent::Opaque { cause, version: String::new() };
            FileSnapshot { resolved_path: change.resolved_path.clone(), content }
        } else if edit.is_removal(index)
            && let Some(SymbolicLink { resolved_path, target }) = reader.read_link(path, cwd)
        {
            let content = FileContent::Opaque { cause: NoPreview::Unpredictable, version: target };
            FileSnapshot { resolved_path, content }
        } else {
            budgeted_reader.read_or_search(path, edit.get_search_suffix()).await
        };
        snapshots.push(snapshot);
    }
    snapshots
}

/// Reads the files of one call, and tracks the limits that they share.
struct BudgetedReader<'a, R> {
    reader: &'a R,
    cwd: Option<&'a str>,
    remaining_text_bytes: u64,
    remaining_hash_bytes: u64,
}

impl<'a, R: FileReader> BudgetedReader<'a, R> {
    fn new(reader: &'a R, cwd: Option<&'a str>) -> Self {
        Self {
            reader,
            cwd,
            remaining_text_bytes: MAX_TEXT_BYTES,
            remaining_hash_bytes: MAX_HASHED_BYTES,
        }
    }

    /// Reads `path`. If it is missing, reads the file that matches `search_suffix` instead.
    async fn read_or_search(&mut self, path: &str, search_suffix: Option<&str>) -> FileSnapshot {
        let snapshot = self.read_snapshot(path).await;
        let suffix = search_suffix.filter(|_| snapshot.content == FileContent::Missing);
        match suffix.and_then(|suffix| self.reader.search_file(suffix, self.cwd)) {
            Some(matched_path) => self.read_snapshot(&matched_path).await,
            None => snapshot,
        }
    }

    async fn read_snapshot(&mut self, path: &str) -> FileSnapshot {
        let OpenedPath { resolved_path, status } = self.reader.open_file(path, self.cwd).await;
        let content = match status {
            FileStatus::Missing => FileContent::Missing,
            FileStatus::NotAFile => FileContent::NotAFile,
            FileStatus::Unreadable { version } => {
                FileContent::Opaque { cause: NoPreview::Unreadable, version }
            }
            FileStatus::Regular { file, size, version } => {
                self.read_content(file, size, version).await
            }
        };
        FileSnapshot { resolved_path, content }
    }

    async fn read_content(
        &mut self,
        mut file: R::File,
        size: Option<u64>,
        version: String,
    ) -> FileContent {
        if size > Some(MAX_PREVIEW_BYTES as u64) {
            return self.hash_large_file(file, &[], version);
        }
        // A file of unknown size is read if any budget remains.
        if size.unwrap_or(1) > self.remaining_text_bytes {
            return FileContent::Opaque { cause: NoPreview::OverBudget, version };
        }
        let Some(bytes) = self.reader.read_bytes(&mut file, size, MAX_PREVIEW_BYTES).await else {
            return FileContent::Opaque { cause: NoPreview::Unreadable, version };
        };
        self.remaining_text_bytes = self.remaining_text_bytes.saturating_sub(bytes.len() as u64);
        // The file may be longer than `size`.
        match bytes.len() > MAX_PREVIEW_BYTES {
            true => self.hash_large_file(file, &bytes, version),
            false => FileContent::from_bytes(bytes),
        }
    }

    /// Returns the content of a file that exceeds [`MAX_PREVIEW_BYTES`]. `prefix` has been read from it already.
    fn hash_large_file(&mut self, file: R::File, prefix: &[u8], version: String) -> FileContent {
        let Some(stream) = R::into_stream(file) else {
            return FileContent::Opaque { cause: NoPreview::TooLarge, version };
        };
        let mut hasher =
            digest_io::IoWrapper(Sha256::new_with_prefix(prefix).chain_update(&version));
        let Ok(byte_count) = io::copy(&mut stream.take(self.remaining_hash_bytes), &mut hasher)
        else {
            return FileContent::Opaque { cause: NoPreview::Unreadable, version };
        };
        self.remaining_hash_bytes -= byte_count;
        FileContent::Opaque {
            cause: NoPreview::TooLarge,
            version: hex::encode(hasher.0.finalize()),
        }
    }
}

/// A compact record of reviewed files, for a platform that rechecks them just before the tool runs.
#[derive(Serialize, Deserialize)]
pub struct FileDigests {
    paths: Vec<String>,
    cwd: Option<String>,
    digests: Vec<[u8; 32]>,
}

impl FileDigests {
    /// Records `snapshots`, which has one element for each of `paths`, in order.
    pub fn new(paths: &[&str], cwd: Option<&str>, snapshots: &[FileSnapshot]) -> Self {
        Self {
            paths: paths.iter().map(|&path| path.into()).collect(),
            cwd: cwd.map(Into::into),
            digests: snapshots.iter().map(compute_digest).collect(),
        }
    }

    /// Reads the files again, and returns true if none has changed.
    pub async fn is_current(&self, reader: &impl FileReader) -> bool {
        let paths = self.paths.iter().map(String::as_str);
        let snapshots = read_snapshots(reader, paths, self.cwd.as_deref()).await;
        snapshots.iter().map(compute_digest).eq(self.digests.iter().copied())
    }
}

fn compute_digest(FileSnapshot { resolved_path, content }: &FileSnapshot) -> [u8; 32] {
    let (kind, text) = match content {
        FileContent::Missing => ("missing", ""),
        FileContent::NotAFile => ("other", ""),
        FileContent::Text(text) => ("text", text.as_str()),
        FileContent::Opaque { version, .. } => ("opaque", version.as_str()),
    };
    Sha256::new_with_prefix(format!("{resolved_path}\0{kind}\0"))
        .chain_update(text)
        .finalize()
        .into()
}
