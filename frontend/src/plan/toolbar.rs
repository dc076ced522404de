//! The toolbar above a plan: the view mode, and navigation between changes.

use super::viewer::PlanViewer;
use crate::{
    locale::{format_text, get_text, use_text},
    reactive::{Show, create_effect, create_memo},
    ui::{Icon, render_icon},
};
use hitl_model::locale::keys;
use leptos::prelude::*;

#[component]
pub fn Toolbar() -> impl IntoView {
    let viewer = PlanViewer::get();
    let PlanViewer { is_source_shown, are_changes_shown, is_sidebar_shown, .. } = viewer;
    let top_offset = StoredValue::new(None);
    // Keep the same text at the top of the viewport when the view mode changes.
    let set_view_option = Callback::new(move |(signal, is_enabled): (RwSignal<bool>, bool)| {
        top_offset.set_value(viewer.find_top_offset());
        signal.set(is_enabled);
    });
    create_effect(move || {
        viewer.renderer.document_rendered.track();
        viewer.restore_scroll_offset(top_offset.write_value().take());
    });
    let render_tab = move |label_key, is_source| {
        view! {
            <button
                aria-pressed=move || (is_source_shown.get() == is_source).to_string()
                on:click=move |_| set_view_option.run((is_source_shown, is_source))
            >
                {use_text(label_key)}
            </button>
        }
    };
    let comment_count = create_memo(move || viewer.review.draft.read().comments.len());
    let has_versions = viewer.read_plan_info(|plan| !plan.earlier_versions.is_empty());
    view! {
        <div class="plan-toolbar">
            <button
                class="icon-btn plan-side-toggle"
                aria-label=use_text(keys::PLAN_SIDE)
                title=use_text(keys::PLAN_SIDE)
                aria-expanded=move || is_sidebar_shown.get().to_string()
                data-count=move || Some(comment_count.get()).filter(|count| *count > 0)
                on:click=move |_| is_sidebar_shown.update(|is_shown| *is_shown = !*is_shown)
            >
                {render_icon(Icon::List)}
            </button>
            <div class="tabs">
                {render_tab(keys::PLAN_RENDERED, false)}{render_tab(keys::PLAN_SOURCE, true)}
            </div>
            <Show when=move || {
                comment_count.get() == 0 && !are_changes_shown.get() && !is_sidebar_shown.get()
            }>
                <span class="plan-hint">{use_text(keys::PLAN_HINT)}</span>
            </Show>
            {has_versions
                .then(|| {
                    view! {
                        <div class="plan-changes">
                            <Show when=move || are_changes_shown.get()>
                                <ChangeNavigation />
                            </Show>
                            <label>
                                <input
                                    type="checkbox"
                                    prop:checked=are_changes_shown
                                    on:change:target=move |event| {
                                        set_view_option
                                            .run((are_changes_shown, event.target().checked()))
                                    }
                                />
                                {use_text(keys::PLAN_SHOW_CHANGES)}
                            </label>
                        </div>
                    }
                })}
        </div>
    }
    .into_any()
}

#[component]
fn ChangeNavigation() -> impl IntoView {
    let viewer = PlanViewer::get();
    let change_offsets = create_memo(move || {
        viewer
            .comparison
            .get()
            .map(|comparison| comparison.change_offsets.clone())
            .unwrap_or_default()
    });
    let last_visited_change = StoredValue::new(None::<(usize, usize)>);
    let move_to_change = move |is_forward: bool| {
        let (change_offsets, reading_offset) =
            (change_offsets.read_untracked(), viewer.reading_offset.get_untracked());
        // Continue from the last visited change, unless the reviewer has scrolled since.
        let next_index =
            match last_visited_change.get_value().filter(|&(_, offset)| offset == reading_offset) {
                Some((index, _)) => index + usize::from(is_forward),
                None => change_offsets.partition_point(|&offset| offset < reading_offset),
            };
        let index =
            (next_index + change_offsets.len() - usize::from(!is_forward)) % change_offsets.len();
        last_visited_change.set_value(Some((index, change_offsets[index])));
        viewer.jump_to_offset(change_offsets[index], 0.25);
    };
    let render_button = move |label_key, is_forward: bool| {
        view! {
            <button
                class="icon-btn"
                class:plan-back=!is_forward
                aria-label=use_text(label_key)
                title=use_text(label_key)
                disabled=move || change_offsets.read().is_empty()
                on:click=move |_| move_to_change(is_forward)
            >
                {render_icon(Icon::ChevronDown)}
            </button>
        }
    };
    let versions: Vec<u32> = viewer.read_plan_info(|plan| {
        plan.earlier_versions.iter().map(|earlier_version| earlier_version.version).collect()
    });
    let create_version_label =
        |version: u32| move || format_text(keys::PLAN_SINCE, &[("version", &version)]);
    let base_selector = match versions[..] {
        [only_version] => view! { <span>{create_version_label(only_version)}</span> }.into_any(),
        _ => {
            let options = versions.into_iter().enumerate().map(|(index, version)| {
                view! {
                    <option selected=index
                        == viewer
                            .base_index
                            .get_untracked()>{create_version_label(version)}</option>
                }
            });
            view! {
                <select
                    aria-label=use_text(keys::PLAN_COMPARE_WITH)
                    on:change:target=move |event| {
                        viewer.base_index.set(event.target().selected_index() as usize)
                    }
                >
                    {options.collect_view()}
                </select>
            }
            .into_any()
        }
    };
    let format_count = move || match change_offsets.read().len() {
        0 => get_text(keys::PLAN_NO_CHANGES).to_owned(),
        count => format_text(keys::PLAN_CHANGES, &[("n", &count)]),
    };
    view! {
        <span>{format_count}</span>
        {base_selector}
        {render_button(keys::PLAN_PREVIOUS_CHANGE, false)}
        {render_button(keys::PLAN_NEXT_CHANGE, true)}
    }
    .into_any()
}
