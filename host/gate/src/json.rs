//! Rejects JSON that exceeds a limit, or that two parsers could interpret differently.

use hitl_protocol::limits::{MAX_JSON_DEPTH, MAX_JSON_VALUES};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor,
};
use std::{collections::HashSet, fmt};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema, thiserror::Error)]
#[serde(tag = "kind", rename_all_fields = "camelCase")]
pub enum JsonError {
    /// The text is not JSON, or does not match the target type. `message` is serde_json's.
    #[error("{message}")]
    #[serde(rename = "jsonParseFailed")]
    ParseFailed { message: String },
    #[error("the input has {value_count} values, over the limit of {max_values} JSON values")]
    #[serde(rename = "jsonTooManyValues")]
    TooManyValues { value_count: usize, max_values: usize },
    #[error("the nesting depth is over the limit of {max_depth} levels")]
    #[serde(rename = "jsonTooDeep")]
    TooDeep { max_depth: usize },
    #[error("the key {key:?} occurs twice")]
    #[serde(rename = "jsonDuplicateKey")]
    DuplicateKey { key: String },
    #[error("the key {key:?} is reserved")]
    #[serde(rename = "jsonReservedKey")]
    ReservedKey { key: String },
    #[error("a string has a lone surrogate at byte offset {offset}")]
    #[serde(rename = "jsonLoneSurrogate")]
    LoneSurrogate { offset: usize },
}

impl From<serde_json::Error> for JsonError {
    fn from(error: serde_json::Error) -> Self {
        Self::ParseFailed { message: error.to_string() }
    }
}

/// Checks for duplicate keys, lone surrogates, serde_json's private keys, and the limits.
pub fn check_unambiguous(json: &str) -> Result<(), JsonError> {
    check_value_count(json.as_bytes())?;
    walk_json(json, &mut |_| {})
}

/// Parses untrusted input, which may start with a byte order mark.
pub fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T, JsonError> {
    check_value_count(json)?;
    Ok(serde_json::from_slice(strip_bom(json))?)
}

/// Bounds the memory that parsing will use. It runs before the parser, so `json` may be malformed.
pub fn check_value_count(json: &[u8]) -> Result<(), JsonError> {
    if json.len() <= MAX_JSON_VALUES {
        return Ok(());
    }
    let (mut value_count, mut in_string, mut bytes) = (0, false, json.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => in_string = !in_string,
            b',' | b'[' | b'{' if !in_string => value_count += 1,
            _ => {}
        }
    }
    match value_count <= MAX_JSON_VALUES {
        true => Ok(()),
        false => Err(JsonError::TooManyValues { value_count, max_values: MAX_JSON_VALUES }),
    }
}

/// Calls `callback` with each string value in `json`, which must have passed [`check_unambiguous`].
pub(crate) fn for_each_string(json: &str, mut callback: impl FnMut(&str)) {
    walk_json(json, &mut callback).expect("`json` has passed `check_unambiguous`");
}

fn walk_json(json: &str, on_string: &mut dyn FnMut(&str)) -> Result<(), JsonError> {
    let mut violation = None;
    let visitor = StrictVisitor { depth: 0, on_string, violation: &mut violation };
    visitor.deserialize(&mut serde_json::Deserializer::from_str(json)).map_err(|error| {
        violation
            .or_else(|| Some(JsonError::LoneSurrogate { offset: find_lone_surrogate(json)? }))
            .unwrap_or_else(|| error.into())
    })
}

/// Returns the byte offset of the first `\u` escape that is an unpaired surrogate.
fn find_lone_surrogate(json: &str) -> Option<usize> {
    const ESCAPE_BYTES: usize = r"\u0000".len();
    let parse_escape = |offset: usize| {
        let digits = json.get(offset..offset + ESCAPE_BYTES)?.strip_prefix(r"\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let mut offset = 0;
    loop {
        offset += json.as_bytes().get(offset..)?.iter().position(|byte| *byte == b'\\')?;
        offset += match (parse_escape(offset), parse_escape(offset + ESCAPE_BYTES)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => 2 * ESCAPE_BYTES,
            (Some(0xd800..=0xdfff), _) => return Some(offset),
            // Skips the escaped character, which may be another backslash.
            _ => 2,
        };
    }
}

/// Removes the byte order mark that some editors and shells prepend.
pub fn strip_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

struct StrictVisitor<'a> {
    depth: usize,
    on_string: &'a mut dyn FnMut(&str),
    /// Receives the typed error, because serde_json's error type can only carry a message.
    violation: &'a mut Option<JsonError>,
}

impl StrictVisitor<'_> {
    fn record_violation<E: Error>(&mut self, violation: JsonError) -> E {
        E::custom(self.violation.insert(violation))
    }

    fn check_depth<E: Error>(&mut self) -> Result<(), E> {
        match self.depth < MAX_JSON_DEPTH {
            true => Ok(()),
            false => Err(self.record_violation(JsonError::TooDeep { max_depth: MAX_JSON_DEPTH })),
        }
    }

    fn create_child(&mut self) -> StrictVisitor<'_> {
        StrictVisitor {
            depth: self.depth + 1,
            on_string: self.on_string,
            violation: self.violation,
        }
    }
}

impl<'de> DeserializeSeed<'de> for StrictVisitor<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! accept_scalars {
    ($($method:ident($type:ty)),*) => {
        $(fn $method<E>(self, _: $type) -> Result<(), E> { Ok(()) })*
    };
}

impl<'de> Visitor<'de> for StrictVisitor<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    accept_scalars!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64));

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        (self.on_string)(text);
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        self.check_depth()?;
        while items.next_element_seed(self.create_child())?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut properties: A) -> Result<(), A::Error> {
        self.check_depth()?;
        let mut keys = HashSet::new();
        while let Some(key) = properties.next_key::<String>()? {
            if key.starts_with("$serde_json::private") {
                return Err(self.record_violation(JsonError::ReservedKey { key }));
            }
            if let Some(key) = keys.replace(key) {
                return Err(self.record_violation(JsonError::DuplicateKey { key }));
            }
            properties.next_value_seed(self.create_child())?;
        }
        Ok(())
    }
}
