//! Drains an unread request body, because closing with unread input would discard the response.

use axum::body::{Body, BodyDataStream, HttpBody};
use futures_util::{StreamExt, stream};
use std::time::Duration;

const DRAIN_TIMEOUT: Duration = Duration::from_secs(10);

/// The unread part of a body. It is `None` after the stream has ended or failed.
struct UnreadBody(Option<BodyDataStream>);

/// Returns a body whose unread part is drained in the background when it is dropped.
pub fn wrap_body(body: Body) -> Body {
    if body.is_end_stream() {
        return body;
    }
    Body::from_stream(stream::unfold(
        UnreadBody(Some(body.into_data_stream())),
        async |mut unread_body| {
            let chunk = unread_body.0.as_mut()?.next().await;
            unread_body.0.take_if(|_| !matches!(chunk, Some(Ok(_))));
            Some((chunk?, unread_body))
        },
    ))
}

impl Drop for UnreadBody {
    fn drop(&mut self) {
        if let Some(mut chunks) = self.0.take() {
            tokio::spawn(tokio::time::timeout(DRAIN_TIMEOUT, async move {
                while let Some(Ok(_)) = chunks.next().await {}
            }));
        }
    }
}
