//! The platform that embeds the gate, which determines its defaults.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Profile {
    /// DSH has its own permission checks, which handle a call that no rule, mount or check matches.
    Dsh,
    /// Every call is submitted for a verdict, so only an allow rule exempts it from review.
    Standalone,
}
