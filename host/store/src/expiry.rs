//! Deletes old data in batches that are small enough not to delay a call.

use crate::{MAX_INTEGER_PARAM, SHORT_BUSY_TIMEOUT, Store, StoreResult, encode_json};
use hitl_protocol::{EpochMillis, limits::MIB};
use serde_json::json;

pub const MAX_BATCH_ROWS: usize = 64;
/// A batch ends with the entry that reaches this size, because `secure_delete` overwrites every
/// deleted page.
const MAX_BATCH_BYTES: usize = MIB;
const MAX_STORE_BYTES: i64 = 1024 * MIB as i64;

impl Store {
    /// Deletes one batch of the entries from before `cutoff`. Returns whether there were any.
    pub fn expire_log(&mut self, cutoff: EpochMillis) -> StoreResult<bool> {
        let entries: Vec<(u64, usize)> = self.query_rows(
            "SELECT seq, coalesce(octet_length(detail), 0)
             FROM decisions LEFT JOIN decision_contents USING (seq)
             WHERE settled_at < ? ORDER BY settled_at LIMIT ?",
            &[json!(cutoff.0.min(MAX_INTEGER_PARAM)), json!(MAX_BATCH_ROWS)],
        )?;
        let (mut batch, mut byte_count) = (Vec::new(), 0);
        for (seq, size) in entries {
            batch.push(seq);
            byte_count += size;
            if byte_count >= MAX_BATCH_BYTES {
                break;
            }
        }
        if !batch.is_empty() {
            const DELETE: &str =
                "DELETE FROM decisions WHERE seq IN (SELECT value FROM json_each(?))";
            self.run_transaction(|store| store.execute_statement(DELETE, &[encode_json(&batch)?]))?;
        }
        Ok(!batch.is_empty())
    }

    /// Deletes one batch of the oldest entries if the store, excluding pending calls, exceeds
    /// `MAX_STORE_BYTES`. Returns whether it deleted any.
    pub fn shrink_log(&mut self) -> StoreResult<bool> {
        const SELECT_USED_BYTES: &str = "SELECT (page_count - freelist_count) * page_size - (
                SELECT coalesce(sum(octet_length(proposal)), 0) FROM detached_calls WHERE verdict IS NULL
            ) - (SELECT coalesce(sum(octet_length(detail)), 0) FROM open_calls)
            FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        Ok(self.query_value(SELECT_USED_BYTES, &[])? > Some(MAX_STORE_BYTES)
            && self.expire_log(EpochMillis::MAX)?)
    }

    /// Deletes one batch of the detached calls that settled before `cutoff`, which frees their
    /// idempotency keys. Returns whether there were any.
    pub fn expire_verdicts(&mut self, cutoff: EpochMillis) -> StoreResult<bool> {
        let deleted_row = self.query_value::<u8>(
            "DELETE FROM detached_calls WHERE rowid IN (
                SELECT rowid FROM detached_calls WHERE verdict IS NOT NULL AND updated_at < ? LIMIT ?
            ) RETURNING 1",
            &[json!(cutoff), json!(MAX_BATCH_ROWS)],
        )?;
        Ok(deleted_row.is_some())
    }

    /// Empties the write-ahead log into the main file. Until then, both still hold deleted rows.
    /// Returns false if another connection blocks the checkpoint.
    pub fn checkpoint_wal(&mut self) -> StoreResult<bool> {
        self.execute_batch(SHORT_BUSY_TIMEOUT)?;
        let result = self.query_rows::<(u8, i64, i64)>("PRAGMA wal_checkpoint(TRUNCATE)", &[]);
        self.apply_busy_timeout()?;
        Ok(result?.iter().all(|(is_busy, ..)| *is_busy == 0))
    }
}
