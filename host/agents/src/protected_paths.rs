//! Defines how an agent's adapter declares the paths that no allow rule may cover.

use hitl_gate::AgentPath;

/// Required of every agent in [`crate::AGENTS`].
pub trait HasProtectedPaths {
    /// The paths where a write can disable the agent's hook, or run code later without a review.
    const PROTECTED_PATHS: &'static [AgentPath];
    /// The environment variable that moves the agent's settings out of `PROTECTED_PATHS`.
    const HOME_VARIABLE: Option<&'static str>;
}
