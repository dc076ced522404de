//! Submits calls and plans to the host, for every command that waits for a verdict.

mod error;
mod host_client;
mod latest_request;
mod parsed_call;
mod review;
mod screener;
mod transport;

pub use error::ClientError;
pub use host_client::HostClient;
pub use latest_request::LatestRequest;
pub use parsed_call::ParsedToolCall;
pub use review::GateClient;
pub use screener::Screener;
