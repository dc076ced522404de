//! Runs a connection's WebSocket, and reconnects when it closes.

use super::{Connection, ConnectionStatus};
use crate::{
    browser::{get_monotonic_time, get_property},
    callbacks::{CallbackName, PageCallbacks},
    crash,
};
use futures_channel::mpsc;
use futures_util::{SinkExt, StreamExt, future, stream};
use gloo_net::websocket::{Message, futures::WebSocket};
use gloo_timers::future::{IntervalStream, TimeoutFuture};
use hitl_protocol::{
    ErrorCode, Frame, SocketMessage, Uplink,
    limits::{MIB, PING_INTERVAL_MS},
};
use leptos::prelude::*;
use std::rc::Weak;
use web_sys::Url;

/// The socket is closed if no frame arrives for this long.
const IDLE_TIMEOUT_MS: u64 = 45_000;
const RETRY_DELAY_MS: u32 = 5000;
/// The retry delay after a working socket closes, which is short because the host usually returns
/// soon.
const FIRST_RETRY_DELAY_MS: u32 = 1000;

#[derive(PartialEq)]
pub struct Channel {
    /// An absolute URL with no trailing `/`.
    endpoint: String,
    token: String,
}

impl Channel {
    pub fn from_callbacks(callbacks: &PageCallbacks) -> Option<Self> {
        let channel = callbacks.invoke(CallbackName::GetChannel, &[])?;
        let get_string =
            |name| get_property(&channel, name).as_string().filter(|value| !value.is_empty());
        let url =
            Url::new_with_base(&get_string("endpoint")?, &window().location().href().ok()?).ok()?;
        let endpoint = url.origin() + url.pathname().trim_end_matches('/');
        Some(Self { endpoint, token: get_string("token")? })
    }
}

enum CloseReason {
    NoChannel,
    NeverOpened,
    Refused,
    Lost,
}

enum SocketEvent {
    Received(String),
    Send(String),
    Tick,
    Closed,
}

pub async fn run_reconnect_loop(connection: Weak<Connection>, callbacks: PageCallbacks) {
    while !crash::has_crashed() {
        let close_reason = match Channel::from_callbacks(&callbacks) {
            Some(channel) => run_socket_session(&connection, channel).await,
            None => CloseReason::NoChannel,
        };
        if let Some(connection) = connection.upgrade() {
            connection.outbox.take();
            connection.response_senders.take();
            connection.requested_frame.take();
            connection.status.set(match close_reason {
                CloseReason::NoChannel => ConnectionStatus::NoChannel,
                CloseReason::Refused => ConnectionStatus::Refused,
                _ if connection.endpoint().is_empty() => ConnectionStatus::Unreachable,
                _ => ConnectionStatus::Reconnecting,
            });
        }
        if let CloseReason::Refused = close_reason {
            callbacks.invoke(CallbackName::OnTokenRefused, &[]);
        }
        TimeoutFuture::new(if let CloseReason::Lost = close_reason {
            FIRST_RETRY_DELAY_MS
        } else {
            RETRY_DELAY_MS
        })
        .await;
    }
}

async fn run_socket_session(
    connection: &Weak<Connection>,
    Channel { endpoint, token }: Channel,
) -> CloseReason {
    let mut close_reason = CloseReason::NeverOpened;
    let Ok(socket) = WebSocket::open(&format!("{}/socket", endpoint.replacen("http", "ws", 1)))
    else {
        return close_reason;
    };
    let (mut sink, incoming) = socket.split();
    let (outbox, outgoing) = mpsc::unbounded();
    let _ = outbox.unbounded_send(encode_message(None, Uplink::Hello { token }));

    let incoming = incoming.map(|message| match message {
        Ok(Message::Text(text)) => SocketEvent::Received(text),
        Ok(Message::Bytes(_)) => SocketEvent::Tick,
        Err(_) => SocketEvent::Closed,
    });
    let incoming = incoming.chain(stream::once(future::ready(SocketEvent::Closed)));
    let ticks = IntervalStream::new(PING_INTERVAL_MS as u32).map(|()| SocketEvent::Tick);
    let mut events =
        stream::select(incoming, stream::select(outgoing.map(SocketEvent::Send), ticks));
    let mut last_received_at = get_monotonic_time();

    // After a panic the socket is closed, so that the host does not count this page as a reviewer.
    while let Some(event) = events.next().await.filter(|_| !crash::has_crashed()) {
        let text = match event {
            SocketEvent::Received(text) => text,
            SocketEvent::Send(text) => {
                let send_result = sink.send(Message::Text(text));
                // The first send waits for the socket to open, which may never happen behind a
                // stalled proxy.
                match future::select(send_result, TimeoutFuture::new(IDLE_TIMEOUT_MS as u32)).await
                {
                    future::Either::Left((Ok(()), _)) => continue,
                    _ => break,
                }
            }
            SocketEvent::Tick
                if get_monotonic_time().saturating_ms_since(last_received_at)
                    <= IDLE_TIMEOUT_MS =>
            {
                continue;
            }
            SocketEvent::Tick | SocketEvent::Closed => break,
        };
        last_received_at = get_monotonic_time();
        // Receiving, parsing and rendering several megabytes in one task would block the page.
        let yield_if_large = async || {
            if text.len() > MIB {
                TimeoutFuture::new(0).await;
            }
        };
        yield_if_large().await;
        let frame = serde_json::from_str(&text);
        yield_if_large().await;
        let (Ok(frame), Some(connection)) = (frame, connection.upgrade()) else {
            continue;
        };
        match &frame {
            Frame::Reply { failure: Some(failure), .. }
                if failure.code == ErrorCode::Unauthorized =>
            {
                return CloseReason::Refused;
            }
            Frame::Snapshot { .. } => {
                close_reason = CloseReason::Lost;
                connection.endpoint.replace(endpoint.clone());
                connection.outbox.replace(Some(outbox.clone()));
                connection.status.set(ConnectionStatus::Live);
            }
            _ => {}
        }
        connection.handle_frame(frame);
    }
    close_reason
}

pub fn encode_message(seq: Option<u32>, message: Uplink) -> String {
    serde_json::to_string(&SocketMessage { seq, message })
        .expect("`Uplink` has only string keys, so serialization cannot fail")
}
