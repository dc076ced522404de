//! Tests the highlighting of each language, and that every lexer accepts arbitrary text.

use super::{HighlightKind, LexerState, SyntaxLanguage, highlight_line};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::ops::Range;

fn highlight_text(language: SyntaxLanguage, text: &str) -> Vec<(Range<usize>, HighlightKind)> {
    let (mut spans, mut state, mut offset) = (Vec::new(), LexerState::default(), 0);
    for line in text.split('\n') {
        state = highlight_line(language, state, line, &mut |range, kind| {
            spans.push((range.start + offset..range.end + offset, kind));
        });
        offset += line.len() + 1;
    }
    spans
}

fn format_spans(path: &str, text: &str) -> String {
    let spans = highlight_text(SyntaxLanguage::from_path(path).unwrap(), text).into_iter();
    let labelled_spans = spans.map(|(range, kind)| format!("{kind:?}({})", &text[range]));
    labelled_spans.collect::<Vec<_>>().join(" ")
}

#[test]
fn common_languages_are_highlighted() {
    let cases = [
        (
            "src/a.rs",
            "fn f<'a>(c: &'a Cat) { g('\"', 1.5) } // hi",
            "Keyword(fn) Type(Cat) Function(g) String('\"') Constant(1.5) Comment(// hi)",
        ),
        ("a.ts", "x = /[`]/; y.new = `a\nb`", "String(/[`]/) String(`a) String(b`)"),
        ("a.c", "/* a\nb */ int n", "Comment(/* a) Comment(b */) Keyword(int)"),
        ("a.py", "'''a\n# b''' or MAX", "String('''a) String(# b''') Keyword(or) Constant(MAX)"),
        (
            "a.json",
            r#"{"a": "b\"", "c": null}"#,
            r#"Property("a") String("b\"") Property("c") Constant(null)"#,
        ),
        ("a.yml", "run-on: it's a#b # c", "Property(run-on) Comment(# c)"),
        ("a.sh", "if ls --for $HOME", "Keyword(if) Property($HOME)"),
        ("a.sql", "Select 1 -- x", "Keyword(Select) Constant(1) Comment(-- x)"),
        ("a.css", ".a-b { font-size: 2px }", "Type(a-b) Property(font-size) Constant(2px)"),
        (
            "a.html",
            "<a href=\"x>\">it's</a><!-- b-->",
            "Tag(<a) Property(href) String(\"x>\") Tag(>) Tag(</a) Tag(>) Comment(<!-- b-->)",
        ),
        ("a.md", "# T\n```\n# no\n```\n`c`", "Keyword(# T) Comment(```) Comment(```) String(`c`)"),
        ("C:\\app\\Dockerfile.dev", "FROM x", "Keyword(FROM)"),
    ];
    for (path, text, expected) in cases {
        assert_eq!(format_spans(path, text), expected, "{path}");
    }
}

#[test]
fn a_fence_and_a_path_select_the_same_language() {
    assert_eq!(SyntaxLanguage::from_fence("Rust,ignore"), SyntaxLanguage::from_path("lib.rs"));
    assert!(SyntaxLanguage::from_fence("rust").is_some());
    assert_eq!(
        (SyntaxLanguage::from_fence(""), SyntaxLanguage::from_path("notes.txt")),
        (None, None)
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn spans_are_ordered_and_on_character_boundaries(text in r#"[-a1r #/*'"`\\<>!=(\]$é中😀\n]{0,60}"#) {
        for name in ["rs", "js", "py", "sh", "sql", "yml", "css", "lua", "html", "md", "diff"] {
            let mut previous_end = 0;
            for (range, _) in highlight_text(SyntaxLanguage::from_fence(name).unwrap(), &text) {
                prop_assert!(range.start >= previous_end);
                previous_end = range.end;
                prop_assert!(text.get(range).is_some_and(|part| !part.contains('\n')));
            }
        }
    }
}
