//! The state of a review, and the components that every kind of card is built from.

mod buttons;
mod detached;
mod focus_effects;
mod frame;
mod later;

mod live;
mod message;
mod meta;
mod review;
mod scroller;

pub use buttons::{AcceptButton, DecisionButton, RejectButton};
pub use detached::DetachedComments;
pub use focus_effects::hold_countdown_while_typing;
pub use frame::{CardFrame, ErrorLine, render_collapse_button};

pub use live::LiveReview;
pub use message::MessageInput;
pub use meta::ConnectionNote;
pub use review::{CardState, RenderLocation, ReviewSource};
pub use scroller::{Scroller, get_visible_bottom, scroll_to_top};
