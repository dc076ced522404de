//! `hitl ask`: reads one call from stdin, and prints its verdict.

use crate::gate_client::{ClientError, GateClient};
use crate::{state_dir::StateDir, stdin, terminal};
use anyhow::Result;
use hitl_gate::{ValidatedCall, Verdict};
use hitl_protocol::{Call, Failure, Outcome, ResponseEnvelope};
use std::process::ExitCode;

/// Read one call as JSON on stdin, wait for its review, and print the verdict as JSON
///
/// Exits with 0 if the call may run, 1 if it is refused, and 2 on an error.
#[derive(clap::Args)]
#[command(after_help = r#"Example:
  echo '{"sessionId": "s1", "toolName": "bash", "arguments": {"command": "ls"}}' | hitl ask"#)]
pub struct Args {}

pub fn review_stdin_call(state_dir: &StateDir) -> Result<ExitCode> {
    print_result(read_call().and_then(|call| {
        GateClient::from_environment(state_dir)?.review_call(call, hitl_agents::dsh::parse_intent)
    }))
}

pub fn read_call() -> Result<Call, ClientError> {
    let json = stdin::read_input().map_err(|cause| ClientError::UnreadableStdin { cause })?;
    Ok(ValidatedCall::parse_unvalidated(&json)?)
}

/// Prints a verdict or an error in its wire format, and returns the corresponding exit code.
pub fn print_result(result: Result<Verdict, ClientError>) -> Result<ExitCode> {
    match result {
        Ok(verdict) => {
            let wire_verdict = verdict.to_wire();
            terminal::print_json(&ResponseEnvelope { ok: true, body: &wire_verdict })?;
            if verdict.get_outcome() == Outcome::Host
                && let Some(message) = wire_verdict.message
            {
                terminal::print_notice(message);
            }
            Ok(ExitCode::from(u8::from(!verdict.is_allowed())))
        }
        Err(error) => {
            let failure = Failure::new(error.get_code(), &error);
            terminal::print_json(&ResponseEnvelope { ok: false, body: failure })?;
            Err(error.into())
        }
    }
}
