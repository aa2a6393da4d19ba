//! Things that no longer exist.

use crate::components::prose::Bullets;
use crate::data::use_history;
use crate::router::use_router;
use leptos::prelude::*;
use logic::sentence::link;
use logic::{links, sentence};
use model::history::{Gone, Inquiry, Outcome};
use model::words::utc_exact;

/// Those with these words in their name, once the history has answered for just these words.
pub fn use_gone(words: impl Fn() -> Option<String> + Send + Sync + 'static) -> Memo<Vec<Gone>> {
    let inquiry = Memo::new(move |_| words().map(Inquiry::Gone));
    let outcome = use_history(move || inquiry.get());
    Memo::new(move |_| match outcome.get() {
        Some((asked, Outcome::Gone(gone))) if inquiry.read().as_ref() == Some(&asked) => gone,
        _ => Vec::new(),
    })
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
            utc_exact(gone.last_seen)
        );
        sentence![seen, link(links::gone(gone), "See it as it was then")]
    };
    let lines = move || gone.read().iter().map(say).collect::<Vec<_>>();
    view! { <Bullets lines /> }
}
