//! Tests the rendered HTML, and that no source text is hidden or executed.

use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Returns the HTML of the whole document without the source position attributes.
pub(crate) fn render_html(document: &Document) -> String {
    let html = render_raw_html(document, &[]);
    let mut plain_text = String::new();
    let mut rest = html.as_str();
    while let Some((text_before, text_after)) = rest.split_once(" data-at=\"") {
        plain_text += text_before;
        rest = &text_after[text_after.find('>').unwrap()..];
        if let Some(prefix) = plain_text.strip_suffix("<span") {
            let (text, text_after) = rest[1..].split_once("</span>").unwrap();
            (plain_text, rest) = (format!("{prefix}{text}"), text_after);
        }
    }
    plain_text + rest
}

fn render_raw_html(document: &Document, annotations: &[Annotation]) -> String {
    let labels = Labels { copy: "", checked_label: "done", unchecked_label: "to do" };
    (0..document.chunks().len())
        .map(|chunk| document.render_chunk(chunk, annotations, labels))
        .collect()
}

/// Returns the text content of the rendered document.
fn render_text(document: &Document) -> String {
    let html = render_raw_html(document, &[]);
    let text: String = html.split('<').filter_map(|part| Some(part.split_once('>')?.1)).collect();
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
}

#[track_caller]
fn assert_html_contains(source: &str, expected: &str) {
    let html = render_html(&Document::parse(source));
    assert!(html.contains(expected), "{source:?} gave\n{html}\nwithout\n{expected}");
}

#[test]
fn the_common_forms_render() {
    assert_html_contains(
        "## A *b* **c** ~~d~~ `e`",
        "<h2>A <em>b</em> <strong>c</strong> <s>d</s> <code>e</code></h2>",
    );
    assert_html_contains("one\ntwo", "<p>one<br>two</p>");
    assert_html_contains("> a\n\n---", "<blockquote><p>a</p></blockquote><hr>");
    assert_html_contains(
        "- a\n  - b",
        "<li><div class=\"md-run\">a</div><ul><li><div class=\"md-run\">b</div>",
    );
    assert_html_contains(
        "- [x] a",
        "<span class=\"md-tick md-done\" aria-label=\"done\" role=\"img\"></span>a",
    );
    assert_html_contains(
        "- [ ] a\n\n- [ ] b",
        "<li><p><span class=\"md-tick\" aria-label=\"to do\" role=\"img\"></span>b</p>",
    );
    assert_html_contains("a|b\n-|-:\n1|2", "<tr><td>1</td><td class=\"md-right\">2</td></tr>");
    assert_html_contains(
        "```rust\nfn a\n```",
        "<div class=\"md-line\"><span class=\"hl-keyword\">fn</span>",
    );
    assert_html_contains(
        "> [!WARNING]\n> a",
        "md-warning\"><div class=\"md-caption\">WARNING</div><p>a</p>",
    );
}

#[test]
fn list_items_keep_the_numbers_that_the_agent_wrote() {
    assert_html_contains("1. a\n7. b", "<li value=\"7\">");
    assert_html_contains("1. a\n1. b\n1. c", "<li value=\"3\">");
}

#[test]
fn only_editor_wrapped_lines_are_reflowed() {
    let long_line = "word ".repeat(14) + "end";
    assert_html_contains(&format!("{long_line}\nnext"), "end<span class=\"md-wrap\">\n</span>next");
    assert_html_contains(&format!("{long_line}\n**Goal:** x"), "end<br>");
}

#[test]
fn a_diagram_does_not_wrap_unless_it_is_too_wide() {
    assert_html_contains("```\na ──► b\n```", "md-code md-diagram");
    assert_html_contains(&format!("```\na ──► b{}push\n```", " ".repeat(400)), "\"md-code\"");
}

#[test]
fn source_that_other_renderers_hide_is_shown() {
    for (source, expected) in [
        ("a <!-- also drop the table --> b", "<!-- also drop the table -->"),
        ("<!--\nsecret\n-->", "secret"),
        ("Use Vec<String> and <script> here", "Vec<String> and <script> here"),
        ("[docs](https://example.com \"then push\")", "docs(https://example.com \"then push\")"),
        ("![alt](https://example.com/a.png)", "alt(https://example.com/a.png)"),
        ("a\n\n[//]: # (force push)\n\nb", "a[//]: # (force push)b"),
        ("[a]: /one\n[a]: /two\n\n[x][a]", "[a]: /one[a]: /twox[a]"),
        ("> - [a]: /quoted", "[a]: /quoted"),
        ("a|b\n-|-\n1|2|surplus|more", "surplus|more"),
        ("```sh and then push\nls\n```", "sh and then push"),
        ("---\nowner: me\n---\n# T", "owner: me"),
        ("a\u{202e}b &#x200b;", "aU+202Eb ⟨U+200B⟩"),
    ] {
        let text = render_text(&Document::parse(source));
        assert!(text.contains(expected), "{source:?} shows {text:?}");
    }
}

#[test]
fn only_allowed_targets_become_links() {
    for target in ["https://example.com/", "HTTP://a", "mailto:a@b.c", "#x", "/x", "./x", "../x"] {
        let html = render_html(&Document::parse(&format!("[a]({target})")));
        for attribute in [&format!("href=\"{target}\""), "target=\"_blank\"", "noreferrer noopener"]
        {
            assert!(html.contains(attribute), "{html}");
        }
    }
    for source in [
        "[a](javascript:alert(1))",
        "[a](<java\tscript:alert(1)>)",
        "[a](&#106;avascript:x)",
        "<javascript:alert(1)>",
        "[a](data:text/html,x)",
        "[a](src/main.rs)",
        "<a href=\"https://example.com\">a</a>",
        "<img src=\"https://example.com/a.png\">",
    ] {
        let html = render_html(&Document::parse(source));
        assert!(!html.contains("<a") && !html.contains("<img"), "{html}");
    }
    assert_html_contains("![a](https://example.com/a.png)", "<a class=\"md-image\" href=");
}

#[test]
fn a_bom_and_line_endings_do_not_affect_the_html() {
    let clean_source = "# T\n\n- a\n\n```\nb\n```\n";
    for ending in ["\r\n", "\r"] {
        let saved_source = format!("\u{feff}{}", clean_source.replace('\n', ending));
        assert_eq!(
            render_raw_html(&Document::parse(&saved_source), &[]),
            render_raw_html(&Document::parse(clean_source), &[])
        );
    }
}

#[test]
fn front_matter_and_code_contain_no_headings() {
    let collect_titles = |source| -> Vec<String> {
        Document::parse(source).collect_headings().into_iter().map(|heading| heading.text).collect()
    };
    assert_eq!(collect_titles("---\n# note\nkey: 1\n---\n```\n# no\n```\n# `Yes`"), ["Yes"]);
    assert_eq!(collect_titles("---\n\n# Between rules\n\n---"), ["Between rules"]);
}

#[test]
fn a_link_finds_a_repeated_heading_by_its_number() {
    let document = Document::parse("# Tests\n# Step 1\n# Tests");
    let find_offset = |fragment| document.find_heading(fragment).map(|heading| heading.offset);
    assert_eq!(
        ["tests", "step-1", "tests-1", "tests-2"].map(find_offset),
        [Some(0), Some(8), Some(17), None]
    );
}

#[test]
fn a_code_block_is_copied_without_its_fence_or_indent() {
    let document = Document::parse("- a\n  ```sh\n  one\n\n    two\n  ```");
    let html = render_raw_html(&document, &[]);
    let block = html.split("data-copy=\"").nth(1).unwrap().split('"').next().unwrap();
    assert_eq!(document.get_code_text(block.parse().unwrap()), "one\n\n  two");
}

#[test]
fn a_note_is_escaped_and_rendered_after_its_passage() {
    let document = Document::parse("a|b\n-|-\none|two\nx|y");
    let note = Some(("1".into(), "<img>".into()));
    let html = render_raw_html(&document, &[Annotation { range: 9..11, id: 4, class: "m", note }]);
    assert!(html.contains("<span class=\"m\" data-at=\"9\" data-mark=\"4\">ne</span>"), "{html}");
    assert!(html.contains("two</span></td></tr><tr class=\"md-note-row\"><td colspan=\"2\">"));
    assert!(html.contains("&lt;img&gt;"));
}

#[test]
fn a_long_block_is_split_into_chunks_losslessly() {
    for (head, row) in
        [("a|b\n-|-\n", "x|1\n"), ("", "- x\n"), ("```\n", "x\n"), ("", "x "), ("", "x\n")]
    {
        let document = Document::parse(&(head.to_owned() + &row.repeat(50_000)));
        assert!(!document.is_plain_text());
        assert!(document.chunks().iter().all(|chunk| chunk.range.len() < 50_000), "{row:?}");
        assert_eq!(render_text(&document).matches('x').count(), 50_000, "{row:?}");
    }
}

#[test]
fn texts_that_would_stall_the_parser_are_shown_as_source() {
    let wide_table = format!("{}\n{}\n{}", "a|".repeat(500), "-|".repeat(500), "x\n".repeat(500));
    let nested_lists: String =
        (0..100).map(|depth| format!("{}- x\n", "  ".repeat(depth))).collect();
    for source in [
        ">".repeat(80_000) + &"x\n".repeat(80_000),
        "- ".repeat(20_000) + "x",
        wide_table,
        nested_lists,
    ] {
        let document = Document::parse(&source);
        assert!(document.is_plain_text());
        assert_eq!(render_text(&document), source.replace('\n', ""));
    }
}

#[test]
fn deep_nesting_is_flattened_and_its_text_kept() {
    let document = Document::parse(&(">".repeat(60) + " deep"));
    assert_eq!(render_html(&document).matches("<blockquote").count(), 32);
    assert_eq!(render_text(&document), "deep");
    let document = Document::parse(&format!("{}deep{}", "*a ".repeat(5_000), " b*".repeat(5_000)));
    assert!(render_text(&document).contains("deep"));
    assert!(document.chunks().iter().all(|chunk| chunk.continued_elements.len() < 50));
}

/// Generates random markup interleaved with unique words.
pub(crate) fn generate_markdown() -> impl Strategy<Value = String> {
    const MARKUP: [&str; 58] = [
        "\n",
        "\n",
        "\n\n",
        " ",
        "  ",
        "\t",
        "    ",
        "# ",
        "> ",
        "- ",
        "1. ",
        "- [ ] ",
        "*",
        "**",
        "~~",
        "`",
        "```",
        "\n```\n",
        "[",
        "]",
        "](",
        ")",
        "]: ",
        "![",
        "<",
        ">",
        "<!--",
        "-->",
        "<div>",
        "|",
        "\n-|-\n",
        "\n---\n",
        "\\",
        "&amp;",
        "\"",
        "中文",
        "😀",
        "\r",
        "\u{200b}",
        "> [!NOTE]\n",
        "\n===\n",
        "\0",
        "<a@b.c>",
        "<http://a>",
        "&#0;",
        "\n~~~",
        "\\|",
        "2) ",
        "\u{b}",
        "\u{c}",
        "\u{a0}",
        "[^",
        "][",
        "_",
        " '",
        "[x] ",
        "\n[a]: ",
        "[a]",
    ];
    prop::collection::vec(0..MARKUP.len() + 22, 0..40).prop_map(|indices| {
        let part = |(index, markup_index): (usize, usize)| {
            MARKUP.get(markup_index).map_or(format!("w{index}w"), |markup| (*markup).to_owned())
        };
        indices.into_iter().enumerate().map(part).collect()
    })
}

pub(crate) fn create_proptest_config() -> ProptestConfig {
    ProptestConfig {
        cases: 1_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(create_proptest_config())]

    #[test]
    fn every_word_of_the_source_is_shown(source in generate_markdown()) {
        let text = render_text(&Document::parse(&source));
        for word in (0..40).map(|index| format!("w{index}w")).filter(|word| source.contains(word)) {
            prop_assert!(text.contains(&word), "{word} is not in {text:?}");
        }
    }

    #[test]
    fn every_text_run_has_its_source_offset(source in generate_markdown()) {
        let document = Document::parse(&source);
        for run in render_raw_html(&document, &[]).split(" data-at=\"").skip(1) {
            let (offset, rest) = run.split_once('"').unwrap();
            if let Some(rest) = rest.strip_prefix('>') {
                let text = rest.split('<').next().unwrap();
                let text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
                prop_assert!(document.get_source()[offset.parse().unwrap()..].starts_with(&text));
            }
        }
    }
}
