//! A keyed list whose memory use does not grow as rows are added and removed.

use crate::page_context::PageContext;
use leptos::{
    prelude::*,
    tachys::{reactive_graph::OwnedView, view::keyed::keyed},
};

/// Renders `get_items` like Leptos's `For`, for a list that outlives many of its rows.
///
/// An owner keeps a weak pointer to every child that it has ever had, so each row gets a root owner
/// instead. A row's only context is therefore the [`PageContext`].
pub fn render_keyed_list<T: Send + 'static>(
    get_items: impl Fn() -> Vec<T> + Send + 'static,
    get_key: fn(&T) -> String,
    render_item: impl Fn(T) -> AnyView + Clone + Send + 'static,
) -> AnyView {
    let context = PageContext::get();
    let render_row = move |_, item| {
        let owner = Owner::default();
        let view = owner.with(|| {
            provide_context(context);
            render_item(item)
        });
        (drop, OwnedView::new_with_owner(view, owner))
    };
    (move || keyed(get_items(), get_key, render_row.clone())).into_any()
}
