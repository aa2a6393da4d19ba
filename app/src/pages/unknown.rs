use crate::components::layout::{Answer, Heading, Wrapped};
use crate::components::links::{Chip, Chips};
use leptos::prelude::*;
use queries::routing::Page;

/// An address that leads nowhere.
#[component]
pub fn UnknownPage(path: String) -> impl IntoView {
    let pages = Page::sections();
    let chips: Vec<_> = pages.map(|page| Chip::new(page.path(), page.section(), page.clone(), false)).collect();
    let advice = format!("Nothing is at /{path}. Press / to search for an agent, role or framework, or choose a page.");
    view! {
        <Heading answer=Answer::new("There is no such page", advice) />
        <Wrapped><Chips chips /></Wrapped>
    }
}
