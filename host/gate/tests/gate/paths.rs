//! Tests deny rules against generated file names, and the protected paths.

use crate::{create_policy, create_proptest_config, parse_call, prepare_request};
use hitl_gate::{PolicyDecision, rules::validate_rule};
use hitl_protocol::{Rule, RuleAction};
use proptest::{prelude::*, sample::select};
use serde_json::json;

const FRAGMENTS: &[&str] = &[
    "a", "Z", "-", " ", "!", "^", ",", "?", "\\", "[", "]", "{", "}", "[id]", "[z-a]", "[[...x]]",
    "{a,b}", "{{x}}", "é", "e\u{301}", "ß", "Σ", "İ", "中",
];

fn generate_name() -> impl Strategy<Value = String> {
    prop::collection::vec(select(FRAGMENTS), 1..5).prop_map(|fragments| fragments.concat())
}

proptest! {
    #![proptest_config(create_proptest_config(1))]

    #[test]
    fn a_name_is_rejected_as_a_deny_path_or_else_covers_itself(name in generate_name()) {
        let rule = Rule { path: Some(name.clone()), ..RuleAction::Deny.into() };
        prop_assume!(validate_rule(&rule).is_ok());
        let policy = create_policy(json!({ "rules": [rule] }));
        let is_denied = |path: String| {
            let files = [json!({ "path": path, "resolvedPath": path, "after": "", "exact": true })];
            let call = json!({ "sessionId": "s", "toolName": "t", "arguments": {}, "action": { "files": files } });
            matches!(prepare_request(&policy, "id", parse_call(&call)).0.decision, PolicyDecision::Denied(_))
        };
        for path in [format!("/project/{name}"), format!("/project/{}/child", name.to_uppercase())] {
            prop_assert!(is_denied(path.clone()), "{path}");
        }
        // An empty alternative can leave an empty name, which covers everything.
        let has_empty_alternative = ["{}", "{,", ",}"].iter().any(|text| name.contains(text));
        prop_assert!(has_empty_alternative || !is_denied("/project/unrelated".into()));
    }
}

#[test]
fn an_allow_rule_does_not_cover_git_or_a_declared_agent_path() {
    let policy = create_policy(json!({ "rules": [{ "action": "allow", "tool": "t" }] }));
    for (path, is_protected) in [
        ("/project/.git/config", true),
        ("/project/.agent", true),
        ("/project/.AGENT/settings.json", true),
        ("/project/.agent/worktrees/a/.agent/settings.json", true),
        ("/project/.agent/worktrees/a/main.rs", false),
        ("/project/.agents/settings.json", false),
    ] {
        let call = json!({ "sessionId": "s", "toolName": "t", "arguments": { "path": path } });
        let (evaluation, _) = prepare_request(&policy, "id", parse_call(&call));
        assert_eq!(evaluation.decision == PolicyDecision::NoRule, is_protected, "{path}");
    }
    let (evaluation, _) = prepare_request(&policy, "id", crate::create_command_call("rm -r .ag*"));
    assert_eq!(evaluation.protected_path.as_deref(), Some(".agent"));
}
