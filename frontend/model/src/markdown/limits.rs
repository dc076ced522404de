//! Detects, before parsing, texts that would take the parser seconds or gigabytes.

const MAX_BYTES: usize = 8 << 20;
const MAX_LINES: usize = 500_000;
/// The parser revisits every open quote and list for each line that follows.
const MAX_CONTAINERS: usize = 64;
/// The parser pads short rows, so a table costs its columns times its rows.
const MAX_CELLS: usize = 200_000;

pub(super) fn exceeds_parser_limits(source: &str, line_count: usize) -> bool {
    if source.len() > MAX_BYTES || line_count > MAX_LINES {
        return true;
    }
    let (mut column_count, mut cell_count) = (0, 0);
    source.split(['\n', '\r']).any(|line| {
        let line = line.as_bytes();
        let is_blank = line.iter().all(|byte| matches!(byte, b' ' | b'\t'));
        column_count = if is_blank { 0 } else { column_count.max(count_delimiter_columns(line)) };
        cell_count += column_count;
        cell_count > MAX_CELLS || count_containers(line) > MAX_CONTAINERS
    })
}

/// Returns an upper bound on the number of block quotes and lists that are open after `line`.
fn count_containers(mut line: &[u8]) -> usize {
    let (mut marker_count, mut indent) = (0, 0);
    loop {
        let digit_count = line.iter().take_while(|byte| byte.is_ascii_digit()).count();
        line = match (digit_count, &line[digit_count..]) {
            (0, [space @ (b' ' | b'\t'), rest @ ..]) => {
                indent += if *space == b'\t' { 4 } else { 1 };
                rest
            }
            (0, [b'>', b' ', rest @ ..] | [b'>', rest @ ..])
            | (0, [b'-' | b'+' | b'*', b' ' | b'\t', rest @ ..])
            | (1.., [b'.' | b')', b' ' | b'\t', rest @ ..]) => {
                marker_count += 1 + std::mem::take(&mut indent) / 2;
                rest
            }
            _ => return marker_count,
        };
    }
}

/// Returns the column count if `line` is a table's delimiter row, and otherwise 0.
fn count_delimiter_columns(line: &[u8]) -> usize {
    if !line.iter().all(|byte| b"|-: \t>".contains(byte)) || !line.contains(&b'|') {
        return 0;
    }
    line.split(|&byte| byte == b'|').filter(|cell| cell.contains(&b'-')).count()
}
