//! Predicts the results of Claude Code's `Write` and `Edit`.

use crate::PreviewError;
use crate::file_call::{FileTool, TextOperation};
use crate::snapshot::PredictedContent;
use crate::text::{
    convert_to_crlf, convert_to_lf, find_unique_replacement, is_mostly_crlf, replace_exact,
    strip_bom,
};
use hitl_diff::LineDiff;
use hitl_protocol::FileChange;
use serde_json::Value;
use std::ops::Range;

/// Each straight quote, with its opening and closing curly forms.
const QUOTES: [(char, [char; 2]); 2] = [('\'', ['‘', '’']), ('"', ['“', '”'])];

/// A call to `Write` or `Edit`.
pub struct TextTool(pub TextOperation);

impl FileTool for TextTool {
    fn list_previewed_params(&self) -> &'static [&'static str] {
        match self.0 {
            TextOperation::Write { .. } => &["file_path", "content"],
            TextOperation::Replace { .. } => {
                &["file_path", "old_string", "new_string", "replace_all"]
            }
        }
    }

    fn predict_content(
        &self,
        path: &str,
        old_content: Option<&str>,
    ) -> Result<PredictedContent, PreviewError> {
        let text = old_content.unwrap_or_default();
        let preserve_bom = |content: &str| match strip_bom(text) == text {
            true => PredictedContent::Exact(content.to_owned()),
            false => PredictedContent::Exact(format!("\u{feff}{}", strip_bom(content))),
        };
        let content = match &self.0 {
            TextOperation::Write { content } => return Ok(preserve_bom(content)),
            TextOperation::Replace { old_text, new_text, .. } if old_text.is_empty() => {
                if !strip_bom(text).trim().is_empty() {
                    return Err(PreviewError::EmptySearchInNonEmptyFile { path: path.into() });
                }
                preserve_bom(new_text)
            }
            _ if old_content.is_none() => {
                return Err(PreviewError::FileMissing { path: path.into() });
            }
            TextOperation::Replace { old_text, new_text, replaces_all } => {
                replace_text(path, &convert_to_lf(text), old_text, new_text, *replaces_all)?
            }
        };
        Ok(match content {
            PredictedContent::Exact(edited_text) => restore_line_endings(text, edited_text),
            content => content,
        })
    }

    fn rewrite_arguments(&self, arguments: &mut Value, change: &FileChange) {
        let Some(new_content) = change.after.as_deref() else { return };
        if let TextOperation::Write { .. } = self.0 {
            arguments["content"] = new_content.into();
            return;
        }
        let [old_content, new_content] =
            [change.before.as_deref().unwrap_or_default(), new_content].map(convert_to_lf);
        let (old_text, new_text) = find_unique_replacement(&old_content, &new_content);
        arguments["old_string"] = old_text.into();
        arguments["new_string"] = new_text.into();
        arguments["replace_all"] = false.into();
    }
}

/// Replaces `old_text` as `Edit` does: straight quotes also match curly ones, and a deletion also
/// removes the newline that follows it.
fn replace_text(
    path: &str,
    text: &str,
    old_text: &str,
    new_text: &str,
    replaces_all: bool,
) -> Result<PredictedContent, PreviewError> {
    let (old_text, new_text) = if !text.contains(old_text)
        && let Some(matched_text) = find_ignoring_quote_style(text, old_text)
    {
        (matched_text, apply_quote_style(matched_text, new_text))
    } else {
        (old_text, new_text.to_owned())
    };
    let replaced_text = replace_exact(path, text, old_text, &new_text, replaces_all)?;
    let old_line = format!("{old_text}\n");
    match new_text.is_empty() && !old_text.ends_with('\n') && text.contains(&old_line) {
        true => replace_exact(path, text, &old_line, "", replaces_all),
        false => Ok(replaced_text),
    }
}

fn find_ignoring_quote_style<'a>(text: &'a str, pattern: &str) -> Option<&'a str> {
    let normalize_quote = |character| {
        let quote = QUOTES.iter().find(|(_, curly_forms)| curly_forms.contains(&character));
        quote.map_or(character, |(straight_form, _)| *straight_form)
    };
    let [normalized_text, pattern] =
        [text, pattern].map(|text| text.chars().map(normalize_quote).collect::<String>());
    let char_index = normalized_text[..normalized_text.find(&pattern)?].chars().count();
    let mut offsets = text.char_indices().map(|(offset, _)| offset).chain([text.len()]);
    let start = offsets.nth(char_index)?;
    Some(&text[start..offsets.nth(pattern.chars().count() - 1)?])
}

/// Converts each kind of straight quote in `text` that is curly in `reference`.
fn apply_quote_style(reference: &str, text: &str) -> String {
    let quotes: Vec<_> =
        QUOTES.iter().filter(|(_, curly_forms)| reference.contains(*curly_forms)).collect();
    let previous_characters = [' '].into_iter().chain(text.chars());
    let convert_quote = |(character, previous_char): (char, char)| {
        let quote = quotes.iter().find(|(straight_form, _)| *straight_form == character);
        match quote {
            Some((_, [opening, _])) if " \t\n\r([{—–".contains(previous_char) => *opening,
            Some((_, [_, closing])) => *closing,
            None => character,
        }
    };
    text.chars().zip(previous_characters).map(convert_quote).collect()
}

fn restore_line_endings(original_text: &str, edited_text: String) -> PredictedContent {
    match original_text.matches("\r\n").count() {
        0 => PredictedContent::Exact(edited_text),
        crlf_count if crlf_count == original_text.matches('\n').count() => {
            PredictedContent::Exact(convert_to_crlf(&edited_text))
        }
        _ => restore_mixed_endings(original_text, &edited_text),
    }
}

/// Keeps the endings of unchanged lines. Claude Code's own diff determines which lines those are,
/// so the result is exact only if one line is replaced by one line.
fn restore_mixed_endings(original_text: &str, edited_text: &str) -> PredictedContent {
    let [old_lines, new_lines] =
        [original_text, edited_text].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let changes = LineDiff::new(original_text, edited_text).changes;
    let uses_crlf = is_mostly_crlf(original_text);
    let (mut text, mut copied_end) = (String::new(), 0);
    for change in &changes {
        text += &old_lines[copied_end..change.old.start].concat();
        let inserted_lines = new_lines[change.new.clone()].concat();
        let had_crlf = old_lines[change.old.clone()].iter().all(|line| line.ends_with("\r\n"));
        text +=
            &if uses_crlf && had_crlf { convert_to_crlf(&inserted_lines) } else { inserted_lines };
        copied_end = change.old.end;
    }
    text += &old_lines[copied_end..].concat();
    match &changes[..] {
        [change]
            if is_one_distinct_line(&old_lines, &change.old)
                && is_one_distinct_line(&new_lines, &change.new) =>
        {
            PredictedContent::Exact(text)
        }
        _ => PredictedContent::Approximate(text),
    }
}

/// Returns true if `range` is a single line that differs from the lines adjacent to it.
fn is_one_distinct_line(lines: &[&str], range: &Range<usize>) -> bool {
    let index = range.start;
    range.len() == 1 && {
        let window = &lines[index.saturating_sub(1)..lines.len().min(index + 2)];
        window.iter().filter(|line| line.trim_end() == lines[index].trim_end()).count() == 1
    }
}
