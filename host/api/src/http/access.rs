//! Access control. Each check is an extractor, which runs before its handler.

use super::error::{HttpError, RouteError};
use crate::{Host, error::ApiError};
use axum::extract::{FromRequestParts, Request, State};
use axum::http::uri::{Authority, Uri};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header, request::Parts};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use std::net::{IpAddr, Ipv4Addr};

/// The address that a request came from. `None` if the platform cannot determine it.
#[derive(Clone, Copy)]
pub struct PeerAddress(pub Option<IpAddr>);

fn parse_host_header(headers: &HeaderMap) -> Option<Authority> {
    let authority = Authority::try_from(headers.get(header::HOST)?.as_bytes()).ok()?;
    (!authority.as_str().contains('@')).then_some(authority)
}

fn is_loopback_name(name: &str) -> bool {
    name.eq_ignore_ascii_case("localhost")
        || name == "[::1]"
        || name.parse().is_ok_and(|ip: Ipv4Addr| ip.is_loopback())
}

pub(super) fn has_loopback_host(headers: &HeaderMap) -> bool {
    parse_host_header(headers).is_some_and(|authority| is_loopback_name(authority.host()))
}

fn is_same_origin(origin: &HeaderValue, host: &Authority) -> bool {
    let Ok(origin) = Uri::try_from(origin.as_bytes()) else { return false };
    let default_port = match origin.scheme_str() {
        Some("http") => 80,
        Some("https") => 443,
        _ => return false,
    };
    origin.host().is_some_and(|name| name.eq_ignore_ascii_case(host.host()))
        && origin.port_u16().unwrap_or(default_port) == host.port_u16().unwrap_or(default_port)
}

fn is_allowed_origin(host: &Host, origin: &HeaderValue) -> bool {
    host.config()
        .allowed_origins
        .iter()
        .any(|allowed_origin| allowed_origin.as_bytes().eq_ignore_ascii_case(origin.as_bytes()))
}

/// Checks the peer address and the `Host` and `Origin` headers. A name that only resolves to
/// loopback is rejected, because any web page can obtain one by DNS rebinding.
pub fn check_access(host: &Host, headers: &HeaderMap, peer: PeerAddress) -> Result<(), HttpError> {
    if !peer.0.is_some_and(|address| address.to_canonical().is_loopback()) {
        return Err(RouteError::RemotePeer.into());
    }
    let is_trusted = |authority: &Authority| {
        host.is_trusted_host(authority.as_str()) || host.is_trusted_host(authority.host())
    };
    let authority = parse_host_header(headers)
        .filter(|authority| is_loopback_name(authority.host()) || is_trusted(authority))
        .ok_or(RouteError::UntrustedHost)?;
    match headers.get(header::ORIGIN) {
        Some(origin) if !is_same_origin(origin, &authority) && !is_allowed_origin(host, origin) => {
            Err(RouteError::UntrustedOrigin.into())
        }
        _ => Ok(()),
    }
}

pub(super) async fn apply_cors(State(host): State<Host>, request: Request, next: Next) -> Response {
    let origin =
        request.headers().get(header::ORIGIN).filter(|origin| is_allowed_origin(&host, origin));
    let Some(origin) = origin.cloned() else { return next.run(request).await };
    let mut response = match *request.method() {
        Method::OPTIONS => (
            StatusCode::NO_CONTENT,
            [(header::ACCESS_CONTROL_ALLOW_HEADERS, "authorization, content-type")],
        )
            .into_response(),
        _ => next.run(request).await,
    };
    response.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
    response.headers_mut().insert(header::VARY, HeaderValue::from_static("origin"));
    response
}

pub(super) fn find_query_param(uri: &Uri, name: &str) -> Option<String> {
    let mut pairs = form_urlencoded::parse(uri.query()?.as_bytes());
    pairs.find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}

fn parse_bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

/// An extractor that requires [`check_access`] to pass, and no token.
pub(super) struct SourceCheck;

impl FromRequestParts<Host> for SourceCheck {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, host: &Host) -> Result<Self, HttpError> {
        check_access(
            host,
            &parts.headers,
            parts.extensions.get().copied().unwrap_or(PeerAddress(None)),
        )
        .map(|()| Self)
    }
}

/// An extractor that requires a reviewer token, which permits reading and deciding requests.
pub struct ReviewerAuth;

impl FromRequestParts<Host> for ReviewerAuth {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, host: &Host) -> Result<Self, HttpError> {
        SourceCheck::from_request_parts(parts, host).await?;
        let query_token = find_query_param(&parts.uri, "token").filter(|token| !token.is_empty());
        match query_token.as_deref().or(parse_bearer_token(&parts.headers)) {
            Some(token) if host.authenticate_reviewer(token) => Ok(Self),
            Some(_) => Err(ApiError::InvalidReviewerToken.into()),
            None => Err(RouteError::MissingReviewerToken.into()),
        }
    }
}

/// An extractor that requires the agent token, which permits submitting, awaiting and withdrawing calls.
pub(super) struct ClientAuth;

impl FromRequestParts<Host> for ClientAuth {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, host: &Host) -> Result<Self, HttpError> {
        SourceCheck::from_request_parts(parts, host).await?;
        match parse_bearer_token(&parts.headers) {
            Some(token) if host.is_agent_token(token) => Ok(Self),
            Some(_) => Err(RouteError::InvalidAgentToken.into()),
            None => Err(RouteError::MissingAgentToken.into()),
        }
    }
}
