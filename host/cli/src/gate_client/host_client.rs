//! Sends HTTP requests to the host.

use super::error::{ClientError, HostUnavailableError};
use super::transport;
use crate::environment::{AGENT_TOKEN_VARIABLE, URL_VARIABLE, get_variable};
use crate::state_dir::{HostRecord, StateDir};
use hitl_api::{ANNOUNCE_HEADER, REQUEST_ID_HEADER};
use hitl_gate::{CallError, Refusal, Verdict};
use hitl_protocol::{
    Call, DEFAULT_ENDPOINT, Failure, REVIEW_HEADER, RequestId, Screening, ScreeningResult,
    VoidReport, WireVerdict, limits::MAX_CALL_BYTES,
};
use serde::de::DeserializeOwned;
use std::fmt::Display;
use ureq::http::{StatusCode, Uri};
use ureq::{RequestBuilder, typestate::WithBody};

#[derive(Clone)]
pub struct HostClient {
    pub origin: String,
    calls_url: String,
    screen_url: String,
    authorization: String,
    http_agent: ureq::Agent,
}

/// The result of checking paths against the deny rules.
pub struct ScreeningOutcome {
    pub denial: Option<Refusal>,
    /// False if no deny rule has a path condition, so that no other path needs to be screened.
    pub has_path_rules: bool,
}

impl HostClient {
    pub fn new(host: &HostRecord, agent_token: &str) -> Self {
        let HostRecord { origin, endpoint, .. } = host;
        let probe_url = format!("{origin}{}", host.format_probe_path());
        Self {
            origin: origin.clone(),
            calls_url: format!("{origin}{endpoint}/calls"),
            screen_url: format!("{origin}{endpoint}/screen"),
            authorization: format!("Bearer {agent_token}"),
            http_agent: transport::create_http_agent(probe_url),
        }
    }

    /// Calls [`Self::from_url_or_state_dir`] with the value of `HITL_URL`.
    pub fn from_environment(state_dir: &StateDir) -> Result<Option<Self>, ClientError> {
        Self::from_url_or_state_dir(get_variable(URL_VARIABLE).as_deref(), state_dir)
    }

    /// Returns a client for the host at `url`. Without `url`, returns a client for the host that
    /// uses `state_dir`, or `None` if none is running.
    pub fn from_url_or_state_dir(
        url: Option<&str>,
        state_dir: &StateDir,
    ) -> Result<Option<Self>, ClientError> {
        let token = get_variable(AGENT_TOKEN_VARIABLE);
        if let Some(url) = url {
            let token = token.ok_or(ClientError::MissingToken)?;
            let host = parse_host_url(url).ok_or(ClientError::InvalidUrl)?;
            return Ok(Some(Self::new(&host, &token)));
        }
        let Some(host) = state_dir.find_running_host() else { return Ok(None) };
        let token = token
            .map_or_else(|| state_dir.read_agent_token(), Ok)
            .map_err(|cause| ClientError::UnreadableToken { cause })?;
        Ok(Some(Self::new(&host, &token)))
    }

    /// Submits `call` and waits for its verdict. Calls `on_pending` if the call needs a reviewer.
    ///
    /// Returns a refusal if the host is unreachable or stops, and [`ClientError::Failure`] if it
    /// responds with an error.
    pub fn submit_call(
        &self,
        call: &Call,
        on_pending: impl FnOnce(&RequestId),
    ) -> Result<Verdict, ClientError> {
        let request_body = serde_json::to_vec(call)?;
        if request_body.len() > MAX_CALL_BYTES {
            return Err(CallError::TooLarge.into());
        }
        let request = self
            .build_post_request(&self.calls_url)
            .header(ANNOUNCE_HEADER, "1")
            .header(REVIEW_HEADER, "1");
        let mut response = match request.send(request_body) {
            Ok(response) => response,
            Err(error) => {
                let cause = self.classify_send_error(error);
                return Ok(Refusal::new_unavailable(None, &call.tool_name, cause).into());
            }
        };
        let id_header = response.headers().get(REQUEST_ID_HEADER);
        let id = id_header.and_then(|value| value.to_str().ok()).map(RequestId::from);
        if let Some(id) = &id {
            on_pending(id);
        }
        let cause = match response.body_mut().with_config().read_to_vec() {
            Ok(body) => {
                return Ok(self.parse_response::<WireVerdict>(response.status(), &body)?.into());
            }
            Err(error) if transport::is_unresponsive(&error) => {
                HostUnavailableError::Unresponsive { origin: self.origin.clone() }
            }
            Err(_) => HostUnavailableError::Stopped,
        };
        Ok(Refusal::new_unavailable(id, &call.tool_name, cause).into())
    }

    /// Checks the paths of `screening` against the deny rules. If the host cannot check them, the
    /// outcome is a refusal.
    pub fn screen_paths(&self, screening: &Screening) -> Result<ScreeningOutcome, ClientError> {
        let build_unavailable_outcome = |cause: &dyn Display| {
            let refusal = Refusal::new_unavailable(None, &screening.tool_name, cause);
            Ok(ScreeningOutcome { denial: Some(refusal), has_path_rules: true })
        };
        let response = self
            .build_post_request(&self.screen_url)
            .send(serde_json::to_vec(screening)?)
            .and_then(|mut response| Ok((response.status(), response.body_mut().read_to_vec()?)));
        let (status, body) = match response {
            Ok((StatusCode::NOT_FOUND, _)) => {
                let origin = self.origin.clone();
                return build_unavailable_outcome(&HostUnavailableError::Outdated { origin });
            }
            Ok(response) => response,
            Err(error) => return build_unavailable_outcome(&self.classify_send_error(error)),
        };
        let ScreeningResult { denial, has_path_rules } = match self.parse_response(status, &body) {
            Err(error) if status.is_server_error() => return build_unavailable_outcome(&error),
            result => result?,
        };
        match denial.map(Verdict::from) {
            Some(Verdict::Allow(_)) => {
                Err(ClientError::ApprovalAsDenial { origin: self.origin.clone() })
            }
            Some(Verdict::Deny(refusal)) => {
                Ok(ScreeningOutcome { denial: Some(refusal), has_path_rules })
            }
            None => Ok(ScreeningOutcome { denial: None, has_path_rules }),
        }
    }

    /// Withdraws the request `id`, or voids its approval if it has just been approved. `message` is
    /// the text that the agent received. The call must not run, even if the host is unreachable.
    pub fn cancel_request(&self, id: &RequestId, message: Option<&str>) {
        let request = self.http_agent.delete(format!("{}/{id}", self.calls_url));
        let response = request.header("authorization", &self.authorization).call();
        if response.is_ok_and(|response| !response.status().is_success()) {
            self.report_void(id, message);
        }
    }

    /// Reports that the approval `id` was not used, and that the agent received `message` instead.
    /// Errors are ignored, because the call is refused regardless.
    pub fn report_void(&self, id: &RequestId, message: Option<&str>) {
        let report = VoidReport { message: message.map(str::to_owned) };
        let request = self.build_post_request(&format!("{}/{id}/void", self.calls_url));
        let _ = request.send(serde_json::json!(report).to_string());
    }

    fn build_post_request(&self, url: &str) -> RequestBuilder<WithBody> {
        let request = self.http_agent.post(url).header("authorization", &self.authorization);
        request.content_type("application/json")
    }

    fn classify_send_error(&self, cause: ureq::Error) -> HostUnavailableError {
        let origin = self.origin.clone();
        match transport::is_unresponsive(&cause) {
            true => HostUnavailableError::Unresponsive { origin },
            false => HostUnavailableError::Unreachable { origin, cause },
        }
    }

    fn parse_response<T: DeserializeOwned>(
        &self,
        status: StatusCode,
        body: &[u8],
    ) -> Result<T, ClientError> {
        let convert_error =
            |cause| ClientError::UnexpectedResponse { origin: self.origin.clone(), status, cause };
        match status.is_success() {
            true => serde_json::from_slice(body).map_err(convert_error),
            false => Err(serde_json::from_slice::<Failure>(body).map_err(convert_error)?.into()),
        }
    }
}

/// Parses an `http` URL. Its path, if it has one, is the endpoint.
fn parse_host_url(url: &str) -> Option<HostRecord> {
    let url = url.parse::<Uri>().ok().filter(|url| url.scheme_str() == Some("http"))?;
    let endpoint = match url.path().trim_end_matches('/') {
        "" => DEFAULT_ENDPOINT,
        path => path,
    };
    let origin = format!("http://{}", url.authority()?);
    Some(HostRecord { origin, endpoint: endpoint.into(), config_path: None })
}
