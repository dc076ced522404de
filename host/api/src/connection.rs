//! The state of the connection on which a call arrived.

use std::sync::Arc;

pub trait ClientConnection: Send + Sync {
    /// Returns false once the client has closed the connection, and cannot receive a verdict.
    fn is_open(&self) -> bool;
    /// Returns an error if no call may stay pending on this connection.
    fn check_capacity(&self) -> Result<(), ConnectionError>;
}

/// A request extension. Without it, the connection counts as open and unlimited.
pub type ConnectionHandle = Arc<dyn ClientConnection>;

#[derive(Debug, thiserror::Error)]
pub enum ConnectionError {
    #[error("the host has reached its limit of {limit} open files (`ulimit -n`)")]
    OpenFileLimit { limit: usize },
}
