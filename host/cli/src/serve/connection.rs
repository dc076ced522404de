//! Wraps an accepted TCP connection, so that the host can inspect it while the HTTP server uses it.

use hitl_api::{ClientConnection, ConnectionError};
use socket2::SockRef;
use std::io::{self, ErrorKind, IoSlice};
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll};
use std::{mem::MaybeUninit, pin::Pin};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::{net::TcpStream, sync::OwnedSemaphorePermit};

pub struct Connection {
    pub stream: Mutex<TcpStream>,
    pub metadata: ConnectionMetadata,
}

/// The properties of a connection that are determined when it is accepted.
pub struct ConnectionMetadata {
    pub peer_address: SocketAddr,
    /// The open-files limit, if this is a reserved connection, on which no call may be pending.
    pub reached_file_limit: Option<usize>,
    pub _permit: OwnedSemaphorePermit,
}

/// A connection that is shared by the HTTP server and the calls submitted on it.
#[derive(Clone)]
pub struct SharedConnection(pub Arc<Connection>);

impl Connection {
    fn lock_stream(&self) -> MutexGuard<'_, TcpStream> {
        self.stream.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ClientConnection for Connection {
    /// Peeks at the socket, because after a suspension tokio may not have detected the close yet.
    fn is_open(&self) -> bool {
        match SockRef::from(&*self.lock_stream()).peek(&mut [MaybeUninit::uninit()]) {
            Ok(byte_count) => byte_count > 0,
            Err(error) => matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted),
        }
    }

    fn check_capacity(&self) -> Result<(), ConnectionError> {
        self.metadata
            .reached_file_limit
            .map_or(Ok(()), |limit| Err(ConnectionError::OpenFileLimit { limit }))
    }
}

impl AsyncRead for SharedConnection {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.0.lock_stream()).poll_read(context, buffer)
    }
}

impl AsyncWrite for SharedConnection {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut *self.0.lock_stream()).poll_write(context, bytes)
    }

    fn poll_write_vectored(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut *self.0.lock_stream()).poll_write_vectored(context, slices)
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.0.lock_stream()).poll_flush(context)
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.0.lock_stream()).poll_shutdown(context)
    }
}
