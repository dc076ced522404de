//! The configuration combined with the saved rules and switches, cached until the store changes.

use crate::error::ApiError;
use hitl_gate::{PathContext, Policy, Profile, config::Config, rules::validate_rule};
use hitl_protocol::{EpochMillis, Failure, ListedRule, Rule, RuleId, Switch};
use hitl_store::{Store, StoreError};
use std::sync::Arc;

pub struct Settings {
    config: Arc<Config>,
    profile: Profile,
    path_context: Arc<PathContext>,
    /// Every write through this type clears it, because the store's revision counts only the writes
    /// of other connections.
    cache: Option<CachedPolicy>,
}

struct CachedPolicy {
    store_revision: u64,
    policy: Arc<Policy>,
}

impl Settings {
    pub fn new(config: Config, profile: Profile, path_context: PathContext) -> Self {
        Self {
            config: Arc::new(config),
            profile,
            path_context: Arc::new(path_context),
            cache: None,
        }
    }

    pub fn config(&self) -> &Arc<Config> {
        &self.config
    }

    pub fn profile(&self) -> Profile {
        self.profile
    }

    /// Returns the current policy, including what other processes have saved. Fails if the store
    /// cannot be read, because it may hold a deny rule.
    pub fn get_policy(
        &mut self,
        store: &mut Store,
        now: EpochMillis,
    ) -> Result<Arc<Policy>, Failure> {
        self.refresh_cache(store, now).inspect_err(|_| self.cache = None)
    }

    fn refresh_cache(
        &mut self,
        store: &mut Store,
        now: EpochMillis,
    ) -> Result<Arc<Policy>, Failure> {
        let store_revision = store.get_revision()?;
        if let Some(cache) = &self.cache
            && cache.store_revision == store_revision
        {
            return Ok(cache.policy.clone());
        }
        let rules = store.list_rules(now)?;
        let switches = store.load_switches(self.config.get_switches())?;
        let policy = Policy::new(
            self.config.clone(),
            self.profile,
            self.path_context.clone(),
            rules,
            switches,
        )
        .map_err(|cause| ApiError::PolicyUnavailable { cause })?;
        let policy = Arc::new(policy);
        self.cache = Some(CachedPolicy { store_revision, policy: policy.clone() });
        Ok(policy)
    }

    /// Returns the result of the last call to `get_policy` without a query, or `None` if it failed.
    pub(crate) fn get_cached_policy(&self) -> Option<Arc<Policy>> {
        self.cache.as_ref().map(|cache| cache.policy.clone())
    }

    /// Returns the configured rules, followed by the saved ones.
    pub fn list_rules(
        &self,
        store: &mut Store,
        now: EpochMillis,
    ) -> Result<Vec<ListedRule>, Failure> {
        let mut rules = Vec::new();
        for rule in self.config.rules.iter().cloned().chain(self.config.iter_prefix_rules()) {
            let last_used_at = store.find_last_rule_use(&rule)?;
            rules.push(ListedRule { id: None, rule, expires_at: None, last_used_at });
        }
        rules.extend(store.list_rules(now)?);
        Ok(rules)
    }

    /// Saves `rules` in one transaction, and returns their ids.
    pub fn save_rules(
        &mut self,
        store: &mut Store,
        rules: &[Rule],
        expires_at: Option<EpochMillis>,
    ) -> Result<Vec<RuleId>, Failure> {
        rules.iter().try_for_each(validate_rule)?;
        self.cache = None;
        Ok(store.run_transaction(|store| {
            rules.iter().map(|rule| store.save_rule(rule, expires_at)).collect()
        })?)
    }

    pub fn revoke_rule(&mut self, store: &mut Store, id: RuleId) -> Result<(), Failure> {
        self.cache = None;
        match store.revoke_rule(id)? {
            true => Ok(()),
            false => Err(ApiError::UnknownSavedRule { id }.into()),
        }
    }

    pub(crate) fn expire_rules(
        &mut self,
        store: &mut Store,
        now: EpochMillis,
    ) -> Result<(), StoreError> {
        if store.expire_rules(now)? {
            self.cache = None;
        }
        Ok(())
    }

    /// Saves an override for `switch`, or deletes the override if `is_on` is the configured value.
    pub fn set_switch(
        &mut self,
        store: &mut Store,
        switch: Switch,
        is_on: bool,
    ) -> Result<(), Failure> {
        self.cache = None;
        let is_override = *self.config.get_switches().get_mut(switch) != is_on;
        Ok(store.save_switch(switch, is_override.then_some(is_on))?)
    }
}
