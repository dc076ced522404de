//! A panel without a connection: the page supplies the request and receives the decision.

use crate::{
    browser::{convert_long_string, get_monotonic_time, start_timeout},
    callbacks::CallbackName,
    card::{CardState, RenderLocation, ReviewSource},
    connection::encode_message,
    drafts,
    locale::format_text,
    page_context::PageContext,
    reactive::{create_effect, render_dynamic},
    request_card::RequestCard,
    undelivered::UndeliveredList,
};
use hitl_model::{
    clock::CountdownClock,
    locale::keys,
    queue::{Phase, SETTLE_TIMEOUT_MS},
};
use hitl_protocol::{Frame, Request, Uplink};
use js_sys::JsString;
use leptos::prelude::*;
use std::hash::{BuildHasher, Hash, Hasher};

/// A request as JSON, in which each field value and each side of a diff is an index into `texts`.
#[derive(PartialEq)]
pub struct PackedRequest {
    json: String,
    texts: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
enum UnpackError {
    #[error(transparent)]
    InvalidJson(#[from] serde_json::Error),
    #[error("the JSON of `request` does not parse as a `body` frame")]
    UnexpectedFrame,
    #[error("the text of field `{param}` must be a string")]
    TextNotString { param: String },
}

impl PackedRequest {
    pub fn new(json: String, texts: &[JsString]) -> Self {
        Self { json, texts: texts.iter().map(convert_long_string).collect() }
    }

    /// Parses the request. The JSON is wrapped in a `body` frame, so that the bundle reuses the
    /// socket's deserializer.
    fn unpack(&self) -> Result<Request, UnpackError> {
        let frame = format!(r#"{{"type":"body","request":{}}}"#, self.json);
        let Frame::Body { mut request } = serde_json::from_str::<Frame>(&frame)? else {
            return Err(UnpackError::UnexpectedFrame);
        };
        for field in &mut request.fields {
            let sides =
                field.diff.iter_mut().flat_map(|diff| [&mut diff.old_text, &mut diff.new_text]);
            for text in sides.chain(&mut field.value) {
                let full_text = text.parse().ok().and_then(|index: usize| self.texts.get(index));
                let build_error = || UnpackError::TextNotString { param: field.param.clone() };
                text.clone_from(full_text.ok_or_else(build_error)?);
            }
        }
        Ok(*request)
    }
}

#[component]
pub fn HostlessPanel(request: RwSignal<Option<PackedRequest>>) -> impl IntoView {
    let render_content = move || {
        Some(match request.read().as_ref()?.unpack() {
            Ok(request) => {
                let key = build_draft_key(&request);
                view! { <HostlessCard request key /> }.into_any()
            }
            Err(error) => {
                let format_error =
                    move || format_text(keys::PANEL_BAD_REQUEST, &[("error", &error)]);
                view! {
                    <p class="problem" role="alert">
                        {render_dynamic(format_error)}
                    </p>
                }
                .into_any()
            }
        })
    };
    view! {
        <div class="panel">
            <UndeliveredList />
            {render_dynamic(render_content)}
        </div>
    }
}

/// Returns the id of `request` with a hash of its content. A page may reuse an id, and a draft must
/// not be applied to a different request.
fn build_draft_key(request: &Request) -> String {
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    request.tool_name.hash(&mut hasher);
    for field in &request.fields {
        let sides = field.diff.as_ref().map(|diff| (&diff.old_text, &diff.new_text));
        (&field.param, field.get_text(), sides).hash(&mut hasher);
    }
    format!("{}:{:x}", request.id, hasher.finish())
}

#[component]
fn HostlessCard(request: Request, key: String) -> impl IntoView {
    let context = PageContext::get();
    let (phase, is_closed) = (RwSignal::new(Phase::Open), RwSignal::new(false));
    create_effect(move || {
        if phase.get() == Phase::Sent {
            start_timeout(SETTLE_TIMEOUT_MS, move || is_closed.set(true));
        }
    });
    let (id, draft_key) = (request.id.clone(), key.clone());
    let on_decision = Callback::new(move |decision| {
        phase.set(Phase::Sent);
        drafts::mark_delivered(&draft_key, false);
        let message = encode_message(None, Uplink::Decide { id: id.clone(), decision });
        context.invoke_callback(CallbackName::SendDecision, &[message.into()]);
    });
    let clock = Signal::stored(
        request.countdown.map(|countdown| CountdownClock::new(countdown, get_monotonic_time())),
    );
    let source = ReviewSource {
        draft: drafts::open_draft(
            key,
            String::new(),
            request.build_unmasked_summary().headline,
            &request,
        ),
        phase: phase.into(),
        clock,
        on_decision,
    };
    let review = CardState::new(request, RenderLocation::Panel, source);
    move || {
        (!is_closed.get())
            .then(|| review.render_with_context(|| view! { <RequestCard /> }.into_any()))
    }
}
