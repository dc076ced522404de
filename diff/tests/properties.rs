//! Tests properties that hold for the diff of any two texts.

use hitl_diff::{Change, DiffPart, LineDiff, Lines, diff_tokens, diff_words};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Generates a text and an edited copy. There are few distinct lines, so that alignments are often
/// ambiguous.
fn generate_edit(endings: &'static [&'static str]) -> impl Strategy<Value = (String, String)> {
    let line = move || {
        let content = prop::sample::select(&["", "}", "  a", "b", "c", "d", "é", "x\ry"][..]);
        (content, prop::sample::select(endings)).prop_map(|(line, end)| format!("{line}{end}"))
    };
    let replacement = prop::option::weighted(0.12, prop::collection::vec(line(), 0..3));
    let affixes = || (prop::sample::select(&["", "", "\u{feff}"][..]), "[yz]?");
    (prop::collection::vec((line(), replacement), 0..70), affixes(), affixes()).prop_map(
        |(lines, old_affixes, new_affixes)| {
            let old: String = lines.iter().map(|(line, _)| line.as_str()).collect();
            let new: String = lines
                .into_iter()
                .map(|(line, replacement)| replacement.map_or(line, |new| new.concat()))
                .collect();
            (
                format!("{}{old}{}", old_affixes.0, old_affixes.1),
                format!("{}{new}{}", new_affixes.0, new_affixes.1),
            )
        },
    )
}

fn apply_changes<T: Clone>(old: &[T], new: &[T], changes: &[Change]) -> Vec<T> {
    let mut result = old.to_vec();
    for change in changes.iter().rev() {
        result.splice(change.old.clone(), new[change.new.clone()].iter().cloned());
    }
    result
}

fn compute_lcs_length(old: &[u8], new: &[u8]) -> usize {
    let mut row = vec![0; new.len() + 1];
    for item in old {
        let previous_row = row.clone();
        for (index, new_item) in new.iter().enumerate() {
            row[index + 1] = if item == new_item {
                previous_row[index] + 1
            } else {
                row[index].max(previous_row[index + 1])
            };
        }
    }
    row[new.len()]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn keeping_all_gives_the_new_text_and_none_the_old((old, new) in generate_edit(&["\n", "\n", "\r\n"])) {
        let diff = LineDiff::new(&old, &new);
        prop_assert_eq!(&diff.apply(&|_| true), &new);
        prop_assert_eq!(&diff.apply(&|_| false), &old);
        prop_assert_eq!(diff.format_unified().is_empty(), old == new);
    }

    #[test]
    fn apply_changes_only_the_selected_hunks((old, new) in generate_edit(&["\r\n"]), hunk_mask: u64) {
        let diff = LineDiff::new(&old, &new);
        let is_selected = |hunk: usize| hunk_mask >> hunk & 1 == 1;
        let mut expected = old.clone();
        for (_, hunk) in diff.hunks.iter().enumerate().rev().filter(|(index, _)| is_selected(*index)) {
            let bytes = diff.old.get_line_start(hunk.old.start)..diff.old.get_line_start(hunk.old.end);
            expected.replace_range(bytes, diff.new.slice(hunk.new.clone()));
        }
        prop_assert_eq!(diff.apply(&|part| matches!(part, DiffPart::Hunk(hunk) if is_selected(hunk))), expected);
    }

    #[test]
    fn apply_preserves_lines_when_endings_also_change(
        (old, new) in generate_edit(&["\n", "\r\n"]),
        hunk_mask: u64,
        endings: bool,
    ) {
        let is_kept = |part| if let DiffPart::Hunk(hunk) = part { hunk_mask >> hunk & 1 == 1 } else { endings };
        let normalized_diff = LineDiff::new(old.replace("\r\n", "\n"), new.replace("\r\n", "\n"));
        let result = Lines::new(LineDiff::new(&old, &new).apply(&is_kept));
        prop_assert_eq!(result.text().replace("\r\n", "\n"), normalized_diff.apply(&is_kept));
    }

    #[test]
    fn token_diffs_are_valid_and_shortest(
        old in prop::collection::vec(0u8..6, 0..40),
        new in prop::collection::vec(2u8..8, 0..40),
    ) {
        let changes = diff_tokens(&old, &new).changes;
        prop_assert_eq!(&apply_changes(&old, &new, &changes), &new);
        let removed_count: usize = changes.iter().map(|change| change.old.len()).sum();
        prop_assert_eq!(old.len() - removed_count, compute_lcs_length(&old, &new));
    }

    #[test]
    fn word_changes_transform_the_old_text_into_the_new(old in "[ab ,é中]{0,30}", new in "[ab ,é中]{0,30}") {
        let changes = diff_words(&old, &new);
        prop_assert_eq!(apply_changes(old.as_bytes(), new.as_bytes(), &changes), new.as_bytes());
    }
}
