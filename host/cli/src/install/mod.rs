//! Installs the hook in an agent's settings, and diagnoses an installed hook.

pub mod doctor;
mod hook_command;
mod hook_entries;
mod settings_change;
pub mod setup;
