//! What observers, reviewers and HTTP clients receive from a host with an in-memory store and a manual clock.
#![cfg(test)]

#[path = "../../store/src/memory_driver.rs"]
mod memory_driver;

use axum::body::{Body, Bytes, to_bytes};
use futures_util::{FutureExt, Stream, StreamExt};
use hitl_api::{
    Credentials, Event, Host, HostOptions, Outbox, PeerAddress, Platform, Settings, SocketSession,
    Submission, SubmitResult, VerdictFuture, build_router,
};
use hitl_gate::{PathContext, Profile, ValidatedCall, config::Config, message::render_verdict};
use hitl_protocol::{EpochMillis, MonotonicMillis, Outcome, REVIEW_HEADER, RefusalCode, RequestId};
use hitl_store::{DriverError, Sql, Store};
use memory_driver::MemoryDriver;
use serde_json::{Value, json};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{net::Ipv4Addr, pin::pin, sync::Arc};
use tower_service::Service;

#[derive(Default)]
struct TestPlatform {
    elapsed_ms: AtomicU64,
    random_counter: AtomicU64,
}

impl Platform for TestPlatform {
    fn get_monotonic_time(&self) -> MonotonicMillis {
        MonotonicMillis(self.elapsed_ms.load(Relaxed))
    }

    fn get_epoch_time(&self) -> EpochMillis {
        EpochMillis(1_800_000_000_000 + self.elapsed_ms.load(Relaxed))
    }

    fn generate_random_bytes(&self) -> [u8; 16] {
        u128::from(self.random_counter.fetch_add(1, Relaxed)).to_be_bytes()
    }

    fn set_timer(&self, _: u64) {}

    fn log_warning(&self, message: &str) {
        panic!("unexpected warning: {message}");
    }

    fn read_client_script(&self) -> std::io::Result<Bytes> {
        Ok(Bytes::new())
    }
}

struct Fixture {
    host: Host,
    platform: Arc<TestPlatform>,
    driver: MemoryDriver,
}

impl Fixture {
    fn new(config: Value) -> Self {
        let (platform, driver) = (Arc::new(TestPlatform::default()), MemoryDriver::new());
        let (config, problems) = Config::parse(config, Profile::Standalone);
        assert!(problems.is_empty());
        let path_context = PathContext {
            home_directory: None,
            protected_paths: Vec::new(),
            agent_paths: Vec::new(),
            resolve_links: None,
        };
        let settings = Settings::new(config, Profile::Standalone, path_context);
        let mut store = Store::new(driver.clone());
        let credentials =
            Credentials::load(&mut store, "agent", "reviewer", platform.get_epoch_time()).unwrap();
        let host =
            Host::new(HostOptions { settings, credentials, store, platform: platform.clone() });
        Self { host, platform, driver }
    }

    fn advance_time(&self, duration_ms: u64) {
        self.platform.elapsed_ms.fetch_add(duration_ms, Relaxed);
        self.host.handle_timer();
    }

    fn connect_reviewer(&self) -> (SocketSession, Outbox) {
        let (mut session, outbox) = SocketSession::new(self.host.clone());
        session.handle_message(r#"{ "type": "hello", "token": "reviewer" }"#);
        assert!(session.is_authenticated());
        (session, outbox)
    }

    fn submit_call(&self, can_fall_back: bool) -> SubmitResult {
        self.host.submit_call(Submission {
            call: ValidatedCall::parse(build_call().to_string().as_bytes()).unwrap(),
            mount: self.host.with_mounts(|mounts| mounts.find_mount_by_name("deploy")),
            computed: Default::default(),
            skip_checks: false,
            can_fall_back,
        })
    }

    fn open_request(&self) -> VerdictFuture {
        match self.submit_call(false) {
            SubmitResult::Pending(verdict_future) => verdict_future,
            _ => panic!("expected a pending call"),
        }
    }

    /// Passes a POST request to the router, in process, and returns the response's JSON.
    async fn post_json(
        &self,
        path: &str,
        token: &str,
        extra_header: Option<&str>,
        body: Value,
    ) -> Value {
        let builder = axum::http::Request::post(format!("/dsh-hitl{path}"))
            .header("host", "localhost")
            .header("authorization", format!("Bearer {token}"))
            .header("content-type", "application/json")
            .extension(PeerAddress(Some(Ipv4Addr::LOCALHOST.into())));
        let builder =
            extra_header.into_iter().fold(builder, |builder, name| builder.header(name, "1"));
        let request = builder.body(Body::from(body.to_string())).unwrap();
        let response = build_router(&self.host).call(request).await.unwrap();
        serde_json::from_slice(&to_bytes(response.into_body(), usize::MAX).await.unwrap()).unwrap()
    }
}

fn build_call() -> Value {
    json!({ "sessionId": "session", "toolName": "deploy", "arguments": {} })
}

fn take_ready_items<T>(stream: &mut (impl Stream<Item = T> + Unpin)) -> Vec<T> {
    std::iter::from_fn(|| stream.next().now_or_never()?).collect()
}

fn take_last_frame(outbox: &mut Outbox) -> Value {
    serde_json::from_str(&take_ready_items(outbox).pop().unwrap()).unwrap()
}

#[track_caller]
fn assert_opened(events: &[Event], expected_id: &RequestId) {
    let [Event::RequestOpened { summary }] = events else {
        panic!("expected one RequestOpened event, got {events:?}");
    };
    assert_eq!((&summary.id, summary.tool_name.as_str()), (expected_id, "deploy"));
}

#[test]
fn a_countdown_approves_a_request_that_a_reviewer_received_but_not_one_that_only_observers_did() {
    for has_reviewer in [false, true] {
        let countdown = json!({ "seconds": 10, "action": "approve" });
        let fixture =
            Fixture::new(json!({ "protect": [{ "tool": "deploy", "countdown": countdown }] }));
        let _reviewer = has_reviewer.then(|| fixture.connect_reviewer());
        let early_observer = fixture.host.subscribe_observer();
        let verdict_future = fixture.open_request();
        let mut observers = [early_observer, fixture.host.subscribe_observer()];
        let id = verdict_future.id().clone();
        for observer in &mut observers {
            assert_opened(&take_ready_items(observer), &id);
        }

        fixture.advance_time(10_000);
        let expected_code = (!has_reviewer).then_some(RefusalCode::Timeout);
        assert_eq!(verdict_future.now_or_never().unwrap().get_refusal_code(), expected_code);
        let expected =
            [Event::RequestSettled { id, outcome: Outcome::Timeout, is_allowed: has_reviewer }];
        for observer in &mut observers {
            assert_eq!(take_ready_items(observer), expected);
        }
    }
}

#[test]
fn a_call_that_requires_a_connected_page_is_refused_with_an_observer_and_opens_with_a_reviewer() {
    let fixture =
        Fixture::new(json!({ "protect": [{ "tool": "deploy", "whenUnavailable": "reject" }] }));
    let mut observer = fixture.host.subscribe_observer();
    let SubmitResult::Settled(verdict) = fixture.submit_call(false) else {
        panic!("expected a refusal")
    };
    assert_eq!(verdict.get_refusal_code(), Some(RefusalCode::Unavailable));
    assert!(render_verdict(&verdict).unwrap().contains("no review page is connected"));
    assert_eq!(take_ready_items(&mut observer), []);

    let _reviewer = fixture.connect_reviewer();
    let verdict_future = fixture.open_request();
    assert_opened(&take_ready_items(&mut observer), verdict_future.id());
}

#[test]
fn a_call_falls_back_to_the_platform_with_an_observer_and_opens_with_a_reviewer() {
    let fixture = Fixture::new(json!({}));
    let _observer = fixture.host.subscribe_observer();
    assert!(matches!(fixture.submit_call(true), SubmitResult::Unwatched(_)));
    let _reviewer = fixture.connect_reviewer();
    assert!(matches!(fixture.submit_call(true), SubmitResult::Pending(_)));
}

#[test]
fn closing_the_host_settles_its_requests_and_ends_every_observer() {
    let fixture = Fixture::new(json!({}));
    let verdict_future = fixture.open_request();
    let observer = fixture.host.subscribe_observer();
    fixture.host.close();
    let events = observer.collect::<Vec<_>>().now_or_never().unwrap();
    let id = verdict_future.id().clone();
    assert_eq!(
        events[1..],
        [Event::RequestSettled { id, outcome: Outcome::Host, is_allowed: false }]
    );
    assert_eq!(fixture.host.subscribe_observer().next().now_or_never(), Some(None));
}

#[test]
fn a_decision_is_neither_released_nor_announced_until_it_is_stored() {
    let mut fixture = Fixture::new(json!({}));
    let (mut session, mut outbox) = fixture.connect_reviewer();
    let mut verdict_future = fixture.open_request();
    let mut observer = fixture.host.subscribe_observer();
    take_ready_items(&mut observer);
    let message =
        json!({ "type": "decide", "id": verdict_future.id(), "decision": { "kind": "approve" } });

    fixture.driver.execute_batch("PRAGMA query_only = ON;").unwrap();
    session.handle_message(&message.to_string());
    assert_eq!(take_last_frame(&mut outbox)["failure"]["detail"]["kind"], "storeUnavailable");
    assert!((&mut verdict_future).now_or_never().is_none());
    assert_eq!(take_ready_items(&mut observer), []);

    fixture.driver.execute_batch("PRAGMA query_only = OFF;").unwrap();
    session.handle_message(&message.to_string());
    assert!(verdict_future.now_or_never().unwrap().is_allowed());
    assert_eq!(take_ready_items(&mut observer).len(), 1);
}

#[test]
fn a_failure_has_its_detail_on_the_socket_and_not_over_http() {
    let fixture = Fixture::new(json!({}));
    let (mut session, mut outbox) = fixture.connect_reviewer();
    let message = json!({ "type": "draft", "id": "unknown" });
    session.handle_message(&message.to_string());
    let failure = &take_last_frame(&mut outbox)["failure"];
    assert_eq!(failure["detail"]["kind"], "unknownRequest");

    let response = fixture.post_json("/decide", "reviewer", None, message).now_or_never().unwrap();
    assert_eq!(
        response,
        json!({ "ok": false, "code": failure["code"], "message": failure["message"] })
    );
}

#[test]
fn a_verdict_has_the_review_only_if_the_client_requested_it() {
    for extra_header in [None, Some(REVIEW_HEADER)] {
        let fixture = Fixture::new(json!({}));
        let (mut session, mut outbox) = fixture.connect_reviewer();
        let mut response = pin!(fixture.post_json("/calls", "agent", extra_header, build_call()));
        assert_eq!((&mut response).now_or_never(), None);
        let id = &take_last_frame(&mut outbox)["request"]["id"];
        let decision = json!({ "kind": "approve", "note": "use staging" });
        session.handle_message(
            &json!({ "type": "decide", "id": id, "decision": decision }).to_string(),
        );

        let verdict = response.now_or_never().unwrap();
        assert_eq!(verdict["run"], true);
        let has_note =
            verdict.get("review").map(|review| review.to_string().contains("use staging"));
        assert_eq!(has_note, extra_header.map(|_| true));
    }
}
