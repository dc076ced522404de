//! `hitl log`: prints past decisions, reading the store directly.

use crate::state_dir::StateDir;
use crate::terminal::{self, escape_line, escape_multiline, format_variant, parse_variant};
use anyhow::Result;
use hitl_gate::secrets;
use hitl_protocol::{CallResult, LogDetail, LogEntry, LogQuery, Outcome};
use hitl_store::{Store, StoreError};
use serde::Serialize;
use std::io::{self, Write};

const DEFAULT_ENTRY_COUNT: usize = 50;

/// Show past decisions, oldest first
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hitl log --result rejected git push")]
pub struct Args {
    /// Only entries that contain all of these words
    words: Vec<String>,
    /// Only the last N entries [default: 50, or all with --json]
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<usize>,
    /// Only entries with this outcome: user, rule, timeout, abort or host
    #[arg(long, value_parser = parse_variant::<Outcome>)]
    outcome: Option<Outcome>,
    /// Only entries with this result: approved, edited, revised, rejected or unanswered
    #[arg(long, value_parser = parse_variant::<CallResult>)]
    result: Option<CallResult>,
    /// Also print the request's fields and the message sent to the agent
    #[arg(long)]
    full: bool,
    /// Print each complete entry as one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct DetailedEntry<'a> {
    #[serde(flatten)]
    entry: &'a LogEntry,
    #[serde(flatten)]
    detail: Option<LogDetail>,
}

pub fn print_log(args: &Args, state_dir: &StateDir) -> Result<()> {
    let mut store = state_dir.open_existing_store()?;
    if state_dir.read_host_record().is_some() && state_dir.find_running_host().is_none() {
        store.flush_journal()?;
    }
    let mut entries = find_latest_entries(&mut store, args)?;
    // Earlier releases stored entries with their secrets unmasked.
    entries.iter_mut().for_each(secrets::mask_entry);
    if entries.is_empty() && !args.json {
        terminal::print_notice(format_args!(
            "no decisions match in {}",
            state_dir.path().display()
        ));
    }
    for entry in entries.iter().rev() {
        let detail = store.find_log_detail(entry.seq)?.map(secrets::mask_detail);
        match args.json {
            true => terminal::print_json(&DetailedEntry { entry, detail })?,
            false => print_entry(entry, detail, args.full)?,
        }
    }
    Ok(())
}

/// Returns the entries that match `args`, newest first.
fn find_latest_entries(store: &mut Store, args: &Args) -> Result<Vec<LogEntry>, StoreError> {
    let limit = args.limit.unwrap_or(if args.json { usize::MAX } else { DEFAULT_ENTRY_COUNT });
    let mut query = LogQuery {
        text: args.words.join(" "),
        outcome: args.outcome,
        result: args.result,
        ..LogQuery::default()
    };
    let mut entries = Vec::new();
    while entries.len() < limit {
        query.limit = Some((limit - entries.len()).try_into().unwrap_or(u32::MAX));
        let page = store.search_log(&query)?;
        let Some(last_entry) = page.last() else { break };
        query.before = Some(last_entry.seq);
        entries.extend(page);
    }
    Ok(entries)
}

fn print_entry(entry: &LogEntry, detail: Option<LogDetail>, is_full: bool) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    let time = terminal::format_local_time(entry.settled_at);
    let result = if entry.void { "void".into() } else { format_variant(&entry.result) };
    let outcome = format_variant(&entry.outcome);
    let summary = escape_line(&format!("{}  {}", entry.tool_name, entry.headline));
    writeln!(stdout, "{time}  {result:10}  {outcome:7}  {summary}")?;
    let mut print_field = |label: &str, text: &str| {
        let text = escape_multiline(text.trim_end()).replace('\n', "\n      ");
        writeln!(stdout, "    {}: {text}", escape_line(label))
    };
    entry.rules.iter().try_for_each(|rule| print_field("rule", rule))?;
    let Some(LogDetail { request, decision, message }) = detail else { return Ok(()) };
    if is_full {
        print_field("session", &entry.session_id)?;
        for field in &request.fields {
            let diff = field
                .diff
                .as_ref()
                .map(|diff| format!("{}\nbecomes\n{}", diff.old_text, diff.new_text));
            print_field(&field.title, field.get_text().or(diff.as_deref()).unwrap_or_default())?;
        }
        return message.iter().try_for_each(|message| print_field("told", message));
    }
    let Some(decision) = decision else { return Ok(()) };
    decision.feedback.iter().try_for_each(|reason| print_field("reason", reason))?;
    decision.note.iter().try_for_each(|note| print_field("note", note))?;
    decision
        .fields
        .iter()
        .try_for_each(|edit| print_field(&format!("new {}", edit.param), &edit.text))
}
