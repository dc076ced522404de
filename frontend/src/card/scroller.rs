//! A card's scrolling body, with a button that is visible while there is more content below.

use crate::{
    browser::{add_listener, observe_resize},
    locale::use_text,
    reactive::create_effect,
    ui::{Icon, render_icon},
};
use hitl_model::locale::keys;
use leptos::{html, prelude::*};
use web_sys::Element;

/// Matches the scrollable blocks in the body. Other renderers opt in with `data-scrolls`.
const BLOCK_SELECTOR: &str = ".block, .editor, [data-scrolls]";
/// Overflow up to this size is treated as padding.
const OVERFLOW_TOLERANCE_PX: i32 = 8;
/// The fraction of an element's height that one click on the button scrolls.
const PAGE_FRACTION: f64 = 0.85;
/// How far the button overlaps the body.
const BUTTON_OVERLAP_PX: f64 = 20.0;

#[component]
pub fn Scroller(children: Children) -> impl IntoView {
    let (scroller, content) = (NodeRef::<html::Div>::new(), NodeRef::<html::Div>::new());
    let has_more = RwSignal::new(false);
    create_effect(move || {
        let Some((scroller, content)) = scroller.get().zip(content.get()) else { return };
        let body = scroller.clone();
        let update_has_more = move || has_more.set(find_unread_element(&body).is_some());
        observe_resize(&[&scroller, &content], update_has_more.clone());
        for event_name in ["scroll", "input"] {
            let update_has_more = update_has_more.clone();
            add_listener(&scroller, event_name, move |_| update_has_more());
        }
    });
    let handle_click =
        move |_| _ = scroller.get_untracked().and_then(|body| scroll_page_down(&body));
    view! {
        <div class="card-scroller">
            <div class="card-scroll" tabindex="-1" node_ref=scroller>
                <div class="card-content" node_ref=content>
                    {children()}
                </div>
            </div>
            <button class="card-more" hidden=move || !has_more.get() on:click=handle_click>
                {render_icon(Icon::ArrowDown)}
                {use_text(keys::PANEL_MORE_BELOW)}
            </button>
        </div>
    }
    .into_any()
}

/// Returns the next element with unread content: a block that is not above the viewport, else
/// `body`, else a block above the viewport.
fn find_unread_element(body: &Element) -> Option<Element> {
    let has_more = |scrollable_element: &Element| {
        scrollable_element.scroll_height()
            - scrollable_element.scroll_top()
            - scrollable_element.client_height()
            > OVERFLOW_TOLERANCE_PX
    };
    let top = body.get_bounding_client_rect().top() + f64::from(OVERFLOW_TOLERANCE_PX);
    let is_below_top = |block: &Element| block.get_bounding_client_rect().bottom() > top;
    find_block(body, &|block| has_more(block) && is_below_top(block))
        .or_else(|| has_more(body).then(|| body.clone()))
        .or_else(|| find_block(body, &has_more))
}

/// Returns the first block that satisfies `predicate`. Unlike `querySelector`, it does not descend
/// into blocks, which can contain a million nodes.
fn find_block(parent: &Element, predicate: &dyn Fn(&Element) -> bool) -> Option<Element> {
    let mut children =
        std::iter::successors(parent.first_element_child(), Element::next_element_sibling);
    children.find_map(|child| match child.matches(BLOCK_SELECTOR) {
        Ok(true) => predicate(&child).then_some(child),
        _ => find_block(&child, predicate),
    })
}

/// Scrolls down by one page. A block is scrolled fully into view before its own content is
/// scrolled, so that no line is skipped.
fn scroll_page_down(body: &Element) -> Option<()> {
    let scrollable_element = find_unread_element(body)?;
    let (body_bounds, target_bounds) =
        (body.get_bounding_client_rect(), scrollable_element.get_bounding_client_rect());
    let (overflow_below, page_height) =
        (target_bounds.bottom() - body_bounds.bottom(), body_bounds.height() * PAGE_FRACTION);
    let previous_scroll_top = body.scroll_top();
    let scroll_delta =
        overflow_below.max((target_bounds.top() - body_bounds.top()).min(0.0)).min(page_height);
    body.scroll_by_with_x_and_y(0.0, scroll_delta);
    if body.scroll_top().abs_diff(previous_scroll_top) <= OVERFLOW_TOLERANCE_PX.unsigned_abs() {
        scrollable_element
            .scroll_by_with_x_and_y(0.0, page_height.min(target_bounds.height() * PAGE_FRACTION));
    }
    Some(())
}

/// Scrolls `element` to the top of its scroll container. Unlike `scrollIntoView`, it does not
/// scroll the page around the card.
pub fn scroll_to_top(element: &Element) -> Option<()> {
    let scrollable_element = element.closest(&format!("{BLOCK_SELECTOR}, .card-scroll")).ok()??;
    let distance = element.get_bounding_client_rect().top()
        - scrollable_element.get_bounding_client_rect().top();
    scrollable_element
        .scroll_by_with_x_and_y(0.0, distance - f64::from(OVERFLOW_TOLERANCE_PX) / 2.0);
    Some(())
}

/// Returns the viewport y coordinate below which `block` is clipped or covered.
pub fn get_visible_bottom(block: &Element) -> f64 {
    let get_bottom = |element: &Element| element.get_bounding_client_rect().bottom();
    let body = block.closest(".card-scroll").ok().flatten();
    body.map_or(f64::MAX, |body| get_bottom(&body) - BUTTON_OVERLAP_PX).min(get_bottom(block))
}
