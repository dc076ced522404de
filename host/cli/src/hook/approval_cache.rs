//! Stores an approval for a later hook event about the same call.
//!
//! An agent's events share no id, so the key is the agent, session, `cwd`, tool and arguments.

use crate::state_dir::StateDir;
use hitl_protocol::{Call, CallId};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::{fs, path::PathBuf, time::Duration};

const CACHE_DIRECTORY: &str = "receipts";
/// Most entries are never read. This must exceed the duration of a long command, whose note is
/// delivered when it finishes.
const MAX_ENTRY_AGE: Duration = Duration::from_hours(6);

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CachedApproval {
    #[serde(rename = "approved")]
    pub is_approved: bool,
    pub note: Option<String>,
    pub call_id: Option<CallId>,
}

/// The file that stores one call's [`CachedApproval`]. It may not exist.
pub struct CacheEntry<'a> {
    state_dir: &'a StateDir,
    path: PathBuf,
}

impl<'a> CacheEntry<'a> {
    pub fn new(state_dir: &'a StateDir, call: &Call) -> serde_json::Result<Self> {
        let arguments: Value = serde_json::from_str(call.arguments.get())?;
        let mut key = json!([call.agent, call.session_id, call.cwd, call.tool_name, arguments]);
        key.sort_all_objects();
        let file_name = hex::encode(Sha256::digest(key.to_string()));
        Ok(Self { state_dir, path: state_dir.path().join(CACHE_DIRECTORY).join(file_name) })
    }

    pub fn read(&self) -> Option<CachedApproval> {
        serde_json::from_slice(&fs::read(&self.path).ok()?).ok()
    }

    /// Removes and returns the approval. Of several concurrent callers, only one receives it.
    pub fn take(&self) -> Option<CachedApproval> {
        self.read().filter(|_| fs::remove_file(&self.path).is_ok())
    }

    /// Stores `approval`, and deletes expired entries. On an error, the agent only prompts again.
    pub fn write(&self, approval: &CachedApproval) {
        let Ok(directory) = self.state_dir.create_subdirectory(CACHE_DIRECTORY) else { return };
        for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
            let modified_at = entry.metadata().and_then(|metadata| metadata.modified());
            if modified_at.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > MAX_ENTRY_AGE)) {
                let _ = fs::remove_file(entry.path());
            }
        }
        let _ = fs::write(&self.path, json!(approval).to_string());
    }
}
