//! The host: the gate and the store behind one HTTP router and one socket session.
//!
//! It has no async runtime. The embedding program supplies a [`Platform`] and a store, serves
//! [`build_router`], frames the WebSocket for [`SocketSession`], and calls [`Host::handle_timer`]
//! when its timer fires.

mod clock;
mod connection;
mod credentials;
mod decisions;
mod detached;
mod error;
mod events;
mod host;
mod http;
mod lifecycle;
mod maintenance;
mod outbox;
mod pending;
mod plans;
mod platform;
mod record;
mod services;
mod settings;
mod socket;
mod status;
mod submission;
mod timer;
mod void_approvals;

pub use connection::{ClientConnection, ConnectionError, ConnectionHandle};
pub use credentials::{Credentials, generate_token};
pub use events::{Event, EventStream};
pub use host::{Host, HostOptions, SubmitResult, VerdictFuture};
pub use http::{
    ANNOUNCE_HEADER, HttpError, PeerAddress, REQUEST_ID_HEADER, ReviewerAuth, build_router,
    check_access,
};
pub use outbox::Outbox;
pub use platform::Platform;
pub use settings::Settings;
pub use socket::SocketSession;
pub use status::PendingCallInfo;
pub use submission::{ScreeningVerdict, Submission};

const HOUR_MS: u64 = 60 * 60 * 1000;
const DAY_MS: u64 = 24 * HOUR_MS;
