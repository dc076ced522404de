//! Implements the store's SQL driver with rusqlite.

use hitl_store::{DriverError, Sql, Store, StoreError};
use rusqlite::config::DbConfig;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, params_from_iter};
use serde_json::Value;
use std::io::{self, ErrorKind, Write};
use std::{fs, path::Path, path::PathBuf};

pub const IN_MEMORY_PATH: &str = ":memory:";
/// The suffixes that, appended to a database's path, give the paths of all of its files.
const FILE_SUFFIXES: [&str; 3] = ["", "-wal", "-shm"];

/// A file's device and inode, or `None` if it does not exist.
type FileId = Option<(u64, u64)>;

struct SqliteDriver {
    /// `None` for a database in memory.
    path: Option<PathBuf>,
    connection: Option<Connection>,
    /// The open files, in the order of [`FILE_SUFFIXES`]. `None` until SQLite has opened one.
    file_ids: [FileId; 3],
}

/// Opens the store at `path`, and creates it if it does not exist. With no `path`, it is in memory.
pub fn open_store(path: Option<PathBuf>) -> Result<Store, StoreError> {
    let mut store = Store::new(SqliteDriver { path, connection: None, file_ids: [None; 3] });
    store.get_revision()?;
    Ok(store)
}

impl SqliteDriver {
    fn ensure_connection(&mut self) -> Result<&Connection, DriverError> {
        if let Some(ref connection) = self.connection {
            return Ok(connection);
        }
        let connection = match &self.path {
            Some(path) => {
                create_database_file(path).map_err(convert_open_error)?;
                self.file_ids = [read_file_id(path), None, None];
                Connection::open(path)
            }
            None => Connection::open_in_memory(),
        }
        .map_err(convert_open_error)?;
        connection.set_prepared_statement_cache_capacity(64);
        Ok(self.connection.insert(connection))
    }

    fn read_file_ids(&self) -> [FileId; 3] {
        FILE_SUFFIXES.map(|suffix| read_file_id(&append_suffix(self.path.as_ref()?, suffix)))
    }
}

impl Sql for SqliteDriver {
    fn execute_batch(&mut self, statements: &str) -> Result<(), DriverError> {
        self.ensure_connection()?.execute_batch(statements).map_err(convert_statement_error)
    }

    fn query_rows(
        &mut self,
        statement: &'static str,
        params: &[Value],
    ) -> Result<Vec<Vec<Value>>, DriverError> {
        let connection = self.ensure_connection()?;
        let rows = connection.prepare_cached(statement).and_then(|mut statement| {
            let column_count = statement.column_count();
            let rows = statement.query(params_from_iter(params.iter().map(convert_param)))?;
            rows.mapped(|row| {
                (0..column_count).map(|index| convert_column(row.get_ref(index)?)).collect()
            })
            .collect()
        });
        rows.map_err(convert_statement_error)
    }

    fn get_path(&self) -> String {
        self.path.as_ref().map_or(IN_MEMORY_PATH.into(), |path| path.display().to_string())
    }

    fn is_replaced(&mut self) -> bool {
        let current_ids = self.read_file_ids();
        self.file_ids.iter_mut().zip(current_ids).any(|(open_id, current_id)| {
            *open_id = open_id.or(current_id);
            *open_id != current_id
        })
    }

    fn close(&mut self) {
        let Some(connection) = self.connection.take() else { return };
        let [_, wal_id, _] = self.read_file_ids();
        if self.file_ids[1].zip(wal_id).is_some_and(|(open_id, current_id)| open_id != current_id) {
            // The closing checkpoint would delete the `-wal` file that another process has created.
            let _ = connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
        }
    }

    fn read_file(&mut self, name: &str) -> Result<Option<String>, DriverError> {
        let Some(path) = &self.path else { return Ok(None) };
        match fs::read_to_string(path.with_file_name(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            result => result.map(Some).map_err(convert_file_error),
        }
    }

    fn write_file(&mut self, name: &str, text: &str) -> Result<(), DriverError> {
        let Some(directory) = self.path.as_deref().and_then(Path::parent) else { return Ok(()) };
        let result = tempfile::NamedTempFile::new_in(directory).and_then(|mut file| {
            file.write_all(text.as_bytes())?;
            file.as_file().sync_all()?;
            file.persist(directory.join(name))?;
            Ok(())
        });
        result.map_err(convert_file_error)
    }
}

fn convert_open_error(error: impl ToString) -> DriverError {
    DriverError::OpenFailed { message: error.to_string() }
}

fn convert_statement_error(error: rusqlite::Error) -> DriverError {
    DriverError::StatementFailed { message: error.to_string() }
}

fn convert_file_error(error: io::Error) -> DriverError {
    DriverError::FileAccessFailed { message: error.to_string() }
}

/// Creates an empty database that only this user can read, unless `path` exists.
fn create_database_file(path: &Path) -> io::Result<()> {
    if path.try_exists()? {
        return Ok(());
    }
    // Any `-wal` or `-shm` file belongs to a deleted database, which a running host may still have open.
    for suffix in &FILE_SUFFIXES[1..] {
        let _ = fs::remove_file(append_suffix(path, suffix));
    }
    let (mut builder, mut options) = (fs::DirBuilder::new(), fs::OpenOptions::new());
    #[cfg(unix)]
    {
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    path.parent().map_or(Ok(()), |parent| builder.recursive(true).create(parent))?;
    options.write(true).create(true).truncate(false).open(path).map(drop)
}

fn append_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut path = path.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

#[cfg(unix)]
fn read_file_id(path: &Path) -> FileId {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).ok().map(|metadata| (metadata.dev(), metadata.ino()))
}

/// Returns `None`, because Windows does not allow an open database to be deleted or replaced.
#[cfg(not(unix))]
fn read_file_id(_: &Path) -> FileId {
    None
}

fn convert_param(value: &Value) -> ValueRef<'_> {
    match value {
        Value::String(text) => ValueRef::Text(text.as_bytes()),
        other => other.as_i64().map_or(ValueRef::Null, ValueRef::Integer),
    }
}

fn convert_column(value: ValueRef<'_>) -> rusqlite::Result<Value> {
    Ok(match value {
        ValueRef::Integer(number) => number.into(),
        other => other.as_str_or_null()?.into(),
    })
}
