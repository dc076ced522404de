//! Wrappers for effects, memos and dynamic views that reduce the bundle's size.
//!
//! Leptos monomorphizes each of these for every closure type. The wrappers box the closure first,
//! so the bundle contains one copy of each.

use leptos::prelude::*;

pub fn create_effect(callback: impl FnMut() + 'static) {
    Effect::new(Box::new(callback) as Box<dyn FnMut()>);
}

pub fn create_memo<T: PartialEq + Send + Sync + 'static>(
    compute: impl Fn() -> T + Send + Sync + 'static,
) -> Memo<T> {
    fn create_boxed_memo<T: PartialEq + Send + Sync + 'static>(
        compute: Box<dyn Fn() -> T + Send + Sync>,
    ) -> Memo<T> {
        Memo::new(move |_| compute())
    }
    create_boxed_memo(Box::new(compute))
}

/// Returns a view that is rendered again whenever a signal that `render` reads changes.
pub fn render_dynamic<V: IntoAny>(mut render: impl FnMut() -> V + Send + 'static) -> AnyView {
    fn render_boxed(render: Box<dyn FnMut() -> AnyView + Send>) -> AnyView {
        render.into_any()
    }
    render_boxed(Box::new(move || render().into_any()))
}

pub struct BoolMemo(Memo<bool>);

impl<F: Fn() -> bool + Send + Sync + 'static> From<F> for BoolMemo {
    fn from(predicate: F) -> Self {
        Self(create_memo(predicate))
    }
}

#[component]
pub fn Show(
    #[prop(into)] when: BoolMemo,
    #[prop(optional, into)] fallback: ViewFn,
    children: ChildrenFn,
) -> impl IntoView {
    render_dynamic(move || if when.0.get() { children() } else { fallback.run() })
}
