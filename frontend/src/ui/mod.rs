//! Small controls that every view shares.

mod controls;
mod copy;
mod countdown;
mod editor;
mod escaped_text;
mod field_heading;
mod icon;
mod keyed_list;
mod time;

pub use controls::{
    EmptyState, KIND_OPTIONS, SearchInput, format_aria_state, render_headline, render_kind_icon,
    render_select,
};
pub use copy::CopyButton;
pub use countdown::{Countdown, use_clock_reading};
pub use editor::{Editor, is_composing, is_submit_key};
pub use escaped_text::{render_escaped_text, render_logged_text};
pub use field_heading::{get_field_title, render_field_heading};
pub use icon::{Icon, render_icon};
pub use keyed_list::render_keyed_list;
pub use time::{format_full_time, format_short_time};
