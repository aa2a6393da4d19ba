//! The guided tour. Each stop is a link to a real page, on which `style/tour.css` outlines what the stop is about.

use crate::components::flow::{Afresh, Present, When, part};
use crate::components::layout::Notice;
use crate::components::lazy::{Lazy, code};
use crate::components::links::Link;
use crate::data::{use_answer, use_data};
use crate::router::reveal_outlined;
use crate::router::{use_params, use_router};
use crate::zone::zone;
use leptos::prelude::*;
use logic::look::Tone;
use logic::page_text::PageText;
use logic::source::Source;
use model::cluster::Cluster;
use model::moment::Moment;
use model::status::Origin;
use model::tour::{Material, Scene, Subject, itinerary, stop};
use queries::links;
use queries::routing::params::{self, Allocations, AtMoment, Findings, Work, WorkList};
use queries::routing::{Destination, Page, Route, WorkKind};
use queries::tab::server::RecallTimeline;

#[derive(Clone, PartialEq)]
struct Progress {
    number: usize,
    stops: usize,
    here: Place,
    back: Option<Destination>,
    next: Option<Destination>,
}

#[derive(Clone, PartialEq)]
struct Place {
    title: &'static str,
    story: String,
    route: Route,
    spotlight: &'static str,
}

pub fn start_of_tour() -> Destination {
    Destination::Exactly(Page::Overview.with(params::Tour { tour: Some(1) }))
}

#[component]
pub fn Tour() -> impl IntoView {
    let (data, route, asked) = (use_data(), use_router().route, use_params::<params::Tour>());
    let is_on = move || asked.read().tour.is_some() && data.contents_of(toured(data.source.get(), data.main)).is_some();
    let invites = move || {
        data.origin.get() == Origin::Demo
            && data.source.get() == data.main
            && asked.read().tour.is_none()
            && route.read().page == Page::Overview
    };
    let source = Memo::new(move |_| toured(data.source.get(), data.main));
    let underway = || code!(load_tour: Source => |source| view! { <Underway source /> }.into_any());
    view! {
        <When holds=invites><Invitation /></When>
        <When holds=is_on>
            <Afresh on=move || format!("{:?}", source.get())><Lazy code=underway() argument=source.get_untracked() /></Afresh>
        </When>
    }
}

/// The stops are about the latest data, also while one of them shows another time.
fn toured(shown: Source, main: Source) -> Source {
    if shown == Source::Dropped { shown } else { main }
}

#[component]
fn Underway(source: Source) -> impl IntoView {
    let (data, asked) = (use_data(), use_params::<params::Tour>());
    let recalled = use_answer(|| Some(RecallTimeline::default()));
    let material = Memo::new(move |_| {
        let status = data.status_of(source)?;
        if recalled.is_awaited() && status.has_history && data.status.read().has_history {
            return None;
        }
        let timeline = recalled.get();
        let later = data.contents_of(Source::Server(Moment::Failover)).filter(|_| status.origin == Origin::Demo);
        (later.is_some() || !status.other_moments.contains(&Moment::Failover)).then_some((
            data.contents_of(source)?,
            timeline,
            later,
        ))
    });
    let progress = Memo::new(move |last: Option<&Option<(Vec<Subject>, Option<Progress>)>>| {
        let (contents, timeline, later) = material.get()?;
        let after_failover = later.as_ref().map(|later| &**later.snapshot);
        let material =
            Material { snapshot: &contents.snapshot, timeline: timeline.as_deref(), after_failover, zone: zone() };
        // The stops are chosen once, so that they keep their numbers while the cluster moves.
        let subjects = last.cloned().flatten().map_or_else(|| itinerary(material), |(subjects, _)| subjects);
        let progress = asked.read().tour.and_then(|number| Progress::at(number, material, &subjects));
        Some((subjects, progress))
    });
    view! { <Present value=move || progress.get()?.1 let:progress><Guide progress /></Present> }
}

impl Progress {
    fn at(number: usize, material: Material, subjects: &[Subject]) -> Option<Self> {
        let place = |number: usize| {
            let mut place = match stop(material, subjects.get(number.checked_sub(1)?)?) {
                Some(stop) => {
                    let (route, spotlight) = staged(&material.snapshot.cluster, stop.scene);
                    Place { title: stop.title, story: stop.story, route, spotlight }
                }
                None => Place {
                    title: "This has cleared",
                    story: "What this stop was about has gone since the tour began.".to_owned(),
                    route: Page::Findings.into(),
                    spotlight: "",
                },
            };
            place.route = place.route.with(params::Tour { tour: Some(number) });
            Some(place)
        };
        let to = |number| place(number).map(|place| Destination::Exactly(place.route));
        Some(Self { number, stops: subjects.len(), here: place(number)?, back: to(number - 1), next: to(number + 1) })
    }
}

#[component]
fn Invitation() -> impl IntoView {
    view! {
        <div class="print:hidden">
            <Notice tone=Tone::Accent lead="This is a recording of a real Mesos cluster."
                text=PageText::from("Its clock is the recording's, and nothing here is live.")>
                <Link class="button-primary" to=start_of_tour()>"Take the five-minute tour"</Link>
            </Notice>
        </div>
    }
}

/// A stop's text is shown only over its own page.
#[component]
fn Guide(progress: Memo<Progress>) -> impl IntoView {
    let route = use_router().route;
    let is_there = move || {
        let (shown, meant) = (route.get(), progress.get().here.route);
        let is_same_finding = shown.params::<Findings>().finding == meant.params::<Findings>().finding;
        shown.is_same_view(&meant) && is_same_finding
    };
    let away = move || {
        view! {
            <div class="print:hidden">
                <Notice tone=Tone::Accent text=part(progress, |now| format!("The tour is paused at stop {}.", now.number).into())>
                    <Link class="action" to=Destination::here(params::Tour::default())>"End the tour"</Link>
                    <Link class="button" to=part(progress, |now| Destination::Exactly(now.here.route.clone()))>"Back to the tour"</Link>
                </Notice>
            </div>
        }
    };
    view! { <When holds=is_there fallback=away><Panel progress /></When> }
}

#[component]
fn Panel(progress: Memo<Progress>) -> impl IntoView {
    let onward =
        part(progress, |progress| progress.next.clone().unwrap_or(Destination::Exactly(Page::Overview.into())));
    let has_next = part(progress, |progress| progress.next.is_some());
    let number = Memo::new(move |_| progress.read().number);
    Effect::new(move || number.with(|_| reveal_outlined()));
    view! {
        <section aria-label="Guided tour" aria-live="polite" data-spotlight=part(progress, |now| now.here.spotlight)
            class="fixed inset-x-2 bottom-2 z-30 flex flex-wrap items-end justify-end gap-x-8 gap-y-2 rounded-xl border border-accent bg-accent-soft p-3.5 shadow-lg lg:right-7 lg:bottom-4 lg:left-59 lg:p-4.5 print:hidden">
            <div class="min-w-0 flex-1 basis-96">
                <p class="text-xs font-medium text-link">{part(progress, |now| format!("Tour, stop {} of {}", now.number, now.stops))}</p>
                <p class="text-base font-semibold">{part(progress, |now| now.here.title)}</p>
                <p class="mt-1 max-h-[22vh] max-w-4xl overflow-y-auto max-sm:text-xs" tabindex="0">{part(progress, |now| now.here.story.clone())}</p>
            </div>
            <div class="flex items-center gap-2">
                <When holds=has_next><Link class="action" to=Destination::here(params::Tour::default())>"End the tour"</Link></When>
                <Present value=part(progress, |now| now.back.clone()) let:to><Link class="button" to>"Back"</Link></Present>
                <Link class="button-primary" to=onward>{move || if has_next.get() { "Next" } else { "Finish" }}</Link>
            </div>
        </section>
    }
}

/// The page of a scene, and the name of what is outlined there.
fn staged(cluster: &Cluster, scene: Scene) -> (Route, &'static str) {
    match scene {
        Scene::Overview => (Page::Overview.into(), "capacity"),
        Scene::Roles => (Page::Roles.into(), "roles"),
        Scene::Reservations => (Page::Reservations.into(), "reservations"),
        Scene::Grid => (Page::Exclusions.into(), "grid"),
        Scene::Allocations => (Page::Allocations.into(), "holders"),
        Scene::Constraints(framework, role) => (links::exclusions(cluster, framework, role), "reasons"),
        Scene::WhatIf(framework, role, edit) => (links::exclusions(cluster, framework, role).with(edit), "editor"),
        Scene::Executors(role) => {
            let place = Allocations { role: Some(cluster.roles[role].name.clone()), ..Allocations::default() };
            let list = Page::Allocations.with(place).with(WorkList { list: Some(WorkKind::Executors) });
            (list.with(Work { work: Some(WorkKind::Executors) }), "work")
        }
        Scene::Finding(key) => (links::finding(key), "finding"),
        Scene::Timeline => (Page::Timeline.into(), "lifetimes"),
        Scene::Changes => (Page::Changes.with(AtMoment { at: Moment::Failover }), "changes"),
        Scene::Report => (Page::Report.into(), "actions"),
    }
}
