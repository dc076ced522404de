//! Reads files through the `fs` service of the agent's own tools.

use crate::bridge::{FileLocation, FileQuery, FileStat, JsRequest};
use crate::executor::JsChannel;
use hitl_agents::reader::{FileReader, FileStatus, OpenedPath};

/// Returns `path` with its symbolic links resolved, without reading the file, or `None` if DSH cannot resolve it.
pub async fn resolve_path(channel: &JsChannel, path: &str, cwd: Option<&str>) -> Option<String> {
    let location = channel.send_request(JsRequest::LocateFile, FileQuery { path, cwd }).await;
    Some(location.ok()?.resolved_path)
}

impl FileReader for JsChannel {
    /// JavaScript holds the target of the last `locateFile`.
    type File = ();

    async fn open_file(&self, path: &str, cwd: Option<&str>) -> OpenedPath<()> {
        let location = self.send_request(JsRequest::LocateFile, FileQuery { path, cwd }).await;
        let Ok(FileLocation { resolved_path, stat }) = location else {
            let status = FileStatus::Unreadable { version: String::new() };
            return OpenedPath { resolved_path: path.into(), status };
        };
        let status = match stat {
            None => FileStatus::Missing,
            Some(stat) if stat.file_type != "file" => FileStatus::NotAFile,
            Some(FileStat { size, version, .. }) => FileStatus::Regular { file: (), size, version },
        };
        OpenedPath { resolved_path, status }
    }

    async fn read_bytes(&self, _: &mut (), _: Option<u64>, max_bytes: usize) -> Option<Vec<u8>> {
        self.request_bytes(JsRequest::ReadFile, max_bytes).await.ok()?
    }
}
