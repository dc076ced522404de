//! Matches a tool name against the `tool` pattern of a mount or a rule.

use wildmatch::WildMatchPattern;

pub(crate) fn matches_tool_name(pattern: &str, tool_name: &str) -> bool {
    // Only `*` is special, so the single-character wildcard is NUL, which no pattern contains.
    pattern == tool_name
        || pattern.contains('*') && WildMatchPattern::<'*', '\0'>::new(pattern).matches(tool_name)
}
