//! Caches refused file edits, so that a retry can be compared with the previous attempt.

use hitl_protocol::{CallResult, Decision, Field, Request, SessionId, limits::MIB};
use std::collections::VecDeque;

const MAX_ATTEMPTS: usize = 256;
const MAX_TOTAL_BYTES: usize = 32 * MIB;

#[derive(Default)]
pub struct RetryHistory {
    /// Oldest first.
    attempts: VecDeque<RefusedEdit>,
}

struct RefusedEdit {
    session_id: SessionId,
    path: String,
    proposed_text: String,
    /// The version that the reviewer returned instead of `proposed_text`.
    revised_text: Option<String>,
}

impl RetryHistory {
    pub fn annotate_request(&self, request: &mut Request) {
        for field in &mut request.fields {
            let last_attempt = self
                .attempts
                .iter()
                .find(|attempt| attempt.matches_file(&request.session_id, field));
            if let (Some(attempt), Some(file), Some(diff)) =
                (last_attempt, &mut field.file, &field.diff)
            {
                file.matches_revision = attempt.revised_text.as_ref() == Some(&diff.new_text);
                file.rejected_text = Some(attempt.proposed_text.clone());
            }
        }
    }

    pub fn record_settlement(
        &mut self,
        request: Request,
        result: CallResult,
        decision: Option<&Decision>,
    ) {
        let Some(decision) = decision else { return };
        for field in request.fields {
            self.attempts.retain(|attempt| !attempt.matches_file(&request.session_id, &field));
            if matches!(result, CallResult::Rejected | CallResult::Revised)
                && let Some(path) = get_preview_path(&field).map(str::to_owned)
                && let Some(diff) = field.diff
            {
                let revised_file =
                    decision.files.iter().find(|file| diff.path.as_ref() == Some(&file.path));
                self.attempts.push_back(RefusedEdit {
                    session_id: request.session_id.clone(),
                    path,
                    proposed_text: diff.new_text,
                    revised_text: revised_file.map(|file| file.text.clone()),
                });
            }
        }
        while self.attempts.len() > MAX_ATTEMPTS || self.count_bytes() > MAX_TOTAL_BYTES {
            self.attempts.pop_front();
        }
    }

    fn count_bytes(&self) -> usize {
        let texts = self
            .attempts
            .iter()
            .flat_map(|attempt| attempt.revised_text.iter().chain([&attempt.proposed_text]));
        texts.map(String::len).sum()
    }
}

impl RefusedEdit {
    fn matches_file(&self, session_id: &SessionId, field: &Field) -> bool {
        self.session_id == *session_id && get_preview_path(field) == Some(&self.path)
    }
}

fn get_preview_path(field: &Field) -> Option<&str> {
    let file = field.file.as_ref().filter(|file| file.no_preview.is_none())?;
    file.resolved_path.as_deref().or(field.diff.as_ref()?.path.as_deref())
}
