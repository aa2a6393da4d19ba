use super::wording::{spread, state};
use crate::components::coverage::Needs;
use crate::components::coverage::UnknownParts;
use crate::components::flow::{Present, When};
use crate::components::layout::{Answer, Awaited, Heading};
use crate::components::picture::{Drawing, PictureCard};
use crate::components::prose::Footnote;
use crate::components::table::DataTable;
use crate::components::tasks::framework_link;
use crate::components::teams::TeamSelect;
use crate::data::use_data;
use crate::data::{derive, show, use_answer};
use crate::router::use_params;
use itertools::Itertools;
use leptos::prelude::*;
use logic::page_text;
use logic::page_text::{PageText, link, prose};
use logic::picture::{ServiceColumn, instances};
use logic::table::{Cell, Table};
use model::cluster::Cluster;
use model::cluster::{CPUS, MEM, Part};
use model::findings::Severity;
use model::order::Ordered;
use model::services::Scheduled;
use model::services::TeamName;
use model::services::marathon_hint;
use model::services::{Kind, Service, ServiceFilter, ServiceList};
use model::snapshot::Snapshot;
use model::status::Origin;
use model::words::{agree, count, plural, sentence};
use queries::links;
use queries::routing::params::{Filter, Team};
use queries::tab::server::ListServices;
use std::sync::Arc;

const FROM_MESOS_ALONE: &str = "Mesos does not know how many are wanted, nor a service that has never had a task.";
const MOST_LISTED: usize = 500;
/// They travel in an address.
const MOST_FIRST: usize = 30;

#[component]
pub fn ServicesPage() -> impl IntoView {
    view! { <Needs parts=&[Part::Tasks] unless=Cluster::knows_services otherwise="This source lists no tasks, and so no services"><Listed /></Needs> }
}

#[component]
fn Listed() -> impl IntoView {
    let (words, team) = (use_params::<Filter>(), use_params::<Team>());
    let filter = show(move |snapshot| {
        let first = snapshot.report.findings.iter().flat_map(|finding| finding.services.iter().take(MOST_FIRST));
        let first = first.unique().take(MOST_FIRST).cloned().collect();
        ServiceFilter {
            words: words.get().q,
            team: team.get().team,
            first,
            now: snapshot.now(),
            most: Some(MOST_LISTED),
            ..ServiceFilter::default()
        }
    });
    let listed = use_answer(move || Some(ListServices(filter.get())));
    let awaited = move || view! { <Heading answer=Answer::new("Services", "") /> <Awaited answer=listed what="Loading the tasks…" /> };
    view! { <Present value=move || listed.latest() fallback=awaited let:list><Services list /></Present> }
}

#[component]
fn Services(list: Memo<Arc<ServiceList>>) -> impl IntoView {
    let (words, origin) = (use_params::<Filter>(), use_data().origin);
    let keys = Memo::new(move |_| list.read().team_keys.clone());
    let columns = derive(move |snapshot| {
        let column = |service: &Service| ServiceColumn {
            group: if keys.read().chosen.is_some() {
                keys.read().say(&service.team)
            } else {
                service.framework.name.clone()
            },
            trouble: snapshot
                .findings_about(service)
                .first()
                .map(|finding| (finding.severity, prose(snapshot, finding.message.clone()))),
            service: service.clone(),
        };
        list.read()
            .services
            .iter()
            .filter(|service| service.kind == Kind::Service && service.knows_running)
            .take(30)
            .map(column)
            .collect_vec()
    });
    let note = move || {
        let (list, all) = (list.read(), list.read().counts[0] + list.read().counts[1]);
        page_text![
            (list.services.len() < all).then(|| format!(
                "These are the first {} of {}. The filter searches them all. ",
                count(list.services.len()),
                count(all)
            )),
            (list.without_labels > 0)
                .then(|| format!("The labels of {} are not known here. ", count(list.without_labels))),
            "Restarts are those among the tasks that are still known."
        ]
    };
    view! {
        <Heading answer=show(move |snapshot| answer(snapshot, &list.read(), !words.read().q.is_empty()))>
            <TeamSelect keys />
        </Heading>
        <When holds=move || origin.get() != Origin::Live><UnknownParts parts=&[Part::Marathon] /></When>
        <When holds=columns.show(|_, columns| !columns.is_empty())>
            <PictureCard title="Every instance" drawing=Drawing::of(columns, |_, columns, frame| instances(columns, frame))
                caption=move || PageText::from(format!("Services stand together by {}.", keys.get().chosen.unwrap_or("framework".to_owned()))) />
        </When>
        <DataTable label="Services and jobs" filtered_by_page="Filter: name or team:shop"
            table=derive(move |snapshot| table(snapshot, &list.read()))>
            <Footnote text=note />
        </DataTable>
    }
}

fn answer(snapshot: &Snapshot, list: &ServiceList, is_filtered: bool) -> Answer {
    let ([services, jobs, running], cluster) = (list.counts, &snapshot.cluster);
    let is_troubled = |service: &&Service| {
        snapshot.findings_about(service).first().is_some_and(|finding| finding.severity > Severity::Info)
    };
    let troubled = list.services.iter().filter(is_troubled).ordered_by_key(|service| service.kind).collect_vec();
    let say = |services: usize, jobs: usize| {
        let kinds = [(services, "service"), (jobs, "job")].into_iter().filter(|&(number, _)| number > 0);
        kinds.map(|(number, noun)| plural(number, noun)).join(" and ")
    };
    let (all, troubled_jobs) =
        (say(services, jobs), troubled.iter().filter(|service| service.kind == Kind::Job).count());
    let matching = if is_filtered { agree(services + jobs, " that matches", " that match") } else { "" };
    let checked = match (cluster.knows(Part::Tasks), cluster.coverage.has_marathon && cluster.knows(Part::Marathon)) {
        (true, true) => "Mesos and Marathon show no trouble in",
        (true, false) => "Mesos shows no trouble in",
        (false, _) => "Marathon lists",
    };
    let title = match troubled[..] {
        _ if all.is_empty() && is_filtered => "No service or job matches".into(),
        _ if all.is_empty() => "No service or job is known".into(),
        [] => format!("{checked} {all}{matching}").into(),
        [only] => page_text![name(only), " is in trouble"],
        [worst, ..] => page_text![
            say(troubled.len() - troubled_jobs, troubled_jobs),
            " are in trouble, and ",
            name(worst),
            " is the worst"
        ],
    };
    let knows_running = !all.is_empty() && list.services.iter().all(|service| service.knows_running);
    let running = knows_running.then(|| {
        format!("Of {all}{matching}, {} {} running. ", plural(running, "instance"), agree(running, "is", "are"))
    });
    let unread = (!cluster.coverage.has_marathon).then_some(FROM_MESOS_ALONE);
    Answer::new(title, page_text![running, unread, marathon_hint(cluster).map(|hint| format!(" {hint}"))])
}

fn name(service: &Service) -> PageText {
    link(links::service(&service.name, Some(&service.framework.key)), &service.name)
}

fn table(snapshot: &Snapshot, list: &ServiceList) -> Table {
    let amount = |name| {
        move |snapshot: &Snapshot, service: &Service| {
            Cell::amount(
                name,
                snapshot.cluster.knows(Part::Tasks).then(|| service.amount(snapshot.cluster.resource_name(name))),
            )
        }
    };
    let is_scheduled = list.services.iter().any(|service| service.scheduled.is_some());
    let title = |words: &str| sentence(words).trim_end_matches('.').to_owned();
    let (has_team, domain) =
        (list.team_keys.chosen.is_some(), format!("{}s", list.domain.as_deref().unwrap_or_default()));
    Table::of(snapshot, list.services.clone(), |_, service: &Service| {
        format!("{} {}", service.framework.key, service.name)
    })
    .name("name", "Name", 9, |_, service| Cell::plain(&service.name).showing(name(service)))
    .name("state", "State", 7, |snapshot, service| {
        let (tone, label) = state(service, snapshot.findings_about(service).first().copied());
        Cell::badge(tone, label)
    })
    .name("kind", "Kind", 4, |_, service| Cell::plain(service.kind.name()))
    .not_on_phones()
    .number("running", "Running", 4, |_, service| {
        Cell::count_of(service.running_if_known(), links::service(&service.name, Some(&service.framework.key)))
    })
    .number("wanted", "Wanted", 5, |_, service| Cell::count(service.wanted()))
    .only_if(is_scheduled)
    .number("healthy", "Healthy", 5, |_, service| Cell::count(service.healthy))
    .only_if(list.services.iter().any(|service| service.running > 0 && service.healthy.is_some()))
    .number("restarts", "Restarts in 1 h", 5, |snapshot, service| {
        Cell::count_of(
            snapshot.cluster.knows(Part::Tasks).then_some(service.restarts),
            links::service(&service.name, Some(&service.framework.key)),
        )
    })
    .remark("activity", "In Marathon", 10, |_, service| {
        Cell::plain(service.scheduled.as_ref().and_then(Scheduled::activity).unwrap_or_default())
    })
    .only_if(is_scheduled)
    .remark("spread", &title(&domain), 26, |_, service| Cell::plain(spread(service)))
    .only_if(list.domain.is_some())
    .resource(CPUS, "", amount(CPUS))
    .resource(MEM, "", amount(MEM))
    .name("framework", "Framework", 8, |_, service| Cell::sentence(framework_link(&service.framework)))
    .name("team", "Team", 6, |_, service| match &service.team {
        TeamName::Unknown => Cell::unknown(),
        TeamName::Unlabelled => Cell::muted("none"),
        TeamName::Named(team) => Cell::plain(team),
    })
    .only_if(has_team)
    .when_empty("The master lists no task.")
    .build()
}
