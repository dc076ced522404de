//! Signals that live as long as the page without accumulating references to disposed subscribers.
//!
//! Leptos keeps a weak pointer to every subscriber that a source has ever had. Each pointer keeps
//! its target's allocation alive until the source itself is dropped.

use leptos::{
    prelude::*,
    reactive::graph::{AnySource, AnySubscriber, Observer, Source, ToAnySource},
};
use std::{cell::RefCell, collections::HashSet, ops::Deref, panic::Location};

/// A signal or memo that outlives many of its subscribers, and unsubscribes the disposed ones.
#[derive(Clone, Copy, Default)]
pub struct LongLived<S: SourceNode>(pub S);

pub trait SourceNode: Track + ReadUntracked {
    /// Returns the node as a type-erased source. The node must not be disposed.
    fn get_source(&self) -> AnySource;
}

impl<T: Send + Sync + 'static> SourceNode for RwSignal<T> {
    fn get_source(&self) -> AnySource {
        self.to_any_source()
    }
}

impl<T: 'static> SourceNode for ArcRwSignal<T> {
    fn get_source(&self) -> AnySource {
        self.to_any_source()
    }
}

impl<T: Send + Sync + 'static> SourceNode for Memo<T> {
    fn get_source(&self) -> AnySource {
        ArcMemo::from(*self).to_any_source()
    }
}

impl<S: SourceNode> Track for LongLived<S> {
    fn track(&self) {
        self.0.track();
        if let Some(subscriber) = Observer::get().filter(|_| self.0.try_read_untracked().is_some())
        {
            record_subscription(self.0.get_source(), subscriber);
        }
    }
}

impl<S: SourceNode> ReadUntracked for LongLived<S> {
    type Value = S::Value;

    fn try_read_untracked(&self) -> Option<S::Value> {
        self.0.try_read_untracked()
    }
}

impl<S: SourceNode> DefinedAt for LongLived<S> {
    fn defined_at(&self) -> Option<&'static Location<'static>> {
        self.0.defined_at()
    }
}

impl<S: SourceNode> Deref for LongLived<S> {
    type Target = S;

    fn deref(&self) -> &S {
        &self.0
    }
}

#[derive(Default)]
struct Subscriptions {
    entries: HashSet<(AnySource, AnySubscriber)>,
    /// Twice the number of entries that the last sweep left, which makes the amortized cost per
    /// read constant.
    sweep_threshold: usize,
}

thread_local! {
    static SUBSCRIPTIONS: RefCell<Subscriptions> = RefCell::default();
}

fn record_subscription(source: AnySource, subscriber: AnySubscriber) {
    SUBSCRIPTIONS.with_borrow_mut(|subscriptions| {
        subscriptions.entries.insert((source, subscriber));
        if subscriptions.entries.len() > subscriptions.sweep_threshold {
            for (source, subscriber) in
                subscriptions.entries.extract_if(|(_, subscriber)| subscriber.1.strong_count() == 0)
            {
                source.remove_subscriber(&subscriber);
            }
            subscriptions.sweep_threshold = 2 * subscriptions.entries.len();
        }
    });
}
