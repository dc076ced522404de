//! Selects the card for each kind of request.

mod call;

use crate::{card::CardState, plan::PlanCard};
use call::CallCard;
use hitl_protocol::RequestBody;
use leptos::prelude::*;

#[component]
pub fn RequestCard() -> impl IntoView {
    match CardState::get().request().body {
        RequestBody::Plan(_) => view! { <PlanCard /> }.into_any(),
        RequestBody::Call | RequestBody::Command(_) | RequestBody::Edit => {
            view! { <CallCard /> }.into_any()
        }
    }
}
