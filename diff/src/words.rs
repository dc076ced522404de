//! Computes the word diff of two texts.

use crate::{Change, diff_tokens};

/// The maximum size of one region to align by word. Alignment is quadratic in the worst case.
const MAX_REGION_BYTES: usize = 10_000;
/// The maximum total size of the changed regions that are aligned by word in one call.
const MAX_TOTAL_BYTES: usize = 20 * MAX_REGION_BYTES;

/// Returns the changed words as byte ranges. Changes separated only by spaces are merged.
///
/// The running time is bounded: a long text is first reduced to the regions that differ, and a
/// region that still exceeds `MAX_REGION_BYTES` is reported as one change.
pub fn diff_words(old_text: &str, new_text: &str) -> Vec<Change> {
    let full_range = Change { old: 0..old_text.len(), new: 0..new_text.len() };
    let get_size = |change: &Change| change.old.len().max(change.new.len());
    let regions = if get_size(&full_range) > MAX_REGION_BYTES {
        diff_segments(old_text, new_text, &full_range, &split_chunks)
    } else {
        vec![full_range]
    };
    let mut remaining_bytes = MAX_TOTAL_BYTES;
    let mut changes: Vec<Change> = Vec::new();
    for region in regions {
        let region_changes = if get_size(&region) <= MAX_REGION_BYTES.min(remaining_bytes) {
            remaining_bytes -= get_size(&region);
            diff_segments(old_text, new_text, &region, &split_words)
        } else {
            vec![region]
        };
        for change in region_changes {
            match changes.last_mut() {
                Some(last_change)
                    if old_text[last_change.old.end..change.old.start]
                        .bytes()
                        .all(|byte| byte == b' ') =>
                {
                    (last_change.old.end, last_change.new.end) = (change.old.end, change.new.end);
                }
                _ => changes.push(change),
            }
        }
    }
    changes
}

/// Splits `text` losslessly into words, runs of spaces and single other characters. Scripts that do
/// not separate words with spaces are split by character.
pub fn split_words(text: &str) -> Vec<&str> {
    #[derive(PartialEq)]
    enum CharClass {
        Word,
        Space,
        Single,
    }
    let classify = |character: char| match character {
        ' ' | '\t' => CharClass::Space,
        '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'.. => CharClass::Single,
        _ if character == '_' || character.is_alphanumeric() => CharClass::Word,
        _ => CharClass::Single,
    };
    let mut current_class = CharClass::Single;
    let starts = text.char_indices().filter_map(|(offset, character)| {
        let previous_class = std::mem::replace(&mut current_class, classify(character));
        (previous_class == CharClass::Single || previous_class != current_class).then_some(offset)
    });
    split_at_offsets(text, starts)
}

/// Splits `text` into content-defined chunks of a few hundred bytes with a rolling hash, so that an
/// insertion moves only the adjacent boundaries.
fn split_chunks(text: &str) -> Vec<&str> {
    const MIN_CHUNK_BYTES: usize = 256;
    const MAX_CHUNK_BYTES: usize = 2048;
    /// Bytes before the window have been shifted out of the hash, so they need not be read.
    const WINDOW_BYTES: usize = u32::BITS as usize;
    let (bytes, mut chunk_start) = (text.as_bytes(), 0);
    let starts = std::iter::from_fn(|| {
        let (mut offset, mut hash) = (chunk_start + MIN_CHUNK_BYTES - WINDOW_BYTES, 0u32);
        while offset < chunk_start + MAX_CHUNK_BYTES
            && (offset < chunk_start + MIN_CHUNK_BYTES || hash >> 26 != 0)
        {
            hash =
                (hash << 1).wrapping_add(u32::from(*bytes.get(offset)?).wrapping_mul(0x9e37_79b1));
            offset += 1;
        }
        chunk_start = text.ceil_char_boundary(offset);
        (chunk_start < text.len()).then_some(chunk_start)
    });
    split_at_offsets(text, starts)
}

fn split_at_offsets(text: &str, starts: impl Iterator<Item = usize>) -> Vec<&str> {
    let mut start = 0;
    let ends = starts.chain([text.len()]).filter(|&end| end > 0);
    ends.map(|end| &text[std::mem::replace(&mut start, end)..end]).collect()
}

fn diff_segments(
    old_text: &str,
    new_text: &str,
    region: &Change,
    split_segments: &dyn Fn(&str) -> Vec<&str>,
) -> Vec<Change> {
    let old_segments = split_segments(&old_text[region.old.clone()]);
    let new_segments = split_segments(&new_text[region.new.clone()]);
    let old_offsets = compute_offsets(&old_segments, region.old.start);
    let new_offsets = compute_offsets(&new_segments, region.new.start);
    let changes = diff_tokens(&old_segments, &new_segments).changes.into_iter();
    changes
        .map(|Change { old: old_range, new: new_range }| Change {
            old: old_offsets[old_range.start]..old_offsets[old_range.end],
            new: new_offsets[new_range.start]..new_offsets[new_range.end],
        })
        .collect()
}

fn compute_offsets(segments: &[&str], mut offset: usize) -> Vec<usize> {
    let mut offsets = vec![offset];
    offsets.extend(segments.iter().map(|segment| {
        offset += segment.len();
        offset
    }));
    offsets
}
