//! The one search, on `/` or Ctrl-K.

use super::keys::is_typing;
use crate::components::flow::{Each, part};
use crate::components::history::use_gone;
use crate::data::AllClusters;
use crate::data::{use_answer, use_data};
use crate::host;
use crate::router::{bring_into_view, use_router};
use crate::zone::zone;
use itertools::Itertools;
use leptos::ev;
use leptos::html::Input;
use leptos::prelude::*;
use model::cluster::Cluster;
use model::history::Gone;
use model::search::{Hit, Target, search};
use model::tasks::{TaskHit, TaskTarget};
use queries::links;
use queries::routing::params::{Allocations, Tasks};
use queries::routing::{Page, Route};
use queries::tab::clusters::{ClusterHit, ClusterState, ClustersQuery};
use queries::tab::server::SearchTasks;
use std::sync::Arc;

const NOTHING: &str =
    "Nothing matches. Try a host, a task, an id, rack:r1, state:draining, a principal, a label or a volume.";

#[derive(Clone, PartialEq)]
struct Found {
    place: usize,
    title: String,
    sort: &'static str,
    matched: Option<String>,
    to: Route,
    /// The base path of another cluster that it is in.
    base: Option<String>,
}

#[component]
pub fn Search() -> impl IntoView {
    let (data, router, field) = (use_data(), use_router(), NodeRef::<Input>::new());
    let (typed, is_focused) = (RwSignal::new(String::new()), RwSignal::new(false));
    let is_open = Memo::new(move |_| is_focused.get() && !typed.read().trim().is_empty());
    let searched = use_answer(move || (is_open.get() && !host::is_front_page()).then(|| SearchTasks(typed.get())));
    let elsewhere = use_answer(move || {
        (is_open.get() && !host::clusters().is_empty())
            .then(|| AllClusters(ClustersQuery { search: typed.get(), except: host::cluster_name() }))
    });
    let is_searching = Memo::new(move |_| {
        (searched.is_awaited() && !host::is_front_page()) || (elsewhere.is_awaited() && !host::clusters().is_empty())
    });
    let unsearched = move || {
        let names = elsewhere
            .get()
            .iter()
            .flat_map(|all| all.iter())
            .filter(|one| one.glance.is_none())
            .map(|one| one.name.clone())
            .join(", ");
        (!names.is_empty()).then(|| format!("These clusters could not be searched: {names}."))
    };
    // `None` until the tasks have been searched for just what is typed.
    let task_hits = Memo::new(move |_| {
        (!searched.is_awaited()).then(|| searched.get().map(Arc::unwrap_or_clone).unwrap_or_default())
    });
    let gone = use_gone(move || is_open.get().then(|| typed.get()));
    let hits = Memo::new(move |_| {
        let clusters =
            elsewhere.get().filter(|_| task_hits.read().is_some() || host::is_front_page()).unwrap_or_default();
        let of_others =
            clusters.iter().flat_map(|cluster| cluster.hits.iter().map(|hit| found_elsewhere(cluster, hit)));
        let numbered =
            |hits: Vec<Found>| hits.into_iter().enumerate().map(|(place, hit)| Found { place, ..hit }).collect_vec();
        let Some(contents) = data.contents.get().filter(|_| is_open.get()) else {
            return numbered(of_others.collect());
        };
        let of_cluster =
            search(&contents.snapshot, &typed.read()).into_iter().map(|hit| found(&contents.snapshot.cluster, hit));
        // They come later, and so go last: what is under Enter must not change.
        let of_tasks =
            task_hits.get().unwrap_or_default().into_iter().sorted_by_key(|hit| !hit.is_exact).map(found_task);
        let of_past = gone.get().into_iter().filter(|_| task_hits.read().is_some()).map(found_gone);
        numbered(of_cluster.chain(of_tasks).chain(of_past).chain(of_others).collect())
    });
    // By where it leads, so that a refresh cannot put another hit under Enter.
    let marked = RwSignal::new(None::<Found>);
    let place = Memo::new(move |_| {
        let marked = marked.get();
        let is_it = |hit: &Found| {
            marked
                .as_ref()
                .is_some_and(|marked| (&marked.to, &marked.title, &marked.base) == (&hit.to, &hit.title, &hit.base))
        };
        hits.read().iter().position(is_it).unwrap_or(0)
    });
    let leave = move || _ = field.get_untracked().map(|field| field.blur());
    let choose = move |place: usize| {
        if let Some(hit) = hits.get_untracked().into_iter().nth(place) {
            typed.set(String::new());
            leave();
            match hit.base {
                Some(base) => _ = window().location().assign(&(base + &hit.to.address())),
                None => router.go(hit.to),
            }
        }
    };
    // An Enter that comes before any hit waits for the tasks to be searched.
    let is_entered = RwSignal::new(false);
    Effect::new(move || {
        if is_entered.get() && (!hits.read().is_empty() || !is_searching.get()) {
            is_entered.set(false);
            untrack(|| choose(0));
        }
    });
    window_event_listener(ev::keydown, move |key| {
        let has_modifier = key.ctrl_key() || key.meta_key();
        if (has_modifier && key.key() == "k") || (!has_modifier && key.key() == "/" && !is_typing(&key)) {
            key.prevent_default();
            let _ = field.get_untracked().map(|field| field.focus().map(|()| field.select()));
        }
    });
    let on_key = move |key: ev::KeyboardEvent| {
        let (all, now) = (hits.get_untracked(), place.get_untracked());
        let step = |by: usize| marked.set(all.get((now + by) % all.len().max(1)).cloned());
        match &*key.key() {
            "ArrowDown" => step(1),
            "ArrowUp" => step(all.len().saturating_sub(1)),
            "Enter" if all.is_empty() => is_entered.set(true),
            "Enter" => choose(now),
            "Escape" => leave(),
            _ => return,
        }
        key.prevent_default();
        document().get_element_by_id(&format!("hit-{}", place.get_untracked())).inspect(bring_into_view);
    };
    let has_hits = move || !hits.read().is_empty();
    view! {
        <div class="relative w-full max-sm:order-last sm:w-80 lg:mr-auto lg:w-auto lg:max-w-96 lg:flex-1 print:hidden" role="search">
            <input node_ref=field class="field w-full pr-8" role="combobox" aria-label="Search" aria-controls="hits"
                aria-autocomplete="list" aria-keyshortcuts="/ Control+K" aria-expanded=move || has_hits().to_string()
                aria-activedescendant=move || has_hits().then(|| format!("hit-{}", place.get()))
                placeholder=if host::is_front_page() { "Find a service or host in any cluster" } else { "Find a service, host, role or task" } autocomplete="off" spellcheck="false" prop:value=typed
                on:input=move |event| { typed.set(event_target_value(&event)); marked.set(None); is_entered.set(false) }
                on:focus=move |_| is_focused.set(true) on:blur=move |_| is_focused.set(false) on:keydown=on_key />
            <kbd class="absolute top-1.5 right-2" aria-hidden="true">"/"</kbd>
            <div class="card absolute right-0 z-30 lg:left-0 mt-1.5 w-full p-1.5 shadow-lg sm:w-md" hidden=move || !is_open.get()>
                <ul id="hits" role="listbox" aria-label="Results" class="max-h-[70vh] overflow-y-auto" hidden=move || !has_hits()>
                    <Each items=hits key=|hit| format!("{} {:?} {}", hit.sort, hit.base, hit.to.address()) let:hit>
                        <HitView hit is_marked=move || place.get() == hit.read().place
                            on_choose=move || choose(hit.get_untracked().place) />
                    </Each>
                </ul>
                <p class="px-2.5 py-1.5 text-muted" role="status" hidden=has_hits>
                    {move || if is_searching.get() { "Searching the tasks…" } else if host::is_front_page() { "No service or host matches." } else { NOTHING }}
                </p>
                <p class="px-2.5 py-1.5 text-xs text-muted" hidden=move || unsearched().is_none()>{unsearched}</p>
            </div>
        </div>
    }
}

#[component]
fn HitView(
    hit: Memo<Found>,
    #[prop(into)] is_marked: Signal<bool>,
    #[prop(into)] on_choose: Callback<()>,
) -> impl IntoView {
    view! {
        <li role="option" id=part(hit, |hit| format!("hit-{}", hit.place)) aria-selected=move || is_marked.get().to_string()
            class="flex cursor-pointer items-baseline justify-between gap-4 rounded-lg px-2.5 py-1.5 hover:bg-well aria-selected:bg-accent-soft"
            on:mousedown=move |press| { press.prevent_default(); on_choose.run(()) }>
            <span class="min-w-0">
                <span class="font-medium">{part(hit, |hit| hit.title.clone())}</span>
                <span class="block truncate text-xs text-muted">{part(hit, |hit| hit.matched.clone())}</span>
            </span>
            <span class="text-xs whitespace-nowrap text-muted">{part(hit, |hit| hit.sort)}</span>
        </li>
    }
}

fn found(cluster: &Cluster, hit: Hit) -> Found {
    let to = match hit.target {
        Target::Agent(id) => links::agent(cluster, id),
        Target::Framework(id) => links::framework(cluster, id),
        Target::Role(id) => links::role(cluster, id),
        Target::Agents(filter) => links::filtered(Page::Agents, filter),
        Target::Frameworks(filter) => links::filtered(Page::Frameworks, filter),
        Target::Roles(filter) => links::filtered(Page::Roles, filter),
        Target::Reservations(filter) => links::filtered(Page::Reservations, filter),
    };
    Found { place: 0, base: None, title: hit.title, sort: hit.sort, matched: hit.matched, to }
}

fn found_elsewhere(cluster: &ClusterState, hit: &ClusterHit) -> Found {
    let (sort, matched) = (
        ["Service", "Agent"].into_iter().find(|sort| *sort == hit.sort).unwrap_or("List"),
        Some(format!("in cluster {}", cluster.name)),
    );
    Found {
        place: 0,
        base: Some(cluster.base.clone()),
        title: hit.title.clone(),
        sort,
        matched,
        to: Route::parse(&hit.address),
    }
}

fn found_gone(gone: Gone) -> Found {
    let matched = Some(format!("This {} was last seen at {}.", gone.thing.sort.name(), zone().exact(gone.last_seen)));
    Found { place: 0, base: None, to: links::gone(&gone), title: gone.thing.name, sort: "Gone", matched }
}

fn found_task(hit: TaskHit) -> Found {
    let (sort, to) = match hit.target {
        TaskTarget::Service { name, framework } => ("Service", links::service(&name, Some(&framework))),
        TaskTarget::Labelled(label) => ("List", links::filtered(Page::Services, label)),
        TaskTarget::Name(name) => ("Tasks", Page::Tasks.with(Tasks { name: Some(name), ..Tasks::default() })),
        TaskTarget::Task { id, framework } => ("Task", links::task(&id, &framework)),
        TaskTarget::Executor { id, framework, agent } => (
            "Executor",
            Page::Allocations.with(Allocations { role: None, framework: Some(framework), agent, executor: Some(id) }),
        ),
        TaskTarget::All(words) => ("List", links::filtered(Page::Tasks, words)),
    };
    Found {
        place: 0,
        base: None,
        title: hit.title,
        sort,
        matched: Some(hit.about).filter(|about| !about.is_empty()),
        to,
    }
}
