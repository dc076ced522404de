//! Finds the lines of a file that a patch's chunks replace, with Codex's fuzzy comparisons.

use super::{NewLine, PatchChunk};
use crate::text::ComparisonBudget;
use crate::{PatchError, PreviewError};
use std::{borrow::Cow, ops::Range};

/// Where a chunk that is marked `*** End of File` may start.
#[derive(Clone, Copy)]
pub enum EndOfFile {
    AfterPreviousChunk,
    MayOverlap,
}

pub struct Replacement<'a> {
    /// `None` for a chunk with no old lines, which is appended to the file.
    pub old_range: Option<Range<usize>>,
    pub new_lines: &'a [NewLine],
}

/// Returns one replacement for each chunk, in order. `path` is for error messages.
pub fn match_chunks<'a>(
    path: &str,
    lines: &[&str],
    chunks: &'a [PatchChunk],
    end_of_file: EndOfFile,
) -> Result<Vec<Replacement<'a>>, PreviewError> {
    let budget = ComparisonBudget::default();
    let find_start = |expected: &[String], cursor, is_end_of_file: bool| {
        let end_of_file = is_end_of_file.then_some(end_of_file);
        let index = find_lines(lines, expected, cursor, end_of_file, &budget);
        budget.check_limit(path).map(|()| index)
    };
    let (mut cursor, mut replacements) = (0, Vec::new());
    for chunk in chunks {
        if let Some(anchor) = &chunk.anchor {
            let Some(index) = find_start(std::slice::from_ref(anchor), cursor, false)? else {
                let (path, anchor) = (path.into(), anchor.clone());
                return Err(PatchError::AnchorNotFound { path, anchor }.into());
            };
            cursor = index + 1;
        }
        let (mut old_lines, mut new_lines) = (&chunk.old_lines[..], &chunk.new_lines[..]);
        if old_lines.is_empty() {
            replacements.push(Replacement { old_range: None, new_lines });
            continue;
        }
        let mut start = find_start(old_lines, cursor, chunk.is_end_of_file)?;
        if start.is_none() && old_lines.last().is_some_and(String::is_empty) {
            old_lines = &old_lines[..old_lines.len() - 1];
            if new_lines.last().is_some_and(|line| line.text.is_empty()) {
                new_lines = &new_lines[..new_lines.len() - 1];
            }
            start = find_start(old_lines, cursor, chunk.is_end_of_file && !old_lines.is_empty())?;
        }
        let Some(start) = start else {
            let (path, lines) = (path.into(), chunk.old_lines.clone());
            return Err(PatchError::LinesNotFound { path, lines }.into());
        };
        cursor = start + old_lines.len();
        replacements.push(Replacement { old_range: Some(start..cursor), new_lines });
    }
    Ok(replacements)
}

/// Returns the index of the first match at or after `cursor`, under the strictest normalization that has one.
fn find_lines(
    lines: &[&str],
    expected: &[String],
    cursor: usize,
    end_of_file: Option<EndOfFile>,
    budget: &ComparisonBudget,
) -> Option<usize> {
    let normalizers: [fn(&str) -> Cow<str>; 4] = [
        |line| line.into(),
        |line| line.trim_end().into(),
        |line| line.trim().into(),
        |line| line.trim().chars().map(normalize_punctuation).collect(),
    ];
    let last_index = lines.len().checked_sub(expected.len())?;
    let first_index = match end_of_file {
        Some(EndOfFile::AfterPreviousChunk) => last_index.max(cursor),
        Some(EndOfFile::MayOverlap) => last_index,
        None => cursor,
    };
    normalizers.iter().find_map(|normalize_line| {
        let expected_lines: Vec<_> = expected.iter().map(|line| normalize_line(line)).collect();
        (first_index..=last_index).find(|index| {
            expected_lines.iter().zip(&lines[*index..]).all(|(expected, actual)| {
                budget.record_comparison() && *expected == normalize_line(actual)
            })
        })
    })
}

fn normalize_punctuation(character: char) -> char {
    match character {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '\u{2018}'..='\u{201b}' => '\'',
        '\u{201c}'..='\u{201f}' => '"',
        '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => ' ',
        _ => character,
    }
}
