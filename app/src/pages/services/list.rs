use super::wording::{spread, state};
use crate::components::controls::{Select, option};
use crate::components::coverage::Needs;
use crate::components::flow::{Present, When};
use crate::components::layout::{Answer, Awaited, Heading};
use crate::components::picture::{Drawing, PictureCard};
use crate::components::prose::Footnote;
use crate::components::table::DataTable;
use crate::components::tasks::framework_link;
use crate::data::{derive, show, use_answer};
use crate::router::{use_params, use_router};
use itertools::Itertools;
use leptos::prelude::*;
use logic::page_text;
use logic::page_text::{PageText, link, prose};
use logic::picture::{ServiceColumn, instances};
use logic::table::{Cell, Table};
use model::cluster::{CPUS, MEM, Part};
use model::findings::Severity;
use model::services::{Kind, Service, ServiceFilter, ServiceList};
use model::snapshot::Snapshot;
use model::words::{agree, count, plural, sentence};
use queries::links;
use queries::routing::Destination;
use queries::routing::params::{Filter, Team};
use queries::tab::server::ListServices;
use std::sync::Arc;

const FROM_MESOS_ALONE: &str = "Mesos does not know how many are wanted, nor a service that has never had a task.";
const MOST_LISTED: usize = 500;
/// They travel in an address.
const MOST_FIRST: usize = 30;
const MOST_LABELS: usize = 30;

#[component]
pub fn ServicesPage() -> impl IntoView {
    view! { <Needs parts=&[Part::Tasks] otherwise="This source lists no tasks, and so no services"><Listed /></Needs> }
}

#[component]
fn Listed() -> impl IntoView {
    let words = use_params::<Filter>();
    let filter = show(move |snapshot| {
        let first = snapshot.report.findings.iter().flat_map(|finding| finding.services.iter().take(MOST_FIRST));
        let first = first.unique().take(MOST_FIRST).cloned().collect();
        ServiceFilter {
            words: words.get().q,
            first,
            now: snapshot.read_at,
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
    let (router, asked) = (use_router(), use_params::<Team>());
    let keys = Memo::new(move |_| {
        let list = list.read();
        let all = list.services.iter().filter_map(|service| service.labels.as_ref()).flat_map(|labels| labels.keys());
        all.cloned().chain(asked.get().team).sorted().dedup().take(MOST_LABELS).collect_vec()
    });
    let team = Memo::new(move |_| {
        asked.get().team.or_else(|| keys.get().into_iter().find(|key| key.eq_ignore_ascii_case("team")))
    });
    let columns = derive(move |snapshot| {
        let column = |service: &Service| ServiceColumn {
            group: team.read().as_ref().map_or_else(
                || service.framework.name.clone(),
                |key| label(service, key).unwrap_or(format!("no {key}")),
            ),
            trouble: snapshot
                .findings_about(service)
                .first()
                .map(|finding| (finding.severity, prose(snapshot, finding.message.clone()))),
            service: service.clone(),
        };
        list.read().services.iter().filter(|service| service.kind == Kind::Service).take(30).map(column).collect_vec()
    });
    let options = move || {
        [option("", "Choose a label for teams")]
            .into_iter()
            .chain(keys.get().iter().map(|key| option(key, format!("Team label: {key}"))))
            .collect_vec()
    };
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
            "Restarts are those that the master still lists."
        ]
    };
    view! {
        <Heading answer=show(move |snapshot| answer(snapshot, &list.read()))>
            <When holds=move || !keys.read().is_empty()>
                <Select label="The label that means a team" options chosen=move || team.get().unwrap_or_default()
                    on_change=move |key| router.go(Destination::here(Team { team: Some(key) })) />
            </When>
        </Heading>
        <When holds=columns.show(|_, columns| !columns.is_empty())>
            <PictureCard title="Every instance" drawing=Drawing::of(columns, |_, columns, frame| instances(columns, frame))
                caption=move || PageText::from(format!("Services stand together by {}.", team.get().unwrap_or("framework".to_owned()))) />
        </When>
        <DataTable label="Services and jobs" filtered_by_page="Filter: name or team:shop"
            table=derive(move |snapshot| table(snapshot, &list.read(), team.get()))>
            <Footnote text=note />
        </DataTable>
    }
}

fn label(service: &Service, key: &str) -> Option<String> {
    service.labels.as_ref()?.get(key).cloned()
}

fn answer(snapshot: &Snapshot, list: &ServiceList) -> Answer {
    let [services, jobs, running] = list.counts;
    let is_troubled = |service: &&Service| {
        snapshot.findings_about(service).first().is_some_and(|finding| finding.severity > Severity::Info)
    };
    let troubled = list.services.iter().filter(is_troubled).collect_vec();
    let all = if jobs > 0 {
        format!("{} and {}", plural(services, "service"), plural(jobs, "job"))
    } else {
        plural(services, "service")
    };
    let title = match troubled[..] {
        [] => format!("Mesos shows no trouble in {all}").into(),
        [only] => page_text![name(only), " is in trouble"],
        [worst, ..] => {
            page_text![
                format!("{} are in trouble, and ", plural(troubled.len(), "service")),
                name(worst),
                " is the worst"
            ]
        }
    };
    let below =
        format!("{} of {all} {} running. {FROM_MESOS_ALONE}", plural(running, "instance"), agree(running, "is", "are"));
    Answer::new(title, below)
}

fn name(service: &Service) -> PageText {
    link(links::service(&service.name, Some(&service.framework.key)), &service.name)
}

fn table(snapshot: &Snapshot, list: &ServiceList, team: Option<String>) -> Table {
    let amount = |name| {
        move |snapshot: &Snapshot, service: &Service| {
            Cell::amount(name, Some(service.amount(snapshot.cluster.resource_name(name))))
        }
    };
    let title = |words: &str| sentence(words).trim_end_matches('.').to_owned();
    let (has_team, domain) = (team.is_some(), format!("{}s", list.domain.as_deref().unwrap_or_default()));
    Table::of(snapshot, list.services.clone(), |_, service: &Service| {
        format!("{} {}", service.framework.key, service.name)
    })
    .name("name", "Name", 14, |_, service| Cell::plain(&service.name).showing(name(service)))
    .name("state", "State", 9, |snapshot, service| {
        let (tone, label) = state(service, snapshot.findings_about(service).first().copied());
        Cell::badge(tone, label)
    })
    .name("kind", "Kind", 4, |_, service| Cell::plain(service.kind.name()))
    .not_on_phones()
    .number("running", "Running", 5, |_, service| {
        Cell::count_of(Some(service.running), links::service(&service.name, Some(&service.framework.key)))
    })
    .number("healthy", "Healthy", 5, |_, service| Cell::count(service.healthy))
    .only_if(list.services.iter().any(|service| service.running > 0 && service.healthy.is_some()))
    .number("restarts", "Restarts in 1 h", 5, |_, service| Cell::count(Some(service.restarts)))
    .remark("spread", &title(&domain), 16, |_, service| Cell::plain(spread(service)))
    .only_if(list.domain.is_some())
    .resource(CPUS, "", amount(CPUS))
    .resource(MEM, "", amount(MEM))
    .name("framework", "Framework", 8, |_, service| Cell::sentence(framework_link(&service.framework)))
    .name("team", "Team", 6, move |_, service| {
        match (&service.labels, team.as_ref().and_then(|key| label(service, key))) {
            (None, _) => Cell::unknown(),
            (_, None) => Cell::muted("none"),
            (_, Some(team)) => Cell::plain(team),
        }
    })
    .only_if(has_team)
    .when_empty("The master lists no task.")
    .build()
}
