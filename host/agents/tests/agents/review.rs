//! Tests the preview, submit and recheck loop with a scripted host.

use crate::support::{CWD, MemoryReader, get_adapter, poll_once};
use hitl_agents::plan::{PlanFileError, parse_plan};
use hitl_agents::review::{CallSubject, PlanSubject, Submitter};
use hitl_agents::{FileSnapshot, Intent};
use hitl_gate::{Approval, Refusal, Verdict, message::render_verdict};
use hitl_protocol::{Action, Call, RefusalCode, RequestId, WireVerdict};
use serde_json::{Value, json, value::to_raw_value};
use std::{cell::RefCell, collections::VecDeque};

#[derive(Debug, thiserror::Error)]
enum SubmitError {
    #[error("the connection closed")]
    Disconnected,
    #[error(transparent)]
    Plan(#[from] PlanFileError),
}

/// The host's response to one submission.
enum Response {
    Approve,
    /// Writes this text to the file `f` while the request is pending, and then approves it.
    WriteAndApprove(&'static str),
    /// Writes this text to the file `f`, and then allows the call by a rule.
    WriteAndAllowByRule(&'static str),
    Reject,
    TimeOut,
    Disconnect,
}

struct MockSubmitter<'a> {
    reader: &'a MemoryReader,
    responses: VecDeque<Response>,
    /// The number of submissions after which a deny rule covers the call.
    denied_after_count: Option<usize>,
    submitted_calls: Vec<Call>,
    voided_ids: RefCell<Vec<RequestId>>,
}

impl<'a> MockSubmitter<'a> {
    fn new(reader: &'a MemoryReader, responses: impl Into<VecDeque<Response>>) -> Self {
        Self {
            reader,
            responses: responses.into(),
            denied_after_count: None,
            submitted_calls: Vec::new(),
            voided_ids: RefCell::default(),
        }
    }
}

impl Submitter for MockSubmitter<'_> {
    type Error = SubmitError;

    async fn screen_paths(&mut self, _: bool) -> Result<Option<Verdict>, SubmitError> {
        let is_denied = self.denied_after_count == Some(self.submitted_calls.len());
        Ok(is_denied.then(|| create_verdict("denial", "rule", Some("HITL_DENIED"))))
    }

    async fn submit_call(
        &mut self,
        call: Call,
        _: Option<&Approval>,
    ) -> Result<Verdict, SubmitError> {
        self.submitted_calls.push(call);
        let id = self.submitted_calls.len().to_string();
        let response = self.responses.pop_front().unwrap();
        if let Response::WriteAndApprove(text) | Response::WriteAndAllowByRule(text) = response {
            self.reader.write_file("f", text);
        }
        Ok(match response {
            Response::Approve | Response::WriteAndApprove(_) => create_verdict(&id, "user", None),
            Response::WriteAndAllowByRule(_) => create_verdict(&id, "rule", None),
            Response::Reject => create_verdict(&id, "user", Some("HITL_REJECTED")),
            Response::TimeOut => create_verdict(&id, "timeout", Some("HITL_TIMEOUT")),
            Response::Disconnect => return Err(SubmitError::Disconnected),
        })
    }

    fn report_void(&self, id: &RequestId, _: &Refusal) {
        self.voided_ids.borrow_mut().push(id.clone());
    }
}

fn create_verdict(id: &str, outcome: &str, code: Option<&str>) -> Verdict {
    let json = json!({ "id": id, "run": code.is_none(), "outcome": outcome, "code": code });
    serde_json::from_str::<WireVerdict>(&json.to_string()).unwrap().into()
}

/// Reviews Gemini CLI's replacement of `a` with `b` in the file at `path`.
fn review_edit(
    submitter: &mut MockSubmitter,
    path: &str,
    refuses_on_preview_error: bool,
) -> Verdict {
    let arguments = json!({ "file_path": path, "old_string": "a", "new_string": "b" });
    let adapter = get_adapter("gemini");
    let Ok(Intent::Edit(edit)) = adapter("replace", &arguments, Some(CWD)) else {
        panic!("`replace` must be parsed as an edit");
    };
    let call = Call {
        tool_name: "replace".into(),
        arguments: to_raw_value(&arguments).unwrap(),
        cwd: Some(CWD.into()),
        ..Call::default()
    };
    let subject = CallSubject {
        reader: submitter.reader,
        call: &call,
        edit: Some(&*edit),
        adapter: Some(adapter),
        refuses_on_preview_error,
    };
    poll_once(subject.review(submitter)).unwrap()
}

fn review_plan(submitter: &mut MockSubmitter) -> Result<Verdict, SubmitError> {
    let call = Call { tool_name: "plan".into(), ..Call::default() };
    let parse = async |snapshot: &FileSnapshot| parse_plan("f", snapshot);
    let subject = PlanSubject { reader: submitter.reader, call: &call, path: "f", parse };
    poll_once(subject.review(submitter))
}

#[test]
fn each_verdict_sequence_ends_with_the_expected_result() {
    use Response::*;
    const MATCHING_TEXT: &str = "a\nc\n";
    // Each case has the responses, the final refusal code, and the ids of the voided approvals.
    let cases: [(Vec<Response>, Option<RefusalCode>, &[&str]); 7] = [
        (vec![Approve], None, &[]),
        (vec![WriteAndAllowByRule(MATCHING_TEXT)], None, &[]),
        (vec![WriteAndApprove(MATCHING_TEXT), Approve], None, &[]),
        (vec![WriteAndApprove(MATCHING_TEXT), Reject], Some(RefusalCode::Rejected), &[]),
        (vec![WriteAndApprove(MATCHING_TEXT), TimeOut], Some(RefusalCode::Timeout), &["1"]),
        (vec![WriteAndApprove(MATCHING_TEXT), Disconnect], Some(RefusalCode::WouldFail), &["1"]),
        (
            vec![WriteAndApprove(MATCHING_TEXT), WriteAndApprove("c\n")],
            Some(RefusalCode::WouldFail),
            &["2"],
        ),
    ];
    for (index, (responses, expected_code, expected_ids)) in cases.into_iter().enumerate() {
        let reader = MemoryReader::default().with_file("f", "a\n");
        let mut submitter = MockSubmitter::new(&reader, responses);
        let verdict = review_edit(&mut submitter, "/project/f", true);
        assert_eq!(verdict.get_refusal_code(), expected_code, "case {index}");
        assert!(submitter.responses.is_empty(), "case {index}");
        let voided_ids = submitter.voided_ids.take();
        assert!(voided_ids.iter().map(RequestId::as_str).eq(expected_ids.to_vec()), "case {index}");
    }
}

#[test]
fn a_resubmission_previews_the_new_text_and_names_the_stale_request() {
    let reader = MemoryReader::default().with_file("f", "a\n");
    let responses = [Response::WriteAndApprove("a\nc\n"), Response::Approve];
    let mut submitter = MockSubmitter::new(&reader, responses);
    review_edit(&mut submitter, "/project/f", true);
    let call = &submitter.submitted_calls[1];
    assert_eq!(call.replaces, Some("1".into()));
    assert_eq!(call.get_file_changes()[0].after.as_deref(), Some("b\nc\n"));
}

#[test]
fn a_denied_path_is_never_opened() {
    let reader = MemoryReader::default().with_file("f", "a\n");
    let mut submitter = MockSubmitter::new(&reader, []);
    submitter.denied_after_count = Some(0);
    let verdict = review_edit(&mut submitter, "/project/f", true);
    assert_eq!(verdict.get_refusal_code(), Some(RefusalCode::Denied));
    assert_eq!(reader.open_count.get(), 0);
}

#[test]
fn a_denial_precedes_the_preview_error_of_a_resubmission() {
    let reader = MemoryReader::default().with_file("f", "a\n");
    let mut submitter = MockSubmitter::new(&reader, [Response::WriteAndApprove("c\n")]);
    submitter.denied_after_count = Some(1);
    let verdict = review_edit(&mut submitter, "/project/f", true);
    assert_eq!(verdict.get_refusal_code(), Some(RefusalCode::Denied));
    assert_eq!(submitter.voided_ids.take(), ["1".into()]);
}

#[test]
fn a_preview_error_either_refuses_the_call_or_omits_its_action() {
    let reader = MemoryReader::default();
    let mut submitter = MockSubmitter::new(&reader, [Response::Approve]);
    let verdict = review_edit(&mut submitter, "/project/f", true);
    assert!(render_verdict(&verdict).unwrap().contains("/project/f does not exist"));
    assert!(review_edit(&mut submitter, "/project/f", false).is_allowed());
    assert!(matches!(submitter.submitted_calls[..], [Call { action: None, .. }]));
}

#[test]
fn an_approval_pins_a_relative_path() {
    let reader = MemoryReader::default().with_file("f", "a\n");
    let verdict = review_edit(&mut MockSubmitter::new(&reader, [Response::Approve]), "f", true);
    let arguments = verdict.into_result().unwrap().arguments.unwrap();
    assert_eq!(serde_json::from_str::<Value>(arguments.get()).unwrap()["file_path"], "/project/f");
}

#[test]
fn a_missing_plan_is_an_error_in_the_first_round() {
    let reader = MemoryReader::default();
    let result = review_plan(&mut MockSubmitter::new(&reader, []));
    assert!(matches!(result, Err(SubmitError::Plan(_))));
}

#[test]
fn a_changed_plan_is_resubmitted_and_an_emptied_plan_voids_the_approval() {
    let reader = MemoryReader::default().with_file("f", "# One");
    let responses = [Response::WriteAndApprove("# Two"), Response::WriteAndApprove("")];
    let mut submitter = MockSubmitter::new(&reader, responses);
    let message = render_verdict(&review_plan(&mut submitter).unwrap()).unwrap();
    assert!(message.contains("approval is void") && message.contains("is empty"), "{message}");
    let call = &submitter.submitted_calls[1];
    assert!(matches!(&call.action, Some(Action::Plan(plan)) if plan.text == "# Two"));
    assert_eq!(call.replaces, Some("1".into()));
    assert_eq!(submitter.voided_ids.take(), ["2".into()]);
}
