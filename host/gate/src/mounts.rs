//! Stores the active mounts, and finds the one that applies to a call.

use crate::config::{Config, CountdownSpec, JsHandle, Matcher, Mount, OrJs, WhenUnavailable};
use crate::{profile::Profile, tool_pattern::matches_tool_name};
use hitl_protocol::{Layout, ModifyMode};
use serde::Serialize;
use std::sync::Arc;

pub type MountId = u32;

#[derive(Default)]
pub struct MountRegistry {
    /// Oldest first.
    entries: Vec<(MountId, Arc<Mount>)>,
    next_id: MountId,
}

/// The description of a mount that `/status` and the DSH service's `list()` return.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MountInfo {
    matcher: String,
    layout: Layout,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    countdown: Option<CountdownSpec>,
    reject_feedback: bool,
    modify: ModifyMode,
    when_unavailable: WhenUnavailable,
}

impl MountRegistry {
    pub fn from_config(config: &Config) -> Self {
        let mut registry = Self::default();
        for mount in &config.protect {
            registry.add(mount.clone());
        }
        registry
    }

    pub fn add(&mut self, mount: Mount) -> MountId {
        self.next_id += 1;
        self.entries.push((self.next_id, Arc::new(mount)));
        self.next_id
    }

    pub fn remove(&mut self, id: MountId) {
        self.entries.retain(|(entry_id, _)| *entry_id != id);
    }

    /// Removes the mounts whose matcher has the same description and the same function handles.
    pub fn remove_matching(&mut self, matcher: &Matcher) -> Vec<MountId> {
        let get_identity = |matcher: &Matcher| {
            let functions = matcher.list_js_references().into_iter();
            let functions = functions.filter(|reference| !reference.description.starts_with('/'));
            (
                matcher.format_description(),
                functions.map(|reference| reference.handle).collect::<Vec<_>>(),
            )
        };
        let expected_identity = Some(get_identity(matcher));
        let removed_entries = self.entries.extract_if(.., |(_, mount)| {
            mount.get_matcher().map(get_identity) == expected_identity
        });
        removed_entries.map(|(id, _)| id).collect()
    }

    /// Returns the newest enabled mount that matches `tool_name`. If that depends on a function or
    /// RegExp that is missing from `js_results`, the error is its handle: evaluate it, add the
    /// result and retry.
    pub fn find_matching_mount(
        &self,
        tool_name: &str,
        js_results: &[(JsHandle, bool)],
    ) -> Result<Option<Arc<Mount>>, JsHandle> {
        for (_, mount) in self.entries.iter().rev() {
            let Some(matcher) = mount.get_matcher() else { continue };
            if evaluate_matcher(matcher, tool_name, js_results)? && is_enabled(mount, js_results)? {
                return Ok(Some(mount.clone()));
            }
        }
        Ok(None)
    }

    /// Like [`Self::find_matching_mount`], for mounts from a file, which contain no functions.
    pub fn find_mount_by_name(&self, tool_name: &str) -> Option<Arc<Mount>> {
        self.find_matching_mount(tool_name, &[])
            .expect("a standalone configuration refuses functions")
    }

    pub fn list(&self, profile: Profile) -> Vec<MountInfo> {
        let build_info = |mount: &Mount| MountInfo {
            matcher: mount.get_matcher().map(Matcher::format_description).unwrap_or_default(),
            layout: mount.layout,
            title: mount.title.clone(),
            countdown: mount.countdown,
            reject_feedback: mount.has_reason_box(),
            modify: mount.modify.mode.into(),
            when_unavailable: mount.get_when_unavailable(profile),
        };
        self.entries.iter().map(|(_, mount)| build_info(mount)).collect()
    }
}

fn find_js_result(handle: JsHandle, js_results: &[(JsHandle, bool)]) -> Result<bool, JsHandle> {
    js_results
        .iter()
        .find(|(evaluated_handle, _)| *evaluated_handle == handle)
        .map(|(_, result)| *result)
        .ok_or(handle)
}

fn evaluate_matcher(
    matcher: &Matcher,
    tool_name: &str,
    js_results: &[(JsHandle, bool)],
) -> Result<bool, JsHandle> {
    match matcher {
        Matcher::Name(pattern) => Ok(matches_tool_name(pattern, tool_name)),
        Matcher::Js(reference) => find_js_result(reference.handle, js_results),
        Matcher::Any(matchers) => matchers
            .iter()
            .map(|matcher| evaluate_matcher(matcher, tool_name, js_results))
            .find(|result| *result != Ok(false))
            .unwrap_or(Ok(false)),
    }
}

fn is_enabled(mount: &Mount, js_results: &[(JsHandle, bool)]) -> Result<bool, JsHandle> {
    match &mount.enabled {
        None => Ok(true),
        Some(OrJs::Plain(enabled)) => Ok(*enabled),
        Some(OrJs::Js(reference)) => find_js_result(reference.handle, js_results),
    }
}
