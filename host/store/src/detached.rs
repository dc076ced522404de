//! Detached calls, whose clients fetch the verdict later, so that call and verdict must outlive the host.

use crate::{MAX_INTEGER_PARAM, Store, StoreResult, encode_json};
use hitl_protocol::{EpochMillis, RequestId, WireVerdict};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;

/// A detached call that is still pending. The caller chooses the types of its request and progress.
pub struct DetachedCall<R, P> {
    pub request: R,
    pub progress: Option<P>,
    /// The time at which `progress` was measured.
    pub updated_at: EpochMillis,
}

pub struct IdempotencyKey<'a> {
    pub name: &'a str,
    /// A hash of the call, which detects the reuse of `name` for a different call.
    pub fingerprint: &'a str,
}

impl Store {
    /// Returns the id and the fingerprint of the call that has the idempotency key `key_name`.
    pub fn find_call_by_key(&mut self, key_name: &str) -> StoreResult<Option<(RequestId, String)>> {
        const SELECT: &str = "SELECT id, fingerprint FROM detached_calls WHERE key = ?";
        Ok(self.query_rows(SELECT, &[json!(key_name)])?.pop())
    }

    pub fn insert_detached_call(
        &mut self,
        id: &RequestId,
        key: &IdempotencyKey,
        now: EpochMillis,
    ) -> StoreResult<()> {
        self.execute_statement(
            "INSERT INTO detached_calls (id, key, fingerprint, created_at, updated_at) VALUES (?, ?, ?, ?, ?)",
            &[json!(id), json!(key.name), json!(key.fingerprint), json!(now), json!(now)],
        )
    }

    pub fn save_pending_request(
        &mut self,
        id: &RequestId,
        request: &impl Serialize,
    ) -> StoreResult<()> {
        self.execute_statement(
            "UPDATE detached_calls SET proposal = ? WHERE id = ?",
            &[encode_json(request)?, json!(id)],
        )
    }

    pub fn save_progress(
        &mut self,
        id: &RequestId,
        progress: &impl Serialize,
        now: EpochMillis,
    ) -> StoreResult<()> {
        self.execute_statement(
            "UPDATE detached_calls SET progress = ?, updated_at = ? WHERE id = ?",
            &[encode_json(progress)?, json!(now), json!(id)],
        )
    }

    pub fn save_verdict(
        &mut self,
        id: &RequestId,
        verdict: &WireVerdict,
        now: EpochMillis,
    ) -> StoreResult<()> {
        self.execute_statement(
            "UPDATE detached_calls SET verdict = ?, updated_at = ?, proposal = NULL WHERE id = ?",
            &[encode_json(verdict)?, json!(now), json!(id)],
        )
    }

    pub fn find_verdict(&mut self, id: &RequestId) -> StoreResult<Option<WireVerdict>> {
        let json: Option<String> = self.query_value(
            "SELECT verdict FROM detached_calls WHERE id = ? AND verdict IS NOT NULL",
            &[json!(id)],
        )?;
        Ok(json.map(|json| serde_json::from_str(&json)).transpose()?)
    }

    /// Returns the ids of the pending calls that were created before `cutoff`, oldest first.
    pub fn list_pending_ids(&mut self, cutoff: EpochMillis) -> StoreResult<Vec<RequestId>> {
        let rows: Vec<(RequestId,)> = self.query_rows(
            "SELECT id FROM detached_calls WHERE verdict IS NULL AND created_at < ? ORDER BY created_at, rowid",
            &[json!(cutoff.0.min(MAX_INTEGER_PARAM))],
        )?;
        Ok(rows.into_iter().map(|(id,)| id).collect())
    }

    pub fn find_pending_call<R: DeserializeOwned, P: DeserializeOwned>(
        &mut self,
        id: &RequestId,
    ) -> StoreResult<Option<DetachedCall<R, P>>> {
        let mut rows: Vec<(String, Option<String>, EpochMillis)> = self.query_rows(
            "SELECT proposal, progress, updated_at FROM detached_calls WHERE id = ? AND verdict IS NULL",
            &[json!(id)],
        )?;
        let Some((request, progress, updated_at)) = rows.pop() else { return Ok(None) };
        let progress = progress.map(|json| serde_json::from_str(&json)).transpose()?;
        Ok(Some(DetachedCall { request: serde_json::from_str(&request)?, progress, updated_at }))
    }
}
