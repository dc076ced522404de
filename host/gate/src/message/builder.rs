//! Assembles the message for a call within the length limit.

use hitl_protocol::RefusalCode;

/// The total limit on the text that the reviewer did not write, in UTF-16 code units.
const MAX_GENERATED_UNITS: usize = 8000;

pub(super) struct MessageBuilder {
    text: String,
    /// The byte offset in `text` at which the summary paragraph ends.
    summary_end: usize,
    remaining_units: usize,
}

impl MessageBuilder {
    /// Starts a message with its summary paragraph. `explanation` may be empty.
    pub fn new(
        tool_name: &str,
        status: &str,
        code: Option<RefusalCode>,
        explanation: &str,
    ) -> Self {
        let code = code.map(|code| format!(" ({})", code.as_str())).unwrap_or_default();
        let mut builder =
            Self { text: String::new(), summary_end: 0, remaining_units: MAX_GENERATED_UNITS };
        builder.append_truncated(&format!("HITL: the \"{tool_name}\" call {status}{code}."));
        if !explanation.is_empty() {
            builder.append_truncated(&format!(" {explanation}"));
        }
        builder.summary_end = builder.text.len();
        builder
    }

    /// Appends `text`, truncated to `remaining_units`.
    pub fn append_truncated(&mut self, text: &str) {
        let truncated_text = truncate_utf16(text, self.remaining_units);
        let text = truncated_text.as_deref().unwrap_or(text);
        self.remaining_units = self.remaining_units.saturating_sub(text.encode_utf16().count());
        self.text.push_str(text);
    }

    /// Appends `reviewer_text` on a new line. It does not count against the limit.
    pub fn append_line(&mut self, reviewer_text: &str) {
        self.text.extend(["\n", reviewer_text]);
    }

    /// Appends a paragraph that does not count against the limit.
    pub fn append_section(&mut self, heading: &str, reviewer_text: &str) {
        self.text.extend(["\n\n", heading, "\n", reviewer_text]);
    }

    pub fn into_text(self) -> String {
        self.text
    }

    /// Returns the text after the summary paragraph.
    pub fn into_sections(mut self) -> String {
        self.text.drain(..self.summary_end);
        self.text
    }
}

/// Returns the first `max_units` UTF-16 code units of `text`, followed by a notice of its full
/// length. Returns `None` if `text` is within the limit.
pub(crate) fn truncate_utf16(text: &str, max_units: usize) -> Option<String> {
    if text.len() <= max_units {
        return None;
    }
    let mut unit_count = 0;
    let (end, _) = text.char_indices().find(|(_, character)| {
        unit_count += character.len_utf16();
        unit_count > max_units
    })?;
    let total_units = text.encode_utf16().count();
    Some(format!("{}\n… [cut: {total_units} characters in all]", &text[..end]))
}
