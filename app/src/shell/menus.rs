//! The links to the pages: in the sidebar, in the top bar, and in the tabs of a page that holds others.

use crate::components::links::{Chip, Tabs};
use crate::data::use_data;
use crate::router::use_router;
use leptos::prelude::*;
use model::cluster::Part;
use model::findings::Severity;
use model::snapshot::Snapshot;
use model::words::count;
use queries::routing::{Destination, Menu, Page};

#[component]
pub fn SideMenu() -> impl IntoView {
    let group = |(menu, pages): &'static (Menu, &[Page])| {
        let Menu::Side(heading) = menu else { return None };
        Some(view! { <p class="nav-heading">{(!heading.is_empty()).then_some(*heading)}</p> {entries(pages)} })
    };
    view! {
        <nav aria-label="Pages">
            {Page::MENUS.iter().filter_map(group).collect_view()}
            <div class="mt-2 border-t border-line pt-2 lg:hidden">{on_top()}</div>
        </nav>
    }
}

/// In a drawer, these stand with the other pages.
#[component]
pub fn TopMenu() -> impl IntoView {
    view! { <nav aria-label="Sharing" class="flex border-r border-line pr-2 max-lg:hidden print:hidden">{on_top()}</nav> }
}

#[component]
pub fn PageTabs() -> impl IntoView {
    let route = use_router().route;
    let tabs = Memo::new(move |_| {
        let shown = &route.read().page;
        let tab = |page: &Page| Chip::new(page.section(), page.section(), page.clone(), page == shown);
        shown.tabs().into_iter().map(tab).collect::<Vec<_>>()
    });
    view! { <Tabs label="Related pages" tabs /> }
}

fn on_top() -> impl IntoView {
    Page::MENUS.iter().filter(|(menu, _)| *menu == Menu::Top).map(|(_, pages)| entries(pages)).collect_view()
}

fn entries(pages: &'static [Page]) -> impl IntoView {
    pages.iter().map(|page| view! { <Entry page /> }).collect_view()
}

#[component]
fn Entry(page: &'static Page) -> impl IntoView {
    let (router, contents, to) = (use_router(), use_data().contents, Destination::from(page.clone()));
    let current = move || {
        let shown = &router.route.read().page;
        (shown.section() == page.section()).then_some("page").or(shown.tabs().contains(&page).then_some("true"))
    };
    let colours = if *page == Page::Findings { "badge -mr-1.5 bg-bad-soft text-bad" } else { "font-normal" };
    let number = move |number| {
        view! { <span class=format!("ml-auto text-xs tabular-nums {colours}") aria-hidden="true">{count(number)}</span> }
    };
    view! {
        <a class="nav-entry" href=move || router.href(&to) aria-current=current>
            <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=icon(page) /></svg>
            {page.section()}
            {move || number_beside(&contents.get()?.snapshot, page).map(number)}
        </a>
    }
}

fn number_beside(Snapshot { cluster, report, .. }: &Snapshot, page: &Page) -> Option<usize> {
    match page {
        Page::Findings => {
            Some(report.findings.iter().filter(|one| one.severity > Severity::Info).count()).filter(|&n| n > 0)
        }
        Page::Roles => Some(cluster.roles.len()),
        Page::Reservations => {
            (cluster.knows(Part::Agents) && cluster.knows(Part::Reservations)).then_some(report.reservations)
        }
        Page::Agents => cluster.knows(Part::Agents).then(|| cluster.agents.len()),
        Page::Frameworks => cluster.knows(Part::Frameworks).then(|| cluster.live_frameworks().count()),
        Page::Tasks => cluster.task_count().map(|tasks| tasks as usize),
        _ => None,
    }
}

fn icon(page: &Page) -> &'static str {
    match page {
        Page::Overview => "M2.5 2.5h4.2v6H2.5zM9.3 2.5h4.2v3H9.3zM9.3 8h4.2v5.5H9.3zM2.5 11h4.2v2.5H2.5z",
        Page::Findings => "M8 2.2 14.3 13.3H1.7zM8 6.5v3M8 11.4v.1",
        Page::Services => "M8 2 14 5 8 8 2 5zM2 8l6 3 6-3M2 11l6 3 6-3",
        Page::Tasks => "M6 4h8M6 8h8M6 12h8M2.5 4h.5M2.5 8h.5M2.5 12h.5",
        Page::Frameworks => "M8 1.8 13.5 4.8v6.4L8 14.2 2.5 11.2V4.8zM2.5 4.8 8 8l5.5-3.2M8 8v6.2",
        Page::Agents => "M2.5 2.5h11v4.3h-11zM2.5 9.2h11v4.3h-11zM5 4.7h.1M5 11.4h.1",
        Page::Roles => "M6 2h4v3.5H6zM1.8 10.5h4V14h-4zM10.2 10.5h4V14h-4zM8 5.5V8M3.8 10.5V8h8.4v2.5",
        Page::Reservations => "M4 2h8v12l-4-3-4 3z",
        Page::Allocations => "M7 3a5.5 5.5 0 1 0 6 6H7zM9.5 1.8a5 5 0 0 1 4.7 4.7H9.5z",
        Page::Exclusions => "M2 2.8h12L9.5 8.5v5l-3-1.5V8.5z",
        Page::Plan => "M2 3.8 6 2.2l4 1.6 4-1.6v10L10 13.8l-4-1.6-4 1.6zM6 2.2v10M10 3.8v10",
        Page::Timeline => "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 4.8V8l2.2 1.4",
        Page::Master => "M2.5 12.5 2 4.5l3.3 3L8 3l2.7 4.5 3.3-3-.5 8z",
        Page::Report => "M3.5 1.8h6l3 3v9.4h-9zM6 8h4M6 11h4",
        Page::Source => "M8 2v8M5 7l3 3 3-3M2.5 10.5v3h11v-3",
        _ => "M8 5a3 3 0 1 0 0 6 3 3 0 0 0 0-6",
    }
}
