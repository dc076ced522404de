//! Markdown normalization that the host and the page share, so that their line numbers agree.

/// Returns `text` without a byte order mark and with LF line endings. Line numbers do not change.
pub fn normalize_markdown(text: &str) -> String {
    let line_ending = if text.contains('\n') { "\r\n" } else { "\r" };
    text.strip_prefix('\u{feff}').unwrap_or(text).replace(line_ending, "\n")
}

/// Returns the byte length of the YAML or TOML front matter at the start of normalized `text`, fences
/// included, or 0 if there is none.
pub fn measure_front_matter(text: &str) -> usize {
    let mut lines = text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((line.trim_end(), *end))
    });
    let mut nonblank_lines = lines.by_ref().filter(|(line, _)| !line.is_empty());
    let Some((fence @ ("---" | "+++"), _)) = nonblank_lines.next() else { return 0 };
    // Two `---` lines may also be thematic breaks, so front matter must contain a key.
    let is_key_value = |line: &str| {
        line.split_once([':', '=']).is_some_and(|(key, _)| {
            key.trim_end().chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
        })
    };
    let mut has_key = false;
    for (line, end) in nonblank_lines {
        if line == fence || line == "..." {
            return if has_key { end } else { 0 };
        }
        has_key |= is_key_value(line);
        if !has_key && !line.starts_with(['#', '[']) {
            break;
        }
    }
    0
}
