//! Converts each agent's tool calls to actions and runs their review loop. The caller supplies all I/O.

mod arguments;
mod claude;
mod codex;
pub mod dsh;
mod error;
mod file_call;
mod gemini;
pub mod hook;
pub mod install;
mod intent;
mod machine;
pub mod mcp;
mod patch;
pub mod plan;
mod protected_paths;
pub mod read_access;
pub mod reader;
mod registry;
pub mod review;
mod size_limit;
mod snapshot;
mod text;

pub use error::{ArgumentError, PatchError, PreviewError};
pub use intent::{Adapter, Edit, Intent};
pub use registry::{AGENTS, list_home_variables, list_protected_paths};
pub use snapshot::{FileContent, FileSnapshot};
