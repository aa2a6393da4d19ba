//! The reader's choice of the label that means a team. It is carried from page to page.

use super::controls::{Select, option};
use super::flow::When;
use crate::router::use_router;
use itertools::Itertools;
use leptos::prelude::*;
use model::services::TeamKeys;
use queries::routing::Destination;
use queries::routing::params::Team;

#[component]
pub fn TeamSelect(#[prop(into)] keys: Signal<TeamKeys>) -> impl IntoView {
    let router = use_router();
    let options = move || {
        let TeamKeys { all, chosen } = keys.get();
        let none = chosen.is_none().then(|| option("", "Choose a label for teams"));
        none.into_iter().chain(all.iter().map(|key| option(key, format!("Team label: {key}")))).collect_vec()
    };
    view! {
        <When holds=move || !keys.read().all.is_empty()>
            <Select label="The label that means a team" options chosen=move || keys.get().chosen.unwrap_or_default()
                on_change=move |key| router.go(Destination::here(Team { team: Some(key) })) />
        </When>
    }
}
