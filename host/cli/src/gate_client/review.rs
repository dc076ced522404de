//! Connects the review loop of `hitl_agents` to the host and to this machine's files.

use super::error::{ClientError, HostUnavailableError};
use super::parsed_call::{ParsedToolCall, poll_blocking_future};
use super::{host_client::HostClient, latest_request::LatestRequest, screener::Screener};
use crate::file_system::{LocalFileReader, resolve_path, resolve_working_directory};
use crate::{state_dir::StateDir, terminal};
use hitl_agents::review::{PlanSubject, Submitter};
use hitl_agents::{Adapter, FileSnapshot, plan::parse_plan};
use hitl_gate::message::render_refusal;
use hitl_gate::{Approval, Refusal, ValidatedCall, Verdict, VoidReason, secrets};
use hitl_protocol::{Action, Call, RefusalCode, RequestId};
use serde_json::{json, value::to_raw_value};
use sha2::{Digest, Sha256};

const MAX_SUMMARY_CHARS: usize = 200;

pub struct GateClient {
    /// `None` if no host is running.
    host_client: Option<HostClient>,
    /// The source of the deny rules if no host is running.
    state_dir: StateDir,
    /// Called when a request becomes pending. If it is `None`, a notice is printed on stderr.
    on_pending: Option<Box<PendingCallback>>,
    latest_request: LatestRequest,
}

type PendingCallback = dyn Fn(&HostClient, &RequestId) + Send + Sync;

impl GateClient {
    pub fn new(host_client: Option<HostClient>, state_dir: &StateDir) -> Self {
        Self {
            host_client,
            state_dir: state_dir.clone(),
            on_pending: None,
            latest_request: LatestRequest::default(),
        }
    }

    pub fn from_environment(state_dir: &StateDir) -> Result<Self, ClientError> {
        Ok(Self::new(HostClient::from_environment(state_dir)?, state_dir))
    }

    /// Replaces the notice about a pending request, for a process whose stderr is not a terminal.
    pub fn with_pending_callback(
        self,
        callback: impl Fn(&HostClient, &RequestId) + Send + Sync + 'static,
    ) -> Self {
        Self { on_pending: Some(Box::new(callback)), ..self }
    }

    /// Records each pending request in `latest_request`, and prints no notice.
    pub fn with_latest_request(self, latest_request: LatestRequest) -> Self {
        Self { latest_request: latest_request.clone(), ..self }
            .with_pending_callback(move |host_client, id| latest_request.set(host_client, id))
    }

    /// Submits `call`, which `adapter` parses, and waits for its verdict. If a previewed file
    /// changes before the approval arrives, the call is submitted again.
    pub fn review_call(&self, call: Call, adapter: Adapter) -> Result<Verdict, ClientError> {
        let tool_name = call.tool_name.clone();
        let parsed_call = match ParsedToolCall::parse(call, adapter) {
            Err(ClientError::Preview(cause)) => {
                return Ok(Refusal::new_would_fail(&tool_name, cause).into());
            }
            result => result?,
        };
        let subject = parsed_call.as_subject();
        let mut submitter =
            CallSubmitter { client: self, parsed_call: &parsed_call, submitted_call: None };
        let verdict = poll_blocking_future(subject.review(&mut submitter))?;
        match (verdict, submitter.submitted_call) {
            // A caller that supplied its own file changes has no `edit`, and writes `files` itself.
            (Verdict::Allow(approval), Some(call))
                if subject.edit.is_some() && !approval.files.is_empty() =>
            {
                let future = subject.build_arguments_for_versions(call, &approval.files);
                Ok(match poll_blocking_future(future) {
                    None => {
                        self.void_approval(&approval, &tool_name, VoidReason::Unwritable).into()
                    }
                    arguments => Approval { arguments, files: Vec::new(), ..approval }.into(),
                })
            }
            (verdict, _) => Ok(verdict),
        }
    }

    /// Submits `call` with the plan at `path`, and waits for its verdict. If the file changes before
    /// the approval arrives, the plan is submitted again. An empty `session_id` or `tool_name` in
    /// `call` is replaced with a default.
    pub fn review_plan(&self, mut call: Call, path: &str) -> Result<Verdict, ClientError> {
        if call.session_id.is_empty() {
            let digest =
                Sha256::digest(resolve_path(path, call.cwd.as_deref().unwrap_or_default()));
            call.session_id = format!("plan-{}", hex::encode(&digest[..5])).into();
        }
        if call.tool_name.is_empty() {
            call.tool_name = "plan".into();
            call.arguments = to_raw_value(&json!({ "path": path }))?;
            call.previewed_params = vec!["path".into()];
        }
        let parse = async |snapshot: &FileSnapshot| parse_plan(path, snapshot);
        let subject = PlanSubject { reader: &LocalFileReader, call: &call, path, parse };
        poll_blocking_future(subject.review(&mut PlanSubmitter { client: self }))
    }

    /// Converts `approval` to a refusal, reports that to the host, and returns the refusal.
    pub fn void_approval(
        &self,
        approval: &Approval,
        tool_name: &str,
        reason: VoidReason,
    ) -> Refusal {
        let refusal = approval.to_refusal(tool_name, reason);
        self.report_void(&approval.id, &render_refusal(&refusal));
        refusal
    }

    /// Reports that the approval `id` was not used, and that the agent received `message` instead.
    pub fn report_void(&self, id: &RequestId, message: &str) {
        if let Some(host_client) = &self.host_client {
            host_client.report_void(id, Some(message));
        }
    }

    fn record_stale_approval(&self, stale_approval: Option<&Approval>) {
        if let Some(approval) = stale_approval {
            self.latest_request.set_stale_approval(approval);
        }
    }

    fn submit_call(&self, call: &Call) -> Result<Verdict, ClientError> {
        let Some(host_client) = &self.host_client else {
            let cause = HostUnavailableError::NotRunning;
            return Ok(Refusal::new_unavailable(None, &call.tool_name, cause).into());
        };
        host_client.submit_call(call, |id| match &self.on_pending {
            Some(callback) => callback(host_client, id),
            None => terminal::print_notice(format_args!(
                "waiting for a decision on {} at {}/",
                summarize_call(call),
                host_client.origin
            )),
        })
    }
}

struct CallSubmitter<'a> {
    client: &'a GateClient,
    parsed_call: &'a ParsedToolCall,
    /// The call of the latest round, with its preview.
    submitted_call: Option<Call>,
}

impl Submitter for CallSubmitter<'_> {
    type Error = ClientError;

    async fn begin_round(&mut self, _: &[FileSnapshot], stale_approval: Option<&Approval>) {
        self.client.record_stale_approval(stale_approval);
    }

    /// Refuses an edit to a denied path before it is read, since a preview error reveals content.
    async fn screen_paths(&mut self, _: bool) -> Result<Option<Verdict>, ClientError> {
        let Some(screening) = self.parsed_call.build_screening() else { return Ok(None) };
        let screener = Screener::new(self.client.host_client.as_ref(), &self.client.state_dir);
        Ok(screener.screen_paths(&screening)?.denial.map(Verdict::Deny))
    }

    async fn submit_call(
        &mut self,
        call: Call,
        _: Option<&Approval>,
    ) -> Result<Verdict, ClientError> {
        self.client.submit_call(self.submitted_call.insert(call))
    }

    fn report_void(&self, id: &RequestId, refusal: &Refusal) {
        self.client.report_void(id, &render_refusal(refusal));
    }
}

struct PlanSubmitter<'a> {
    client: &'a GateClient,
}

impl Submitter for PlanSubmitter<'_> {
    type Error = ClientError;

    async fn begin_round(&mut self, _: &[FileSnapshot], stale_approval: Option<&Approval>) {
        self.client.record_stale_approval(stale_approval);
    }

    async fn screen_paths(&mut self, _: bool) -> Result<Option<Verdict>, ClientError> {
        Ok(None)
    }

    async fn submit_call(
        &mut self,
        mut call: Call,
        _: Option<&Approval>,
    ) -> Result<Verdict, ClientError> {
        ValidatedCall::parse_arguments(&call)?;
        call.cwd = Some(resolve_working_directory(call.cwd.as_deref())?);
        match self.client.submit_call(&call)? {
            Verdict::Deny(refusal) if refusal.get_code() == RefusalCode::WouldFail => {
                Err(ClientError::UnreviewablePlan(refusal.into()))
            }
            verdict => Ok(verdict),
        }
    }

    fn report_void(&self, id: &RequestId, refusal: &Refusal) {
        self.client.report_void(id, &render_refusal(refusal));
    }
}

/// Returns the command, path or tool name of `call` for a terminal, with secrets masked.
fn summarize_call(call: &Call) -> String {
    let subject = match &call.action {
        Some(Action::Command(command)) => command.line.as_str(),
        Some(Action::Files(changes)) => changes.first().map_or("", |change| &change.path),
        Some(Action::Plan(plan)) => &plan.path,
        None => &call.tool_name,
    };
    let summary: String = secrets::mask_text(subject).chars().take(MAX_SUMMARY_CHARS).collect();
    format!("`{}`", terminal::escape_line(summary.trim_end()))
}
