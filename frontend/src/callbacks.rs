//! The JavaScript callbacks that a page passes to a binding.

use crate::browser::{call_method, get_property};
use hitl_model::locale::Language;
use hitl_protocol::ErrorDetail;
use std::borrow::Cow;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const PAGE_CALLBACKS_TYPE: &str = r#"
export interface PageCallbacks {
  /** Called on every connection attempt. Without it, requests come from `setRequest`. */
  getChannel?(): { endpoint: string, token: string } | undefined
  onTokenRefused?(): void
  /** Excludes the requests of every session except the one passed to `setSession`. */
  onlySession?: boolean
  describeSession?(id: string): { title?: string, subagent?: boolean, parent?: string } | undefined
  openSession?(id: string): void
  /** Present if the panel replaces a composer. A rejection is shown on the card. */
  stopSession?(sessionId: string): Promise<void>
  /** Starts a sibling session with a first message. If present, a plan can be approved into a new session. */
  startSession?(sessionId: string, message: string): Promise<void>
  /** Offered after `setCanOpenFiles(true)`. A rejection is shown on the card. */
  openFile?(path: string): Promise<void>
  /** Called after the focus returns to a text input of the page, whose editor may track its own caret. */
  restoreCaret?(input: HTMLElement): void
  /** Receives the decision on a request from `setRequest`, as the JSON of an uplink message. */
  sendDecision?(message: string): void
  /** Navigates to the page that calls `mountSettings`. */
  openSettings?(): void
  getReviewPageUrl?(): string | undefined
  /** Called when the reviewer switches the language of the review page. */
  chooseLanguage?(tag: string): void
}
"#;

/// A function of the TypeScript interface `PageCallbacks`, which documents each.
#[derive(Clone, Copy)]
pub enum CallbackName {
    GetChannel,
    OnTokenRefused,
    DescribeSession,
    OpenSession,
    StopSession,
    StartSession,
    OpenFile,
    RestoreCaret,
    SendDecision,
    OpenSettings,
    GetReviewPageUrl,
    ChooseLanguage,
}

impl CallbackName {
    fn as_str(self) -> &'static str {
        match self {
            Self::GetChannel => "getChannel",
            Self::OnTokenRefused => "onTokenRefused",
            Self::DescribeSession => "describeSession",
            Self::OpenSession => "openSession",
            Self::StopSession => "stopSession",
            Self::StartSession => "startSession",
            Self::OpenFile => "openFile",
            Self::RestoreCaret => "restoreCaret",
            Self::SendDecision => "sendDecision",
            Self::OpenSettings => "openSettings",
            Self::GetReviewPageUrl => "getReviewPageUrl",
            Self::ChooseLanguage => "chooseLanguage",
        }
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CallbackError {
    /// The callback's promise was rejected with a JavaScript error that has these properties.
    #[error("{message}")]
    Rejected { message: String, detail: Option<ErrorDetail> },
}

impl CallbackError {
    pub fn localize(&self, language: Language) -> Cow<'_, str> {
        let Self::Rejected { message, detail } = self;
        language.localize_error(message, detail.as_ref())
    }
}

impl From<JsValue> for CallbackError {
    fn from(reason: JsValue) -> Self {
        let message = get_property(&reason, "message").as_string().unwrap_or_default();
        // `JSON.stringify` returns `undefined` if there is no `detail`.
        let json = js_sys::JSON::stringify(&get_property(&reason, "detail")).ok();
        let detail = json.and_then(|json| serde_json::from_str(&json.as_string()?).ok());
        Self::Rejected { message, detail }
    }
}

/// The JavaScript object that holds the callbacks.
#[derive(Clone)]
pub struct PageCallbacks(pub JsValue);

impl PageCallbacks {
    pub fn contains(&self, name: CallbackName) -> bool {
        get_property(&self.0, name.as_str()).is_function()
    }

    /// Returns the callback's result, or `None` if it is absent or throws.
    pub fn invoke(&self, name: CallbackName, arguments: &[JsValue]) -> Option<JsValue> {
        call_method(&self.0, name.as_str(), arguments)
    }
}
