//! The hashes of reviewer tokens, and when each was last used.

use crate::{Store, StoreResult};
use hitl_protocol::EpochMillis;
use serde_json::json;

impl Store {
    /// Returns the hash and the time of last use of each token that was used at or after `cutoff`.
    pub fn list_reviewer_tokens(
        &mut self,
        cutoff: EpochMillis,
    ) -> StoreResult<Vec<(String, EpochMillis)>> {
        self.query_rows(
            "SELECT token_hash, used_at FROM reviewers WHERE used_at >= ?",
            &[json!(cutoff)],
        )
    }

    pub fn save_reviewer_token(&mut self, hash: &str, now: EpochMillis) -> StoreResult<()> {
        self.execute_statement("REPLACE INTO reviewers VALUES (?, ?)", &[json!(hash), json!(now)])
    }

    pub fn delete_reviewer_tokens(&mut self) -> StoreResult<()> {
        self.execute_statement("DELETE FROM reviewers", &[])
    }
}
