//! Lists the comments and edits whose target text has changed. They are still sent with the
//! decision.

use super::CardState;
use crate::{
    locale::{get_text, use_text, use_text_signal},
    reactive::{create_memo, render_dynamic},
    ui::{Editor, Icon, render_escaped_text, render_icon},
};
use hitl_model::locale::keys;
use hitl_protocol::CommentKind;
use leptos::prelude::*;

#[component]
pub fn DetachedComments(
    /// Called before a deletion shifts the indices of the draft's comments.
    #[prop(optional, into)]
    before_delete: Option<Callback<()>>,
) -> impl IntoView {
    let review = CardState::get();
    let items = create_memo(move || {
        let draft = review.draft.read();
        let detached_comments =
            draft.comments.iter().enumerate().filter(|(_, comment)| comment.detached);
        detached_comments
            .map(|(index, comment)| {
                (index, comment.kind, comment.path.clone(), comment.quote.clone())
            })
            .collect::<Vec<_>>()
    });
    let render_item = move |(index, kind, path, quote): (usize, _, Option<String>, String)| {
        let label_key = match kind {
            CommentKind::Comment => keys::PANEL_DETACHED_COMMENT,
            CommentKind::Strike => keys::PANEL_DETACHED_STRIKE,
            CommentKind::Replace => keys::PANEL_DETACHED_REPLACE,
        };
        let value = create_memo(move || {
            review
                .draft
                .read()
                .comments
                .get(index)
                .map(|comment| comment.text.clone())
                .unwrap_or_default()
        });
        let on_input = Callback::new(move |text| {
            if let Some(comment) = review.draft.write().comments.get_mut(index) {
                comment.text = text;
            }
        });
        let delete_comment = move |_| {
            let deleted_comment = review.draft.read_untracked().comments.get(index).cloned();
            before_delete.inspect(|callback| callback.run(()));
            review
                .draft
                .write()
                .comments
                .retain(|comment| Some(comment) != deleted_comment.as_ref());
        };
        view! {
            <li>
                <header>
                    <span class="tag warn">{use_text(label_key)}</span>
                    {path.map(|path| view! { <code>{render_escaped_text(&path)}</code> })}
                    <button
                        class="btn small quiet"
                        data-single-click
                        disabled=review.is_locked
                        on:click=delete_comment
                    >
                        {use_text(keys::DIFF_DELETE_COMMENT)}
                    </button>
                </header>
                {(!quote.is_empty())
                    .then(|| view! { <blockquote>{render_escaped_text(&quote)}</blockquote> })}
                <Editor
                    value=value.into()
                    on_input
                    label=use_text_signal(label_key)
                    read_only=review.is_locked
                />
            </li>
        }
        .into_any()
    };
    render_dynamic(move || {
        let items = Some(items.get()).filter(|items| !items.is_empty())?;
        Some(view! {
            <section class="detached" aria-label=get_text(keys::PANEL_DETACHED)>
                <p class="callout">
                    {render_icon(Icon::Alert)}{get_text(keys::PANEL_DETACHED_WHY)}
                </p>
                <ul>{items.into_iter().map(render_item).collect_view()}</ul>
            </section>
        })
    })
}
