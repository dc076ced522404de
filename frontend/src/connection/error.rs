//! The errors from a connection that the page displays.

use super::Response;
use hitl_model::{
    error::UplinkError,
    locale::{Language, keys},
};
use hitl_protocol::ErrorDetail;
use std::{borrow::Cow, iter::repeat};

/// The reason that a response does not contain the frame that its message requested.
#[derive(Debug, thiserror::Error)]
pub enum FetchError {
    #[error(transparent)]
    Uplink(UplinkError),
    #[error("the requested frame is missing from the response or cannot be parsed")]
    UnreadableFrame,
}

impl FetchError {
    /// Converts a `response` that lacks the requested frame.
    pub fn from_response(response: Response) -> Self {
        response.err().map_or(Self::UnreadableFrame, Self::Uplink)
    }

    pub fn localize(&self, language: Language) -> Cow<'_, str> {
        match self {
            Self::Uplink(error) => error.localize(language),
            Self::UnreadableFrame => language.get_text(keys::PANEL_UNREADABLE).into(),
        }
    }
}

/// An error in the host's configuration, such as an invalid mount or rule.
#[derive(Clone)]
pub struct SetupProblem {
    /// The error in English.
    pub message: String,
    pub detail: Option<ErrorDetail>,
}

impl SetupProblem {
    /// Pairs each of `messages` with its detail. An older host sends no `details`.
    pub fn from_parts(messages: Vec<String>, details: Vec<Option<ErrorDetail>>) -> Vec<Self> {
        let pairs = messages.into_iter().zip(details.into_iter().chain(repeat(None)));
        pairs.map(|(message, detail)| Self { message, detail }).collect()
    }
}
