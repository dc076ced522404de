//! Parses the command line of the `hitl` binary, and runs the subcommand.

mod clock;
mod commands;
mod config_file;
mod environment;
mod file_system;
mod gate_client;
mod hook;
mod install;
mod json_settings;
mod local_machine;
mod mcp;
mod process;
mod serve;
mod sqlite;
mod state_dir;
mod stdin;
mod terminal;

use clap::{CommandFactory, Parser, Subcommand};
use commands::{ask, completions, demo, explain, log, plan, rules, run, schema};
use environment::{STATE_DIR_VARIABLE, get_path_variable};
use install::{doctor, setup};
use state_dir::StateDir;
use std::io::{self, ErrorKind};
use std::{path::PathBuf, process::ExitCode};

/// Stops an AI agent's tool call, shows you what it would do, and lets you approve, edit or reject it.
#[derive(Parser)]
#[command(
    version,
    after_help = "Example:\n  hitl serve                  in one terminal\n  hitl run -- touch notes.txt in another"
)]
struct Cli {
    /// The directory for the database and tokens of `hitl serve`, which the other commands also read [default: HITL_STATE_DIR, or else hitl in your user state directory]
    #[arg(long, global = true, value_name = "DIRECTORY", display_order = 100)]
    state_dir: Option<PathBuf>,
    #[command(subcommand)]
    command: CliCommand,
}

#[derive(Subcommand)]
enum CliCommand {
    Serve(serve::Args),
    Demo(demo::Args),
    Ask(ask::Args),
    Run(run::Args),
    Plan(plan::Args),
    Setup(setup::Args),
    Doctor(doctor::Args),
    Hook(hook::Args),
    Mcp(mcp::Args),
    Log(log::Args),
    Rules(rules::Args),
    Explain(explain::Args),
    Schema(schema::Args),
    Completions(completions::Args),
}

const ERROR_EXIT_CODE: u8 = 2;

fn main() -> ExitCode {
    let Cli { state_dir, command } = match Cli::try_parse() {
        Ok(cli) => cli,
        // clap exits with 2, which a caller of `hitl run` would take for its command's exit code.
        Err(error) if error.use_stderr() && is_run_subcommand() => {
            let _ = error.print();
            return ExitCode::from(run::ERROR_EXIT_CODE);
        }
        Err(error) => error.exit(),
    };
    let state_path = state_dir.or_else(|| get_path_variable(STATE_DIR_VARIABLE));
    let error_exit_code = match command {
        CliCommand::Run(_) => run::ERROR_EXIT_CODE,
        _ => ERROR_EXIT_CODE,
    };
    dispatch_command(state_path, command).unwrap_or_else(|error| {
        // `BrokenPipe` is expected when stdout is piped to a program such as `head`.
        if error.downcast_ref().map(io::Error::kind) != Some(ErrorKind::BrokenPipe) {
            terminal::print_notice(format_args!("{error:#}"));
        }
        ExitCode::from(error_exit_code)
    })
}

/// Returns whether the subcommand is `run`, even if its arguments are invalid.
fn is_run_subcommand() -> bool {
    let partial_matches = Cli::command().ignore_errors(true).try_get_matches();
    partial_matches.is_ok_and(|matches| matches.subcommand_name() == Some("run"))
}

fn dispatch_command(state_path: Option<PathBuf>, command: CliCommand) -> anyhow::Result<ExitCode> {
    let locate_state_dir = || StateDir::locate(state_path.clone());
    match command {
        CliCommand::Ask(_) => return ask::review_stdin_call(&locate_state_dir()?),
        CliCommand::Run(args) => {
            return run::review_and_execute_command(&args, &locate_state_dir()?);
        }
        CliCommand::Plan(args) => return plan::review_plan_file(&args, &locate_state_dir()?),
        CliCommand::Setup(args) => return setup::run_setup(&args, &locate_state_dir()?),
        CliCommand::Doctor(args) => return doctor::diagnose_agents(&args),
        CliCommand::Hook(args) => return Ok(hook::run_hook(args, locate_state_dir())),
        CliCommand::Mcp(args) => return mcp::run_relay(args, locate_state_dir()?),
        CliCommand::Serve(args) => serve::run_host(&args, &locate_state_dir()?, |_| {})?,
        CliCommand::Demo(args) => demo::run_demo(&args, state_path)?,
        CliCommand::Log(args) => log::print_log(&args, &locate_state_dir()?)?,
        CliCommand::Rules(args) => rules::run_subcommand(args, &locate_state_dir()?)?,
        CliCommand::Explain(args) => explain::explain_call(&args, &locate_state_dir()?)?,
        CliCommand::Schema(args) => schema::print_schema(&args)?,
        CliCommand::Completions(args) => completions::print_completions(&args, Cli::command())?,
    }
    Ok(ExitCode::SUCCESS)
}
