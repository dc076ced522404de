//! Formats a diff as unified text, for logs and for the model.

use crate::{Hunk, LineDiff, LineEndingStyle, Lines};
use std::ops::Range;

impl Hunk {
    /// Returns the hunk header, such as `@@ -1,4 +1,5 @@`.
    pub fn format_header(&self) -> String {
        format_range_header(&self.old, &self.new)
    }
}

fn format_range_header(old_range: &Range<usize>, new_range: &Range<usize>) -> String {
    let format_range = |lines: &Range<usize>| match lines.len() {
        0 => format!("{},0", lines.start),
        1 => lines.end.to_string(),
        count => format!("{},{count}", lines.start + 1),
    };
    format!("@@ -{} +{} @@", format_range(old_range), format_range(new_range))
}

impl LineDiff<'_> {
    /// Returns every hunk, preceded by a `\` line for each BOM or line ending change. The result
    /// has no file header, uses LF, and is empty only if the texts are identical.
    pub fn format_unified(&self) -> String {
        let mut text = self.format_encoding_changes();
        text.extend(self.hunks.iter().map(|hunk| self.format_hunk(hunk)));
        text
    }

    /// Returns the same as [`Self::format_unified`] without context lines, like `diff -U0`.
    pub fn format_without_context(&self) -> String {
        let mut text = self.format_encoding_changes();
        for change in self.hunks.iter().flat_map(|hunk| self.get_hunk_changes(hunk)) {
            text += &(format_range_header(&change.old, &change.new) + "\n");
            push_lines(&mut text, '-', &self.old, change.old.clone());
            push_lines(&mut text, '+', &self.new, change.new.clone());
        }
        text
    }

    fn format_encoding_changes(&self) -> String {
        let mut text = String::new();
        if self.has_bom_change() {
            let verb = if self.new.has_bom() { "added" } else { "removed" };
            text += &format!("\\ Byte order mark {verb}\n");
        }
        if let Some(change) = self.find_ending_change() {
            let get_name = |endings| match endings {
                LineEndingStyle::All(ending) => ending.get_name(),
                LineEndingStyle::Mixed => "mixed",
            };
            text += &format!(
                "\\ Line endings change: {} to {}\n",
                get_name(change.from),
                get_name(change.to)
            );
        }
        text
    }

    pub fn format_hunk(&self, hunk: &Hunk) -> String {
        let mut text = hunk.format_header() + "\n";
        let mut next_line = hunk.old.start;
        for change in self.get_hunk_changes(hunk) {
            push_lines(&mut text, ' ', &self.old, next_line..change.old.start);
            push_lines(&mut text, '-', &self.old, change.old.clone());
            push_lines(&mut text, '+', &self.new, change.new.clone());
            next_line = change.old.end;
        }
        push_lines(&mut text, ' ', &self.old, next_line..hunk.old.end);
        text
    }
}

fn push_lines(text: &mut String, sign: char, lines: &Lines, range: Range<usize>) {
    for line in range {
        text.push(sign);
        text.push_str(lines.get_line(line));
        text.push('\n');
        if lines.get_ending(line).is_none() {
            text.push_str("\\ No newline at end of file\n");
        }
    }
}
