//! Shifts inserted and deleted blocks to the most readable of several equally short diffs.

use crate::{Change, Lines};

const MAX_SHIFT: usize = 64;

/// Shifts each pure insertion or deletion in `changes` to its lowest-cost position, so that a new
/// function that starts or ends with the same lines as an adjacent one is shown as one block.
pub(crate) fn slide_changes(changes: &mut [Change], old: &Lines, new: &Lines) {
    for index in 0..changes.len() {
        let change = changes[index].clone();
        let (lines, block) = match (change.old.is_empty(), change.new.is_empty()) {
            (true, _) => (new, &change.new),
            (_, true) => (old, &change.old),
            _ => continue,
        };
        // Keep at least one unchanged line between adjacent changes.
        let min_start =
            index.checked_sub(1).map_or(0, |previous_index| changes[previous_index].old.end + 1);
        let max_end =
            changes.get(index + 1).map_or(old.len(), |next_change| next_change.old.start - 1);
        let max_shift_up = (1..=(change.old.start - min_start).min(MAX_SHIFT))
            .take_while(|shift| {
                lines.get_key(block.start - shift) == lines.get_key(block.end - shift)
            })
            .count();
        let max_shift_down = (0..(max_end - change.old.end).min(MAX_SHIFT))
            .take_while(|shift| {
                lines.get_key(block.start + shift) == lines.get_key(block.end + shift)
            })
            .count();
        if max_shift_up + max_shift_down == 0 {
            continue;
        }
        let compute_cost = |shift: &usize| {
            compute_split_cost(lines, block.start - max_shift_up + shift)
                + compute_split_cost(lines, block.end - max_shift_up + shift)
        };
        let shift = (0..=max_shift_up + max_shift_down)
            .rev()
            .min_by_key(compute_cost)
            .unwrap_or(max_shift_up);
        changes[index] = Change {
            old: change.old.start - max_shift_up + shift..change.old.end - max_shift_up + shift,
            new: change.new.start - max_shift_up + shift..change.new.end - max_shift_up + shift,
        };
    }
}

/// Returns the cost of a block boundary directly above `line`. A lower cost is more readable.
fn compute_split_cost(lines: &Lines, line: usize) -> usize {
    const MAX_INDENT: usize = 40;
    const BEFORE_BLANK_LINE_COST: usize = MAX_INDENT + 1;
    const INSIDE_PARAGRAPH_COST: usize = 100;
    if line == 0 || line == lines.len() {
        return 0;
    }
    let (line_above, line_below) = (lines.get_line(line - 1), lines.get_line(line));
    let content = line_below.trim_ascii_start();
    let indent = (line_below.len() - content.len()).min(MAX_INDENT);
    if content.is_empty() {
        BEFORE_BLANK_LINE_COST
    } else if line_above.trim_ascii_start().is_empty() {
        indent
    } else {
        INSIDE_PARAGRAPH_COST + indent + usize::from(content.starts_with(['}', ')', ']']))
    }
}
