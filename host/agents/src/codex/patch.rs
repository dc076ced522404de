//! Previews and rewrites the patches that Codex's `apply_patch` takes.

use super::apply::{apply_chunks, split_lines};
use crate::patch::{
    ADD_HEADER, BEGIN_MARKER, DELETE_HEADER, END_MARKER, MOVE_HEADER, Operation, PatchEntry,
    UPDATE_HEADER, parse_patch,
};
use crate::snapshot::PredictedContent;
use crate::{Edit, FileContent, FileSnapshot, PatchError, PreviewError};
use hitl_diff::diff_tokens;
use hitl_protocol::{FileChange, NoPreview};
use serde_json::Value;
use std::collections::HashSet;

pub struct Patch(Vec<PatchEntry>);

impl Patch {
    pub fn parse(text: &str) -> Result<Self, PreviewError> {
        Ok(Self(parse_patch(text)?))
    }
}

impl Edit for Patch {
    fn list_paths(&self) -> Vec<&str> {
        self.0.iter().map(|entry| entry.path.as_str()).collect()
    }

    fn is_removal(&self, index: usize) -> bool {
        matches!(self.0[index].operation, Operation::Delete | Operation::MoveSource)
    }

    fn list_previewed_params(&self) -> &'static [&'static str] {
        &["command"]
    }

    fn preview_changes(&self, snapshots: &[FileSnapshot]) -> Result<Vec<FileChange>, PreviewError> {
        let mut seen_paths = HashSet::new();
        if let Some(duplicate) =
            snapshots.iter().find(|snapshot| !seen_paths.insert(&snapshot.resolved_path))
        {
            return Err(PatchError::DuplicatePath { path: duplicate.resolved_path.clone() }.into());
        }
        let preview_entry = |(index, PatchEntry { path, operation, .. }): (usize, &PatchEntry)| {
            let change = snapshots[index].build_change(path, |old_content| {
                match (operation, old_content) {
                    (Operation::Add(content), _) => Ok(PredictedContent::Exact(content.clone())),
                    (Operation::MoveDestination(chunks), _) => {
                        match &snapshots[index - 1].content {
                            FileContent::Text(text) => {
                                apply_chunks(&self.0[index - 1].path, text, chunks)
                            }
                            _ => Ok(PredictedContent::Unknown(NoPreview::Unpredictable)),
                        }
                    }
                    (_, None) => Err(PreviewError::FileMissing { path: path.clone() }),
                    (Operation::Delete | Operation::MoveSource, _) => Ok(PredictedContent::Removed),
                    (Operation::Update(chunks), Some(text)) => apply_chunks(path, text, chunks),
                }
            })?;
            let is_destination = matches!(operation, Operation::MoveDestination(_));
            Ok(FileChange {
                removed: change.no_preview.is_some() && self.is_removal(index),
                renamed_from: is_destination.then(|| self.0[index - 1].path.clone()),
                ..change
            })
        };
        self.0.iter().enumerate().map(preview_entry).collect()
    }

    fn rewrite_arguments(&self, mut arguments: Value, changes: &[FileChange]) -> Value {
        let mut patch = format!("{BEGIN_MARKER}\n");
        for (index, (entry, change)) in self.0.iter().zip(changes).enumerate() {
            let source = match entry.operation {
                Operation::MoveSource => continue,
                Operation::MoveDestination(_) => &changes[index - 1],
                _ => change,
            };
            let is_rename_cancelled = source.after.is_some() && source.path != change.path;
            if change.no_preview.or(source.no_preview).is_some() {
                patch += &entry.text;
            } else if is_rename_cancelled {
                write_entry(&mut patch, source, source);
            } else if entry.produces_text(source.before.as_deref(), change.after.as_deref()) {
                patch += &entry.text;
            } else {
                write_entry(&mut patch, source, change);
            }
        }
        arguments["command"] = (patch + END_MARKER).into();
        arguments
    }
}

impl PatchEntry {
    /// Returns true if the entry's own lines turn `old_content` into `new_content`.
    fn produces_text(&self, old_content: Option<&str>, new_content: Option<&str>) -> bool {
        match &self.operation {
            Operation::Add(content) => new_content == Some(content),
            Operation::Delete | Operation::MoveSource => new_content.is_none(),
            Operation::Update(chunks) | Operation::MoveDestination(chunks) => matches!(
                apply_chunks(&self.path, old_content.unwrap_or_default(), chunks),
                Ok(PredictedContent::Exact(text)) if new_content == Some(&text)
            ),
        }
    }
}

/// Writes the entry that turns `source.before` into `destination.after`. It is a move if their paths differ.
fn write_entry(patch: &mut String, source: &FileChange, destination: &FileChange) {
    let (path, is_move) = (&source.path, source.path != destination.path);
    match (&source.before, &destination.after) {
        (old_content, new_content) if old_content == new_content && !is_move => {}
        (_, None) => *patch += &format!("{DELETE_HEADER}{path}\n"),
        (None, Some(new_content)) => {
            *patch += &format!("{ADD_HEADER}{path}\n");
            write_lines(patch, "+", &new_content.lines().collect::<Vec<_>>());
        }
        (Some(old_content), Some(new_content)) => {
            *patch += &format!("{UPDATE_HEADER}{path}\n");
            if is_move {
                *patch += &format!("{MOVE_HEADER}{}\n", destination.path);
            }
            *patch += "@@\n";
            write_chunk(patch, old_content, new_content);
        }
    }
}

/// Writes one chunk with the whole file as its context, so that it matches at only one position.
fn write_chunk(patch: &mut String, old_content: &str, new_content: &str) {
    let [old_lines, new_lines] = [old_content, new_content]
        .map(|text| split_lines(text).map(|(line, _)| line).collect::<Vec<_>>());
    let mut written_end = 0;
    for change in diff_tokens(&old_lines, &new_lines).changes {
        write_lines(patch, " ", &old_lines[written_end..change.old.start]);
        written_end = change.old.end;
        write_lines(patch, "-", &old_lines[change.old]);
        write_lines(patch, "+", &new_lines[change.new]);
    }
    write_lines(patch, " ", &old_lines[written_end..]);
}

fn write_lines(patch: &mut String, prefix: &str, lines: &[&str]) {
    patch.extend(lines.iter().flat_map(|line| [prefix, line, "\n"]));
}
