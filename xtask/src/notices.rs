//! Collects the licences of the libraries that are compiled into the released artifacts.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
    process::Command,
};

use anyhow::{Context, Result};

use crate::{process::CommandExt, sources};

pub const FILE_NAME: &str = "THIRD-PARTY-NOTICES.txt";

/// Renders the notices for the `(package, target)` pairs in `builds`. Libraries that share a
/// licence text are listed together.
pub fn render_notices(builds: &[(&str, &str)]) -> Result<String> {
    let mut libraries = BTreeSet::new();
    for (package, target) in builds {
        let mut tree = Command::new("cargo");
        tree.args(["tree", "--locked", "--edges=normal,no-proc-macro", "--prefix=none"]);
        tree.args(["--format={p}|{l}|", "--package", package, "--target", target]);
        for line in tree.read_stdout()?.lines() {
            let mut columns = line.split('|').map(str::to_owned);
            // Skip workspace packages, which have their path in parentheses.
            libraries.extend(columns.next().filter(|name| !name.contains('(')).zip(columns.next()));
        }
    }

    let registries = sources::list_registry_directories()?;
    let mut libraries_by_text = BTreeMap::<String, Vec<String>>::new();
    for (library, licence) in libraries {
        let mut directories =
            registries.iter().map(|registry| registry.join(library.replacen(" v", "-", 1)));
        let directory = directories.find(|directory| directory.is_dir()).with_context(|| {
            format!("{library} is not in the cargo registry; run `cargo fetch`")
        })?;
        libraries_by_text
            .entry(read_licence_text(&directory, &licence)?)
            .or_default()
            .push(format!("{library} ({licence})"));
    }
    let separator = "=".repeat(80);
    let sections = libraries_by_text
        .iter()
        .map(|(text, names)| format!("\n{separator}\n{}\n\n{text}\n", names.join("\n")));
    let heading =
        "hitl contains these libraries, and Rust's standard library (MIT OR Apache-2.0).\n";
    Ok(sections.fold(heading.to_owned(), |text, section| text + &section))
}

/// Returns the licence texts in `directory`, or only the MIT text if `licence` offers a choice.
fn read_licence_text(directory: &Path, licence: &str) -> Result<String> {
    let name_contains_any = |path: &Path, parts: &[&str]| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        parts.iter().any(|part| name.contains(part))
    };
    let mut files = sources::list_entries(directory)?;
    files.retain(|path| {
        path.is_file() && name_contains_any(path, &["LICENSE", "LICENCE", "COPYING", "NOTICE"])
    });
    if !licence.contains("AND") && files.iter().any(|path| name_contains_any(path, &["MIT"])) {
        files.retain(|path| name_contains_any(path, &["MIT"]));
    }
    let texts = files.iter().map(|path| Ok(fs::read_to_string(path)?.trim().replace("\r\n", "\n")));
    let text = texts.collect::<Result<Vec<_>>>()?.join("\n\n");
    Ok(if text.is_empty() {
        "These name their licence, but ship no text of it.".into()
    } else {
        text
    })
}
