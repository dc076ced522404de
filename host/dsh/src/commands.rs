//! Implements the slash commands that turn the edit and command checks on and off.

use crate::bridge::{SlashCommand, SlashCommandResult};
use hitl_api::Host;
use hitl_protocol::{Failure, Switch};

pub fn run_slash_command(host: &Host, command: SlashCommand) -> SlashCommandResult {
    let SlashCommand { name, switch, argument } = command;
    let feature_name = match switch {
        Switch::EditEnabled => "Edit approval",
        Switch::BashEnabled => "Command approval",
        Switch::PlanEnabled => "Plan review",
    };
    let result: Result<bool, Failure> = match argument.trim() {
        "on" => host.set_switch(switch, true).map(|()| true),
        "off" => host.set_switch(switch, false).map(|()| false),
        "status" => host.get_policy().map(|policy| *{ policy.switches }.get_mut(switch)),
        _ => return SlashCommandResult::Error(format!("Usage: /{name} on|off|status")),
    };
    match result {
        Ok(is_enabled) => {
            let state = if is_enabled { "on" } else { "off" };
            SlashCommandResult::Success(format!("{feature_name} is {state}."))
        }
        Err(failure) => {
            SlashCommandResult::Error(format!("{feature_name} is unchanged: {failure}."))
        }
    }
}
