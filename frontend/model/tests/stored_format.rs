//! Tests that the names and digests in drafts that browsers have stored do not change.
#![cfg(test)]

use hitl_diff::LineDiff;
use hitl_model::{diff::FileDraft, draft::Draft, rule::RuleDraft};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

#[track_caller]
fn assert_round_trip<T: Serialize + DeserializeOwned>(stored_json: &Value) {
    let loaded_value: T = serde_json::from_value(stored_json.clone()).unwrap();
    assert_eq!(&serde_json::to_value(loaded_value).unwrap(), stored_json);
}

#[test]
fn a_draft_keeps_every_serialized_name() {
    let anchor = json!({
        "context": { "before": [1], "after": [2] }, "occurrenceCount": 2, "rank": [0, 1], "rivalScore": 1,
    });
    let dropped_hunk = json!([3, 4, { "rank": [0, 1], "partial": [5, null] }]);
    let edit = json!({
        "lines": { "start": 6, "end": 7 }, "text": "new", "coveredDrops": [dropped_hunk],
        "endsWithNewline": true, "quote": "old", "anchor": anchor, "digests": [8, 9],
    });
    let file_draft = json!({
        "dropped": [dropped_hunk], "endingsDropped": true, "bomDropped": true, "renameDropped": true,
        "edits": [edit], "voided": [1, 2],
    });
    let comment = json!({
        "path": "f", "side": "new", "line": 1, "quote": "a", "kind": "comment", "text": "b", "anchor": anchor,
    });
    assert_round_trip::<Draft>(&json!({
        "fields": { "a": "b" }, "files": { "f": file_draft }, "comments": [comment], "note": "c",
        "unsent": { "d": "e" }, "state": { "f": "g" },
    }));
}

#[test]
fn a_rule_draft_keeps_every_serialized_name() {
    for scope in ["Session", "Project", "Everywhere"] {
        assert_round_trip::<RuleDraft>(&json!({ "rules": [], "scope": scope, "expires_in_ms": 1 }));
    }
}

#[test]
fn stored_digests_still_match_their_lines() {
    // The file draft in tests/browser/stored-drafts/edit.json, which an earlier release wrote.
    let stored_json = r#"{
        "dropped": [[0, 17410133345258814610]],
        "edits": [{
            "lines": { "start": 39, "end": 40 },
            "digests": [14029003272223766700, 7050360270507668844],
            "text": "mine"
        }]
    }"#;
    let old_text: String = (1..=40).map(|number| format!("line {number}\n")).collect();
    let new_text = old_text.replace("line 2\n", "header\n").replace("line 40\n", "footer\n");
    let mut file_draft: FileDraft = serde_json::from_str(stored_json).unwrap();
    file_draft.rebase(&LineDiff::new(old_text, new_text));
    assert_eq!(file_draft.invalidated_counts(), (0, 0));
    assert_eq!(
        (file_draft.count_dropped_hunks(), file_draft.iter_modified_edits().count()),
        (1, 1)
    );
}
