//! Tests a verdict's wire format, and that the reviewer's input reaches the agent when an approval is void.

use crate::{create_policy, parse_call, prepare_request};
use hitl_gate::message::{Language, render_refusal, render_unused_approval};
use hitl_gate::{Approval, Refusal, Settlement, Verdict, VoidReason, normalize_decision};
use hitl_protocol::{EpochMillis, WireVerdict};
use serde_json::{Value, json};

fn settle_call(action: Value, decision: Value, language: Language) -> Verdict {
    let policy = create_policy(json!({}));
    let call = json!({ "sessionId": "s", "toolName": "t", "arguments": { "a": "x" }, "canEdit": true, "action": action });
    let (_, pending_request) = prepare_request(&policy, "id", parse_call(&call));
    let decision = normalize_decision(serde_json::from_value(decision).unwrap()).unwrap();
    Settlement::from_decision(&pending_request, decision, &policy, EpochMillis(0), language)
        .unwrap()
        .verdict
}

fn parse_verdict(json: &str) -> Verdict {
    serde_json::from_str::<WireVerdict>(json).unwrap().into()
}

/// Returns the approval that a client receives if it sends the review header.
fn receive_approval(verdict: &Verdict) -> Approval {
    let received_verdict =
        parse_verdict(&serde_json::to_string(&verdict.to_wire_with_review()).unwrap());
    assert_eq!(json!(received_verdict.to_wire()), json!(verdict.to_wire()));
    received_verdict.into_result().unwrap()
}

#[test]
fn a_refusal_with_no_id_has_an_empty_id_on_the_wire() {
    let verdict = Verdict::from(Refusal::new_would_fail("t", "no file"));
    let expected = r#"{"id":"","run":false,"outcome":"host","code":"HITL_WOULD_FAIL","message":"HITL: the \"t\" call did not run (HITL_WOULD_FAIL). It was sure to fail, so nobody was asked: no file."}"#;
    assert_eq!(serde_json::to_string(&verdict.to_wire_with_review()).unwrap(), expected);
    assert_eq!(parse_verdict(expected).get_id(), None);
}

#[test]
fn the_review_is_absent_from_the_schema_and_the_default_wire_format() {
    let verdict =
        settle_call(Value::Null, json!({ "kind": "approve", "note": "n" }), Language::English);
    let message = "HITL: the \"t\" call was approved by the user.\n\nTheir note:\nn";
    assert_eq!(
        json!(verdict.to_wire()),
        json!({ "id": "id", "run": true, "outcome": "user", "message": message })
    );
    let schema = json!(schemars::schema_for!(WireVerdict));
    assert_eq!(schema["properties"].get("review"), None);
    assert_eq!(schema["properties"]["id"], json!({ "type": "string" }));
    assert_eq!(schema["required"], json!(["id", "run", "outcome"]));
}

#[test]
fn an_approval_without_input_has_no_message_and_no_review() {
    let verdict = settle_call(Value::Null, json!({ "kind": "approve" }), Language::English);
    assert_eq!(
        json!(verdict.to_wire_with_review()),
        json!({ "id": "id", "run": true, "outcome": "user" })
    );
    assert_eq!(render_unused_approval(&receive_approval(&verdict), "t"), None);
}

#[test]
fn a_void_edit_passes_on_the_note_the_comments_and_the_file_version() {
    let file = json!({ "path": "f", "resolvedPath": "/p/f", "before": "a\n", "after": "b\n", "exact": true });
    let comment = json!({ "path": "f", "line": 1, "quote": "b", "text": "why" });
    let decision = json!({ "kind": "modify", "note": "n", "comments": [comment], "files": [{ "path": "f", "text": "c\n" }] });
    let approval =
        receive_approval(&settle_call(json!({ "files": [file] }), decision, Language::English));
    let refusal =
        approval.to_refusal("t", VoidReason::Unavailable { cause: "the server exited".into() });
    assert_eq!(refusal.id, Some(approval.id));
    assert_eq!(
        render_refusal(&refusal),
        "HITL: the \"t\" call did not run (HITL_UNAVAILABLE). It was approved, but the server exited.\n\n\
         Their note:\nn\n\n\
         Their comment on f, line 1 of your proposal:\n> b\nwhy\n\n\
         Their version of f, as a diff from the file before this call:\n@@ -1 +1 @@\n-a\n+c\n\n\
         How that differs from your proposal (`-` is what they dropped from it, `+` what stands there instead):\n\
         @@ -1 +1 @@\n-b\n+c"
    );
}

#[test]
fn a_void_plan_keeps_the_language_of_its_review() {
    let plan = json!({ "plan": { "path": "/p.md", "text": "# P\n" } });
    let verdict = settle_call(plan.clone(), json!({ "kind": "approve" }), Language::Chinese);
    let approval = receive_approval(&verdict);
    assert!(approval.has_message() && !approval.has_reviewer_input());

    let verdict = settle_call(plan, json!({ "kind": "approve", "note": "n" }), Language::Chinese);
    let reason =
        VoidReason::PlanChanged { cause: "it is empty".into(), language: Language::English };
    let refusal = receive_approval(&verdict).to_refusal("t", reason);
    assert!(render_refusal(&refusal).ends_with("Present the plan again.\n\n总体意见：\nn"));
    assert_eq!(refusal.get_plan_action(), None);
}

#[test]
fn a_message_from_another_release_is_passed_on_in_full() {
    for review in ["", r#","review":{"unknownFormat":1}"#] {
        let json =
            format!(r#"{{"id":"id","run":true,"outcome":"user","message":"a\n\nb"{review}}}"#);
        let approval = parse_verdict(&json).into_result().unwrap();
        assert!(
            render_refusal(&approval.to_refusal("t", VoidReason::Unwritable))
                .ends_with("Do not act on it:\n> a\n> \n> b")
        );
    }
}

#[test]
fn a_message_with_input_that_this_release_cannot_render_is_passed_on_in_full() {
    let decision = json!({ "kind": "approve", "note": "n" });
    let mut wire_verdict =
        settle_call(Value::Null, decision, Language::English).to_wire_with_review();
    wire_verdict.message.as_mut().unwrap().push_str("\n\nA new section");
    let expected_message = wire_verdict.message.clone();
    assert_eq!(Verdict::from(wire_verdict).to_wire().message, expected_message);
}

#[test]
fn a_contradictory_wire_verdict_is_a_refusal_with_a_message() {
    for json in
        [r#"{"id":"id","run":true,"outcome":"host"}"#, r#"{"id":"","run":true,"outcome":"user"}"#]
    {
        let refusal = parse_verdict(json).into_result().unwrap_err();
        assert_eq!(render_refusal(&refusal), "HITL: the call did not run.");
    }
}
