//! The decision log.

use crate::{MAX_INTEGER_PARAM, Store, StoreResult, encode_json};
use hitl_protocol::{LogDetail, LogEntry, LogQuery};
use serde_json::{Value, json};

const DEFAULT_PAGE_SIZE: u32 = 100;
const MAX_PAGE_SIZE: u32 = 1000;
/// Only this many leading characters of each text in an entry can be searched.
const MAX_SEARCHABLE_CHARS: usize = 1000;

pub struct LogRecord {
    pub entry: LogEntry,
    /// `None` if the contents of the call are not stored.
    pub detail: Option<LogDetail>,
}

impl LogRecord {
    fn build_search_text(&self) -> String {
        let entry = &self.entry;
        let mut texts = vec![entry.tool_name.as_str(), &entry.session_id];
        texts.extend(entry.agent.iter().chain(&entry.rules).map(String::as_str));
        if let Some(LogDetail { request, decision, .. }) = &self.detail {
            let command = request
                .body
                .as_command()
                .and_then(|report| request.find_field(&report.param)?.get_text());
            texts.push(command.unwrap_or(&entry.headline));
            let files = request.fields.iter().filter(|field| field.file.is_some());
            texts.extend(files.map(|field| field.title.as_str()).chain(request.title.as_deref()));
            let reviewer_texts = decision.iter().flat_map(|decision| {
                let edits = decision.fields.iter().map(|edit| &edit.text);
                let comments = decision.comments.iter().map(|comment| &comment.text);
                decision.feedback.iter().chain(&decision.note).chain(edits).chain(comments)
            });
            texts.extend(reviewer_texts.map(String::as_str));
        }
        let prefixes = texts
            .into_iter()
            .flat_map(|text| text.chars().take(MAX_SEARCHABLE_CHARS).chain(['\n']));
        normalize_for_search(&prefixes.collect::<String>())
    }
}

/// Lowercases `text` and replaces NUL, because SQLite folds only ASCII case and some drivers
/// truncate a string at NUL.
fn normalize_for_search(text: &str) -> String {
    text.to_lowercase().replace('\0', " ")
}

impl Store {
    /// Appends `record` to the log. Must be called inside [`Store::run_transaction`].
    pub fn append_log_record(&mut self, record: &LogRecord) -> StoreResult<()> {
        let entry = &record.entry;
        self.execute_statement(
            "INSERT INTO decisions (id, settled_at, outcome, result, kind, search) VALUES (?, ?, ?, ?, ?, ?)",
            &[
                json!(entry.id),
                json!(entry.settled_at),
                json!(entry.outcome),
                json!(entry.result),
                json!(entry.kind),
                record.build_search_text().into(),
            ],
        )?;
        let detail = record.detail.as_ref().map_or(Ok(Value::Null), encode_json)?;
        self.execute_statement(
            "INSERT INTO decision_contents VALUES (last_insert_rowid(), ?, ?)",
            &[encode_json(entry)?, detail],
        )?;
        self.index_plan_delivery(entry)
    }

    pub fn search_log(&mut self, query: &LogQuery) -> StoreResult<Vec<LogEntry>> {
        self.reopen_if_replaced()?;
        let text = normalize_for_search(&query.text);
        let words: Vec<_> = text.split_whitespace().collect();
        let rows: Vec<(u64, u8, String)> = self.query_rows(
            // The longest word is tested first, and rules out most rows at a fraction of the cost.
            "WITH criteria (outcome, result, kind, longest, words) AS (SELECT ?, ?, ?, ?, ?)
             SELECT seq, void, (SELECT entry FROM decision_contents c WHERE c.seq = d.seq)
             FROM criteria q CROSS JOIN decisions d
             WHERE seq < ? AND instr(search, longest)
               AND d.outcome = coalesce(q.outcome, d.outcome)
               AND d.result = coalesce(q.result, d.result)
               AND d.kind = coalesce(q.kind, d.kind)
               AND NOT EXISTS (SELECT 1 FROM json_each(words) WHERE NOT instr(search, value))
             ORDER BY seq DESC LIMIT ?",
            &[
                json!(query.outcome),
                json!(query.result),
                json!(query.kind),
                json!(words.iter().max_by_key(|word| word.len()).unwrap_or(&"")),
                encode_json(&words)?,
                json!(query.before.unwrap_or(u64::MAX).min(MAX_INTEGER_PARAM)),
                json!(query.limit.unwrap_or(DEFAULT_PAGE_SIZE).min(MAX_PAGE_SIZE)),
            ],
        )?;
        rows.into_iter().map(decode_entry).collect()
    }

    pub fn find_log_detail(&mut self, seq: u64) -> StoreResult<Option<LogDetail>> {
        let json: Option<Option<String>> =
            self.query_value("SELECT detail FROM decision_contents WHERE seq = ?", &[json!(seq)])?;
        Ok(json.flatten().map(|json| serde_json::from_str(&json)).transpose()?)
    }
}

/// Decodes a row of `seq`, `void` and `entry`.
pub(crate) fn decode_entry((seq, void, json): (u64, u8, String)) -> StoreResult<LogEntry> {
    Ok(LogEntry { seq, void: void == 1, ..serde_json::from_str(&json)? })
}
