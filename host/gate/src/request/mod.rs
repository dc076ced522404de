//! Builds the request that a reviewer sees for a call.

mod fields;
mod preview;
mod reevaluation;

use crate::config::{CountdownSpec, Mount, WhenUnavailable};
use crate::policy::{EvaluationContext, Policy, PolicyDecision, PolicyEvaluation};
use crate::{arguments::Arguments, plan, rules, validated_call::ValidatedCall};
use hitl_protocol::{
    Action, Buttons, Command, Feedback, ModifyMode, Request, RequestBody, RequestId, TimeoutAction,
};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

pub use fields::{ComputeError, ComputedValues};

/// A request, with the data that is needed to settle it. The JSON names are part of the store format.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PendingRequest {
    pub request: Request,
    pub countdown: Option<CountdownSpec>,
    pub when_unavailable: WhenUnavailable,
    /// The original arguments, kept only if an edited call can run.
    pub(crate) arguments: Option<Box<RawValue>>,
    /// The shell and working directory of a command, so that an edited command can be evaluated.
    pub(crate) command: Option<Command>,
    /// The action without file contents. It is never stored, since a mount may hide it.
    #[serde(skip)]
    stripped_action: Option<Action>,
    /// [`Policy::restrictions_digest`] at the time when the call was evaluated.
    #[serde(rename = "restrictions")]
    pub restrictions_digest: String,
}

impl PendingRequest {
    pub fn new(
        id: RequestId,
        validated_call: ValidatedCall,
        evaluation: &PolicyEvaluation,
        policy: &Policy,
        context: &EvaluationContext,
        computed_values: &ComputedValues,
    ) -> Self {
        let default_mount = Mount::default();
        let mount = context.mount.as_deref().unwrap_or(&default_mount);
        // If the check for its action is disabled, a mounted tool shows only the fields of its mount.
        let shows_preview = context.mount.is_none() || policy.is_check_enabled(&validated_call);
        let can_add_allow_rule = matches!(
            evaluation.decision,
            PolicyDecision::Mount | PolicyDecision::Check | PolicyDecision::NoRule
        );
        let suggested_rules = match can_add_allow_rule && evaluation.protected_path.is_none() {
            true => rules::suggest_rules(&validated_call, &evaluation.covered_commands),
            false => Vec::new(),
        };

        let can_approve_on_timeout = can_add_allow_rule
            && evaluation.protected_path.is_none()
            && !validated_call.requires_manual_approval();
        let ValidatedCall { mut call, line } = validated_call;
        let action = call.action.take();
        let stripped_action = action.as_ref().map(reevaluation::strip_contents);
        let arguments = Arguments::parse(&call.arguments);
        let runs_edits = call.can_edit && arguments.iter_names().next().is_some();
        let builder = fields::FieldBuilder {
            call: &call,
            arguments: &arguments,
            mount,
            computed_values,
            runs_edits,
        };
        let hidden_params = builder.list_hidden_arguments();
        let mut request = Request {
            id,
            session_id: call.session_id.clone(),
            tool_name: call.tool_name.clone(),
            call_id: call.call_id.clone().filter(|id| !id.is_empty()),
            title: mount.title.clone(),
            layout: mount.layout,
            labels: fields::filter_labels(&mount.labels),
            buttons: build_buttons(mount, context.mount.is_none()),
            created_at: context.now,
            modify: if runs_edits { ModifyMode::RunEdited } else { mount.modify.mode.into() },
            hidden_argument_count: hidden_params.len(),
            agent: call.agent.clone(),
            cwd: call.cwd.clone(),
            replaces: call.replaces.clone(),
            suggested_rules,
            ..Request::default()
        };

        let command = match &action {
            Some(Action::Command(command)) => {
                Some(Command { line: String::new(), ..command.clone() })
            }
            _ => None,
        };
        match (action, line) {
            (Some(action), _) if builder.would_reveal_hidden_argument(&action, &hidden_params) => {
                request.fields = builder.build_fields(&[]);
                request.suggested_rules.clear();
                // An edited command could not be evaluated against the rules.
                request.modify = mount.modify.mode.into();
            }
            (Some(Action::Command(command)), Some(line)) => {
                builder.attach_command(
                    &mut request,
                    command,
                    &line,
                    &evaluation.covered_commands,
                    shows_preview,
                );
            }
            (Some(Action::Files(files)), _) if shows_preview => {
                builder.attach_files(&mut request, files)
            }
            (Some(Action::Plan(plan)), _) => {
                request.fields = builder.build_fields(&call.previewed_params);
                plan::attach_plan(&mut request, plan);
            }
            _ => request.fields = builder.build_fields(&[]),
        }

        request.fields.shrink_to_fit();

        let mut countdown = mount.countdown;
        if let Some(CountdownSpec { action: action @ TimeoutAction::Approve, .. }) = &mut countdown
            && !can_approve_on_timeout
        {
            *action = TimeoutAction::Notify;
        }
        let arguments = (request.modify == ModifyMode::RunEdited).then_some(call.arguments);
        Self {
            request,
            countdown,
            when_unavailable: mount.get_when_unavailable(policy.profile),
            arguments,
            command,
            stripped_action,
            restrictions_digest: policy.restrictions_digest.clone(),
        }
    }

    /// Removes `arguments` if the mount hides any of them, so that the request can be stored.
    pub fn remove_hidden_arguments(&mut self) {
        if self.request.hidden_argument_count > 0 && self.arguments.take().is_some() {
            self.request.modify = ModifyMode::ReviseRequest;
        }
    }

    /// Returns the approximate memory usage.
    pub fn estimate_bytes(&self) -> usize {
        const OVERHEAD_BYTES: usize = 512;
        let field_sizes = self.request.fields.iter().map(|field| {
            let diff_texts = field.diff.iter().flat_map(|diff| [&diff.old_text, &diff.new_text]);
            let rejected_texts = field.file.iter().flat_map(|file| &file.rejected_text);
            let renames = field.file.iter().flat_map(|file| &file.rename);
            let diff_texts = diff_texts.chain(renames.flat_map(|rename| &rename.overwritten_text));
            let texts = [&field.value, &field.full_value, &field.description].into_iter().flatten();
            let texts =
                texts.chain(diff_texts).chain(rejected_texts).chain([&field.param, &field.title]);
            OVERHEAD_BYTES + texts.map(String::len).sum::<usize>()
        });
        let body_bytes = match &self.request.body {
            RequestBody::Plan(plan) => {
                plan.earlier_versions.iter().map(|version| version.text.len()).sum()
            }
            RequestBody::Call | RequestBody::Command(_) | RequestBody::Edit => 0,
        };
        let action_bytes = self.stripped_action.as_ref().map_or(0, reevaluation::count_bytes);
        let argument_bytes = self.arguments.as_ref().map_or(0, |arguments| arguments.get().len());
        OVERHEAD_BYTES + field_sizes.sum::<usize>() + body_bytes + action_bytes + argument_bytes
    }
}

fn build_buttons(mount: &Mount, is_default_mount: bool) -> Buttons {
    let get_label = |text: &Option<String>| text.clone().filter(|text| !text.is_empty());
    Buttons {
        approve: get_label(&mount.buttons.approve),
        modify: get_label(&mount.buttons.modify),
        reject: get_label(&mount.buttons.reject),
        feedback: Feedback {
            enabled: is_default_mount || mount.has_reason_box(),
            prompt: get_label(&mount.reject.feedback_prompt),
            required: mount.reject.require_feedback,
        },
    }
}
