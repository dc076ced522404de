//! The review of a host's request: fetches its body and tracks its state.

use super::{
    CardFrame, CardState, ConnectionNote, MessageInput, RejectButton, RenderLocation, ReviewSource,
};
use crate::{
    connection::{DraftInclusion, FetchError, Response},
    drafts,
    locale::{format_text, get_language, use_text},
    page_context::PageContext,
    reactive::{create_effect, create_memo, render_dynamic},
    ui::render_escaped_text,
};
use hitl_model::{
    locale::keys,
    queue::{Phase, create_placeholder_request},
};
use hitl_protocol::{Frame, Request, RequestId, Uplink};
use leptos::prelude::*;

/// Calls `render` with a [`CardState`] of the request `id` as context, once its body has been fetched.
#[component]
pub fn LiveReview(
    id: RequestId,
    location: RenderLocation,
    render: fn() -> AnyView,
) -> impl IntoView {
    let context = PageContext::get();
    let response = RwSignal::new(None::<Response>);
    context.fetch_response(
        Uplink::Open { id: id.clone() },
        Callback::new(move |result| response.set(Some(result))),
    );
    render_dynamic(move || {
        response.track();
        // A body may be several megabytes, so it is moved out of the signal.
        let Some(response) = response.write_untracked().take() else {
            return view! {
                <p class="card-loading">{use_text(keys::PANEL_LOADING)} <ConnectionNote /></p>
            }
            .into_any();
        };
        untrack(|| match response {
            Ok(Some(Frame::Body { request })) if request.id == id => {
                create_review(context, *request, location).render_with_context(render)
            }
            other => {
                render_unreadable_card(context, &id, location, FetchError::from_response(other))
            }
        })
    })
}

/// Renders a card that can only reject, for a request whose body could not be fetched.
fn render_unreadable_card(
    context: PageContext,
    id: &RequestId,
    location: RenderLocation,
    error: FetchError,
) -> AnyView {
    let Some(summary) = context.read_queue(|queue| Some(queue.get(id)?.summary.clone())) else {
        return ().into_any();
    };
    create_review(context, create_placeholder_request(&summary), location).render_with_context(
        move || {
            let title = Signal::derive(move || {
                format_text(keys::PANEL_TITLE, &[("tool", &summary.tool_name)])
            });
            let render_error = move || {
                render_escaped_text(&format_text(
                    keys::PANEL_BAD_REQUEST,
                    &[("error", &error.localize(get_language()))],
                ))
            };
            view! {
                <CardFrame
                    title
                    footer=|| view! { <MessageInput /> }
                    actions=|| view! { <RejectButton /> }
                >
                    <p class="problem" role="alert">
                        {render_dynamic(render_error)}
                    </p>
                </CardFrame>
            }
            .into_any()
        },
    )
}

fn create_review(context: PageContext, request: Request, location: RenderLocation) -> CardState {
    let id = StoredValue::new(request.id.clone());
    let find_phase =
        move || context.read_queue(|queue| Some(queue.get(&id.read_value())?.phase.clone()));
    let phase = create_memo(move || find_phase().unwrap_or(Phase::Sent));
    let clock = context.track_clock(request.id.clone());
    let on_decision = Callback::new(move |decision| {
        drop(context.connection().map(|connection| {
            connection.send_decision(id.get_value(), decision, DraftInclusion::Included)
        }));
    });
    let endpoint = context.connection().map(|connection| connection.endpoint()).unwrap_or_default();
    let headline = untrack(|| {
        context.read_queue(|queue| Some(queue.get(&request.id)?.summary.headline.clone()))
    });
    let draft = drafts::open_draft(
        request.id.to_string(),
        endpoint,
        headline.unwrap_or_default(),
        &request,
    );
    let must_report_draft = create_memo(move || {
        clock.get().is_some_and(|clock| clock.approves_on_timeout()) && draft.0.read().has_input()
    });
    create_effect(move || {
        if let Some(connection) = context.connection().filter(|_| must_report_draft.get()) {
            connection.report_draft(id.get_value());
        }
    });
    CardState::new(
        request,
        location,
        ReviewSource { draft, phase: phase.into(), clock, on_decision },
    )
}
