//! The SQLite driver that a platform supplies.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

/// One SQLite connection, which opens at first use. Parameters and columns are null, integers or strings.
pub trait Sql: Send {
    /// Executes several statements, which take no parameters.
    fn execute_batch(&mut self, statements: &str) -> Result<(), DriverError>;
    /// Executes one statement, with `params` bound to its `?` placeholders in order, and returns its rows.
    fn query_rows(
        &mut self,
        statement: &'static str,
        params: &[Value],
    ) -> Result<Vec<Vec<Value>>, DriverError>;
    /// Returns the path of the database file.
    fn get_path(&self) -> String;
    /// Returns whether the database, or its `-wal` or `-shm` file, is no longer the one that is open.
    fn is_replaced(&mut self) -> bool;
    /// Closes the connection. The next statement opens it again.
    fn close(&mut self);
    /// Reads the file `name` in the database's directory. Returns `None` if it does not exist.
    fn read_file(&mut self, name: &str) -> Result<Option<String>, DriverError>;
    /// Replaces the file `name` in the database's directory atomically.
    fn write_file(&mut self, name: &str, text: &str) -> Result<(), DriverError>;
}

/// `message` is the driver's text, unchanged, because the store detects corruption from it.
#[derive(Debug, Serialize, JsonSchema, thiserror::Error)]
#[serde(tag = "kind")]
pub enum DriverError {
    #[error("{message}")]
    #[serde(rename = "driverOpenFailed")]
    OpenFailed { message: String },
    #[error("{message}")]
    #[serde(rename = "driverStatementFailed")]
    StatementFailed { message: String },
    #[error("{message}")]
    #[serde(rename = "driverFileAccessFailed")]
    FileAccessFailed { message: String },
}
