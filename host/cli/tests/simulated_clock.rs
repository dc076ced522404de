//! Tests expiry and wall-clock changes, with the host and a real store on a simulated clock.
#![cfg(test)]

#[path = "../src/sqlite.rs"]
mod sqlite;

use axum::body::{Body, Bytes};
use axum::http::Request;
use futures_util::{FutureExt, StreamExt};
use hitl_api::{
    Credentials, Host, HostOptions, Outbox, PeerAddress, Platform, Settings, SocketSession,
    build_router,
};
use hitl_gate::{PathContext, Profile, config::Config};
use hitl_protocol::{EpochMillis, MonotonicMillis};
use serde_json::{Value, json};
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use tower_service::Service;

const DAY_MS: u64 = 86_400_000;

#[derive(Default)]
struct FakePlatform {
    monotonic_ms: AtomicU64,
    epoch_ms: AtomicU64,
    random_counter: AtomicU64,
}

impl Platform for FakePlatform {
    fn get_monotonic_time(&self) -> MonotonicMillis {
        MonotonicMillis(self.monotonic_ms.load(Relaxed))
    }
    fn get_epoch_time(&self) -> EpochMillis {
        EpochMillis(self.epoch_ms.load(Relaxed))
    }
    fn generate_random_bytes(&self) -> [u8; 16] {
        u128::from(self.random_counter.fetch_add(1, Relaxed)).to_be_bytes()
    }
    fn set_timer(&self, _: u64) {}
    fn log_warning(&self, message: &str) {
        panic!("the host logged a warning: {message}");
    }
    fn read_client_script(&self) -> std::io::Result<Bytes> {
        Err(std::io::ErrorKind::Unsupported.into())
    }
}

struct HostFixture {
    host: Host,
    platform: Arc<FakePlatform>,
    directory: tempfile::TempDir,
}

impl HostFixture {
    fn new(config: Value) -> Self {
        let directory = tempfile::tempdir().unwrap();
        let platform = Arc::new(FakePlatform {
            epoch_ms: AtomicU64::new(20_000 * DAY_MS),
            ..FakePlatform::default()
        });
        let mut store = sqlite::open_store(Some(directory.path().join("db"))).unwrap();
        store
            .save_reviewer_token(
                &hex::encode(<sha2::Sha256 as sha2::Digest>::digest("earlier")),
                platform.get_epoch_time(),
            )
            .unwrap();
        let credentials =
            Credentials::load(&mut store, "agent", "reviewer", platform.get_epoch_time()).unwrap();
        let settings = Settings::new(
            Config::parse(config, Profile::Standalone).0,
            Profile::Standalone,
            PathContext {
                home_directory: None,
                protected_paths: Vec::new(),
                agent_paths: Vec::new(),
                resolve_links: None,
            },
        );
        let host =
            Host::new(HostOptions { settings, credentials, store, platform: platform.clone() });
        Self { host, platform, directory }
    }

    fn advance_time(&self, duration_ms: u64) {
        self.platform.monotonic_ms.fetch_add(duration_ms, Relaxed);
        self.shift_wall_clock(duration_ms.cast_signed());
    }

    fn shift_wall_clock(&self, offset_ms: i64) {
        self.platform
            .epoch_ms
            .store(self.platform.get_epoch_time().0.strict_add_signed(offset_ms), Relaxed);
        self.host.handle_timer();
    }

    /// Submits a detached call, or polls it if `key` has been submitted before.
    fn submit_call(&self, key: &str, tool: &str) -> Value {
        let request = Request::post("/dsh-hitl/calls")
            .header("host", "localhost")
            .header("authorization", "Bearer agent")
            .header("content-type", "application/json")
            .header("idempotency-key", key)
            .extension(PeerAddress(Some(Ipv4Addr::LOCALHOST.into())))
            .body(Body::from(
                json!({ "sessionId": "s", "toolName": tool, "arguments": {} }).to_string(),
            ));
        let response =
            build_router(&self.host).call(request.unwrap()).now_or_never().unwrap().unwrap();
        serde_json::from_slice(
            &axum::body::to_bytes(response.into_body(), usize::MAX)
                .now_or_never()
                .unwrap()
                .unwrap(),
        )
        .unwrap()
    }

    fn connect_reviewer(&self, token: &str) -> (SocketSession, Outbox) {
        let (mut session, outbox) = SocketSession::new(self.host.clone());
        session.handle_message(&json!({ "type": "hello", "token": token }).to_string());
        (session, outbox)
    }

    fn send_message(&self, message: Value) -> Value {
        let (mut session, mut outbox) = self.connect_reviewer("reviewer");
        session.handle_message(&message.to_string());
        drain_frames(&mut outbox).pop().unwrap()
    }

    fn count_log_entries(&self) -> usize {
        self.send_message(json!({ "type": "search", "query": {} }))["entries"]
            .as_array()
            .unwrap()
            .len()
    }
}

fn drain_frames(outbox: &mut Outbox) -> Vec<Value> {
    std::iter::from_fn(|| outbox.next().now_or_never()?)
        .map(|frame| serde_json::from_str(&frame).unwrap())
        .collect()
}

#[test]
fn a_reviewer_is_pinged_every_fifteen_seconds() {
    let fixture = HostFixture::new(json!({}));
    fixture.advance_time(0);
    let (_session, mut outbox) = fixture.connect_reviewer("reviewer");
    drain_frames(&mut outbox);
    fixture.advance_time(14_999);
    assert_eq!(drain_frames(&mut outbox), [Value::Null; 0]);
    fixture.advance_time(1);
    assert_eq!(drain_frames(&mut outbox), [json!({ "type": "ping", "version": 1 })]);
}

#[test]
fn a_detached_call_is_refused_after_seven_days_and_its_key_expires_after_seven_more() {
    let fixture = HostFixture::new(json!({}));
    let id = fixture.submit_call("k", "t")["id"].clone();
    fixture.advance_time(7 * DAY_MS - 60_000);
    assert_eq!(fixture.submit_call("k", "t")["pending"], true);
    fixture.advance_time(120_000);
    let verdict = fixture.submit_call("k", "t");
    assert_eq!(
        [&verdict["id"], &verdict["run"], &verdict["code"]],
        [&id, &json!(false), &json!("HITL_TIMEOUT")]
    );
    fixture.advance_time(8 * DAY_MS);
    assert_ne!(fixture.submit_call("k", "t")["id"], id);
}

#[test]
fn a_log_entry_expires_after_history_days() {
    let fixture = HostFixture::new(
        json!({ "historyDays": 3, "rules": [{ "action": "allow", "tool": "t" }] }),
    );
    fixture.submit_call("old", "t");
    fixture.advance_time(2 * DAY_MS);
    fixture.submit_call("new", "t");
    assert_eq!(fixture.count_log_entries(), 2);
    fixture.advance_time(2 * DAY_MS);
    assert_eq!(fixture.count_log_entries(), 1);
}

#[test]
fn expired_data_is_erased_from_the_store_files() {
    let is_in_file_after = |day_count| {
        let fixture = HostFixture::new(json!({ "historyDays": 3 }));
        let rules = json!([{ "action": "allow", "tool": "private-name" }]);
        fixture.send_message(json!({ "type": "saveRules", "rules": rules, "expiresInMs": DAY_MS }));
        assert_eq!(fixture.submit_call("key", "private-name")["run"], true);
        fixture.advance_time(day_count * DAY_MS);
        fixture.advance_time(1000);
        // The host is still running, so its write-ahead log is searched too.
        std::fs::read_dir(fixture.directory.path()).unwrap().any(|file| {
            let bytes = std::fs::read(file.unwrap().path()).unwrap();
            String::from_utf8_lossy(&bytes).contains("private-name")
        })
    };
    assert_eq!([2, 8].map(is_in_file_after), [true, false]);
}

#[test]
fn a_long_log_expires_in_batches_with_calls_served_between_them() {
    let fixture = HostFixture::new(
        json!({ "historyDays": 3, "rules": [{ "action": "allow", "tool": "t" }] }),
    );
    let count_entries = || {
        let page = fixture.send_message(json!({ "type": "search", "query": { "limit": 1000 } }));
        page["entries"].as_array().unwrap().len()
    };
    (0..200).for_each(|index| drop(fixture.submit_call(&index.to_string(), "t")));
    fixture.advance_time(4 * DAY_MS);
    assert!((100..200).contains(&count_entries()));
    assert_eq!(fixture.submit_call("between batches", "t")["run"], true);
    (0..4).for_each(|_| fixture.advance_time(10));
    assert_eq!(count_entries(), 1);
}

#[test]
fn a_reviewer_token_expires_after_thirty_unused_days() {
    let fixture = HostFixture::new(json!({}));
    fixture.advance_time(20 * DAY_MS);
    assert!(fixture.connect_reviewer("reviewer").0.is_authenticated());
    fixture.advance_time(20 * DAY_MS);
    assert_eq!(
        ["reviewer", "earlier"].map(|token| fixture.connect_reviewer(token).0.is_authenticated()),
        [true, false]
    );
}

#[test]
fn a_temporary_forward_clock_jump_ends_no_countdown_and_deletes_no_log_entry() {
    let countdown = json!({ "seconds": 86_400, "action": "approve" });
    let fixture = HostFixture::new(
        json!({ "protect": [{ "tool": "timed", "countdown": countdown }], "rules": [{ "action": "deny", "tool": "t" }] }),
    );
    let _reviewer = fixture.connect_reviewer("reviewer");
    fixture.submit_call("a", "t");
    fixture.submit_call("b", "timed");
    fixture.shift_wall_clock((400 * DAY_MS).cast_signed());
    fixture.advance_time(DAY_MS / 2);
    assert_eq!(
        (fixture.submit_call("b", "timed")["pending"].clone(), fixture.count_log_entries()),
        (json!(true), 1)
    );
    fixture.shift_wall_clock(-(400 * DAY_MS).cast_signed());
    fixture.advance_time(DAY_MS / 2);
    assert_eq!(
        (fixture.submit_call("b", "timed")["run"].clone(), fixture.count_log_entries()),
        (json!(true), 2)
    );
}

#[test]
fn a_backward_clock_jump_does_not_extend_a_rule() {
    let fixture = HostFixture::new(json!({}));
    fixture.send_message(json!({ "type": "saveRules", "rules": [{ "action": "allow", "tool": "t" }], "expiresInMs": DAY_MS / 4 }));
    fixture.shift_wall_clock(-(4 * DAY_MS).cast_signed());
    assert_eq!(fixture.submit_call("active", "t")["run"], true);
    fixture.advance_time(DAY_MS / 2);
    assert_eq!(fixture.submit_call("expired", "t")["pending"], true);
    fixture.advance_time(2 * DAY_MS);
    fixture.send_message(json!({ "type": "saveRules", "rules": [] }));
    assert_eq!(fixture.submit_call("after the clock change is accepted", "t")["pending"], true);
}
