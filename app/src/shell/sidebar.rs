use super::glossary::glossary;
use crate::components::controls::button;
use crate::components::prose::maybe;
use crate::data::Data;
use crate::host;
use crate::routing::{Page, Router};
use leptos::prelude::*;
use model::cluster::Part;
use model::findings::Severity;
use model::snapshot::Snapshot;
use model::words::count;

pub fn sidebar(data: Data, router: Router) -> AnyView {
    let entry = move |page: &Page| {
        let (route, loaded) = (router.route.get(), data.current.get());
        let number = loaded.and_then(|loaded| number_beside(&loaded.snapshot, page));
        view! {
            <a href=router.href(&page.clone().route().following(&route))
                aria-current=(route.page.section() == page.section()).then_some("page")
                class="nav-entry">
                {page.section()}
                <span class="text-xs font-normal tabular-nums max-lg:hidden" aria-hidden="true">{number.map(count)}</span>
            </a>
        }
    };
    let section = move |pages: &[Page]| {
        let entries = pages.iter().map(entry).collect_view();
        view! { <div class="nav-group">{entries}</div> }
    };
    let user = Memo::new(move |_| data.status.with(|status| (status.user.clone(), status.can_sign_out)));
    view! {
        <aside class="sidebar">
            {super::skip_link()}
            <p class="mr-auto flex h-9 shrink-0 items-center gap-2.5 px-2 text-base font-bold">
                <span class="logo"></span> "offerscope"
            </p>
            <nav aria-label="Pages" class="-m-1 flex p-1 max-lg:order-last max-lg:w-full max-lg:flex-wrap lg:flex-1 lg:flex-col lg:overflow-auto">
                {move || Page::SECTIONS.map(section)}
            </nav>
            {glossary()}
            <div class="flex flex-wrap items-center gap-x-1 lg:px-1">
                {button("action", "Light or dark", host::toggle_theme)}
                {move || maybe(user.with(|(name, can_sign_out)| Some(account(name.clone()?, *can_sign_out))))}
            </div>
        </aside>
    }
    .into_any()
}

fn number_beside(snapshot: &Snapshot, page: &Page) -> Option<usize> {
    match page {
        Page::Findings => {
            Some(snapshot.report.findings.iter().filter(|one| one.severity > Severity::Info).count()).filter(|&n| n > 0)
        }
        Page::Roles => Some(snapshot.roles.len()),
        Page::Agents => snapshot.knows(Part::Agents).then(|| snapshot.agents.len()),
        Page::Frameworks => snapshot.knows(Part::Frameworks).then(|| snapshot.live_frameworks().count()),
        _ => None,
    }
}

fn account(name: String, can_sign_out: bool) -> AnyView {
    view! {
        <form method="post" action=format!("{}/logout", host::base().unwrap_or_default())
            class="flex w-full items-center justify-between pl-1.5 text-xs text-muted">
            <span class="truncate">{name}</span>
            {can_sign_out.then(|| view! { <button class="action">"Sign out"</button> })}
        </form>
    }
    .into_any()
}
