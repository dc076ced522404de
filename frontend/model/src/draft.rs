//! Holds the reviewer's unsent input on a request, and builds the decision from it.

use crate::diff::{FileDraft, find_reviewable_diff};
use hitl_protocol::{
    Comment, CommentKind, Decision, DecisionKind, Diff, Field, FieldEdit, FileText, Request,
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub use crate::draft_comment::DraftComment;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    /// Edited values by `param`. Only values that differ from the request are stored.
    pub fields: BTreeMap<String, String>,
    /// Dropped hunks and edited lines, by path.
    pub files: BTreeMap<String, FileDraft>,
    pub comments: Vec<DraftComment>,
    /// The content of the message box: the reason for a rejection, or the note on an approval.
    pub note: String,
    /// The text of editors that are still open. It is stored but never sent in a decision.
    #[serde(rename = "unsent")]
    pub editor_texts: BTreeMap<String, String>,
    /// State that belongs to one renderer and is opaque to the rest of the page.
    #[serde(rename = "state")]
    pub renderer_state: BTreeMap<String, String>,
}

impl Draft {
    /// Returns whether approving the unmodified request would discard any input in this draft.
    pub fn has_input(&self) -> bool {
        !self.fields.is_empty()
            || self.files.values().any(FileDraft::has_modifications)
            || !self.collect_user_texts().is_empty()
    }

    /// Returns the edited value of `field`, or its original value if it has not been edited.
    pub fn get_field_text<'a>(&'a self, field: &'a Field) -> &'a str {
        let edited_text = self.fields.get(&field.param).filter(|_| field.editable);
        edited_text.map(String::as_str).or(field.get_text()).unwrap_or_default()
    }

    /// Stores `input` as the value of `field`. A textarea converts every line ending to LF, so that
    /// conversion alone does not count as an edit.
    pub fn set_field_text(&mut self, field: &Field, input: String) {
        let original_text = field.get_text().unwrap_or_default();
        if input == original_text || input == normalize_newlines(original_text) {
            self.fields.remove(&field.param);
            return;
        }
        let crlf_count = original_text.matches("\r\n").count();
        let is_all_crlf = crlf_count > 0 && crlf_count == original_text.matches('\n').count();
        let text = if is_all_crlf { input.replace('\n', "\r\n") } else { input };
        self.fields.insert(field.param.clone(), text);
    }

    pub fn update_file<T>(&mut self, path: &str, change: impl FnOnce(&mut FileDraft) -> T) -> T {
        let mut file_draft = self.files.remove(path).unwrap_or_default();
        let result = change(&mut file_draft);
        if !file_draft.is_empty() {
            self.files.insert(path.to_owned(), file_draft);
        }
        result
    }

    pub fn has_modifications(&self, request: &Request) -> bool {
        self.iter_field_edits(request).next().is_some()
            || self.iter_file_edits(request).next().is_some()
    }

    /// Returns the decision for the primary button: `Modify` if anything was edited, else
    /// `Approve`.
    pub fn build_approval(&self, request: &Request) -> Decision {
        let kind = if self.has_modifications(request) {
            DecisionKind::Modify
        } else {
            DecisionKind::Approve
        };
        let to_field_edit = |(param, text): (&String, &String)| FieldEdit {
            param: param.clone(),
            text: text.clone(),
        };
        let to_file_text = |(path, file_draft, diff): (&str, &FileDraft, &Diff)| FileText {
            path: (request.find_rename_source(path).filter(|_| file_draft.rename_dropped))
                .unwrap_or(path)
                .to_owned(),
            text: file_draft.build_result_text(diff),
        };
        Decision {
            fields: self.iter_field_edits(request).map(to_field_edit).collect(),
            files: self.iter_file_edits(request).map(to_file_text).collect(),
            note: self.get_trimmed_note(),
            comments: self.get_comments(),
            ..kind.into()
        }
    }

    /// Returns a rejection that includes the comments and omits the edits.
    pub fn build_rejection(&self) -> Decision {
        let comments = self.get_comments();
        Decision { feedback: self.get_trimmed_note(), comments, ..DecisionKind::Reject.into() }
    }

    pub fn is_missing_required_reason(&self, request: &Request) -> bool {
        request.buttons.feedback.required && self.get_trimmed_note().is_none()
    }

    /// Returns every non-blank text that the reviewer entered, with its location. The location is
    /// empty for `note` and `editor_texts`.
    pub fn collect_user_texts(&self) -> Vec<(String, &str)> {
        let edits = self.fields.iter().map(|(param, text)| (param.clone(), text));
        let file_edits = self.files.iter().flat_map(|(path, file_draft)| {
            file_draft
                .iter_modified_edits()
                .map(move |(line, text)| (format!("{path}:{}", line + 1), text))
        });
        let comments = self.comments.iter().map(|comment| {
            (
                format_comment_location(comment),
                if comment.text.is_empty() { &comment.quote } else { &comment.text },
            )
        });
        let unlocated_texts = std::iter::once(&self.note).chain(self.editor_texts.values());
        (unlocated_texts.map(|text| (String::new(), text)))
            .chain(edits)
            .chain(file_edits)
            .chain(comments)
            .filter(|(_, text)| !text.trim().is_empty())
            .map(|(location, text)| (location, text.as_str()))
            .collect()
    }

    fn get_comments(&self) -> Vec<Comment> {
        let is_blank = |comment: &&DraftComment| {
            comment.kind == CommentKind::Comment && comment.text.is_empty()
        };
        self.comments
            .iter()
            .filter(|comment| !is_blank(comment))
            .map(|comment| comment.comment.clone())
            .collect()
    }

    fn get_trimmed_note(&self) -> Option<String> {
        Some(self.note.trim()).filter(|note| !note.is_empty()).map(str::to_owned)
    }

    // A rebased draft may contain fields and files that `request` does not have.
    fn iter_field_edits(&self, request: &Request) -> impl Iterator<Item = (&String, &String)> {
        self.fields.iter().filter(|(param, text)| {
            request
                .find_field(param)
                .is_some_and(|field| field.editable && field.get_text() != Some(text))
        })
    }

    fn iter_file_edits<'a>(
        &'a self,
        request: &'a Request,
    ) -> impl Iterator<Item = (&'a str, &'a FileDraft, &'a Diff)> {
        let modified_files =
            self.files.iter().filter(|(_, file_draft)| file_draft.has_modifications());
        modified_files.filter_map(|(path, file_draft)| {
            Some((path.as_str(), file_draft, find_reviewable_diff(request, path)?))
        })
    }
}

pub fn format_comment_location(comment: &Comment) -> String {
    let path = comment.path.as_deref().unwrap_or_default();
    if comment.detached { path.to_owned() } else { format!("{path}:{}", comment.line) }
}

/// Returns `text` with LF line endings, as a textarea reports its value.
pub fn normalize_newlines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_request(value: &str) -> Request {
        let create_field = |param: &str| Field {
            param: param.into(),
            editable: true,
            value: Some(value.into()),
            ..Field::default()
        };
        Request { fields: vec![create_field("a"), create_field("b")], ..Request::default() }
    }

    #[test]
    fn only_changed_fields_are_sent_and_undoing_restores_approval() {
        let (request, mut draft) = (create_request("one"), Draft::default());
        draft.set_field_text(&request.fields[1], "two".into());
        let decision = draft.build_approval(&request);
        assert_eq!(decision.kind, DecisionKind::Modify);
        assert_eq!(decision.fields, [FieldEdit { param: "b".into(), text: "two".into() }]);
        draft.set_field_text(&request.fields[1], "one".into());
        assert_eq!(draft.build_approval(&request), DecisionKind::Approve.into());
    }

    #[test]
    fn editing_keeps_crlf_line_endings() {
        let (request, mut draft) = (create_request("a\r\nb\r\n"), Draft::default());
        draft.set_field_text(&request.fields[0], "a\nB\n".into());
        assert_eq!(draft.get_field_text(&request.fields[0]), "a\r\nB\r\n");
        draft.set_field_text(&request.fields[0], "a\nb\n".into());
        assert!(!draft.has_modifications(&request));
    }

    #[test]
    fn a_rejection_trims_its_reason_and_drops_edits() {
        let (request, mut draft) = (create_request("one"), Draft::default());
        draft.set_field_text(&request.fields[0], "two".into());
        draft.note = " no \n".into();
        let expected = Decision { feedback: Some("no".into()), ..DecisionKind::Reject.into() };
        assert_eq!(draft.build_rejection(), expected);
    }

    #[test]
    fn edits_of_fields_and_files_missing_from_the_request_are_not_sent() {
        let mut draft = Draft::default();
        draft.fields.insert("gone".into(), "text".into());
        draft.update_file("gone.txt", |file_draft| {
            let range = file_draft.open_edit(&hitl_diff::LineDiff::new("a", "b"), 0..1).unwrap();
            file_draft.set_edit_text(range, "text".into());
        });
        assert_eq!(draft.build_approval(&create_request("one")), DecisionKind::Approve.into());
        assert_eq!(draft.collect_user_texts().len(), 2);
    }
}
