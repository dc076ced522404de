//! Recovery from corruption, deletion or replacement of the store's files.

use crate::{DriverError, RULES_BACKUP_FILE, Store, StoreError, StoreResult};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The `(select, insert)` statements that copy the rows that a running host needs to a replacement store.
const LIVE_ROW_STATEMENTS: [(&str, &str); 4] = [
    ("SELECT * FROM switches", "INSERT OR IGNORE INTO switches VALUES (?, ?)"),
    ("SELECT * FROM reviewers", "INSERT OR IGNORE INTO reviewers VALUES (?, ?)"),
    ("SELECT * FROM open_calls", "INSERT OR IGNORE INTO open_calls VALUES (?, ?, ?)"),
    (
        "SELECT * FROM detached_calls",
        "INSERT OR IGNORE INTO detached_calls VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
    ),
];

/// The contents of [`RULES_BACKUP_FILE`]: the rows of two tables.
#[derive(Default, Serialize, Deserialize)]
struct RulesBackup {
    rules: Vec<[Value; 3]>,
    switches: Vec<[Value; 2]>,
}

/// SQLite's messages for `SQLITE_CORRUPT` and `SQLITE_NOTADB`, which every driver passes on.
const CORRUPTION_MESSAGES: [&str; 3] =
    ["disk image is malformed", "malformed database schema", "not a database"];

impl Store {
    /// Returns how many times the files were deleted or replaced while this store had them open.
    pub fn replacement_count(&self) -> u32 {
        self.replacement_count
    }

    /// Switches to the files that other processes now see, if those are no longer the open ones.
    /// Otherwise a rule saved from now on would never be read here.
    pub fn reopen_if_replaced(&mut self) -> StoreResult<()> {
        if self.is_prepared && self.sql.is_replaced() {
            for (select, insert) in LIVE_ROW_STATEMENTS {
                // The old files may be unreadable, which is a common reason to replace them.
                let rows = self.sql.query_rows(select, &[]).unwrap_or_default();
                self.rows_to_move.extend(rows.into_iter().map(|row| (insert, row)));
            }
            self.sql.close();
            self.is_prepared = false;
            self.replacement_count += 1;
        }
        self.prepare()
    }

    pub(crate) fn insert_moved_rows(&mut self) -> StoreResult<()> {
        if !self.rows_to_move.is_empty() {
            let rows = self.rows_to_move.clone();
            self.run_transaction_without_reopening(|store| {
                store.rules_changed = true;
                rows.iter().try_for_each(|(insert, row)| store.execute_statement(insert, row))
            })?;
            self.rows_to_move.clear();
        }
        Ok(())
    }

    /// Writes [`RULES_BACKUP_FILE`]. Must be called inside a transaction, whose lock orders the
    /// writes of different processes.
    pub(crate) fn back_up_rules(&mut self) -> StoreResult<()> {
        let backup = RulesBackup {
            rules: self.query_rows("SELECT id, rule, expires_at FROM rules ORDER BY id", &[])?,
            switches: self.query_rows("SELECT name, is_on FROM switches", &[])?,
        };
        let result = self.sql.write_file(RULES_BACKUP_FILE, &serde_json::to_string(&backup)?);
        result.map_err(|cause| StoreError::BackupInaccessible { cause })
    }

    pub(crate) fn restore_rules(&mut self) -> StoreResult<()> {
        let json = self
            .sql
            .read_file(RULES_BACKUP_FILE)
            .map_err(|cause| StoreError::BackupInaccessible { cause })?;
        let backup = json.map(|json| serde_json::from_str(&json)).transpose();
        let RulesBackup { rules, switches } = backup
            .map_err(|error| StoreError::BackupInvalid { parser_message: error.to_string() })?
            .unwrap_or_default();
        rules.iter().try_for_each(|row| {
            self.execute_statement("INSERT INTO rules VALUES (?, ?, ?)", row)
        })?;
        switches
            .iter()
            .try_for_each(|row| self.execute_statement("INSERT INTO switches VALUES (?, ?)", row))
    }

    pub(crate) fn classify_error(&mut self, cause: DriverError) -> StoreError {
        let message = cause.to_string();
        if !CORRUPTION_MESSAGES.iter().any(|pattern| message.contains(pattern)) {
            return StoreError::StoreUnavailable { cause };
        }
        let path = self.sql.get_path();
        match self.sql.read_file(RULES_BACKUP_FILE) {
            Ok(Some(_)) => StoreError::CorruptWithBackup { path, cause },
            Ok(None) | Err(_) => StoreError::CorruptWithoutBackup { path, cause },
        }
    }
}
