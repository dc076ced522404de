//! Reviews a plan with DSH's own question, which blocks the turn, when no reviewer is connected.

use super::PlanReviewJob;
use crate::bridge::{
    JsRequest, PlanStatus, PlanToolResult, Question, QuestionAnswer, QuestionIntent,
    QuestionOption, QuestionResponse,
};
use crate::error::{JobError, PlanToolError};
use hitl_gate::message::plan::{get_prompt_labels, render_inline_approval};
use hitl_protocol::Plan;

const QUESTION_ID: &str = "plan-review";

impl PlanReviewJob<'_> {
    pub(super) async fn review_with_question(
        &self,
        plan: Plan,
    ) -> Result<PlanToolResult, JobError> {
        let labels = get_prompt_labels(self.get_language());
        let question = Question {
            id: QUESTION_ID,
            header: labels.header,
            question: labels.question,
            detail: &plan.text,
            options: [labels.approve, labels.keep].map(|label| QuestionOption { label }),
            intent: QuestionIntent { kind: QUESTION_ID, approve: labels.approve },
        };
        let response = self.channel.send_request(JsRequest::AskQuestion, question).await?;
        require_approval(response, labels.approve)?;
        if !self.build_subject().is_current(&plan).await {
            return Err(PlanToolError::StaleApproval.into());
        }
        self.channel.send_request(JsRequest::LeavePlanMode, ()).await?;
        let text = render_inline_approval(&plan.path, self.get_language());
        Ok(PlanToolResult { delivered: false, decision: PlanStatus::Approved, text })
    }
}

/// Returns an error unless the user selected only `approve_label`, and typed no text.
fn require_approval(response: QuestionResponse, approve_label: &str) -> Result<(), PlanToolError> {
    let mut answers = match response {
        QuestionResponse::Answers(answers) => answers,
        QuestionResponse::NoService => return Err(PlanToolError::NoQuestionService),
        QuestionResponse::Dismissed => return Err(PlanToolError::Dismissed),
    };
    answers.retain(|answer| answer.id == QUESTION_ID);
    if let [QuestionAnswer { selected, custom: None, .. }] = &answers[..]
        && *selected == [approve_label]
    {
        return Ok(());
    }
    let feedback = answers.iter().find_map(|answer| answer.custom.as_deref()).unwrap_or_default();
    Err(match feedback.trim() {
        "" => PlanToolError::RevisionRequested,
        feedback => PlanToolError::RevisionRequestedWithFeedback { feedback: feedback.into() },
    })
}
