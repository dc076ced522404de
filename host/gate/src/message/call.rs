//! Renders the reviewer's input on a call, a command or an edit.

use super::builder::MessageBuilder;
use crate::review::{CallReview, EditStatus, FileVersion, RenameStatus};
use hitl_protocol::{Comment, CommentKind, Side};

pub(super) fn build_approval(edit_status: EditStatus, review: &CallReview) -> MessageBuilder {
    let (status, explanation) = match edit_status {
        EditStatus::Unedited => ("was approved by the user", ""),
        EditStatus::Applied => (
            "was edited by the user",
            "Their version runs in place of yours. Do not repeat your original.",
        ),
        EditStatus::NotApplied => (
            "was approved after the user edited it",
            "The edits were not applied: it runs with your original arguments. Take them into account.",
        ),
    };
    append_review(MessageBuilder::new(&review.tool_name, status, None, explanation), review)
}

pub(super) fn append_review(mut builder: MessageBuilder, review: &CallReview) -> MessageBuilder {
    // Some agents truncate a long message, so the reviewer's text precedes the diffs.
    if let Some(feedback) = &review.feedback {
        builder.append_section("Their reason:", feedback);
    }
    if let Some(note) = &review.note {
        builder.append_section("Their note:", note);
    }
    for comment in &review.comments {
        append_comment(&mut builder, comment);
    }
    for edit in &review.edits {
        builder.append_truncated(&format!("\n\nTheir text for \"{}\":", edit.param));
        builder.append_line(&edit.text);
    }
    for version in &review.file_versions {
        append_file_version(&mut builder, version);
    }
    builder
}

fn append_file_version(builder: &mut MessageBuilder, version: &FileVersion) {
    let FileVersion { path, rename, diff_from_original, diff_from_proposed } = version;
    match rename {
        Some(RenameStatus::Dropped { destination }) => builder.append_section(
            &format!("They dropped the rename of {path} to {destination}:"),
            "(the file keeps its path)",
        ),
        Some(RenameStatus::Kept { source }) => builder.append_section(
            &format!("They kept the rename of {source} to {path}:"),
            "(the diff below is from its text before the rename)",
        ),
        None => {}
    }
    let heading = format!("Their version of {path}, as a diff from the file before this call:");
    match diff_from_original.trim_end_matches('\n') {
        "" => builder.append_section(&heading, "(no change: the file stays as it is)"),
        diff => builder.append_section(&heading, diff),
    }
    if !diff_from_proposed.is_empty() {
        let legend = "`-` is what they dropped from it, `+` what stands there instead";
        builder.append_truncated(&format!(
            "\n\nHow that differs from your proposal ({legend}):\n{}",
            diff_from_proposed.trim_end_matches('\n')
        ));
    }
}

fn append_comment(builder: &mut MessageBuilder, comment: &Comment) {
    let prefix = match comment.kind {
        CommentKind::Comment => "Their comment on",
        CommentKind::Strike => "They struck out",
        CommentKind::Replace => "Their replacement for",
    };
    let file = comment.path.as_ref().map(|path| format!("{path}, ")).unwrap_or_default();
    let line_range = match comment.end_line.filter(|end| *end > comment.line) {
        Some(end) => format!("lines {}-{end}", comment.line),
        None => format!("line {}", comment.line),
    };
    let side = if comment.side == Side::Old { "of the file as it was" } else { "of your proposal" };
    let quote: String = comment.quote.lines().map(|line| format!("> {line}\n")).collect();
    let heading = match comment.detached {
        true => {
            format!("{prefix} {file}text from an earlier version {side} (it has changed since):")
        }
        false => format!("{prefix} {file}{line_range} {side}:"),
    };
    builder.append_section(&heading, format!("{quote}{}", comment.text).trim_end());
}
