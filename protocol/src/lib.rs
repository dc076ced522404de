//! Wire types, limits and error codes that the host and the page share.

mod action;
mod call;
mod command;
mod decision;
mod failure;
mod field;
mod frame;
mod history;
mod id;
pub mod invisible_chars;
pub mod limits;
mod markdown;
mod plan;
mod request;
mod request_body;
mod rule;
mod screening;
mod switch;
mod time;
mod uplink;
mod verdict;
mod void;

pub use action::*;
pub use call::*;
pub use command::*;
pub use decision::*;
pub use failure::*;
pub use field::*;
pub use frame::*;
pub use history::*;
pub use id::*;
pub use markdown::*;
pub use plan::*;
pub use request::*;
pub use request_body::*;
pub use rule::*;
pub use screening::*;
pub use switch::*;
pub use time::*;
pub use uplink::*;
pub use verdict::*;
pub use void::*;

/// The default path prefix of every route.
pub const DEFAULT_ENDPOINT: &str = "/dsh-hitl";

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
