//! This crate's errors that a page can show, and the causes of `HITL_UNAVAILABLE`.

use crate::ConnectionError;
use hitl_gate::{CapacityError, PolicyError, json::JsonError, message};
use hitl_protocol::{ErrorCode, Failure, RuleId};
use serde::Serialize;

#[derive(Debug, Serialize, thiserror::Error)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum ApiError {
    #[error("the first message must be a hello with a reviewer's token")]
    MissingHello,
    #[error("hello was sent twice")]
    DuplicateHello,
    #[error("invalid reviewer token")]
    InvalidReviewerToken,
    #[error("the message is not valid: {cause}")]
    InvalidMessage { cause: JsonError },
    #[error("there is no saved rule {id}")]
    UnknownSavedRule { id: RuleId },
    #[error("a saved rule cannot be used: {cause}")]
    PolicyUnavailable { cause: PolicyError },
    #[error("the host panicked while it processed the decision")]
    HostPanicked,
}

impl From<ApiError> for Failure {
    fn from(error: ApiError) -> Self {
        let code = match error {
            ApiError::MissingHello | ApiError::InvalidReviewerToken => ErrorCode::Unauthorized,
            ApiError::DuplicateHello
            | ApiError::InvalidMessage { .. }
            | ApiError::UnknownSavedRule { .. } => ErrorCode::BadPayload,
            ApiError::PolicyUnavailable { .. } | ApiError::HostPanicked => ErrorCode::HostGone,
        };
        Self::localizable(code, &error)
    }
}

/// The reason that a call is refused without a review. It becomes part of the text for the agent.
#[derive(Debug, thiserror::Error)]
pub(crate) enum UnavailableError {
    #[error("the gate is stopping")]
    HostClosed,
    #[error("{}", message::NO_SESSION)]
    NoSession,
    #[error("{}, and {}", message::NO_SESSION, message::STORE_REPLACED)]
    NoSessionAfterStoreReplacement,
    #[error("no review page is connected")]
    NoReviewer,
    #[error("the verdict channel closed before a verdict was sent")]
    VerdictChannelClosed,
    #[error(transparent)]
    Connection(#[from] ConnectionError),
    #[error(transparent)]
    QueueFull(#[from] CapacityError),
}

#[cfg(test)]
mod tests {
    use super::ApiError;
    use hitl_store::{DriverError, StoreError};
    use schemars::schema_for;
    use std::collections::{BTreeMap, BTreeSet};

    #[test]
    fn every_error_has_a_chinese_template_whose_placeholders_are_its_fields() {
        let templates: BTreeMap<String, String> =
            serde_json::from_str(include_str!("../../../locale/errors/zh/api.json")).unwrap();
        let placeholders_by_kind: BTreeMap<&str, BTreeSet<&str>> = templates
            .iter()
            .map(|(kind, template)| {
                let placeholders = template.split('{').skip(1);
                (kind.as_str(), placeholders.map(|text| text.split_once('}').unwrap().0).collect())
            })
            .collect();

        let schemas = [schema_for!(ApiError), schema_for!(StoreError), schema_for!(DriverError)];
        let fields_by_kind: BTreeMap<&str, BTreeSet<&str>> = schemas
            .iter()
            .flat_map(|schema| schema.get("oneOf").unwrap().as_array().unwrap())
            .map(|variant| {
                let properties = variant["properties"].as_object().unwrap();
                let fields = properties.keys().map(String::as_str).filter(|name| *name != "kind");
                (properties["kind"]["const"].as_str().unwrap(), fields.collect())
            })
            .collect();
        assert_eq!(placeholders_by_kind, fields_by_kind);
    }
}
