//! Timestamp types for the two clocks. Durations are plain `u64` milliseconds.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;

macro_rules! define_timestamp {
    ($(#[$attribute:meta])* $name:ident) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $(#[$attribute])*
        pub struct $name(pub u64);

        impl $name {
            pub const MAX: Self = Self(u64::MAX);

            #[must_use]
            pub fn saturating_add(self, duration_ms: u64) -> Self {
                Self(self.0.saturating_add(duration_ms))
            }

            #[must_use]
            pub fn saturating_sub(self, duration_ms: u64) -> Self {
                Self(self.0.saturating_sub(duration_ms))
            }

            /// Returns the milliseconds from `earlier_time` to `self`, or 0 if `earlier_time` is later.
            pub fn saturating_ms_since(self, earlier_time: Self) -> u64 {
                self.0.saturating_sub(earlier_time.0)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }
    };
}

define_timestamp! {
    /// Milliseconds since the Unix epoch, on the host's wall clock.
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[serde(transparent)]
    #[schemars(inline)]
    EpochMillis
}

define_timestamp! {
    /// Milliseconds on a monotonic clock. It has no meaning in another process, so it is not serializable.
    MonotonicMillis
}
