//! Applies random operations to the queue, and compares it with a model that advances in 1 ms steps.

use crate::{
    create_policy, create_profile_policy, create_proptest_config, parse_call, prepare_request,
};
use hitl_gate::{
    Holder, Policy, PolicyDecision, Profile, Queue, Settlement, TimerEvent, WithdrawnBy,
};
use hitl_protocol::{
    DecisionKind, EpochMillis, ErrorCode, Failure, MonotonicMillis, Outcome, RequestId, limits,
};
use proptest::prelude::*;
use serde_json::json;
use std::collections::BTreeSet;

const GRACE_MS: u64 = 700;
const TOOLS: [&str; 5] = ["approve", "reject", "notify", "unpausable", "untimed"];

#[derive(Clone, Debug)]
enum Step {
    Insert(&'static str),
    MarkSeen,
    Hold { index: usize, holder: u64, is_held: bool },
    Decide { index: usize, is_approved: bool },
    Abort { index: usize },
    Wait(u64),
}

fn generate_step() -> impl Strategy<Value = Step> {
    let generate_index = || 0..6usize;
    prop_oneof![
        3 => prop::sample::select(&TOOLS[..]).prop_map(Step::Insert),
        1 => Just(Step::MarkSeen),
        5 => (generate_index(), 0..2u64, any::<bool>()).prop_map(|(index, holder, is_held)| Step::Hold { index, holder, is_held }),
        1 => (generate_index(), any::<bool>()).prop_map(|(index, is_approved)| Step::Decide { index, is_approved }),
        1 => generate_index().prop_map(|index| Step::Abort { index }),
        4 => (0..12u64).prop_map(|steps| Step::Wait(steps * 50)),
    ]
}

fn create_id(index: usize) -> RequestId {
    index.to_string().into()
}

#[derive(Default)]
struct RequestModel {
    tool: &'static str,
    remaining_ms: u64,
    grace_ms: u64,
    holders: BTreeSet<u64>,
    is_seen: bool,
    /// The expected outcome, and whether the call is allowed.
    expected: Option<(Outcome, bool)>,
    actual: Vec<(Outcome, bool)>,
}

impl RequestModel {
    fn advance_one_millisecond(&mut self) {
        if self.expected.is_some() || self.tool == "untimed" {
            return;
        }
        *(if self.holders.is_empty() { &mut self.remaining_ms } else { &mut self.grace_ms }) -= 1;
        if self.grace_ms == 0 {
            self.holders.clear();
        }
        if self.remaining_ms == 0 {
            self.expected = Some((
                Outcome::Timeout,
                self.tool == "approve" && self.is_seen && self.grace_ms > 0,
            ));
        }
    }
}

struct Simulation {
    policy: Policy,
    queue: Queue<usize>,
    models: Vec<RequestModel>,
    now: MonotonicMillis,
}

impl Simulation {
    fn new() -> Self {
        let create_timed_mount =
            |action| json!({ "tool": action, "countdown": { "seconds": 1, "action": action } });
        let unpausable_mount = json!({ "tool": "unpausable", "countdown": { "seconds": 1, "freezeOnInteract": false } });
        let policy = create_policy(
            json!({ "protect": [create_timed_mount("approve"), create_timed_mount("reject"), create_timed_mount("notify"), unpausable_mount] }),
        );
        Self {
            policy,
            queue: Queue::new(GRACE_MS, limits::MAX_PENDING_BYTES),
            models: Vec::new(),
            now: MonotonicMillis(0),
        }
    }

    fn record_settlement(&mut self, settlement: Settlement) {
        let (_, index) = self.queue.remove(settlement.get_request_id()).unwrap();
        self.models[index]
            .actual
            .push((settlement.verdict.get_outcome(), settlement.verdict.is_allowed()));
    }

    fn set_expected_result(&mut self, index: usize, result: (Outcome, bool)) {
        if let Some(model) = self.models.get_mut(index) {
            model.expected.get_or_insert(result);
        }
    }

    fn apply_step(&mut self, step: Step) {
        match step {
            Step::Insert(tool) => {
                let index = self.models.len();
                let call =
                    parse_call(&json!({ "sessionId": "s", "toolName": tool, "arguments": {} }));
                self.queue.insert(
                    prepare_request(&self.policy, &index.to_string(), call).1,
                    None,
                    index,
                    self.now,
                );
                self.models.push(RequestModel {
                    tool,
                    remaining_ms: 1000,
                    grace_ms: GRACE_MS,
                    ..RequestModel::default()
                });
            }
            Step::MarkSeen => {
                self.queue.mark_seen();
                self.models.iter_mut().for_each(|model| model.is_seen = true);
            }
            Step::Hold { index, holder, is_held } => {
                let result = self.queue.set_hold(
                    &create_id(index),
                    Holder::Socket(holder),
                    is_held,
                    self.now,
                );
                let expected_code = match self.models.get_mut(index) {
                    None => Some(ErrorCode::UnknownRequest),
                    Some(model) if model.expected.is_some() => Some(ErrorCode::AlreadySettled),
                    Some(model) => {
                        model.holders.remove(&holder);
                        model.holders.extend(
                            (is_held && model.tool != "unpausable" && model.grace_ms > 0)
                                .then_some(holder),
                        );
                        None
                    }
                };
                assert_eq!(result.err().map(|error| Failure::from(error).code), expected_code);
            }
            Step::Decide { index, is_approved } => {
                self.set_expected_result(index, (Outcome::User, is_approved));
                let kind = if is_approved { DecisionKind::Approve } else { DecisionKind::Reject };
                if let Ok(pending_request) = self.queue.get(&create_id(index)) {
                    self.record_settlement(
                        Settlement::from_decision(
                            pending_request,
                            kind.into(),
                            &self.policy,
                            EpochMillis(0),
                            Default::default(),
                        )
                        .unwrap(),
                    );
                }
            }
            Step::Abort { index } => {
                self.set_expected_result(index, (Outcome::Abort, false));
                if let Ok(pending_request) = self.queue.get(&create_id(index)) {
                    self.record_settlement(Settlement::new_withdrawn(
                        &pending_request.request,
                        WithdrawnBy::Client,
                    ));
                }
            }
            Step::Wait(duration_ms) => {
                self.now = self.now.saturating_add(duration_ms);
                for model in &mut self.models {
                    (0..duration_ms).for_each(|_| model.advance_one_millisecond());
                }
                while let Some(event) = self.queue.poll_timers(self.now) {
                    if let TimerEvent::Timeout(settlement) = event {
                        self.record_settlement(*settlement);
                    }
                }
            }
        }
    }

    fn assert_matches_model(&self) {
        assert!(self.queue.get_next_deadline().is_none_or(|deadline| deadline > self.now));
        for (index, model) in self.models.iter().enumerate() {
            assert_eq!(model.actual, model.expected.as_slice(), "request {index}");
            let actual_countdown = self
                .queue
                .get_countdown(&create_id(index), self.now)
                .map(|countdown| (countdown.remaining_ms, countdown.held));
            let is_timed = model.expected.is_none() && model.tool != "untimed";
            assert_eq!(
                actual_countdown,
                is_timed.then_some((model.remaining_ms, !model.holders.is_empty()))
            );
        }
    }
}

proptest! {
    #![proptest_config(create_proptest_config(4))]

    #[test]
    fn every_request_settles_once_and_runs_only_when_approved(steps in prop::collection::vec(generate_step(), 1..60)) {
        let mut simulation = Simulation::new();
        let abort_steps = (0..steps.len()).map(|index| Step::Abort { index });
        for step in steps.into_iter().chain([Step::Wait(1000 + GRACE_MS)]).chain(abort_steps) {
            simulation.apply_step(step);
            simulation.assert_matches_model();
        }
        prop_assert!(simulation.models.iter().all(|model| model.actual.len() == 1));
        prop_assert_eq!(simulation.queue.get_next_deadline(), None);
    }
}

#[test]
fn only_the_last_few_thousand_settled_ids_are_remembered() {
    let mut simulation = Simulation::new();
    for index in 0..4097 {
        simulation.apply_step(Step::Insert("untimed"));
        simulation.apply_step(Step::Abort { index });
    }
    let codes = [0, 1]
        .map(|index| Failure::from(simulation.queue.get(&create_id(index)).unwrap_err()).code);
    assert_eq!(codes, [ErrorCode::UnknownRequest, ErrorCode::AlreadySettled]);
}

#[test]
fn a_full_queue_names_its_limit_and_has_capacity_again_once_a_call_settles() {
    let mut simulation = Simulation::new();
    let create_call = |text: String| {
        parse_call(&json!({ "sessionId": "s", "toolName": "t", "arguments": { "text": text } }))
    };
    let (_, small_request) =
        prepare_request(&simulation.policy, "small", create_call(String::new()));
    (1..limits::MAX_PENDING_CALLS).for_each(|_| simulation.apply_step(Step::Insert("untimed")));
    assert_eq!(simulation.queue.check_capacity(&small_request), Ok(()));
    simulation.apply_step(Step::Insert("untimed"));
    assert!(
        simulation
            .queue
            .check_capacity(&small_request)
            .unwrap_err()
            .to_string()
            .contains("20000 pending calls")
    );
    simulation.apply_step(Step::Abort { index: 0 });
    assert_eq!(simulation.queue.check_capacity(&small_request), Ok(()));

    let mut queue = Queue::new(GRACE_MS, 3 * limits::MIB);
    let [first, second] = ["a", "b"].map(|id| {
        prepare_request(&simulation.policy, id, create_call("x".repeat(2 * limits::MIB))).1
    });
    queue.insert(first, None, (), MonotonicMillis(0));
    assert!(queue.check_capacity(&second).unwrap_err().to_string().contains("3 MiB"));
    queue.remove(&"a".into());
    assert_eq!(queue.check_capacity(&second), Ok(()));
}

#[test]
fn a_stale_edit_is_reviewed_again_in_dsh_even_under_the_threshold() {
    let policy = create_profile_policy(json!({ "editMinDiffLines": 5 }), Profile::Dsh);
    let file = json!({ "path": "f", "resolvedPath": "/p/f", "before": "a\n", "after": "b\n", "exact": true });
    let decisions = [None, Some("stale")].map(|replaces| {
        let call = json!({ "sessionId": "s", "toolName": "write", "arguments": {}, "action": { "files": [file] }, "replaces": replaces });
        prepare_request(&policy, "id", parse_call(&call)).0.decision
    });
    assert_eq!(decisions, [PolicyDecision::Unmatched, PolicyDecision::Check]);
}
