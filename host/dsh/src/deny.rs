//! Applies deny rules to DSH's file tools before they read, to search results, and after DSH's prompt.

use crate::bridge::{JsRequest, SearchResult, SessionContext};
use crate::{error::JobError, executor::JsChannel, node_runtime::NodeRuntime};
use crate::{files, intent::parse_intent};
use hitl_agents::{Edit, Intent, read_access::parse_read_access};
use hitl_api::{Host, Platform, Submission, SubmitResult};
use hitl_gate::{
    ComputedValues, EvaluationContext, PolicyDecision, ValidatedCall, Verdict, message,
};
use hitl_protocol::{Action, Call, Failure, FileAccess, Screening};
use serde_json::Value;

/// Returns the refusal of a call to a read-only tool, if a deny rule covers a path that it names.
pub async fn screen_read(
    host: &Host,
    channel: &JsChannel,
    call: &Call,
    arguments: &Value,
) -> Result<Option<Verdict>, Failure> {
    let Some(access) = parse_read_access(&call.tool_name, arguments) else { return Ok(None) };
    let screening = create_screening(channel, call, FileAccess::Read, access.paths).await;
    Ok(host.screen_paths(&screening)?.denial)
}

/// Returns the refusal of an edit, if a deny rule covers one of its files. It reads none of them.
pub async fn screen_edit(
    host: &Host,
    channel: &JsChannel,
    call: &Call,
    edit: &dyn Edit,
) -> Result<Option<Verdict>, Failure> {
    let paths = edit.list_paths().into_iter().map(Into::into).collect();
    let screening = create_screening(channel, call, FileAccess::Write, paths).await;
    Ok(host.screen_paths(&screening)?.denial)
}

/// Returns a screening of `paths`, both as given and with their symbolic links resolved.
async fn create_screening(
    channel: &JsChannel,
    call: &Call,
    access: FileAccess,
    mut paths: Vec<String>,
) -> Screening {
    for path in paths.clone() {
        paths.extend(files::resolve_path(channel, &path, call.cwd.as_deref()).await);
    }
    Screening::new(call, access, paths)
}

/// Returns those of the result's `paths` that a deny rule covers.
///
/// DSH's `grep` runs ripgrep, whose choice of files cannot be predicted. Its matches are dropped
/// silently, since a refusal would reveal that the pattern occurs in a denied file.
pub async fn find_denied_paths(
    host: &Host,
    SearchResult { call_json, paths }: SearchResult,
    channel: &JsChannel,
) -> Result<Vec<String>, JobError> {
    let policy = host.get_policy()?;
    let (call, _) = parse_call(&call_json, channel).await?;
    let mut denied_paths = Vec::new();
    for path in paths {
        let screening =
            create_screening(channel, &call, FileAccess::Search, vec![path.clone()]).await;
        let evaluation = policy.screen_paths(&screening, NodeRuntime.get_epoch_time())?;
        if evaluation.denial.is_some() {
            denied_paths.push(path);
        } else if !evaluation.has_path_rules {
            break;
        }
    }
    Ok(denied_paths)
}

/// Returns the reason to refuse a call that DSH's own prompt has allowed, if it matches a deny rule
/// that was saved while the prompt was open.
pub async fn recheck_rules(
    host: &Host,
    call_json: String,
    channel: &JsChannel,
) -> Result<Option<String>, JobError> {
    let policy = host.get_policy()?;
    let (mut call, context) = parse_call(&call_json, channel).await?;
    if !policy.has_restriction_for(&call.tool_name) {
        return Ok(None);
    }
    let arguments = ValidatedCall::parse_arguments(&call)?;
    let denial = match parse_intent(&call.tool_name, &arguments, &context, host.config()) {
        Ok(Intent::Edit(edit)) => screen_edit(host, channel, &call, &*edit).await?,
        Ok(Intent::Command(command)) => {
            call.action = Some(Action::Command(command));
            None
        }
        _ => screen_read(host, channel, &call, &arguments).await?,
    };
    if let Some(Verdict::Deny(refusal)) = denial {
        return Ok(Some(message::render_refusal(&refusal)));
    }
    let call = ValidatedCall::new(call)?;
    let now = NodeRuntime.get_epoch_time();
    let evaluation = policy.evaluate_call(&call, &EvaluationContext { now, ..Default::default() });
    if !matches!(evaluation.decision, PolicyDecision::Denied(_)) {
        return Ok(None);
    }
    // Submitting the call logs the denial.
    let computed = ComputedValues::new();
    let submission =
        Submission { call, mount: None, computed, skip_checks: true, can_fall_back: false };
    match host.submit_call(submission) {
        SubmitResult::Settled(Verdict::Deny(refusal)) => {
            Ok(Some(message::render_refusal(&refusal)))
        }
        _ => Err(JobError::RulesChanged),
    }
}

/// Parses a call, and sets its `cwd` from the session.
async fn parse_call(json: &str, channel: &JsChannel) -> Result<(Call, SessionContext), JobError> {
    let context = channel.send_request(JsRequest::GetSessionContext, ()).await?;
    let call = ValidatedCall::parse_unvalidated(json.as_bytes())?;
    Ok((Call { cwd: context.cwd.clone(), ..call }, context))
}
