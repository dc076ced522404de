//! Reads and rewrites a call's arguments, preserving number formats and key order.

use indexmap::IndexMap;
use serde_json::value::{RawValue, to_raw_value};

/// The properties of an arguments object. Any other JSON value has none.
pub(crate) struct Arguments<'a>(IndexMap<String, &'a RawValue>);

impl<'a> Arguments<'a> {
    pub fn parse(raw_value: &'a RawValue) -> Self {
        Self(serde_json::from_str(raw_value.get()).unwrap_or_default())
    }

    pub fn iter_names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn get_string(&self, name: &str) -> Option<String> {
        serde_json::from_str(self.0.get(name)?.get()).ok()
    }

    /// Returns a string argument unquoted, and any other as indented JSON.
    pub fn format_value(&self, name: &str) -> Option<String> {
        self.get_string(name)
            .or_else(|| self.0.get(name).map(|raw_value| format_indented(raw_value)))
    }

    /// Encodes the reviewer's `text` as the new value of `name`. It is taken literally if the
    /// argument is a string, and must otherwise be valid JSON.
    pub fn encode_edit(&self, name: &str, text: &str) -> serde_json::Result<Box<RawValue>> {
        match self.get_string(name) {
            Some(_) => to_raw_value(text),
            None => RawValue::from_string(text.into()),
        }
    }

    /// Returns the arguments object with the values in `replacements`, in the original key order.
    pub fn replace_values(
        mut self,
        replacements: impl Iterator<Item = (String, &'a RawValue)>,
    ) -> Box<RawValue> {
        self.0.extend(replacements);
        to_raw_value(&self.0).expect("every key is a string")
    }
}

/// Returns JSON indented by two spaces. Numbers keep their text, which `Value` would round.
pub(crate) fn format_indented(raw_value: &RawValue) -> String {
    format_json(raw_value, false)
}

/// Returns the same string for inputs that differ only in whitespace, escapes and key order.
pub(crate) fn format_canonical(raw_value: &RawValue) -> String {
    format_json(raw_value, true)
}

fn format_json(raw_value: &RawValue, sorts_keys: bool) -> String {
    // Deep nesting multiplies the parsing work and the indentation, so an input that exceeds this
    // budget is returned unformatted.
    let remaining_bytes = raw_value.get().len() * 16 + (1 << 20);
    let mut formatter = JsonFormatter { output: String::new(), remaining_bytes, sorts_keys };
    match formatter.write_value(raw_value, 0) {
        Some(()) => formatter.output,
        None => raw_value.get().to_owned(),
    }
}

struct JsonFormatter {
    output: String,
    remaining_bytes: usize,
    sorts_keys: bool,
}

impl JsonFormatter {
    fn write_value(&mut self, raw_value: &RawValue, depth: usize) -> Option<()> {
        let json = raw_value.get();
        self.remaining_bytes = self.remaining_bytes.checked_sub(json.len() + depth * 2)?;
        match json.as_bytes().first()? {
            b'{' => {
                let mut properties: IndexMap<String, &RawValue> =
                    serde_json::from_str(json).ok()?;
                if self.sorts_keys {
                    properties.sort_unstable_keys();
                }
                let properties = properties.into_iter().map(|(key, value)| (Some(key), value));
                self.write_container(['{', '}'], properties, depth)
            }
            b'[' => {
                let items: Vec<&RawValue> = serde_json::from_str(json).ok()?;
                self.write_container(['[', ']'], items.into_iter().map(|item| (None, item)), depth)
            }
            b'"' => self.write_string(&serde_json::from_str::<String>(json).ok()?),
            _ => {
                self.output.push_str(json);
                Some(())
            }
        }
    }

    fn write_container<'a>(
        &mut self,
        [open, close]: [char; 2],
        children: impl ExactSizeIterator<Item = (Option<String>, &'a RawValue)>,
        depth: usize,
    ) -> Option<()> {
        self.output.push(open);
        let child_count = children.len();
        for (index, (key, child)) in children.enumerate() {
            self.write_newline(depth + 1);
            if let Some(key) = key {
                self.write_string(&key)?;
                self.output.push_str(": ");
            }
            self.write_value(child, depth + 1)?;
            if index + 1 < child_count { self.output.push(',') } else { self.write_newline(depth) }
        }
        self.output.push(close);
        Some(())
    }

    /// Re-encodes `text`, which converts an escape such as `\u4e2d` to a readable character.
    fn write_string(&mut self, text: &str) -> Option<()> {
        self.output.push_str(&serde_json::to_string(text).ok()?);
        Some(())
    }

    fn write_newline(&mut self, depth: usize) {
        self.output.push('\n');
        self.output.extend(std::iter::repeat_n("  ", depth));
    }
}
