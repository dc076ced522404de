//! Copies the text of one side without line numbers, signs or labels, and with invisible characters
//! unescaped.

use super::viewer::DiffViewer;
use crate::{
    browser::{find_shadow_root, query_elements},
    focus::get_selected_range,
};
use hitl_model::diff::{LineRange, get_side_name};
use hitl_protocol::Side;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element, Event};

pub fn parse_side(name: &str) -> Side {
    if name == "old" { Side::Old } else { Side::New }
}

pub fn get_range_text(viewer: DiffViewer, range: LineRange) -> String {
    viewer.document().get_lines(range.side).slice(range.to_range()).to_owned()
}

pub fn handle_copy(viewer: DiffViewer, event: &Event) -> Option<()> {
    let grid = viewer.grid.get_untracked()?;
    find_shadow_root(&grid)?
        .active_element()
        .filter(|focused_element| focused_element == grid.unchecked_ref())?;
    let text = match viewer.selection.get_untracked() {
        Some(selection) => get_range_text(viewer, selection.range),
        None => get_selected_text(viewer)?,
    };
    event.dyn_ref::<ClipboardEvent>()?.clipboard_data()?.set_data("text/plain", &text).ok()?;
    event.prevent_default();
    Some(())
}

fn get_selected_text(viewer: DiffViewer) -> Option<String> {
    let fragment: Element = document().create_element("div").ok()?;
    let contents = get_selected_range(&*viewer.grid.get_untracked()?)?.clone_contents().ok()?;
    fragment.append_child(&contents).ok()?;
    query_elements(&fragment, ".diff-ending").for_each(|ending_label| ending_label.remove());
    for marker in query_elements(&fragment, ".mark") {
        let get_number = |name| marker.get_attribute(name)?.parse::<u32>().ok();
        let text = char::from_u32(get_number("data-code")?)?
            .to_string()
            .repeat(get_number("data-count")? as usize);
        marker.set_text_content(Some(&text));
    }
    let unchanged_selector = if viewer.is_split.get_untracked() { "" } else { ", .diff-code.same" };
    let selector = format!(
        ".diff-code[data-side={}]{unchanged_selector}",
        get_side_name(viewer.side.get_untracked())
    );
    let mut text = None::<String>;
    for cell in query_elements(&fragment, &selector) {
        let is_new_line = text.is_some() && !cell.class_list().contains("continued");
        let text = text.get_or_insert_default();
        text.extend(is_new_line.then_some('\n'));
        text.push_str(&cell.text_content()?);
    }
    // A selection inside one cell contains no cell elements.
    text.or_else(|| fragment.text_content())
}
