//! Previews DSH's `apply_patch`.
//!
//! It has Codex's grammar, but runs operations in order, so that one
//! path may occur twice, and treats line endings and a byte order mark as DSH's `edit` does.

use crate::arguments::get_string;
use crate::patch::{EndOfFile, Operation, PatchChunk, PatchEntry, match_chunks, parse_patch};
use crate::snapshot::PredictedContent;
use crate::text::{convert_to_crlf, convert_to_lf, is_mostly_crlf, strip_bom};
use crate::{Edit, FileContent, FileSnapshot, Intent, PatchError, PreviewError};
use hitl_protocol::{FileChange, NoPreview};
use indexmap::IndexMap;
use serde_json::Value;

pub fn parse_patch_call(arguments: &Value) -> Result<Intent, PreviewError> {
    // DSH strips up to two carriage returns from each line, and the parser strips one.
    let entries = parse_patch(&convert_to_lf(get_string(arguments, "input")?))?;
    Ok(Intent::Edit(Box::new(Patch(entries))))
}

/// Keeps the default `Edit::rewrite_arguments`, because DSH cannot rewrite a call's arguments.
struct Patch(Vec<PatchEntry>);

/// The state of a file after the entries that have been applied.
struct FileState {
    /// The index of the first entry that names the file.
    entry_index: usize,
    entry_count: usize,
    new_content: PredictedContent,
}

impl Edit for Patch {
    fn list_paths(&self) -> Vec<&str> {
        self.0.iter().map(|entry| entry.path.as_str()).collect()
    }

    fn list_previewed_params(&self) -> &'static [&'static str] {
        &["input"]
    }

    fn preview_changes(&self, snapshots: &[FileSnapshot]) -> Result<Vec<FileChange>, PreviewError> {
        let states = self.simulate_entries(snapshots)?;
        let is_named_once =
            |index: usize| states[snapshots[index].resolved_path.as_str()].entry_count == 1;
        let build_change = |FileState { entry_index: index, new_content, .. }: &FileState| {
            let PatchEntry { path, operation, .. } = &self.0[*index];
            let change = snapshots[*index].build_change(path, |_| Ok(new_content.clone()))?;
            let is_rename = matches!(operation, Operation::MoveDestination(_))
                && !matches!(new_content, PredictedContent::Removed)
                && is_named_once(index - 1);
            Ok(FileChange {
                removed: change.no_preview.is_some()
                    && matches!(new_content, PredictedContent::Removed),
                renamed_from: is_rename.then(|| self.0[index - 1].path.clone()),
                ..change
            })
        };
        states.values().map(build_change).collect()
    }
}

impl Patch {
    /// Returns the final state of each file, by resolved path.
    fn simulate_entries<'a>(
        &self,
        snapshots: &'a [FileSnapshot],
    ) -> Result<IndexMap<&'a str, FileState>, PreviewError> {
        let mut states = IndexMap::new();
        let mut moved_content = PredictedContent::Removed;
        for (index, (PatchEntry { path, operation, .. }, snapshot)) in
            self.0.iter().zip(snapshots).enumerate()
        {
            let state =
                states.entry(snapshot.resolved_path.as_str()).or_insert_with(|| FileState {
                    entry_index: index,
                    entry_count: 0,
                    new_content: match &snapshot.content {
                        FileContent::Missing => PredictedContent::Removed,
                        FileContent::Text(text) => PredictedContent::Exact(text.clone()),
                        _ => PredictedContent::Unknown(NoPreview::Unpredictable),
                    },
                });
            state.entry_count += 1;
            state.new_content = match (
                operation,
                std::mem::replace(&mut state.new_content, PredictedContent::Removed),
            ) {
                (Operation::Add(content), _) => PredictedContent::Exact(content.clone()),
                (Operation::MoveDestination(_), _)
                    if snapshot.resolved_path == snapshots[index - 1].resolved_path =>
                {
                    return Err(PatchError::MoveToSamePath { path: path.clone() }.into());
                }
                (Operation::MoveDestination(chunks), _) => {
                    apply_chunks(&self.0[index - 1].path, moved_content.clone(), chunks)?
                }
                (_, PredictedContent::Removed) => {
                    return Err(PreviewError::FileMissing { path: path.clone() });
                }
                (Operation::Delete, _) => PredictedContent::Removed,
                (Operation::MoveSource, old_content) => {
                    moved_content = old_content;
                    PredictedContent::Removed
                }
                (Operation::Update(chunks), old_content) => {
                    apply_chunks(path, old_content, chunks)?
                }
            };
        }
        Ok(states)
    }
}

/// Applies `chunks` to `old_content`. Unlike Codex, DSH copies context lines from the patch, not from the file.
fn apply_chunks(
    path: &str,
    old_content: PredictedContent,
    chunks: &[PatchChunk],
) -> Result<PredictedContent, PreviewError> {
    if chunks.is_empty() {
        return Err(PatchError::EmptyUpdate { path: path.into() }.into());
    }
    let PredictedContent::Exact(old_content) = old_content else { return Ok(old_content) };
    let old_content = strip_bom(&old_content);
    let normalized_text = convert_to_lf(old_content);
    let mut lines: Vec<_> = normalized_text.split_terminator('\n').collect();
    let append_index = lines.len() - usize::from(lines.last() == Some(&""));
    let mut replacements: Vec<_> = match_chunks(path, &lines, chunks, EndOfFile::MayOverlap)?
        .into_iter()
        .map(|replacement| {
            (replacement.old_range.unwrap_or(append_index..append_index), replacement.new_lines)
        })
        .collect();
    replacements.sort_by_key(|(range, _)| range.start);
    for (range, new_lines) in replacements.into_iter().rev() {
        let range = range.start.min(lines.len())..range.end.min(lines.len());
        lines.splice(range, new_lines.iter().map(|line| line.text.as_str()));
    }
    if lines.last() != Some(&"") {
        lines.push("");
    }
    let text = lines.join("\n");
    Ok(PredictedContent::Exact(if is_mostly_crlf(old_content) {
        convert_to_crlf(&text)
    } else {
        text
    }))
}
