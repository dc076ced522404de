//! Parses the patch format of Codex's `apply_patch`, which DSH also accepts.

mod matching;

pub use matching::{EndOfFile, Replacement, match_chunks};

use crate::PatchError;
use std::iter::Peekable;
use std::str::Lines;

pub const BEGIN_MARKER: &str = "*** Begin Patch";
pub const END_MARKER: &str = "*** End Patch";
const END_OF_FILE_MARKER: &str = "*** End of File";
pub const ADD_HEADER: &str = "*** Add File: ";
pub const DELETE_HEADER: &str = "*** Delete File: ";
pub const UPDATE_HEADER: &str = "*** Update File: ";
pub const MOVE_HEADER: &str = "*** Move to: ";

/// One path of a patch. A move has two entries.
pub struct PatchEntry {
    pub path: String,
    pub operation: Operation,
    /// The entry's lines in the patch. The lines of a move all belong to its destination.
    pub text: String,
}

pub enum Operation {
    Add(String),
    Delete,
    Update(Vec<PatchChunk>),
    /// The source of a move. The next entry is its destination.
    MoveSource,
    /// The destination of a move. Its chunks apply to the text of the previous entry.
    MoveDestination(Vec<PatchChunk>),
}

#[derive(Default)]
pub struct PatchChunk {
    /// The text after `@@`: a line of the file that precedes the chunk.
    pub anchor: Option<String>,
    pub old_lines: Vec<String>,
    pub new_lines: Vec<NewLine>,
    pub is_end_of_file: bool,
}

pub struct NewLine {
    pub text: String,
    /// For a context line, its index in [`PatchChunk::old_lines`].
    pub old_index: Option<usize>,
}

impl PatchChunk {
    fn push_context_line(&mut self, line: &str) {
        self.new_lines.push(NewLine { text: line.into(), old_index: Some(self.old_lines.len()) });
        self.old_lines.push(line.into());
    }
}

pub fn parse_patch(text: &str) -> Result<Vec<PatchEntry>, PatchError> {
    let body = extract_body(text.trim()).ok_or(PatchError::MissingBody)?;
    let (mut lines, mut entries) = (body.lines().peekable(), Vec::new());
    let get_offset = |line: &str| line.as_ptr().addr() - body.as_ptr().addr();
    while let Some(line) = lines.next() {
        let header = line.trim();
        let (path, operation) = if let Some(path) = header.strip_prefix(ADD_HEADER) {
            let added_lines = std::iter::from_fn(|| lines.next_if(|line| line.starts_with('+')));
            (path, Operation::Add(added_lines.flat_map(|line| [&line[1..], "\n"]).collect()))
        } else if let Some(path) = header.strip_prefix(DELETE_HEADER) {
            (path, Operation::Delete)
        } else if let Some(path) = header.strip_prefix(UPDATE_HEADER) {
            let move_line = lines.next_if(|line| line.starts_with(MOVE_HEADER));
            let chunks = parse_chunks(&mut lines)?;
            match move_line.map(|line| line[MOVE_HEADER.len()..].trim_end()) {
                Some(destination) => {
                    let operation = Operation::MoveSource;
                    entries.push(PatchEntry { path: path.into(), operation, text: String::new() });
                    (destination, Operation::MoveDestination(chunks))
                }
                None => (path, Operation::Update(chunks)),
            }
        } else {
            return Err(PatchError::InvalidHeader { line: line.into() });
        };
        let end = lines.peek().map_or(body.len(), |next_line| get_offset(next_line));
        // After a rewritten chunk, an indented header would be parsed as a context line.
        let text = body[get_offset(line)..end].trim_start().into();
        entries.push(PatchEntry { path: path.into(), operation, text });
    }
    Ok(entries)
}

/// Returns the lines between the begin and end markers. `text` may be wrapped in a heredoc.
fn extract_body(text: &str) -> Option<&str> {
    let heredoc_body = ["<<EOF", "<<'EOF'", "<<\"EOF\""]
        .iter()
        .find_map(|prefix| text.strip_prefix(prefix)?.strip_suffix("EOF"));
    let (first_line, rest) = heredoc_body.unwrap_or(text).trim().split_once('\n')?;
    let (body, last_line) = rest.split_at(rest.rfind('\n')? + 1);
    (first_line.trim() == BEGIN_MARKER && last_line.trim() == END_MARKER).then_some(body)
}

fn parse_chunks(lines: &mut Peekable<Lines>) -> Result<Vec<PatchChunk>, PatchError> {
    let mut chunks: Vec<PatchChunk> = Vec::new();
    let is_chunk_line =
        |line: &&str| !line.starts_with("***") || line.trim_end() == END_OF_FILE_MARKER;
    while let Some(line) = lines.next_if(is_chunk_line) {
        let trimmed_line = line.trim_end();
        if trimmed_line == "@@" || trimmed_line.starts_with("@@ ") {
            chunks.push(PatchChunk {
                anchor: trimmed_line.get(3..).map(str::to_owned),
                ..PatchChunk::default()
            });
            continue;
        }
        if chunks.is_empty() {
            chunks.push(PatchChunk::default());
        }
        let Some(chunk) = chunks.last_mut() else { continue };
        match line.split_at_checked(1) {
            _ if chunk.is_end_of_file && trimmed_line.is_empty() => {}
            _ if chunk.is_end_of_file => {
                return Err(PatchError::LineAfterEndOfFile { line: line.into() });
            }
            _ if trimmed_line == END_OF_FILE_MARKER => chunk.is_end_of_file = true,
            _ if line.is_empty() => chunk.push_context_line(""),
            Some((" ", text)) => chunk.push_context_line(text),
            Some(("-", text)) => chunk.old_lines.push(text.into()),
            Some(("+", text)) => {
                chunk.new_lines.push(NewLine { text: text.into(), old_index: None })
            }
            _ => return Err(PatchError::InvalidLinePrefix { line: line.into() }),
        }
    }
    Ok(chunks)
}
