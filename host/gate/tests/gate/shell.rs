//! Tests the allow list against real bash, with a stub for every command.
#![cfg(unix)]

use crate::{create_command_call, create_policy, create_proptest_config, prepare_request};
use hitl_gate::PolicyDecision;
use proptest::{prelude::*, sample::select, test_runner::TestRunner};
use serde_json::json;
use std::{cell::Cell, fs, process::Command};

/// Every command except `ok` and `git log` writes its name to descriptor 9, which no generated line uses.
const STUB_SCRIPT: &str = r#"
exec 9>&1 >/dev/null 2>&1
PATH=/nowhere
ok() { :; }
git() { [[ $1 == log && " $*" != *" --output"* ]] || echo "git $*" >&9; }
command_not_found_handle() { echo "$1" >&9; }
OPTION=--output=m CODE='$(bad)' SUBSCRIPT='a[$(bad)]' LIST='x; bad'
"#;

const ALLOWED_NAMES: &[&str] = &["ok", "ok", "ok", "'ok'", "o\\k", "\"o\"k", "o\\\nk", "git log"];
const SAFE_WORDS: &[&str] = &[
    "a",
    "-n3",
    "'; bad'",
    "\"&& bad\"",
    "'$(bad)'",
    "\"\\$(bad)\"",
    "\\;",
    "\\`bad\\`",
    "a#b",
    "'a > f'",
    "\"it's\"",
    "$CODE",
    "\"$LIST\"",
    "${SUBSCRIPT}",
    "$?",
    "~",
    "a*",
    "x{a,b}",
    "X=1",
    "2>&1",
    ">/dev/null",
    "2>&-",
    "</dev/null",
    "'\n'",
    "\\\n",
];
const UNSAFE_WORDS: &[&str] = &[
    "$(bad)",
    "`bad`",
    "\"$(bad)\"",
    "\"`bad`\"",
    "<(bad)",
    ">(bad)",
    "${U:-$(bad)}",
    "$((SUBSCRIPT))",
    "$[SUBSCRIPT]",
    "${CODE@P}",
    "${!SUBSCRIPT}",
    "$'\\''; bad #'",
    "$\"$(bad)\"",
    "> f",
    ">> f",
    ">&f",
    "&>f",
    "<>f",
    ">|f",
    "1>& f",
    ">/dev/null/../../f",
    "{PATH}>/dev/null",
    "<<< $(bad)",
    "!(bad)",
    "a=($(bad))",
    "\\\\; bad",
    "\"\\\\\"; bad #\"",
    "'\\'; bad #'",
    "# \\\nbad",
    "#'\nbad #'",
    "$\\\n(bad)",
    "$OPTION",
    "--output=m",
    "--out\"\"put=m",
    "\\--output=m",
    "{--output=m,}",
    "'",
    "\"",
    "\\",
    "(",
    ")",
    "$",
    "#",
    "{",
    "}",
    ";",
    "&",
    "\n",
    "bad",
];
const UNSAFE_NAMES: &[&str] = &[
    "bad",
    "okay",
    "git",
    "git push",
    "X=$(bad) ok",
    "$LIST",
    "! bad",
    "time bad",
    "time -- bad",
    "coproc bad",
    "( bad )",
    "( ( bad ) )",
    "{ bad; }",
    "ok() { bad; }; ok",
    "{ok,bad}",
    "ok$U",
    "> f ok",
    "eval bad",
    "[[ $SUBSCRIPT -eq 1 ]]",
];
const OPERATORS: &[&str] = &[" && ", " || ", "; ", " | ", " & ", "\n", " |& ", ";", "&&\n"];

fn generate_line() -> impl Strategy<Value = String> {
    let name = prop_oneof![20 => select(ALLOWED_NAMES), 1 => select(UNSAFE_NAMES)];
    let word = prop_oneof![12 => select(SAFE_WORDS), 1 => select(UNSAFE_WORDS)];
    let separator = prop_oneof![8 => Just(" "), 1 => Just("")];
    let command = (select(OPERATORS), name, prop::collection::vec((separator, word), 0..4));
    prop::collection::vec(command, 1..4).prop_map(|commands| {
        let mut line = String::new();
        for (operator, name, words) in commands {
            line.extend([if line.is_empty() { "" } else { operator }, name]);
            line.extend(words.into_iter().flat_map(|(separator, word)| [separator, word]));
        }
        line
    })
}

/// Runs `line`, and returns the unlisted commands that bash ran and the files that it wrote.
fn collect_violations(line: &str) -> Vec<String> {
    let directory = tempfile::tempdir().unwrap();
    let mut bash = Command::new("bash");
    let script = format!("{STUB_SCRIPT}eval \"$1\"");
    let output = bash
        .args(["--norc", "-c", &script, "bash", line])
        .env_remove("BASH_ENV")
        .current_dir(&directory)
        .output()
        .unwrap();
    let files = fs::read_dir(&directory)
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap());
    String::from_utf8(output.stdout).unwrap().lines().map(str::to_owned).chain(files).collect()
}

#[test]
fn the_stubs_detect_an_unlisted_command_an_unsafe_option_and_a_written_file() {
    assert_eq!(
        collect_violations("ok $(bad) > f; git log $OPTION"),
        ["bad", "git log --output=m", "f"]
    );
    assert_eq!(collect_violations("ok & bad >/dev/null &"), ["bad"]);
}

#[test]
fn an_allowed_line_runs_only_allowed_commands_and_writes_no_file() {
    let policy = create_policy(json!({ "bashAllow": ["ok", "git log"] }));
    let (proptest_config, allowed_count) = (create_proptest_config(8), Cell::new(0));
    let line_count = proptest_config.cases;
    let check_line = |line: String| {
        if matches!(
            prepare_request(&policy, "id", create_command_call(&line)).0.decision,
            PolicyDecision::Allowed(_)
        ) {
            allowed_count.set(allowed_count.get() + 1);
            prop_assert_eq!(collect_violations(&line), Vec::<String>::new());
        }
        Ok(())
    };
    TestRunner::new(proptest_config).run(&generate_line(), check_line).unwrap();
    assert!(
        allowed_count.get() * 3 >= line_count,
        "only {} of {line_count} lines were allowed",
        allowed_count.get()
    );
}
