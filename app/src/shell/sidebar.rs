use super::glossary::Glossary;
use super::tour::start_of_tour;
use crate::components::controls::Button;
use crate::components::flow::When;
use crate::components::links::Link;
use crate::data::{Polling, use_data};
use crate::host;
use crate::router::{focus_page, use_router};
use leptos::prelude::*;
use model::cluster::Part;
use model::findings::Severity;
use model::snapshot::Snapshot;
use model::words::count;
use queries::routing::{Destination, Page};

#[component]
pub fn Sidebar() -> impl IntoView {
    let group = |pages: &'static [Page]| {
        view! { <div class="nav-group">{pages.iter().map(|page| view! { <Entry page /> }).collect_view()}</div> }
    };
    view! {
        <aside class="sidebar">
            <Button class="button sr-only focus:not-sr-only" on_click=focus_page>"Skip to the page"</Button>
            <p class="mr-auto flex h-9 shrink-0 items-center gap-2.5 px-2 text-base font-bold"><span class="logo"></span> "offerscope"</p>
            <nav aria-label="Pages" class="-m-1 flex p-1 max-lg:order-last max-lg:w-full max-lg:flex-wrap lg:flex-1 lg:flex-col lg:overflow-auto">
                {Page::SECTIONS.iter().copied().map(group).collect_view()}
            </nav>
            <Glossary />
            <div class="flex flex-wrap items-center gap-x-1 lg:px-1">
                <Button class="action" on_click=host::toggle_theme>"Light or dark"</Button>
                <Link class="action" to=start_of_tour()>"Guided tour"</Link>
                <Account />
            </div>
        </aside>
    }
}

#[component]
fn Entry(page: &'static Page) -> impl IntoView {
    let (router, contents, to) = (use_router(), use_data().contents, Destination::from(page.clone()));
    view! {
        <a class="nav-entry" href=move || router.href(&to)
            aria-current=move || (router.route.read().page.section() == page.section()).then_some("page")>
            {page.section()}
            <span class="text-xs font-normal tabular-nums max-lg:hidden" aria-hidden="true">
                {move || number_beside(&contents.get()?.snapshot, page).map(count)}
            </span>
        </a>
    }
}

fn number_beside(Snapshot { cluster, report, .. }: &Snapshot, page: &Page) -> Option<usize> {
    match page {
        Page::Findings => {
            Some(report.findings.iter().filter(|one| one.severity > Severity::Info).count()).filter(|&n| n > 0)
        }
        Page::Roles => Some(cluster.roles.len()),
        Page::Agents => cluster.knows(Part::Agents).then(|| cluster.agents.len()),
        Page::Frameworks => cluster.knows(Part::Frameworks).then(|| cluster.live_frameworks().count()),
        Page::Tasks => cluster.task_count().map(|tasks| tasks as usize),
        _ => None,
    }
}

#[component]
fn Account() -> impl IntoView {
    let (data, polling) = (use_data(), expect_context::<Polling>());
    // Not the status on screen, which may be a file's.
    let status = Memo::new(move |_| data.status_of(data.main).unwrap_or_default());
    view! {
        <When holds=move || status.read().user.is_some()>
            <form method="post" action=format!("{}/logout", host::base().unwrap_or_default())
                class="flex w-full items-center justify-between pl-1.5 text-xs text-muted"
                on:submit=move |_| {
                    host::leaving("You have signed out.", status.get_untracked().user);
                    polling.note_signing_out();
                }>
                <span class="truncate">{move || status.get().user}</span>
                <When holds=move || status.read().can_sign_out><button class="action">"Sign out"</button></When>
            </form>
        </When>
    }
}
