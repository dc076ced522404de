//! Tests that no input makes an adapter panic, which in a hook would refuse a valid call.

use crate::support::get_adapter;
use hitl_agents::hook::{HookEvent, HookInput, build_sample_input};
use hitl_agents::mcp::ClientMessage;
use hitl_agents::{AGENTS, Adapter, FileContent, FileSnapshot, Intent, dsh};
use hitl_protocol::FileChange;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

const TEXT_FRAGMENTS: &[&str] = &[
    "a", "b", "a b", " ", "\t", "\n", "\n", "\r\n", "\r", "\u{feff}", "é", "😀", "“", "\"", "’",
    "'", "(", ":", "\u{a0}", "$&",
];
const PATCH_LINES: &[&str] = &[
    "*** Add File: g",
    "*** Delete File: f",
    "*** Update File: f",
    "*** Move to: g",
    "*** End of File",
    "*** End Patch",
    "@@",
    "@@ ",
    "@@ a",
    "",
    " ",
    "+",
    "-",
    " a",
    "-a",
    "+b",
    "-é",
    "*** ",
];

fn generate_text(max_fragments: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(TEXT_FRAGMENTS), 0..max_fragments)
        .prop_map(|fragments| fragments.concat())
}

fn generate_corrupted_json(value: Value) -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(
        (any::<Index>(), select(&b"\"\\{}[],:\r\n 0ux\xff"[..]), any::<bool>()),
        0..3,
    )
    .prop_map(move |mutations| {
        let mut bytes = value.to_string().into_bytes();
        for (index, byte, is_insertion) in mutations {
            let offset = index.index(bytes.len());
            bytes.splice(offset..offset + usize::from(!is_insertion), [byte]);
        }
        bytes
    })
}

/// Returns the changes and the arguments rewritten from them. `f` contains `old_content`, and no other file exists.
fn preview_and_rewrite(
    adapter: Adapter,
    tool: &str,
    arguments: &Value,
    old_content: &str,
) -> Option<(Vec<FileChange>, Value)> {
    let Intent::Edit(edit) = adapter(tool, arguments, Some("/project")).ok()? else {
        return None;
    };
    let create_snapshot = |path: &&str| FileSnapshot {
        resolved_path: format!("/project/{}", path.trim_start_matches("/project/")),
        content: if path.ends_with('f') {
            FileContent::Text(old_content.into())
        } else {
            FileContent::Missing
        },
    };
    let changes = edit
        .preview_changes(&edit.list_paths().iter().map(create_snapshot).collect::<Vec<_>>())
        .ok()?;
    let rewritten = edit.rewrite_arguments(arguments.clone(), &changes);
    Some((changes, rewritten))
}

/// Previews a call, and then the call that is rewritten from that preview.
fn check_preview(adapter: Adapter, tool: &str, arguments: &Value, old_content: &str) {
    let Some((changes, rewritten)) = preview_and_rewrite(adapter, tool, arguments, old_content)
    else {
        return;
    };
    let rewritten_changes = preview_and_rewrite(adapter, tool, &rewritten, old_content)
        .map(|(changes, _)| changes)
        .unwrap_or_default();
    for change in
        changes.iter().chain(&rewritten_changes).filter(|change| change.no_preview.is_none())
    {
        assert_eq!(change.before.as_deref(), change.path.ends_with('f').then_some(old_content));
    }
}

#[test]
fn generated_argument_shapes_produce_a_preview() {
    let edit = json!({ "file_path": "/project/f", "old_string": "a", "new_string": "b" });
    let patch =
        json!({ "command": "*** Begin Patch\n*** Update File: f\n@@\n-a\n+b\n*** End Patch" });
    for (name, tool, arguments) in
        [("claude", "Edit", &edit), ("gemini", "replace", &edit), ("codex", "apply_patch", &patch)]
    {
        assert_eq!(
            preview_and_rewrite(get_adapter(name), tool, arguments, "a\n").unwrap().0[0]
                .after
                .as_deref(),
            Some("b\n")
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn an_edit_preview_has_the_current_text_as_before(
        (start, old, end, new) in (generate_text(8), generate_text(6), generate_text(8), generate_text(6)),
        mismatched_old in prop::option::of(generate_text(12)),
        replaces_all in any::<bool>(),
    ) {
        let old_content = format!("{start}{old}{end}");
        let old = mismatched_old.unwrap_or(old);
        let edit = json!({
            "file_path": "/project/f", "old_string": old, "new_string": new, "replace_all": replaces_all, "allow_multiple": replaces_all,
            "command": if replaces_all { "insert" } else { "str_replace" }, "path": "f", "old_str": old, "new_str": new, "insert_line": old.len(),
        });
        check_preview(get_adapter("claude"), "Edit", &edit, &old_content);
        check_preview(get_adapter("gemini"), "replace", &edit, &old_content);
        check_preview(dsh::parse_intent, "edit", &edit, &old_content);
        check_preview(dsh::parse_intent, "str_replace_editor", &edit, &old_content);
    }

    #[test]
    fn a_patch_preview_has_the_current_text_as_before(
        old_content in generate_text(10),
        lines in prop::collection::vec((select(PATCH_LINES), prop::option::weighted(0.2, generate_text(3))), 0..7),
    ) {
        let body: String = lines.into_iter().map(|(line, suffix)| format!("{line}{}\n", suffix.unwrap_or_default())).collect();
        let patch = json!({ "command": format!("*** Begin Patch\n*** Update File: f\n{body}*** End Patch") });
        check_preview(get_adapter("codex"), "apply_patch", &patch, &old_content);
    }

    #[test]
    fn corrupted_input_never_makes_a_command_ungated(
        bytes in select(&["PreToolUse", "BeforeTool"][..])
            .prop_flat_map(|event| generate_corrupted_json(build_sample_input(event, "s", "/project", "Bash", json!({ "command": "touch m" })))),
    ) {
        for agent in AGENTS {
            let event = HookInput::parse(&bytes).ok().and_then(|input| agent.classify_event(&input, input.parse_call().ok()?));
            prop_assert!(!matches!(event, Some(HookEvent::Ungated)));
        }
    }

    #[test]
    fn the_relay_forwards_no_line_that_parses_as_a_tool_call(
        line in generate_corrupted_json(json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": "t", "arguments": {} } })),
    ) {
        if matches!(ClientMessage::parse(&line), Ok(ClientMessage::Other)) {
            let message: Value = serde_json::from_str(&String::from_utf8_lossy(&line)).unwrap_or_default();
            prop_assert_ne!(&message["method"], "tools/call");
        }
    }
}
