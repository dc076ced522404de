//! Renders one log entry: the request, the decision and their metadata.

use super::{OUTCOME_OPTIONS, find_label_key, render_result_tag};
use crate::{
    card::{CardState, RenderLocation, ReviewSource, Scroller},
    connection::{FetchError, Response},
    field::Fields,
    locale::{format_text, get_language, get_text, use_text},
    page_context::PageContext,
    reactive::render_dynamic,
    ui::{format_full_time, render_escaped_text, render_logged_text},
};
use hitl_model::{
    draft::format_comment_location,
    locale::{TextKey, keys},
    queue::Phase,
};
use hitl_protocol::{Decision, Frame, LogDetail, LogEntry, Uplink};
use leptos::prelude::*;

#[component]
pub fn LogRecord(entry: LogEntry) -> impl IntoView {
    let context = PageContext::get();
    let response = RwSignal::new(None::<Response>);
    context.fetch_response(
        Uplink::OpenEntry { entry: entry.seq },
        Callback::new(move |result| response.set(Some(result))),
    );
    let render_contents = move || {
        let message = match response.get()? {
            Ok(Some(Frame::LogDetail { detail: Some(detail), .. })) => {
                return Some(untrack(|| render_detail(*detail)));
            }
            Ok(Some(_)) => get_text(keys::HISTORY_NOT_KEPT).to_owned(),
            other => FetchError::from_response(other).localize(get_language()).into_owned(),
        };
        Some(view! { <p class="field-note">{render_escaped_text(&message)}</p> }.into_any())
    };
    let (title, tag) = (render_escaped_text(&entry.headline), render_result_tag(&entry));
    let tool = render_escaped_text(&entry.tool_name);
    let rules: Vec<_> =
        entry.rules.iter().map(|rule| render_section(keys::HISTORY_RULE, None, rule)).collect();
    let void_notice =
        entry.void.then(|| view! { <p class="callout">{use_text(keys::HISTORY_VOID_WHY)}</p> });
    let render_metadata = move || {
        let session = format_text(
            keys::PANEL_FROM_SESSION,
            &[("name", &context.get_session_name(&entry.session_id))],
        );
        let parts = [
            entry.agent.clone(),
            Some(session),
            find_label_key(&OUTCOME_OPTIONS, entry.outcome).map(|key| get_text(key).to_owned()),
            Some(format_full_time(entry.settled_at)),
        ];
        render_escaped_text(&parts.into_iter().flatten().collect::<Vec<_>>().join(" · "))
    };
    view! {
        <article class="card record" data-inert="">
            <header class="card-strip">
                <h2>{title}</h2>
                {tag}
            </header>
            <div class="card-meta">
                <code class="tag tool">{tool}</code>
                <span>{render_dynamic(render_metadata)}</span>
            </div>
            <Scroller>{void_notice}{render_dynamic(render_contents)}{rules}</Scroller>
        </article>
    }
    .into_any()
}

fn render_detail(LogDetail { request, decision, message }: LogDetail) -> AnyView {
    let source = ReviewSource {
        draft: Default::default(),
        phase: Signal::stored(Phase::Sent),
        clock: Signal::stored(None),
        on_decision: Callback::new(drop),
    };
    let request_view = CardState::new(request, RenderLocation::History, source)
        .render_with_context(|| view! { <Fields /> }.into_any());
    let message = message.map(|message| render_section(keys::HISTORY_MESSAGE, None, &message));
    view! {
        {request_view}
        {decision.map(render_decision)}
        {message}
    }
    .into_any()
}

fn render_decision(decision: Decision) -> Vec<AnyView> {
    let reason =
        decision.feedback.iter().map(|text| render_section(keys::HISTORY_REASON, None, text));
    let note = decision.note.iter().map(|text| render_section(keys::PANEL_NOTE, None, text));
    let fields = decision
        .fields
        .iter()
        .map(|edit| render_section(keys::HISTORY_EDIT, Some(&edit.param), &edit.text));
    let files = decision
        .files
        .iter()
        .map(|file| render_section(keys::HISTORY_EDIT, Some(&file.path), &file.text));
    let comments = decision.comments.iter().map(|comment| {
        render_section(
            keys::HISTORY_COMMENT,
            Some(&format_comment_location(comment)),
            format!("> {}\n{}", comment.quote, comment.text).trim_end(),
        )
    });
    reason.chain(note).chain(fields).chain(files).chain(comments).collect()
}

fn render_section(title_key: TextKey, location: Option<&str>, text: &str) -> AnyView {
    view! {
        <div class="field">
            <div class="field-head">
                <h3>{use_text(title_key)}</h3>
                {location
                    .map(|location| {
                        view! { <code class="field-access">{render_escaped_text(location)}</code> }
                    })}
            </div>
            <div class="block code" tabindex="0">
                {render_logged_text(text)}
            </div>
        </div>
    }
    .into_any()
}
