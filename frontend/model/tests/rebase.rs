//! Applies random drops, edits, file changes and reloads to a draft, and checks it against a
//! reference model in which every line has an id.
#![cfg(test)]

use hitl_diff::DiffPart;
use hitl_model::diff::{DiffDocument, FileComments, LineRange};
use hitl_model::draft::Draft;
use hitl_protocol::{Comment, Diff, Field, FileInfo, Request, Side};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const PATH: &str = "f";

#[derive(Clone, Debug)]
enum Step {
    Drop(usize),
    Edit(usize),
    OpenAndUndoEdit(usize),
    Comment(usize),
    InsertLines(usize, usize),
    RewriteLine(usize),
    DeleteLine(usize),
    Reload,
}

fn generate_step() -> impl Strategy<Value = Step> {
    let index = || 0..1000usize;
    prop_oneof![
        index().prop_map(Step::Drop),
        index().prop_map(Step::Edit),
        index().prop_map(Step::OpenAndUndoEdit),
        index().prop_map(Step::Comment),
        (index(), 1..15usize).prop_map(|(index, count)| Step::InsertLines(index, count)),
        index().prop_map(Step::RewriteLine),
        index().prop_map(Step::DeleteLine),
        Just(Step::Reload),
    ]
}

/// A line of the file. The diff replaces each line `old` with `new`. Those lines and `}` are not
/// unique.
struct Line {
    id: usize,
    text: String,
}

/// A comment or an edit, whose `text` is unique.
struct UserText {
    line_id: usize,
    quote: String,
    text: String,
    is_edit: bool,
}

#[derive(Default)]
struct Simulation {
    lines: Vec<Line>,
    next_id: usize,
    draft: Draft,
    user_texts: Vec<UserText>,
    /// The ids of the `old` lines that must be kept, unless the draft reports an invalidated drop.
    dropped_ids: Vec<usize>,
}

impl Simulation {
    fn new() -> Self {
        let mut simulation = Self::default();
        for index in 0..40 {
            let shared_text = [(index % 13 == 0, "old"), (index % 4 == 2, "}")];
            simulation.insert_line(
                index,
                shared_text.iter().find(|candidate| candidate.0).map(|candidate| candidate.1),
            );
        }
        simulation
    }

    fn insert_line(&mut self, index: usize, text: Option<&str>) {
        self.next_id += 1;
        let text = text.map_or_else(|| format!("line {}", self.next_id), str::to_owned);
        self.lines.insert(index, Line { id: self.next_id, text });
    }

    fn get_diff(&self) -> Diff {
        let old_text: String = self.lines.iter().map(|line| format!("{}\n", line.text)).collect();
        Diff { path: Some(PATH.into()), new_text: old_text.replace("old", "new"), old_text }
    }

    fn get_request(&self) -> Request {
        let file: FileInfo = serde_json::from_str(r#"{"operation": "modify"}"#).unwrap();
        let field = Field { diff: Some(self.get_diff()), file: Some(file), ..Field::default() };
        Request { fields: vec![field], ..Request::default() }
    }

    /// Returns the file content that an approval would write.
    fn get_approved_text(&self) -> String {
        let file = self.draft.build_approval(&self.get_request()).files.pop();
        file.map_or(self.get_diff().new_text, |file| file.text)
    }

    fn count_invalidated_drops(&self) -> usize {
        self.draft.files.get(PATH).map_or(0, |file_draft| file_draft.invalidated_counts().0)
    }

    fn apply_step(&mut self, step: &Step) {
        let Diff { old_text, new_text, .. } = self.get_diff();
        let document = DiffDocument::new(old_text, new_text, None);
        let (diff, line_count) = (&document.diff, self.lines.len());
        let file_draft = self.draft.files.get(PATH).cloned().unwrap_or_default();
        let is_edited =
            |index| file_draft.iter_edit_ranges().any(|range| range.to_range().contains(&index));
        let text = format!("typed {}.", self.user_texts.len());
        let create_user_text = |index: usize, is_edit| UserText {
            line_id: self.lines[index].id,
            quote: diff.new.get_line(index).into(),
            text: text.clone(),
            is_edit,
        };
        match *step {
            Step::Drop(index) if !diff.hunks.is_empty() => {
                let hunk = index % diff.hunks.len();
                if file_draft.can_drop(diff, DiffPart::Hunk(hunk)) {
                    self.draft.update_file(PATH, |file_draft| {
                        file_draft.set_kept(diff, DiffPart::Hunk(hunk), false)
                    });
                    let lines = self.lines[diff.hunks[hunk].old.clone()].iter();
                    self.dropped_ids
                        .extend(lines.filter(|line| line.text == "old").map(|line| line.id));
                }
            }
            Step::Edit(index) if !is_edited(index % line_count) => {
                let index = index % line_count;
                self.draft.update_file(PATH, |file_draft| {
                    let range = file_draft.open_edit(diff, index..index + 1).unwrap();
                    let mut lines: Vec<_> = file_draft.get_edit_text(range).lines().collect();
                    lines[index - range.start] = &text;
                    file_draft.set_edit_text(range, lines.join("\n"));
                });
                self.dropped_ids.retain(|id| *id != self.lines[index].id);
                self.user_texts.push(create_user_text(index, true));
            }
            Step::OpenAndUndoEdit(index) if !is_edited(index % line_count) => {
                let (index, expected) = (index % line_count, self.get_approved_text());
                self.draft.update_file(PATH, |file_draft| {
                    let range = file_draft.open_edit(diff, index..index + 1).unwrap();
                    file_draft.set_edit_text(range, text);
                    file_draft.remove_edit(range);
                });
                assert_eq!(self.get_approved_text(), expected);
            }
            Step::Comment(index) => {
                let index = index % line_count;
                let comments = FileComments { path: PATH, document: &document };
                let range = LineRange::new(Side::New, index..index + 1);
                let appended_text = comments.get_text(&self.draft.comments, range) + &text;
                comments.set_text(&mut self.draft.comments, range, appended_text);
                self.user_texts.push(create_user_text(index, false));
            }
            Step::InsertLines(index, count) => self.modify_file(|simulation| {
                (0..count).for_each(|_| simulation.insert_line(index % line_count, None));
            }),
            Step::RewriteLine(index) => self.modify_file(|simulation| {
                simulation.lines.remove(index % line_count);
                simulation.insert_line(index % line_count, None);
            }),
            Step::DeleteLine(index) => {
                self.modify_file(|simulation| _ = simulation.lines.remove(index % line_count))
            }
            Step::Reload => {
                let stored_json = serde_json::to_string(&self.draft).unwrap();
                let mut loaded_draft: Draft = serde_json::from_str(&stored_json).unwrap();
                loaded_draft.rebase(&self.get_request());
                assert_eq!(loaded_draft, self.draft);
            }
            _ => {}
        }
    }

    fn modify_file(&mut self, change: impl FnOnce(&mut Self)) {
        let invalidated_count = self.count_invalidated_drops();
        change(self);
        let request = self.get_request();
        self.draft.rebase(&request);
        if self.count_invalidated_drops() > invalidated_count {
            self.dropped_ids.clear();
        }
    }

    fn check_invariants(&self) {
        let (diff, approved_text) = (self.get_diff(), self.get_approved_text());
        let result_text =
            self.draft.files.get(PATH).cloned().unwrap_or_default().build_result_text(&diff);
        assert_eq!(approved_text, result_text);
        assert!(approved_text.ends_with('\n'));
        let approved_text: Vec<_> = approved_text.lines().collect();
        assert_eq!(approved_text.len(), self.lines.len());
        for (line, text) in self.lines.iter().zip(&approved_text) {
            let is_own_edit = |user_text: &UserText| {
                user_text.is_edit && user_text.line_id == line.id && user_text.text == *text
            };
            let is_proposed =
                line.text == "old" && *text == "new" && !self.dropped_ids.contains(&line.id);
            assert!(
                line.text == *text || is_proposed || self.user_texts.iter().any(is_own_edit),
                "{text}"
            );
        }
        let comments = self.draft.build_approval(&self.get_request()).comments;
        for user_text in self
            .user_texts
            .iter()
            .filter(|user_text| !approved_text.contains(&user_text.text.as_str()))
        {
            let has_text = |comment: &&Comment| comment.text.contains(&user_text.text);
            let comment = comments.iter().find(has_text).expect("typed text is sent");
            assert!(comment.quote.lines().any(|line| line == user_text.quote));
            assert!(
                comment.detached || self.lines[comment.line as usize - 1].id == user_text.line_id
            );
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: match ProptestConfig::default().rng_seed {
            RngSeed::Random => RngSeed::Fixed(13),
            configured => configured,
        },
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_input_stays_on_its_line_or_is_reported(steps in prop::collection::vec(generate_step(), 1..20)) {
        let mut simulation = Simulation::new();
        for step in &steps {
            simulation.apply_step(step);
            simulation.check_invariants();
        }
    }

    #[test]
    fn lines_inserted_above_detach_nothing(line_index in 5..40usize, count in 1..60usize) {
        let mut simulation = Simulation::new();
        for step in [Step::Drop(2), Step::Edit(line_index), Step::Comment(line_index), Step::InsertLines(0, count)] {
            simulation.apply_step(&step);
        }
        simulation.check_invariants();
        prop_assert!(simulation.draft.comments.iter().all(|comment| !comment.detached));
        prop_assert_eq!(simulation.count_invalidated_drops(), 0);
    }
}
