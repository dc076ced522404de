//! The languages in which a plan review can be rendered for the agent.

use serde::{Deserialize, Serialize};

const MAX_TAG_BYTES: usize = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Language {
    #[default]
    English,
    Chinese,
}

impl Language {
    /// Parses a BCP 47 tag. Returns `None` for an unsupported language.
    pub(crate) fn from_tag(tag: &str) -> Option<Self> {
        let tag = Some(tag.trim()).filter(|tag| tag.len() <= MAX_TAG_BYTES)?;
        match tag.split('-').next()?.to_ascii_lowercase().as_str() {
            "en" => Some(Self::English),
            "zh" => Some(Self::Chinese),
            _ => None,
        }
    }

    pub(crate) fn select_text<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }
}
