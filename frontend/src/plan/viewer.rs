//! The state that the components of a plan's card share: the displayed document and the scroll
//! position.

use crate::{card::CardState, markdown::IncrementalRenderer, reactive::create_memo};
use hitl_model::{
    markdown::Document,
    plan::{Comparison, PassageStatus, locate_comment},
};
use hitl_protocol::{Comment, PlanInfo};
use leptos::{html, prelude::*};
use std::{ops::Range, sync::Arc};

/// The distance from the top of `scroller` to a heading after a jump, and to the point that defines
/// the current section.
const TOP_MARGIN_PX: f64 = 14.0;
const ALIGNMENT_FRAME_COUNT: u8 = 2;

/// A comment on an earlier version, mapped to a range in the current version.
#[derive(Clone, PartialEq)]
pub struct TrackedComment {
    pub comment: Comment,
    pub status: PassageStatus,
    pub range: Range<usize>,
}

#[derive(Clone, Copy)]
pub struct PlanViewer {
    pub review: CardState,
    pub renderer: IncrementalRenderer,
    /// The scroll container of the plan's text.
    pub scroller: NodeRef<html::Div>,
    pub is_source_shown: RwSignal<bool>,
    pub are_changes_shown: RwSignal<bool>,
    pub is_sidebar_shown: RwSignal<bool>,
    /// True if the sidebar is a drawer that overlays the text.
    pub is_narrow: RwSignal<bool>,
    /// The index of the earlier version that the plan is compared with.
    pub base_index: RwSignal<usize>,
    pub comparison: Memo<Option<Arc<Comparison>>>,
    pub tracked_comments: Memo<Vec<TrackedComment>>,
    /// The source offset at the top of the viewport.
    pub reading_offset: RwSignal<usize>,
    /// The index of the draft comment that is open in the editor.
    pub editing_index: RwSignal<Option<usize>>,
    plan: StoredValue<Arc<Document>>,
    /// The `scrollTop` after the last jump. Near the end of the text, it is less than the jump's
    /// target.
    jump_scroll_top: StoredValue<Option<i32>>,
}

impl PlanViewer {
    pub fn new(review: CardState) -> Self {
        let request = review.request();
        let text =
            request.body.as_plan().and_then(|plan| request.find_field(&plan.param)?.get_text());
        let plan = StoredValue::new(Arc::new(Document::parse(text.unwrap_or_default())));
        let version_count = request.body.as_plan().map_or(0, |plan| plan.earlier_versions.len());
        let (is_source_shown, are_changes_shown) =
            (RwSignal::new(false), RwSignal::new(version_count > 0));
        let base_index = RwSignal::new(version_count.saturating_sub(1));

        let current_document = create_uncompared_memo(move || match is_source_shown.get() {
            true => Arc::new(Document::from_plain_text(plan.read_value().get_source())),
            false => plan.get_value(),
        });
        let comparison = create_uncompared_memo(move || {
            let (request, current_document) = (review.request(), current_document.get());
            let earlier_version =
                &request.body.as_plan()?.earlier_versions.get(base_index.get())?.text;
            let parse_document = if current_document.is_plain_text() {
                Document::from_plain_text
            } else {
                Document::parse
            };
            Some(Arc::new(Comparison::new(parse_document(earlier_version), &current_document)))
        });
        let tracked_comments = create_memo(move || {
            let (request, comparison) = (review.request(), comparison.get());
            let earlier_version =
                request.body.as_plan().and_then(|plan| plan.earlier_versions.get(base_index.get()));
            let track_comment = |comment: &Comment| {
                let (status, range) = comparison.as_ref()?.track_comment(comment);
                Some(TrackedComment { comment: comment.clone(), status, range })
            };
            earlier_version
                .iter()
                .flat_map(|version| &version.comments)
                .filter_map(track_comment)
                .collect()
        });
        let displayed_document = create_uncompared_memo(move || {
            match are_changes_shown.get().then(|| comparison.get()).flatten() {
                Some(comparison) => comparison.document.clone(),
                None => current_document.get(),
            }
        });
        Self {
            review,
            renderer: IncrementalRenderer::new(displayed_document.into()),
            scroller: NodeRef::new(),
            is_source_shown,
            are_changes_shown,
            is_sidebar_shown: RwSignal::new(false),
            is_narrow: RwSignal::new(false),
            base_index,
            comparison,
            tracked_comments,
            reading_offset: RwSignal::new(0),
            editing_index: RwSignal::new(None),
            plan,
            jump_scroll_top: StoredValue::new(None),
        }
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn plan(self) -> Arc<Document> {
        self.plan.get_value()
    }

    pub fn read_plan_info<T: Default>(self, read: impl FnOnce(&PlanInfo) -> T) -> T {
        self.review.request().body.as_plan().map(read).unwrap_or_default()
    }

    /// Returns the source range of the draft comment at `index`.
    pub fn find_comment_range(self, index: usize) -> Option<Range<usize>> {
        locate_comment(&self.plan(), self.review.draft.read_untracked().comments.get(index)?)
    }

    /// Returns the source offset at the top of the viewport, or `None` if the text is not scrolled.
    pub fn find_top_offset(self) -> Option<usize> {
        let scroller =
            self.scroller.get_untracked().filter(|scroller| scroller.scroll_top() > 0)?;
        self.renderer
            .find_offset_below(scroller.get_bounding_client_rect().top() + TOP_MARGIN_PX + 4.0)
    }

    pub fn update_reading_offset(self) {
        if self.scroller.get_untracked().map(|scroller| scroller.scroll_top())
            != self.jump_scroll_top.get_value()
        {
            self.reading_offset.set(self.find_top_offset().unwrap_or_default());
        }
    }

    pub fn restore_scroll_offset(self, offset: Option<usize>) {
        offset.into_iter().for_each(|offset| self.scroll_to_offset(offset, 0.0));
    }

    /// Scrolls to `offset` for a reviewer's action, and closes the drawer.
    pub fn jump_to_offset(self, offset: usize, height_fraction: f64) {
        if self.is_narrow.get_untracked() {
            self.is_sidebar_shown.set(false);
        }
        self.scroll_to_offset(offset, height_fraction);
    }

    /// Scrolls the source `offset` to `height_fraction` of the viewport's height.
    pub fn scroll_to_offset(self, offset: usize, height_fraction: f64) {
        self.reading_offset.set(offset);
        self.align_offset(offset, height_fraction, ALIGNMENT_FRAME_COUNT);
    }

    /// Scrolls to `offset`, and repeats that for up to `frame_count` frames, because chunks get
    /// their actual heights only after they are painted.
    fn align_offset(self, offset: usize, height_fraction: f64, frame_count: u8) -> Option<()> {
        let scroller = self.scroller.try_get_untracked()??;
        let (scroller_bounds, range_bounds) = (
            scroller.get_bounding_client_rect(),
            self.renderer.get_range_bounds(&(offset..offset + 1))?,
        );
        let target_top =
            scroller_bounds.top() + TOP_MARGIN_PX + scroller_bounds.height() * height_fraction;
        scroller.scroll_by_with_x_and_y(0.0, (range_bounds.top() - target_top).round());
        let (top, height) = (scroller.scroll_top(), scroller.scroll_height());
        self.jump_scroll_top.set_value(Some(top));
        self.renderer.render_visible_chunks();
        let frame_count = frame_count.checked_sub(1)?;
        request_animation_frame(move || {
            // A scroll larger than the change in height was made by the reviewer, and must not be
            // reverted.
            if scroller.scroll_top().abs_diff(top) <= scroller.scroll_height().abs_diff(height) + 1
            {
                self.align_offset(offset, height_fraction, frame_count);
            }
        });
        Some(())
    }
}

/// Creates a memo that always notifies, for a value that is too large to compare.
fn create_uncompared_memo<T: Send + Sync + 'static>(
    compute: impl Fn() -> T + Send + Sync + 'static,
) -> Memo<T> {
    Memo::new_with_compare(move |_| compute(), |_, _| true)
}
