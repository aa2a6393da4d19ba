//! What Marathon says of one service, and the deploys that the history has seen.

use crate::components::flow::When;
use crate::components::history::{EventList, event_rows, timeline_of};
use crate::components::layout::{Card, Fact};
use crate::data::{show, use_answer, use_data};
use leptos::prelude::*;
use logic::page_text;
use logic::page_text::{PageText, code, link, muted, prose};
use model::search::find_framework;
use model::services::{OneService, Rollout, Scheduled, Service};
use model::snapshot::Snapshot;
use model::words::{Span, Thing, count, duration, plural};
use queries::links;
use queries::routing::params::Range;
use std::sync::Arc;

const MOST_EVENTS: usize = 10;

#[component]
pub fn Deploys(one: Memo<Arc<OneService>>) -> impl IntoView {
    let data = use_data();
    let owner = show(move |Snapshot { cluster, .. }| {
        let service = &one.read().service;
        let id = find_framework(cluster, &service.framework.key).ok().filter(|_| service.scheduled.is_some())?;
        Some(Thing::framework(cluster, id))
    });
    let timeline = use_answer(move || timeline_of(Range::last_day(data.past_time()), Some(owner.get()?)));
    let rows = Memo::new(move |_| {
        let (timeline, name) = (timeline.latest(), one.read().service.name.clone());
        let own = timeline.iter().flat_map(|timeline| &timeline.events).filter(|event| event.service() == Some(&name));
        event_rows(data, own.take(MOST_EVENTS))
    });
    view! { <When holds=move || !rows.read().is_empty()><Card title="Deploys in the last day"><EventList rows /></Card></When> }
}

pub fn scheduled_facts(snapshot: &Snapshot, one: &OneService, scheduled: &Scheduled) -> Vec<Fact> {
    let ago = |time: Option<_>| time.map(|time| page_text![", ", prose(snapshot, Span::Time(time))]);
    let waiting =
        scheduled.waiting.filter(|&number| number > 0).map(|number| format!(", and {} waiting", count(number)));
    let failure = scheduled.last_failure.as_ref().map(|failure| {
        let task = one.tasks.iter().find(|task| task.id == failure.task && task.state.is_terminal());
        let what = failure.message.clone().unwrap_or_else(|| failure.state.label());
        page_text![task.map_or_else(|| what.clone().into(), |task| link(links::run(task), &what)), ago(failure.time)]
    });
    let facts = [
        (
            "Wanted",
            Some(
                scheduled
                    .wanted
                    .map_or_else(|| muted("unknown"), |wanted| page_text![plural(wanted, "instance"), waiting]),
            ),
        ),
        ("Version", scheduled.version.as_ref().map(code)),
        ("Deployment", scheduled.deployment.as_ref().map(|rollout| deployment(snapshot, &one.service, rollout))),
        ("Backoff", scheduled.backoff_ms.map(|left| format!("{} more", duration(left)).into())),
        ("Last failure", failure),
    ];
    facts.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

fn deployment(snapshot: &Snapshot, service: &Service, rollout: &Rollout) -> PageText {
    let what = rollout
        .action
        .map_or("It waits for other apps".to_owned(), |action| format!("Its {} is under way", action.noun()));
    let began = rollout.since.map(|time| page_text![", and began ", prose(snapshot, Span::Time(time))]);
    let ready = rollout
        .replaced
        .zip(service.wanted())
        .map(|(ready, wanted)| format!(" Ready: {} of {}.", count(ready), count(wanted)));
    let failed = rollout.failed.filter(|&failed| failed > 0).map(|failed| format!(" Failed: {}.", count(failed)));
    page_text![format!("{what} at step {} of {}", rollout.step, rollout.steps), began, ".", ready, failed]
}
