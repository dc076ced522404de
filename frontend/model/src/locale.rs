//! Looks up and formats interface text in English and Chinese.

use std::fmt::{Display, Write};

// Defines `keys`, `TEXTS`, `SINGULAR_TEXTS` and, for tests, `KEY_NAMES`.
include!(concat!(env!("OUT_DIR"), "/texts.rs"));

/// The key of an interface text. Its only values are the constants in [`keys`], which `build.rs`
/// generates from `locale/en`, so a missing key is a compile error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextKey(u16);

/// One text in each language, indexed by `Language as usize`.
type Translations = [&'static str; 2];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    English,
    Chinese,
}

/// Values for the `{name}` placeholders of a text.
pub type PlaceholderValues<'a> = &'a [(&'a str, &'a dyn Display)];

impl Language {
    /// Returns `Chinese` if the primary subtag of `tag` is `zh`, and otherwise `English`.
    pub fn from_tag(tag: &str) -> Self {
        match tag.trim().split(['-', '_']).next() {
            Some(primary) if primary.eq_ignore_ascii_case("zh") => Self::Chinese,
            _ => Self::English,
        }
    }

    pub fn as_tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Chinese => "zh",
        }
    }

    pub fn get_text(self, key: TextKey) -> &'static str {
        TEXTS[usize::from(key.0)][self as usize]
    }

    /// Returns the text of `key` with `values` substituted for its placeholders. If the value `n`
    /// is 1 and the key has a `.one` form, that form is used.
    pub fn format(self, key: TextKey, values: PlaceholderValues) -> String {
        let find_value = |name| {
            values.iter().find(|(other_name, _)| *other_name == name).map(|(_, value)| *value)
        };
        let is_singular = || find_value("n").is_some_and(|count| count.to_string() == "1");
        let mut rest = match SINGULAR_TEXTS.iter().find(|(index, _)| *index == key.0) {
            Some((_, translations)) if is_singular() => translations[self as usize],
            _ => self.get_text(key),
        };
        let mut output = String::new();
        while let Some((literal, name, remainder)) = split_at_placeholder(rest) {
            let _ = write!(output, "{literal}{}", find_value(name).unwrap_or(&name));
            rest = remainder;
        }
        output + rest
    }
}

/// Returns the text before the first `{name}` in `template`, the name, and the text after it.
pub(crate) fn split_at_placeholder(template: &str) -> Option<(&str, &str, &str)> {
    let (literal, rest) = template.split_once('{')?;
    let (name, remainder) = rest.split_once('}')?;
    Some((literal, name, remainder))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::{collections::BTreeSet, fs, path::Path};

    #[test]
    fn only_chinese_tags_select_chinese() {
        for tag in ["zh", " ZH-cn ", "zh_TW"] {
            assert_eq!(Language::from_tag(tag), Language::Chinese);
        }
        for tag in ["", "en-GB", "fr", "zhx"] {
            assert_eq!(Language::from_tag(tag), Language::English);
        }
    }

    #[test]
    fn a_key_selects_its_text_in_each_language() {
        assert_eq!(Language::English.get_text(keys::PANEL_COLLAPSE), "Collapse");
        assert_eq!(Language::Chinese.get_text(keys::PANEL_COLLAPSE), "收起");
    }

    #[test]
    fn a_count_of_one_selects_the_singular() {
        let format_count =
            |count: u8| Language::English.format(keys::PANEL_HIDDEN_CHARACTERS, &[("n", &count)]);
        assert_eq!([1, 2].map(format_count), ["1 invisible character", "2 invisible characters"]);
    }

    #[test]
    fn braces_in_a_value_are_not_placeholders() {
        let title = Language::English.format(keys::PANEL_TITLE, &[("tool", &"{n}"), ("n", &2)]);
        assert!(title.contains("{n}"), "{title}");
    }

    #[test]
    fn translations_have_the_same_placeholders() {
        fn collect_placeholders(text: &str) -> BTreeSet<&str> {
            text.split('{').skip(1).filter_map(|part| Some(part.split_once('}')?.0)).collect()
        }
        for (name, [english, chinese]) in KEY_NAMES.iter().zip(TEXTS) {
            assert_eq!(collect_placeholders(english), collect_placeholders(chinese), "{name}");
        }
    }

    /// Adds each `NAME` that occurs as `keys::NAME` under `path`, in any file but this one.
    fn collect_used_keys(path: &Path, used_keys: &mut BTreeSet<String>) {
        if path.is_dir() {
            for entry in fs::read_dir(path).unwrap() {
                collect_used_keys(&entry.unwrap().path(), used_keys);
            }
        } else if path.extension() == Some("rs".as_ref()) && !path.ends_with(file!()) {
            let is_name_char = |character: &char| character.is_alphanumeric() || *character == '_';
            for suffix in fs::read_to_string(path).unwrap().split("keys::").skip(1) {
                used_keys.insert(suffix.chars().take_while(is_name_char).collect());
            }
        }
    }

    #[test]
    fn every_key_is_used() {
        let model_directory = Path::new(env!("CARGO_MANIFEST_DIR"));
        let mut used_keys = BTreeSet::new();
        for source_directory in ["src", "../src"] {
            collect_used_keys(&model_directory.join(source_directory), &mut used_keys);
        }
        let unused_keys: Vec<_> =
            KEY_NAMES.iter().filter(|name| !used_keys.contains(**name)).collect();
        assert!(unused_keys.is_empty(), "these keys in locale/en are unused: {unused_keys:?}");
    }
}
