//! Filters the review page's queue, groups it by agent and session, and computes row positions.

use crate::queue::Queue;
use hitl_protocol::{RequestId, RequestKind, Summary};
use indexmap::IndexMap;
use std::{collections::HashSet, ops::Range, sync::Arc};

const GROUP_HEIGHT: u32 = 34;
const REQUEST_HEIGHT: u32 = 56;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// Words that must all occur, case-insensitively, in the tool, headline, agent, project or
    /// session.
    pub text: String,
    pub kind: Option<RequestKind>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The vertical offset in pixels.
    pub top: u32,
    /// For a group heading, the first request of the group.
    pub summary: Arc<Summary>,
    /// The number of requests in the group, if this row is a group heading.
    pub group_size: Option<usize>,
}

impl Row {
    pub fn get_height(&self) -> u32 {
        if self.group_size.is_some() { GROUP_HEIGHT } else { REQUEST_HEIGHT }
    }

    /// Returns a key that is stable while the row is listed.
    pub fn get_key(&self) -> String {
        match self.group_size {
            Some(_) => format!("{:?}", get_group_key(&self.summary)),
            None => self.summary.id.to_string(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RequestListLayout {
    pub rows: Vec<Row>,
}

fn get_group_key(summary: &Summary) -> (Option<&str>, &str) {
    (summary.agent.as_deref(), &summary.session_id)
}

/// Moves each new group that starts with a replacement request in front of the first group that is
/// later in `queue`. A group is removed when its only request is approved; if that approval is
/// stale, the group would otherwise reappear at the end.
fn restore_group_positions<K>(
    groups: &mut IndexMap<K, Vec<&Arc<Summary>>>,
    known_count: usize,
    queue: &Queue,
) {
    let get_queue_index = |group: &Vec<&Arc<Summary>>| queue.get_index(&group.first()?.id);
    for index in (known_count..groups.len()).filter(|_| known_count > 0) {
        if groups[index][0].replaces.is_some() {
            let queue_index = get_queue_index(&groups[index]);
            let later_index =
                groups.values().take(index).position(|group| get_queue_index(group) > queue_index);
            groups.move_index(index, later_index.unwrap_or(index));
        }
    }
}

impl RequestListLayout {
    /// Builds the rows. Groups keep their order from `previous_layout`, so that a decision does not
    /// reorder them.
    pub fn new(queue: &Queue, filter: &Filter, previous_layout: Option<&Self>) -> Self {
        let words: Vec<_> = filter.text.split_whitespace().map(str::to_lowercase).collect();
        let matches_words = |summary: &Summary| {
            let Summary { tool_name, headline, session_id, agent, project, .. } = summary;
            let [agent, project] =
                [agent, project].map(|value| value.as_deref().unwrap_or_default());
            let text =
                format!("{tool_name} {headline} {session_id} {agent} {project}").to_lowercase();
            words.iter().all(|word| text.contains(word))
        };
        let headings = previous_layout
            .iter()
            .flat_map(|listing| &listing.rows)
            .filter(|row| row.group_size.is_some());
        let mut groups: IndexMap<_, Vec<_>> =
            headings.map(|row| (get_group_key(&row.summary), Vec::new())).collect();
        let known_count = groups.len();
        for summary in queue.iter().map(|entry| &entry.summary) {
            if filter.kind.is_none_or(|kind| kind == summary.kind)
                && (words.is_empty() || matches_words(summary))
            {
                groups.entry(get_group_key(summary)).or_default().push(summary);
            }
        }
        restore_group_positions(&mut groups, known_count, queue);
        let mut listing = Self::default();
        for group in groups.values().filter(|group| !group.is_empty()) {
            listing.push(group[0], Some(group.len()));
            group.iter().for_each(|summary| listing.push(summary, None));
        }
        listing
    }

    fn push(&mut self, summary: &Arc<Summary>, group_size: Option<usize>) {
        self.rows.push(Row { top: self.get_height(), summary: summary.clone(), group_size });
    }

    pub fn get_height(&self) -> u32 {
        self.rows.last().map_or(0, |row| row.top + row.get_height())
    }

    pub fn iter_requests(&self) -> impl DoubleEndedIterator<Item = &Row> {
        self.rows.iter().filter(|row| row.group_size.is_none())
    }

    pub fn iter_ids(&self) -> impl DoubleEndedIterator<Item = &RequestId> {
        self.iter_requests().map(|row| &row.summary.id)
    }

    /// Returns the ids of the requests in the same group as `summary`.
    pub fn iter_group_ids<'a>(
        &'a self,
        summary: &'a Summary,
    ) -> impl Iterator<Item = &'a RequestId> {
        let rows = self
            .iter_requests()
            .filter(|row| get_group_key(&row.summary) == get_group_key(summary));
        rows.map(|row| &row.summary.id)
    }

    pub fn find_row(&self, id: &RequestId) -> Option<&Row> {
        self.iter_requests().find(|row| row.summary.id == *id)
    }

    /// Returns the id of the request that replaces `id`, if `id` itself is no longer listed.
    pub fn find_replacement(&self, id: &RequestId) -> Option<&RequestId> {
        let row = self.iter_requests().find(|row| row.summary.replaces.as_ref() == Some(id))?;
        self.find_row(id).is_none().then_some(&row.summary.id)
    }

    /// Returns the rows that intersect the vertical range `pixels`.
    pub fn get_visible_rows(&self, pixels: Range<u32>) -> &[Row] {
        let start = self.rows.partition_point(|row| row.top + row.get_height() <= pixels.start);
        let end = self.rows.partition_point(|row| row.top < pixels.end);
        &self.rows[start..end.max(start)]
    }

    pub fn find_adjacent_id(&self, id: &RequestId, is_forward: bool) -> Option<&RequestId> {
        match is_forward {
            true => self.iter_ids().skip_while(|other_id| *other_id != id).nth(1),
            false => self.iter_ids().rev().skip_while(|other_id| *other_id != id).nth(1),
        }
    }

    /// Returns the request to select after the list changed from `previous_layout`: `current_id` if it is
    /// still listed, else the first listed request that followed it, else the first request.
    pub fn find_next_selection(
        &self,
        previous_layout: &Self,
        current_id: Option<&RequestId>,
    ) -> Option<&RequestId> {
        if let Some(row) = current_id.and_then(|id| self.find_row(id)) {
            return Some(&row.summary.id);
        }
        let listed_ids: HashSet<_> = self.iter_ids().collect();
        let mut later_ids = previous_layout.iter_ids().skip_while(|id| Some(*id) != current_id);
        later_ids.find_map(|id| listed_ids.get(id).copied()).or_else(|| self.iter_ids().next())
    }

    /// Returns the scroll offset at which the rows that were visible at `offset` in `previous_layout` keep
    /// their position on screen.
    pub fn adjust_scroll_offset(&self, previous_layout: &Self, offset: u32) -> u32 {
        const LOOKAHEAD_PIXELS: u32 = 8 * REQUEST_HEIGHT;
        let visible_rows =
            previous_layout.get_visible_rows(offset..offset + LOOKAHEAD_PIXELS).iter();
        let mut adjusted_offsets =
            visible_rows.filter(|row| offset > 0 && row.group_size.is_none()).filter_map(|row| {
                Some((offset + self.find_row(&row.summary.id)?.top).saturating_sub(row.top))
            });
        adjusted_offsets.next().unwrap_or(offset)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::queue::tests::create_queue;
    use RequestKind::{Call, Edit};

    fn create_test_queue() -> Queue {
        create_queue(&[("a1", "a", Call), ("b1", "b", Edit), ("a2", "a", Call)])
    }

    fn collect_ids(listing: &RequestListLayout) -> Vec<&str> {
        listing.iter_ids().map(RequestId::as_str).collect()
    }

    #[test]
    fn groups_keep_their_order_when_their_oldest_request_is_removed() {
        let mut queue = create_test_queue();
        let old_layout = RequestListLayout::new(&queue, &Filter::default(), None);
        assert_eq!(collect_ids(&old_layout), ["a1", "a2", "b1"]);
        queue.remove(&"a1".into());
        let new_layout = RequestListLayout::new(&queue, &Filter::default(), Some(&old_layout));
        assert_eq!(collect_ids(&new_layout), ["a2", "b1"]);
        assert_eq!(
            new_layout.find_next_selection(&old_layout, Some(&"a1".into())),
            Some(&"a2".into())
        );
        assert_eq!(
            new_layout.find_next_selection(&old_layout, Some(&"b1".into())),
            Some(&"b1".into())
        );
    }

    #[test]
    fn a_filter_requires_every_word_and_the_kind() {
        let apply_filter = |text: &str, kind| {
            RequestListLayout::new(&create_test_queue(), &Filter { text: text.into(), kind }, None)
        };
        assert_eq!(collect_ids(&apply_filter(" A  2", None)), ["a2"]);
        assert_eq!(collect_ids(&apply_filter("1", Some(Edit))), ["b1"]);
    }

    #[test]
    fn visible_rows_keep_their_position_when_a_row_above_is_removed() {
        let mut queue = create_test_queue();
        let old_layout = RequestListLayout::new(&queue, &Filter::default(), None);
        let offset = old_layout.find_row(&"b1".into()).unwrap().top;
        queue.remove(&"a1".into());
        let new_layout = RequestListLayout::new(&queue, &Filter::default(), Some(&old_layout));
        assert_eq!(new_layout.adjust_scroll_offset(&old_layout, offset), offset - REQUEST_HEIGHT);
    }
}
