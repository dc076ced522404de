//! Renders text with a visible marker for each run of invisible characters.

use hitl_protocol::invisible_chars::{TextSegment, escape_invisible, split_segments};
use leptos::prelude::*;

/// From this many segments on, markers are rendered as plain text, because an element for each
/// would block the page.
const MAX_SEGMENTS: usize = 4000;

pub fn render_escaped_text(text: &str) -> AnyView {
    let segments: Vec<_> = split_segments(text).take(MAX_SEGMENTS).collect();
    if segments.len() == MAX_SEGMENTS || matches!(segments[..], [] | [TextSegment::Visible(_)]) {
        return escape_invisible(text).into_any();
    }
    let render_segment = |segment| match segment {
        TextSegment::Visible(text) => text.to_owned().into_any(),
        TextSegment::Invisible(run) => {
            view! { <span class="mark">{run.format_label()}</span> }.into_any()
        }
    };
    segments.into_iter().map(render_segment).collect_view().into_any()
}

/// Renders text from the decision log, with coloured lines if it is a unified diff.
pub fn render_logged_text(text: &str) -> AnyView {
    if !text.starts_with("@@ -") || text.lines().nth(MAX_SEGMENTS).is_some() {
        return render_escaped_text(text);
    }
    let render_line = |line: &str| {
        view! {
            <div class="patch-line" data-sign=line.get(..1).map(str::to_owned)>
                {render_escaped_text(line)}
            </div>
        }
    };
    text.split_terminator('\n').map(render_line).collect_view().into_any()
}
