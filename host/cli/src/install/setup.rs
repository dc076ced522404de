//! `hitl setup`: prints the changes that install or remove the hook, and then applies them.

use super::hook_command::{HookCommand, check_platform};
use super::hook_entries::{install_hook, list_hitl_hooks, remove_hooks};
use super::settings_change::SettingsChange;
use crate::environment::{URL_VARIABLE, get_variable};
use crate::hook::{LOCAL_HOST, TimeoutArgs, build_agent_parser};
use crate::json_settings::{JsonSettings, read_optional_file};
use crate::{clock::get_epoch_time, local_machine::LocalMachine};
use crate::{state_dir::StateDir, terminal::print_text};
use anyhow::{Context, Result, ensure};
use hitl_agents::install::{AgentDescriptor, AgentIntegration, InstalledHook, Machine};
use hitl_gate::rules::list_read_only_commands;
use hitl_protocol::{Rule, RuleAction, ToolPatterns};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Install the hook that submits an agent's tool calls for review
///
/// Shows the change to the agent's settings, and asks before applying it. It is safe to run again.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  hitl setup claude\n  hitl setup codex --yes --read-only-rules\n  \
                        hitl setup gemini --remove"
)]
pub struct Args {
    /// The agent whose settings to change
    #[arg(value_parser = build_agent_parser())]
    agent: &'static dyn AgentIntegration,
    /// Change the settings without asking
    #[arg(long, short)]
    yes: bool,
    /// Remove the hook
    #[arg(long, conflicts_with_all = ["read_only_rules", "no_second_prompt", "timeout"])]
    remove: bool,
    /// Save rules that allow read-only commands, such as ls and git log, without asking
    #[arg(long)]
    read_only_rules: bool,
    /// Gemini CLI: disable its own confirmation prompt. In a directory where the hook is disabled, calls then run unreviewed
    #[arg(long)]
    no_second_prompt: bool,
    #[command(flatten)]
    timeout_args: TimeoutArgs,
}

#[derive(Debug, thiserror::Error)]
enum SetupError {
    #[error("{path} runs hitl inside `{command}`; remove hitl from that command")]
    EmbeddedHook { path: PathBuf, command: String },
    #[error("{agent} does not prompt again, so --no-second-prompt does not apply")]
    NoSecondPrompt { agent: &'static str },
    #[error("the path {path} is not valid UTF-8")]
    NonUtf8Path { path: PathBuf },
}

pub fn run_setup(args: &Args, state_dir: &StateDir) -> Result<ExitCode> {
    check_platform()?;
    let descriptor = args.agent.get_descriptor();
    let mut changes = compute_changes(args, state_dir).context("nothing was changed")?;
    changes.retain(|change| change.old_text != change.new_text);
    changes.iter().try_for_each(SettingsChange::print_diff)?;
    if !changes.is_empty() && !args.yes && !prompt_for_confirmation("Make this change?")? {
        print_text("Nothing was changed.")?;
        return Ok(ExitCode::FAILURE);
    }
    for change in &changes {
        change.apply().with_context(|| format!("cannot change {}", change.path.display()))?;
    }
    let title = descriptor.title;
    print_text(match (args.remove, changes.is_empty()) {
        (true, true) => format!("{title} has no hitl hook."),
        (true, false) => {
            format!("The hook is removed from {title}. Saved rules remain: see `hitl rules`.")
        }
        (false, true) => format!("The hook is already installed in {title}."),
        (false, false) => format!("The hook is installed in {title}."),
    })?;
    if !args.remove {
        offer_read_only_rules(args, descriptor, state_dir)?;
        print_text(format!(
            "\n{}\nKeep `hitl serve` running, and check the installation with `hitl doctor`.",
            descriptor.setup_notice
        ))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Returns the changes in an order that keeps the hook or the agent's own prompt enabled throughout.
fn compute_changes(args: &Args, state_dir: &StateDir) -> Result<Vec<SettingsChange>> {
    let (descriptor, machine) = (args.agent.get_descriptor(), LocalMachine::new()?);
    let path = args.agent.resolve_settings_file(&machine);
    let settings = JsonSettings::read(&path, descriptor.allows_comments)?;
    for hook in InstalledHook::list_from_settings(&settings.to_value()) {
        let command = hook.get_command();
        ensure!(
            !HookCommand::is_embedded_in(command),
            SetupError::EmbeddedHook { path, command: command.into() }
        );
    }
    let build_policy_change = |relative_path, content: Option<&str>| -> Result<SettingsChange> {
        let path = args.agent.resolve_config_directory(&machine).join(relative_path);
        let (old_text, new_text) = (read_optional_file(&path)?, content.map(str::to_owned));
        Ok(SettingsChange { path, old_text, new_text })
    };
    let policy_file = descriptor.second_prompt_policy.as_ref();
    let mut changes = Vec::new();
    let new_text = if args.remove {
        changes.extend(policy_file.map(|file| build_policy_change(file.path, None)).transpose()?);
        let hitl_hooks = list_hitl_hooks(&settings);
        remove_hooks(&settings, &hitl_hooks, descriptor.trusts_by_position);
        match hitl_hooks.is_empty() {
            true => settings.original_text.clone(),
            false => Some(settings.to_text(true)),
        }
    } else {
        let handler = build_hook_command(args, state_dir, &settings)?.build_handler()?;
        for event in descriptor.events {
            install_hook(&settings, event, &handler).with_context(|| path.display().to_string())?;
        }
        Some(settings.to_text(descriptor.allows_bom))
    };
    let old_text = settings.original_text;
    changes.push(SettingsChange { path: machine.resolve_path(&path), old_text, new_text });
    if args.no_second_prompt {
        let file = policy_file.ok_or(SetupError::NoSecondPrompt { agent: descriptor.title })?;
        changes.push(build_policy_change(file.path, Some(file.content))?);
    }
    Ok(changes)
}

/// Returns the command to install. An installed hook provides the default timeout and host.
fn build_hook_command(
    args: &Args,
    state_dir: &StateDir,
    settings: &JsonSettings,
) -> Result<HookCommand> {
    let to_string = |path: &Path| {
        let text = path.to_str().map(str::to_owned);
        text.ok_or_else(|| SetupError::NonUtf8Path { path: path.into() })
    };
    let (installed_timeout, installed_host) = list_hitl_hooks(settings)
        .iter()
        .find_map(|hook| HookCommand::parse(hook.get_command()))
        .map_or_default(|command| (Some(command.timeout_seconds), command.host));
    let timeout_args = TimeoutArgs { timeout: args.timeout_args.timeout.or(installed_timeout) };
    Ok(HookCommand {
        program: to_string(&std::env::current_exe()?)?,
        agent: args.agent,
        timeout_seconds: timeout_args.get_seconds(),
        host: get_variable(URL_VARIABLE).or(installed_host).or(Some(LOCAL_HOST.into())),
        state_dir: Some(to_string(state_dir.path())?),
    })
}

fn offer_read_only_rules(
    args: &Args,
    descriptor: &AgentDescriptor,
    state_dir: &StateDir,
) -> Result<()> {
    let saved_rules = state_dir.open_existing_store()?.list_rules(get_epoch_time())?;
    let build_rule = |command: &str| Rule {
        tool: Some(ToolPatterns::One(descriptor.shell_tool.into())),
        command: Some(command.into()),
        ..RuleAction::Allow.into()
    };
    let has_no_rule =
        |command: &&str| saved_rules.iter().all(|entry| entry.rule != build_rule(command));
    let commands: Vec<_> = list_read_only_commands().filter(has_no_rule).collect();
    if commands.is_empty() {
        return Ok(());
    }
    print_text(
        "\nAgents often run read-only commands. Rules can allow these commands without a review,\n\
         unless they write a file or run another program. The agent's own checks still apply.",
    )?;
    commands.chunks(8).try_for_each(|row| print_text(format!("  {}", row.join(", "))))?;
    if !args.read_only_rules && (args.yes || !prompt_for_confirmation("Save these rules?")?) {
        return Ok(print_text("No rules were saved. To save them, add --read-only-rules.")?);
    }
    state_dir.open_store()?.run_transaction(|store| {
        let save_rule = |command: &&str| store.save_rule(&build_rule(command), None).map(drop);
        commands.iter().try_for_each(save_rule)
    })?;
    Ok(print_text("The rules are saved: see `hitl rules`.")?)
}

/// Returns true if the user enters `y` or `yes`, and false for any other input or end of file.
fn prompt_for_confirmation(prompt: &str) -> io::Result<bool> {
    write!(io::stdout(), "{prompt} [y/N] ")?;
    io::stdout().flush()?;
    let mut input = String::new();
    io::stdin().read_line(&mut input)?;
    Ok(["y", "yes"].contains(&input.trim().to_lowercase().as_str()))
}
