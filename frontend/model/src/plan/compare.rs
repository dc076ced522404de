//! Merges two versions of a plan into one document with insertions and deletions marked.
//!
//! Blocks are aligned with their siblings at each nesting level, so that a removed row remains a
//! row and a rewrapped or renumbered passage is not a change. Similar passages are then diffed by
//! word.

use super::locate_comment;
use crate::markdown::Document;
use crate::markdown::token::{ChangeKind, Tag, Token, TokenKind, get_element_tokens};
use hitl_diff::{diff_tokens, diff_words, split_words};
use hitl_protocol::Comment;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::discriminant;
use std::ops::Range;
use std::sync::Arc;

/// The maximum number of removed blocks to consider as the earlier version of an added block.
const MAX_CANDIDATES: usize = 8;
/// Similarity is computed from at most this many leading words of each block.
const MAX_SAMPLE_WORDS: usize = 300;
/// Less similar blocks are shown as one removal and one insertion, which is more readable.
const MIN_SIMILARITY_PERCENT: usize = 40;

#[derive(Debug)]
pub struct Comparison {
    pub document: Arc<Document>,
    /// The start offset of each run of changed passages.
    pub change_offsets: Vec<usize>,
    earlier: Document,
    change_map: ChangeMap,
}

/// How the passage that an earlier comment refers to has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PassageStatus {
    Changed,
    /// The quoted text is unchanged, but other text in the same passage has changed.
    ChangedNearby,
    Unchanged,
}

/// The changes to the earlier version, as offsets into that version.
#[derive(Debug, Default)]
struct ChangeMap {
    /// Removed text, and empty ranges where text was inserted.
    changed_ranges: Vec<Range<usize>>,
    edited_passages: Vec<Range<usize>>,
    /// The start offset of each block, with the corresponding offset in the new version.
    block_offsets: Vec<(usize, usize)>,
}

impl Comparison {
    pub fn new(earlier_document: Document, current_document: &Document) -> Self {
        let mut merger = Merger {
            old: &earlier_document,
            new: current_document,
            tokens: Vec::with_capacity(current_document.tokens.len()),
            change_offsets: Vec::new(),
            change_map: ChangeMap::default(),
            new_offset: 0,
            is_in_change: false,
        };
        merger.merge_siblings(&earlier_document.tokens, &current_document.tokens);
        let Merger { tokens, change_offsets, change_map, .. } = merger;
        Self {
            document: Arc::new(current_document.with_merged_tokens(&earlier_document, tokens)),
            change_offsets,
            earlier: earlier_document,
            change_map,
        }
    }

    /// Returns the status of the passage that `comment` refers to, and its range in the new
    /// version. The range is empty if the passage was changed or removed.
    pub fn track_comment(&self, comment: &Comment) -> (PassageStatus, Range<usize>) {
        // A detached comment refers to a version older than `earlier_document`.
        let Some(old_range) = locate_comment(&self.earlier, comment) else {
            return (PassageStatus::Changed, 0..0);
        };
        let is_overlapping =
            |range: &Range<usize>| range.start < old_range.end && old_range.start < range.end;
        let status = if self.change_map.changed_ranges.iter().any(is_overlapping) {
            PassageStatus::Changed
        } else if self.change_map.edited_passages.iter().any(is_overlapping) {
            PassageStatus::ChangedNearby
        } else {
            PassageStatus::Unchanged
        };
        let block_offset =
            self.change_map.block_offsets.iter().rfind(|(old, _)| *old <= old_range.start);
        let (old, new) = block_offset.copied().unwrap_or_default();
        let quote = &self.earlier.get_source()[old_range.clone()];
        let occurrence_index =
            self.earlier.get_source()[old..old_range.start].matches(quote).count();
        let occurrence =
            self.document.get_source()[new..].match_indices(quote).nth(occurrence_index);
        let new_range = match occurrence.filter(|_| status != PassageStatus::Changed) {
            Some((offset, _)) => new + offset..new + offset + quote.len(),
            None => new..new,
        };
        (status, new_range)
    }
}

struct Merger<'a> {
    old: &'a Document,
    new: &'a Document,
    tokens: Vec<Token>,
    change_offsets: Vec<usize>,
    change_map: ChangeMap,
    /// The offset in the new version up to which tokens have been emitted.
    new_offset: usize,
    is_in_change: bool,
}

impl Merger<'_> {
    fn merge_siblings(&mut self, old: &[Token], new: &[Token]) {
        let (old, new) = (split_children(old), split_children(new));
        let compute_keys = |blocks: &[&[Token]], document| -> Vec<u64> {
            blocks.iter().map(|block| hash_block(block, document)).collect()
        };
        let changes =
            diff_tokens(&compute_keys(&old, self.old), &compute_keys(&new, self.new)).changes;
        let end = hitl_diff::Change { old: old.len()..old.len(), new: new.len()..new.len() };
        let (mut old_index, mut new_index) = (0, 0);
        for change in changes.into_iter().chain([end]) {
            for (old, new) in old[old_index..change.old.start].iter().zip(&new[new_index..]) {
                self.push_unchanged_block(old, new);
            }
            (old_index, new_index) = (change.old.end, change.new.end);
            self.merge_changed_blocks(&old[change.old], &new[change.new]);
        }
    }

    fn merge_changed_blocks(&mut self, old: &[&[Token]], new: &[&[Token]]) {
        let samples: Vec<_> = old.iter().map(|block| sample_words(block, self.old)).collect();
        let (mut old_index, mut new_index) = (0, 0);
        for (index, block) in new.iter().enumerate().filter(|_| !old.is_empty()) {
            let words = sample_words(block, self.new);
            let pair_by_index = old.len() == new.len() && !block[0].get_tag().is_some_and(is_prose);
            let candidates = old_index..old.len().min(old_index + MAX_CANDIDATES);
            let scored_candidates = candidates
                .filter(|&candidate| can_pair(old[candidate], block))
                .filter_map(|candidate| {
                    let score = compute_similarity(&samples[candidate], &words);
                    (score >= MIN_SIMILARITY_PERCENT || (pair_by_index && candidate == index))
                        .then_some((score, candidate))
                });
            if let Some((_, best_index)) = scored_candidates.rev().max_by_key(|(score, _)| *score) {
                self.push_replacement(&old[old_index..best_index], &new[new_index..index]);
                self.merge_edited_passage(old[best_index], block);
                (old_index, new_index) = (best_index + 1, index + 1);
            }
        }
        self.push_replacement(&old[old_index..], &new[new_index..]);
    }

    fn push_unchanged_block(&mut self, old: &[Token], new: &[Token]) {
        self.change_map.block_offsets.push((old[0].range.start, new[0].range.start));
        self.tokens.extend_from_slice(new);
        (self.new_offset, self.is_in_change) = (new[0].range.end, false);
    }

    fn push_replacement(&mut self, old: &[&[Token]], new: &[&[Token]]) {
        let offset = new.first().map_or(self.new_offset, |block| block[0].range.start);
        for block in old {
            self.record_change(offset);
            self.change_map.block_offsets.push((block[0].range.start, offset));
            self.change_map.changed_ranges.push(block[0].range.clone());
            block.iter().for_each(|token| self.push_removed_token(token.clone()));
        }
        for block in new {
            self.record_change(offset);
            let added_tokens =
                block.iter().map(|token| Token { change: ChangeKind::Added, ..token.clone() });
            self.tokens.extend(added_tokens);
            self.new_offset = block[0].range.end;
        }
    }

    fn merge_edited_passage(&mut self, old: &[Token], new: &[Token]) {
        let ([old_open, old_children @ .., _], [open, new_children @ .., close]) = (old, new)
        else {
            return;
        };
        let Some(tag) = open.get_tag() else { return };
        self.change_map.block_offsets.push((old_open.range.start, open.range.start));
        let change = if tag.is_passage() { ChangeKind::Edited } else { ChangeKind::None };
        if tag.is_passage() {
            self.record_change(open.range.start);
            self.change_map.edited_passages.push(old_open.range.clone());
        }
        self.tokens.push(Token { change, ..open.clone() });
        self.new_offset = open.range.start;
        if tag.has_inline_children() {
            self.merge_words(old_children, new_children);
        } else if *tag == Tag::Row {
            for (old, new) in
                split_children(old_children).into_iter().zip(split_children(new_children))
            {
                self.merge_edited_passage(old, new);
            }
        } else {
            self.merge_siblings(old_children, new_children);
        }
        self.tokens.push(close.clone());
        self.new_offset = open.range.end;
    }

    /// Merges two passages by word. The new formatting is kept, and removed words are inserted
    /// without theirs.
    fn merge_words(&mut self, old: &[Token], new: &[Token]) {
        let (old_text, old_ends) = concat_text(old, self.old);
        let (new_text, new_ends) = concat_text(new, self.new);
        let mut changes = diff_words(&old_text, &new_text).into_iter().peekable();
        let (mut offset, mut added_end) = (0, 0);
        for (token, end) in new.iter().zip(new_ends) {
            let start = offset;
            if start == end {
                self.tokens.push(token.clone());
            }
            while offset < end {
                while let Some(change) = changes.next_if(|change| change.new.start <= offset) {
                    self.push_removed_words(old, &old_ends, change.old);
                    added_end = change.new.end;
                }
                let (change, run_end) = match changes.peek() {
                    _ if offset < added_end => (ChangeKind::Added, added_end),
                    next => (ChangeKind::None, next.map_or(end, |next| next.new.start)),
                };
                let slice_end = run_end.min(end);
                self.tokens.push(Token {
                    change,
                    ..slice_token(token, offset - start..slice_end - start)
                });
                offset = slice_end;
            }
        }
        changes.for_each(|change| self.push_removed_words(old, &old_ends, change.old));
    }

    fn push_removed_words(&mut self, old: &[Token], ends: &[usize], words: Range<usize>) {
        for index in ends.partition_point(|&end| end <= words.start)..old.len() {
            let start = index.checked_sub(1).map_or(0, |previous_index| ends[previous_index]);
            if start < ends[index] {
                let byte_range = words.start.max(start) - start..words.end.min(ends[index]) - start;
                let token = slice_token(&old[index], byte_range.clone());
                self.change_map.changed_ranges.push(token.range.clone());
                if !byte_range.is_empty() {
                    self.push_removed_token(token);
                }
            }
            if ends[index] >= words.end {
                break;
            }
        }
    }

    fn push_removed_token(&mut self, token: Token) {
        let shift = self.new.get_source().len();
        let range = token.range.start + shift..token.range.end + shift;
        self.tokens.push(Token { kind: token.kind, range, change: ChangeKind::Removed });
    }

    fn record_change(&mut self, offset: usize) {
        if !std::mem::replace(&mut self.is_in_change, true) {
            self.change_offsets.push(offset);
        }
    }
}

fn split_children(mut tokens: &[Token]) -> Vec<&[Token]> {
    std::iter::from_fn(|| {
        let child = get_element_tokens(tokens, 0);
        tokens = &tokens[child.len()..];
        (!child.is_empty()).then_some(child)
    })
    .collect()
}

/// Returns `tag` without the differences that are not changes: item numbers, and tight or loose
/// lists. Adding a paragraph to one item makes the whole list loose.
fn normalize_tag(tag: &Tag) -> &Tag {
    match tag {
        Tag::TightText => &Tag::Paragraph,
        Tag::Item(_) => &Tag::Item(None),
        _ => tag,
    }
}

fn is_prose(tag: &Tag) -> bool {
    matches!(tag, Tag::Paragraph | Tag::TightText | Tag::Line)
}

fn hash_block(block: &[Token], document: &Document) -> u64 {
    let mut hasher = DefaultHasher::new();
    for token in block {
        match &token.kind {
            TokenKind::Open(tag) => normalize_tag(tag).hash(&mut hasher),
            TokenKind::Close => hasher.write_u8(0xff),
            _ => hasher.write(token.get_text(&document.text).as_bytes()),
        }
    }
    hasher.finish()
}

fn can_pair(old: &[Token], new: &[Token]) -> bool {
    let count_cells = |row: &[Token]| split_children(&row[1..row.len() - 1]).len();
    match (old[0].get_tag(), new[0].get_tag()) {
        (Some(Tag::Row), Some(Tag::Row)) => count_cells(old) == count_cells(new),
        (Some(old), Some(new)) => {
            discriminant(normalize_tag(old)) == discriminant(normalize_tag(new))
        }
        _ => false,
    }
}

fn sample_words<'a>(block: &'a [Token], document: &'a Document) -> Vec<&'a str> {
    let words = block.iter().flat_map(|token| split_words(token.get_text(&document.text)));
    let mut sample: Vec<_> = words
        .filter(|word| word.starts_with(char::is_alphanumeric))
        .take(MAX_SAMPLE_WORDS)
        .collect();
    sample.sort_unstable();
    sample.dedup();
    sample
}

/// Returns the percentage of words that two sorted samples share.
fn compute_similarity(old: &[&str], new: &[&str]) -> usize {
    let shared_count = old.iter().filter(|word| new.binary_search(word).is_ok()).count();
    (200 * shared_count).checked_div(old.len() + new.len()).unwrap_or(100)
}

/// Returns the concatenated text of inline `tokens`, and the end offset of each token in it.
fn concat_text(tokens: &[Token], document: &Document) -> (String, Vec<usize>) {
    let mut text = String::new();
    let ends = tokens.iter().map(|token| {
        text += token.get_text(&document.text);
        text.len()
    });
    let ends = ends.collect();
    (text, ends)
}

/// Returns a token for the range `bytes` of the text of `token`.
fn slice_token(token: &Token, bytes: Range<usize>) -> Token {
    match &token.kind {
        TokenKind::Text => Token::new(
            TokenKind::Text,
            token.range.start + bytes.start..token.range.start + bytes.end,
        ),
        _ if bytes.is_empty() => Token::new(TokenKind::Text, token.range.start..token.range.start),
        TokenKind::Decoded(text) => {
            Token::new(TokenKind::Decoded(text[bytes].into()), token.range.clone())
        }
        _ => token.clone(),
    }
}
