//! Transfers messages between a review page's WebSocket and its `SocketSession`.

use axum::extract::ws::{
    Message, WebSocket, WebSocketUpgrade, rejection::WebSocketUpgradeRejection,
};
use axum::extract::{Extension, State};
use axum::{http::HeaderMap, response::Response};
use futures_util::{SinkExt, StreamExt};
use hitl_api::{Host, HttpError, PeerAddress, SocketSession};
use hitl_protocol::{ErrorCode, Failure, limits::MAX_UPLINK_BYTES};
use std::{sync::Arc, time::Duration};
use tokio::time::timeout;

const HELLO_TIMEOUT: Duration = Duration::from_secs(30);
/// A page that blocks a write for this long is disconnected, which releases its holds.
const WRITE_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_FRAMES_PER_FLUSH: usize = 256;

pub async fn upgrade_connection(
    State(host): State<Host>,
    Extension(peer_address): Extension<PeerAddress>,
    headers: HeaderMap,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response, HttpError> {
    hitl_api::check_access(&host, &headers, peer_address)?;
    let upgrade = upgrade.map_err(|rejection| {
        let mut error = HttpError::from(Failure::new(ErrorCode::BadPayload, rejection.body_text()));
        error.status = rejection.status();
        error
    })?;
    let upgrade = upgrade.max_message_size(MAX_UPLINK_BYTES).max_frame_size(MAX_UPLINK_BYTES);
    // `read_buffer_size` defaults to 128 KiB, all of which is zeroed before every read.
    Ok(upgrade.read_buffer_size(8192).on_upgrade(|socket| run_socket_session(host, socket)))
}

async fn run_socket_session(host: Host, socket: WebSocket) {
    let (mut sink, mut messages) = socket.split();
    let (mut session, outbox) = SocketSession::new(host);
    let read_loop = async {
        loop {
            let message = match session.is_authenticated() {
                true => messages.next().await,
                false => timeout(HELLO_TIMEOUT, messages.next()).await.ok().flatten(),
            };
            match message {
                Some(Ok(Message::Text(text))) => session.handle_message(&text),
                Some(Ok(_)) => {}
                Some(Err(_)) | None => break,
            }
        }
    };
    let write_loop = async {
        let mut batches = outbox.ready_chunks(MAX_FRAMES_PER_FLUSH);
        while let Some(frames) = batches.next().await {
            let mut frames = futures_util::stream::iter(frames)
                .map(|frame| Ok(Message::text(Arc::unwrap_or_clone(frame))));
            timeout(WRITE_TIMEOUT, sink.send_all(&mut frames)).await.ok()?.ok()?;
        }
        timeout(WRITE_TIMEOUT, sink.close()).await.ok()?.ok()
    };
    tokio::select! { () = read_loop => {}, _ = write_loop => {} }
}
