//! Tests that an invalid option is reported and replaced by its default, and that the rest still loads.

use hitl_gate::{MountRegistry, Profile, config::Config};
use serde_json::{Value, json};

/// Returns the configuration and each problem's path, followed by `!` if it drops a whole entry.
fn parse_config(config: Value) -> (Config, Vec<String>) {
    let (config, problems) = Config::parse(config, Profile::Dsh);
    let problem_paths = problems
        .iter()
        .map(|problem| problem.format_path() + if problem.drops_entry { "!" } else { "" });
    (config, problem_paths.collect())
}

#[test]
fn bad_options_take_their_defaults_and_the_mount_stays() {
    let (config, problem_paths) = parse_config(
        json!({ "endpoint": "/", "holdGraceMs": -1, "protect": [{
        "tool": "a", "title": 5, "layout": "wide", "labels": [1, "kept", 2], "buttons": "big", "fields": "all",
        "diff": { "before": "x" }, "countdown": { "seconds": 5, "action": "explode" }, "reject": { "feedback": "yes" },
        "modify": { "mode": "run-edited" }, "whenUnavailable": "later", "enabled": "no", "maxFieldChars": 0, "colour": 1,
    }] }),
    );
    let options = "title layout labels[0] labels[2] buttons fields diff countdown.action reject.feedback \
                   modify.mode whenUnavailable enabled maxFieldChars colour";
    let options = options.split(' ').map(|option| format!("protect[0].{option}"));
    assert_eq!(
        problem_paths,
        ["endpoint".into(), "holdGraceMs".into()].into_iter().chain(options).collect::<Vec<_>>()
    );
    assert_eq!((config.endpoint.as_str(), config.hold_grace_ms.get()), ("/dsh-hitl", 300_000));

    let mounts = MountRegistry::from_config(&config);
    let expected = json!([{
        "matcher": "a", "layout": "stacked", "countdown": null, "rejectFeedback": false,
        "modify": "revise-request", "whenUnavailable": "reject",
    }]);
    assert_eq!(json!(mounts.list(Profile::Dsh)), expected);
    let mount = mounts.find_mount_by_name("a").unwrap();
    assert_eq!(
        (&mount.labels[..], mount.fields.is_none(), mount.diff.is_none()),
        (&["kept".to_owned()][..], true, true)
    );
}

#[test]
fn an_invalid_entry_is_dropped_and_named_by_its_original_path() {
    let fields =
        json!(["", { "param": "x", "render": "html" }, { "param": "kept", "title": 1 }, 7]);
    let protect = json!([7, { "tool": "" }, { "tool": "a", "matcher": 1 }, { "tool": "kept", "fields": fields, "countdown": false }]);
    let rules = json!([{ "action": "allow", "tool": "bash", "command": 1 }, { "action": "deny", "tool": "x" }]);
    let (config, problem_paths) = parse_config(json!({ "protect": protect, "rules": rules }));
    assert_eq!(
        problem_paths,
        [
            "protect[0]!",
            "protect[2].matcher!",
            "protect[3].fields[0].param",
            "protect[3].fields[1].render",
            "protect[3].fields[2].title",
            "protect[3].fields[3]",
            "rules[0].command!",
            "protect[1]!",
        ]
    );
    let [mount] = &config.protect[..] else { panic!("expected exactly one valid mount") };
    assert_eq!(
        mount.fields.iter().flatten().map(|field| &field.param).collect::<Vec<_>>(),
        ["kept"]
    );
    assert_eq!(
        json!(config.rules),
        json!([{ "action": "deny", "tool": "x" }]),
        "an invalid condition must drop the whole allow rule"
    );

    assert_eq!(parse_config(json!({ "protect": "bash" })).1, ["protect!"]);
    assert_eq!(parse_config(Value::Null).1, [""; 0]);
}

#[test]
fn an_unknown_key_is_dropped_alone_but_an_invalid_value_drops_its_table() {
    for (countdown, has_countdown) in [
        (json!({ "seconds": 5, "colour": 1 }), true),
        (json!({ "seconds": 5, "action": "unknown field" }), false),
        (json!({ "seconds": 0 }), false),
    ] {
        let (config, problem_paths) =
            parse_config(json!({ "protect": [{ "tool": "a", "countdown": countdown }] }));
        assert_eq!(
            (problem_paths.len(), config.protect[0].countdown.is_some()),
            (1, has_countdown)
        );
    }
}

#[test]
fn a_problem_names_the_actual_and_the_expected_value() {
    for (config, expected) in [
        (json!({ "locale": "fr" }), "locale: unknown variant `fr`, expected `auto`, `zh` or `en`"),
        (json!({ "planDir": null }), "planDir: invalid type: null, expected a string"),
        (json!({ "rules": [{ "tool": "a" }] }), "rules[0]: missing field `action`"),
        (
            json!({ "protect": [{ "modify": { "a": 1 }, "tool": "a" }] }),
            "protect[0].modify.a: unknown field `a`, expected `mode`",
        ),
    ] {
        assert_eq!(Config::parse(config, Profile::Dsh).1[0].to_string(), expected);
    }
}
