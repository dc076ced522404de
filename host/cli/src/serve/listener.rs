//! Accepts connections within the open-files limit, on a dedicated thread.
//!
//! That thread also responds to liveness probes, so that a busy host does not appear suspended.

use super::connection::{Connection, ConnectionMetadata, SharedConnection};
use axum::extract::connect_info::Connected;
use axum::serve::{IncomingStream, Listener};
use std::{io, net::SocketAddr, sync::Arc};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, mpsc};

/// The number of file descriptors reserved for the standard streams, runtimes, locks and store.
const NON_CONNECTION_FILE_COUNT: usize = 32;
const MAX_RESERVED_CONNECTIONS: usize = 256;
const PROBE_RESPONSE: &[u8] = b"HTTP/1.1 204 No Content\r\nconnection: close\r\n\r\n";

type AcceptedConnection = (std::net::TcpStream, ConnectionMetadata);

pub struct LimitedListener {
    receiver: mpsc::UnboundedReceiver<AcceptedConnection>,
    address: SocketAddr,
}

impl LimitedListener {
    /// Starts the accept loop. A probe is a `HEAD` request for `probe_path` on a new connection.
    pub fn spawn(listener: TcpListener, file_limit: usize, probe_path: &str) -> io::Result<Self> {
        let address = listener.local_addr()?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = {
            let _runtime_guard = runtime.enter();
            TcpListener::from_std(listener.into_std()?)?
        };
        let (sender, receiver) = mpsc::unbounded_channel();
        let probe_prefix = format!("HEAD {probe_path} ").into_bytes().into();
        let accept_loop = accept_connections(listener, file_limit, probe_prefix, sender);
        std::thread::Builder::new().spawn(move || runtime.block_on(accept_loop))?;
        Ok(Self { receiver, address })
    }
}

async fn accept_connections(
    mut listener: TcpListener,
    file_limit: usize,
    probe_prefix: Arc<[u8]>,
    sender: mpsc::UnboundedSender<AcceptedConnection>,
) {
    let capacity = file_limit.saturating_sub(NON_CONNECTION_FILE_COUNT).max(3);
    // No call may be pending on the last `reserved_count` connections, so a reviewer can connect.
    let reserved_count = (capacity / 3).min(MAX_RESERVED_CONNECTIONS);
    let permits = Arc::new(Semaphore::new(capacity));
    while let Ok(permit) = permits.clone().acquire_owned().await {
        let (stream, peer_address) = Listener::accept(&mut listener).await;
        let reached_file_limit =
            (permits.available_permits() < reserved_count).then_some(file_limit);
        let metadata = ConnectionMetadata { peer_address, reached_file_limit, _permit: permit };
        let (probe_prefix, sender) = (probe_prefix.clone(), sender.clone());
        // An error means that the client has disconnected, or that the host is stopping.
        tokio::spawn(async move {
            if !respond_to_probe(&stream, &probe_prefix).await? {
                stream.set_nodelay(true)?;
                let _ = sender.send((stream.into_std()?, metadata));
            }
            io::Result::Ok(())
        });
    }
}

/// Returns false, and consumes nothing, if the request on `stream` is not a probe.
async fn respond_to_probe(stream: &TcpStream, probe_prefix: &[u8]) -> io::Result<bool> {
    let mut request = [0; 1024];
    let byte_count = stream.peek(&mut request).await?;
    if !request[..byte_count].starts_with(probe_prefix) {
        return Ok(false);
    }
    // Closing with unread input would reset the connection.
    stream.try_read(&mut request)?;
    stream.writable().await?;
    stream.try_write(PROBE_RESPONSE).map(|_| true)
}

impl Listener for LimitedListener {
    type Io = SharedConnection;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (SharedConnection, SocketAddr) {
        loop {
            let (stream, metadata) =
                self.receiver.recv().await.expect("the accept loop never exits");
            if let Ok(stream) = TcpStream::from_std(stream) {
                let peer_address = metadata.peer_address;
                let connection = Connection { stream: stream.into(), metadata };
                return (SharedConnection(Arc::new(connection)), peer_address);
            }
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        Ok(self.address)
    }
}

impl Connected<IncomingStream<'_, LimitedListener>> for SharedConnection {
    fn connect_info(stream: IncomingStream<'_, LimitedListener>) -> Self {
        stream.io().clone()
    }
}
