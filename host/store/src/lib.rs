//! Schema, migrations and queries, over any synchronous SQLite driver.
//!
//! The store reads no clock: the caller passes in the time.

mod detached;
mod driver;
mod error;
mod expiry;
mod journal;
mod log;
#[cfg(test)]
mod memory_driver;
mod plans;
mod recovery;
mod reviewer_tokens;
mod schema;
mod settings;
mod void_approvals;

pub use detached::{DetachedCall, IdempotencyKey};
pub use driver::{DriverError, Sql};
pub use error::StoreError;
pub use expiry::MAX_BATCH_ROWS;
pub use log::LogRecord;

use schema::Migration;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

type StoreResult<T> = Result<T, StoreError>;

/// A copy of the saved rules and switches, in the store's directory. A new store starts with them.
pub const RULES_BACKUP_FILE: &str = "rules-backup.json";

const LONG_BUSY_TIMEOUT: &str = "PRAGMA busy_timeout = 2000;";
const SHORT_BUSY_TIMEOUT: &str = "PRAGMA busy_timeout = 20;";
/// The upper bound for an integer parameter, so that a JavaScript driver represents it exactly.
const MAX_INTEGER_PARAM: u64 = 1 << 52;

pub struct Store {
    sql: Box<dyn Sql>,
    migrations: &'static [Migration],
    is_prepared: bool,
    /// True if the last `BEGIN IMMEDIATE` failed. [`SHORT_BUSY_TIMEOUT`] then applies.
    last_lock_timed_out: bool,
    /// True if the open transaction has written to `rules` or `switches`, so that their backup is
    /// out of date.
    rules_changed: bool,
    replacement_count: u32,
    /// Rows read from replaced files, each with the statement that inserts it into the new files.
    rows_to_move: Vec<(&'static str, Vec<Value>)>,
}

impl Store {
    /// Creates a store without opening the database. Every query calls [`Store::prepare`], so a
    /// failure to open it is retried.
    pub fn new(sql: impl Sql + 'static) -> Self {
        Self {
            sql: Box::new(sql),
            migrations: schema::MIGRATIONS,
            is_prepared: false,
            last_lock_timed_out: false,
            rules_changed: false,
            replacement_count: 0,
            rows_to_move: Vec::new(),
        }
    }

    /// Creates or migrates the schema.
    pub fn prepare(&mut self) -> StoreResult<()> {
        if !self.is_prepared {
            self.is_prepared = true;
            self.migrate_schema().and_then(|()| self.insert_moved_rows()).inspect_err(|_| {
                // The next attempt must reopen the file, in case the user has replaced it.
                self.sql.close();
                self.is_prepared = false;
            })?;
        }
        Ok(())
    }

    /// Returns a number that changes when another connection writes, or the files are replaced.
    pub fn get_revision(&mut self) -> StoreResult<u64> {
        self.reopen_if_replaced()?;
        let version: u32 = self.query_value("PRAGMA data_version", &[])?.unwrap_or_default();
        Ok(u64::from(self.replacement_count) << 32 | u64::from(version))
    }

    /// Runs `operation` in a transaction, which is rolled back if it returns an error.
    pub fn run_transaction<T>(
        &mut self,
        operation: impl FnOnce(&mut Self) -> StoreResult<T>,
    ) -> StoreResult<T> {
        self.reopen_if_replaced()?;
        self.run_transaction_without_reopening(operation)
    }

    fn run_transaction_without_reopening<T>(
        &mut self,
        operation: impl FnOnce(&mut Self) -> StoreResult<T>,
    ) -> StoreResult<T> {
        let begin_result = self.execute_statement("BEGIN IMMEDIATE", &[]);
        // While another process holds the write lock, only the first call waits for the long timeout.
        if self.last_lock_timed_out != begin_result.is_err() {
            self.last_lock_timed_out = begin_result.is_err();
            self.apply_busy_timeout()?;
        }
        begin_result?;
        let result = operation(self).and_then(|value| {
            if self.rules_changed {
                self.back_up_rules()?;
            }
            self.execute_statement("COMMIT", &[]).map(|()| value)
        });
        if result.is_err() {
            // This fails only if SQLite has already rolled back, as it does on a full disk.
            let _ = self.execute_statement("ROLLBACK", &[]);
        }
        if std::mem::take(&mut self.rules_changed) {
            // Rules then survive the loss of the `-wal` file. The hourly sweep retries a failure.
            let _ = self.checkpoint_wal();
        }
        result
    }

    fn apply_busy_timeout(&mut self) -> StoreResult<()> {
        self.execute_batch(match self.last_lock_timed_out {
            true => SHORT_BUSY_TIMEOUT,
            false => LONG_BUSY_TIMEOUT,
        })
    }

    /// Returns the rows of `statement`, each deserialized from the tuple of its columns.
    fn query_rows<T: DeserializeOwned>(
        &mut self,
        statement: &'static str,
        params: &[Value],
    ) -> StoreResult<Vec<T>> {
        self.prepare()?;
        let rows =
            self.sql.query_rows(statement, params).map_err(|cause| self.classify_error(cause))?;
        rows.into_iter().map(|row| Ok(serde_json::from_value(Value::Array(row))?)).collect()
    }

    /// Returns the only column of the last row, or `None` if `statement` yields no row.
    fn query_value<T: DeserializeOwned>(
        &mut self,
        statement: &'static str,
        params: &[Value],
    ) -> StoreResult<Option<T>> {
        Ok(self.query_rows::<(T,)>(statement, params)?.pop().map(|(value,)| value))
    }

    fn execute_statement(&mut self, statement: &'static str, params: &[Value]) -> StoreResult<()> {
        self.query_rows::<Value>(statement, params).map(drop)
    }

    fn execute_batch(&mut self, statements: &str) -> StoreResult<()> {
        self.sql.execute_batch(statements).map_err(|cause| self.classify_error(cause))
    }
}

/// Serializes `value` for a column that holds JSON text.
fn encode_json(value: &impl Serialize) -> StoreResult<Value> {
    Ok(serde_json::to_string(value)?.into())
}
