//! Tracks the page language of each session, which selects the language of its plan reviews.

use crate::{config::Locale, language::Language};
use hitl_protocol::SessionId;
use indexmap::IndexMap;

const MAX_SESSIONS: usize = 1024;

/// The language in which each recent session was last viewed, least recent first.
#[derive(Default)]
pub struct SessionLanguages(IndexMap<SessionId, Language>);

impl SessionLanguages {
    /// Ignores a `tag` that names an unsupported language.
    pub fn record_language(&mut self, session_id: SessionId, tag: &str) {
        let Some(language) = Language::from_tag(tag) else { return };
        self.0.shift_remove(&session_id);
        if self.0.len() == MAX_SESSIONS {
            self.0.shift_remove_index(0);
        }
        self.0.insert(session_id, language);
    }

    pub fn get_language(&self, session_id: &SessionId, locale: Locale) -> Language {
        match locale {
            Locale::En => Language::English,
            Locale::Zh => Language::Chinese,
            Locale::Auto => self.0.get(session_id).copied().unwrap_or_default(),
        }
    }
}
