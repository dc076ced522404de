//! Renders a request as plain text, for DSH's own approval channels when no reviewer is connected.

use hitl_diff::LineDiff;
use hitl_protocol::{Diff, Field, FileInfo, NoPreview, Operation, Request, invisible_chars};

pub fn render_plain_text(request: &Request) -> String {
    let tool_name = &request.tool_name;
    let command_param = request.body.as_command().map(|command| &command.param);
    let render_field =
        |field: &Field| match (&field.file, &field.diff, field.get_text().unwrap_or_default()) {
            (Some(file), Some(diff), _) => render_file(tool_name, file, diff),
            (.., text) if command_param == Some(&field.param) => text.to_owned(),
            (.., text) => format!("{}: {text}", field.title),
        };
    let has_file = request.fields.iter().any(|field| field.file.is_some());
    let heading = (!has_file).then(|| request.title.as_ref().unwrap_or(tool_name).clone());
    let lines: Vec<_> =
        heading.into_iter().chain(request.fields.iter().map(render_field)).collect();
    invisible_chars::escape_invisible(&lines.join("\n"))
}

fn render_file(tool_name: &str, file: &FileInfo, diff: &Diff) -> String {
    let link_target =
        file.resolved_path.as_ref().map(|path| format!(" → {path}")).unwrap_or_default();
    let mut subject =
        format!("{tool_name} · {}{link_target}", diff.path.as_deref().unwrap_or_default());
    if let Some(rename) = &file.rename {
        let overwrite_suffix =
            if rename.overwritten_text.is_some() { ", overwriting a file" } else { "" };
        subject += &format!(", renamed from {}{overwrite_suffix}", rename.from);
    }
    if let Some(cause) = file.no_preview {
        let cause = match cause {
            NoPreview::Binary => "the file is binary",
            NoPreview::NotUtf8 => "the file is not UTF-8",
            NoPreview::Unreadable => "the file cannot be read",
            NoPreview::TooLarge => "the file is too large",
            NoPreview::OverBudget => "the total size of the call's files exceeds the limit",
            NoPreview::Remote => "the file is on another machine",
            NoPreview::Unpredictable => "what this tool writes cannot be predicted",
        };
        return format!("{subject}: no preview, since {cause}");
    }
    let operation = match file.operation {
        Operation::Create => "create",
        Operation::Modify => "modify",
        Operation::Delete => "delete",
    };
    let line_diff = LineDiff::new(diff.old_text.as_str(), diff.new_text.as_str());
    let format_count =
        |count: usize, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let (insertions, deletions) = (
        format_count(line_diff.count_insertions(), "insertion"),
        format_count(line_diff.count_deletions(), "deletion"),
    );
    format!(
        "{subject} ({operation}): {insertions}, {deletions}\n{}",
        line_diff.format_unified().trim_end_matches('\n')
    )
}
