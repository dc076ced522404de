//! Tracks the page's copy of the pending requests, and selects the one that a panel shows.

use crate::{clock::CountdownClock, error::UplinkError, request_kind::KindCapabilities};
use hitl_protocol::{HoldAck, MonotonicMillis, Outcome, Request, RequestId, SessionId, Summary};
use indexmap::IndexMap;
use std::{collections::HashSet, sync::Arc};

/// How long a card remains visible after its request has timed out.
pub const EXPIRED_DISPLAY_MS: u32 = 5000;
/// How long to wait for the `settled` frame after the host has accepted a decision.
pub const SETTLE_TIMEOUT_MS: u32 = 8000;

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub summary: Arc<Summary>,
    pub clock: Option<CountdownClock>,
    pub phase: Phase,
    /// Whether the timeout allowed the call to run. `None` until the host reports it.
    pub ran_on_timeout: Option<bool>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Open,
    Sending,
    /// The host accepted the decision.
    Sent,
    /// The decision was not delivered or was refused.
    Failed(UplinkError),
    /// The request timed out, and the timeout action was applied.
    Expired,
}

impl Phase {
    pub fn is_undecided(&self) -> bool {
        !matches!(self, Self::Sent | Self::Expired)
    }

    pub fn accepts_input(&self) -> bool {
        matches!(self, Self::Open | Self::Failed(_))
    }
}

/// The state that determines which request a panel shows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PanelSelection {
    /// The session that is currently displayed.
    pub session: Option<SessionId>,
    /// If true, the panel ignores requests from other sessions.
    pub only_session: bool,
    /// The ids of the requests on which the reviewer clicked Later.
    pub deferred_ids: HashSet<RequestId>,
}

impl PanelSelection {
    pub fn includes_request(&self, summary: &Summary) -> bool {
        !self.only_session || !self.is_other_session(&summary.session_id)
    }

    pub fn is_other_session(&self, session_id: &SessionId) -> bool {
        self.session.as_ref().is_some_and(|session| session != session_id)
    }

    /// Returns true if the request is hidden because it was deferred. A deferred call is still
    /// shown in its own session, whose agent is blocked on it.
    pub fn is_deferred(&self, summary: &Summary) -> bool {
        self.deferred_ids.contains(&summary.id)
            && (!summary.kind.blocks_agent() || self.is_other_session(&summary.session_id))
    }

    /// Defers the request `id` and all calls from other sessions, so that one click restores the
    /// composer.
    pub fn defer_request(&mut self, queue: &Queue, id: &RequestId) {
        let summaries = queue.iter().map(|entry| &entry.summary);
        let deferred_summaries = summaries.filter(|summary| {
            summary.id == *id
                || self.deferred_ids.contains(&summary.id)
                || (summary.kind.blocks_agent() && self.is_other_session(&summary.session_id))
        });
        self.deferred_ids = deferred_summaries.map(|summary| summary.id.clone()).collect();
    }
}

/// The requests, in the same order as the host's queue.
#[derive(Debug, Default)]
pub struct Queue(IndexMap<RequestId, Entry>);

impl Queue {
    pub fn get(&self, id: &RequestId) -> Option<&Entry> {
        self.0.get(id)
    }

    pub fn get_index(&self, id: &RequestId) -> Option<usize> {
        self.0.get_index_of(id)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Entry> {
        self.0.values()
    }

    pub fn iter_undecided(&self) -> impl Iterator<Item = &Entry> {
        self.iter().filter(|entry| entry.phase.is_undecided())
    }

    /// Replaces the queue with `summaries`. A `Failed` phase is preserved, since the failure is
    /// often the cause of the reconnection.
    pub fn apply_snapshot(&mut self, summaries: Vec<Summary>, now: MonotonicMillis) {
        let previous_entries = std::mem::take(&mut self.0);
        summaries.into_iter().for_each(|summary| self.insert(summary, None, now));
        for (id, entry) in
            previous_entries.into_iter().filter(|(_, entry)| entry.phase.accepts_input())
        {
            self.set_phase(&id, entry.phase);
        }
    }

    /// Inserts a request before the one with the id `next_id`, or at the end if there is none.
    pub fn insert(&mut self, summary: Summary, next_id: Option<&RequestId>, now: MonotonicMillis) {
        // Remove the card of a voided timeout approval, which would still state that the call runs.
        if let Some(replaced_id) = &summary.replaces
            && self.get(replaced_id).is_some_and(|entry| entry.phase == Phase::Expired)
        {
            self.remove(replaced_id);
        }
        let clock = summary.countdown.map(|countdown| CountdownClock::new(countdown, now));
        let entry =
            Entry { summary: Arc::new(summary), clock, phase: Phase::Open, ran_on_timeout: None };
        let id = entry.summary.id.clone();
        match next_id.and_then(|id| self.0.get_index_of(id)) {
            Some(index) => drop(self.0.insert_before(index, id, entry)),
            None => drop(self.0.insert(id, entry)),
        }
    }

    /// Returns whether an open request replaces the one with this `id`.
    pub fn has_replacement(&self, id: &RequestId) -> bool {
        self.iter_undecided().any(|entry| entry.summary.replaces.as_ref() == Some(id))
    }

    /// Removes the request `id`. If it timed out, marks it `Expired` instead; the caller removes it
    /// later.
    pub fn settle(&mut self, id: &RequestId, outcome: Outcome, run: Option<bool>) {
        match self.0.get_mut(id) {
            Some(entry) if outcome == Outcome::Timeout => {
                entry.phase = Phase::Expired;
                entry.ran_on_timeout = run;
                entry.clock.iter_mut().for_each(CountdownClock::expire);
            }
            _ => self.remove(id),
        }
    }

    pub fn remove(&mut self, id: &RequestId) {
        self.0.shift_remove(id);
    }

    pub fn apply_hold_ack(&mut self, ack: &HoldAck, now: MonotonicMillis) {
        if let Some(clock) = self.0.get_mut(&ack.id).and_then(|entry| entry.clock.as_mut()) {
            clock.apply_hold_ack(ack, now);
        }
    }

    pub fn set_phase(&mut self, id: &RequestId, phase: Phase) {
        if let Some(entry) = self.0.get_mut(id).filter(|entry| entry.phase != Phase::Expired) {
            entry.phase = phase;
        }
    }

    /// Returns the request for a panel to show, skipping deferred ones. In order of precedence:
    ///
    /// 1. the call that has the id `shown_id`, even if it has timed out;
    /// 2. the oldest call of the current session;
    /// 3. the oldest call of any other session;
    /// 4. the oldest plan of the current session.
    pub fn select_entry(
        &self,
        selection: &PanelSelection,
        shown_id: Option<&RequestId>,
    ) -> Option<&Entry> {
        let get_rank = |Entry { summary, phase, .. }: &Entry| {
            let is_shown = shown_id == Some(&summary.id);
            let has_expired = *phase == Phase::Expired && !is_shown;
            if has_expired || !selection.includes_request(summary) || selection.is_deferred(summary)
            {
                return None;
            }
            match (!summary.kind.blocks_agent(), selection.is_other_session(&summary.session_id)) {
                (false, _) if is_shown => Some(1),
                (false, false) => Some(2),
                (false, true) => Some(3),
                (true, false) => Some(4),
                (true, true) => None,
            }
        };
        let ranked_entries = self.iter().filter_map(|entry| Some((get_rank(entry)?, entry)));
        ranked_entries.min_by_key(|(rank, _)| *rank).map(|(_, entry)| entry)
    }
}

/// Returns a placeholder for a request whose body cannot be loaded. It has enough data to display
/// the tool name and to reject the request with a reason.
pub fn create_placeholder_request(summary: &Summary) -> Request {
    let Summary { id, session_id, tool_name, agent, .. } = summary.clone();
    let mut request = Request { id, session_id, tool_name, agent, ..Request::default() };
    request.buttons.feedback.enabled = true;
    request
}

/// Returns the display name of an untitled session: the shortest suffix of `id` that follows a `-`
/// and has at least six characters.
pub fn shorten_session_id(id: &SessionId) -> &str {
    let mut suffixes = id.rmatch_indices('-').map(|(dash_index, _)| &id[dash_index + 1..]);
    suffixes.find(|suffix| suffix.chars().count() >= 6).unwrap_or(id)
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use hitl_protocol::RequestKind;

    /// Creates a queue from `(id, session_id, kind)` tuples.
    pub fn create_queue(requests: &[(&str, &str, RequestKind)]) -> Queue {
        let mut queue = Queue::default();
        for &(id, session, kind) in requests {
            let request =
                Request { id: id.into(), session_id: session.into(), ..Request::default() };
            queue.insert(
                Summary { kind, headline: id.into(), ..request.build_unmasked_summary() },
                None,
                MonotonicMillis(0),
            );
        }
        queue
    }

    fn get_selected_id<'a>(
        queue: &'a Queue,
        selection: &PanelSelection,
        shown_id: Option<&str>,
    ) -> Option<&'a str> {
        let shown_id = shown_id.map(RequestId::from);
        queue.select_entry(selection, shown_id.as_ref()).map(|entry| entry.summary.id.as_str())
    }

    #[test]
    fn a_plan_is_shown_only_in_its_own_session_and_after_all_calls() {
        let mut queue =
            create_queue(&[("plan", "a", RequestKind::Plan), ("call", "b", RequestKind::Call)]);
        let select_session = |session: &str| PanelSelection {
            session: Some(session.into()),
            ..PanelSelection::default()
        };
        assert_eq!(get_selected_id(&queue, &select_session("a"), None), Some("call"));
        assert_eq!(
            get_selected_id(
                &queue,
                &PanelSelection { only_session: true, ..select_session("a") },
                None
            ),
            Some("plan")
        );
        queue.settle(&"call".into(), Outcome::User, None);
        assert_eq!(get_selected_id(&queue, &select_session("a"), None), Some("plan"));
        assert_eq!(get_selected_id(&queue, &select_session("b"), None), None);
        let mut selection = select_session("a");
        selection.defer_request(&queue, &"plan".into());
        assert_eq!(get_selected_id(&queue, &selection, Some("plan")), None);
    }

    #[test]
    fn a_call_of_the_current_session_has_priority_but_does_not_replace_the_shown_card() {
        let queue =
            create_queue(&[("old", "b", RequestKind::Call), ("own", "a", RequestKind::Call)]);
        let selection = PanelSelection { session: Some("a".into()), ..PanelSelection::default() };
        assert_eq!(get_selected_id(&queue, &selection, None), Some("own"));
        assert_eq!(get_selected_id(&queue, &selection, Some("old")), Some("old"));
    }

    #[test]
    fn later_defers_the_waiting_calls_of_other_sessions_only_outside_those_sessions() {
        let requests = ["b", "c", "d"].map(|id| (id, id, RequestKind::Call));
        let mut selection =
            PanelSelection { session: Some("a".into()), ..PanelSelection::default() };
        selection.defer_request(&create_queue(&requests[..2]), &"b".into());
        assert_eq!(get_selected_id(&create_queue(&requests[..2]), &selection, Some("b")), None);
        assert_eq!(get_selected_id(&create_queue(&requests), &selection, None), Some("d"));
        selection.session = Some("c".into());
        assert_eq!(get_selected_id(&create_queue(&requests), &selection, None), Some("c"));
    }

    #[test]
    fn a_timed_out_request_remains_only_in_the_panel_that_showed_it() {
        let mut queue =
            create_queue(&[("old", "a", RequestKind::Call), ("new", "a", RequestKind::Call)]);
        queue.settle(&"old".into(), Outcome::Timeout, Some(false));
        queue.set_phase(&"old".into(), Phase::Failed(UplinkError::NotConnected));
        assert_eq!(queue.iter_undecided().count(), 1);
        assert_eq!(get_selected_id(&queue, &PanelSelection::default(), Some("old")), Some("old"));
        assert_eq!(get_selected_id(&queue, &PanelSelection::default(), None), Some("new"));
    }

    #[test]
    fn a_session_id_is_shortened_to_its_suffix() {
        for (id, expected) in
            [("s-1-0123456789", "0123456789"), ("a-shell-42", "shell-42"), ("短", "短")]
        {
            assert_eq!(shorten_session_id(&id.into()), expected);
        }
    }
}
