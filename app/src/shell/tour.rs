//! The demo's guided tour. Each stop is a link to a real page.

use crate::components::flow::{Present, When, part};
use crate::components::layout::Notice;
use crate::components::links::Link;
use crate::data::use_data;
use crate::router::{use_params, use_router};
use leptos::prelude::*;
use logic::links;
use logic::look::Tone;
use logic::routing::{Destination, Page, Route, params};
use logic::sentence::Sentence;
use logic::source::Source;
use model::cluster::Cluster;
use model::moment::Moment;
use model::status::Origin;
use model::tour::{Scene, tour};

#[derive(Clone, PartialEq)]
struct Stop {
    title: &'static str,
    story: String,
    to: Destination,
}

#[derive(Clone, PartialEq)]
struct Progress {
    number: usize,
    stops: usize,
    stop: Stop,
    back: Option<Destination>,
    next: Option<Destination>,
}

#[component]
pub fn Tour() -> impl IntoView {
    let (data, route, asked) = (use_data(), use_router().route, use_params::<params::Tour>());
    let is_demo = move || data.origin.get() == Origin::Demo;
    let recordings =
        Memo::new(move |_| (data.contents_of(data.main), data.contents_of(Source::Server(Moment::Failover))));
    // The stops are about the first recording, whichever is on screen.
    let stops = Memo::new(move |_| {
        let (Some(first), later) = recordings.get() else { return Vec::new() };
        let stops = tour(&first.snapshot, later.as_ref().map(|later| &*later.snapshot)).into_iter().zip(1..);
        let stops = stops.map(|(stop, number)| {
            let to = scene(&first.snapshot.cluster, stop.scene).with(params::Tour { tour: Some(number) });
            Stop { title: stop.title, story: stop.story, to: Destination::Exactly(to) }
        });
        stops.collect()
    });
    let progress = move || {
        let number = asked.read().tour.filter(|_| is_demo())?;
        let stops = stops.read();
        let at = |number: usize| stops.get(number.checked_sub(1)?);
        let (stop, to) = (at(number)?.clone(), |number| at(number).map(|stop| stop.to.clone()));
        Some(Progress { number, stops: stops.len(), stop, back: to(number - 1), next: to(number + 1) })
    };
    let invites = move || {
        is_demo()
            && data.source.get() == data.main
            && asked.read().tour.is_none()
            && route.read().page == Page::Overview
    };
    view! {
        <When holds=invites><Invitation /></When>
        <Present value=progress let:progress><Panel progress /></Present>
    }
}

#[component]
fn Invitation() -> impl IntoView {
    let start = || Destination::Exactly(Page::Overview.with(params::Tour { tour: Some(1) }));
    view! {
        <div class="print:hidden">
            <Notice tone=Tone::Accent lead="This is a recording of a real Mesos cluster."
                text=Sentence::from("Its clock is the recording's, and nothing here is live.")>
                <Link class="button-primary" to=start()>"Take the five-minute tour"</Link>
            </Notice>
        </div>
    }
}

#[component]
fn Panel(progress: Memo<Progress>) -> impl IntoView {
    let onward =
        part(progress, |progress| progress.next.clone().unwrap_or(Destination::Exactly(Page::Overview.into())));
    let has_next = part(progress, |progress| progress.next.is_some());
    view! {
        <section aria-label="Guided tour" aria-live="polite"
            class="flex flex-wrap items-end gap-x-8 gap-y-3 rounded-xl border border-accent bg-accent-soft p-4.5 print:hidden">
            <div class="min-w-0 flex-1 basis-96">
                <p class="text-xs font-medium text-link">{part(progress, |now| format!("Tour, stop {} of {}", now.number, now.stops))}</p>
                <p class="text-base font-semibold">{part(progress, |now| now.stop.title)}</p>
                <p class="mt-1 max-w-4xl">{part(progress, |now| now.stop.story.clone())}</p>
            </div>
            <div class="flex items-center gap-2">
                <When holds=has_next><Link class="action" to=Destination::here(params::Tour::default())>"End the tour"</Link></When>
                <Present value=part(progress, |now| now.back.clone()) let:to><Link class="button" to>"Back"</Link></Present>
                <Link class="button-primary" to=onward>{move || if has_next.get() { "Next" } else { "Finish" }}</Link>
            </div>
        </section>
    }
}

fn scene(cluster: &Cluster, scene: Scene) -> Route {
    match scene {
        Scene::Overview => Page::Overview.into(),
        Scene::Exclusions(framework, role, edit) => links::exclusions(cluster, framework, role).with(edit),
        Scene::Roles => Page::Roles.into(),
        Scene::Findings(kind) => links::findings_of_kind(kind),
        Scene::Changes => Page::Changes.with(params::AtMoment { at: Moment::Failover }),
    }
}
