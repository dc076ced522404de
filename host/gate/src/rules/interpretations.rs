//! Lists the possible interpretations of the special characters in a deny or ask glob.
//!
//! `app/[id]` and `{{name}}` are real directory names as well as glob syntax.

use super::{globs::create_glob_builder, paths::fold_case};

/// Returns globs whose union covers each interpretation of `glob`: brackets as a class or as text,
/// braces as alternatives or as text, and a backslash as text, an escape or a separator.
///
/// Fails on an unclosed bracket or brace, which is more likely a typo than a name.
pub(super) fn list_interpretations(glob: &str) -> Result<Vec<String>, globset::Error> {
    create_glob_builder(&widen_brackets(glob, "")).build()?;
    // A leading backslash would become the root directory.
    let with_separators =
        if glob.starts_with('\\') { glob.into() } else { glob.replace('\\', "/") };
    let variants = [glob.to_owned(), replace_escapes(glob), with_separators];
    let widen_variant =
        |variant: &String| ["", "{}"].map(|literals| widen_brackets(variant, literals));
    Ok(variants.iter().flat_map(widen_variant).collect())
}

/// Rewrites each `\x` as a literal `x`.
fn replace_escapes(glob: &str) -> String {
    let (mut result, mut characters) = (String::new(), glob.chars());
    while let Some(character) = characters.next() {
        match character {
            '\\' => {
                result +=
                    &escape_characters(&characters.next().unwrap_or('\\').to_string(), "*?[]{},")
            }
            other => result.push(other),
        }
    }
    result
}

/// Makes each `[...]` in `glob` match its own text too, and escapes `literals` outside of those.
fn widen_brackets(glob: &str, literals: &str) -> String {
    let (mut result, mut rest) = (String::new(), glob);
    while let Some((prefix, class, suffix)) = split_class(rest) {
        result += &escape_characters(prefix, literals);
        let text = escape_characters(class, "[]{},");
        // `[user-id]` has an invalid range, so it can only be literal. `[a-Z]` is valid after case folding.
        let classes = [class.to_owned(), fold_case(class)];
        result += &match classes.iter().find(|class| create_glob_builder(class).build().is_ok()) {
            Some(class) => format!("{{{class},{text}}}"),
            None => text,
        };
        rest = suffix;
    }
    result + &escape_characters(rest, literals)
}

/// Splits `glob` around its first character class, whose first character may be `]`.
fn split_class(glob: &str) -> Option<(&str, &str, &str)> {
    let (prefix, rest) = glob.split_at(glob.find('[')?);
    let class_contents = rest[1..].strip_prefix(['!', '^']).unwrap_or(&rest[1..]);
    let (end, _) =
        class_contents.char_indices().skip(1).find(|(_, character)| *character == ']')?;
    let (class, suffix) = rest.split_at(rest.len() - class_contents.len() + end + 1);
    Some((prefix, class, suffix))
}

fn escape_characters(text: &str, special_characters: &str) -> String {
    text.chars()
        .map(|character| {
            if special_characters.contains(character) {
                format!("[{character}]")
            } else {
                character.into()
            }
        })
        .collect()
}
