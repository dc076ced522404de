//! Renders plan reviews for the agent, in English or Chinese.

use crate::review::{PlanReview, PlanSession};
use crate::{language::Language, profile::Profile};
use hitl_protocol::{Comment, CommentKind};
use serde::Serialize;

/// A longer quote keeps only its start and end, because the agent can read the rest in the file.
const MAX_QUOTE_CHARS: usize = 1200;

fn add_prefix(language: Language, text: &str) -> String {
    format!("{} {text}", language.select_text("[Plan review]", "[计划评审]"))
}

/// Escapes and quotes `path`, which the agent chose and which becomes part of a user message.
/// DSH would also parse an unquoted absolute path as a slash command.
fn quote_path(path: &str) -> String {
    format!("`{}`", path.replace(|character: char| character.is_control() || character == '`', "?"))
}

/// Renders a decision on a plan. `session` is `None` unless the plan is approved. For
/// [`PlanSession::New`], the result is the first message of that session.
pub(super) fn render_review(session: Option<PlanSession>, review: &PlanReview) -> String {
    let PlanReview { tool_name, language, profile, .. } = review;
    let path = quote_path(&review.path);
    let summary = match (session, profile) {
        (Some(PlanSession::Current), Profile::Dsh) => language.select_text(
            format!("The user approved the plan in {path}, and plan mode is off. Carry it out now."),
            format!("用户已批准 {path} 中的计划，计划模式已关闭。请立即执行。"),
        ),
        (Some(PlanSession::Current), Profile::Standalone) => language.select_text(
            "The user approved the plan. Carry it out now.".into(),
            "用户已批准该计划。请立即执行。".into(),
        ),
        (Some(PlanSession::New), _) => language.select_text(
            format!("The user approved the plan in {path}. Read that file first, then carry the plan out, without planning or asking for approval again."),
            format!("用户已批准 {path} 中的计划。请先阅读该文件，然后执行计划，无需重新规划或再次请求批准。"),
        ),
        (None, Profile::Dsh) => language.select_text(
            format!("The user wants more planning, so plan mode stays on. Revise {path}, then call {tool_name} again."),
            format!("用户希望继续规划，计划模式保持开启。请修改 {path}，然后再次调用 {tool_name}。"),
        ),
        (None, Profile::Standalone) => language.select_text(
            "The user wants more planning. Do not start yet: revise the plan, then submit it again.".into(),
            "用户希望继续规划。请先不要执行：修改计划后再次提交。".into(),
        ),
    };
    add_prefix(*language, &summary) + &render_sections(review, session.is_some())
}

/// Returns the notes and comments of `review`, each preceded by a blank line.
pub(super) fn render_sections(review: &PlanReview, is_approved: bool) -> String {
    let PlanReview { language, notes, comments, .. } = review;
    let mut text = String::new();
    for note in notes {
        text.extend(["\n\n", language.select_text("Their note:", "总体意见："), "\n", note]);
    }
    if !comments.is_empty() {
        let heading = match is_approved {
            true => language.select_text(
                "Their remarks, which take precedence over the plan's text:",
                "批注（与计划正文不一致时，以批注为准）：",
            ),
            false => language.select_text("Their remarks:", "批注："),
        };
        text.extend(["\n\n", heading]);
    }
    for (number, comment) in (1..).zip(comments) {
        text += &format!("\n\n{number}. {}", render_comment(comment, *language));
    }
    text
}

fn render_comment(comment: &Comment, language: Language) -> String {
    let Comment { line, quote, .. } = comment;
    let mut position = match comment.end_line.filter(|end| end > line) {
        Some(end) => {
            language.select_text(format!("Lines {line}-{end}"), format!("第 {line}-{end} 行"))
        }
        None => language.select_text(format!("Line {line}"), format!("第 {line} 行")),
    };
    if comment.detached {
        position = language
            .select_text(
                "Text from an earlier version (it has changed since)",
                "早先版本中的文字（此后已有改动）",
            )
            .into();
    } else if let Some(column) = comment.column {
        position +=
            &language.select_text(format!(", character {column}"), format!("第 {column} 个字符起"));
    }
    let (action_label, text_label) = match comment.kind {
        CommentKind::Comment => {
            (language.select_text(":", "："), language.select_text("Comment: ", "评论："))
        }
        CommentKind::Strike => (
            language.select_text(", strike out:", "，删去："),
            language.select_text("Reason: ", "理由："),
        ),
        CommentKind::Replace => (
            language.select_text(", replace:", "，替换："),
            language.select_text("With: ", "改为："),
        ),
    };
    let mut text = position + action_label;
    for line in truncate_quote(quote).lines() {
        text += format!("\n> {line}").trim_end();
    }
    if !comment.text.trim().is_empty() {
        // The blank line terminates the block quote when the message is rendered as markdown.
        text += &format!("\n\n{text_label}{}", comment.text.trim_end());
    }
    text
}

fn truncate_quote(quote: &str) -> String {
    let head = quote.char_indices().nth(MAX_QUOTE_CHARS / 2);
    match head.zip(quote.char_indices().nth_back(MAX_QUOTE_CHARS / 2)) {
        Some(((head, _), (tail, _))) if head < tail => {
            format!("{} […] {}", &quote[..head], &quote[tail..])
        }
        _ => quote.into(),
    }
}

/// Returns the result of a tool call that does not wait for the decision.
pub fn get_pending_text(language: Language) -> &'static str {
    language.select_text(
        "The plan awaits the user's review in the panel, and this turn ends here. Their decision arrives as the next message. If they approve, plan mode ends and you carry the plan out. If they keep planning, revise the file and call this tool again. If they approve it for a new session, it is carried out there and you are told nothing.",
        "计划正在面板中等待用户评审，本轮到此结束。用户的决定将作为下一条消息送达：若批准，计划模式结束，由你执行计划；若继续规划，请修改文件并再次调用本工具；若批准在新会话执行，计划将在那里执行，你不会再收到消息。",
    )
}

/// Returns the result of a tool call that waited for the approval.
pub fn render_inline_approval(path: &str, language: Language) -> String {
    let path = quote_path(path);
    language.select_text(
        format!("The user approved the plan, and plan mode is over. Start on it with your next step. The plan is in {path}."),
        format!("用户已批准计划，计划模式已结束。请从下一步开始执行。计划位于 {path}。"),
    )
}

/// Renders the summary that replaces an approval's, if the plan file can no longer be reviewed.
pub(super) fn render_void_approval(cause: &str, language: Language) -> String {
    let summary = language.select_text(
        format!("The plan changed after it was shown, so the user's approval is void, and now {cause}. Do not start. Present the plan again."),
        format!("计划在展示之后发生了变化，用户的批准因此无效，且现在无法评审（{cause}）。请不要开始执行，重新提交计划。"),
    );
    add_prefix(language, &summary)
}

/// The labels of DSH's own prompt, which shows a plan when no review page is connected.
#[derive(Serialize)]
pub struct PromptLabels {
    pub header: &'static str,
    pub question: &'static str,
    pub approve: &'static str,
    pub keep: &'static str,
}

pub fn get_prompt_labels(language: Language) -> PromptLabels {
    PromptLabels {
        header: language.select_text("Plan review", "计划评审"),
        question: language.select_text("Carry out this plan?", "执行这份计划吗？"),
        approve: language.select_text("Approve", "批准"),
        keep: language.select_text("Keep planning", "继续规划"),
    }
}
