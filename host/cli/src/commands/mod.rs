//! Implements the subcommands that need only one module each.

pub mod ask;
pub mod completions;
pub mod demo;
pub mod explain;
pub mod log;
pub mod plan;
pub mod rules;
pub mod run;
pub mod schema;
