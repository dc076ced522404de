//! Suggests the narrowest rules that would allow a call.

use super::{commands::get_program_name, paths::normalize_path, safe_options::find_safe_prefix};
use crate::{
    arguments::Arguments,
    shell::{Expansion, SimpleCommand},
    validated_call::ValidatedCall,
};
use hitl_protocol::{Action, Rule, RuleAction, ToolPatterns};

/// Without a script argument, these programs execute their standard input.
const INTERPRETERS: &[&str] = &[
    "bash", "bun", "dash", "deno", "fish", "irb", "ksh", "lua", "node", "perl", "php", "pwsh",
    "python", "ruby", "sh", "xargs", "zsh",
];
/// A tool with one of these arguments can run arbitrary code, so a rule for the whole tool is too broad.
const CODE_ARGUMENTS: &[&str] = &["cmd", "code", "command", "script"];

/// Returns the rules to add, or none if no rule would allow the call. `covered_commands` marks the
/// commands in the line that a rule already allows.
pub(crate) fn suggest_rules(
    validated_call: &ValidatedCall,
    covered_commands: &[bool],
) -> Vec<Rule> {
    let create_allow_rule = || Rule::from(RuleAction::Allow);
    let call = &validated_call.call;
    let rules: Option<Vec<Rule>> = match (&call.action, &validated_call.line) {
        (_, Some(line)) if line.is_plain() => {
            let uncovered_commands =
                line.commands.iter().zip(covered_commands).filter(|(_, is_covered)| !**is_covered);
            uncovered_commands.map(|(command, _)| suggest_command_rule(command)).collect()
        }
        (Some(Action::Files(files)), _) => files
            .iter()
            .map(|file| {
                let path = globset::escape(&normalize_path(&file.resolved_path));
                file.no_preview.is_none().then(|| Rule { path: Some(path), ..create_allow_rule() })
            })
            .collect(),
        (None, _) => {
            let arguments = Arguments::parse(&call.arguments);
            let is_too_broad = call.tool_name.contains('*')
                || CODE_ARGUMENTS.iter().any(|name| arguments.contains(name));
            (!is_too_broad).then(|| {
                vec![Rule {
                    tool: Some(ToolPatterns::One(call.tool_name.clone())),
                    ..create_allow_rule()
                }]
            })
        }
        _ => None,
    };
    rules.into_iter().flatten().fold(Vec::new(), |mut distinct_rules, rule| {
        if !distinct_rules.contains(&rule) {
            distinct_rules.push(rule);
        }
        distinct_rules
    })
}

fn suggest_command_rule(command: &SimpleCommand) -> Option<Rule> {
    if let Some(prefix) = find_safe_prefix(&command.words) {
        return Some(Rule { command: Some(prefix.into()), ..RuleAction::Allow.into() });
    }
    // A word with a variable or a substitution may expand differently on each run.
    let has_dynamic_word = command.words.iter().any(|word| word.expansion == Expansion::Unknown);
    (!executes_stdin(command) && !has_dynamic_word).then(|| Rule {
        command: Some(command.format_source()),
        exact: true,
        ..RuleAction::Allow.into()
    })
}

pub(crate) fn executes_stdin(command: &SimpleCommand) -> bool {
    let Some((name, arguments)) = command.words.split_first() else { return false };
    let program = get_program_name(&name.value)
        .trim_end_matches(|character: char| character.is_ascii_digit() || character == '.');
    let is_info_option = |option: &str| ["-V", "--version", "--help"].contains(&option);
    INTERPRETERS.contains(&program)
        && arguments.iter().all(|word| word.value.starts_with('-') && !is_info_option(&word.value))
}
