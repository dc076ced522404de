//! Void approvals: those whose call never ran.

use crate::{Store, StoreResult, encode_json};
use hitl_protocol::{LogEntry, RequestId, VoidApproval};
use serde_json::json;

impl Store {
    /// Returns the entry of the approval with this `id`, if the log has one.
    pub fn find_approval(&mut self, id: &RequestId) -> StoreResult<Option<LogEntry>> {
        let mut rows = self.query_rows(
            "SELECT seq, void, entry FROM decisions JOIN decision_contents USING (seq)
             WHERE result IN ('approved', 'edited')
               AND seq = (SELECT seq FROM decisions WHERE id = ? ORDER BY seq DESC LIMIT 1)",
            &[json!(id)],
        )?;
        rows.pop().map(crate::log::decode_entry).transpose()
    }

    /// Marks an approval as void. `message` is the refusal that the agent received instead, if any.
    /// Must be called inside [`Store::run_transaction`].
    pub fn mark_approval_void(
        &mut self,
        entry: &LogEntry,
        message: Option<String>,
    ) -> StoreResult<()> {
        let seq = json!(entry.seq);
        self.execute_statement(
            "UPDATE decisions SET void = 1 WHERE seq = ?",
            std::slice::from_ref(&seq),
        )?;
        let Some(mut detail) = self.find_log_detail(entry.seq)? else { return Ok(()) };
        // The log stores no context lines for an edit that did not run.
        let file_fields = detail.request.fields.iter_mut().filter(|field| field.file.is_some());
        let edited_files = detail.decision.iter_mut().flat_map(|decision| &mut decision.files);
        for diff in file_fields
            .flat_map(|field| &mut field.value)
            .chain(edited_files.map(|file| &mut file.text))
        {
            *diff = diff.split_inclusive('\n').filter(|line| !line.starts_with(' ')).collect();
        }
        // If `entry` is already void, the agent received its stored message, so that one is kept.
        detail.message = detail.message.filter(|_| entry.void).or(message);
        self.execute_statement(
            "UPDATE decision_contents SET detail = ? WHERE seq = ?",
            &[encode_json(&detail)?, seq],
        )
    }

    /// Stores `approval` until it is deleted, or the log entry `seq` expires.
    pub fn save_void_approval(&mut self, seq: u64, approval: &VoidApproval) -> StoreResult<()> {
        let params = [json!(seq), json!(approval.id), encode_json(approval)?];
        self.execute_statement("REPLACE INTO void_approvals VALUES (?, ?, ?)", &params)
    }

    pub fn delete_void_approval(&mut self, id: &RequestId) -> StoreResult<()> {
        self.execute_statement("DELETE FROM void_approvals WHERE id = ?", &[json!(id)])
    }

    /// Returns the saved void approvals, oldest first.
    pub fn list_void_approvals(&mut self) -> StoreResult<Vec<VoidApproval>> {
        let rows: Vec<(String,)> =
            self.query_rows("SELECT approval FROM void_approvals ORDER BY seq", &[])?;
        rows.iter().map(|(json,)| Ok(serde_json::from_str(json)?)).collect()
    }
}
