//! What stands around every page.

mod banners;
mod drop;
mod freshness;
mod front_page;
mod glossary;
mod keys;
mod menus;
mod outlet;
mod search;
mod sidebar;
mod switcher;
mod time_travel;
mod tour;
mod waiting;

use crate::components::controls::Button;
use crate::components::flow::{Present, part};
use crate::data::provide_hues;
use crate::data::{Data, Jobs, Polling, ReadOf, use_answer, use_data};
use crate::router::{Router, keep_focus_within, reveal, use_params, use_router};
use banners::Banners;
use drop::DropZone;
use freshness::Freshness;
use itertools::Itertools;
use leptos::html::Main;
use leptos::prelude::*;
use logic::source::Source;
use menus::{PageTabs, TopMenu};
use outlet::{LongWork, Outlet};
use queries::routing::params::AtMoment;
use search::Search;
use sidebar::Sidebar;
use std::time::Duration;
use switcher::cluster_names;
use tour::Tour;

/// Data that comes within this time is drawn in the first frame, with no flash of the waiting page before it.
const BLANK_FOR: Duration = Duration::from_millis(400);

#[component]
pub fn App() -> impl IntoView {
    provide_context(Router::start());
    let (data, jobs) = (Data::new(use_params()), Jobs::default());
    let polling = Polling::new(data);
    provide_context(data);
    provide_context(jobs);
    provide_context(polling);
    if crate::host::is_front_page() {
        view! { <front_page::FrontPage /> }.into_any()
    } else {
        view! { <Dashboard data jobs polling /> }.into_any()
    }
}

#[component]
fn Dashboard(data: Data, jobs: Jobs, polling: Polling) -> impl IntoView {
    provide_hues(data.contents);
    let when = use_params::<AtMoment>();
    // `Data` shows a past moment once it is here.
    use_answer(move || Some(ReadOf(Source::Server(when.read().at))).filter(|read| read.0.is_past()));
    if data.main == Source::Embedded {
        data.open_embedded()
    } else {
        polling.start(jobs)
    }
    keep_title();

    let (has_data, has_waited) = (Memo::new(move |_| data.contents.read().is_some()), RwSignal::new(false));
    set_timeout(move || has_waited.set(true), BLANK_FOR);
    Effect::new(move || {
        if has_data.get() {
            request_animation_frame(reveal);
        }
    });
    let is_drawer_open = RwSignal::new(false);
    let main = NodeRef::<Main>::new();
    main.on_load(|main| keep_focus_within(&main));
    view! {
        <div class="lg:grid lg:grid-cols-[13rem_minmax(0,1fr)] print:block" hidden=move || !has_data.get() && !has_waited.get()>
            <div class="border-line bg-card lg:border-r print:hidden"><Sidebar is_drawer_open /></div>
            <div class="min-h-screen print:min-h-0">
                <header class="top-bar">
                    <Button class="button lg:hidden print:hidden" on_click=move || is_drawer_open.set(true)>"Menu"</Button>
                    <ClusterName />
                    <Search />
                    <TopMenu />
                    <Freshness />
                </header>
                <main node_ref=main tabindex="-1" aria-busy=move || jobs.progress().is_some().then_some("true")
                    class="grid grid-cols-1 gap-4.5 px-4 py-6 outline-none lg:px-7 print:px-0">
                    <Banners />
                    <Tour />
                    <PageTabs />
                    <Outlet />
                    <LongWork />
                    <DropZone />
                </main>
            </div>
        </div>
    }
}

fn keep_title() {
    let (route, contents) = (use_router().route, use_data().contents);
    let title = Memo::new(move |_| {
        let (page, cluster) = (
            route.read().page.clone(),
            crate::host::cluster_name().or_else(|| contents.get()?.snapshot.cluster.master.cluster_name.clone()),
        );
        [page.item(), Some(page.section()), cluster.as_deref(), Some("offerscope")].into_iter().flatten().join(" · ")
    });
    Effect::new(move || document().set_title(&title.read()));
}

/// For paper and for narrow screens, which have no sidebar in view.
#[component]
fn ClusterName() -> impl IntoView {
    view! {
        <p class="mr-auto flex min-w-0 gap-3.5 not-print:lg:hidden">
            <Present value=cluster_names() let:names>
                <strong class="truncate font-semibold">{part(names, |(name, _)| name.clone())}</strong>
                <span class="whitespace-nowrap text-muted">{part(names, |(_, version)| version.clone())}</span>
            </Present>
        </p>
    }
}
