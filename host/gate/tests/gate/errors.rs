//! Tests the typed errors, and that each localizable one has a Chinese template.

use hitl_gate::json::{JsonError, check_unambiguous};
use hitl_gate::{CallError, DecisionError, PolicyError, QueueError};
use hitl_gate::{config::ConfigError, rules::RuleError};
use schemars::schema_for;
use std::collections::{BTreeMap, BTreeSet};

const TEMPLATES: &str = include_str!("../../../../locale/errors/zh/gate.json");

#[test]
fn every_localizable_error_has_a_template_whose_placeholders_are_its_fields() {
    let schemas = [
        schema_for!(CallError),
        schema_for!(ConfigError),
        schema_for!(DecisionError),
        schema_for!(JsonError),
        schema_for!(PolicyError),
        schema_for!(QueueError),
        schema_for!(RuleError),
    ];
    let mut templates: BTreeMap<String, String> = serde_json::from_str(TEMPLATES).unwrap();
    for variant in
        schemas.iter().flat_map(|schema| schema.get("oneOf").unwrap().as_array().unwrap())
    {
        let properties = variant["properties"].as_object().unwrap();
        let kind = properties["kind"]["const"].as_str().unwrap();
        let template = templates
            .remove(kind)
            .unwrap_or_else(|| panic!("{kind} has no template, or is not unique"));
        let placeholders: BTreeSet<_> = template.split(['{', '}']).skip(1).step_by(2).collect();
        let fields = properties.keys().map(String::as_str).filter(|name| *name != "kind");
        assert_eq!(placeholders, fields.collect(), "{kind}");
    }
    assert!(templates.is_empty(), "templates without a variant: {templates:?}");
}

#[test]
fn ambiguous_json_is_rejected_with_a_typed_error() {
    for (json, expected) in [
        (r#""\ud83d\ude00 \\ud800""#, None),
        (r#""\ud800""#, Some(JsonError::LoneSurrogate { offset: 1 })),
        (r#""\ud800\u0041""#, Some(JsonError::LoneSurrogate { offset: 1 })),
        (r#""\\ud800\ud83d\ude00\udc00""#, Some(JsonError::LoneSurrogate { offset: 20 })),
        (
            r#"{"surrogate":1,"surrogate":2}"#,
            Some(JsonError::DuplicateKey { key: "surrogate".into() }),
        ),
        (&("[".repeat(101) + &"]".repeat(101)), Some(JsonError::TooDeep { max_depth: 100 })),
    ] {
        assert_eq!(check_unambiguous(json).err(), expected, "{json}");
    }
    for json in ["1e999", r#""\é"#, r#""\"#] {
        assert!(matches!(check_unambiguous(json), Err(JsonError::ParseFailed { .. })), "{json}");
    }
}
