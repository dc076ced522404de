//! Saved rules: the list of active rules, and the forms that create them.

mod always_allow;
mod form;
mod list;

pub use always_allow::AlwaysAllowForm;
pub use list::RulesList;
