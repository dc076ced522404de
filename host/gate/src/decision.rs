//! Normalizes a reviewer's decision, and validates it against its request and the deny rules.

use crate::arguments::Arguments;
use crate::json::{self, JsonError};
use crate::policy::{EvaluationContext, Policy, PolicyDecision};
use crate::request::PendingRequest;
use crate::validated_call::{CallError, ValidatedCall};
use hitl_protocol::{
    Action, Call, Command, Decision, DecisionKind, EpochMillis, ErrorCode, Failure, FieldEdit,
    ModifyMode, Request,
};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::value::RawValue;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema, thiserror::Error)]
#[serde(tag = "kind", rename_all_fields = "camelCase")]
pub enum DecisionError {
    #[error("a modify decision needs a field or a file, but `fields` and `files` are empty")]
    #[serde(rename = "decisionMissingEdits")]
    MissingEdits,
    #[error("{param:?} is not an editable field of this request")]
    #[serde(rename = "decisionFieldNotEditable")]
    FieldNotEditable { param: String },
    #[error("{param:?} occurs twice in `fields`")]
    #[serde(rename = "decisionDuplicateField")]
    DuplicateField { param: String },
    #[error("{path:?} is not a previewed file of this request")]
    #[serde(rename = "decisionFileNotPreviewed")]
    FileNotPreviewed { path: String },
    #[error("{path:?} occurs twice in `files`")]
    #[serde(rename = "decisionDuplicateFile")]
    DuplicateFile { path: String },
    #[error("{source_path:?} is renamed to {destination_path:?}; name only one of them in `files`")]
    #[serde(rename = "decisionBothRenamePaths")]
    BothRenamePaths { source_path: String, destination_path: String },
    #[error(
        "an empty {destination_path:?} would leave no copy of {source_path:?}; drop the rename instead"
    )]
    #[serde(rename = "decisionEmptyRenameDestination")]
    EmptyRenameDestination { source_path: String, destination_path: String },
    #[error("{param} must stay valid JSON: {error}")]
    #[serde(rename = "decisionInvalidFieldJson")]
    InvalidFieldJson { param: String, error: JsonError },
    #[error("the edited arguments are not valid: {error}")]
    #[serde(rename = "decisionInvalidArguments")]
    InvalidArguments { error: JsonError },
    #[error("the edited call is not valid: {error}")]
    #[serde(rename = "decisionInvalidCall")]
    InvalidCall { error: CallError },
    #[error("the edited call matches a deny rule: {rule}")]
    #[serde(rename = "decisionDeniedByRule")]
    DeniedByRule { rule: String },
}

impl From<DecisionError> for Failure {
    fn from(error: DecisionError) -> Self {
        Self::localizable(ErrorCode::BadPayload, &error)
    }
}

/// Trims the text of `decision`, and removes the properties that its `kind` does not use. Fails if
/// the result would be invalid for every request.
pub fn normalize_decision(mut decision: Decision) -> Result<Decision, DecisionError> {
    let trim_text =
        |text: Option<String>| Some(text?.trim().to_owned()).filter(|text| !text.is_empty());
    decision.feedback =
        trim_text(decision.feedback).filter(|_| decision.kind == DecisionKind::Reject);
    decision.note = trim_text(decision.note);
    decision.fields.retain(|edit| decision.kind == DecisionKind::Modify && !edit.param.is_empty());
    decision.files.retain(|_| decision.kind != DecisionKind::Reject);
    if !decision.files.is_empty() {
        // An `approve` with `files` approves those contents, so the original call must not run.
        decision.kind = DecisionKind::Modify;
    } else if decision.kind == DecisionKind::Modify && decision.fields.is_empty() {
        return Err(DecisionError::MissingEdits);
    }
    Ok(decision)
}

/// Fails unless each edit in `decision` names a distinct editable field or previewed file.
pub(crate) fn validate_edits(request: &Request, decision: &Decision) -> Result<(), DecisionError> {
    for (index, FieldEdit { param, .. }) in decision.fields.iter().enumerate() {
        if !request.find_field(param).is_some_and(|field| field.editable) {
            return Err(DecisionError::FieldNotEditable { param: param.clone() });
        }
        if decision.fields[..index].iter().any(|earlier_edit| earlier_edit.param == *param) {
            return Err(DecisionError::DuplicateField { param: param.clone() });
        }
    }
    for (index, file) in decision.files.iter().enumerate() {
        let Some(diff) = request.find_file_preview(&file.path) else {
            return Err(DecisionError::FileNotPreviewed { path: file.path.clone() });
        };
        if decision.files[..index].iter().any(|earlier_file| earlier_file.path == file.path) {
            return Err(DecisionError::DuplicateFile { path: file.path.clone() });
        }
        let Some(source_path) = request.find_rename_source(&file.path) else { continue };
        if decision.files.iter().any(|other_file| other_file.path == source_path) {
            return Err(DecisionError::BothRenamePaths {
                source_path: source_path.into(),
                destination_path: file.path.clone(),
            });
        }
        if file.text.is_empty() && !diff.old_text.is_empty() && !diff.new_text.is_empty() {
            return Err(DecisionError::EmptyRenameDestination {
                source_path: source_path.into(),
                destination_path: file.path.clone(),
            });
        }
    }
    Ok(())
}

/// Returns the arguments with `edits` applied, or `None` if no edited arguments will run. Fails if
/// a deny rule matches the edited call.
pub(crate) fn build_edited_arguments(
    pending_request: &PendingRequest,
    edits: &[FieldEdit],
    policy: &Policy,
    now: EpochMillis,
) -> Result<Option<Box<RawValue>>, DecisionError> {
    let request = &pending_request.request;
    let runs_edits = request.modify == ModifyMode::RunEdited && !edits.is_empty();
    let Some(original_arguments) = pending_request.arguments.as_ref().filter(|_| runs_edits) else {
        return Ok(None);
    };
    let arguments = apply_edits(Arguments::parse(original_arguments), edits)?;
    let command = pending_request.command.clone().zip(request.body.as_command()).and_then(
        |(command, report)| {
            Some(Command {
                line: Arguments::parse(&arguments).get_string(&report.param)?,
                ..command
            })
        },
    );
    let edited_call = ValidatedCall::new(Call {
        session_id: request.session_id.clone(),
        tool_name: request.tool_name.clone(),
        cwd: request.cwd.clone(),
        action: command.map(Action::Command),
        arguments,
        ..Call::default()
    })
    .map_err(|error| DecisionError::InvalidCall { error })?;
    let context = EvaluationContext { now, ..EvaluationContext::default() };
    match policy.evaluate_call(&edited_call, &context).decision {
        PolicyDecision::Denied(rule) => Err(DecisionError::DeniedByRule { rule: rule.to_string() }),
        _ => Ok(Some(edited_call.call.arguments)),
    }
}

fn apply_edits(arguments: Arguments, edits: &[FieldEdit]) -> Result<Box<RawValue>, DecisionError> {
    let encode_edit = |FieldEdit { param, text }: &FieldEdit| {
        (arguments.encode_edit(param, text)).map_err(|error| DecisionError::InvalidFieldJson {
            param: param.clone(),
            error: error.into(),
        })
    };
    let values = edits.iter().map(encode_edit).collect::<Result<Vec<_>, _>>()?;
    let replacements =
        edits.iter().zip(&values).map(|(edit, value)| (edit.param.clone(), &**value));
    let edited_arguments = arguments.replace_values(replacements);
    json::check_unambiguous(edited_arguments.get())
        .map_err(|error| DecisionError::InvalidArguments { error })?;
    Ok(edited_arguments)
}
