//! The layout of every card: a header, a scrolling body and a decision row that is always visible.

use super::{
    CardState, RenderLocation, Scroller,
    focus_effects::{handle_focus_requests, hold_countdown_while_typing},
    later::render_later_button,
    meta::MetadataLine,
};
use crate::{
    callbacks::{CallbackError, CallbackName},
    locale::{format_text, get_language, get_text, use_text},
    long_lived::LongLived,
    page_context::PageContext,
    reactive::render_dynamic,
    ui::{Countdown, Icon, format_aria_state, render_escaped_text, render_icon},
};
use hitl_model::request_kind::KindCapabilities;
use hitl_model::{locale::keys, queue::Phase};
use leptos::{html, prelude::*, task::spawn_local};

#[component]
pub fn CardFrame(
    title: Signal<String>,
    /// The buttons at the end of the decision row.
    #[prop(into)]
    actions: ViewFn,
    /// Additional controls in the header.
    #[prop(optional, into)]
    header_controls: ViewFn,
    /// Additional content for the metadata line under the title.
    #[prop(optional, into)]
    metadata: ViewFn,
    /// Content between the body and the decision row, which collapses with the body.
    #[prop(optional, into)]
    footer: ViewFn,
    #[prop(optional, into)] class: Signal<&'static str>,
    children: Children,
) -> impl IntoView {
    let (context, review) = (PageContext::get(), CardState::get());
    let request = review.request();
    let card = NodeRef::<html::Section>::new();
    hold_countdown_while_typing(context, review, card);
    handle_focus_requests(context, review, card);

    let is_collapsed = move || review.is_collapsed();
    let collapse_button = (review.location == RenderLocation::Panel)
        .then(|| render_collapse_button(context.is_collapsed));
    let stop_error = RwSignal::new(None::<CallbackError>);
    let render_stop_error = move |error: CallbackError| {
        view! {
            <p class="card-line problem" role="alert">
                {render_escaped_text(
                    &format_text(
                        keys::PANEL_STOP_FAILED,
                        &[("why", &error.localize(get_language()))],
                    ),
                )}
            </p>
        }
    };
    // If the agent is not blocked on the request, its turn has already ended and cannot be stopped.
    let stop_button = (context.has_callback(CallbackName::StopSession)
        && request.body.get_kind().blocks_agent())
    .then(|| {
        let stop_session = move |_| {
            let result = context.invoke_async_callback(
                CallbackName::StopSession,
                &[review.request().session_id.as_str().into()],
            );
            stop_error.set(None);
            spawn_local(async move { drop(stop_error.try_set(result.await.err())) });
        };
        view! {
            <button
                class="btn quiet"
                title=use_text(keys::PANEL_STOP_HINT)
                disabled=review.is_locked
                on:click=stop_session
            >
                {render_icon(Icon::Stop)}
                {use_text(keys::PANEL_STOP)}
            </button>
        }
    });
    let headline = request.build_unmasked_summary().headline;
    view! {
        <section
            class=move || format!("card {}", class.get())
            role="dialog"
            aria-label=move || format_text(keys::PANEL_CARD_NAME, &[("tool", &request.tool_name)])
            data-inert=move || !review.is_open.get()
            node_ref=card
        >
            <header class="card-strip">
                <span class="card-dot"></span>
                <h2>{render_dynamic(move || render_escaped_text(&title.get()))}</h2>
                {render_later_button(review)}
                {header_controls.run()}
                {collapse_button}
            </header>
            <MetadataLine extra_content=metadata />
            {render_dynamic(move || {
                is_collapsed()
                    .then(|| {
                        view! { <p class="card-headline">{render_escaped_text(&headline)}</p> }
                    })
            })}
            <div class="card-body" hidden=is_collapsed>
                <Scroller>{children()}</Scroller>
                <div class="card-footer">{footer.run()}</div>
            </div>
            <ErrorLine />
            {render_dynamic(move || stop_error.get().map(render_stop_error))}
            <div class="card-row">
                <Countdown reading=review.reading is_action_shown=true />
                {stop_button}
                <div class="card-actions">{actions.run()}</div>
            </div>
        </section>
    }
    .into_any()
}

pub fn render_collapse_button(is_collapsed: LongLived<RwSignal<bool>>) -> AnyView {
    let get_label = move || {
        get_text(if is_collapsed.get() { keys::PANEL_EXPAND } else { keys::PANEL_COLLAPSE })
    };
    view! {
        <button
            class="icon-btn card-toggle"
            aria-label=get_label
            title=get_label
            aria-expanded=move || format_aria_state(!is_collapsed.get())
            on:click=move |_| is_collapsed.update(|is_collapsed| *is_collapsed = !*is_collapsed)
        >
            {render_icon(Icon::ChevronDown)}
        </button>
    }
    .into_any()
}

/// Shows why a decision failed, that the request expired, or that the draft could not be stored.
#[component]
pub fn ErrorLine() -> impl IntoView {
    let (context, review) = (PageContext::get(), CardState::get());
    let render_retry_button = move || {
        let decision = review.retry_decision.get()?;
        Some(view! {
            <button class="btn small" on:click=move |_| review.submit_decision(decision.clone())>
                {use_text(keys::PANEL_RETRY)}
            </button>
        })
    };
    let render_line = move || match review.phase.get() {
        Phase::Failed(error) => {
            let text = format_text(keys::PANEL_FAILED, &[("why", &error.localize(get_language()))]);
            view! {
                <p class="card-line problem" role="alert">
                    <span>{render_escaped_text(&text)}</span>
                    {render_dynamic(render_retry_button)}
                </p>
            }
            .into_any()
        }
        Phase::Expired => {
            let key =
                match context.read_queue(|queue| queue.get(&review.request().id)?.ran_on_timeout) {
                    Some(true) => keys::PANEL_EXPIRED_RAN,
                    Some(false) => keys::PANEL_EXPIRED_REFUSED,
                    None => keys::PANEL_EXPIRED,
                };
            view! {
                <p class="card-line" role="alert">
                    {get_text(key)}
                </p>
            }
            .into_any()
        }
        Phase::Open if review.is_unsaved.get() => view! {
            <p class="card-line" role="alert">
                {get_text(keys::PANEL_UNSAVED)}
            </p>
        }
        .into_any(),
        _ => ().into_any(),
    };
    render_dynamic(render_line)
}
