//! Adds and removes hitl's hook entries in an agent's settings, preserving all other bytes.

use super::hook_command::HookCommand;
use crate::json_settings::JsonSettings;
use hitl_agents::install::InstalledHook;
use jsonc_parser::cst::{CstArray, CstInputValue, CstObject};
use serde_json::{Value, json};

pub const ALL_TOOLS_MATCHER: &str = ".*";

#[derive(Debug, thiserror::Error)]
pub enum HookEntryError {
    #[error("`hooks` is not an object")]
    HooksNotAnObject,
    #[error("`hooks.{event}` is not an array")]
    EventNotAnArray { event: String },
}

pub fn list_hitl_hooks(settings: &JsonSettings) -> Vec<InstalledHook> {
    let mut hooks = InstalledHook::list_from_settings(&settings.to_value());
    hooks.retain(|hook| HookCommand::parse(hook.get_command()).is_some());
    hooks
}

/// Replaces hitl's group for `event` in place, or appends one, so that no other index changes.
pub fn install_hook(
    settings: &JsonSettings,
    event: &str,
    handler: &Value,
) -> Result<(), HookEntryError> {
    let root = settings.root.object_value_or_set();
    let events = root.object_value_or_create("hooks").ok_or(HookEntryError::HooksNotAnObject)?;
    let groups = events
        .array_value_or_create(event)
        .ok_or_else(|| HookEntryError::EventNotAnArray { event: event.into() })?;
    let expected_group = json!({ "matcher": ALL_TOOLS_MATCHER, "hooks": [handler] });
    let mut hitl_hooks = list_hitl_hooks(settings);
    hitl_hooks.retain(|hook| hook.event == event);
    let is_only_handler = |hook: &InstalledHook| {
        find_group(&groups, hook).is_some_and(|(_, handlers)| handlers.elements().len() == 1)
    };
    let reused_hook =
        hitl_hooks.iter().position(is_only_handler).map(|index| hitl_hooks.remove(index));
    match reused_hook.and_then(|hook| find_group(&groups, &hook)) {
        Some((group, _)) if group.to_serde_value().as_ref() == Some(&expected_group) => {}
        Some((group, _)) => drop(group.replace_with(convert_to_cst(&expected_group))),
        None => drop(groups.append(convert_to_cst(&expected_group))),
    }
    remove_hooks(settings, &hitl_hooks, true);
    Ok(())
}

/// Removes `hooks`, and each container that becomes empty. With `keep_group_indices`, an empty
/// group remains as a placeholder if another group follows it.
pub fn remove_hooks(
    settings: &JsonSettings,
    hooks: &[InstalledHook],
    keep_group_indices: bool,
) -> Option<()> {
    let root = settings.root.object_value()?;
    let events = root.object_value("hooks")?;
    for hook in hooks.iter().rev() {
        let groups = events.array_value(&hook.event)?;
        let (group, handlers) = find_group(&groups, hook)?;
        handlers.elements().into_iter().nth(hook.handler_index)?.remove();
        let is_last_group = hook.group_index + 1 == groups.elements().len();
        if handlers.elements().is_empty() && (is_last_group || !keep_group_indices) {
            group.remove();
        }
        if is_empty_container(&groups) {
            events.get(&hook.event)?.remove();
        }
        if is_empty_container(&events) {
            root.get("hooks")?.remove();
        }
    }
    Some(())
}

/// Returns whether an array or object contains neither a value nor a comment.
fn is_empty_container(container: &impl ToString) -> bool {
    container.to_string().chars().filter(|character| !character.is_whitespace()).count() == 2
}

/// Returns the group that contains `hook`, and that group's array of handlers.
fn find_group(groups: &CstArray, hook: &InstalledHook) -> Option<(CstObject, CstArray)> {
    let group = groups.elements().get(hook.group_index)?.as_object()?;
    group.array_value("hooks").map(|handlers| (group, handlers))
}

fn convert_to_cst(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(boolean) => CstInputValue::Bool(*boolean),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => text.into(),
        Value::Array(items) => CstInputValue::Array(items.iter().map(convert_to_cst).collect()),
        Value::Object(properties) => CstInputValue::Object(
            properties.iter().map(|(key, value)| (key.clone(), convert_to_cst(value))).collect(),
        ),
    }
}
