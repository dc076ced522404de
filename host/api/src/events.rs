//! Delivers the host's events to its two kinds of subscriber.
//!
//! A reviewer can decide, receives encoded frames, and counts as a connected page. An observer
//! receives typed [`Event`]s and affects nothing: `whenUnavailable` ignores it, and a countdown
//! does not approve a request that only observers have received.

use crate::Outbox;
use futures_channel::mpsc;
use hitl_gate::{Holder, PendingRequest, Verdict, secrets};
use hitl_protocol::{Countdown, Frame, Outcome, Request, RequestId, Summary, limits};
use serde::{Serialize, Serializer};
use std::{collections::BTreeMap, sync::Arc};

/// An observer with a longer backlog is unsubscribed. The limit leaves room for the initial events.
const MAX_OBSERVER_BACKLOG: usize = 4 * limits::MAX_PENDING_CALLS;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Secrets in `summary` are masked.
    RequestOpened {
        summary: Arc<Summary>,
    },
    RequestSettled {
        id: RequestId,
        outcome: Outcome,
        is_allowed: bool,
    },
}

/// An observer's events. Dropping it unsubscribes. It ends if the host closes, or if the observer's
/// backlog overflows.
pub type EventStream = mpsc::Receiver<Event>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Transport {
    /// Carries full requests.
    ServerSentEvents,
    /// Carries summaries.
    Socket,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ReviewerId(u64);

impl From<ReviewerId> for Holder {
    fn from(id: ReviewerId) -> Self {
        Self::Socket(id.0)
    }
}

/// A pending request with the current state of its countdown.
type QueueEntry<'a> = (&'a PendingRequest, Option<Countdown>);

#[derive(Default)]
pub(crate) struct Subscribers {
    reviewers: BTreeMap<ReviewerId, (Transport, Outbox)>,
    last_reviewer_id: ReviewerId,
    observers: Vec<mpsc::Sender<Event>>,
}

impl Subscribers {
    /// Subscribes a reviewer, and sends it a snapshot of `entries`.
    pub fn add_reviewer<'a>(
        &mut self,
        transport: Transport,
        outbox: &Outbox,
        entries: impl Iterator<Item = QueueEntry<'a>>,
    ) -> ReviewerId {
        outbox.push(match transport {
            Transport::ServerSentEvents => {
                Frame::Snapshot { requests: entries.map(LazyRequest).collect() }.encode()
            }
            Transport::Socket => {
                Frame::Snapshot { requests: entries.map(build_summary).collect() }.encode()
            }
        });
        self.last_reviewer_id.0 += 1;
        self.reviewers.insert(self.last_reviewer_id, (transport, outbox.clone()));
        self.last_reviewer_id
    }

    pub fn remove_reviewer(&mut self, id: ReviewerId) {
        self.reviewers.remove(&id);
    }

    /// Subscribes an observer, and sends it [`Event::RequestOpened`] for each of `entries`.
    pub fn add_observer<'a>(
        &mut self,
        entries: impl Iterator<Item = QueueEntry<'a>>,
    ) -> EventStream {
        let (mut sender, events) = mpsc::channel(MAX_OBSERVER_BACKLOG);
        if entries.map(build_opened_event).all(|event| sender.try_send(event).is_ok()) {
            self.observers.push(sender);
        }
        events
    }

    pub fn count_reviewers(&self) -> usize {
        self.reviewers.len()
    }

    pub fn has_reviewers(&self) -> bool {
        !self.reviewers.is_empty()
    }

    /// Announces a new request. `next_id` is the request that follows it in the queue.
    pub fn announce_request(&mut self, entry: QueueEntry, next_id: Option<&RequestId>) {
        self.send_to_transport(Transport::Socket, || {
            Frame::Request { request: build_summary(entry), before: next_id.cloned() }.encode()
        });
        self.send_to_transport(Transport::ServerSentEvents, || {
            Frame::Request { request: LazyRequest(entry), before: next_id.cloned() }.encode()
        });
        self.send_to_observers(|| build_opened_event(entry));
    }

    pub fn announce_settlement(&mut self, id: &RequestId, verdict: &Verdict) {
        let (outcome, is_allowed) = (verdict.get_outcome(), verdict.is_allowed());
        let run = (outcome == Outcome::Timeout).then_some(is_allowed);
        self.send_to_reviewers(&Frame::Settled { id: id.clone(), outcome, run });
        self.send_to_observers(|| Event::RequestSettled { id: id.clone(), outcome, is_allowed });
    }

    /// Sends `frame` to the reviewers on both transports.
    pub fn send_to_reviewers(&mut self, frame: &Frame) {
        let text = Arc::new(frame.encode());
        self.reviewers.retain(|_, (_, outbox)| outbox.push(text.clone()));
    }

    pub fn send_to_sockets(&mut self, frame: &Frame) {
        self.send_to_transport(Transport::Socket, || frame.encode());
    }

    /// Ends every subscriber's stream.
    pub fn disconnect_all(&mut self) {
        std::mem::take(&mut self.reviewers).values().for_each(|(_, outbox)| outbox.close());
        self.observers.clear();
    }

    /// Calls `encode_frame` at most once, and only if a reviewer uses `target`.
    fn send_to_transport(&mut self, target: Transport, encode_frame: impl Fn() -> String) {
        let mut text: Option<Arc<String>> = None;
        self.reviewers.retain(|_, (transport, outbox)| {
            *transport != target
                || outbox.push(text.get_or_insert_with(|| encode_frame().into()).clone())
        });
    }

    fn send_to_observers(&mut self, build_event: impl FnOnce() -> Event) {
        if !self.observers.is_empty() {
            let event = build_event();
            self.observers.retain_mut(|sender| sender.try_send(event.clone()).is_ok());
        }
    }
}

fn build_summary((pending_request, countdown): QueueEntry) -> Summary {
    Summary { countdown, ..secrets::summarize_request(&pending_request.request) }
}

fn build_opened_event(entry: QueueEntry) -> Event {
    Event::RequestOpened { summary: Arc::new(build_summary(entry)) }
}

/// Clones its request only during serialization, because a snapshot may total a gigabyte.
struct LazyRequest<'a>(QueueEntry<'a>);

impl Serialize for LazyRequest<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (pending_request, countdown) = self.0;
        let mut request = Request { countdown, ..pending_request.request.clone() };
        request.fields.iter_mut().for_each(|field| field.full_value = None);
        request.serialize(serializer)
    }
}
