//! The state of one request under review, shared by all components of its card.

use crate::{
    browser::start_timeout, page_context::PageContext, reactive::create_memo, ui::use_clock_reading,
};
use hitl_model::{
    clock::{ClockReading, ClockState, CountdownClock},
    draft::Draft,
    queue::Phase,
};
use hitl_protocol::{Decision, Request};
use leptos::{context::Provider, prelude::*};
use std::sync::Arc;

/// A card ignores decisions for this long after it appears, because such a click was aimed at the
/// previous content.
const ARMING_DELAY_MS: u32 = 400;

/// The view in which a review is rendered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RenderLocation {
    Panel,
    Notice,
    /// The review page, which has its own request list and more space.
    Page,
    /// The history, where file previews are unified diffs.
    History,
}

/// The signals that a review reads, and the callback that receives its decision.
pub struct ReviewSource {
    /// The draft, and whether storing it failed.
    pub draft: (RwSignal<Draft>, RwSignal<bool>),
    pub phase: Signal<Phase>,
    pub clock: Signal<Option<CountdownClock>>,
    pub on_decision: Callback<Decision>,
}

#[derive(Clone, Copy)]
pub struct CardState {
    pub draft: RwSignal<Draft>,
    /// True if the draft must not be edited.
    pub is_locked: Signal<bool>,
    pub location: RenderLocation,
    /// True if a decision can be submitted.
    pub is_open: Memo<bool>,
    pub is_armed: RwSignal<bool>,
    pub phase: Signal<Phase>,
    pub(super) reading: Memo<Option<ClockReading>>,
    pub(super) clock: Signal<Option<CountdownClock>>,
    pub(super) is_unsaved: RwSignal<bool>,
    /// The last decision sent. It is cleared when the draft changes, because it then differs from
    /// the card.
    pub(super) retry_decision: RwSignal<Option<Decision>>,
    /// Incremented each time that the message input must take the focus.
    pub(super) message_focus_count: RwSignal<u32>,
    context: PageContext,
    request: StoredValue<Arc<Request>>,
    on_decision: Callback<Decision>,
}

impl CardState {
    pub fn new(request: Request, location: RenderLocation, source: ReviewSource) -> Self {
        let ReviewSource { draft: (draft, is_unsaved), phase, clock, on_decision } = source;
        let (context, reading) = (PageContext::get(), use_clock_reading(clock));
        let is_open = create_memo(move || {
            let has_timed_out =
                reading.get().is_some_and(|reading| reading.state == ClockState::TimedOut);
            // While disconnected, an edit cannot be reported, so the countdown would still approve
            // the request.
            let is_unreportable = clock.get().is_some_and(|clock| clock.approves_on_timeout())
                && context.connection().is_some_and(|connection| !connection.is_live());
            phase.with(Phase::accepts_input) && !has_timed_out && !is_unreportable
        });
        let (is_armed, retry_decision) = (RwSignal::new(false), RwSignal::new(None));
        start_timeout(ARMING_DELAY_MS, move || is_armed.set(true));
        Effect::watch(move || draft.track(), move |(), _, _| retry_decision.set(None), false);
        Self {
            draft,
            is_locked: create_memo(move || location == RenderLocation::Notice || !is_open.get())
                .into(),
            location,
            is_open,
            is_armed,
            phase,
            reading,
            clock,
            is_unsaved,
            retry_decision,
            message_focus_count: RwSignal::new(0),
            context,
            request: StoredValue::new(Arc::new(request)),
            on_decision,
        }
    }

    pub fn get() -> Self {
        expect_context()
    }

    /// Calls `render` with this review as context.
    pub fn render_with_context(self, render: impl FnOnce() -> AnyView + Send + 'static) -> AnyView {
        view! { <Provider value=self>{untrack(render)}</Provider> }.into_any()
    }

    pub fn request(self) -> Arc<Request> {
        self.request.get_value()
    }

    pub fn submit_decision(self, decision: Decision) {
        if self.is_open.get_untracked() {
            self.retry_decision.set(Some(decision.clone()));
            self.on_decision.run(decision);
        }
    }

    pub fn is_collapsed(self) -> bool {
        self.location == RenderLocation::Panel && self.context.is_collapsed.get()
    }

    pub fn focus_message(self) {
        self.context.is_collapsed.set(false);
        self.message_focus_count.update(|count| *count += 1);
    }

    /// Returns the rejection to send. Returns `None` and focuses the reason input if a required
    /// reason is missing or the input is collapsed.
    pub fn prepare_rejection(self) -> Option<Decision> {
        let request = self.request();
        let is_reason_missing = self.draft.read_untracked().is_missing_required_reason(&request);
        if is_reason_missing || (request.buttons.feedback.enabled && self.is_collapsed()) {
            self.focus_message();
            return None;
        }
        Some(self.draft.read_untracked().build_rejection())
    }
}
