//! Defines the input and output of `runSlashCommand`.

use hitl_protocol::Switch;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Deserialize, Tsify)]
pub struct SlashCommand {
    pub name: String,
    #[tsify(type = "'editEnabled' | 'bashEnabled' | 'planEnabled'")]
    pub switch: Switch,
    pub argument: String,
}

#[derive(Serialize, Tsify)]
#[serde(tag = "kind", content = "text", rename_all = "camelCase")]
pub enum SlashCommandResult {
    Success(String),
    Error(String),
}
