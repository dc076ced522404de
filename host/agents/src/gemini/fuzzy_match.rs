//! Reproduces how Gemini CLI's `replace` matches text that is not literally in the file.
//!
//! All texts in this module have LF line endings.

use crate::PreviewError;
use crate::snapshot::PredictedContent;
use crate::text::{ComparisonBudget, check_match_count};
use hitl_protocol::limits::MAX_PREVIEW_BYTES;
use std::{collections::BTreeSet, ops::Range};

const TOKEN_DELIMITERS: [char; 10] = ['(', ')', ':', '[', ']', '{', '}', '>', '<', '='];
/// Gemini CLI does not match a shorter pattern by edit distance.
const MIN_PATTERN_CHARS: usize = 10;
/// Gemini CLI does not match by edit distance if the line count times the square of the pattern's length exceeds this.
const MAX_DISTANCE_COST: usize = 400_000_000;
/// The maximum edit distance, as a fraction of the pattern's length.
const MAX_DISTANCE_RATIO: f64 = 0.1;
/// The weight of a whitespace edit, relative to any other edit.
const WHITESPACE_WEIGHT: f64 = 0.1;

struct Match {
    /// The matched bytes, which begin at the start of a line.
    range: Range<usize>,
    /// True if a newline is appended to the replacement.
    adds_newline: bool,
}

struct FuzzyMatcher<'a> {
    text: &'a str,
    lines: Vec<&'a str>,
    /// The byte offset of each line, followed by the length of `text`.
    line_starts: Vec<usize>,
    budget: ComparisonBudget,
}

/// Replaces the matches of the first strategy that has any: trimmed lines, tokens, then edit distance.
pub fn replace_fuzzy(
    path: &str,
    text: &str,
    old_text: &str,
    new_text: &str,
    replaces_all: bool,
) -> Result<PredictedContent, PreviewError> {
    let matcher = FuzzyMatcher::new(text);
    let needs_newline = !new_text.is_empty() && !new_text.ends_with('\n');
    let mut matches = matcher.match_trimmed_lines(old_text, needs_newline);
    if matches.is_empty() {
        matches = matcher.match_tokens(old_text);
    }
    matcher.budget.check_limit(path)?;
    if matches.is_empty() {
        matches = matcher.match_by_distance(old_text);
    }
    check_match_count(path, matches.len(), replaces_all)?;
    let (mut result, mut copied_end) = (String::new(), 0);
    for Match { range, adds_newline } in matches {
        result += &text[copied_end..range.start];
        result += &replace_indent(new_text, get_indent(&text[range.start..]));
        result.extend(adds_newline.then_some('\n'));
        copied_end = range.end;
        if result.len() > MAX_PREVIEW_BYTES {
            let (path, max_bytes) = (path.into(), MAX_PREVIEW_BYTES);
            return Err(PreviewError::FuzzyResultTooLarge { path, max_bytes });
        }
    }
    Ok(PredictedContent::Exact(result + &text[copied_end..]))
}

impl<'a> FuzzyMatcher<'a> {
    fn new(text: &'a str) -> Self {
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        let line_ends = lines.iter().scan(0, |end, line| {
            *end += line.len();
            Some(*end)
        });
        let line_starts = [0].into_iter().chain(line_ends).collect();
        Self { text, lines, line_starts, budget: ComparisonBudget::default() }
    }

    fn create_line_match(&self, index: usize, line_count: usize, needs_newline: bool) -> Match {
        let range = self.line_starts[index]..self.line_starts[index + line_count];
        Match { adds_newline: needs_newline && self.text[..range.end].ends_with('\n'), range }
    }

    fn match_trimmed_lines(&self, pattern: &str, needs_newline: bool) -> Vec<Match> {
        let expected_lines: Vec<_> =
            pattern.split('\n').map(|line| line.trim_matches(is_js_whitespace)).collect();
        let trimmed_lines: Vec<_> =
            self.lines.iter().map(|line| line.trim_matches(is_js_whitespace)).collect();
        let line_count = expected_lines.len();
        let windows = trimmed_lines.windows(line_count).enumerate().filter(|(_, lines)| {
            let mut pairs = lines.iter().zip(&expected_lines);
            pairs.all(|(actual, expected)| self.budget.record_comparison() && actual == expected)
        });
        remove_overlaps(
            windows.map(|(index, _)| self.create_line_match(index, line_count, needs_newline)),
        )
    }

    fn match_tokens(&self, pattern: &str) -> Vec<Match> {
        let padded_text = TOKEN_DELIMITERS.iter().fold(pattern.to_owned(), |text, delimiter| {
            text.replace(*delimiter, &format!(" {delimiter} "))
        });
        let tokens: Vec<_> =
            padded_text.split(is_js_whitespace).filter(|token| !token.is_empty()).collect();
        let Some((first_token, other_tokens)) = tokens.split_first() else { return Vec::new() };
        remove_overlaps(self.line_starts.iter().filter_map(|&start| {
            let rest =
                self.text[start..].trim_start_matches([' ', '\t']).strip_prefix(first_token)?;
            let rest = other_tokens.iter().try_fold(rest, |rest, token| {
                self.budget
                    .record_comparison()
                    .then(|| rest.trim_start_matches(is_js_whitespace).strip_prefix(token))?
            })?;
            Some(Match { range: start..self.text.len() - rest.len(), adds_newline: false })
        }))
    }

    fn match_by_distance(&self, pattern: &str) -> Vec<Match> {
        let char_count = pattern.chars().count();
        let cost = self.lines.len().saturating_mul(char_count.saturating_mul(char_count));
        if char_count < MIN_PATTERN_CHARS || cost > MAX_DISTANCE_COST {
            return Vec::new();
        }
        let join_lines = |lines: &[&str]| {
            let trimmed_lines = lines.iter().map(|line| line.trim_end_matches(is_js_whitespace));
            trimmed_lines.collect::<Vec<_>>().join("\n")
        };
        let pattern_lines: Vec<_> = pattern.split_inclusive('\n').collect();
        let line_count = pattern_lines.len();
        let expected = join_lines(&pattern_lines);
        let stripped_expected = expected.replace(is_js_whitespace, "");
        let (length, stripped_length) =
            (expected.chars().count(), stripped_expected.chars().count());
        let max_distance = length as f64 * MAX_DISTANCE_RATIO;
        let compute_distance = |actual: String| {
            let stripped_text = actual.replace(is_js_whitespace, "");
            if stripped_text.chars().count().abs_diff(stripped_length) as f64 > max_distance
                || actual.chars().count() > length * 2
            {
                return None;
            }
            let stripped_distance = strsim::levenshtein(&stripped_text, &stripped_expected) as f64;
            let full_distance = strsim::levenshtein(&actual, &expected) as f64;
            let distance =
                stripped_distance + (full_distance - stripped_distance) * WHITESPACE_WEIGHT;
            (distance <= max_distance).then_some(distance)
        };
        let windows = self.lines.windows(line_count).enumerate();
        let mut candidates: Vec<_> = windows
            .filter_map(|(index, lines)| Some((compute_distance(join_lines(lines))?, index)))
            .collect();
        candidates.sort_by(|left, right| left.0.total_cmp(&right.0));
        let mut selected_indexes = BTreeSet::new();
        for (_, index) in candidates {
            let overlap_range = (index + 1).saturating_sub(line_count)..index + line_count;
            if selected_indexes.range(overlap_range).next().is_none() {
                selected_indexes.insert(index);
            }
        }
        let indexes = selected_indexes.into_iter();
        indexes.map(|index| self.create_line_match(index, line_count, true)).collect()
    }
}

/// Removes each match that overlaps an earlier one.
fn remove_overlaps(candidates: impl Iterator<Item = Match>) -> Vec<Match> {
    candidates.fold(Vec::new(), |mut matches, candidate| {
        if matches
            .last()
            .is_none_or(|previous_match| previous_match.range.end <= candidate.range.start)
        {
            matches.push(candidate);
        }
        matches
    })
}

/// Returns true for whitespace, including U+FEFF as in JavaScript.
fn is_js_whitespace(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

fn get_indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Returns `text` with the indent of its first line replaced by `new_indent` on every line.
fn replace_indent(text: &str, new_indent: &str) -> String {
    let old_indent = get_indent(text);
    let lines = text.split('\n').map(|line| match line.trim_start_matches(is_js_whitespace) {
        "" => String::new(),
        trimmed_lines => {
            format!("{new_indent}{}", line.strip_prefix(old_indent).unwrap_or(trimmed_lines))
        }
    });
    lines.collect::<Vec<_>>().join("\n")
}
