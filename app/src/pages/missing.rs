//! An address that leads nowhere, or to something that has left the cluster.

use crate::components::layout::{heading, stack, wrapped};
use crate::components::prose::{chip, link_as, words};
use crate::routing::{Page, Route};
use crate::ui::Ui;
use leptos::prelude::*;
use model::search::LookupError;

pub fn page(ui: &Ui, path: &str) -> AnyView {
    let pages = Page::SECTIONS.into_iter().flatten().map(|page| chip(ui, page.clone().route(), page.section(), false));
    let advice = format!("Nothing is at /{path}. Press / to search for an agent, role or framework, or choose a page.");
    stack(vec![heading(words("There is no such page"), words(advice), Vec::new()), wrapped(pages.collect())])
}

/// `to` leads to one of the error's choices, and `list` to all things of the kind.
pub fn not_found(ui: &Ui, error: &LookupError, list: Page, to: impl Fn(&str) -> Route) -> AnyView {
    let (problem, lead) = error.problem.rsplit_once(". ").unwrap_or((error.problem.trim_end_matches('.'), ""));
    let hidden = if ui.coverage.partial_view { ", or be hidden from this login" } else { "" };
    let advice =
        if error.is_ambiguous { lead.to_owned() } else { format!("It may have left the cluster{hidden}. {lead}") };
    let all = format!("All {}", list.section().to_lowercase());
    let ways_on =
        vec![link_as(ui, "button", list.route(), all), link_as(ui, "button", Page::Changes.route(), "What changed")];
    stack(vec![
        heading(words(problem), words(advice), ways_on),
        wrapped(error.choices.iter().map(|choice| chip(ui, to(choice), choice, false)).collect()),
    ])
}
