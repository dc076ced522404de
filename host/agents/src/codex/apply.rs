//! Applies a patch's chunks to a file as Codex does, preserving its line endings.

use crate::PreviewError;
use crate::patch::{EndOfFile, NewLine, PatchChunk, Replacement, match_chunks};
use crate::snapshot::PredictedContent;

/// Returns each line with its ending, which may be a single CR.
pub fn split_lines(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let (line, rest) = text.split_at(text.find(['\r', '\n']).unwrap_or(text.len()));
        let ending;
        (ending, text) =
            rest.split_at(if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) });
        (!line.is_empty() || !ending.is_empty()).then_some((line, ending))
    })
}

pub fn apply_chunks(
    path: &str,
    text: &str,
    chunks: &[PatchChunk],
) -> Result<PredictedContent, PreviewError> {
    let (lines, endings): (Vec<_>, Vec<_>) = split_lines(text).unzip();
    let default_ending =
        endings.first().copied().filter(|ending| !ending.is_empty()).unwrap_or("\n");
    let get_original_line = |index: usize| {
        [lines[index], if endings[index].is_empty() { default_ending } else { endings[index] }]
    };
    let (mut result, mut appended_text) = (String::new(), String::new());
    let mut copied_end = 0;
    let replacements = match_chunks(path, &lines, chunks, EndOfFile::AfterPreviousChunk)?;
    for Replacement { old_range, new_lines } in replacements {
        let Some(old_range) = old_range else {
            appended_text.extend(new_lines.iter().flat_map(|line| [&line.text, default_ending]));
            continue;
        };
        result.extend((copied_end..old_range.start).flat_map(get_original_line));
        result.extend(new_lines.iter().flat_map(|NewLine { text, old_index }| match old_index {
            Some(index) if *index < old_range.len() => get_original_line(old_range.start + index),
            _ => [text, default_ending],
        }));
        copied_end = old_range.end;
    }
    result.extend((copied_end..lines.len()).flat_map(get_original_line));
    Ok(PredictedContent::Exact(result + &appended_text))
}
