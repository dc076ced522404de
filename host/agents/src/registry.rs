//! Lists the supported agents and collects their protected paths.

use crate::{claude::Claude, codex::Codex, dsh::Dsh, gemini::Gemini};
use crate::{install::AgentIntegration, protected_paths::HasProtectedPaths};
use hitl_gate::AgentPath;

/// Generates all lists from one, so that an agent without [`HasProtectedPaths`] does not compile.
/// The paths are not read through `AGENTS`, which would link every hook protocol into DSH's wasm module.
macro_rules! register_agents {
    ($($agent:ident),+) => {
        /// The agents that can be gated through a hook.
        pub const AGENTS: &[&dyn AgentIntegration] = &[$(&$agent),+];

        const PROTECTED_PATHS: &[&[AgentPath]] = &[Dsh::PROTECTED_PATHS, $($agent::PROTECTED_PATHS),+];
        const HOME_VARIABLES: &[Option<&str>] = &[Dsh::HOME_VARIABLE, $($agent::HOME_VARIABLE),+];
    };
}

register_agents!(Claude, Codex, Gemini);

/// Returns the protected paths of every agent. Each host protects all of them, because one agent
/// can write another's settings.
pub fn list_protected_paths() -> Vec<AgentPath> {
    PROTECTED_PATHS.concat()
}

/// Returns the environment variables that move an agent's settings to another directory, which the
/// host must protect too.
pub fn list_home_variables() -> impl Iterator<Item = &'static str> {
    HOME_VARIABLES.iter().copied().flatten()
}
