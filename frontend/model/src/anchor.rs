//! Relocates a quoted passage in a changed text by the lines or words around it.
//!
//! An anchor holds only digests, since drafts are stored on every keystroke.

use serde::{Deserialize, Serialize};
use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

/// A quote with this many non-whitespace bytes is unlikely to recur by coincidence.
const MIN_DISTINCTIVE_BYTES: usize = 24;

/// Digests of the tokens on each side of a passage, nearest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QuoteContext {
    before: Vec<u32>,
    after: Vec<u32>,
}

/// One range of a text that equals a quote.
pub struct Occurrence {
    pub range: Range<usize>,
    pub context: QuoteContext,
}

/// The data that distinguished one occurrence of a quote from the others when it was selected.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Anchor {
    context: QuoteContext,
    occurrence_count: usize,
    /// The index among the occurrences with an identical context, and their count.
    rank: (usize, usize),
    /// The highest [`QuoteContext::count_shared_tokens`] of any other occurrence.
    #[serde(rename = "rivalScore")]
    max_other_score: usize,
}

impl QuoteContext {
    /// Digests up to `token_count` tokens on each side. The boundary of the text counts as one
    /// token.
    pub fn new<'a>(
        tokens_before: &mut dyn Iterator<Item = &'a str>,
        tokens_after: &mut dyn Iterator<Item = &'a str>,
        token_count: usize,
    ) -> Self {
        let digest_tokens = |tokens: &mut dyn Iterator<Item = &'a str>| {
            let tokens = tokens.chain([""]).take(token_count);
            tokens.map(|token| compute_digest(&[token]) as u32).collect()
        };
        Self { before: digest_tokens(tokens_before), after: digest_tokens(tokens_after) }
    }

    /// Returns how many of these tokens `other` has on the same side.
    fn count_shared_tokens(&self, other: &Self) -> usize {
        let count_shared = |own_digests: &[u32], other: &[u32]| {
            own_digests.iter().filter(|token| other.contains(token)).count()
        };
        count_shared(&self.before, &other.before) + count_shared(&self.after, &other.after)
    }
}

impl Anchor {
    /// Returns `None` if none of the `occurrences` is at `range`.
    pub fn new(occurrences: &[Occurrence], range: &Range<usize>) -> Option<Self> {
        let context =
            occurrences.iter().find(|occurrence| occurrence.range == *range)?.context.clone();
        let identical = || occurrences.iter().filter(|occurrence| occurrence.context == context);
        let others = occurrences.iter().filter(|occurrence| occurrence.range != *range);
        Some(Self {
            occurrence_count: occurrences.len(),
            rank: (
                identical().position(|occurrence| occurrence.range == *range)?,
                identical().count(),
            ),
            max_other_score: others
                .map(|occurrence| context.count_shared_tokens(&occurrence.context))
                .max()
                .unwrap_or(0),
            context,
        })
    }

    /// Returns the anchored passage among the `occurrences` of `quote` in a changed text, or `None`
    /// if it was deleted or is ambiguous. In order of precedence, it is:
    ///
    /// 1. the occurrence with an identical context and the same rank;
    /// 2. the only occurrence of a distinctive quote that was unique before too;
    /// 3. the single best occurrence, if it shares at least half of the context and scores above
    ///    `max_other_score`.
    pub fn locate(&self, occurrences: &[Occurrence], quote: &str) -> Option<Range<usize>> {
        let identical: Vec<_> =
            occurrences.iter().filter(|occurrence| occurrence.context == self.context).collect();
        if !identical.is_empty() {
            let (index, count) = self.rank;
            return identical
                .get(index)
                .filter(|_| identical.len() == count)
                .map(|occurrence| occurrence.range.clone());
        }
        if let ([only], 1) = (occurrences, self.occurrence_count)
            && quote.split_whitespace().map(str::len).sum::<usize>() >= MIN_DISTINCTIVE_BYTES
        {
            return Some(only.range.clone());
        }
        // If the passage was deleted, a nearby occurrence inherits its context and would match.
        if occurrences.len() < self.occurrence_count && self.max_other_score > 0 {
            return None;
        }
        let compute_score =
            |occurrence: &Occurrence| self.context.count_shared_tokens(&occurrence.context);
        let best_score = occurrences.iter().map(compute_score).max()?;
        let mut best_matches =
            occurrences.iter().filter(|occurrence| compute_score(occurrence) == best_score);
        let token_count = self.context.before.len() + self.context.after.len();
        let is_reliable_match = best_score > self.max_other_score && 2 * best_score >= token_count;
        best_matches
            .next()
            .filter(|_| is_reliable_match && best_matches.next().is_none())
            .map(|occurrence| occurrence.range.clone())
    }
}

/// Returns the hash of `parts`. Stored drafts hold these digests, so the algorithm must not change.
pub(crate) fn compute_digest(parts: &[&str]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for part in parts {
        hasher.write(part.as_bytes());
        hasher.write_u8(0xff);
    }
    hasher.finish()
}
