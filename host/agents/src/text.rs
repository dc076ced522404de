//! Provides the text operations that the agents' edit tools have in common.

use crate::{PreviewError, snapshot::PredictedContent};
use hitl_protocol::{NoPreview, limits::MAX_PREVIEW_BYTES};
use std::cell::Cell;

pub fn strip_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

pub fn convert_to_lf(text: &str) -> String {
    text.replace("\r\n", "\n")
}

pub fn convert_to_crlf(text: &str) -> String {
    convert_to_lf(text).replace('\n', "\r\n")
}

/// Returns true if most lines at the start of `text` end in CRLF. Edit tools select a line ending this way.
pub fn is_mostly_crlf(text: &str) -> bool {
    const SAMPLE_UTF16_UNITS: usize = 4096;
    let units: Vec<_> = text.encode_utf16().take(SAMPLE_UTF16_UNITS).collect();
    let sample = String::from_utf16_lossy(&units);
    sample.matches("\r\n").count() * 2 > sample.matches('\n').count()
}

/// Returns whole lines of `old_content` that occur only once, and the replacement that produces `new_content`.
pub fn find_unique_replacement<'a>(
    old_content: &'a str,
    new_content: &'a str,
) -> (&'a str, &'a str) {
    let [old_lines, new_lines] =
        [old_content, new_content].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let prefix_count = old_lines
        .iter()
        .zip(&new_lines)
        .take_while(|(old_item, new_item)| old_item == new_item)
        .count();
    let reversed_pairs =
        old_lines[prefix_count..].iter().rev().zip(new_lines[prefix_count..].iter().rev());
    let suffix_count =
        reversed_pairs.take_while(|(old_item, new_item)| old_item == new_item).count();
    let count_bytes = |lines: &[&str]| lines.iter().map(|line| line.len()).sum::<usize>();
    let mut context_count = 1;
    loop {
        let start = count_bytes(&old_lines[..prefix_count.saturating_sub(context_count)]);
        let suffix_bytes =
            count_bytes(&old_lines[old_lines.len() - suffix_count.saturating_sub(context_count)..]);
        let old_text = &old_content[start..old_content.len() - suffix_bytes];
        if old_content.find(old_text) == old_content.rfind(old_text) {
            return (old_text, &new_content[start..new_content.len() - suffix_bytes]);
        }
        context_count *= 2;
    }
}

/// Replaces the only literal match of `old_text`, or every match if `replaces_all` is true.
/// `path` is for error messages.
pub fn replace_exact(
    path: &str,
    text: &str,
    old_text: &str,
    new_text: &str,
    replaces_all: bool,
) -> Result<PredictedContent, PreviewError> {
    let match_count = text.matches(old_text).count();
    check_match_count(path, match_count, replaces_all)?;
    Ok(match match_count.saturating_mul(new_text.len()) > MAX_PREVIEW_BYTES {
        true => PredictedContent::Unknown(NoPreview::TooLarge),
        false => PredictedContent::Exact(text.replace(old_text, new_text)),
    })
}

/// Requires exactly one match, or at least one if `replaces_all` is true.
pub fn check_match_count(
    path: &str,
    match_count: usize,
    replaces_all: bool,
) -> Result<(), PreviewError> {
    match match_count {
        0 => Err(PreviewError::NoMatch { path: path.into() }),
        2.. if !replaces_all => {
            Err(PreviewError::MultipleMatches { path: path.into(), match_count })
        }
        _ => Ok(()),
    }
}

/// Limits a search by lines or tokens, which takes quadratic time in a repetitive file.
#[derive(Default)]
pub struct ComparisonBudget {
    comparison_count: Cell<u32>,
}

impl ComparisonBudget {
    const MAX_COMPARISONS: u32 = 10_000_000;

    /// Counts one comparison. Returns false once the count reaches `MAX_COMPARISONS`.
    pub fn record_comparison(&self) -> bool {
        self.comparison_count.update(|count| count.saturating_add(1));
        self.comparison_count.get() < Self::MAX_COMPARISONS
    }

    /// Returns an error if the search in `path` reached the limit, which makes its result invalid.
    pub fn check_limit(&self, path: &str) -> Result<(), PreviewError> {
        match self.record_comparison() {
            true => Ok(()),
            false => Err(PreviewError::ComparisonLimit {
                path: path.into(),
                max_comparisons: Self::MAX_COMPARISONS,
            }),
        }
    }
}
