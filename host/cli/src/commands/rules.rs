//! `hitl rules`: lists and changes rules directly in the store, from which a running host reloads them.

use crate::config_file::{self, ConfigFileError};
use crate::terminal::{self, escape_line, format_local_time, format_variant, parse_variant};
use crate::{clock::get_epoch_time, file_system::resolve_working_directory, state_dir::StateDir};
use anyhow::{Context, Result, ensure};
use hitl_api::Settings;
use hitl_gate::Profile;
use hitl_protocol::{EpochMillis, ListedRule, Rule, RuleAction, RuleId, SessionId, ToolPatterns};
use std::io::{self, Write};
use std::path::PathBuf;

/// List, add and revoke the rules that allow, deny or require a review of calls
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  hitl rules\n  hitl rules add allow --command 'git log' --project .\n  \
                        hitl rules add deny --path '**/.env'\n  hitl rules revoke 3"
)]
pub struct Args {
    #[command(subcommand)]
    subcommand: Option<RulesSubcommand>,
    /// Print each rule as one line of JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    config_arg: ConfigArg,
}

#[derive(clap::Args)]
pub struct ConfigArg {
    /// The TOML configuration file [default: the one that `hitl serve` last used]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl ConfigArg {
    pub fn load_settings(
        &self,
        state_dir: &StateDir,
        profile: Profile,
    ) -> Result<Settings, ConfigFileError> {
        let path = self.config.clone().or_else(|| state_dir.read_host_record()?.config_path);
        config_file::load_settings(path.as_deref(), state_dir, profile)
    }
}

#[derive(clap::Subcommand)]
enum RulesSubcommand {
    /// Show the active rules, and when each was last used
    List,
    /// Save a rule, which applies when all of its conditions are met
    Add(AddArgs),
    /// Remove saved rules
    Revoke {
        /// The ids of the rules, as `hitl rules` shows them
        #[arg(required = true)]
        ids: Vec<u64>,
    },
}

#[derive(clap::Args)]
struct AddArgs {
    /// allow, ask or deny
    #[arg(value_parser = parse_variant::<RuleAction>)]
    action: RuleAction,
    /// A tool name, in which * matches any characters; repeat the option for several tools
    #[arg(long)]
    tool: Vec<String>,
    /// Match commands that start with these words
    #[arg(long)]
    command: Option<String>,
    /// Match --command only if no further words follow
    #[arg(long)]
    exact: bool,
    /// A glob that is matched against resolved paths
    #[arg(long, value_name = "GLOB")]
    path: Option<String>,
    /// Apply only inside this directory
    #[arg(long, value_name = "DIRECTORY")]
    project: Option<String>,
    /// Apply only in this session
    #[arg(long, value_name = "ID")]
    session: Option<SessionId>,
    /// Expire after this duration, such as 30m, 8h or 7d
    #[arg(long = "for", value_name = "TIME")]
    lifetime: Option<jiff::Span>,
}

#[derive(Debug, thiserror::Error)]
enum AddRuleError {
    #[error("--for must be a positive duration, but it is {lifetime:#}")]
    NonPositiveLifetime { lifetime: jiff::Span },
}

pub fn run_subcommand(args: Args, state_dir: &StateDir) -> Result<()> {
    let mut settings = args.config_arg.load_settings(state_dir, Profile::Standalone)?;
    match args.subcommand.unwrap_or(RulesSubcommand::List) {
        RulesSubcommand::List => {
            let mut store = state_dir.open_existing_store()?;
            let rules = settings.list_rules(&mut store, get_epoch_time())?;
            if rules.is_empty() && !args.json {
                terminal::print_notice("there are no rules; see `hitl rules add --help`");
            }
            Ok(rules.iter().try_for_each(|rule| print_rule(rule, args.json))?)
        }
        RulesSubcommand::Add(add_args) => {
            Ok(print_rule(&add_rule(add_args, &mut settings, state_dir)?, args.json)?)
        }
        RulesSubcommand::Revoke { ids } => {
            revoke_rules(ids.into_iter().map(RuleId), &mut settings, state_dir)
        }
    }
}

fn add_rule(args: AddArgs, settings: &mut Settings, state_dir: &StateDir) -> Result<ListedRule> {
    let AddArgs { action, tool, command, exact, path, project, session, lifetime } = args;
    let expires_at = lifetime.map(compute_expiry).transpose()?;
    let project = project.map(|path| resolve_working_directory(Some(&path))).transpose()?;
    let tool = match &tool[..] {
        [] => None,
        [pattern] => Some(ToolPatterns::One(pattern.clone())),
        _ => Some(ToolPatterns::Many(tool)),
    };
    let rule = Rule { action, tool, command, exact, path, project, session };
    let mut store = state_dir.open_store()?;
    let id = settings.save_rules(&mut store, &[rule], expires_at)?.pop();
    // The rule is read back, because an equal rule may already exist with a later expiry.
    let saved_rule = store.list_rules(EpochMillis(0))?.into_iter().find(|entry| entry.id == id);
    saved_rule.context("the rule was revoked immediately after it was saved")
}

fn compute_expiry(lifetime: jiff::Span) -> Result<EpochMillis> {
    ensure!(lifetime.is_positive(), AddRuleError::NonPositiveLifetime { lifetime });
    let expiry = jiff::ZonedDateTime::now().checked_add(lifetime)?;
    Ok(EpochMillis(expiry.timestamp().as_millisecond().cast_unsigned()))
}

fn revoke_rules(
    ids: impl Iterator<Item = RuleId>,
    settings: &mut Settings,
    state_dir: &StateDir,
) -> Result<()> {
    let mut store = state_dir.open_existing_store()?;
    // A rule that cannot be listed must still be revocable.
    let saved_rules = store.list_rules(get_epoch_time()).unwrap_or_default();
    for id in ids {
        settings.revoke_rule(&mut store, id)?;
        if let Some(entry) = saved_rules.iter().find(|entry| entry.id == Some(id)) {
            let command = escape_line(&format_add_command(entry)?);
            terminal::print_notice(format_args!("revoked {id}; to undo: {command}"));
        }
    }
    Ok(())
}

/// Returns the command line that saves `rule` again, for its remaining lifetime.
fn format_add_command(ListedRule { rule, expires_at, .. }: &ListedRule) -> Result<String> {
    let lifetime = expires_at.map(|expires_at| {
        format!("{}s", expires_at.saturating_ms_since(get_epoch_time()).div_ceil(1000).max(1))
    });
    let patterns = rule.tool.iter().flat_map(ToolPatterns::as_slice);
    let options = patterns.map(|pattern| ("tool", Some(pattern.as_str()))).chain([
        ("command", rule.command.as_deref()),
        ("path", rule.path.as_deref()),
        ("project", rule.project.as_deref()),
        ("session", rule.session.as_deref()),
        ("for", lifetime.as_deref()),
    ]);
    let mut line = format!("hitl rules add {}", format_variant(&rule.action));
    for (name, value) in options.filter_map(|(name, value)| Some((name, value?))) {
        line += &format!(" --{name}={}", shlex::try_quote(value)?);
    }
    Ok(if rule.exact { line + " --exact" } else { line })
}

fn print_rule(entry: &ListedRule, is_json: bool) -> io::Result<()> {
    if is_json {
        return terminal::print_json(entry);
    }
    let id = entry.id.map_or("config".into(), |id| id.to_string());
    let last_use = entry
        .last_used_at
        .map_or("never used".into(), |time| format!("last used {}", format_local_time(time)));
    let expiry =
        entry.expires_at.map_or_default(|time| format!(", expires {}", format_local_time(time)));
    let description = escape_line(&entry.rule.to_string());
    writeln!(io::stdout(), "{id:>6}  {description}  ({last_use}{expiry})")
}
