//! The router for the paths under the configured endpoint.

mod access;
mod body;
mod calls;
mod error;
mod page;
mod review;

pub use access::{PeerAddress, ReviewerAuth, check_access};
pub use calls::{ANNOUNCE_HEADER, REQUEST_ID_HEADER};
pub use error::HttpError;

use crate::Host;
use axum::routing::{MethodRouter, any, get, post};
use axum::{Router, middleware};
use error::RouteError;

/// Builds the router. Every request must carry a [`PeerAddress`] extension. The platform serves
/// `<endpoint>/socket` itself.
///
/// A host that accepts calls over HTTP owns the whole origin, so it serves the review page at `/` too.
pub fn build_router(host: &Host) -> Router {
    let endpoint = host.config().endpoint.as_str();
    let mut routes: Vec<(&str, MethodRouter<Host>)> = vec![
        // A HEAD request would subscribe a reviewer that can never receive a frame.
        ("/events", get(review::stream_events).head(reject_method)),
        ("/decide", post(review::handle_uplink)),
        ("/requests/{id}", get(review::get_request)),
        ("/status", any(review::get_status)),
    ];
    let mut router = page::add_routes(Router::new(), endpoint);
    if host.has_agent_token() {
        routes.extend([
            ("/calls", post(calls::submit_call)),
            ("/screen", post(calls::screen_paths)),
            ("/calls/{id}", get(calls::get_detached_call).delete(calls::withdraw_call)),
            ("/calls/{id}/void", post(calls::mark_approval_void)),
        ]);
        router = page::add_routes(router, "");
    }
    router = routes
        .into_iter()
        .fold(router, |router, (path, handlers)| {
            router.route(&format!("{endpoint}{path}"), handlers)
        })
        .method_not_allowed_fallback(reject_method)
        .fallback(async || HttpError::from(RouteError::UnknownRoute));
    if !host.config().allowed_origins.is_empty() {
        let cors_layer = middleware::from_fn_with_state(host.clone(), access::apply_cors);
        router = router.layer(cors_layer);
    }
    router.with_state(host.clone())
}

async fn reject_method() -> HttpError {
    RouteError::MethodNotAllowed.into()
}
