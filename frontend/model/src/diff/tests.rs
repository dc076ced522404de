//! Tests that the layout includes every line, and that drops and edits produce the expected text.

use super::*;
use crate::draft::Draft;
use hitl_diff::{DiffPart, LineDiff};
use hitl_protocol::{Diff, Side};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Returns a text with the lines "1" to "40", with `replacements` applied by line number.
fn build_file(replacements: &[(usize, &str)]) -> String {
    let format_line =
        |number: usize| match replacements.iter().find(|(line_number, _)| *line_number == number) {
            Some((_, text)) => (*text).to_owned(),
            None => format!("{number}\n"),
        };
    (1..=40).map(format_line).collect()
}

fn build_result(file_draft: &FileDraft, diff: &LineDiff) -> String {
    file_draft.build_result_text(&Diff {
        path: None,
        old_text: diff.old.text().into(),
        new_text: diff.new.text().into(),
    })
}

fn apply_edit(old: &str, new: &str, lines: std::ops::Range<usize>, input: &str) -> String {
    let (diff, mut file_draft) = (LineDiff::new(old, new), FileDraft::default());
    let range = file_draft.open_edit(&diff, lines).unwrap();
    file_draft.set_edit_text(range, input.into());
    build_result(&file_draft, &diff)
}

fn collect_rows(document: &DiffDocument, options: &LayoutOptions) -> Vec<Row> {
    let layout = RowLayout::new(document, options);
    (0..layout.len()).map(|index| layout.get_row(document, index)).collect()
}

#[test]
fn an_edit_uses_the_line_endings_of_its_file() {
    assert_eq!(apply_edit("a\r\nb\r\n", "a\r\nB\r\n", 1..2, "x\ny\n"), "a\r\nx\r\ny\r\n");
    assert_eq!(apply_edit("", "a\r\nb\nc\r\n", 0..3, "a\nB\nc\n"), "a\r\nB\nc\r\n");
    assert_eq!(apply_edit("", "\u{feff}a\nb\n", 0..1, "x"), "\u{feff}x\nb\n");
    assert_eq!(apply_edit("", "a\nb\n", 1..2, "x"), "a\nx\n");
    assert_eq!(apply_edit("", "a\r\nb\r\n", 1..2, "x"), "a\r\nx\r\n");
    assert_eq!(apply_edit("", "a\nb", 1..2, "x"), "a\nx");
    assert_eq!(apply_edit("a\n", "", 0..0, "x"), "x\n");
    assert_eq!(apply_edit("", "a\nb\n", 0..1, ""), "b\n");
    assert_eq!(apply_edit("a\n", "", 0..0, "x\n"), "x\n");
}

#[test]
fn lines_that_a_textarea_cannot_hold_are_not_editable() {
    let open_edit = |new: &str| FileDraft::default().open_edit(&LineDiff::new("", new), 0..1);
    assert_eq!(open_edit("a\rb\n"), Err(EditError::CarriageReturn));
    assert_eq!(open_edit(&"a".repeat(300_000)), Err(EditError::TooLong { byte_count: 300_000 }));
    assert!(open_edit("a\r\n").is_ok());
}

#[test]
fn an_edit_below_a_dropped_hunk_applies_to_the_correct_lines() {
    let diff = LineDiff::new(build_file(&[]), build_file(&[(2, "a\nb\nc\n"), (38, "z\n")]));
    let mut file_draft = FileDraft::default();
    file_draft.set_kept(&diff, DiffPart::Hunk(0), false);
    let range = file_draft.open_edit(&diff, 39..40).unwrap();
    assert_eq!(file_draft.get_edit_text(range), "z\n");
    file_draft.set_edit_text(range, "mine\n".into());
    file_draft.set_kept(&diff, DiffPart::Hunk(1), false);
    assert_eq!(build_result(&file_draft, &diff), build_file(&[(38, "mine\n")]));
}

#[test]
fn drops_and_edits_are_relocated_when_the_file_changes() {
    let build_diff = |first_line: &str| {
        LineDiff::new(
            build_file(&[(1, first_line)]),
            build_file(&[(1, first_line), (10, "a\n"), (20, "b\n"), (30, "c\n")]),
        )
    };
    let (diff, mut file_draft) = (build_diff("1\n"), FileDraft::default());
    file_draft.set_kept(&diff, DiffPart::Hunk(0), false);
    let range = file_draft.open_edit(&diff, 29..30).unwrap();
    file_draft.set_edit_text(range, "mine\n".into());
    let expected = build_file(&[(1, "saved\n1\n"), (20, "b\n"), (30, "mine\n")]);
    assert_eq!(build_result(&file_draft, &build_diff("saved\n1\n")), expected);
}

#[test]
fn drops_and_edits_do_not_move_to_an_identical_change() {
    let build_text = |first_line: &str, (first, second): (&str, &str)| {
        build_file(&[(1, first_line), (10, first), (20, second)])
    };
    let build_diff = |first_line: &str| {
        LineDiff::new(
            build_text(first_line, ("a\n", "a\n")),
            build_text(first_line, ("b\n", "b\n")),
        )
    };
    let (before, first_line) = (build_diff("1\n"), "saved\n".repeat(11));
    let (mut drop_draft, mut edit_draft) = (FileDraft::default(), FileDraft::default());
    drop_draft.set_kept(&before, DiffPart::Hunk(1), false);
    assert_eq!(
        build_result(&drop_draft, &build_diff(&first_line)),
        build_text(&first_line, ("b\n", "a\n"))
    );
    let range = edit_draft.open_edit(&before, 19..20).unwrap();
    edit_draft.set_edit_text(range, "mine\n".into());
    assert_eq!(
        build_result(&edit_draft, &build_diff(&first_line)),
        build_text(&first_line, ("b\n", "mine\n"))
    );
}

#[test]
fn invalidated_input_is_reported_and_no_change_is_applied() {
    let (diff, mut file_draft) = (
        LineDiff::new(build_file(&[]), build_file(&[(10, "a\n"), (30, "c\n")])),
        FileDraft::default(),
    );
    file_draft.set_kept(&diff, DiffPart::Hunk(0), false);
    let range = file_draft.open_edit(&diff, 29..30).unwrap();
    file_draft.set_edit_text(range, "mine\n".into());
    let changed_diff =
        LineDiff::new(build_file(&[(10, "saved\n")]), build_file(&[(10, "a\n"), (30, "other\n")]));
    assert_eq!(build_result(&file_draft, &changed_diff), changed_diff.old.text());
    let invalidated_input = file_draft.rebase(&changed_diff);
    let edits: Vec<_> = invalidated_input
        .edits
        .iter()
        .map(|edit| (edit.detached, &*edit.quote, &*edit.text))
        .collect();
    assert_eq!((invalidated_input.drop_count, edits), (1, vec![(true, "c", "mine\n")]));
    assert!(!file_draft.has_modifications());
}

#[test]
fn a_path_is_redirected_only_if_it_resolves_differently() {
    for (path, cwd, resolved_path, expected) in [
        ("./src/a", Some("/app"), "/app/src/a", false),
        ("../a", Some("/app/src/"), "/app/a", false),
        ("/app/./a", Some("/other"), "/app/a", false),
        ("C:/app/a", Some("C:\\other"), "C:\\app\\a", false),
        ("a", Some("/app"), "/other/a", true),
        ("a", None, "/app/a", true),
    ] {
        assert_eq!(is_path_redirected(path, cwd, resolved_path), expected, "{path} in {cwd:?}");
    }
}

#[test]
fn a_comment_moves_with_its_quote() {
    let mut draft = Draft::default();
    let before = DiffDocument::new(build_file(&[]), build_file(&[(9, "a\n")]), None);
    let range = LineRange::new(Side::New, 8..10);
    FileComments { path: "f", document: &before }.set_text(
        &mut draft.comments,
        range,
        "why".into(),
    );
    let new_document =
        DiffDocument::new(build_file(&[]), build_file(&[(1, "0\n1\n"), (9, "a\n")]), None);
    FileComments { path: "f", document: &new_document }.rebase(&mut draft.comments);
    let comment = &draft.comments[0];
    assert_eq!((comment.line, comment.end_line, comment.quote.as_str()), (10, Some(11), "a\n10"));
}

#[test]
fn a_changed_line_is_paired_with_the_most_similar_line() {
    let new = "// Added first.\nlet total = price * count + tax;\n";
    let document = DiffDocument::new("let total = price * count;\n".into(), new.into(), None);
    let pairs =
        collect_rows(&document, &LayoutOptions { is_split: true, ..LayoutOptions::default() })
            .into_iter()
            .map(|row| match row {
                Row::Line { pair, .. } => (pair.old, pair.new),
                other => panic!("{other:?}"),
            });
    assert_eq!(pairs.collect::<Vec<_>>(), [(None, Some(0)), (Some(0), Some(1))]);
}

fn generate_texts() -> impl Strategy<Value = (String, String)> {
    let line = || prop_oneof![30 => "[a-d]{0,2}\n", 1 => (1000..4000usize).prop_map(|number| "é ".repeat(number) + "\n")];
    let replacement = prop::option::weighted(0.1, prop::collection::vec(line(), 0..3));
    prop::collection::vec((line(), replacement), 1..50).prop_map(|lines| {
        let old = lines.iter().map(|(line, _)| line.as_str()).collect();
        (
            old,
            lines
                .into_iter()
                .map(|(line, replacement)| replacement.map_or(line, |new| new.concat()))
                .collect(),
        )
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_byte_is_in_exactly_one_row_or_fold(
        (old, new) in generate_texts(),
        is_split: bool,
        expanded_ranges in prop::collection::vec((0..50usize, 1..9usize), 0..3),
        commented_line in 0..50usize,
    ) {
        let document = DiffDocument::new(old, new, None);
        let commented_line = commented_line % document.diff.old.len();
        let editor = InlineEditor::Comment(LineRange::new(Side::Old, commented_line..commented_line + 1));
        let expanded_ranges = expanded_ranges.into_iter().map(|(start, count)| start..start + count).collect();
        let options = LayoutOptions { is_split, show_hunk_headers: true, expanded_ranges, editors: vec![editor], ..LayoutOptions::default() };
        let (layout, rows) = (RowLayout::new(&document, &options), collect_rows(&document, &options));
        prop_assert_eq!(rows.iter().filter(|row| **row == Row::Editor(editor)).count(), 1);
        for side in [Side::Old, Side::New] {
            let (lines, mut text) = (document.get_lines(side), String::new());
            for (index, row) in rows.iter().enumerate() {
                prop_assert_eq!(layout.find_row(&document, *row), Some(index));
                let (pair, segments) = match *row {
                    Row::Line { pair, segment } => (pair, segment..segment + 1),
                    Row::FoldedSegments { pair, segment, count } => (pair, segment..segment + count),
                    Row::Separator { fold: Some(fold), .. } => {
                        let start = if side == Side::Old { fold.old } else { fold.new };
                        text += &lines.slice(start..start + fold.count).replace('\n', "");
                        continue;
                    }
                    _ => continue,
                };
                let Some(line) = pair.get_line(side) else { continue };
                text.extend(segments.filter_map(|segment| Some(&lines.get_line(line)[document.get_segment_range(side, line, segment)?])));
            }
            prop_assert_eq!(text, lines.text().replace('\n', ""));
        }
    }

    #[test]
    fn opening_an_editor_never_changes_the_result(
        (old, new) in generate_texts(),
        dropped_mask: u16,
        ranges in prop::collection::vec((0..50usize, 1..9usize), 1..4),
    ) {
        let document = DiffDocument::new(old, new, None);
        let (diff, mut file_draft) = (&document.diff, FileDraft::default());
        for hunk in 0..diff.hunks.len() {
            file_draft.set_kept(diff, DiffPart::Hunk(hunk), dropped_mask >> hunk & 1 == 0);
        }
        let expected = diff.apply(&|part| file_draft.is_kept(diff, part));
        for (start, count) in ranges {
            let start = start % diff.old.len();
            let range = LineRange::new(Side::Old, start..diff.old.len().min(start + count));
            file_draft.open_edit(diff, document.get_editable_lines(range)).unwrap();
            prop_assert_eq!(&build_result(&file_draft, diff), &expected);
        }
    }
}
