//! The metadata line under a card's title: tool, labels, origin, queue length and connection
//! status.

use super::{CardState, RenderLocation};
use crate::{
    callbacks::CallbackName,
    connection::ConnectionStatus,
    locale::{format_text, get_text, use_text},
    page_context::PageContext,
    reactive::{create_memo, render_dynamic},
    ui::render_escaped_text,
};
use hitl_model::request_kind::KindCapabilities;
use hitl_model::{locale::keys, queue::shorten_session_id};
use hitl_protocol::{Request, SessionId};
use leptos::prelude::*;

#[component]
pub fn MetadataLine(extra_content: ViewFn) -> impl IntoView {
    let (context, review) = (PageContext::get(), CardState::get());
    let request = review.request();
    let labels = request
        .labels
        .iter()
        .map(|text| view! { <span class="tag">{render_escaped_text(text)}</span> });
    let other_count = create_memo(move || {
        let (request, selection) = (review.request(), context.selection.read());
        context.read_queue(|queue| {
            let summaries = queue.iter_undecided().map(|entry| &entry.summary);
            summaries
                .filter(|summary| summary.id != request.id && selection.includes_request(summary))
                .count()
        })
    });
    let render_queue_count = move || {
        let count = Some(other_count.get()).filter(|count| *count > 0)?;
        Some(view! {
            <span class="card-queue">
                {format_text(keys::PANEL_OTHERS_WAITING, &[("n", &count)])}
            </span>
        })
    };
    view! {
        <div class="card-meta">
            {(!has_tool_name_in_title(&request))
                .then(|| {
                    view! {
                        <code class="tag tool">{render_escaped_text(&request.tool_name)}</code>
                    }
                })} {labels.collect_view()} {extra_content.run()}
            {render_dynamic(move || render_origin(context, review))}
            {(review.location == RenderLocation::Panel)
                .then(|| {
                    view! {
                        {render_dynamic(render_queue_count)}
                        <ConnectionNote />
                    }
                })}
        </div>
    }
    .into_any()
}

/// Returns true if the card's title already contains the tool name. That holds for the default
/// title, and for a command's title, which the host starts with the tool name.
fn has_tool_name_in_title(request: &Request) -> bool {
    let starts_with_tool_name =
        |title: &String| title.split(" · ").next() == Some(&request.tool_name);
    !request.body.get_kind().has_dedicated_card()
        && request.title.as_ref().is_none_or(starts_with_tool_name)
}

fn render_origin(context: PageContext, review: CardState) -> Option<AnyView> {
    let request = review.request();
    let session_id = &request.session_id;
    let is_other_session = context.selection.read().is_other_session(session_id);
    if session_id.is_empty() || (context.selection.read().session.is_some() && !is_other_session) {
        return None;
    }
    let session_label = describe_origin(context, session_id);
    let agent = request.agent.as_deref().filter(|_| !is_other_session);
    let parts =
        [agent, request.get_project_name().filter(|_| !is_other_session), Some(&session_label)];
    let text = parts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    let open_session = move |_| {
        drop(context.invoke_callback(
            CallbackName::OpenSession,
            &[review.request().session_id.as_str().into()],
        ))
    };
    let button = (is_other_session && context.has_callback(CallbackName::OpenSession)).then(|| {
        view! {
            <button class="link" on:click=open_session>
                {use_text(keys::PANEL_OPEN_SESSION)}
            </button>
        }
    });
    Some(
        view! {
            <span class="card-origin">{render_escaped_text(&text)}</span>
            {button}
        }
        .into_any(),
    )
}

/// Returns the label that names the session or subagent `id`.
fn describe_origin(context: PageContext, id: &SessionId) -> String {
    match (context.get_session_title(id), context.is_subagent(id)) {
        (Some(title), true) => format_text(keys::PANEL_FROM_SUBAGENT, &[("name", &title)]),
        (Some(title), false) => format_text(keys::PANEL_FROM_TITLED_SESSION, &[("name", &title)]),
        (None, true) => get_text(keys::PANEL_FROM_UNTITLED_SUBAGENT).to_owned(),
        (None, false) => {
            format_text(keys::PANEL_FROM_SESSION, &[("name", &shorten_session_id(id))])
        }
    }
}

/// Shows the connection's status while it is disconnected.
#[component]
pub fn ConnectionNote() -> impl IntoView {
    let context = PageContext::get();
    let render_note = move || {
        let text = get_text(match context.connection()?.status.get() {
            ConnectionStatus::Connecting | ConnectionStatus::Live => return None,
            ConnectionStatus::Reconnecting => keys::PANEL_RECONNECTING,
            ConnectionStatus::Unreachable => keys::PANEL_UNREACHABLE,
            ConnectionStatus::NoChannel => keys::PANEL_NO_CHANNEL,
            ConnectionStatus::Refused => keys::PANEL_REFUSED,
        });
        Some(view! {
            <span class="connection-note" role="status">
                {text}
            </span>
        })
    };
    render_dynamic(render_note)
}
