//! Things that no longer exist.

use crate::components::prose::Bullets;
use crate::data::use_answer;
use crate::router::use_router;
use crate::zone::zone;
use leptos::prelude::*;
use logic::page_text;
use logic::page_text::link;
use model::history::Gone;
use queries::links;
use queries::tab::server::FindGone;
use std::sync::Arc;

/// Those with these words in their name, once the history has answered for just these words.
pub fn use_gone(words: impl Fn() -> Option<String> + Send + Sync + 'static) -> Memo<Vec<Gone>> {
    let gone = use_answer(move || words().map(FindGone));
    Memo::new(move |_| gone.get().map(Arc::unwrap_or_clone).unwrap_or_default())
}

/// For the page of a thing that is not there.
#[component]
pub fn GoneLinks() -> impl IntoView {
    let route = use_router().route;
    let gone = use_gone(move || route.read().page.item().map(str::to_owned));
    let say = |gone: &Gone| {
        let seen = format!(
            "The {} {} was last seen at {}. ",
            gone.thing.sort.name(),
            gone.thing.name,
            zone().exact(gone.last_seen)
        );
        page_text![seen, link(links::gone(gone), "See it as it was then")]
    };
    let lines = move || gone.read().iter().map(say).collect::<Vec<_>>();
    view! { <Bullets lines /> }
}
