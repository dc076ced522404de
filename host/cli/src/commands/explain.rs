//! `hitl explain`: prints how the policy evaluates a call, without submitting it.

use super::{ask::read_call, rules::ConfigArg, run};
use crate::gate_client::{ClientError, ParsedToolCall};
use crate::terminal::{escape_line, format_variant};
use crate::{clock::get_epoch_time, state_dir::StateDir};
use anyhow::Result;
use hitl_gate::{
    ComputedValues, EvaluationContext, MountRegistry, PendingRequest, PolicyDecision, Profile,
    ValidatedCall,
};
use hitl_protocol::{Call, CommandReport, RequestId, SessionId};
use std::io::{self, Write};

/// Explain why a call would be allowed, need a review, or be refused
///
/// One argument is a shell command line, and several are a program and its arguments.
/// With none, it reads a call as JSON on stdin, as `hitl ask` does.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hitl explain 'git log -3 && rm -r build'")]
pub struct Args {
    /// The session id of the command [default: the same as for `hitl run`]
    #[arg(long)]
    session: Option<SessionId>,
    /// The tool that runs the command [default: run, or bash with --dsh]
    #[arg(long)]
    tool: Option<String>,
    /// Evaluate the call as the DSH plugin does: a call that matches no rule or `protect` entry is delegated to DSH's own checks
    #[arg(long)]
    dsh: bool,
    #[command(flatten)]
    config_arg: ConfigArg,
    /// The command to evaluate
    #[arg(trailing_var_arg = true, value_name = "COMMAND")]
    words: Vec<String>,
}

pub fn explain_call(args: &Args, state_dir: &StateDir) -> Result<()> {
    let call = build_call(args)?;
    let profile = if args.dsh { Profile::Dsh } else { Profile::Standalone };
    let mut settings = args.config_arg.load_settings(state_dir, profile)?;
    let now = get_epoch_time();
    let policy = settings.get_policy(&mut state_dir.open_existing_store()?, now)?;
    let parsed_call = ParsedToolCall::parse(call, hitl_agents::dsh::parse_intent);
    if let Ok(parsed_call) = &parsed_call
        && let Some(screening) = parsed_call.build_screening()
        && let Some(denial) = policy.screen_paths(&screening, now)?.denial
    {
        return Ok(print_line(format!("The call {}", PolicyDecision::Denied(denial.rule)))?);
    }
    let call = match parsed_call.and_then(|parsed_call| parsed_call.build_preview()) {
        Err(ClientError::Preview(cause)) => {
            return Ok(print_line(format!("The call is refused, since it would fail: {cause}"))?);
        }
        result => ValidatedCall::new(result?)?,
    };

    let mount =
        MountRegistry::from_config(&policy.config).find_mount_by_name(&call.call().tool_name);
    let context = EvaluationContext { mount, skip_checks: false, now };
    let evaluation = policy.evaluate_call(&call, &context);
    print_line(format!("The call {}", evaluation.decision))?;
    if let PolicyDecision::Allowed(_) | PolicyDecision::Denied(_) | PolicyDecision::Unmatched =
        evaluation.decision
    {
        return Ok(());
    }

    if let Some(path) = &evaluation.protected_path {
        print_line(format!(
            "  {path} may be protected: no rule allows a call that may write to it"
        ))?;
    }
    let has_complex_syntax = call.has_complex_syntax();
    // The request is never submitted, so its id is not used.
    let (id, computed_values) = (RequestId::from("explain"), ComputedValues::new());
    let request =
        PendingRequest::new(id, call, &evaluation, &policy, &context, &computed_values).request;
    if let Some(report) = request.body.as_command() {
        print_command_report(report)?;
    }
    if has_complex_syntax {
        print_line(
            "  it has a substitution, an assignment or a compound command, which no command rule allows",
        )?;
    }
    for rule in &request.suggested_rules {
        print_line(format!("  this rule would allow it: {rule}"))?;
    }
    Ok(())
}

fn build_call(args: &Args) -> Result<Call> {
    let mut call = match &args.words[..] {
        [] => read_call()?,
        [line] => run::build_call(line.clone(), args.session.clone())?,
        words => run::build_call(run::quote_words(words)?, args.session.clone())?,
    };
    if let Some(tool_name) = &args.tool {
        call.tool_name = tool_name.clone();
    } else if args.dsh && !args.words.is_empty() {
        call.tool_name = "bash".into();
    }
    Ok(call)
}

fn print_command_report(report: &CommandReport) -> io::Result<()> {
    for command in &report.commands {
        let status = if command.covered { "allowed" } else { "no rule" };
        print_line(format!("  {status}  {}", command.text))?;
    }
    for path in &report.writes {
        print_line(format!("  it writes to {path}, which no command rule allows"))?;
    }
    if let Some(reason) = &report.unparsed {
        print_line(format!("  it could not be parsed ({})", format_variant(reason)))?;
    }
    Ok(())
}

fn print_line(line: impl AsRef<str>) -> io::Result<()> {
    writeln!(io::stdout(), "{}", escape_line(line.as_ref()))
}
