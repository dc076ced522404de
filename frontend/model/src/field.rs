//! Selects the views in which a field's text can be displayed.

use crate::locale::{TextKey, keys};
use hitl_protocol::{Field, Render};

const MAX_CHUNK_BYTES: usize = 32 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldView {
    /// Plain text with markers for invisible characters, which an editor cannot display.
    Exact,
    Edit,
    Preview,
    SideBySide,
}

impl FieldView {
    pub fn list_available_views(
        field: &Field,
        is_editable: bool,
        has_invisible_chars: bool,
    ) -> Vec<Self> {
        let is_markdown = field.render == Render::Markdown
            && !(field.literal && is_preview_unnecessary(field.get_text().unwrap_or_default()));
        let views = [
            (Self::Exact, has_invisible_chars || !is_editable),
            (Self::Edit, is_editable),
            (Self::Preview, is_markdown),
            (Self::SideBySide, is_markdown),
        ];
        views.into_iter().filter_map(|(view, is_available)| is_available.then_some(view)).collect()
    }

    /// Returns the initial view of `field`. A preview hides characters, so it is the initial view
    /// only if the mount specifies markdown.
    pub fn select_initial_view(field: &Field, has_invisible_chars: bool, is_edited: bool) -> Self {
        match field.render {
            _ if has_invisible_chars => Self::Exact,
            Render::Markdown if !field.literal && !is_edited => Self::Preview,
            _ => Self::Edit,
        }
    }

    /// Returns `self` if it is in `available_views`, and otherwise the first available view.
    pub fn restrict_to(self, available_views: &[Self]) -> Self {
        if available_views.contains(&self) {
            self
        } else {
            available_views.first().copied().unwrap_or(Self::Exact)
        }
    }

    pub fn get_label_key(self) -> TextKey {
        match self {
            Self::Exact => keys::PANEL_VIEW_EXACT,
            Self::Edit => keys::PANEL_VIEW_EDIT,
            Self::Preview => keys::PANEL_VIEW_PREVIEW,
            Self::SideBySide => keys::PANEL_VIEW_SIDE_BY_SIDE,
        }
    }
}

/// Returns true for a name, number or path, which a preview would not change, and for indented
/// JSON, which it would make less readable.
fn is_preview_unnecessary(text: &str) -> bool {
    let is_json = text.starts_with("{\n") || text.starts_with("[\n");
    is_json || !text.contains(['\n', '*', '`', '#', '[', '>', '~'])
}

/// Splits `text` into chunks that can be laid out independently, at line ends where possible.
pub fn split_chunks(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let limit = rest.floor_char_boundary(MAX_CHUNK_BYTES);
        let line_end = rest[..limit].rfind('\n').filter(|_| limit < rest.len());
        let chunk;
        (chunk, rest) = rest.split_at(line_end.map_or(limit, |offset| offset + 1));
        (!chunk.is_empty()).then_some(chunk)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chunks_are_lossless_and_end_at_line_ends() {
        let text = "line\n".repeat(10_000) + &"字".repeat(30_000);
        let parts: Vec<_> = split_chunks(&text).collect();
        assert_eq!(parts.concat(), text);
        assert!(parts[0].ends_with('\n') && parts.iter().all(|part| part.len() <= MAX_CHUNK_BYTES));
    }
}
