//! Runs the host as a wasm module in DSH's Node process. The JavaScript in `js/` binds it to DSH.
//!
//! Values are passed as JSON text. An asynchronous operation, such as a tool call, an HTTP request
//! or a socket, is a [`Job`].

mod approval;
mod bridge;
mod call;
mod commands;
mod deny;
mod error;
mod executor;
mod fallback;
mod files;
mod http;
mod intent;
mod node_runtime;
mod plan;
mod setup_problem;
mod socket;

use axum::Router;
use bridge::{Invocation, Job};
use error::{JobError, RequestError};
use executor::{Executor, JsChannel};
use hitl_api::{Credentials, Host, HostOptions, Settings};
use hitl_gate::config::{Config, Matcher, Mount};
use hitl_gate::{PathContext, Profile};
use hitl_store::Store;
use node_runtime::{NodeBindings, NodeRuntime, log_warning};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use setup_problem::SetupProblem;
use std::{rc::Rc, sync::Arc};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GateOptions {
    token: String,
    home: Option<String>,
    dsh_home: String,
}

/// The module's only export. No method throws, so JavaScript treats any exception as a trap.
#[wasm_bindgen]
pub struct Gate {
    host: Host,
    router: Router,
    executor: Executor,
    config_problems: Rc<[SetupProblem]>,
}

#[wasm_bindgen]
impl Gate {
    #[wasm_bindgen(constructor)]
    pub fn new(bindings: NodeBindings, options_json: &str, config_json: &str) -> Self {
        node_runtime::install_bindings(bindings);
        let GateOptions { token, home, dsh_home } = parse_trusted_json(options_json);
        // Invalid JSON becomes a string, which `Config::parse` reports as the wrong type.
        let config_value =
            serde_json::from_str(config_json).unwrap_or_else(|error| error.to_string().into());
        let (config, problems) = Config::parse(config_value, Profile::Dsh);
        let config_problems = setup_problem::report_config_problems(problems).into();
        config.protect.iter().for_each(warn_of_indefinite_wait);

        let path_context = PathContext {
            home_directory: home,
            protected_paths: vec![dsh_home],
            agent_paths: hitl_agents::list_protected_paths(),
            resolve_links: Some(node_runtime::resolve_links),
        };
        let host = Host::new(HostOptions {
            settings: Settings::new(config, Profile::Dsh, path_context),
            credentials: Credentials::from_reviewer_token(&token),
            store: Store::new(NodeRuntime),
            platform: Arc::new(NodeRuntime),
        });
        let router = http::build_router(&host);
        Self { host, router, executor: Executor::default(), config_problems }
    }

    #[wasm_bindgen(js_name = getEndpoint)]
    pub fn get_endpoint(&self) -> String {
        self.host.config().endpoint.as_str().into()
    }

    /// Logs each `SetupProblem` in a JSON array.
    #[wasm_bindgen(js_name = logSetupProblems)]
    pub fn log_setup_problems(&self, problems_json: &str) {
        for problem in parse_trusted_json::<Vec<SetupProblem>>(problems_json) {
            log_warning(&problem.to_string());
        }
    }

    #[wasm_bindgen(js_name = setTrustedHosts)]
    pub fn set_trusted_hosts(&self, hosts: Vec<String>) {
        self.host.set_trusted_hosts(hosts);
    }

    /// Returns the mount's id, or `undefined` if its matcher is invalid.
    #[wasm_bindgen(js_name = addMount)]
    pub fn add_mount(&self, mount_json: &str) -> Option<u32> {
        let (mount, problems) = Mount::parse(serde_json::from_str(mount_json).ok()?, Profile::Dsh);
        let mount = mount?;
        for problem in problems {
            log_warning(&format!("protect({}): {problem}", format_matcher(&mount)));
        }
        warn_of_indefinite_wait(&mount);
        Some(self.host.with_mounts(|mounts| mounts.add(mount)))
    }

    #[wasm_bindgen(js_name = removeMount)]
    pub fn remove_mount(&self, mount_id: u32) {
        self.host.with_mounts(|mounts| mounts.remove(mount_id));
    }

    /// Returns the ids of the removed mounts.
    #[wasm_bindgen(js_name = removeMatchingMounts)]
    pub fn remove_matching_mounts(&self, matcher_json: &str) -> Vec<u32> {
        let matcher = serde_json::from_str(matcher_json).ok().and_then(Matcher::parse);
        matcher
            .map(|matcher| self.host.with_mounts(|mounts| mounts.remove_matching(&matcher)))
            .unwrap_or_default()
    }

    #[wasm_bindgen(js_name = listMounts)]
    pub fn list_mounts(&self) -> String {
        encode_json(&self.host.with_mounts(|mounts| mounts.list(Profile::Dsh)))
    }

    #[wasm_bindgen(js_name = listPendingRequests)]
    pub fn list_pending_requests(&self) -> String {
        encode_json(&self.host.list_pending_calls())
    }

    /// Returns whether a call to `tool_name` needs a `reviewCall` job. A number is the handle of a
    /// predicate that the caller must evaluate first, and add to the results as `[handle, result]`.
    #[wasm_bindgen(js_name = matchTool, unchecked_return_type = "boolean | number")]
    pub fn match_tool(&self, tool_name: &str, predicate_results_json: &str) -> JsValue {
        let results: Vec<_> = parse_trusted_json(predicate_results_json);
        match self.host.with_mounts(|mounts| mounts.find_matching_mount(tool_name, &results)) {
            Err(handle) => handle.into(),
            Ok(Some(_)) => true.into(),
            // A store that cannot be read may hold a deny rule.
            Ok(None) => {
                self.host.get_policy().map_or(true, |policy| policy.is_tool_gated(tool_name)).into()
            }
        }
    }

    #[wasm_bindgen(js_name = startJob)]
    pub fn start_job(&mut self, job_id: u32, job_json: String) {
        let (host, router) = (self.host.clone(), self.router.clone());
        let config_problems = self.config_problems.clone();
        self.executor.start_job(job_id, async move |channel| {
            let job = serde_json::from_str(&job_json).map_err(JobError::InvalidInput)?;
            // A large call must not stay in memory twice while it waits.
            drop(job_json);
            run_job(job, &host, router, &config_problems, &channel).await
        });
    }

    #[wasm_bindgen(js_name = resolveRequest)]
    pub fn resolve_request(
        &mut self,
        job_id: u32,
        request_id: u32,
        #[wasm_bindgen(unchecked_param_type = "string | Uint8Array")] output: JsValue,
    ) {
        self.executor.complete_request(job_id, request_id, Ok(output));
    }

    #[wasm_bindgen(js_name = rejectRequest)]
    pub fn reject_request(&mut self, job_id: u32, request_id: u32, message: String) {
        let error = RequestError::CallbackFailed { message };
        self.executor.complete_request(job_id, request_id, Err(error));
    }

    #[wasm_bindgen(js_name = removeJob)]
    pub fn remove_job(&mut self, job_id: u32) {
        self.executor.remove_job(job_id);
    }

    /// Runs every job until it blocks. JavaScript calls this after each other method.
    #[wasm_bindgen(js_name = pollJobs)]
    pub fn poll_jobs(&mut self) {
        self.executor.poll_jobs();
    }

    #[wasm_bindgen(js_name = handleTimer)]
    pub fn handle_timer(&self) {
        self.host.handle_timer();
    }

    /// Withdraws the pending requests, ends every stream and removes the mounts.
    pub fn close(&self) {
        self.host.close();
    }
}

/// Returns the job's output as JSON.
async fn run_job(
    job: Job,
    host: &Host,
    router: Router,
    config_problems: &[SetupProblem],
    channel: &JsChannel,
) -> Result<String, JobError> {
    match job {
        Job::ReviewCall(job) => {
            run_handler(job, async |input| Ok(call::review_call(host, input, channel).await)).await
        }
        Job::RecheckFiles(job) => {
            run_handler(job, async |input| Ok(approval::recheck_files(input, channel).await)).await
        }
        Job::HandleFailedCall(job) => {
            let handler =
                async |input| Ok(approval::handle_failed_call(host, input, channel).await);
            run_handler(job, handler).await
        }
        Job::RecheckRules(job) => {
            run_handler(job, |input| deny::recheck_rules(host, input, channel)).await
        }
        Job::FindDeniedPaths(job) => {
            run_handler(job, |input| deny::find_denied_paths(host, input, channel)).await
        }
        Job::ReviewPlan(job) => {
            run_handler(job, |input| plan::review_plan(host, input, channel)).await
        }
        Job::ResumePlanReview(job) => {
            run_handler(job, |input| plan::resume_review(host, input, channel)).await
        }
        Job::RunSlashCommand(job) => {
            run_handler(job, async |input| Ok(commands::run_slash_command(host, input))).await
        }
        Job::ServeHttp(job) => {
            run_handler(job, |input| http::serve_request(router, input, channel)).await
        }
        Job::ServeSocket(job) => {
            let handler = |input| socket::serve_socket(host, input, config_problems, channel);
            run_handler(job, handler).await
        }
    }
}

/// Runs `handler`, which must return the output type that [`Job`] declares, and encodes its output.
async fn run_handler<Input, Output: Serialize>(
    invocation: Invocation<Input, Output>,
    handler: impl AsyncFnOnce(Input) -> Result<Output, JobError>,
) -> Result<String, JobError> {
    Ok(encode_json(&handler(invocation.input).await?))
}

fn format_matcher(mount: &Mount) -> String {
    mount.get_matcher().map(Matcher::format_description).unwrap_or_default()
}

fn warn_of_indefinite_wait(mount: &Mount) {
    if mount.can_wait_indefinitely() {
        let matcher = format_matcher(mount);
        log_warning(&format!(
            "with whenUnavailable: wait and no countdown, a call to {matcher} waits indefinitely if no page opens"
        ));
    }
}

/// Parses JSON that `js/` built from its own values, so an error is a bug.
fn parse_trusted_json<T: DeserializeOwned>(json: &str) -> T {
    serde_json::from_str(json).expect("`js/` encodes the declared type")
}

fn encode_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every map has string keys")
}
