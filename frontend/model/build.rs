//! Generates the locale tables and key constants from the JSON files under `locale/`.

use std::{collections::BTreeMap, env, error::Error, fmt::Write, fs, path::Path};

const LOCALE_DIRECTORY: &str = "../../locale";
/// The suffix of a key that holds the singular form of another key's text.
const SINGULAR_SUFFIX: &str = ".one";

type Texts = BTreeMap<String, String>;
type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed={LOCALE_DIRECTORY}");
    let qualify_key = |area: &str, key: &str| format!("{area}.{key}");
    let (english, chinese) = (read_texts("en", qualify_key)?, read_texts("zh", qualify_key)?);
    let mut keys = english.keys().chain(chinese.keys());
    if let Some(key) = keys.find(|key| english.contains_key(*key) != chinese.contains_key(*key)) {
        return Err(format!("key `{key}` must be in both locale/en and locale/zh").into());
    }
    let error_templates = read_texts("errors/zh", |_, kind| kind.to_owned())?;

    let output_directory = env::var("OUT_DIR")?;
    let write_output =
        |name, code: String| fs::write(Path::new(&output_directory).join(name), code);
    write_output("texts.rs", generate_texts(&english, &chinese)?)?;
    write_output("error_templates.rs", format!("&{:?}", Vec::from_iter(error_templates)))?;
    Ok(())
}

/// Merges the JSON files in `locale/{subdirectory}`, which may be absent. `build_key` receives the
/// stem of the file name and the key within the file.
fn read_texts(subdirectory: &str, build_key: fn(&str, &str) -> String) -> Result<Texts> {
    let directory = Path::new(LOCALE_DIRECTORY).join(subdirectory);
    let mut texts = Texts::new();
    if !directory.exists() {
        return Ok(texts);
    }
    for entry in fs::read_dir(directory)? {
        let path = entry?.path();
        if path.extension().is_none_or(|extension| extension != "json") {
            continue;
        }
        let file_stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let file_texts: Texts = serde_json::from_str(&fs::read_to_string(&path)?)
            .map_err(|error| format!("{}: {error}", path.display()))?;
        for (key, text) in file_texts {
            if texts.insert(build_key(&file_stem, &key), text).is_some() {
                let message = format!("key `{key}` is in several files of locale/{subdirectory}");
                return Err(message.into());
            }
        }
    }
    Ok(texts)
}

/// Returns the source of the `keys` module and of the tables that a `TextKey` selects from.
fn generate_texts(english: &Texts, chinese: &Texts) -> Result<String> {
    let (mut constants, mut names) = (String::new(), Vec::new());
    let (mut texts, mut singular_texts) = (Vec::new(), Vec::new());
    for (key, text) in english {
        if let Some(plural_key) = key.strip_suffix(SINGULAR_SUFFIX) {
            if !english.contains_key(plural_key) {
                return Err(format!("key `{key}` requires the plural key `{plural_key}`").into());
            }
            continue;
        }
        let (name, index) = (to_constant_name(key), texts.len());
        writeln!(constants, "#[doc = {text:?}] pub const {name}: TextKey = TextKey({index});")?;
        names.push(name);
        texts.push([text, &chinese[key]]);
        let singular_key = format!("{key}{SINGULAR_SUFFIX}");
        if let Some(singular_text) = english.get(&singular_key) {
            singular_texts.push((index, [singular_text, &chinese[&singular_key]]));
        }
    }
    Ok(format!(
        "/// One constant per key: `panel.cardName` is `PANEL_CARD_NAME`.
        pub mod keys {{ use super::TextKey; {constants} }}
        static TEXTS: &[Translations] = &{texts:?};
        static SINGULAR_TEXTS: &[(u16, Translations)] = &{singular_texts:?};
        #[cfg(test)] static KEY_NAMES: &[&str] = &{names:?};"
    ))
}

/// Converts a key such as `panel.cardName` to `PANEL_CARD_NAME`.
fn to_constant_name(key: &str) -> String {
    let mut name = String::new();
    for character in key.chars() {
        if character == '.' || character.is_ascii_uppercase() {
            name.push('_');
        }
        if character != '.' {
            name.push(character.to_ascii_uppercase());
        }
    }
    name
}
