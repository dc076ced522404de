//! Submits a hook event to the gate, and converts the verdict to the agent's response format.

use super::approval_cache::{CacheEntry, CachedApproval};
use super::{args::LOCAL_HOST, shell_startup::is_shell_silent};
use crate::gate_client::{ClientError, GateClient, HostClient, LatestRequest, Screener};
use crate::{file_system::resolve_path, local_machine::LocalMachine, state_dir::StateDir};
use anyhow::Result;
use hitl_agents::Intent;
use hitl_agents::hook::{AllowResponse, HookEvent, HookInput, ToolCallEvent};
use hitl_agents::install::{AgentIntegration, Machine};
use hitl_agents::read_access::{is_read_tool, parse_read_access};
use hitl_gate::{ApprovalReason, Refusal, Verdict, VoidReason};
use hitl_gate::{message::render_approval, rules::has_read_only_command};
use hitl_protocol::Call;
use serde_json::Value;
use std::path::Path;

pub enum HookResponse {
    /// The call may proceed. The value, if any, is printed on stdout.
    Proceed(Option<Value>),
    Refuse(Refusal),
}

pub struct EventHandler<'a> {
    pub agent: &'static dyn AgentIntegration,
    pub input: HookInput<'a>,
    pub state_dir: StateDir,
    /// The value of `--host`.
    pub host: Option<String>,
    pub shell: String,
    pub latest_request: LatestRequest,
}

impl EventHandler<'_> {
    pub fn handle_event(&self, event: HookEvent) -> Result<HookResponse> {
        let event = match LocalMachine::new() {
            Ok(machine) => self.agent.reclassify_event(&self.input, event, &machine),
            // The working directory has been deleted, so the agent's own prompt decides.
            Err(_) if matches!(event, HookEvent::Prompt(_)) => HookEvent::PassThrough(None),
            Err(_) => event,
        };
        Ok(match event {
            HookEvent::Ungated => {
                self.screen_read()?.map_or(HookResponse::Proceed(None), HookResponse::Refuse)
            }
            HookEvent::PassThrough(arguments) => {
                self.build_allow_response(AllowResponse { arguments, ..AllowResponse::default() })
            }
            HookEvent::Refuse(cause) => {
                let tool_name = self.input.parse_call().map_or_default(|call| call.tool_name);
                HookResponse::Refuse(Refusal::new_would_fail(&tool_name, cause))
            }
            HookEvent::Call(event) => self.review_call(event)?,
            HookEvent::Plan { call, path } => self.review_plan(call, &path)?,
            HookEvent::Prompt(call) | HookEvent::Finished(call) => {
                let CachedApproval { is_approved, note, .. } =
                    CacheEntry::new(&self.state_dir, &call)?.take().unwrap_or_default();
                self.build_allow_response(AllowResponse { is_approved, arguments: None, note })
            }
        })
    }

    /// Returns the refusal of a read-only tool if a deny rule matches. No other rule applies to it.
    fn screen_read(&self) -> Result<Option<Refusal>> {
        let descriptor = self.agent.get_descriptor();
        // Gemini CLI also runs the hook after a call.
        let is_before_call = self.input.get_event_name() == descriptor.events[0];
        let call = self.input.parse_call().ok();
        let Some(call) = call.filter(|call| is_before_call && is_read_tool(&call.tool_name)) else {
            return Ok(None);
        };
        let arguments = serde_json::from_str(call.arguments.get())?;
        let Some(access) = parse_read_access(&call.tool_name, &arguments) else { return Ok(None) };
        let host_client = self.find_host()?;
        let call = Call { agent: Some(descriptor.title.into()), ..call };
        Ok(Screener::new(host_client.as_ref(), &self.state_dir).screen_read(call, &access)?)
    }

    fn review_call(&self, event: ToolCallEvent) -> Result<HookResponse> {
        let ToolCallEvent { mut call, parent_call_id, drafts_directory, .. } = event;
        let adapter = event.adapter.unwrap_or(self.agent.get_adapter());
        let cache_entry = CacheEntry::new(&self.state_dir, &call)?;
        let is_parent_approved = parent_call_id.is_some()
            && cache_entry.read().is_some_and(|approval| approval.call_id == parent_call_id);
        let arguments = serde_json::from_str(call.arguments.get())?;
        let intent = adapter(&call.tool_name, &arguments, call.cwd.as_deref()).ok();
        if is_parent_approved || self.is_draft_edit(&call, intent.as_ref(), drafts_directory) {
            return Ok(HookResponse::Proceed(None));
        }
        // The cached approval of an earlier, identical call must not apply to this one.
        cache_entry.take();
        let client = self.create_gate_client()?;
        let approval = match client.review_call(call.clone(), adapter)? {
            Verdict::Allow(approval) => approval,
            Verdict::Deny(refusal) => return Ok(HookResponse::Refuse(refusal)),
        };
        if (approval.arguments.is_some() || approval.has_message()) && !self.is_output_deliverable()
        {
            let refusal =
                client.void_approval(&approval, &call.tool_name, VoidReason::Undeliverable);
            return Ok(HookResponse::Refuse(refusal));
        }
        let (is_approved, should_cache) = match approval.reason {
            ApprovalReason::Reviewer(_) => (true, true),
            // A rule for a read-only command does not restrict its paths, so the agent checks them.
            ApprovalReason::Rule => {
                let is_approved = !event.is_escalation
                    && !matches!(&intent, Some(Intent::Command(command)) if has_read_only_command(command));
                (is_approved, is_approved && event.always_prompts)
            }
            ApprovalReason::Timeout => (false, false),
        };
        let note = render_approval(&approval);
        let arguments =
            approval.arguments.as_ref().map(|json| serde_json::from_str(json.get())).transpose()?;
        if should_cache {
            call.arguments = approval.arguments.unwrap_or(call.arguments);
            let cache_entry = CacheEntry::new(&self.state_dir, &call)?;
            let call_id = call.call_id;
            cache_entry.write(&CachedApproval { is_approved, note: note.clone(), call_id });
        }
        Ok(self.build_allow_response(AllowResponse { is_approved, arguments, note }))
    }

    fn review_plan(&self, call: Call, path: &str) -> Result<HookResponse> {
        let (client, tool_name) = (self.create_gate_client()?, call.tool_name.clone());
        Ok(match client.review_plan(call, path)? {
            Verdict::Allow(approval)
                if approval.has_reviewer_input() && !self.is_output_deliverable() =>
            {
                let reason = VoidReason::Undeliverable;
                HookResponse::Refuse(client.void_approval(&approval, &tool_name, reason))
            }
            Verdict::Allow(approval) => self.build_allow_response(AllowResponse {
                is_approved: matches!(approval.reason, ApprovalReason::Reviewer(_)),
                arguments: None,
                note: render_approval(&approval),
            }),
            Verdict::Deny(refusal) => HookResponse::Refuse(refusal),
        })
    }

    /// Returns false if the agent would discard the hook's output, including any edit or note.
    fn is_output_deliverable(&self) -> bool {
        is_shell_silent(&self.shell, self.agent.get_descriptor().noop_hook_command)
    }

    /// Returns whether `intent` writes only Markdown files directly inside `drafts_directory`.
    fn is_draft_edit(
        &self,
        call: &Call,
        intent: Option<&Intent>,
        drafts_directory: Option<&str>,
    ) -> bool {
        let (Some(Intent::Edit(edit)), Some(directory)) = (intent, drafts_directory) else {
            return false;
        };
        let Ok(machine) = LocalMachine::new() else { return false };
        let config_directory = self.agent.resolve_config_directory(&machine);
        let directory = machine.resolve_path(&config_directory).join(directory);
        edit.list_paths().iter().all(|path| {
            let path = resolve_path(path, call.cwd.as_deref().unwrap_or_default());
            path.ends_with(".md") && Path::new(&path).parent() == Some(&directory)
        })
    }

    fn find_host(&self) -> Result<Option<HostClient>, ClientError> {
        match self.host.as_deref() {
            None => HostClient::from_environment(&self.state_dir),
            Some(LOCAL_HOST) => HostClient::from_url_or_state_dir(None, &self.state_dir),
            url => HostClient::from_url_or_state_dir(url, &self.state_dir),
        }
    }

    /// Returns a client that prints no notice, because the agent reads stderr as the response.
    fn create_gate_client(&self) -> Result<GateClient, ClientError> {
        let client = GateClient::new(self.find_host()?, &self.state_dir);
        Ok(client.with_latest_request(self.latest_request.clone()))
    }

    fn build_allow_response(&self, response: AllowResponse) -> HookResponse {
        HookResponse::Proceed(self.agent.build_allow_output(&self.input, response))
    }
}
