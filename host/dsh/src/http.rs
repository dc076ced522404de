//! Passes one of Node's HTTP requests through the router.

use crate::bridge::{JsRequest, RequestHead, ResponseHead};
use crate::error::{JobError, RequestError};
use crate::executor::JsChannel;
use axum::body::Body;
use axum::http::{Request, Response};
use axum::response::IntoResponse;
use axum::{Extension, Router, extract::Path, routing::post};
use futures_channel::mpsc;
use futures_util::{SinkExt, StreamExt, future};
use hitl_api::{Host, HttpError, PeerAddress, ReviewerAuth};
use hitl_protocol::{ErrorCode, Failure, SessionId};
use std::pin::pin;
use tower_service::Service;

impl RequestHead {
    pub fn parse_peer_address(&self) -> PeerAddress {
        PeerAddress(self.peer_address.as_ref().and_then(|address| address.parse().ok()))
    }

    pub fn build_request<B>(&self, body: B) -> Result<Request<B>, HttpError> {
        let builder = Request::builder().method(&*self.method).uri(&self.url);
        let builder = builder.extension(self.parse_peer_address());
        let (pairs, _) = self.headers.as_chunks();
        let builder =
            pairs.iter().fold(builder, |builder, [name, value]| builder.header(name, value));
        builder.body(body).map_err(|error| Failure::new(ErrorCode::BadPayload, error).into())
    }
}

/// A response extension that tells [`serve_request`] to stop this agent, since a handler has no `JsChannel`.
#[derive(Clone)]
struct StopRequest(SessionId);

/// Returns the host's routes, and one that stops a subagent, which DSH's page cannot always do.
pub fn build_router(host: &Host) -> Router {
    let path = format!("{}/stop/{{agent}}", host.config().endpoint.as_str());
    let stop_route = post(async |_: ReviewerAuth, Path(agent_id)| Extension(StopRequest(agent_id)));
    hitl_api::build_router(host).route(&path, stop_route.with_state(host.clone()))
}

pub async fn serve_request(
    mut router: Router,
    head: RequestHead,
    channel: &JsChannel,
) -> Result<(), JobError> {
    // A body must be `Send`, and `JsChannel` is not.
    let (sender, receiver) = mpsc::channel(0);
    let mut response = match head.build_request(Body::from_stream(receiver)) {
        Ok(request) => {
            let (handler, upload) = (router.call(request), pin!(forward_body(channel, sender)));
            let Ok(response) = match future::select(handler, upload).await {
                future::Either::Left((response, _)) => response,
                future::Either::Right(((), handler)) => handler.await,
            };
            response
        }
        Err(error) => error.into_response(),
    };
    if let Some(StopRequest(agent_id)) = response.extensions().get()
        && let Err(error) = channel.send_request(JsRequest::StopAgent, agent_id.as_str()).await
    {
        response = HttpError::from(Failure::new(ErrorCode::UnknownRequest, error)).into_response();
    }
    write_response(channel, response).await
}

async fn forward_body(
    channel: &JsChannel,
    mut sender: mpsc::Sender<Result<Vec<u8>, RequestError>>,
) {
    while let Some(chunk) = channel.request_bytes(JsRequest::ReadChunk, ()).await.transpose() {
        if sender.send(chunk).await.is_err() {
            return;
        }
    }
}

async fn write_response(channel: &JsChannel, response: Response<Body>) -> Result<(), JobError> {
    let headers = response.headers().iter();
    let headers = headers
        .flat_map(|(name, value)| [name.as_str(), value.to_str().unwrap_or_default()])
        .collect();
    let head = ResponseHead { status: response.status().as_u16(), headers };
    channel.send_request(JsRequest::WriteHead, head).await?;
    let mut chunks = response.into_body().into_data_stream();
    while let Some(chunk) = chunks.next().await {
        channel.write_chunk(&chunk?).await?;
    }
    Ok(())
}
