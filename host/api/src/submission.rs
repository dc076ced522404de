//! Evaluates a submitted call, and either settles it immediately or opens a request for it.

use crate::error::UnavailableError;
use crate::record::{
    Persistence, build_journal_record, build_record, refuse_if_unsaved, save_settlement,
};
use crate::{ConnectionHandle, Platform, plans};
use crate::{lifecycle::Lifecycle, services::Services, void_approvals::VoidOutcome};
use hitl_gate::config::{Config, Mount, WhenUnavailable};
use hitl_gate::{
    ComputedValues, EvaluationContext, MountRegistry, PathDenial, PendingRequest, Policy,
    PolicyDecision, Refusal, Settlement, ValidatedCall, Verdict, WithdrawnBy,
};
use hitl_protocol::{EpochMillis, Failure, Outcome, Request, RequestId, Screening};
use hitl_store::{IdempotencyKey, LogRecord};
use std::sync::Arc;

pub struct Submission {
    pub call: ValidatedCall,
    /// The result of [`MountRegistry::find_matching_mount`].
    pub mount: Option<Arc<Mount>>,
    pub computed: ComputedValues,
    /// Disables the edit and command checks for this call.
    pub skip_checks: bool,
    /// True if the platform has its own prompt for a call that matches no mount while no reviewer is
    /// connected.
    pub can_fall_back: bool,
}

pub struct ScreeningVerdict {
    pub denial: Option<Verdict>,
    /// True if a deny rule with a `path` applies to this tool and session.
    pub has_path_rules: bool,
}

/// A call that the policy has evaluated.
pub(crate) struct EvaluatedCall {
    pending_request: PendingRequest,
    /// Set if a rule settles the call. The record of a large edit is too slow to build under the lock.
    rule_settlement: Option<(Settlement, LogRecord)>,
    can_fall_back: bool,
}

impl Submission {
    /// Creates a submission for a host whose mounts contain no JavaScript functions.
    pub(crate) fn from_call(call: ValidatedCall, mounts: &MountRegistry) -> Self {
        let mount = mounts.find_mount_by_name(&call.call().tool_name);
        Self {
            call,
            mount,
            computed: ComputedValues::new(),
            skip_checks: false,
            can_fall_back: false,
        }
    }

    /// Evaluates the call. Returns `None` if it is unclaimed, and a refusal, which is not logged, if
    /// `policy` is an error or the call is an oversized plan.
    pub(crate) fn evaluate(
        self,
        policy: Result<Arc<Policy>, Failure>,
        now: EpochMillis,
        config: &Config,
        platform: &dyn Platform,
    ) -> Result<Option<EvaluatedCall>, Box<Verdict>> {
        let Self { call, mount, computed, skip_checks, can_fall_back } = self;
        let (id, tool_name) = (generate_request_id(platform), &call.call().tool_name);
        let policy = policy.map_err(|failure| {
            Verdict::Deny(Refusal::new_unavailable(Some(id.clone()), tool_name, failure))
        })?;
        plans::check_size(call.call(), config)
            .map_err(|error| Verdict::Deny(Refusal::new_would_fail(tool_name, error)))?;
        let context = EvaluationContext { mount, skip_checks, now };
        let evaluation = policy.evaluate_call(&call, &context);
        if evaluation.decision == PolicyDecision::Unmatched {
            return Ok(None);
        }
        let mut pending_request =
            PendingRequest::new(id, call, &evaluation, &policy, &context, &computed);
        pending_request.request.created_at = platform.get_epoch_time();
        let request = &pending_request.request;
        let rule_settlement = match evaluation.decision {
            PolicyDecision::Denied(rule) => Some(Settlement::from_deny_rule(request, rule)),
            PolicyDecision::Allowed(rules) => Some(Settlement::from_allow_rules(request, rules)),
            _ => None,
        };
        let can_fall_back = can_fall_back
            && rule_settlement.is_none()
            && context.mount.is_none()
            && request.replaces.is_none()
            && !request.session_id.is_empty();
        let rule_settlement =
            rule_settlement.map(|settlement| attach_record(config, request, settlement));
        Ok(Some(EvaluatedCall { pending_request, rule_settlement, can_fall_back }))
    }
}

impl EvaluatedCall {
    pub fn into_pending(self) -> PendingRequest {
        self.pending_request
    }

    pub fn remove_hidden_arguments(&mut self) {
        self.pending_request.remove_hidden_arguments();
    }

    /// Returns `None` if a rule settles the call, which then never becomes pending.
    pub fn build_journal_record(&self, config: &Config) -> Option<LogRecord> {
        self.rule_settlement.is_none().then(|| build_journal_record(config, &self.pending_request))
    }

    /// Returns whether the platform must show its own prompt for the call.
    pub fn should_fall_back(&self, lifecycle: &Lifecycle, services: &Services) -> bool {
        self.can_fall_back && !services.subscribers().has_reviewers() && !lifecycle.is_closed()
    }

    /// Stores and returns the call's verdict, or returns `None` if the call needs a review. In both
    /// cases, voids the approval that the call replaces.
    pub fn settle_immediately(
        &mut self,
        lifecycle: &mut Lifecycle,
        services: &mut Services,
        key: Option<&IdempotencyKey>,
        connection: Option<&ConnectionHandle>,
    ) -> Option<Verdict> {
        let settlement = self.take_immediate_settlement(lifecycle, services, connection);
        let request = &self.pending_request.request;
        let verdict = settlement.map(|(settlement, record)| {
            save_immediate_settlement(services, request, settlement, &record, key)
        });
        if let Some(replaced_id) = &request.replaces {
            let outcome = match verdict {
                Some(_) => VoidOutcome::Refused { message: None },
                None => VoidOutcome::Replaced,
            };
            lifecycle.void_approvals_mut().mark_void_or_warn(services, replaced_id, outcome);
        }
        verdict
    }

    /// Returns the settlement for the first of these conditions that holds:
    ///
    /// 1. The host is closed.
    /// 2. The call has no session id.
    /// 3. The client has disconnected.
    /// 4. A rule allows or denies the call.
    /// 5. [`Self::check_can_wait`] fails.
    fn take_immediate_settlement(
        &mut self,
        lifecycle: &Lifecycle,
        services: &mut Services,
        connection: Option<&ConnectionHandle>,
    ) -> Option<(Settlement, LogRecord)> {
        let request = &self.pending_request.request;
        let refuse_call = |cause: UnavailableError| Settlement::new_unavailable(request, cause);
        let settlement = if lifecycle.is_closed() {
            refuse_call(UnavailableError::HostClosed)
        } else if request.session_id.is_empty() {
            refuse_call(match services.store_mut().replacement_count() {
                0 => UnavailableError::NoSession,
                _ => UnavailableError::NoSessionAfterStoreReplacement,
            })
        } else if connection.is_some_and(|connection| !connection.is_open()) {
            Settlement::new_withdrawn(request, WithdrawnBy::Client)
        } else if self.rule_settlement.is_some() {
            return self.rule_settlement.take();
        } else {
            refuse_call(self.check_can_wait(lifecycle, services, connection).err()?)
        };
        Some(attach_record(services.get_config(), request, settlement))
    }

    fn check_can_wait(
        &self,
        lifecycle: &Lifecycle,
        services: &Services,
        connection: Option<&ConnectionHandle>,
    ) -> Result<(), UnavailableError> {
        if self.pending_request.when_unavailable == WhenUnavailable::Reject
            && !services.subscribers().has_reviewers()
        {
            return Err(UnavailableError::NoReviewer);
        }
        connection.map_or(Ok(()), |connection| connection.check_capacity())?;
        Ok(lifecycle.calls().queue().check_capacity(&self.pending_request)?)
    }
}

/// Logs that a deny rule matched a screened path, and returns the refusal.
pub(crate) fn settle_path_denial(
    services: &mut Services,
    mounts: &MountRegistry,
    screening: &Screening,
    denial: PathDenial,
) -> Verdict {
    let (id, now) = (generate_request_id(services.platform()), services.clock().get_epoch_time());
    // A mount's `fields` may exclude the path from the log.
    let mount = mounts.find_matching_mount(&screening.tool_name, &[]);
    let includes_path = mount.is_ok_and(|mount| mount.is_none_or(|mount| mount.fields.is_none()));
    let (request, settlement) = denial.into_settlement(screening, id, now, includes_path);
    let (settlement, record) = attach_record(services.get_config(), &request, settlement);
    save_immediate_settlement(services, &request, settlement, &record, None)
}

fn generate_request_id(platform: &dyn Platform) -> RequestId {
    format!("hitl:{}", hex::encode(platform.generate_random_bytes())).into()
}

fn attach_record(
    config: &Config,
    request: &Request,
    settlement: Settlement,
) -> (Settlement, LogRecord) {
    let record = build_record(config, request, &settlement, request.created_at);
    (settlement, record)
}

fn save_immediate_settlement(
    services: &mut Services,
    request: &Request,
    settlement: Settlement,
    record: &LogRecord,
    key: Option<&IdempotencyKey>,
) -> Verdict {
    // The key is stored only for `Outcome::Rule`, so that the client can retry after `HITL_UNAVAILABLE`.
    let key = key.filter(|_| settlement.verdict.get_outcome() == Outcome::Rule);
    let save_result = services.store_mut().run_transaction(|store| {
        if let Some(key) = key {
            store.insert_detached_call(&request.id, key, request.created_at)?;
        }
        let persistence = key.map_or(Persistence::None, |_| Persistence::Detached);
        save_settlement(store, record, &settlement, persistence)
    });
    refuse_if_unsaved(services.platform(), settlement.verdict, &request.tool_name, save_result)
}

/// Adds `record` to the journal. A failure is only a warning, because the store may recover while
/// the call is pending.
pub(crate) fn journal_call(
    lifecycle: &mut Lifecycle,
    services: &mut Services,
    record: &LogRecord,
) -> Persistence {
    let result = lifecycle.recover_previous_run(services);
    match result.and_then(|()| services.store_mut().add_to_journal(record)) {
        Ok(()) => Persistence::Journaled,
        Err(error) => {
            services.log_warning(&format!("a pending call was not journaled: {error}"));
            Persistence::None
        }
    }
}
