//! Serves a page's WebSocket over the raw bytes of an upgraded connection.

use crate::bridge::{JsRequest, RequestHead, SocketUpgrade};
use crate::setup_problem::{SetupProblem, encode_problems_frame};
use crate::{error::JobError, executor::JsChannel};
use futures_util::{StreamExt, stream};
use hitl_api::{Host, HttpError, SocketSession, check_access};
use hitl_protocol::{ErrorCode, Failure, limits};
use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::{pin::pin, sync::Arc};
use tungstenite::handshake::server::{create_response, write_response};
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Error, Message, WebSocket};

/// The size limit of a message from a peer that has not authenticated.
const MAX_HELLO_BYTES: usize = 4096;
/// The time that a peer has to authenticate.
const HELLO_TIMEOUT_MS: u64 = 10_000;

/// An in-memory stream, so that tungstenite does no I/O.
#[derive(Default)]
struct BufferedStream {
    incoming: VecDeque<u8>,
    outgoing: Vec<u8>,
}

impl Read for BufferedStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.incoming.is_empty() {
            true => Err(io::ErrorKind::WouldBlock.into()),
            false => self.incoming.read(buffer),
        }
    }
}

impl Write for BufferedStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.outgoing.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

enum SocketEvent {
    Received(Vec<u8>),
    Send(Arc<String>),
    HelloTimeout,
    End,
}

pub async fn serve_socket(
    host: &Host,
    SocketUpgrade { head, problems }: SocketUpgrade,
    config_problems: &[SetupProblem],
    channel: &JsChannel,
) -> Result<(), JobError> {
    match build_handshake_response(host, &head) {
        Ok(response) => channel.write_chunk(&response).await?,
        Err(error) => {
            return Ok(channel.write_chunk(format_error_response(&error).as_bytes()).await?);
        }
    }
    let (mut session, outbox) = SocketSession::new(host.clone());
    let incoming_events = stream::repeat(()).then(async |()| {
        match channel.request_bytes(JsRequest::ReadChunk, ()).await {
            Ok(Some(bytes)) => SocketEvent::Received(bytes),
            _ => SocketEvent::End,
        }
    });
    let outgoing_events = outbox.map(SocketEvent::Send).chain(stream::iter([SocketEvent::End]));
    let hello_timeout = stream::once(channel.send_request(JsRequest::Sleep, HELLO_TIMEOUT_MS))
        .map(|_| SocketEvent::HelloTimeout);
    let mut events =
        pin!(stream::select(stream::select(incoming_events, outgoing_events), hello_timeout));

    let mut socket = WebSocket::from_raw_socket(BufferedStream::default(), Role::Server, None);
    socket.set_config(|config| set_size_limit(config, MAX_HELLO_BYTES));
    let mut problems_frame = Some(encode_problems_frame(config_problems.iter().chain(&problems)));
    while let Some(event) = events.next().await {
        let is_open = match event {
            SocketEvent::Received(bytes) => {
                socket.get_mut().incoming.extend(bytes);
                receive_messages(&mut socket, &mut session)
            }
            SocketEvent::Send(frame) => {
                let problems_frame = problems_frame.take_if(|_| session.is_authenticated());
                [frame.as_str()]
                    .into_iter()
                    .chain(problems_frame.as_deref())
                    .all(|text| socket.send(Message::text(text)).is_ok())
            }
            SocketEvent::HelloTimeout => session.is_authenticated(),
            SocketEvent::End => false,
        };
        if !is_open {
            break;
        }
        flush_socket(&mut socket, channel).await?;
    }
    drop(session);
    // This fails if the peer closed first, in which case the close frame is already queued.
    let _ = socket.close(None);
    flush_socket(&mut socket, channel).await
}

fn build_handshake_response(host: &Host, head: &RequestHead) -> Result<Vec<u8>, HttpError> {
    let request = head.build_request(())?;
    check_access(host, request.headers(), head.parse_peer_address())?;
    let mut bytes = Vec::new();
    let result =
        create_response(&request).and_then(|response| write_response(&mut bytes, &response));
    result.map_err(|error| Failure::new(ErrorCode::BadPayload, error))?;
    Ok(bytes)
}

fn format_error_response(error: &HttpError) -> String {
    let (status, body) = (error.status, error.encode_body());
    format!(
        "HTTP/1.1 {status}\r\ncontent-type: application/json; charset=utf-8\r\ncontent-length: {}\r\nconnection: close\r\n\r\n{body}",
        body.len()
    )
}

fn set_size_limit(config: &mut WebSocketConfig, max_bytes: usize) {
    (config.max_message_size, config.max_frame_size) = (Some(max_bytes), Some(max_bytes));
}

/// Passes every complete message to `session`. Returns false if the connection has ended.
fn receive_messages(socket: &mut WebSocket<BufferedStream>, session: &mut SocketSession) -> bool {
    loop {
        match socket.read() {
            Ok(Message::Text(text)) => session.handle_message(&text),
            Ok(Message::Close(_)) => return false,
            Ok(_) => {}
            Err(Error::Io(_)) => return true,
            Err(_) => return false,
        }
        if session.is_authenticated() {
            socket.set_config(|config| set_size_limit(config, limits::MAX_UPLINK_BYTES));
        }
    }
}

async fn flush_socket(
    socket: &mut WebSocket<BufferedStream>,
    channel: &JsChannel,
) -> Result<(), JobError> {
    match std::mem::take(&mut socket.get_mut().outgoing) {
        bytes if bytes.is_empty() => Ok(()),
        bytes => Ok(channel.write_chunk(&bytes).await?),
    }
}
