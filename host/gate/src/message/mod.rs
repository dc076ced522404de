//! Renders verdicts as text for the agent.
//!
//! A message is a summary paragraph, followed by one section for each part of the reviewer's input.
//! The gate's and the agent's text is truncated to a limit; the reviewer's text never is.

mod builder;
mod call;
pub mod plan;

pub use crate::language::Language;
pub(crate) use builder::truncate_utf16;

use crate::review::Review;
use crate::verdict::{
    Approval, Refusal, RefusalOrigin, RefusalReason, Verdict, VoidReason, WithdrawnBy,
};
use builder::MessageBuilder;

/// The cause of the refusal of a call that has no session id.
pub const NO_SESSION: &str = "the call has no agent id";
pub const HOST_STOPPED: &str = "the host stopped while the call was waiting";
/// Appended to [`NO_SESSION`], so that `hitl doctor` can report it.
pub const STORE_REPLACED: &str = "the store's files were deleted or replaced while the host ran";

const NOT_RUN: &str = "did not run";

/// Returns `None` for an approval that has no message.
pub fn render_verdict(verdict: &Verdict) -> Option<String> {
    match verdict {
        Verdict::Allow(approval) => render_approval(approval),
        Verdict::Deny(refusal) => Some(render_refusal(refusal)),
    }
}

/// Returns `None` unless [`Approval::has_message`].
pub fn render_approval(approval: &Approval) -> Option<String> {
    render_review(approval.get_review()?)
}

/// Returns the message of an approval that has `review`.
pub(crate) fn render_review(review: &Review) -> Option<String> {
    match review {
        Review::Empty => None,
        Review::Call { edit_status, review } => {
            Some(call::build_approval(*edit_status, review).into_text())
        }
        Review::Plan { session, review } => Some(plan::render_review(Some(*session), review)),
        Review::Rendered { message, .. } => Some(message.clone()),
    }
}

/// Never returns an empty string, because some agents run a call that is refused without a reason.
pub fn render_refusal(refusal: &Refusal) -> String {
    let mut text = match &refusal.origin {
        RefusalOrigin::Local { tool_name, reason } => render_refusal_reason(tool_name, reason),
        RefusalOrigin::Remote { message: Some(message), .. } if !message.trim().is_empty() => {
            message.clone()
        }
        RefusalOrigin::Remote { .. } => "HITL: the call did not run.".into(),
    };
    text.extend(refusal.void_reviews.iter().map(render_reviewer_input));
    text
}

/// Returns the message that follows the error of an approved call that never ran, or `None` if the
/// approval has no reviewer input.
pub fn render_unused_approval(approval: &Approval, tool_name: &str) -> Option<String> {
    let review = approval.get_review().filter(|review| review.has_input())?;
    let summary = MessageBuilder::new(tool_name, "was approved, but did not run", None, "");
    Some(summary.into_text() + &render_reviewer_input(review))
}

/// Returns the sections of an approval's message, each preceded by a blank line.
fn render_reviewer_input(review: &Review) -> String {
    match review {
        Review::Empty => String::new(),
        Review::Call { edit_status, review } => {
            call::build_approval(*edit_status, review).into_sections()
        }
        Review::Plan { review, .. } => plan::render_sections(review, true),
        Review::Rendered { message, .. } => format!(
            "\n\nThe void approval is quoted only for the user's comments. Do not act on it:\n> {}",
            message.replace('\n', "\n> ")
        ),
    }
}

fn render_refusal_reason(tool_name: &str, reason: &RefusalReason) -> String {
    let start_message = |explanation: &str| {
        MessageBuilder::new(tool_name, NOT_RUN, Some(reason.get_code()), explanation)
    };
    let explanation: &str = match reason {
        RefusalReason::Rejected(review) => {
            return call::append_review(start_message("The user refused it."), review).into_text();
        }
        RefusalReason::Revised(review) => {
            let explanation = "The user changed the proposal. Call it again with these changes.";
            return call::append_review(start_message(explanation), review).into_text();
        }
        RefusalReason::PlanRevised(review) => return plan::render_review(None, review),
        RefusalReason::Denied { rule } => &format!(
            "A standing rule of the user's forbids it ({rule}). Do not try to get round the rule."
        ),
        RefusalReason::SearchDenied { rule, path } => &format!(
            "It would read {path}, which a standing rule of the user's forbids ({rule}). Narrow the search with a path or a file pattern that leaves out what the rule covers."
        ),
        RefusalReason::Timeout { seconds, should_notify } => {
            &explain_timeout(*seconds, *should_notify)
        }
        RefusalReason::Withdrawn(WithdrawnBy::Client) => "It was withdrawn unanswered.",
        RefusalReason::Withdrawn(WithdrawnBy::Host) => {
            "It was withdrawn unanswered, because the gate stopped."
        }
        RefusalReason::Unavailable { cause } => {
            &format!("The approval gate fails closed, and nobody could be asked: {cause}.")
        }
        RefusalReason::WouldFail { cause } => {
            &format!("It was sure to fail, so nobody was asked: {cause}.")
        }
        RefusalReason::FileChangedBeforeRun => {
            "A file changed after it was shown, which voids the approval. Read it again before you repeat the call."
        }
        RefusalReason::Void { reason, .. } => match reason {
            VoidReason::Unwritable => {
                "The user changed the proposal, and this call cannot write their version. Call again so that it is written."
            }
            VoidReason::Undeliverable => {
                "It was approved with changes or a note, which would be lost, since the shell that runs the hook prints at start-up. Tell the user to run `hitl doctor`, and call again as they ask."
            }
            VoidReason::Unavailable { cause } => &format!("It was approved, but {cause}."),
            VoidReason::FileChanged { cause } => &explain_stale_approval(cause),
            VoidReason::ResubmitFailed { cause } => {
                &explain_stale_approval(&format!("it cannot be shown again: {cause}"))
            }
            VoidReason::PlanChanged { cause, language } => {
                return plan::render_void_approval(cause, *language);
            }
        },
    };
    start_message(explanation).into_text()
}

fn explain_timeout(seconds: u64, should_notify: bool) -> String {
    let instruction = match should_notify {
        true => "Report this to the user, and do not run it until they say so.",
        false => "The policy for an unanswered call is to reject it.",
    };
    let unit = if seconds == 1 { "second" } else { "seconds" };
    format!("Nobody made a decision within {seconds} {unit}. {instruction}")
}

fn explain_stale_approval(cause: &str) -> String {
    format!(
        "It was approved, but a file changed after it was shown, which voids the approval, and now {cause}. Read the file again before you repeat the call."
    )
}
