//! The resources that every part of the host's state borrows: time, storage, policy and subscribers.

use crate::{Platform, Settings, clock::Clock, events::Subscribers};
use hitl_gate::{Policy, config::Config};
use hitl_protocol::{EpochMillis, Failure, Frame, Rule, RuleId, Switch};
use hitl_store::{Store, StoreError};
use std::sync::Arc;

/// A later expiry time is clamped to this one, which a JavaScript number represents exactly.
const MAX_RULE_EXPIRY: EpochMillis = EpochMillis(1 << 50);

pub(crate) struct Services {
    platform: Arc<dyn Platform>,
    clock: Clock,
    store: Store,
    settings: Settings,
    subscribers: Subscribers,
}

impl Services {
    pub fn new(platform: Arc<dyn Platform>, store: Store, settings: Settings) -> Self {
        let clock = Clock::new(platform.clone());
        Self { platform, clock, store, settings, subscribers: Subscribers::default() }
    }

    pub fn platform(&self) -> &dyn Platform {
        &*self.platform
    }

    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    pub fn clock_mut(&mut self) -> &mut Clock {
        &mut self.clock
    }

    pub fn store_mut(&mut self) -> &mut Store {
        &mut self.store
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn subscribers(&self) -> &Subscribers {
        &self.subscribers
    }

    pub fn subscribers_mut(&mut self) -> &mut Subscribers {
        &mut self.subscribers
    }

    pub fn get_config(&self) -> &Config {
        self.settings.config()
    }

    pub fn log_warning(&self, message: &str) {
        self.platform.log_warning(message);
    }

    pub fn get_policy(&mut self) -> Result<Arc<Policy>, Failure> {
        self.settings.get_policy(&mut self.store, self.clock.get_latest_time())
    }

    /// Saves `rules`. If both are given, `expires_at` takes precedence over `expires_in_ms`.
    pub fn save_rules(
        &mut self,
        rules: &[Rule],
        expires_in_ms: Option<u64>,
        expires_at: Option<EpochMillis>,
    ) -> Result<(), Failure> {
        let expires_at = expires_at
            .or_else(|| Some(self.clock.get_latest_time().saturating_add(expires_in_ms?)))
            .map(|time| time.min(MAX_RULE_EXPIRY));
        self.settings.save_rules(&mut self.store, rules, expires_at).map(drop)
    }

    pub fn revoke_rule(&mut self, id: RuleId) -> Result<(), Failure> {
        self.settings.revoke_rule(&mut self.store, id)
    }

    pub fn expire_rules(&mut self) -> Result<(), StoreError> {
        self.settings.expire_rules(&mut self.store, self.clock.get_latest_time())
    }

    pub fn set_switch(&mut self, switch: Switch, is_on: bool) -> Result<(), Failure> {
        self.settings.set_switch(&mut self.store, switch, is_on)
    }

    pub fn build_rules_frame(&mut self) -> Result<Frame, Failure> {
        let rules = self.settings.list_rules(&mut self.store, self.clock.get_latest_time())?;
        Ok(Frame::Rules { rules })
    }

    pub fn build_switches_frame(&mut self) -> Result<Frame, Failure> {
        Ok(Frame::Switches(self.get_policy()?.switches))
    }

    pub fn announce_rules(&mut self) -> Result<(), Failure> {
        self.build_rules_frame().map(|frame| self.subscribers.send_to_sockets(&frame))
    }

    pub fn announce_switches(&mut self) -> Result<(), Failure> {
        self.build_switches_frame().map(|frame| self.subscribers.send_to_sockets(&frame))
    }
}
