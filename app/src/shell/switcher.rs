//! The cluster's name in the sidebar, and the way to the others.

use crate::components::flow::{Present, part};
use crate::data::use_data;
use crate::host;
use crate::router::use_router;
use leptos::prelude::*;
use queries::routing::params::{AtMoment, Tour};
use queries::routing::{Page, Route};

/// The cluster's name, and its version of Mesos.
pub fn cluster_names() -> Signal<Option<(String, String)>> {
    let data = use_data();
    Signal::derive(move || {
        let master = data.contents.get().map(|contents| contents.snapshot.cluster.master.clone());
        let given = host::cluster_name().filter(|_| data.source.get() != logic::source::Source::Dropped);
        let name =
            given.or_else(|| Some(master.as_ref()?.cluster_name.clone().unwrap_or("Unnamed cluster".to_owned())))?;
        Some((
            name,
            master
                .and_then(|master| master.version)
                .map_or("Mesos version unknown".to_owned(), |version| format!("Mesos {version}")),
        ))
    })
}

#[component]
pub fn Switcher() -> impl IntoView {
    let lines = |names: Memo<(String, String)>| {
        view! {
            <strong class="truncate font-semibold">{part(names, |(name, _)| name.clone())}</strong>
            <span class="truncate text-xs text-muted">{part(names, |(_, version)| version.clone())}</span>
        }
    };
    view! {
        <Present value=cluster_names() let:names>
            {match host::clusters().is_empty() {
                true => view! { <p class="grid grid-cols-1 rounded-lg border border-line px-2.5 py-1.5" title=part(names, |(name, _)| name.clone())>{lines(names)}</p> }.into_any(),
                false => view! {
                    <details class="group rounded-lg border border-line">
                        <summary class="relative grid cursor-pointer grid-cols-1 rounded-lg py-1.5 pr-7 pl-2.5 hover:bg-well" title="Switch to another cluster">
                            {lines(names)}
                            <svg class="icon absolute top-4 right-2 group-open:rotate-180" viewBox="0 0 16 16" aria-hidden="true"><path d="m4 6 4 4 4-4" /></svg>
                        </summary>
                        <Clusters />
                    </details>
                }.into_any(),
            }}
        </Present>
    }
}

#[component]
fn Clusters() -> impl IntoView {
    let (route, all, root) = (use_router().route, host::clusters(), host::setting("root").unwrap_or_default());
    let front = all
        .iter()
        .all(|(_, base)| *base != root)
        .then(|| view! { <a class="nav-entry" rel="external" href=format!("{root}/")>"All clusters"</a> });
    let entry = |(name, base): (String, String)| {
        let current = (host::base().as_ref() == Some(&base)).then_some("true");
        view! {
            <a class="nav-entry" rel="external" aria-current=current href=move || format!("{base}{}", elsewhere(route.get()).address())>
                <span class="truncate">{name}</span>
            </a>
        }
    };
    view! { <nav aria-label="Clusters" class="border-t border-line p-1">{all.into_iter().map(entry).collect_view()} {front}</nav> }
}

/// An agent, a task or a moment is of one cluster alone. A service or a role is likely to be in both.
fn elsewhere(route: Route) -> Route {
    match route.page {
        Page::Agent(_) => Page::Agents.into(),
        Page::Task(_) => Page::Tasks.into(),
        _ => route.with(AtMoment::default()).with(Tour::default()),
    }
}
