//! The context of every component: the page's language, sessions, callbacks and connection.

use crate::{
    browser::get_property,
    callbacks::{CallbackError, CallbackName, PageCallbacks},
    connection::{Connection, Response},
    long_lived::LongLived,
    reactive::{create_effect, create_memo},
};
use hitl_model::{
    clock::CountdownClock,
    error::UplinkError,
    locale::Language,
    queue::{PanelSelection, Queue, shorten_session_id},
};
use hitl_protocol::{RequestId, SessionId, Uplink};
use js_sys::Promise;
use leptos::{prelude::*, task::spawn_local};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[derive(Clone, Copy)]
pub struct PageContext {
    pub language: LongLived<RwSignal<Language>>,
    pub selection: LongLived<RwSignal<PanelSelection>>,
    /// True while the panel's card is collapsed.
    pub is_collapsed: LongLived<RwSignal<bool>>,
    pub sessions_changed: LongLived<RwSignal<()>>,
    /// True once the page has reported that its `openFile` callback is usable.
    pub can_open_files: LongLived<RwSignal<bool>>,
    callbacks: StoredValue<PageCallbacks, LocalStorage>,
    connection: StoredValue<Option<Rc<Connection>>, LocalStorage>,
}

impl PageContext {
    /// Creates the context. Without a `getChannel` callback it has no connection, and the page
    /// supplies the requests.
    pub fn new(callbacks: PageCallbacks) -> Self {
        let only_session = get_property(&callbacks.0, "onlySession").is_truthy();
        let has_channel = callbacks.contains(CallbackName::GetChannel);
        let connection = has_channel.then(|| Connection::get_or_open(&callbacks));
        let selection = PanelSelection { only_session, ..PanelSelection::default() };
        Self {
            language: LongLived::default(),
            selection: LongLived(RwSignal::new(selection)),
            is_collapsed: LongLived::default(),
            sessions_changed: LongLived::default(),
            can_open_files: LongLived::default(),
            callbacks: StoredValue::new_local(callbacks),
            connection: StoredValue::new_local(connection),
        }
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn has_callback(self, name: CallbackName) -> bool {
        self.callbacks.read_value().contains(name)
    }

    pub fn invoke_callback(self, name: CallbackName, arguments: &[JsValue]) -> Option<JsValue> {
        self.callbacks.try_get_value()?.invoke(name, arguments)
    }

    /// Invokes the callback immediately, and returns a future for the promise that it returns.
    pub fn invoke_async_callback(
        self,
        name: CallbackName,
        arguments: &[JsValue],
    ) -> impl Future<Output = Result<(), CallbackError>> + use<> {
        let promise = Promise::resolve(&self.invoke_callback(name, arguments).unwrap_or_default());
        let result = JsFuture::from(promise);
        async { result.await.map(drop).map_err(CallbackError::from) }
    }

    pub fn connection(self) -> Option<Rc<Connection>> {
        self.connection.try_get_value().flatten()
    }

    /// Calls `read` with the queue and tracks it. Returns `T::default()` without a connection.
    pub fn read_queue<T: Default>(self, read: impl FnOnce(&Queue) -> T) -> T {
        self.connection().map(|connection| connection.read_queue(read)).unwrap_or_default()
    }

    /// Returns a signal of the countdown of the pending request `id`.
    pub fn track_clock(self, id: RequestId) -> Signal<Option<CountdownClock>> {
        create_memo(move || self.read_queue(|queue| queue.get(&id)?.clock)).into()
    }

    /// Sends `message` once the connection is live, and again after each reconnection until the
    /// host responds.
    pub fn fetch_response(self, message: Uplink, on_response: Callback<Response>) {
        let has_response = RwSignal::new(false);
        create_effect(move || {
            let should_send =
                |connection: &Rc<Connection>| !has_response.get() && connection.is_live();
            let Some(connection) = self.connection().filter(should_send) else { return };
            let response = connection.send_message(message.clone());
            spawn_local(async move {
                let response = response.await;
                let was_disconnected = matches!(response, Err(UplinkError::NotConnected));
                if !was_disconnected && has_response.try_get_untracked() == Some(false) {
                    has_response.set(true);
                    on_response.run(response);
                }
            });
        });
    }

    /// Returns the title of the session `id`, or else its shortened id.
    pub fn get_session_name(self, id: &SessionId) -> String {
        self.get_session_title(id).unwrap_or_else(|| shorten_session_id(id).to_owned())
    }

    pub fn get_session_title(self, id: &SessionId) -> Option<String> {
        self.get_session_property(id, "title").as_string().filter(|title| !title.is_empty())
    }

    pub fn is_subagent(self, id: &SessionId) -> bool {
        self.get_session_property(id, "subagent").is_truthy()
    }

    /// Returns the session that started the subagent `id`.
    pub fn get_parent_session(self, id: &SessionId) -> Option<SessionId> {
        self.get_session_property(id, "parent").as_string().map(SessionId::from)
    }

    fn get_session_property(self, id: &SessionId, name: &str) -> JsValue {
        self.sessions_changed.track();
        let session = self.invoke_callback(CallbackName::DescribeSession, &[id.as_str().into()]);
        get_property(&session.unwrap_or_default(), name)
    }
}
