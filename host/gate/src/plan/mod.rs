//! The behaviour that only plans have: the size limit, the request layout, versions and settlement.

mod language;
mod versions;

pub use language::SessionLanguages;
pub use versions::VersionCollector;

use crate::review::{PlanReview, PlanSession, Review};
use crate::verdict::{Approval, ApprovalReason, Refusal, RefusalReason, Verdict};
use crate::{config::Config, language::Language, profile::Profile};
use hitl_protocol::{
    CallResult, Comment, Decision, Field, ModifyMode, Plan, PlanInfo, Request, RequestBody,
    measure_front_matter, normalize_markdown,
};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use std::sync::Arc;

const MAX_TITLE_CHARS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PlanError {
    #[error(
        "the plan has {byte_count} bytes, over the limit of {max_bytes} (maxPlanBytes); write a shorter plan"
    )]
    TooLarge { byte_count: usize, max_bytes: usize },
}

/// Fails if the text of `plan` exceeds `maxPlanBytes`.
pub fn check_size(plan: &Plan, config: &Config) -> Result<(), PlanError> {
    let (byte_count, max_bytes) = (plan.text.len(), config.max_plan_bytes.get());
    if byte_count > max_bytes { Err(PlanError::TooLarge { byte_count, max_bytes }) } else { Ok(()) }
}

/// Returns the path and the normalized text that `request` shows, or `None` if it is not a plan.
pub fn extract_plan(request: &Request) -> Option<Plan> {
    let plan = request.body.as_plan()?;
    Some(Plan { path: plan.path.clone(), text: find_plan_text(request, plan)?.into() })
}

fn find_plan_text<'a>(request: &'a Request, plan: &PlanInfo) -> Option<&'a str> {
    request.find_field(&plan.param)?.get_text()
}

/// Makes `request` a plan request. The plan's field precedes the existing ones, which become read-only.
pub(crate) fn attach_plan(request: &mut Request, Plan { path, text }: Plan) {
    let text = normalize_markdown(&text);
    let title = find_title(&text).unwrap_or_else(|| get_file_name(&path).into());
    let title: String = title.chars().take(MAX_TITLE_CHARS).collect();
    let mut param = String::from("plan");
    while request.find_field(&param).is_some() {
        param.push('_');
    }
    request.fields.iter_mut().for_each(|field| field.editable = false);
    let field = Field {
        param: param.clone(),
        title: path.clone(),
        value: Some(text),
        truncated: Some(false),
        ..Field::default()
    };
    request.fields.insert(0, field);
    request.title.get_or_insert_with(|| title.clone());
    request.modify = ModifyMode::ReviseRequest;
    request.buttons.feedback.enabled = true;
    let changed_on_disk = request.replaces.is_some();
    request.body =
        RequestBody::Plan(PlanInfo { param, path, title, changed_on_disk, ..PlanInfo::default() });
}

fn get_file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Returns the text of the first non-empty `#` heading.
fn find_title(text: &str) -> Option<String> {
    const MAX_SEARCHED_BYTES: usize = 16_000;
    // Parsing time is quadratic in the nesting depth, so only the start of `text` is searched.
    let body = &text[measure_front_matter(text)..];
    let body = &body[..body.floor_char_boundary(MAX_SEARCHED_BYTES)];
    let mut title = None::<String>;
    for (event, range) in Parser::new(body).into_offset_iter() {
        match (event, &mut title) {
            (Event::Start(Tag::Heading { .. }), _) if body[range].starts_with('#') => {
                title = Some(String::new());
            }
            (Event::Text(text) | Event::Code(text) | Event::InlineHtml(text), Some(title)) => {
                title.push_str(&text);
            }
            (Event::End(TagEnd::Heading(_)), Some(heading_text)) if heading_text.is_empty() => {
                title = None
            }
            (Event::End(TagEnd::Heading(_)), Some(_)) => break,
            _ => {}
        }
    }
    title
}

/// Returns the verdict and the log result of a decision on `plan`, which is the body of `request`.
pub(crate) fn resolve_decision(
    request: &Request,
    plan: &PlanInfo,
    decision: &Decision,
    language: Language,
    profile: Profile,
) -> (Verdict, CallResult) {
    let review = Arc::new(PlanReview {
        tool_name: request.tool_name.clone(),
        path: plan.path.clone(),
        language,
        profile,
        notes: decision.feedback.iter().chain(&decision.note).cloned().collect(),
        comments: normalize_comments(
            &decision.comments,
            find_plan_text(request, plan).unwrap_or_default(),
        ),
    });
    let id = request.id.clone();
    match PlanSession::from_action(decision.resolve_plan_action()) {
        Some(session) => {
            let reason = ApprovalReason::Reviewer(Review::Plan { session, review });
            (Approval::new(id, reason).into(), CallResult::Approved)
        }
        None => {
            let reason = RefusalReason::PlanRevised(review);
            (Refusal::new(Some(id), &request.tool_name, reason).into(), CallResult::Revised)
        }
    }
}

/// Sorts `comments` by position, and clears each `column` that is not needed to locate the quote.
fn normalize_comments(comments: &[Comment], plan_text: &str) -> Vec<Comment> {
    let lines: Vec<&str> = plan_text.split('\n').collect();
    let mut comments = comments.to_vec();
    comments.sort_by_key(|comment| (comment.detached, comment.line, comment.column));
    for comment in &mut comments {
        let line = lines.get((comment.line as usize).wrapping_sub(1)).unwrap_or(&"");
        comment.column.take_if(|_| line.matches(&comment.quote).count() <= 1);
    }
    comments
}
