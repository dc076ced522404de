//! The panel, the notice and the review page.

mod binding;
mod browser;
mod card;
mod connection;
mod crash;
mod diff;
mod drafts;
mod field;
mod focus;
mod history;
mod host;
mod hostless;
mod inbox;
mod lasting;
mod locale;
mod markdown;
mod notice;
mod panel;
mod plan;
mod reactive;
mod rules;
mod seat;
mod settings;
mod shortcuts;
mod ui;
mod undelivered;
