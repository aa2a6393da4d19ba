//! What stands around every page.

mod banners;
mod drop;
mod freshness;
mod glossary;
mod keys;
mod outlet;
mod search;
mod sidebar;
mod time_travel;
mod tour;
mod waiting;

use crate::components::flow::{Present, part};
use crate::data::{Data, Jobs, Polling, ReadOf, use_answer, use_data};
use crate::router::{Router, keep_focus_within, reveal, use_params, use_router};
use banners::Banners;
use drop::DropZone;
use freshness::Freshness;
use itertools::Itertools;
use leptos::html::Main;
use leptos::prelude::*;
use logic::source::Source;
use outlet::{LongWork, Outlet};
use queries::routing::params::AtMoment;
use search::Search;
use sidebar::Sidebar;
use std::time::Duration;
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
    let main = NodeRef::<Main>::new();
    main.on_load(|main| keep_focus_within(&main));
    view! {
        <div class="lg:grid lg:grid-cols-[13rem_minmax(0,1fr)] print:block" hidden=move || !has_data.get() && !has_waited.get()>
            <div class="border-line bg-card max-lg:border-b lg:border-r print:hidden"><Sidebar /></div>
            <div class="min-h-screen print:min-h-0">
                <header class="top-bar"><ClusterName /> <Search /> <Freshness /></header>
                <main node_ref=main tabindex="-1" aria-busy=move || jobs.progress().is_some().then_some("true")
                    class="grid grid-cols-1 gap-4.5 px-4 py-6 outline-none lg:px-7 print:px-0">
                    <Banners />
                    <Tour />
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
            contents.get().and_then(|one| one.snapshot.cluster.master.cluster_name.clone()),
        );
        [page.item(), Some(page.section()), cluster.as_deref(), Some("offerscope")].into_iter().flatten().join(" · ")
    });
    Effect::new(move || document().set_title(&title.read()));
}

#[component]
fn ClusterName() -> impl IntoView {
    let contents = use_data().contents;
    let names = move || {
        let master = contents.get()?.snapshot.cluster.master.clone();
        let version = master.version.map_or("Mesos version unknown".to_owned(), |version| format!("Mesos {version}"));
        Some((master.cluster_name.unwrap_or("Unnamed cluster".to_owned()), version))
    };
    view! {
        <p class="mr-auto flex min-w-0 gap-3.5">
            <Present value=names let:names>
                <strong class="truncate font-semibold">{part(names, |(name, _)| name.clone())}</strong>
                <span class="whitespace-nowrap text-muted">{part(names, |(_, version)| version.clone())}</span>
            </Present>
        </p>
    }
}
