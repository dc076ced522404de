//! The state that a card's diffs share, and the file list of a card with several files.

use crate::{
    browser::{get_local_storage, read_item},
    card::scroll_to_top,
    locale::{format_text, use_text},
    reactive::render_dynamic,
    ui::render_escaped_text,
};
use hitl_model::locale::keys;
use hitl_protocol::{Field, Request};
use leptos::{html, prelude::*};

/// Files after this count start collapsed, so that a card with hundreds of files renders quickly.
const MAX_EXPANDED_FILES: usize = 8;
const SPLIT_STORAGE_KEY: &str = "hitl:diff-split";

#[derive(Clone, Copy)]
pub struct Overview {
    file_count: usize,
    entries: StoredValue<Vec<FileEntry>>,
    /// `None` until the reviewer chooses the split or the unified view.
    prefers_split: RwSignal<Option<bool>>,
}

#[derive(Clone)]
struct FileEntry {
    path: String,
    counts: Option<(usize, usize)>,
    section: Section,
}

/// The state of one diff in a card.
#[derive(Clone, Copy)]
pub(super) struct Section {
    pub frame: NodeRef<html::Div>,
    pub is_open: RwSignal<bool>,
    /// Set when hunk navigation enters this diff. The value is true if the direction is forward.
    pub entry_direction: RwSignal<Option<bool>>,
    overview: Overview,
    /// The index in the file list, or `None` if the diff is not a file.
    file_index: Option<usize>,
}

impl Overview {
    pub fn new(request: &Request) -> Self {
        let file_count = request.fields.iter().filter(|field| field.file.is_some()).count();
        let stored_preference = read_item(get_local_storage().as_ref(), SPLIT_STORAGE_KEY)
            .and_then(|text| text.parse().ok());
        Self {
            file_count,
            entries: StoredValue::default(),
            prefers_split: RwSignal::new(stored_preference),
        }
    }

    pub(super) fn has_multiple_files(self) -> bool {
        self.file_count > 1
    }

    /// Creates the section of `field`, and adds it to the file list if it is a file.
    pub(super) fn add_section(self, field: &Field, counts: Option<(usize, usize)>) -> Section {
        let file_index = field.file.as_ref().map(|_| self.entries.read_value().len());
        let section = Section {
            frame: NodeRef::new(),
            is_open: RwSignal::new(file_index < Some(MAX_EXPANDED_FILES)),
            entry_direction: RwSignal::default(),
            overview: self,
            file_index,
        };
        if file_index.is_some() {
            let path = field.diff.as_ref().and_then(|diff| diff.path.clone()).unwrap_or_default();
            self.entries.write_value().push(FileEntry { path, counts, section });
        }
        section
    }
}

impl Section {
    /// Moves to the next or previous file that has changed lines. Returns `None` if there is none.
    pub fn move_to_adjacent_file(self, is_forward: bool) -> Option<()> {
        let (entries, file_index) = (self.overview.entries.read_value(), self.file_index?);
        let other_files = entries[file_index + 1..].iter().chain(&entries[..file_index]);
        let mut changed_files = other_files.filter(|entry| entry.counts > Some((0, 0)));
        let next_section =
            if is_forward { changed_files.next() } else { changed_files.next_back() }?.section;
        next_section.is_open.set(true);
        next_section.entry_direction.set(Some(is_forward));
        Some(())
    }

    pub fn get_split_preference(self) -> Option<bool> {
        self.overview.prefers_split.get()
    }

    pub fn set_split_preference(self, is_split: bool) {
        self.overview.prefers_split.set(Some(is_split));
        let _ = get_local_storage()
            .map(|storage| storage.set_item(SPLIT_STORAGE_KEY, &is_split.to_string()));
    }

    pub fn scroll_into_view(self) -> Option<()> {
        scroll_to_top(&*self.frame.try_get_untracked()??)
    }
}

/// Renders the file list. It must be called after every field has added its section.
pub fn render_overview(overview: Overview) -> Option<AnyView> {
    let entries = overview.has_multiple_files().then(|| overview.entries.get_value())?;
    let file_counts = entries.iter().filter_map(|entry| entry.counts);
    let total_counts = file_counts.fold((0, 0), |sum, counts| (sum.0 + counts.0, sum.1 + counts.1));
    let links = entries.into_iter().map(|FileEntry { path, counts, section }| {
        let open_section = move |_| {
            section.is_open.set(true);
            // Until the section's rows are rendered, the body may be too short to scroll to it.
            request_animation_frame(move || _ = section.scroll_into_view());
        };
        view! {
            <button class="tag" on:click=open_section>
                <code>{render_escaped_text(&path)}</code>
                {counts.map(render_change_counts)}
            </button>
        }
    });
    let view = view! {
        <nav class="diff-files" aria-label=use_text(keys::DIFF_FILES) data-scrolls="">
            <strong>
                {render_dynamic(move || format_text(
                    keys::DIFF_FILE_COUNT,
                    &[("n", &overview.file_count)],
                ))}{render_change_counts(total_counts)}
            </strong>
            {links.collect_view()}
        </nav>
    };
    Some(view.into_any())
}

pub(super) fn render_change_counts((insertion_count, deletion_count): (usize, usize)) -> AnyView {
    view! {
        <span class="diff-plus">{format!(" +{insertion_count}")}</span>
        <span class="diff-minus">{format!(" −{deletion_count}")}</span>
    }
    .into_any()
}
