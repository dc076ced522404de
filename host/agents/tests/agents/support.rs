//! Provides an in-memory file system and other shared test helpers.

use futures_util::FutureExt;
use hitl_agents::reader::{FileReader, FileStatus, OpenedPath};
use hitl_agents::{AGENTS, Adapter};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::io::{Cursor, Read};

pub const CWD: &str = "/project";

/// Files in [`CWD`], all with the same `version`.
#[derive(Default)]
pub struct MemoryReader {
    files: RefCell<HashMap<String, Vec<u8>>>,
    omits_sizes: bool,
    pub open_count: Cell<usize>,
}

impl MemoryReader {
    pub fn with_file(self, name: &str, content: impl Into<Vec<u8>>) -> Self {
        self.write_file(name, content);
        self
    }

    pub fn without_sizes(self) -> Self {
        Self { omits_sizes: true, ..self }
    }

    pub fn write_file(&self, name: &str, content: impl Into<Vec<u8>>) {
        self.files.borrow_mut().insert(resolve_path(name), content.into());
    }
}

impl FileReader for MemoryReader {
    type File = Cursor<Vec<u8>>;

    async fn open_file(&self, path: &str, _cwd: Option<&str>) -> OpenedPath<Self::File> {
        self.open_count.update(|count| count + 1);
        let resolved_path = resolve_path(path);
        let status = match self.files.borrow().get(&resolved_path) {
            Some(bytes) => FileStatus::Regular {
                file: Cursor::new(bytes.clone()),
                size: (!self.omits_sizes).then_some(bytes.len() as u64),
                version: "1".into(),
            },
            None => FileStatus::Missing,
        };
        OpenedPath { resolved_path, status }
    }

    async fn read_bytes(
        &self,
        file: &mut Self::File,
        _size: Option<u64>,
        max_bytes: usize,
    ) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        file.take(max_bytes as u64 + 1).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    fn into_stream(file: Self::File) -> Option<Box<dyn Read>> {
        Some(Box::new(file))
    }
}

fn resolve_path(path: &str) -> String {
    if path.starts_with('/') { path.into() } else { format!("{CWD}/{path}") }
}

/// Returns the output of a future that never suspends.
pub fn poll_once<T>(future: impl Future<Output = T>) -> T {
    future.now_or_never().unwrap()
}

pub fn get_adapter(agent_name: &str) -> Adapter {
    AGENTS.iter().find(|agent| agent.get_descriptor().name == agent_name).unwrap().get_adapter()
}
