//! The module's JavaScript API: a `Binding` to one page, and the views that it mounts there.

mod badges;
mod mounts;

use crate::{
    active_request::ActiveRequest,
    callbacks::PageCallbacks,
    crash,
    focus::isolate_key_events,
    hostless::PackedRequest,
    page_context::PageContext,
    reactive::{create_effect, create_memo},
    repeated_input::ignore_repeated_input,
};
use any_spawner::Executor;
use hitl_model::locale::Language;
use hitl_protocol::SessionId;
use leptos::{mount::mount_to, prelude::*};
use std::{any::Any, rc::Rc};
use wasm_bindgen::prelude::*;
use web_sys::{HtmlElement, ShadowRoot};

/// Connects to the host on construction, and stays connected until it and all of its handles are
/// freed. Bindings with the same channel share one socket.
#[wasm_bindgen]
pub struct Binding {
    owner: Rc<RootOwner>,
    context: PageContext,
    active_request: ActiveRequest,
    request: RwSignal<Option<PackedRequest>>,
}

/// A mounted view or a registered listener. `free()` removes it.
#[wasm_bindgen]
pub struct Handle {
    _resources: Box<dyn Any>,
    _binding: Rc<RootOwner>,
}

/// A reactive owner that is cleaned up on drop, even if a pending task still holds a reference to
/// it.
struct RootOwner(Owner);

impl Drop for RootOwner {
    fn drop(&mut self) {
        self.0.cleanup();
    }
}

#[wasm_bindgen]
impl Binding {
    #[wasm_bindgen(constructor)]
    pub fn new(#[wasm_bindgen(unchecked_param_type = "PageCallbacks")] callbacks: JsValue) -> Self {
        // Both calls are idempotent.
        let _ = Executor::init_wasm_bindgen();
        crash::install_panic_hook();
        let owner = Owner::default();
        owner.clone().with(|| {
            let context = PageContext::new(PageCallbacks(callbacks));
            provide_context(context);
            let active_request = ActiveRequest::new(context);
            Self {
                owner: Rc::new(RootOwner(owner)),
                context,
                active_request,
                request: RwSignal::new(None),
            }
        })
    }

    #[wasm_bindgen(js_name = setLanguage)]
    pub fn set_language(&self, tag: &str) {
        let language = Language::from_tag(tag);
        self.context
            .language
            .maybe_update(|current_value| std::mem::replace(current_value, language) != language);
    }

    /// Sets the id of the session that the page displays.
    #[wasm_bindgen(js_name = setSession)]
    pub fn set_session(&self, id: Option<String>) {
        self.context.selection.update(|selection| selection.session = id.map(SessionId::from));
    }

    /// Signals that the results of the `describeSession` callback have changed.
    #[wasm_bindgen(js_name = notifySessionsChanged)]
    pub fn notify_sessions_changed(&self) {
        self.context.sessions_changed.notify();
    }

    #[wasm_bindgen(js_name = setCanOpenFiles)]
    pub fn set_can_open_files(&self, can_open_files: bool) {
        self.context.can_open_files.set(can_open_files);
    }

    /// Sets the request of a panel that has no channel; see [`PackedRequest`] for the format.
    #[wasm_bindgen(js_name = setRequest)]
    pub fn set_request(&self, json: Option<String>, texts: Vec<js_sys::JsString>) {
        let request = json.map(|json| PackedRequest::new(json, &texts));
        if self.request.with_untracked(|current_value| *current_value != request) {
            self.request.set(request);
        }
    }

    /// Calls `listener` with whether the panel has a request to show, immediately and after every
    /// change.
    #[wasm_bindgen(js_name = watchActiveRequest)]
    pub fn watch_active_request(
        &self,
        #[wasm_bindgen(unchecked_param_type = "(hasRequest: boolean) => void")]
        listener: js_sys::Function,
    ) -> Handle {
        let active_request = self.active_request;
        let guard = crash::ListenerGuard::new(listener.clone());
        let watcher = self.watch_value(
            listener,
            move || active_request.get_id().is_some(),
            |has_request| (*has_request && !crash::has_crashed()).into(),
        );
        self.create_handle((watcher, guard))
    }
}

impl Binding {
    /// Mounts the result of `render` in a new container element at the end of `root`.
    fn mount_view(
        &self,
        root: &ShadowRoot,
        fallback: crash::CrashFallback,
        render: &dyn Fn(&HtmlElement) -> AnyView,
    ) -> Result<Handle, JsValue> {
        let container: HtmlElement = document().create_element("div")?.unchecked_into();
        container.set_class_name("hitl");
        root.append_child(&container)?;
        let Some(guard) = crash::ContainerGuard::new(container.clone(), fallback) else {
            return Ok(self.create_handle(()));
        };
        let (owner, language) = (self.owner.0.child(), self.context.language);
        let unmount_handle = owner.with(|| {
            untrack(|| {
                let language_root = container.clone();
                Effect::new(move || language_root.set_lang(language.get().as_tag()));
                isolate_key_events(&container);
                ignore_repeated_input(&container);
                let view = render(&container);
                mount_to(container, move || view)
            })
        });
        Ok(self.create_handle((unmount_handle, RootOwner(owner), guard)))
    }

    /// Calls `listener` with the result of `compute`, converted by `to_js`, immediately and after
    /// every change.
    fn watch_value<T: PartialEq + Send + Sync + 'static>(
        &self,
        listener: js_sys::Function,
        compute: impl Fn() -> T + Send + Sync + 'static,
        convert_to_js: fn(&T) -> JsValue,
    ) -> Handle {
        let owner = self.owner.0.child();
        owner.with(|| {
            let value = create_memo(compute);
            create_effect(move || {
                let value = value.with(convert_to_js);
                if let Err(error) = untrack(|| listener.call1(&JsValue::NULL, &value)) {
                    web_sys::console::error_1(&error);
                }
            });
        });
        self.create_handle(RootOwner(owner))
    }

    fn create_handle(&self, resources: impl Any) -> Handle {
        Handle { _resources: Box::new(resources), _binding: self.owner.clone() }
    }
}
