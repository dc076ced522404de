//! Tests comments, keyboard selection and version comparison on small plans.

use super::*;
use crate::draft::{Draft, DraftComment};
use crate::markdown::Document;
use crate::markdown::tests::{create_proptest_config, generate_markdown, render_html};
use crate::markdown::token::ChangeKind;
use hitl_protocol::{CommentKind, DecisionKind, PlanAction};
use proptest::prelude::*;

/// Creates a comment on the last occurrence of `quote`.
fn create_comment_on_quote(document: &Document, quote: &str) -> DraftComment {
    let start = document.get_source().rfind(quote).unwrap();
    create_comment(document, start..start + quote.len(), CommentKind::Comment)
}

fn compare_versions(old: &str, new: &str) -> Comparison {
    Comparison::new(Document::parse(old), &Document::parse(new))
}

#[test]
fn a_comment_locates_its_own_occurrence() {
    let document = Document::parse("\u{feff}# 计划\r\n\r\n😀 删除，再删除\r\n下一行");
    let comment = create_comment_on_quote(&document, "删除");
    assert_eq!((comment.line, comment.end_line, comment.column), (3, None, Some(7)));
    assert_eq!(
        locate_comment(&document, &comment).unwrap().start,
        document.get_source().rfind("删除").unwrap()
    );
    assert_eq!(create_comment_on_quote(&document, "删除\n下").end_line, Some(4));
}

#[test]
fn a_decision_has_complete_comments_in_order_with_current_lines() {
    let before = Document::parse("one\n\ntwo");
    let create_text_comment = |quote, text: &str| {
        let mut comment = create_comment_on_quote(&before, quote);
        comment.text = text.into();
        comment
    };
    let comments = vec![
        create_text_comment("two", "b"),
        create_text_comment("one", " "),
        create_text_comment("one", "a"),
    ];
    let mut draft = Draft { comments, note: " why ".into(), ..Draft::default() };
    rebase_comments(&Document::parse("new\n\none\n\ntwo"), &mut draft.comments);

    let rejection = build_decision(&draft, PlanAction::Keep);
    let lines: Vec<_> =
        rejection.comments.iter().map(|comment| (comment.line, &*comment.text)).collect();
    assert_eq!(lines, [(3, "a"), (5, "b")]);
    assert_eq!(
        (rejection.kind, rejection.feedback.as_deref()),
        (DecisionKind::Reject, Some("why"))
    );
    let approval = build_decision(&draft, PlanAction::Approve);
    assert_eq!((approval.comments.len(), approval.note.as_deref()), (2, Some("why")));
}

#[test]
fn a_comment_is_relocated_by_context_or_detached() {
    // Brackets mark the passage. If the changed text has no brackets, the comment must be detached.
    for (before, after) in [
        (
            "Back up, then drop the [table] and its index.",
            "Lock a table. Back up, then drop the [table] and its index.",
        ),
        (
            "Back up, then drop the [table] and its index.",
            "Back up, then quickly drop the [table] and its key.",
        ),
        (
            "Back up, then drop the [table] and its index.",
            "Back up, then drop the view and its index. Keep a table.",
        ),
        ("Retry [five] times, five seconds apart.", "Retry ten times, five seconds apart."),
        ("Retry five times, [five] seconds apart.", "Retry five times, ten seconds apart."),
        (
            "A.\n\n[Migrate every customer record overnight]\n\nB.",
            "C.\n\nD, [Migrate every customer record overnight] E.",
        ),
        ("先备份[数据库]再迁移。", "检查数据库连接。先备份[数据库]再迁移。"),
        ("先备份[数据库]再迁移。", "先备份配置再迁移。最后请重启数据库服务"),
        ("a[aa]a", "a[aa]a"),
    ] {
        let parse = |text: &str| {
            let passage = text.find('[').zip(text.find(']')).map(|(start, end)| start..end - 1);
            (Document::parse(&text.replace(['[', ']'], "")), passage)
        };
        let ((earlier, passage), (current, expected)) = (parse(before), parse(after));
        let mut comments = vec![create_comment(&earlier, passage.unwrap(), CommentKind::Strike)];
        rebase_comments(&current, &mut comments);
        assert_eq!(comments[0].detached, expected.is_none(), "{after}");
        assert_eq!(locate_comment(&current, &comments[0]), expected, "{after}");
    }
}

#[test]
fn the_keyboard_can_select_any_range_of_words() {
    let document = Document::parse("# Title\n\n- one **two** three\n- four");
    let mut selection = find_first_passage(&document, 0).unwrap();
    let mut apply_step = |unit, forward, extend| {
        selection = move_selection(&document, &selection, CursorMove { unit, forward, extend })
            .unwrap_or(selection.clone());
        &document.get_source()[selection.clone()]
    };
    assert_eq!(apply_step(Unit::Passage, false, false), "Title");
    assert_eq!(apply_step(Unit::Passage, true, false), "one **two** three");
    assert_eq!(apply_step(Unit::Word, true, false), "one");
    assert_eq!(apply_step(Unit::Word, true, false), "two");
    assert_eq!(apply_step(Unit::Passage, true, true), "two** three");
    assert_eq!(apply_step(Unit::Word, true, true), "two** three\n- four");
    assert_eq!(apply_step(Unit::Word, false, true), "two** three");
}

#[test]
fn changes_are_marked_inline() {
    for (old, new, expected) in [
        (
            "Retry the job three times.",
            "Retry the job **five** times.",
            "job <strong><del>three</del><ins>five</ins></strong> times",
        ),
        ("先备份数据库再迁移", "先备份配置再迁移", "先备份<del>数据库</del><ins>配置</ins>再迁移"),
        (
            "- a\n- gone\n- c",
            "- a\n- c",
            "<li class=\"md-removed\"><div class=\"md-run md-removed\"><del>gone</del>",
        ),
        (
            "a|b\n-|-\nx|1",
            "a|b\n-|-\nx|2",
            "<tr class=\"md-edited\"><td>x</td><td><del>1</del><ins>2</ins></td>",
        ),
        ("- [ ] ship it", "- [x] ship it", "md-tick md-done md-added"),
        ("see [the docs](/a)", "see [the docs](/b)", "(/<del>a</del><ins>b</ins>)"),
        ("Use a queue.", "Nothing alike here.", "</del></p><p class=\"md-added\">"),
    ] {
        let comparison = compare_versions(old, new);
        let html = render_html(&comparison.document);
        assert!(html.contains(expected), "{html}");
        assert_eq!(comparison.change_offsets.len(), 1, "{html}");
    }
}

#[test]
fn rewrapping_and_renumbering_are_not_changes() {
    assert!(
        compare_versions("one two\nthree\n\n* a", "one\ntwo three\n\n- a")
            .change_offsets
            .is_empty()
    );
    let html = render_html(&compare_versions("1. a\n2. b", "1. new\n2. a\n3. b").document);
    assert_eq!((html.matches("<ins>").count(), html.matches("<del>").count()), (1, 0));
}

#[test]
fn an_earlier_comment_reports_whether_its_passage_changed() {
    let old = "Keep the cache warm.\n\nRetry three times, then stop, stop.\n\nDrop the table.";
    let new = "Intro.\n\nKeep the cache warm.\n\nRetry five times, then stop, stop.";
    let (earlier, comparison) = (Document::parse(old), compare_versions(old, new));
    for (quote, expected_status) in [
        ("cache", PassageStatus::Unchanged),
        ("stop", PassageStatus::ChangedNearby),
        ("three", PassageStatus::Changed),
        ("table", PassageStatus::Changed),
    ] {
        let (status, new_range) =
            comparison.track_comment(&create_comment_on_quote(&earlier, quote));
        assert_eq!(status, expected_status, "{quote}");
        assert_eq!((!new_range.is_empty()).then_some(new_range.start), new.rfind(quote), "{quote}");
    }
}

#[test]
fn the_outline_of_a_long_plan_includes_the_current_section() {
    let document = Document::parse(&("# Title\n".to_owned() + &"## Step\n### Part\n".repeat(500)));
    let outline = Outline::new(&document);
    assert_eq!(
        outline.headings[..3].iter().map(|heading| heading.level).collect::<Vec<_>>(),
        [0, 0, 1]
    );
    for (index, heading) in outline.headings.iter().enumerate() {
        assert_eq!(outline.find_section_index(heading.offset + 3), index);
        assert!(
            outline.get_visible_range(index).contains(&index)
                && outline.get_visible_range(index).len() == 120
        );
    }
}

proptest! {
    #![proptest_config(create_proptest_config())]

    #[test]
    fn a_comparison_contains_all_text_of_both_versions(
        start in generate_markdown(), old in generate_markdown(), new in generate_markdown(), end in generate_markdown()
    ) {
        let [old, new] = [old, new].map(|middle| format!("{start}{middle}{end}"));
        let collect_text = |document: &Document, excluded_change| -> String {
            let tokens = document.tokens.iter().filter(|token| token.change != excluded_change);
            tokens.map(|token| token.get_text(&document.text)).collect()
        };
        let merged_document = compare_versions(&old, &new).document;
        let count_words = |text: String| text.matches('w').count();
        prop_assert_eq!(collect_text(&merged_document, ChangeKind::Removed), collect_text(&Document::parse(&new), ChangeKind::Removed));
        prop_assert_eq!(count_words(collect_text(&merged_document, ChangeKind::Added)), count_words(collect_text(&Document::parse(&old), ChangeKind::Added)));
        render_html(&merged_document);
    }
}
