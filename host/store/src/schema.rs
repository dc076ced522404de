//! The store's formats and the migrations between them.

use crate::{LONG_BUSY_TIMEOUT, Store, StoreError, StoreResult};

/// Converts the store to the next format, with any mix of SQL and Rust.
///
/// All outstanding migrations run in one transaction, so a migration must not start its own. One
/// that rewrites `rules` or `switches` must set `rules_changed`, which updates their backup.
pub(crate) type Migration = fn(&mut Store) -> StoreResult<()>;

/// The migration at index `n` converts format `n` to `n + 1`. The format is SQLite's
/// `user_version`. A released format never changes: append a migration instead.
pub(crate) const MIGRATIONS: &[Migration] = &[
    |store| store.execute_batch(include_str!("format-1.sql")),
    |store| store.execute_batch(include_str!("format-2.sql")),
];

impl Store {
    pub(crate) fn migrate_schema(&mut self) -> StoreResult<()> {
        let migrations = self.migrations;
        self.execute_batch(LONG_BUSY_TIMEOUT)?;
        // Expired rows may hold secrets, which SQLite leaves in free pages without `secure_delete`.
        self.execute_batch(
            "PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;",
        )?;
        if self.read_format()? == migrations.len() {
            return Ok(());
        }
        self.execute_batch("PRAGMA journal_mode = WAL;")?;
        self.run_transaction_without_reopening(|store| {
            // Another process may have migrated the store before this one acquired the write lock.
            let format = store.read_format()?;
            if format > 0 {
                // This comes first so that the rules are saved even if a corrupt log fails a migration.
                store.back_up_rules()?;
            }
            migrations[format..].iter().try_for_each(|migration| migration(store))?;
            if format == 0 {
                store.restore_rules()?;
                store.rules_changed = true;
            }
            store.execute_batch(&format!("PRAGMA user_version = {};", migrations.len()))
        })
    }

    /// Returns the store's format, or an error if it is newer than this release supports.
    pub(crate) fn read_format(&mut self) -> StoreResult<usize> {
        let format = self.query_value("PRAGMA user_version", &[])?.unwrap_or_default();
        let max_format = self.migrations.len();
        if format > max_format {
            return Err(StoreError::UnsupportedFormat { format, max_format });
        }
        Ok(format)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Sql, memory_driver::MemoryDriver};
    use serde_json::{Value, json};

    const WITH_RUST_MIGRATION: &[Migration] = &[MIGRATIONS[0], MIGRATIONS[1], add_tool_column];

    /// Adds a column in SQL, and fills it in Rust by parsing each rule.
    fn add_tool_column(store: &mut Store) -> StoreResult<()> {
        store.execute_batch("ALTER TABLE rules ADD COLUMN tool TEXT;")?;
        let rows: Vec<(u64, String)> =
            store.query_rows("SELECT id, rule FROM rules ORDER BY id", &[])?;
        rows.into_iter().try_for_each(|(id, json)| {
            let rule: Value = serde_json::from_str(&json)?;
            let params = [rule["tool"].clone(), json!(id)];
            store.execute_statement("UPDATE rules SET tool = ? WHERE id = ?", &params)
        })
    }

    /// Creates a format 1 database with `rules` as the texts of its saved rules.
    fn create_database(rules: [&str; 2]) -> MemoryDriver {
        let mut driver = MemoryDriver::new();
        Store { migrations: &MIGRATIONS[..1], ..Store::new(driver.clone()) }.prepare().unwrap();
        for rule in rules {
            driver.query_rows("INSERT INTO rules (rule) VALUES (?)", &[json!(rule)]).unwrap();
        }
        driver
    }

    fn query_json(driver: &MemoryDriver, statement: &'static str) -> Value {
        json!(driver.clone().query_rows(statement, &[]).unwrap())
    }

    #[test]
    fn a_rust_migration_is_committed_with_the_new_format() {
        let driver = create_database([r#"{"tool":"bash"}"#, r#"{"tool":"edit"}"#]);
        let mut store = Store { migrations: WITH_RUST_MIGRATION, ..Store::new(driver.clone()) };
        store.prepare().unwrap();
        assert_eq!(query_json(&driver, "PRAGMA user_version"), json!([[3]]));
        let tools = query_json(&driver, "SELECT tool FROM rules ORDER BY id");
        assert_eq!(tools, json!([["bash"], ["edit"]]));
    }

    #[test]
    fn a_failed_rust_migration_rolls_back_every_migration_and_is_retried() {
        let driver = create_database([r#"{"tool":"bash"}"#, "not JSON"]);
        let dump_database = || {
            ["PRAGMA user_version", "SELECT sql FROM sqlite_schema", "SELECT * FROM rules"]
                .map(|statement| query_json(&driver, statement))
        };
        let expected = dump_database();
        let mut store = Store { migrations: WITH_RUST_MIGRATION, ..Store::new(driver.clone()) };
        assert!(matches!(store.prepare(), Err(StoreError::InvalidStoredValue { .. })));
        assert_eq!(dump_database(), expected);

        query_json(&driver, "DELETE FROM rules WHERE rule = 'not JSON'");
        store.prepare().unwrap();
        assert_eq!(query_json(&driver, "SELECT tool FROM rules"), json!([["bash"]]));
    }
}
