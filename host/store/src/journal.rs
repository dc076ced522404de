//! A journal of the calls that are pending on a connection, so that they are logged if the host is killed.

use crate::{LogRecord, Store, StoreResult, encode_json};
use hitl_protocol::RequestId;
use serde_json::{Value, json};

impl Store {
    /// Saves `record` as the entry that its call gets if it is never settled.
    pub fn add_to_journal(&mut self, record: &LogRecord) -> StoreResult<()> {
        let detail = record.detail.as_ref().map_or(Ok(Value::Null), encode_json)?;
        let params = [json!(record.entry.id), encode_json(&record.entry)?, detail];
        self.run_transaction(|store| {
            store.execute_statement("INSERT INTO open_calls VALUES (?, ?, ?)", &params)
        })
    }

    /// Removes a call's provisional entry. Must be called inside [`Store::run_transaction`], before
    /// its final entry is appended.
    pub fn remove_from_journal(&mut self, id: &RequestId) -> StoreResult<()> {
        let params = [json!(id)];
        if self
            .query_value::<u8>("DELETE FROM open_calls WHERE id = ? RETURNING 1", &params)?
            .is_none()
        {
            // Another host that shares the store has started since, and flushed the journal to the log.
            self.execute_statement("DELETE FROM decisions WHERE id = ?", &params)?;
        }
        Ok(())
    }

    /// Moves the journal into the log. The host that wrote the journal must have stopped.
    pub fn flush_journal(&mut self) -> StoreResult<()> {
        const SELECT_OLDEST: &str = "SELECT entry, detail FROM open_calls ORDER BY rowid LIMIT 1";
        if self.query_value::<u8>("SELECT 1 FROM open_calls LIMIT 1", &[])?.is_none() {
            return Ok(());
        }
        self.run_transaction(|store| {
            while let Some((entry, detail)) =
                store.query_rows::<(String, Option<String>)>(SELECT_OLDEST, &[])?.pop()
            {
                let detail = detail.map(|json| serde_json::from_str(&json)).transpose()?;
                let record = LogRecord { entry: serde_json::from_str(&entry)?, detail };
                store.remove_from_journal(&record.entry.id)?;
                store.append_log_record(&record)?;
            }
            Ok(())
        })
    }
}
