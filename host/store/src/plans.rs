//! The index of each session's plan deliveries, which are log entries and expire with the log.

use crate::{Store, StoreResult};
use hitl_protocol::{LogDetail, LogEntry, RequestKind, SessionId};
use serde_json::json;

impl Store {
    /// Adds `entry`, which must be the last inserted row, to the index if it is a plan.
    pub(crate) fn index_plan_delivery(&mut self, entry: &LogEntry) -> StoreResult<()> {
        match entry.kind {
            RequestKind::Plan => self.execute_statement(
                "INSERT INTO plan_deliveries VALUES (last_insert_rowid(), ?)",
                &[json!(entry.session_id)],
            ),
            RequestKind::Call | RequestKind::Command | RequestKind::Edit => Ok(()),
        }
    }

    /// Calls `visitor` with each delivery and whether it is void, newest first, until it returns false.
    pub fn visit_plan_deliveries(
        &mut self,
        session_id: &SessionId,
        mut visitor: impl FnMut(LogDetail, bool) -> bool,
    ) -> StoreResult<()> {
        let deliveries: Vec<(u64, u8)> = self.query_rows(
            "SELECT seq, void FROM plan_deliveries JOIN decisions USING (seq)
             WHERE session_id = ? ORDER BY seq DESC",
            &[json!(session_id)],
        )?;
        for (seq, void) in deliveries {
            if !self.find_log_detail(seq)?.is_some_and(|detail| visitor(detail, void == 1)) {
                break;
            }
        }
        Ok(())
    }
}
