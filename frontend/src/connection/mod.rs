//! A page's connection to a host: the queue of pending requests, and messages with their responses.

mod error;
mod socket;

pub use error::{FetchError, SetupProblem};
pub use socket::encode_message;

use crate::{browser::get_monotonic_time, callbacks::PageCallbacks, drafts, long_lived::LongLived};
use futures_channel::{mpsc::UnboundedSender, oneshot};
use futures_util::future::{AbortHandle, Abortable, FutureExt};
use gloo_timers::future::TimeoutFuture;
use hitl_model::request_kind::KindCapabilities;
use hitl_model::{
    error::UplinkError,
    queue::{EXPIRED_DISPLAY_MS, Phase, Queue, SETTLE_TIMEOUT_MS},
};
use hitl_protocol::{
    Decision, DecisionKind, Frame, ListedRule, Outcome, PlanEnded, RequestId, Summary, Switches,
    TimeoutAction, Uplink, VoidApproval, limits,
};
use leptos::prelude::*;
use socket::Channel;
use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::{Rc, Weak},
};
use wasm_bindgen_futures::spawn_local;

/// From this queue length on, or during a bulk rejection, queue changes are rendered in batches.
const BATCH_THRESHOLD: usize = 200;
const BATCH_DELAY_MS: u32 = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConnectionStatus {
    Connecting,
    Live,
    Reconnecting,
    /// No connection attempt has succeeded yet.
    Unreachable,
    /// The page has no endpoint or no token.
    NoChannel,
    Refused,
}

/// The result of a message: the frame that it requested, if the host sent one that the page can
/// parse.
pub type Response = Result<Option<Frame>, UplinkError>;

/// Whether a decision contains its request's draft.
#[derive(Clone, Copy, PartialEq)]
pub enum DraftInclusion {
    Included,
    Excluded,
}

pub struct Connection {
    pub status: LongLived<ArcRwSignal<ConnectionStatus>>,
    /// `None` until the host responds to `listRules`.
    pub rules: LongLived<ArcRwSignal<Option<Vec<ListedRule>>>>,
    /// `None` until the host responds to `listSwitches`.
    pub switches: ArcRwSignal<Option<Switches>>,
    pub problems: ArcRwSignal<Vec<SetupProblem>>,
    pub plans_ended: ArcRwSignal<Vec<PlanEnded>>,
    /// Ordered from oldest to newest.
    pub void_approvals: ArcRwSignal<Vec<VoidApproval>>,
    pub panels: LongLived<ArcRwSignal<PanelRegistry>>,
    initial_channel: Option<Channel>,
    endpoint: RefCell<String>,
    queue: RefCell<Queue>,
    queue_changed: LongLived<ArcRwSignal<()>>,
    is_batching: Cell<bool>,
    /// The ids of the requests whose decision has no reply yet.
    in_flight_ids: RefCell<Vec<RequestId>>,
    outbox: RefCell<Option<UnboundedSender<String>>>,
    /// The senders that complete pending responses, keyed by the `seq` of their messages.
    response_senders: RefCell<BTreeMap<u32, oneshot::Sender<Response>>>,
    /// The frame that a message requested. The host sends it immediately before the reply to that
    /// message.
    requested_frame: Cell<Option<Frame>>,
    next_seq: Cell<u32>,
    socket_task: AbortHandle,
}

/// The state that the page's panels share with its notice.
#[derive(Clone, Default, PartialEq)]
pub struct PanelRegistry {
    pub mounted_count: usize,
    pub reachable_count: usize,
    /// The request whose card the notice has asked a panel to scroll to.
    pub focus_request_id: Option<RequestId>,
}

thread_local! {
    static CONNECTIONS: RefCell<Vec<Weak<Connection>>> = const { RefCell::new(Vec::new()) };
}

impl Connection {
    /// Returns the page's connection for the channel of `callbacks`, and opens one if there is
    /// none.
    pub fn get_or_open(callbacks: &PageCallbacks) -> Rc<Self> {
        let channel = Channel::from_callbacks(callbacks);
        CONNECTIONS.with_borrow_mut(|connections| {
            connections.retain(|connection| connection.strong_count() > 0);
            let mut open_connections = connections.iter().filter_map(Weak::upgrade);
            let existing_connection = open_connections
                .find(|connection| channel.is_some() && connection.initial_channel == channel);
            existing_connection.unwrap_or_else(|| {
                let connection = Self::open(callbacks.clone(), channel);
                connections.push(Rc::downgrade(&connection));
                connection
            })
        })
    }

    fn open(callbacks: PageCallbacks, initial_channel: Option<Channel>) -> Rc<Self> {
        let (socket_task, registration) = AbortHandle::new_pair();
        let connection = Rc::new(Self {
            status: LongLived(ArcRwSignal::new(ConnectionStatus::Connecting)),
            rules: LongLived::default(),
            switches: ArcRwSignal::default(),
            problems: ArcRwSignal::default(),
            plans_ended: ArcRwSignal::default(),
            void_approvals: ArcRwSignal::default(),
            panels: LongLived::default(),
            initial_channel,
            endpoint: RefCell::default(),
            queue: RefCell::default(),
            queue_changed: LongLived::default(),
            is_batching: Cell::new(false),
            in_flight_ids: RefCell::default(),
            outbox: RefCell::default(),
            response_senders: RefCell::default(),
            requested_frame: Cell::default(),
            next_seq: Cell::new(0),
            socket_task,
        });
        let socket_loop = socket::run_reconnect_loop(Rc::downgrade(&connection), callbacks);
        spawn_local(Abortable::new(socket_loop, registration).map(drop));
        connection
    }

    pub fn is_live(&self) -> bool {
        self.status.get() == ConnectionStatus::Live
    }

    /// Returns the URL that drafts are stored under, which is empty before the first snapshot.
    pub fn endpoint(&self) -> String {
        self.endpoint.borrow().clone()
    }

    pub fn read_queue<T>(&self, read: impl FnOnce(&Queue) -> T) -> T {
        self.queue_changed.track();
        read(&self.queue.borrow())
    }

    /// Returns true if the request with the draft `key` can still be decided, has a decision in
    /// flight, or has a replacement that inherits the draft.
    pub fn is_draft_in_use(&self, key: &str) -> bool {
        let id = &RequestId::from(key);
        self.read_queue(|queue| {
            queue.get(id).is_some_and(|entry| entry.phase != Phase::Expired)
                || queue.has_replacement(id)
        }) || self.in_flight_ids.borrow().iter().any(|in_flight_id| in_flight_id == id)
    }

    /// Sends `message` immediately and returns its response. Drop the future to ignore the
    /// response.
    pub fn send_message(&self, message: Uplink) -> impl Future<Output = Response> + use<> {
        let seq = self.next_seq.replace(self.next_seq.get().wrapping_add(1));
        let text = encode_message(Some(seq), message);
        let (sender, receiver) = oneshot::channel();
        if text.len() > limits::MAX_UPLINK_BYTES {
            let _ = sender.send(Err(UplinkError::TooLarge));
        } else if self
            .outbox
            .borrow()
            .as_ref()
            .is_some_and(|outbox| outbox.unbounded_send(text).is_ok())
        {
            self.response_senders.borrow_mut().insert(seq, sender);
        }
        async { receiver.await.unwrap_or(Err(UplinkError::NotConnected)) }
    }

    /// Reports that the request `id` has a draft, so that its countdown does not approve it. A lost
    /// message is sent again after the next snapshot.
    pub fn report_draft(&self, id: RequestId) {
        drop(self.send_message(Uplink::Draft { id }));
    }

    /// Sends `decision` and processes the reply, even if the card closes first. The future returns
    /// true if the host accepted the decision.
    pub fn send_decision(
        self: &Rc<Self>,
        id: RequestId,
        decision: Decision,
        draft_inclusion: DraftInclusion,
    ) -> impl Future<Output = bool> + use<> {
        let (sender, receiver) = oneshot::channel();
        let entry =
            self.queue.borrow().get(&id).filter(|entry| entry.phase.accepts_input()).cloned();
        if let Some(entry) = entry {
            let can_become_stale =
                decision.kind != DecisionKind::Reject && entry.summary.kind.can_become_stale();
            self.in_flight_ids.borrow_mut().push(id.clone());
            self.update_queue(|queue| queue.set_phase(&id, Phase::Sending));
            let response = self.send_message(Uplink::Decide { id: id.clone(), decision });
            let connection = self.clone();
            spawn_local(async move {
                let response = response.await;
                let _ = sender.send(response.is_ok());
                // The replacement of a stale approval may arrive before this response.
                if response.is_ok()
                    && draft_inclusion == DraftInclusion::Included
                    && !connection.queue.borrow().has_replacement(&id)
                {
                    drafts::mark_delivered(&id, can_become_stale);
                }
                connection.finish_decision(id, response);
            });
        }
        async { receiver.await.unwrap_or(false) }
    }

    fn finish_decision(self: &Rc<Self>, id: RequestId, response: Response) {
        self.in_flight_ids.borrow_mut().retain(|in_flight_id| *in_flight_id != id);
        let phase = response.map_or_else(Phase::Failed, |_| Phase::Sent);
        if phase == Phase::Sent {
            self.schedule_removal(SETTLE_TIMEOUT_MS, id.clone());
        }
        self.update_queue(|queue| queue.set_phase(&id, phase));
    }

    fn handle_frame(self: &Rc<Self>, frame: Frame) {
        match frame {
            Frame::Snapshot { requests } => {
                requests.iter().for_each(|summary| self.reconcile_draft(summary));
                self.void_approvals.set(Vec::new());
                self.update_queue(|queue| queue.apply_snapshot(requests, get_monotonic_time()));
                untrack(|| {
                    drafts::remove_blank_orphans(&self.endpoint(), &|key| self.is_draft_in_use(key))
                });
            }
            Frame::Request { request, before } => {
                self.reconcile_draft(&request);
                self.update_queue(|queue| {
                    queue.insert(request, before.as_ref(), get_monotonic_time())
                })
            }
            Frame::Settled { id, outcome, run } => {
                self.update_queue(|queue| queue.settle(&id, outcome, run));
                if outcome == Outcome::Timeout {
                    self.schedule_removal(EXPIRED_DISPLAY_MS, id);
                }
            }
            Frame::Void { approval } => {
                let mut approvals = self.void_approvals.write();
                approvals.retain(|existing_entry| existing_entry.id != approval.id);
                approvals.push(*approval);
            }
            Frame::VoidDismissed { id } => {
                self.void_approvals.write().retain(|approval| approval.id != id)
            }
            Frame::HoldAck(ack) => {
                self.update_queue(|queue| queue.apply_hold_ack(&ack, get_monotonic_time()))
            }
            Frame::Rules { rules } => self.rules.set(Some(rules)),
            Frame::Switches(switches) => self.switches.set(Some(switches)),
            Frame::PlanEnded(plan) => {
                let mut plans = self.plans_ended.write();
                plans.retain(|existing_entry| existing_entry.id != plan.id);
                plans.push(plan);
            }
            Frame::Problems { problems, details } => {
                self.problems.set(SetupProblem::from_parts(problems, details))
            }
            Frame::Reply { seq, failure } => {
                let requested_frame = self.requested_frame.take();
                if let Some(sender) =
                    seq.and_then(|seq| self.response_senders.borrow_mut().remove(&seq))
                {
                    let _ = sender
                        .send(failure.map_or(Ok(requested_frame), |failure| Err(failure.into())));
                }
            }
            Frame::Body { .. }
            | Frame::Coverage { .. }
            | Frame::Log { .. }
            | Frame::LogDetail { .. } => {
                self.requested_frame.set(Some(frame));
            }
            Frame::Ping => {}
        }
    }

    /// Synchronizes the stored drafts and the host for the request of `summary`, whose card may not
    /// be open.
    fn reconcile_draft(&self, summary: &Summary) {
        summary.replaces.as_deref().into_iter().for_each(drafts::mark_undelivered);
        let approves_on_timeout =
            summary.countdown.is_some_and(|countdown| countdown.action == TimeoutAction::Approve);
        if approves_on_timeout && drafts::has_input(&summary.id) {
            self.report_draft(summary.id.clone());
        }
    }

    fn update_queue(self: &Rc<Self>, update: impl FnOnce(&mut Queue)) {
        update(&mut self.queue.borrow_mut());
        if self.queue.borrow().iter().len() < BATCH_THRESHOLD
            && self.in_flight_ids.borrow().len() <= 1
        {
            self.queue_changed.notify();
        } else if !self.is_batching.replace(true) {
            self.schedule_callback(BATCH_DELAY_MS, |connection| {
                connection.is_batching.set(false);
                connection.queue_changed.notify();
            });
        }
    }

    fn schedule_removal(self: &Rc<Self>, delay_ms: u32, id: RequestId) {
        if self.queue.borrow().get(&id).is_some() {
            self.schedule_callback(delay_ms, move |connection| {
                connection.update_queue(|queue| queue.remove(&id))
            });
        }
    }

    fn schedule_callback(
        self: &Rc<Self>,
        delay_ms: u32,
        callback: impl FnOnce(&Rc<Self>) + 'static,
    ) {
        let connection = Rc::downgrade(self);
        spawn_local(async move {
            TimeoutFuture::new(delay_ms).await;
            if let Some(connection) = connection.upgrade() {
                callback(&connection);
            }
        });
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.socket_task.abort();
    }
}
