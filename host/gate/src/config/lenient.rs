//! Parses a typed value from JSON, dropping and reporting each invalid part.

use super::{deserializer::ValueDeserializer, error::ConfigError};
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PathSegment {
    Key(String),
    Index(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConfigProblem {
    /// The location of the error in the original input.
    pub path: Vec<PathSegment>,
    pub error: ConfigError,
    /// True if the error causes a whole mount or rule to be dropped.
    pub drops_entry: bool,
}

impl ConfigProblem {
    /// Formats `path`, for example as `protect[2].countdown`.
    pub fn format_path(&self) -> String {
        let segments = self.path.iter().map(|segment| match segment {
            PathSegment::Key(key) => format!(".{key}"),
            PathSegment::Index(index) => format!("[{index}]"),
        });
        segments.collect::<String>().trim_start_matches('.').to_owned()
    }
}

impl fmt::Display for ConfigProblem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path.is_empty() {
            true => self.error.fmt(formatter),
            false => write!(formatter, "{}: {}", self.format_path(), self.error),
        }
    }
}

pub(super) struct LenientParser {
    value: Value,
    /// The paths of the removed values, each with the list indices at the time of its removal.
    removed_paths: Vec<Vec<PathSegment>>,
    problems: Vec<ConfigProblem>,
}

impl LenientParser {
    pub fn new(value: Value) -> Self {
        let value = if value.is_null() { Value::Object(Default::default()) } else { value };
        Self { value, removed_paths: Vec::new(), problems: Vec::new() }
    }

    pub fn transform_items(&mut self, list_key: &str, transform: fn(&mut Value)) {
        self.value
            .get_mut(list_key)
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten()
            .for_each(transform);
    }

    /// Parses the value. `find_error` checks the constraints that `T` cannot express.
    pub fn parse<T: DeserializeOwned + Default>(
        mut self,
        find_error: impl Fn(&T) -> Option<(Vec<PathSegment>, ConfigError)>,
    ) -> (T, Vec<ConfigProblem>) {
        loop {
            let (path, error) =
                match serde_path_to_error::deserialize(ValueDeserializer(&self.value)) {
                    Ok(parsed_value) => match find_error(&parsed_value) {
                        None => return (parsed_value, self.problems),
                        Some(path_and_error) => path_and_error,
                    },
                    Err(error) => (convert_path(error.path()), error.into_inner()),
                };
            let dropped_path = get_dropped_path(&path, &error);
            let drops_entry = matches!(
                dropped_path,
                [PathSegment::Key(list_key)] | [PathSegment::Key(list_key), PathSegment::Index(_)] if list_key == "protect" || list_key == "rules"
            );
            self.problems.push(ConfigProblem {
                path: self.get_original_path(&path),
                error,
                drops_entry,
            });
            if remove_value(&mut self.value, dropped_path).is_none() {
                return (T::default(), self.problems);
            }
            self.removed_paths.push(dropped_path.to_vec());
        }
    }

    /// Reverses the index shifts that earlier removals caused in `path`.
    fn get_original_path(&self, path: &[PathSegment]) -> Vec<PathSegment> {
        let mut path = path.to_vec();
        for removed_path in self.removed_paths.iter().rev() {
            if let Some((PathSegment::Index(removed_index), list_path)) = removed_path.split_last()
                && path.starts_with(list_path)
                && let Some(PathSegment::Index(index)) = path.get_mut(list_path.len())
                && *index >= *removed_index
            {
                *index += 1;
            }
        }
        path
    }
}

fn convert_path(path: &serde_path_to_error::Path) -> Vec<PathSegment> {
    let convert_segment = |segment: &Segment| match segment {
        Segment::Seq { index } => Some(PathSegment::Index(*index)),
        Segment::Map { key } => Some(PathSegment::Key(key.clone())),
        Segment::Enum { .. } | Segment::Unknown => None,
    };
    path.iter().map_while(convert_segment).collect()
}

/// Returns the path to remove for an error at `path`. That is an ancestor if removing only the
/// invalid value would change the meaning of the remainder.
fn get_dropped_path<'a>(path: &'a [PathSegment], error: &ConfigError) -> &'a [PathSegment] {
    let get_key = |index: usize| match path.get(index) {
        Some(PathSegment::Key(key)) => key.as_str(),
        _ => "",
    };
    let is_unknown_key = matches!(error, ConfigError::UnknownKey { .. });
    let depth = match (get_key(0), get_key(2), get_key(4)) {
        ("rules", ..) | ("protect", "matcher", _) => 2,
        ("protect", "countdown" | "diff", _) if !is_unknown_key => 3,
        ("protect", "fields", "param" | "render") => 4,
        ("protect", "fields", "diff") if !is_unknown_key => 5,
        _ => path.len(),
    };
    &path[..depth.min(path.len())]
}

fn remove_value(value: &mut Value, path: &[PathSegment]) -> Option<Value> {
    let (last_segment, parent_segments) = path.split_last()?;
    let parent = parent_segments.iter().try_fold(value, |value, segment| match segment {
        PathSegment::Key(key) => value.get_mut(key),
        PathSegment::Index(index) => value.get_mut(index),
    })?;
    match (parent, last_segment) {
        (Value::Object(properties), PathSegment::Key(key)) => properties.shift_remove(key),
        (Value::Array(items), PathSegment::Index(index)) if *index < items.len() => {
            Some(items.remove(*index))
        }
        _ => None,
    }
}
