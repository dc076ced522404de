//! `hitl hook`: the command that an agent runs before each of its tool calls.

mod approval_cache;
mod args;
mod cancellation;
mod handler;
mod shell_startup;
mod supervisor;

pub use args::{Args, LOCAL_HOST, TimeoutArgs, build_agent_parser};
pub use shell_startup::{find_hook_shell, is_shell_silent};
pub use supervisor::{REFUSAL_EXIT_CODE, run_hook};
