//! Formats the host's timestamps for the current language.

use crate::locale::get_language;
use hitl_protocol::EpochMillis;
use js_sys::{Date, JSON};

/// Formats `timestamp` as a time of day, with the date unless that is today.
pub fn format_short_time(timestamp: EpochMillis) -> String {
    let date = Date::new(&(timestamp.0 as f64).into());
    match date.to_date_string() == Date::new_0().to_date_string() {
        true => format_date(&date, r#"{"timeStyle":"short"}"#),
        false => format_date(
            &date,
            r#"{"month":"short","day":"numeric","hour":"numeric","minute":"2-digit"}"#,
        ),
    }
}

pub fn format_full_time(timestamp: EpochMillis) -> String {
    format_date(
        &Date::new(&(timestamp.0 as f64).into()),
        r#"{"dateStyle":"medium","timeStyle":"medium"}"#,
    )
}

fn format_date(date: &Date, options: &str) -> String {
    date.to_locale_string(get_language().as_tag(), &JSON::parse(options).unwrap_or_default()).into()
}
