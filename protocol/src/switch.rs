//! The checks that the user can turn on and off in DSH.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The settings that can change while a host runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Switches {
    pub edit_enabled: bool,
    pub bash_enabled: bool,
    pub plan_enabled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Switch {
    EditEnabled,
    BashEnabled,
    PlanEnabled,
}

impl Switches {
    pub fn get_mut(&mut self, switch: Switch) -> &mut bool {
        match switch {
            Switch::EditEnabled => &mut self.edit_enabled,
            Switch::BashEnabled => &mut self.bash_enabled,
            Switch::PlanEnabled => &mut self.plan_enabled,
        }
    }
}
