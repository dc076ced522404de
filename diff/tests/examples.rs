//! Tests the diffs of specific texts.

use hitl_diff::{DiffPart, LineDiff, diff_words};

fn generate_lines(count: usize, format_line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|number| format_line(number) + "\n").collect()
}

#[test]
fn unified_text_includes_every_kind_of_change() {
    let cases = [
        ("a\n", "a\n", ""),
        ("", "a\n", "@@ -0,0 +1 @@\n+a\n"),
        ("a\nb\n", "", "@@ -1,2 +0,0 @@\n-a\n-b\n"),
        ("a\r\nb\r\nc\r\n", "a\r\nB\r\nc\r\n", "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n"),
        ("a\n", "a", "@@ -1 +1 @@\n-a\n+a\n\\ No newline at end of file\n"),
        ("a\r\nb\r\n", "a\nb\n", "\\ Line endings change: CRLF to LF\n"),
        ("a\r\nb\n", "a\nb\r\n", "\\ Line endings change: mixed to mixed\n"),
        ("\u{feff}a\n", "a\n", "\\ Byte order mark removed\n"),
        ("a\rb\n", "a\rc\n", "@@ -1 +1 @@\n-a\rb\n+a\rc\n"),
    ];
    for (old_text, new_text, expected) in cases {
        assert_eq!(
            LineDiff::new(old_text, new_text).format_unified(),
            expected,
            "{old_text:?} to {new_text:?}"
        );
    }
}

#[test]
fn changes_share_a_hunk_only_if_their_context_is_adjacent() {
    let old_text = generate_lines(40, |number| number.to_string());
    let format_headers = |changed_lines: [usize; 2]| -> Vec<String> {
        let new_text = generate_lines(40, |number| {
            if changed_lines.contains(&number) { "x".into() } else { number.to_string() }
        });
        LineDiff::new(&old_text, new_text).hunks.iter().map(|hunk| hunk.format_header()).collect()
    };
    assert_eq!(format_headers([10, 17]), ["@@ -7,14 +7,14 @@"]);
    assert_eq!(format_headers([10, 18]), ["@@ -7,7 +7,7 @@", "@@ -15,7 +15,7 @@"]);
    assert_eq!(format_headers([2, 38]), ["@@ -1,5 +1,5 @@", "@@ -35,6 +35,6 @@"]);
}

#[test]
fn an_inserted_function_is_one_block() {
    let old_text = "#[test]\nfn a() {\n}\n\n#[test]\nfn c() {\n}\n";
    let new_text = "#[test]\nfn a() {\n}\n\n#[test]\nfn b() {\n}\n\n#[test]\nfn c() {\n}\n";
    let diff = LineDiff::new(old_text, new_text);
    assert_eq!(diff.new.slice(diff.changes[0].new.clone()), "#[test]\nfn b() {\n}\n\n");
}

#[test]
fn dropping_a_conversion_leaves_the_file_with_one_kind_of_ending() {
    let diff = LineDiff::new("a\r\nb\r\n", "a\nB\n");
    assert_eq!(diff.apply(&|part| part != DiffPart::Endings), "a\r\nB\r\n");
    assert_eq!(diff.apply(&|part| part == DiffPart::Endings), "a\nb\n");
}

#[test]
fn a_large_rewrite_has_exact_counts() {
    let old_text = generate_lines(50_000, |number| format!("old {number}"));
    let diff = LineDiff::new(old_text, generate_lines(50_000, |number| format!("new {number}")));
    assert_eq!(
        (diff.count_deletions(), diff.count_insertions(), diff.is_coarse),
        (50_000, 50_000, false)
    );
}

#[test]
fn too_many_lines_to_align_are_labelled_coarse() {
    let middle = "\n".repeat(1_000_000);
    let diff = LineDiff::new(format!("a\n{middle}a\n"), format!("b\n{middle}b\n"));
    assert!(diff.is_coarse);
    assert_eq!(diff.apply(&|_| true), diff.new.text());
}

fn find_changed_words<'a>(old_text: &'a str, new_text: &'a str) -> Vec<(&'a str, &'a str)> {
    diff_words(old_text, new_text)
        .into_iter()
        .map(|change| (&old_text[change.old], &new_text[change.new]))
        .collect()
}

#[test]
fn whole_words_are_marked() {
    assert_eq!(
        find_changed_words("let total = 1;", "let totals = 2;"),
        [("total", "totals"), ("1", "2")]
    );
    assert_eq!(find_changed_words("a red fox ran", "a blue dog ran"), [("red fox", "blue dog")]);
    assert_eq!(find_changed_words("不要删除文件", "不要修改文件"), [("删除", "修改")]);
}

#[test]
fn scattered_changes_are_found_in_a_line_of_megabytes() {
    let old_text: String = (0..200_000).map(|number| format!("item{number}, ")).collect();
    let new_text = old_text.replace("item700,", "first,").replace("item190000,", "last,");
    assert_eq!(
        find_changed_words(&old_text, &new_text),
        [("item700", "first"), ("item190000", "last")]
    );
}
