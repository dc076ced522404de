//! Runs jobs, and passes their requests to JavaScript.
//!
//! The module runs only inside a call from JavaScript, never from a promise of its own: a trap
//! there could not be caught, and would terminate DSH.

use crate::bridge::{Binary, Invocation, JsRequest};
use crate::error::{JobError, RequestError};
use crate::{encode_json, node_runtime::get_bindings};
use futures_channel::oneshot;
use futures_executor::LocalPool;
use futures_util::future::{AbortHandle, Abortable};
use futures_util::task::LocalSpawnExt;
use js_sys::Uint8Array;
use serde::de::DeserializeOwned;
use std::{cell::RefCell, collections::HashMap, rc::Rc};
use wasm_bindgen::{JsCast, JsValue};

/// A callback's output, as JSON text or a `Uint8Array`.
pub type JsResponse = Result<JsValue, RequestError>;

#[derive(Default)]
struct PendingRequests {
    last_id: u32,
    senders: HashMap<u32, oneshot::Sender<JsResponse>>,
}

/// Sends one job's requests to the callbacks that JavaScript started it with.
#[derive(Clone)]
pub struct JsChannel {
    job_id: u32,
    pending: Rc<RefCell<PendingRequests>>,
}

impl JsChannel {
    /// Sends the request `variant`, which determines the types of the input and the output.
    pub async fn send_request<'a, Input, Output: DeserializeOwned>(
        &self,
        variant: fn(Invocation<Input, Output>) -> JsRequest<'a>,
        input: Input,
    ) -> Result<Output, RequestError> {
        let json = self.post_request(variant(Invocation::new(input)), None).await?;
        serde_json::from_str(&json.as_string().unwrap_or_default())
            .map_err(RequestError::InvalidOutput)
    }

    /// Sends a request whose output is binary. Returns `None` if the callback returns no bytes.
    pub async fn request_bytes<'a, Input>(
        &self,
        variant: fn(Invocation<Input, Option<Binary>>) -> JsRequest<'a>,
        input: Input,
    ) -> Result<Option<Vec<u8>>, RequestError> {
        let output = self.post_request(variant(Invocation::new(input)), None).await?;
        Ok(output.dyn_ref().map(Uint8Array::to_vec))
    }

    /// Resolves when the peer has accepted `bytes`, so that a slow peer's frames stay in its outbox.
    pub async fn write_chunk(&self, bytes: &[u8]) -> Result<(), RequestError> {
        let request = JsRequest::WriteChunk(Invocation::new(Binary));
        self.post_request(request, Some(bytes.into())).await.map(drop)
    }

    async fn post_request(&self, request: JsRequest<'_>, bytes: Option<Uint8Array>) -> JsResponse {
        let (sender, receiver) = oneshot::channel();
        {
            let mut pending = self.pending.borrow_mut();
            let request_id = pending.last_id.wrapping_add(1);
            pending.last_id = request_id;
            pending.senders.insert(request_id, sender);
            get_bindings().post_request(self.job_id, request_id, &encode_json(&request), bytes);
        }
        receiver.await.unwrap_or(Err(RequestError::Canceled))
    }
}

#[derive(Default)]
pub struct Executor {
    pool: LocalPool,
    jobs: HashMap<u32, (AbortHandle, JsChannel)>,
}

impl Executor {
    /// Spawns `run_job`, which returns the job's output as JSON.
    pub fn start_job(
        &mut self,
        job_id: u32,
        run_job: impl AsyncFnOnce(JsChannel) -> Result<String, JobError> + 'static,
    ) {
        let channel = JsChannel { job_id, pending: Rc::default() };
        let (abort_handle, registration) = AbortHandle::new_pair();
        self.jobs.insert(job_id, (abort_handle, channel.clone()));
        let task = async move {
            match Abortable::new(run_job(channel), registration).await {
                Ok(Ok(json)) => get_bindings().resolve_job(job_id, &json),
                Ok(Err(error)) => get_bindings().reject_job(job_id, &error.to_string()),
                Err(_aborted) => {}
            }
        };
        self.pool.spawner().spawn_local(task).expect("`self.pool` has not been dropped");
    }

    pub fn complete_request(&mut self, job_id: u32, request_id: u32, response: JsResponse) {
        if let Some((_, channel)) = self.jobs.get(&job_id)
            && let Some(sender) = channel.pending.borrow_mut().senders.remove(&request_id)
        {
            // The job may have dropped the receiver.
            let _ = sender.send(response);
        }
    }

    /// Removes a job, and aborts it if it has not finished.
    pub fn remove_job(&mut self, job_id: u32) {
        if let Some((abort_handle, _)) = self.jobs.remove(&job_id) {
            abort_handle.abort();
        }
    }

    pub fn poll_jobs(&mut self) {
        self.pool.run_until_stalled();
    }
}
