//! The bounded queue of frames that wait to be sent to one reviewer.

use futures_util::Stream;
use hitl_protocol::limits::MIB;
use std::collections::VecDeque;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};

// A reviewer that exceeds either limit is disconnected, and gets a snapshot when it reconnects.
const MAX_BACKLOG_BYTES: usize = 64 * MIB;
const MAX_BACKLOG_FRAMES: usize = 1 << 16;

/// A stream of frames, each one line of JSON. It ends when the host disconnects the reviewer.
#[derive(Clone, Default)]
pub struct Outbox(Arc<Mutex<Backlog>>);

#[derive(Default)]
struct Backlog {
    frames: VecDeque<Arc<String>>,
    byte_count: usize,
    is_closed: bool,
    waker: Option<Waker>,
}

impl Outbox {
    fn lock_backlog(&self) -> MutexGuard<'_, Backlog> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Applies `update` unless the outbox is closed. Returns whether it is open afterwards.
    fn update_backlog(&self, update: impl FnOnce(&mut Backlog)) -> bool {
        let mut backlog = self.lock_backlog();
        if !backlog.is_closed {
            update(&mut backlog);
        }
        backlog.waker.take().into_iter().for_each(Waker::wake);
        !backlog.is_closed
    }

    /// Appends `frame`. Returns false if the outbox is closed, or has now overflowed.
    pub(crate) fn push(&self, frame: impl Into<Arc<String>>) -> bool {
        let frame = frame.into();
        self.update_backlog(|backlog| {
            if backlog.byte_count > MAX_BACKLOG_BYTES || backlog.frames.len() == MAX_BACKLOG_FRAMES
            {
                (backlog.frames, backlog.byte_count, backlog.is_closed) =
                    (VecDeque::new(), 0, true);
            } else {
                backlog.byte_count += frame.len();
                backlog.frames.push_back(frame);
            }
        })
    }

    /// Ends the stream after the frames that are already queued.
    pub(crate) fn close(&self) {
        self.update_backlog(|backlog| backlog.is_closed = true);
    }
}

impl Stream for Outbox {
    type Item = Arc<String>;

    fn poll_next(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Arc<String>>> {
        let mut backlog = self.lock_backlog();
        let frame = backlog.frames.pop_front();
        backlog.byte_count -= frame.as_ref().map_or(0, |frame| frame.len());
        if frame.is_some() || backlog.is_closed {
            return Poll::Ready(frame);
        }
        backlog.waker = Some(context.waker().clone());
        Poll::Pending
    }
}
