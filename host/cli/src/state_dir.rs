//! Manages the private directory that contains the store, the agent token and the host's address.

use crate::sqlite;
use etcetera::{BaseStrategy, HomeDirError};
use hitl_store::{RULES_BACKUP_FILE, Store, StoreError};
use serde::{Deserialize, Serialize};
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const STORE_FILE: &str = "hitl.db";
const AGENT_TOKEN_FILE: &str = "agent-token";
const HOST_RECORD_FILE: &str = "host.json";
/// Locked by a host from startup, so that a second host cannot use the directory.
const OWNER_LOCK_FILE: &str = "owner.lock";
/// Locked only after `HOST_RECORD_FILE` is written, so that no client uses a stale address.
const SERVING_LOCK_FILE: &str = "serving.lock";

#[derive(Debug, thiserror::Error)]
pub enum StateDirError {
    #[error(transparent)]
    NoHomeDirectory(#[from] HomeDirError),
    #[error("cannot resolve the state directory {path}: {cause}")]
    InvalidPath { path: PathBuf, cause: io::Error },
    #[error("cannot write to the state directory {path}: {cause}")]
    NotWritable { path: PathBuf, cause: io::Error },
    #[error("cannot write {path}: {cause}")]
    WriteFailed { path: PathBuf, cause: io::Error },
    #[error("cannot serialize {HOST_RECORD_FILE}: {0}")]
    SerializationFailed(serde_json::Error),
    #[error("cannot open {path}: {cause}")]
    StoreOpenFailed { path: PathBuf, cause: Box<StoreError> },
    #[error("cannot lock the state directory {path}: {cause}")]
    LockFailed { path: PathBuf, cause: io::Error },
    #[error(
        "another host is using the state directory {path}{}",
        origin.as_ref().map_or_default(|origin| format!(", at {origin}"))
    )]
    InUse { path: PathBuf, origin: Option<String> },
}

type Result<T> = std::result::Result<T, StateDirError>;

#[derive(Clone)]
pub struct StateDir {
    path: PathBuf,
}

/// The address of a host, and the configuration file that it was started with.
#[derive(Serialize, Deserialize)]
pub struct HostRecord {
    pub origin: String,
    pub endpoint: String,
    #[serde(rename = "config")]
    pub config_path: Option<PathBuf>,
}

impl HostRecord {
    /// Returns the URL path that clients request to detect a suspended host.
    pub fn format_probe_path(&self) -> String {
        format!("{}/ping", self.endpoint)
    }
}

impl StateDir {
    /// Returns the directory at `explicit_path`, or else the user's default. Creates nothing.
    pub fn locate(explicit_path: Option<PathBuf>) -> Result<Self> {
        let path = match explicit_path {
            Some(path) => path,
            None => {
                let strategy = etcetera::choose_base_strategy()?;
                strategy.state_dir().unwrap_or_else(|| strategy.data_dir()).join("hitl")
            }
        };
        match std::path::absolute(&path) {
            Ok(path) => Ok(Self { path }),
            Err(cause) => Err(StateDirError::InvalidPath { path, cause }),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn create_directory(&self) -> io::Result<()> {
        fs::create_dir_all(&self.path)?;
        // A non-empty directory may be shared with other programs, so its mode is not changed.
        #[cfg(unix)]
        if fs::read_dir(&self.path)?.next().is_none() {
            use std::os::unix::fs::PermissionsExt;
            fs::set_permissions(&self.path, fs::Permissions::from_mode(0o700))?;
        }
        Ok(())
    }

    /// Opens the file `name` for writing, and creates it with mode 0600 if it does not exist.
    fn open_private_file(&self, name: &str) -> Result<File> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.write(true).create(true).truncate(false);
        let file = self.create_directory().and_then(|()| options.open(self.path.join(name)));
        file.map_err(|cause| StateDirError::NotWritable { path: self.path.clone(), cause })
    }

    fn write_file(&self, name: &str, text: &str) -> Result<()> {
        let mut file = self.open_private_file(name)?;
        file.set_len(0)
            .and_then(|()| file.write_all(text.as_bytes()))
            .map_err(|cause| StateDirError::WriteFailed { path: self.path.join(name), cause })
    }

    /// Creates the subdirectory `name` with mode 0700 if it does not exist, and returns its path.
    pub fn create_subdirectory(&self, name: &str) -> io::Result<PathBuf> {
        let (path, mut builder) = (self.path.join(name), fs::DirBuilder::new());
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&path).map(|()| path)
    }

    /// Opens the store, and creates it if it does not exist.
    pub fn open_store(&self) -> Result<Store> {
        self.create_directory()
            .map_err(|cause| StateDirError::NotWritable { path: self.path.clone(), cause })?;
        open_store_at(Some(self.path.join(STORE_FILE)))
    }

    /// Opens the store if it or its rules backup exists. Otherwise returns an empty in-memory store.
    pub fn open_existing_store(&self) -> Result<Store> {
        let is_missing = |name| matches!(self.path.join(name).try_exists(), Ok(false));
        match is_missing(STORE_FILE) && is_missing(RULES_BACKUP_FILE) {
            true => open_store_at(None),
            false => self.open_store(),
        }
    }

    /// Locks the directory against other hosts, until the returned file is closed.
    pub fn acquire_owner_lock(&self) -> Result<File> {
        let lock_file = self.open_private_file(OWNER_LOCK_FILE)?;
        let path = self.path.clone();
        match lock_file.try_lock() {
            Ok(()) => Ok(lock_file),
            Err(TryLockError::WouldBlock) => {
                let origin = self.read_host_record().map(|record| record.origin);
                Err(StateDirError::InUse { path, origin })
            }
            Err(TryLockError::Error(cause)) => Err(StateDirError::LockFailed { path, cause }),
        }
    }

    /// Writes `record`, which clients use until the returned lock file is closed.
    pub fn publish_host_record(&self, record: &HostRecord) -> Result<File> {
        let json = serde_json::to_string(record).map_err(StateDirError::SerializationFailed)?;
        self.write_file(HOST_RECORD_FILE, &json)?;
        let lock_file = self.open_private_file(SERVING_LOCK_FILE)?;
        lock_file
            .lock()
            .map_err(|cause| StateDirError::LockFailed { path: self.path.clone(), cause })?;
        Ok(lock_file)
    }

    /// Returns the record of the most recently started host, whether or not it is still running.
    pub fn read_host_record(&self) -> Option<HostRecord> {
        serde_json::from_slice(&fs::read(self.path.join(HOST_RECORD_FILE)).ok()?).ok()
    }

    pub fn find_running_host(&self) -> Option<HostRecord> {
        let lock_result = File::open(self.path.join(SERVING_LOCK_FILE)).ok()?.try_lock_shared();
        matches!(lock_result, Err(TryLockError::WouldBlock)).then(|| self.read_host_record())?
    }

    pub fn read_agent_token(&self) -> io::Result<String> {
        fs::read_to_string(self.path.join(AGENT_TOKEN_FILE)).map(|token| token.trim().to_owned())
    }

    pub fn write_agent_token(&self, token: &str) -> Result<()> {
        self.write_file(AGENT_TOKEN_FILE, token)
    }
}

fn open_store_at(path: Option<PathBuf>) -> Result<Store> {
    sqlite::open_store(path.clone()).map_err(|cause| StateDirError::StoreOpenFailed {
        path: path.unwrap_or_else(|| sqlite::IN_MEMORY_PATH.into()),
        cause: cause.into(),
    })
}
