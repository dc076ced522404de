//! Renders the host's analysis of a shell command.

use crate::{
    card::CardState,
    locale::use_text,
    ui::{Icon, render_escaped_text, render_icon},
};
use hitl_model::locale::{TextKey, keys};
use hitl_protocol::{CommandReport, InnerCommand, UnparsedReason};
use leptos::prelude::*;

#[component]
pub fn CommandAnalysis(is_edited: Memo<bool>) -> impl IntoView {
    let request = CardState::get().request();
    let report = request.body.as_command()?;
    let command_line =
        request.find_field(&report.param).and_then(|field| field.get_text()).unwrap_or_default();
    let directory = match &report.cwd {
        Some(cwd) => view! { <code>{render_escaped_text(cwd)}</code> }.into_any(),
        None => {
            view! { <span class="tag warn">{use_text(keys::PANEL_CWD_UNKNOWN)}</span> }.into_any()
        }
    };
    // The report describes the original command, so it is marked stale once the command is edited.
    Some(view! {
        <dl class="report" class:stale=is_edited>
            {render_entry(
                keys::PANEL_RUNS_IN,
                "",
                view! {
                    {render_icon(Icon::Directory)}
                    {directory}
                }
                    .into_any(),
            )}
            {render_commands(report, command_line)}
            {render_written_paths(report)}
            {report
                .executes_stdin
                .then(|| render_warning(keys::PANEL_BARE_SHELL, keys::PANEL_BARE_SHELL_WHY))}
            {report.unparsed.map(render_unparsed_warning)}
        </dl>
    })
}

fn render_entry(title_key: TextKey, class: &'static str, value: AnyView) -> AnyView {
    view! {
        <div class=class>
            <dt>{use_text(title_key)}</dt>
            <dd>{value}</dd>
        </div>
    }
    .into_any()
}

fn render_commands(report: &CommandReport, command_line: &str) -> Option<AnyView> {
    // A single simple command would only repeat the command line above.
    if report.commands.iter().all(|command| command.text == command_line.trim()) {
        return None;
    }
    let is_any_covered = report.commands.iter().any(|command| command.covered);
    let render_item = |&InnerCommand { ref text, covered }| {
        let key = if covered { keys::PANEL_COVERED } else { keys::PANEL_NOT_COVERED };
        view! {
            <li class="inner-command" data-covered=covered.to_string() title=use_text(key)>
                {covered.then(|| render_icon(Icon::Check))}
                <code>{render_escaped_text(text)}</code>
                <small class:sr-only=covered || !is_any_covered>{use_text(key)}</small>
            </li>
        }
    };
    let list = view! { <ul>{report.commands.iter().map(render_item).collect_view()}</ul> };
    Some(render_entry(keys::PANEL_COMMANDS, "finding", list.into_any()))
}

fn render_written_paths(report: &CommandReport) -> Option<AnyView> {
    let render_item = |path: &String| {
        view! {
            <li class="written">
                {render_icon(Icon::Pencil)}<code>{render_escaped_text(path)}</code>
            </li>
        }
    };
    let list = view! { <ul>{report.writes.iter().map(render_item).collect_view()}</ul> };
    (!report.writes.is_empty())
        .then(|| render_entry(keys::PANEL_WRITES, "finding", list.into_any()))
}

fn render_unparsed_warning(reason: UnparsedReason) -> AnyView {
    let key = match reason {
        UnparsedReason::OtherShell => keys::PANEL_UNPARSED_OTHER_SHELL,
        UnparsedReason::TooLong => keys::PANEL_UNPARSED_TOO_LONG,
        UnparsedReason::TooComplex => keys::PANEL_UNPARSED_TOO_COMPLEX,
        UnparsedReason::Syntax => keys::PANEL_UNPARSED_SYNTAX,
    };
    render_warning(keys::PANEL_UNPARSED, key)
}

fn render_warning(title_key: TextKey, key: TextKey) -> AnyView {
    render_entry(title_key, "finding warning", use_text(key).into_any())
}
