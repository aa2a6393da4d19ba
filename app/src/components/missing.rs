//! A name in the address that is not in the cluster.

use super::flow::{Found, Present, part};
use super::history::GoneLinks;
use super::layout::{Answer, Heading, Wrapped};
use super::links::{Chip, Chips, Link};
use crate::data::Derived;
use leptos::prelude::*;
use model::cluster::{Cluster, Part};
use model::search::LookupError;
use queries::routing::{Destination, Page};

#[derive(Clone, PartialEq)]
pub struct Missing {
    answer: Answer,
    /// Of all things of the kind.
    list: Page,
    choices: Vec<Chip>,
}

impl Missing {
    /// `to` leads to one of the error's choices.
    pub fn new(cluster: &Cluster, error: LookupError, list: Page, to: impl Fn(String) -> Destination) -> Self {
        let (problem, lead) = error.problem.rsplit_once(". ").unwrap_or((error.problem.trim_end_matches('.'), ""));
        let listed_in: &[Part] = match list {
            Page::Agents => &[Part::Agents],
            Page::Frameworks => &[Part::Frameworks],
            _ => &[Part::Quota, Part::Subscriptions],
        };
        let cause = if error.is_ambiguous {
            String::new()
        } else if !listed_in.iter().all(|&part| cluster.knows(part)) {
            format!("This source does not list all {}. ", list.section().to_lowercase())
        } else if cluster.coverage.partial_view {
            "It may have left the cluster, or be hidden from this login. ".to_owned()
        } else {
            "It may have left the cluster. ".to_owned()
        };
        let choices = error.choices.iter().map(|name| Chip::new(name, name, to(name.clone()), false)).collect();
        Self { answer: Answer::new(problem, cause + lead), list, choices }
    }

    pub fn explained(answer: Answer, list: Page) -> Self {
        Self { answer, list, choices: Vec::new() }
    }
}

/// The rest of the page if what it is about was found, and otherwise the ways on.
#[component]
pub fn OrMissing<T: Clone + Send + Sync + 'static, V: IntoView + 'static>(
    lookup: Derived<Result<T, Missing>>,
    children: impl Fn(Derived<T>) -> V + Send + Sync + 'static,
) -> impl IntoView {
    let missing = lookup.show(|_, lookup| lookup.as_ref().as_ref().err().cloned());
    let found = lookup.filter_map(|_, lookup| lookup.as_ref().as_ref().ok().cloned());
    view! { <Present value=missing let:missing><WaysOn missing /></Present> <Found value=found children /> }
}

#[component]
fn WaysOn(missing: Memo<Missing>) -> impl IntoView {
    view! {
        <Heading answer=part(missing, |missing| missing.answer.clone())>
            <Link class="button" to=part(missing, |missing| Destination::from(missing.list.clone()))>
                {move || format!("All {}", missing.read().list.section().to_lowercase())}
            </Link>
            <Link class="button" to=Destination::from(Page::Changes)>"What changed"</Link>
        </Heading>
        <Wrapped><Chips chips=part(missing, |missing| missing.choices.clone()) /></Wrapped>
        <GoneLinks />
    }
}
