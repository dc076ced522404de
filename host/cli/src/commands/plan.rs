//! `hitl plan`: submits a Markdown file for review.

use super::ask::print_result;
use crate::gate_client::{ClientError, GateClient};
use crate::{file_system::resolve_working_directory, state_dir::StateDir};
use anyhow::Result;
use hitl_gate::Verdict;
use hitl_protocol::{Call, SessionId};
use std::process::ExitCode;

/// Submit a Markdown plan for review, wait, and print the verdict as JSON
///
/// Exits with 0 if the plan is approved, 1 if it is not, and 2 on an error. The verdict's message
/// contains the reviewer's comments. If you submit the revised file, the review shows what changed.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hitl plan docs/plans/retry.md")]
pub struct Args {
    /// The session whose earlier plans this one revises [default: one session for each file]
    #[arg(long, value_name = "ID")]
    session: Option<SessionId>,
    /// The Markdown file, in UTF-8
    file: String,
}

pub fn review_plan_file(args: &Args, state_dir: &StateDir) -> Result<ExitCode> {
    print_result(request_verdict(args, state_dir))
}

fn request_verdict(args: &Args, state_dir: &StateDir) -> Result<Verdict, ClientError> {
    let call = Call {
        session_id: args.session.clone().unwrap_or_default(),
        agent: Some("hitl plan".into()),
        cwd: Some(resolve_working_directory(None)?),
        ..Call::default()
    };
    GateClient::from_environment(state_dir)?.review_plan(call, &args.file)
}
