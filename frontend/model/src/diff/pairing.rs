//! Pairs the removed lines of a change with its added lines for the side-by-side layout.

use hitl_diff::{Change, LineDiff};

/// If a change needs more comparisons than this, its lines are paired in order.
const MAX_COMPARISONS: usize = 20_000;

/// Returns, for each line on the shorter side of `change`, the index of its paired line on the
/// longer side, or `None` to pair the lines in order. The indices increase strictly, so the change
/// needs no more rows than its longer side.
pub fn pair_lines(diff: &LineDiff, change: &Change) -> Option<Vec<usize>> {
    let comparisons = change.old.len().saturating_mul(change.new.len());
    if change.old.len() == change.new.len() || !(1..=MAX_COMPARISONS).contains(&comparisons) {
        return None;
    }
    let old_signatures: Vec<u128> =
        change.old.clone().map(|line| compute_fingerprint(diff.old.get_line(line))).collect();
    let new_signatures: Vec<u128> =
        change.new.clone().map(|line| compute_fingerprint(diff.new.get_line(line))).collect();
    let (shorter, longer) = if old_signatures.len() < new_signatures.len() {
        (old_signatures, new_signatures)
    } else {
        (new_signatures, old_signatures)
    };

    // `best[line][skipped]` is the maximum total similarity from `line` onward, given that
    // `skipped_count` lines of the longer side are unpaired.
    let unpaired_count = longer.len() - shorter.len();
    let mut best_scores = vec![vec![0; unpaired_count + 2]; shorter.len() + 1];
    for line in (0..shorter.len()).rev() {
        for skipped_count in (0..=unpaired_count).rev() {
            let paired_score = compute_similarity(shorter[line], longer[line + skipped_count])
                + best_scores[line + 1][skipped_count];
            best_scores[line][skipped_count] =
                paired_score.max(best_scores[line][skipped_count + 1]);
        }
    }
    let mut skipped_count = 0;
    let paired_indices = (0..shorter.len()).map(|line| {
        let get_paired_score = |skipped_count| {
            compute_similarity(shorter[line], longer[line + skipped_count])
                + best_scores[line + 1][skipped_count]
        };
        while get_paired_score(skipped_count) < best_scores[line][skipped_count] {
            skipped_count += 1;
        }
        line + skipped_count
    });
    Some(paired_indices.collect())
}

/// Returns a bit set with one hashed bit for each byte bigram of `line`.
fn compute_fingerprint(line: &str) -> u128 {
    line.trim_ascii().as_bytes().windows(2).take(120).fold(0, |bits, bigram| {
        let bigram = u32::from(bigram[0]) << 8 | u32::from(bigram[1]);
        bits | 1 << (bigram.wrapping_mul(0x9e37_79b1) >> 25)
    })
}

/// Returns the Jaccard similarity as a percentage. A value below 35 is treated as noise and returns
/// 0.
fn compute_similarity(left: u128, right: u128) -> u32 {
    let percent = 100 * (left & right).count_ones() / (left | right).count_ones().max(1);
    if percent < 35 { 0 } else { percent }
}
