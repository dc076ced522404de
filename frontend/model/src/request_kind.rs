//! The capabilities by which the shared components treat the kinds of request differently.
//!
//! Each match is exhaustive, so the compiler reports every choice that a new kind must make.

use hitl_protocol::RequestKind;

pub trait KindCapabilities {
    /// Returns true if the agent's turn is suspended until the request is decided.
    fn blocks_agent(&self) -> bool;

    /// Returns true if an approval is void when a file changes before the call runs.
    fn can_become_stale(&self) -> bool;

    /// Returns true if the kind's own card shows its title, its replacement notice and its detached
    /// comments. Such a request cannot be decided in the notice.
    fn has_dedicated_card(&self) -> bool;
}

impl KindCapabilities for RequestKind {
    fn blocks_agent(&self) -> bool {
        match self {
            Self::Call | Self::Command | Self::Edit => true,
            Self::Plan => false,
        }
    }

    fn can_become_stale(&self) -> bool {
        match self {
            Self::Edit | Self::Plan => true,
            Self::Call | Self::Command => false,
        }
    }

    fn has_dedicated_card(&self) -> bool {
        match self {
            Self::Plan => true,
            Self::Call | Self::Command | Self::Edit => false,
        }
    }
}
