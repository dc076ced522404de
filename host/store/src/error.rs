//! The store's errors.

use crate::{DriverError, RULES_BACKUP_FILE};
use hitl_protocol::{ErrorCode, Failure};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Debug, Serialize, JsonSchema, thiserror::Error)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum StoreError {
    #[error("the store cannot be used: {cause}")]
    StoreUnavailable { cause: DriverError },
    #[error(
        "{path} is corrupt ({cause}). To recover, move that file away: a new store then starts \
         with an empty log and the saved rules, which are kept in {RULES_BACKUP_FILE} beside it"
    )]
    CorruptWithBackup { path: String, cause: DriverError },
    #[error(
        "{path} is corrupt ({cause}). To recover, move that file away: a new store then starts \
         with an empty log and no saved rules, since there is no {RULES_BACKUP_FILE} beside it"
    )]
    CorruptWithoutBackup { path: String, cause: DriverError },
    #[error("{RULES_BACKUP_FILE} in the store's directory cannot be used: {cause}")]
    BackupInaccessible { cause: DriverError },
    #[error("{RULES_BACKUP_FILE} in the store's directory cannot be used: {parser_message}")]
    BackupInvalid { parser_message: String },
    #[error(
        "the store has format {format}, written by a newer release; the maximum is {max_format}, \
         so upgrade hitl to open it"
    )]
    UnsupportedFormat { format: usize, max_format: usize },
    #[error("the store holds a value that cannot be deserialized: {parser_message}")]
    InvalidStoredValue { parser_message: String },
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        Self::localizable(ErrorCode::HostGone, &error)
    }
}

impl From<serde_json::Error> for StoreError {
    fn from(error: serde_json::Error) -> Self {
        Self::InvalidStoredValue { parser_message: error.to_string() }
    }
}
