//! Saved rules and switches.

use crate::{Store, StoreResult, encode_json};
use hitl_protocol::{EpochMillis, ListedRule, Rule, RuleId, Switch, Switches};
use serde_json::json;

impl Store {
    /// Returns the saved rules that have not expired, oldest first.
    pub fn list_rules(&mut self, now: EpochMillis) -> StoreResult<Vec<ListedRule>> {
        // A newer release may have migrated the store, and changed the meaning of its rules.
        self.read_format()?;
        let rows: Vec<(RuleId, String, Option<EpochMillis>, Option<EpochMillis>)> = self
            .query_rows(
                "SELECT id, rule, expires_at, used_at FROM rules LEFT JOIN rule_uses USING (rule)
             WHERE expires_at IS NULL OR expires_at > ? ORDER BY id",
                &[json!(now)],
            )?;
        let decode_row = |(id, rule, expires_at, last_used_at): (_, String, _, _)| {
            Ok(ListedRule {
                id: Some(id),
                rule: serde_json::from_str(&rule)?,
                expires_at,
                last_used_at,
            })
        };
        rows.into_iter().map(decode_row).collect()
    }

    /// Returns the rule's id. Saving a rule again can only postpone its expiry.
    pub fn save_rule(
        &mut self,
        rule: &Rule,
        expires_at: Option<EpochMillis>,
    ) -> StoreResult<RuleId> {
        self.rules_changed = true;
        // SQLite's `max` is NULL, which means permanent, if either argument is.
        self.query_value(
            "INSERT INTO rules (rule, expires_at) VALUES (?, ?)
             ON CONFLICT (rule) DO UPDATE SET expires_at = max(expires_at, excluded.expires_at) RETURNING id",
            &[encode_json(rule)?, json!(expires_at)],
        )
        .map(|id| RuleId(id.unwrap_or_default()))
    }

    /// Deletes a rule. Returns false if there is no such rule.
    pub fn revoke_rule(&mut self, id: RuleId) -> StoreResult<bool> {
        let params = [json!(id)];
        self.run_transaction(|store| {
            store.rules_changed = true;
            store.execute_statement(
                "DELETE FROM rule_uses WHERE rule = (SELECT rule FROM rules WHERE id = ?)",
                &params,
            )?;
            Ok(store
                .query_value::<u64>("DELETE FROM rules WHERE id = ? RETURNING id", &params)?
                .is_some())
        })
    }

    /// Deletes the expired rules, and returns whether there were any. Takes the write lock only then.
    pub fn expire_rules(&mut self, now: EpochMillis) -> StoreResult<bool> {
        let expired_ids: Vec<(RuleId,)> =
            self.query_rows("SELECT id FROM rules WHERE expires_at <= ?", &[json!(now)])?;
        expired_ids.into_iter().try_fold(false, |_, (id,)| self.revoke_rule(id))
    }

    pub fn record_rule_use(&mut self, rule: &Rule, now: EpochMillis) -> StoreResult<()> {
        self.execute_statement(
            "REPLACE INTO rule_uses VALUES (?, ?)",
            &[encode_json(rule)?, json!(now)],
        )
    }

    pub fn find_last_rule_use(&mut self, rule: &Rule) -> StoreResult<Option<EpochMillis>> {
        self.query_value("SELECT used_at FROM rule_uses WHERE rule = ?", &[encode_json(rule)?])
    }

    /// Returns `configured_switches`, overridden by the saved switches.
    pub fn load_switches(&mut self, mut configured_switches: Switches) -> StoreResult<Switches> {
        for (switch, is_on) in
            self.query_rows::<(Switch, u8)>("SELECT name, is_on FROM switches", &[])?
        {
            *configured_switches.get_mut(switch) = is_on == 1;
        }
        Ok(configured_switches)
    }

    /// Saves an override for `switch`, or deletes it if `is_on` is `None`.
    pub fn save_switch(&mut self, switch: Switch, is_on: Option<bool>) -> StoreResult<()> {
        self.run_transaction(|store| {
            store.rules_changed = true;
            match is_on {
                Some(is_on) => store.execute_statement(
                    "REPLACE INTO switches VALUES (?, ?)",
                    &[json!(switch), json!(u8::from(is_on))],
                ),
                None => {
                    store.execute_statement("DELETE FROM switches WHERE name = ?", &[json!(switch)])
                }
            }
        })
    }
}
