//! The countdown indicator of a request.

use super::{Icon, render_icon};
use crate::{
    browser::{get_monotonic_time, start_timeout},
    locale::{format_text, get_text},
    reactive::{create_effect, create_memo, render_dynamic},
};
use hitl_model::{
    clock::{ClockReading, ClockState, CountdownClock},
    locale::keys,
};
use hitl_protocol::TimeoutAction;
use leptos::prelude::*;

/// Returns a memo of the reading of `clock`, which is updated whenever the displayed seconds
/// change.
pub fn use_clock_reading(clock: Signal<Option<CountdownClock>>) -> Memo<Option<ClockReading>> {
    let tick = Trigger::new();
    create_effect(move || {
        tick.track();
        if let Some(delay_ms) =
            clock.get().and_then(|clock| clock.get_ms_until_change(get_monotonic_time()))
        {
            start_timeout(delay_ms, move || tick.notify());
        }
    });
    create_memo(move || {
        tick.track();
        clock.get().map(|clock| clock.get_reading(get_monotonic_time()))
    })
}

#[component]
pub fn Countdown(
    reading: Memo<Option<ClockReading>>,
    /// If true, also shows the timeout action.
    #[prop(optional)]
    is_action_shown: bool,
) -> impl IntoView {
    let render_countdown = move |reading: ClockReading| {
        let seconds = format_text(keys::PANEL_SECONDS, &[("n", &reading.remaining_seconds)]);
        let action_text = get_text(match reading.action {
            TimeoutAction::Approve => keys::PANEL_THEN_APPROVE,
            TimeoutAction::Reject => keys::PANEL_THEN_REJECT,
            TimeoutAction::Notify => keys::PANEL_THEN_NOTIFY,
        });
        let (state, icon, text) = match reading.state {
            ClockState::Running => ("running", Icon::Clock, seconds),
            ClockState::Urgent => ("urgent", Icon::Clock, seconds),
            ClockState::Paused => {
                ("paused", Icon::Pause, format!("{seconds} · {}", get_text(keys::PANEL_PAUSED)))
            }
            ClockState::TimedOut => {
                ("timed-out", Icon::Clock, get_text(keys::PANEL_TIMED_OUT).to_owned())
            }
        };
        let is_pending = reading.state != ClockState::TimedOut;
        view! {
            <span class="countdown" role="timer" aria-live="off" data-state=state title=action_text>
                {render_icon(icon)}
                {text}
            </span>
            {(is_action_shown && is_pending)
                .then(|| view! { <span class="countdown-ending">{action_text}</span> })}
        }
    };
    render_dynamic(move || reading.get().map(render_countdown))
}
