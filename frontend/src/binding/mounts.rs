//! The exported methods that mount each view in a shadow root.

use super::{Binding, Handle};
use crate::{
    browser::{is_text_input, query_elements},
    composer_input::{render_composer_input, should_dismiss_touch_keyboard},
    crash::CrashFallback,
    focus::focus_without_scroll,
    hostless::HostlessPanel,
    inbox::render_inbox,
    notice::Notice,
    panel::Panel,
    plan::render_plan_status,
    rules::RulesList,
    settings::{render_problem_notice, render_settings, render_settings_links},
};
use js_sys::Function;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{HtmlElement, ShadowRoot};

#[wasm_bindgen]
impl Binding {
    #[wasm_bindgen(js_name = mountPanel)]
    pub fn mount_panel(&self, root: &ShadowRoot) -> Result<Handle, JsValue> {
        let (active_request, request) = (self.active_request, self.request);
        self.mount_view(root, CrashFallback::Message, &|_| match self.context.connection() {
            Some(_) => view! { <Panel active_request /> }.into_any(),
            None => view! { <HostlessPanel request /> }.into_any(),
        })
    }

    #[wasm_bindgen(js_name = mountNotice)]
    pub fn mount_notice(&self, root: &ShadowRoot) -> Result<Handle, JsValue> {
        self.mount_view(root, CrashFallback::Empty, &|container| {
            view! { <Notice container=container.clone() /> }.into_any()
        })
    }

    /// Mounts the review page, which also sets the document's title and handles its shortcuts.
    #[wasm_bindgen(js_name = mountInbox)]
    pub fn mount_inbox(&self, root: &ShadowRoot) -> Result<Handle, JsValue> {
        self.mount_view(root, CrashFallback::Message, &|container| render_inbox(container.clone()))
    }

    #[wasm_bindgen(js_name = mountRules)]
    pub fn mount_rules(&self, root: &ShadowRoot) -> Result<Handle, JsValue> {
        self.mount_view(root, CrashFallback::Message, &|_| view! { <RulesList /> }.into_any())
    }

    /// Mounts the settings. Their link to the review page comes from the `getReviewPageUrl` callback.
    #[wasm_bindgen(js_name = mountSettings)]
    pub fn mount_settings(&self, root: &ShadowRoot) -> Result<Handle, JsValue> {
        self.mount_view(root, CrashFallback::Message, &|_| render_settings())
    }

    /// Mounts links to the settings, for a page that mounts those elsewhere. The `openSettings`
    /// callback navigates there.
    #[wasm_bindgen(js_name = mountSettingsLinks)]
    pub fn mount_settings_links(&self, root: &ShadowRoot) -> Result<Handle, JsValue> {
        self.mount_view(root, CrashFallback::Message, &|_| render_settings_links())
    }

    #[wasm_bindgen(js_name = mountProblems)]
    pub fn mount_problems(&self, root: &ShadowRoot) -> Result<Handle, JsValue> {
        self.mount_view(root, CrashFallback::Empty, &|_| render_problem_notice())
    }

    /// Mounts the status lines of ended plans. A page with a `startSession` callback must call this.
    #[wasm_bindgen(js_name = mountPlanStatus)]
    pub fn mount_plan_status(&self, root: &ShadowRoot) -> Result<Handle, JsValue> {
        self.mount_view(root, CrashFallback::Empty, &|_| render_plan_status())
    }

    /// Mounts the composer input if `focused_element`, the composer's focused element, is a text input.
    /// `write_text` receives the input's whole text, which replaces that of its previous call.
    #[wasm_bindgen(js_name = mountComposerInput)]
    pub fn mount_composer_input(
        &self,
        root: &ShadowRoot,
        focused_element: HtmlElement,
        #[wasm_bindgen(unchecked_param_type = "(text: string) => void")] write_text: Function,
    ) -> Result<Option<Handle>, JsValue> {
        if !is_text_input(&focused_element) || should_dismiss_touch_keyboard(&focused_element) {
            return Ok(None);
        }
        let handle = self.mount_view(root, CrashFallback::Empty, &|_| {
            render_composer_input(focused_element.clone(), write_text.clone())
        })?;
        // An effect would run one task later, and a key pressed before that would be lost.
        if let Some(container) = root.last_element_child()
            && let Some(textarea) = query_elements(&container, "textarea").next()
        {
            focus_without_scroll(&textarea);
        }
        Ok(Some(handle))
    }
}
