//! Finds the characters that are invisible or that change the display order of text.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextSegment<'a> {
    Visible(&'a str),
    Invisible(InvisibleRun),
}

/// A run of one invisible character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InvisibleRun {
    pub character: char,
    pub count: usize,
}

impl InvisibleRun {
    /// Returns the label that is rendered instead of the run.
    pub fn format_label(self) -> String {
        let name = match self.character {
            '\r' => "CR".to_owned(),
            '\u{1b}' => "ESC".to_owned(),
            other => format!("U+{:04X}", u32::from(other)),
        };
        if self.count == 1 { name } else { format!("{name}×{}", self.count) }
    }
}

/// Splits `text` into visible text and runs of invisible characters. Tabs and line feeds count as visible.
pub fn split_segments(text: &str) -> impl Iterator<Item = TextSegment<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let (segment, length) = match find_first_invisible_char(rest) {
            Some((0, character)) => {
                let count = rest.chars().take_while(|next_char| *next_char == character).count();
                (
                    TextSegment::Invisible(InvisibleRun { character, count }),
                    count * character.len_utf8(),
                )
            }
            Some((start, _)) => (TextSegment::Visible(&rest[..start]), start),
            None if rest.is_empty() => return None,
            None => (TextSegment::Visible(rest), rest.len()),
        };
        rest = &rest[length..];
        Some(segment)
    })
}

/// Returns the number of invisible characters in `text`.
pub fn count_invisible_chars(text: &str) -> usize {
    split_segments(text)
        .map(|segment| if let TextSegment::Invisible(run) = segment { run.count } else { 0 })
        .sum()
}

/// Returns `text` with each invisible run replaced by its label, for plain-text output.
pub fn escape_invisible(text: &str) -> String {
    split_segments(text).fold(String::new(), |escaped_text, segment| match segment {
        TextSegment::Visible(text) => escaped_text + text,
        TextSegment::Invisible(run) => escaped_text + "⟨" + &run.format_label() + "⟩",
    })
}

fn find_first_invisible_char(text: &str) -> Option<(usize, char)> {
    text.char_indices().find(|&(index, character)| {
        is_invisible(character) && !is_in_emoji_sequence(&text[..index], character, &text[index..])
    })
}

/// Returns true for control characters, default-ignorable code points, and whitespace that looks like a space.
fn is_invisible(character: char) -> bool {
    matches!(character,
        '\0'..='\u{8}' | '\u{b}'..='\u{1f}' | '\u{7f}'..='\u{a0}' | '\u{ad}' | '\u{34f}' | '\u{61c}'
        | '\u{115f}' | '\u{1160}' | '\u{1680}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}'
        | '\u{2000}'..='\u{200f}' | '\u{2028}'..='\u{202f}' | '\u{205f}'..='\u{206f}' | '\u{2800}'
        | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{ffa0}' | '\u{fff0}'..='\u{fffc}'
        | '\u{1bca0}'..='\u{1bca3}' | '\u{1d173}'..='\u{1d17a}' | '\u{e0000}'..='\u{e0fff}')
}

/// Returns true if `character` is U+FE0F or U+200D inside an emoji sequence, where a label would be a
/// false positive. `suffix` starts with `character`.
fn is_in_emoji_sequence(prefix: &str, character: char, suffix: &str) -> bool {
    let is_emoji = |next_char: Option<char>| {
        matches!(
            next_char,
            Some('\u{2190}'..='\u{27ff}' | '\u{2b00}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}')
        )
    };
    match character {
        '\u{fe0f}' => is_emoji(prefix.chars().next_back()),
        '\u{200d}' => {
            is_emoji(prefix.trim_end_matches('\u{fe0f}').chars().next_back())
                && is_emoji(suffix.chars().nth(1))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn invisible_characters_get_a_label() {
        for (text, expected) in [
            ("cat re\u{200b}port\u{202e}txt.sh", "cat re⟨U+200B⟩port⟨U+202E⟩txt.sh"),
            ("a\rb\u{1b}[2K\0", "a⟨CR⟩b⟨ESC⟩[2K⟨U+0000⟩"),
            ("rm\u{a0}-r", "rm⟨U+00A0⟩-r"),
            ("\u{e0041}\u{e0041}\u{e0041}!", "⟨U+E0041×3⟩!"),
            ("a\u{200d}b ✅\u{fe0f}\u{fe0f}", "a⟨U+200D⟩b ✅\u{fe0f}⟨U+FE0F⟩"),
        ] {
            assert_eq!(escape_invisible(text), expected);
        }
        assert_eq!(count_invisible_chars("\u{200b}\u{200b}a\u{202e}"), 3);
    }

    #[test]
    fn ordinary_text_gets_no_label() {
        for text in ["", "a\tb\n", "مرحبا بالعالم", "不要\u{3000}删除", "⚠\u{fe0f} 👩\u{200d}💻"]
        {
            assert_eq!(escape_invisible(text), text);
        }
    }
}
