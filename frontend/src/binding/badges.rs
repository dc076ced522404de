//! Reports the sessions that have pending requests, so that the page can show a badge on each.

use crate::{
    binding::{Binding, Handle},
    page_context::PageContext,
};
use hitl_protocol::{RequestKind, SessionId};
use js_sys::{Function, Map};
use std::{collections::BTreeMap, iter::successors};
use wasm_bindgen::prelude::*;

/// Limits the traversal from a subagent to its root session, in case the page reports a cycle.
const MAX_SUBAGENT_DEPTH: usize = 32;

/// The kind of request that a session has pending. A session with both kinds gets the greater
/// variant, because a call blocks its agent.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Badge {
    Plan,
    Call,
}

#[wasm_bindgen]
impl Binding {
    /// Calls `listener` with the badges by session id, immediately and after every change.
    #[wasm_bindgen(js_name = watchBadges)]
    pub fn watch_badges(
        &self,
        #[wasm_bindgen(unchecked_param_type = "(badges: Map<string, 'call' | 'plan'>) => void")]
        listener: Function,
    ) -> Handle {
        let context = self.context;
        self.watch_value(listener, move || collect_badges(context), convert_to_js_map)
    }
}

/// Returns the badge of each session. A session list shows no subagents, so a subagent's request
/// also gives its ancestors a badge.
fn collect_badges(context: PageContext) -> BTreeMap<SessionId, Badge> {
    let mut badges = BTreeMap::new();
    context.read_queue(|queue| {
        for summary in queue.iter_undecided().map(|entry| &entry.summary) {
            let badge = match summary.kind {
                RequestKind::Plan => Badge::Plan,
                RequestKind::Call | RequestKind::Command | RequestKind::Edit => Badge::Call,
            };
            let ancestor_ids =
                successors(Some(summary.session_id.clone()), |id| context.get_parent_session(id));
            for session_id in ancestor_ids.take(MAX_SUBAGENT_DEPTH) {
                let session_badge = badges.entry(session_id).or_insert(badge);
                *session_badge = badge.max(*session_badge);
            }
        }
    });
    badges
}

fn convert_to_js_map(badges: &BTreeMap<SessionId, Badge>) -> JsValue {
    let map = Map::new();
    for (session_id, badge) in badges {
        let name = match badge {
            Badge::Plan => "plan",
            Badge::Call => "call",
        };
        map.set(&session_id.as_str().into(), &name.into());
    }
    map.into()
}
