//! Tests that arbitrary input causes no panic, and that each request survives a serialization round trip.

use crate::{
    create_command_call, create_policy, create_proptest_config, parse_call, prepare_request,
};
use hitl_gate::{
    PolicyDecision, Profile, Settlement, ValidatedCall, config::Config, normalize_decision,
};
use hitl_protocol::{EpochMillis, Frame, Request, Uplink};
use proptest::{prelude::*, sample::select};
use serde_json::{Value, json};

const WORDS: &[&str] = &[
    "protect",
    "rules",
    "tool",
    "fields",
    "param",
    "render",
    "diff",
    "before",
    "after",
    "countdown",
    "seconds",
    "action",
    "allow",
    "command",
    "path",
    "hidden",
    "text",
    "description",
    "kind",
    "modify",
    "note",
    "comments",
    "line",
    "*",
    "",
];
const SHELL_TOKENS: &[&str] = &[
    "ls", " ", "\n", "\\", "'", "\"", "`", "$", "(", ")", "{", "}", "[", "]", "<", ">", "|", "&",
    ";", "~", "#", "!", "=", "-", "+", "9", "99999", "é", "case", "in", "esac", "if", "then", "fi",
    "for", "do", "done", "[[", "]]", "$(", "@", "*", "?", ":", "function",
];

fn generate_text() -> impl Strategy<Value = String> {
    prop_oneof![4 => select(WORDS).prop_map(str::to_owned), 1 => "(?s).{0,8}"]
}

fn generate_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (-1..3).prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        generate_text().prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 40, 5, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((generate_text(), inner), 0..5).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(create_proptest_config(2))]

    #[test]
    fn any_argument_is_shown_unchanged(argument in generate_value()) {
        let call = parse_call(&json!({ "sessionId": "s", "toolName": "t", "arguments": { "a": argument } }));
        let request = prepare_request(&create_policy(json!({})), "id", call).1.request;
        let expected = argument.as_str().map_or_else(|| format!("{argument:#}"), str::to_owned);
        prop_assert_eq!(request.fields[0].get_text(), Some(&*expected));
        let frame = Frame::Request { request, before: None };
        prop_assert_eq!(serde_json::from_str::<Frame<Request>>(&frame.encode()).unwrap(), frame);
    }

    #[test]
    fn a_mount_with_a_valid_tool_is_kept_with_any_options(options in prop::collection::vec((generate_text(), generate_value()), 0..6), other_value in generate_value()) {
        let mount = Value::from_iter(options.into_iter().chain([("tool".to_owned(), json!("t"))]));
        let (config, _) = Config::parse(json!({ "protect": [other_value, mount], "rules": other_value }), Profile::Dsh);
        prop_assert_eq!(config.protect.last().and_then(|mount| mount.get_matcher()).map(|matcher| matcher.format_description()), Some("t".into()));
    }

    #[test]
    fn a_corrupted_call_is_rejected_or_requires_review(arguments in generate_value(), mutations in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..3)) {
        let mut bytes = json!({ "sessionId": "s", "toolName": "t", "arguments": arguments }).to_string().into_bytes();
        for (index, byte) in mutations {
            *index.get_mut(&mut bytes) = byte;
        }
        match ValidatedCall::parse(&bytes) {
            Ok(call) => prop_assert_eq!(prepare_request(&create_policy(json!({})), "id", call).0.decision, PolicyDecision::NoRule),
            Err(error) => prop_assert!(!error.to_string().is_empty()),
        }
    }

    #[test]
    fn only_an_approval_runs_a_call_that_cannot_be_edited(
        kind in select(&["approve", "reject", "modify"][..]),
        properties in prop::collection::vec((generate_text(), generate_value()), 0..3),
        param in generate_text(),
    ) {
        let fixed_properties = [("kind".to_owned(), json!(kind)), ("fields".into(), json!([{ "param": param, "text": "x" }]))];
        let message = json!({ "type": "decide", "id": "id", "decision": Value::from_iter(properties.into_iter().chain(fixed_properties)) });
        let policy = create_policy(json!({}));
        let (_, pending_request) = prepare_request(&policy, "id", parse_call(&json!({ "sessionId": "s", "toolName": "t", "arguments": { "text": "a" } })));
        if let Ok(Uplink::Decide { decision, .. }) = serde_json::from_value(message)
            && let Ok(settlement) = normalize_decision(decision).and_then(|decision| Settlement::from_decision(&pending_request, decision, &policy, EpochMillis(0), Default::default()))
        {
            prop_assert_eq!(settlement.verdict.is_allowed(), kind == "approve");
        }
    }

    #[test]
    fn random_shell_tokens_never_make_the_parser_panic(tokens in prop::collection::vec(select(SHELL_TOKENS), 0..24)) {
        // The gate catches a parser panic natively, but it would trap in DSH's wasm. Only a panic
        // hook detects it.
        thread_local!(static PANICKED: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
        static INSTALL_HOOK: std::sync::Once = std::sync::Once::new();
        INSTALL_HOOK.call_once(|| {
            let previous_hook = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                PANICKED.set(true);
                previous_hook(panic);
            }));
        });
        let policy = create_policy(json!({ "bashAllow": ["ls"], "rules": [{ "action": "deny", "command": "rm" }] }));
        prepare_request(&policy, "id", create_command_call(&tokens.concat()));
        prop_assert!(!PANICKED.take());
    }
}
