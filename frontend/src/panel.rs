//! The panel, which shows a host's pending requests one card at a time.

use crate::{
    active_request::ActiveRequest,
    browser::{find_shadow_root, observe_resize, start_interval},
    callbacks::CallbackName,
    card::{ConnectionNote, LiveReview, RenderLocation},
    connection::ConnectionStatus,
    locale::get_text,
    page_context::PageContext,
    reactive::{Show, create_effect, render_dynamic},
    request_card::RequestCard,
    shortcuts::{add_shortcut_handler, handle_decision_shortcut, is_decision_shortcut, is_in_card},
    undelivered::UndeliveredList,
};
use hitl_model::locale::keys;
use leptos::{html, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::Element;

const HIT_TEST_INTERVAL_MS: u32 = 1000;
/// The distance from the top of the card to the point that is hit-tested.
const HIT_TEST_OFFSET_PX: f64 = 40.0;

#[component]
pub fn Panel(active_request: ActiveRequest) -> impl IntoView {
    let context = PageContext::get();
    let card_container = NodeRef::<html::Div>::new();
    report_presence(context, card_container);
    if context.has_callback(CallbackName::StopSession) {
        // The card replaces a composer, so it is the only possible target of a shortcut.
        add_shortcut_handler(move |event| {
            // A typed character may continue a sentence that was started in the composer.
            (is_decision_shortcut(event) || is_in_card(event)).then_some(())?;
            handle_decision_shortcut(
                &card_container.get().filter(|card_container| is_reachable(card_container))?.into(),
                event,
            )
        });
    }
    // A wrong token or origin must be visible before any call depends on the connection.
    let is_disconnected = move || {
        let status = context.connection().map(|connection| connection.status.get());
        active_request.get_id().is_none()
            && !matches!(status, Some(ConnectionStatus::Connecting | ConnectionStatus::Live))
    };
    let render_card = move |id| {
        view! {
            <LiveReview
                id
                location=RenderLocation::Panel
                render=|| view! { <RequestCard /> }.into_any()
            />
        }
    };
    view! {
        <div class="panel">
            <p class="sr-only" aria-live="polite">
                {render_dynamic(move || {
                    active_request.get_id().map(|_| get_text(keys::PANEL_ANNOUNCEMENT))
                })}
            </p>
            <UndeliveredList />
            <div node_ref=card_container>
                {render_dynamic(move || active_request.get_id().map(render_card))}
            </div>
            <Show when=is_disconnected>
                <ConnectionNote />
            </Show>
        </div>
    }
}

/// Updates the connection's counts of mounted and reachable panels, which the notice reads.
fn report_presence(context: PageContext, card_container: NodeRef<html::Div>) {
    let Some(panels) = context.connection().map(|connection| connection.panels.clone()) else {
        return;
    };
    panels.update(|panels| panels.mounted_count += 1);
    let is_card_reachable = RwSignal::new(false);
    create_effect(move || {
        let Some(card_container) = card_container.get() else { return };
        let element = card_container.clone();
        let check_reachability = move || {
            let is_reachable_now = is_reachable(&element);
            is_card_reachable.maybe_update(|was_reachable| {
                std::mem::replace(was_reachable, is_reachable_now) != is_reachable_now
            });
        };
        observe_resize(&[&card_container], check_reachability.clone());
        start_interval(HIT_TEST_INTERVAL_MS, check_reachability);
    });
    let shared_panels = panels.clone();
    create_effect(move || {
        if is_card_reachable.get() {
            let panels = shared_panels.clone();
            panels.update(|panels| panels.reachable_count += 1);
            on_cleanup(move || panels.update(|panels| panels.reachable_count -= 1));
        }
    });
    on_cleanup(move || panels.update(|panels| panels.mounted_count -= 1));
}

fn is_reachable(card_container: &Element) -> bool {
    let bounds = card_container.get_bounding_client_rect();
    let Some(root) =
        find_shadow_root(card_container).filter(|_| bounds.width() * bounds.height() > 0.0)
    else {
        return false;
    };
    let x = bounds.left() + bounds.width() / 2.0;
    let y = bounds.top() + HIT_TEST_OFFSET_PX.min(bounds.height() / 2.0);
    // Ignore the notice, which would otherwise stay visible because it covers the panel.
    let is_notice = |element: &Element| {
        element
            .shadow_root()
            .is_some_and(|root| matches!(root.query_selector(".notice"), Ok(Some(_))))
    };
    let mut hit_elements =
        root.elements_from_point(x as f32, y as f32).into_iter().map(JsCast::unchecked_into);
    hit_elements
        .find(|element| !is_notice(element))
        .is_some_and(|topmost_element: Element| card_container.contains(Some(&topmost_element)))
}
