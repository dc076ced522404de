//! Rebases a draft onto a request whose files or plan have changed since the draft was written.

use crate::diff::{DiffDocument, FileComments, find_reviewable_diff};
use crate::draft::{Draft, DraftComment};
use crate::{markdown, plan};
use hitl_protocol::{Comment, CommentKind, Request};
use std::collections::BTreeSet;

impl Draft {
    /// Relocates every drop, edit and comment in `request`. Text that cannot be relocated becomes a
    /// detached comment, so that it is still shown and sent.
    pub fn rebase(&mut self, request: &Request) {
        if let Some(text) =
            request.body.as_plan().and_then(|plan| request.find_field(&plan.param)?.get_text())
        {
            plan::rebase_comments(&markdown::Document::parse(text), &mut self.comments);
        }
        let commented_paths = self.comments.iter().filter_map(|comment| comment.path.as_ref());
        let paths: BTreeSet<String> = self.files.keys().chain(commented_paths).cloned().collect();
        for path in paths {
            let document = find_reviewable_diff(request, &path)
                .map(|diff| DiffDocument::new(diff.old_text.clone(), diff.new_text.clone(), None));
            self.rebase_file(&path, document.as_ref());
        }
        let is_not_editable = |param: &String, _: &mut String| {
            !request.find_field(param).is_some_and(|field| field.editable)
        };
        for (param, text) in self.fields.extract_if(.., is_not_editable) {
            self.comments.push(detach_field_edit(param, text));
        }
    }

    /// Rebases the draft of the file at `path`. `document` is `None` if the request has no preview
    /// of it.
    pub fn rebase_file(&mut self, path: &str, document: Option<&DiffDocument>) {
        let invalidated_input = self.update_file(path, |file_draft| match document {
            Some(document) => file_draft.rebase(&document.diff),
            None => file_draft.invalidate_all(),
        });
        match document {
            Some(document) => FileComments { path, document }.rebase(&mut self.comments),
            None => {
                let file_comments = self
                    .comments
                    .iter_mut()
                    .filter(|comment| comment.path.as_deref() == Some(path));
                file_comments.for_each(DraftComment::detach);
            }
        }
        let edits = invalidated_input
            .edits
            .into_iter()
            .map(|edit| Comment { path: Some(path.into()), ..edit });
        self.comments.extend(edits.map(DraftComment::from));
    }

    /// Merges `other`, which is based on the same request. If both drafts changed the same file or
    /// field, this draft's version applies and the text of `other` becomes a detached comment.
    pub fn merge(&mut self, mut other: Self) {
        let has_conflict =
            |path: &&String| self.files.get(*path).is_some_and(|own| *own != other.files[*path]);
        for path in other.files.keys().filter(has_conflict).cloned().collect::<Vec<_>>() {
            other.rebase_file(&path, None);
        }
        for (path, file_draft) in other.files {
            self.files.entry(path).or_insert(file_draft);
        }
        for (param, text) in other.fields {
            if *self.fields.entry(param.clone()).or_insert_with(|| text.clone()) != text {
                other.comments.push(detach_field_edit(param, text));
            }
        }
        other.comments.retain(|comment| !self.comments.contains(comment));
        self.comments.extend(other.comments);
        if self.note.is_empty() {
            self.note = other.note;
        } else if !self.note.contains(&other.note) {
            self.note = format!("{}\n\n{}", other.note, self.note);
        }
        for (own, other) in [
            (&mut self.editor_texts, other.editor_texts),
            (&mut self.renderer_state, other.renderer_state),
        ] {
            other.into_iter().for_each(|(key, text)| _ = own.entry(key).or_insert(text));
        }
    }
}

fn detach_field_edit(param: String, text: String) -> DraftComment {
    let (path, kind) = (Some(param), CommentKind::Replace);
    Comment { path, kind, text, detached: true, ..Comment::default() }.into()
}
