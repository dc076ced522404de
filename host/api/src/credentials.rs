//! The two credentials: the agent token submits calls, and only a reviewer token reads and decides them.

use crate::{DAY_MS, HOUR_MS, Platform};
use hitl_protocol::EpochMillis;
use hitl_store::{Store, StoreError};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

/// A stored reviewer token expires if it is unused for this long.
const IDLE_TIMEOUT_MS: u64 = 30 * DAY_MS;
/// A token's time of last use is saved at most this often, so that most uses need no write.
const SAVE_INTERVAL_MS: u64 = HOUR_MS;

/// The hashes of the valid tokens. The tokens themselves are not retained.
pub struct Credentials {
    agent_token_hash: Option<String>,
    reviewer_tokens: Vec<ReviewerToken>,
}

struct ReviewerToken {
    hash: String,
    /// `None` for a token that is never stored, and is valid until the process exits.
    used_at: Option<EpochMillis>,
}

/// Returns 256 random bits in hexadecimal.
pub fn generate_token(platform: &dyn Platform) -> String {
    hex::encode([platform.generate_random_bytes(), platform.generate_random_bytes()].as_flattened())
}

pub(crate) fn hash_text(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

fn is_equal_in_constant_time(left: &str, right: &str) -> bool {
    left.as_bytes().ct_eq(right.as_bytes()).into()
}

impl Credentials {
    /// Creates credentials with no agent token, for a host whose calls come from its own process.
    pub fn from_reviewer_token(token: &str) -> Self {
        Self {
            agent_token_hash: None,
            reviewer_tokens: vec![ReviewerToken { hash: hash_text(token), used_at: None }],
        }
    }

    /// Saves `reviewer_token`, and loads it along with the unexpired tokens of earlier runs.
    pub fn load(
        store: &mut Store,
        agent_token: &str,
        reviewer_token: &str,
        now: EpochMillis,
    ) -> Result<Self, StoreError> {
        store.save_reviewer_token(&hash_text(reviewer_token), now)?;
        let rows = store.list_reviewer_tokens(now.saturating_sub(IDLE_TIMEOUT_MS))?.into_iter();
        Ok(Self {
            agent_token_hash: Some(hash_text(agent_token)),
            reviewer_tokens: rows
                .map(|(hash, used_at)| ReviewerToken { hash, used_at: Some(used_at) })
                .collect(),
        })
    }

    pub(crate) fn has_agent_token(&self) -> bool {
        self.agent_token_hash.is_some()
    }

    pub(crate) fn is_agent_token(&self, token: &str) -> bool {
        let expected_hash = self.agent_token_hash.as_ref();
        expected_hash.is_some_and(|hash| is_equal_in_constant_time(hash, &hash_text(token)))
    }

    pub(crate) fn count_reviewer_tokens(&self, now: EpochMillis) -> usize {
        self.reviewer_tokens.iter().filter(|token| token.is_valid(now)).count()
    }

    /// Returns whether `token` is a valid reviewer token, and if so records its use.
    pub(crate) fn authenticate_reviewer(
        &mut self,
        token: &str,
        store: &mut Store,
        now: EpochMillis,
    ) -> bool {
        let hash = hash_text(token);
        let entry = self
            .reviewer_tokens
            .iter_mut()
            .find(|entry| is_equal_in_constant_time(&entry.hash, &hash));
        let Some(entry) = entry.filter(|entry| entry.is_valid(now)) else { return false };
        if entry.used_at.is_some_and(|used_at| now.saturating_ms_since(used_at) > SAVE_INTERVAL_MS)
            && store.save_reviewer_token(&hash, now).is_ok()
        {
            entry.used_at = Some(now);
        }
        true
    }
}

impl ReviewerToken {
    fn is_valid(&self, now: EpochMillis) -> bool {
        self.used_at.is_none_or(|used_at| now.saturating_ms_since(used_at) <= IDLE_TIMEOUT_MS)
    }
}
