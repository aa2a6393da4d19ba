use super::deploys::{Deploys, scheduled_facts};
use super::logs::Logs;
use super::placement::Placement;
use super::wording::{spread, state};
use crate::components::copy::CopyButton;
use crate::components::coverage::Needs;
use crate::components::findings::{Brief, BriefList};
use crate::components::flow::ever;
use crate::components::flow::{Present, When};
use crate::components::layout::Columns;
use crate::components::layout::Notice;
use crate::components::layout::{Answer, Awaited, Card, Fact, Facts, Heading};
use crate::components::links::Link;
use crate::components::links::{Chip, Tabs};
use crate::components::picture::{Drawing, PictureCard};
use crate::components::prose::Footnote;
use crate::components::table::DataTable;
use crate::components::tasks::say_labels;
use crate::components::tasks::{agent_cell, framework_link, state_badge, task_table};
use crate::components::usage::Usage;
use crate::data::{derive, show, use_answer};
use crate::data::{use_data, use_snapshot};
use crate::router::use_params;
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::Tone;
use logic::page_text;
use logic::page_text::{PageText, badge, code, link, muted};
use logic::page_text::{prose, recalled};
use logic::picture::course;
use logic::table::{Cell, Table};
use model::cluster::Cluster;
use model::cluster::Part;
use model::explain::AppEdit;
use model::findings::Severity;
use model::moment::TypedTime;
use model::services::{Kind, ServiceExplanation, ServiceQuestion};
use model::services::{OneService, Service};
use model::snapshot::Snapshot;
use model::status::Origin;
use model::tasks::{KEPT_BY_MESOS, TaskRow, UsagePlace};
use model::words::{count, plural};
use queries::links;
use queries::routing::params::Range;
use queries::routing::params::{AtStage, TriedEdit};
use queries::routing::params::{Findings, Owner};
use queries::routing::{Destination, Page};
use queries::tab::server::ExplainService;
use queries::tab::server::FindService;
use std::sync::Arc;

const MOST_AGENTS: usize = 200;

#[component]
pub fn ServicePage(name: String) -> impl IntoView {
    let name = StoredValue::new(name);
    view! { <Needs parts=&[Part::Tasks] unless=Cluster::knows_services otherwise="This source lists no tasks, and so no services"><Lookup name=name.get_value() /></Needs> }
}

#[component]
fn Lookup(name: String) -> impl IntoView {
    let (owner, now, title) = (use_params::<Owner>(), show(|snapshot| snapshot.now()), StoredValue::new(name.clone()));
    let asked =
        Memo::new(move |_| FindService { name: name.clone(), framework: owner.get().framework, now: now.get() });
    let found = use_answer(move || Some(asked.get()));
    let missing = move || {
        view! {
            <Heading answer=Answer::new(title.get_value(), "")><Link class="button" to=Destination::from(Page::Services)>"All services"</Link></Heading>
            <Awaited answer=found what="Loading the tasks…" />
        }
    };
    view! { <Present value=move || found.latest() fallback=missing let:one><Details one asked /></Present> }
}

#[component]
fn Details(one: Memo<Arc<OneService>>, asked: Memo<FindService>) -> impl IntoView {
    let briefs = show(move |snapshot| {
        snapshot
            .findings_about(&one.read().service)
            .into_iter()
            .map(|finding| Brief::of(snapshot, &[finding], &Findings::default()))
            .collect_vec()
    });
    let tasks = move |are_live: bool| {
        one.read().tasks.iter().filter(|task| task.state.is_live() == are_live).cloned().collect_vec()
    };
    let place = Memo::new(move |_| {
        let Service { name, framework, .. } = &one.read().service;
        UsagePlace { framework: Some(framework.key.clone()), service: Some(name.clone()), ..UsagePlace::default() }
    });
    let origin = use_data().origin;
    let (at, tried) = (use_params::<AtStage>(), use_params::<TriedEdit>());
    let can_be_explained = show(move |Snapshot { cluster, .. }| {
        let service = &one.read().service;
        let has_size = service.wanted().is_some() || (service.running > 0 && service.kind == Kind::Service);
        has_size && cluster.knows(Part::Agents) && cluster.knows(Part::Tasks)
    });
    let explained = use_answer(move || {
        let FindService { name, framework, now } = asked.get();
        let edit = tried.get().edit.filter(|edit| AppEdit::parse(edit).is_ok());
        let question = ServiceQuestion {
            name,
            framework,
            now,
            edit,
            stage: at.get().stage,
            agent: None,
            most_agents: Some(MOST_AGENTS),
        };
        can_be_explained.get().then_some(ExplainService(question))
    });
    // Once it has come first it stays there, so that the page holds still when the instances start.
    let comes_first = ever(move || {
        one.read().service.wanted() > Some(one.read().service.running)
            || explained.latest().is_some_and(|all| all.missing > Some(0))
    });
    let placement = move || {
        view! {
            <Notice tone=Tone::Warn text=move || explained.refusal() />
            <Present value=move || explained.latest().filter(|_| can_be_explained.get()) let:explained><Placement explained /></Present>
        }
    };
    let endpoints = move || {
        tasks(true)
            .iter()
            .flat_map(endpoints)
            .map(|endpoint| endpoint.replace(char::is_control, "?") + "\n")
            .collect::<String>()
    };
    let copy = move || view! { <When holds=move || !endpoints().is_empty()><CopyButton label="Copy every host:port" text=endpoints /></When> };
    let cut = move || {
        let (shown, all) = (one.read().tasks.len(), one.read().task_count);
        PageText::from(
            (shown < all).then(|| format!("This page lists {} of its {}.", count(shown), plural(all, "task"))),
        )
    };
    view! {
        <Heading answer=show(move |snapshot| answer(snapshot, &one.read().service, explained.latest().as_deref())) />
        <When holds=comes_first>{placement()}</When>
        <When holds=move || !briefs.read().is_empty()><Card title="Findings"><BriefList briefs /></Card></When>
        <Columns>
            <When holds=move || one.read().course.is_some()><OverTime one /></When>
            <Card title="About"><Facts facts=show(move |snapshot| about(snapshot, &one.read())) /></Card>
        </Columns>
        <When holds=show(|snapshot| snapshot.cluster.knows(Part::Tasks))>
            <DataTable label="Instances" stacks=true controls=copy table=derive(move |snapshot| instance_table(snapshot, tasks(true)))><Footnote text=cut /></DataTable>
        </When>
                <When holds=move || !comes_first.get()>{placement()}</When>
        <Deploys one />
        <Usage place />
        <When holds=move || origin.get() == Origin::Live><Logs service=asked /></When>
        <DataTable label="Ended tasks" prefix="ended-" only_with_rows=true table=derive(move |snapshot| task_table(snapshot, tasks(false)))>
            <Footnote text=PageText::from(KEPT_BY_MESOS) />
        </DataTable>
    }
}

#[component]
fn OverTime(one: Memo<Arc<OneService>>) -> impl IntoView {
    const HOUR_MS: i64 = 3_600_000;
    const SPANS: [(&str, i64); 4] =
        [("1 h", HOUR_MS), ("6 h", 6 * HOUR_MS), ("24 h", 24 * HOUR_MS), ("7 d", 168 * HOUR_MS)];
    let range = use_params::<Range>();
    let span = move || if let Some(TypedTime::Ago { ms }) = range.get().from { ms } else { HOUR_MS };
    let tabs = move || {
        let to = |ms| Destination::here(Range { from: Some(TypedTime::Ago { ms }), to: None });
        SPANS.map(|(label, ms)| Chip::new(label, label, to(ms), ms == span())).to_vec()
    };
    let drawing = Drawing::of(use_snapshot(), move |_, _, frame| {
        let one = one.read();
        one.course.as_ref().map(|known| course(&one, known, span(), frame)).unwrap_or_default()
    });
    view! {
        <PictureCard title="Instances over time" drawing controls=move || view! { <Tabs label="How far back" tabs /> }>
            <Footnote text=PageText::from("It goes back only as far as the tasks that are still known.") />
        </PictureCard>
    }
}

fn endpoints(task: &TaskRow) -> Vec<String> {
    let Some((network, agent)) = task.network.as_ref().zip(task.agent.as_ref()) else { return Vec::new() };
    network.ports.iter().map(|port| format!("{}:{port}", agent.name)).collect()
}

fn answer(snapshot: &Snapshot, service: &Service, explained: Option<&ServiceExplanation>) -> Answer {
    let worst = snapshot.findings_about(service).first().copied();
    let (tone, label) = state(service, worst);
    // An edit has no count of the instances that start now.
    let telling = explained.filter(|all| all.missing > Some(0) || (all.missing.is_some() && all.starts.is_none()));
    let title = match (
        telling,
        worst.filter(|finding| finding.severity > Severity::Info),
        service.running_if_known(),
        service.wanted(),
    ) {
        (Some(explained), ..) => recalled(&explained.title),
        (_, Some(finding), ..) if finding.services.len() == 1 => prose(snapshot, finding.message.clone()),
        (.., None, _) => service.name.clone().into(),
        (.., Some(running), Some(wanted)) => {
            format!("{} runs {} of {}", service.name, count(running), plural(wanted, "instance")).into()
        }
        (.., Some(0), None) => format!("{} runs no instance", service.name).into(),
        (.., Some(running), None) => format!("{} runs {}", service.name, plural(running, "instance")).into(),
    };
    let below = match (explained.filter(|_| service.wanted().is_some()), &service.scheduled) {
        (Some(explained), _) => recalled(&explained.detail),
        (None, Some(_)) => PageText::default(),
        (None, None) => "Mesos does not know how many are wanted.".into(),
    };
    Answer::new(title, page_text![badge(tone, label), " ", below])
}

fn about(snapshot: &Snapshot, one: &OneService) -> Vec<Fact> {
    let (cluster, OneService { service, domain, .. }) = (&snapshot.cluster, one);
    let allocated =
        service.allocated.iter().filter_map(|(name, amount)| Some((cluster.resource_named(name)?, *amount)));
    let labels = service.labels.as_ref().map(|all| all.iter().map(|(key, value)| code(format!("{key}={value}"))));
    let last_failure = service
        .last_failure
        .as_ref()
        .map(|task| page_text![". The last: ", link(links::run(task), task.why().unwrap_or(task.state.label()))]);
    let spread = domain
        .as_ref()
        .filter(|_| !service.spread.is_empty())
        .map(|domain| format!(". By {domain}: {}", spread(service)));
    let healthy = service
        .healthy
        .map_or_else(|| muted("unknown"), |healthy| format!("{} of {}", count(healthy), count(service.running)).into());
    let (is_running, knows_tasks) = (service.running > 0, cluster.knows(Part::Tasks));
    let by_mesos = [
        (is_running, ("Healthy", healthy)),
        (knows_tasks, ("Restarts", page_text![format!("{} in the last hour", count(service.restarts)), last_failure])),
        (is_running && knows_tasks, ("Runs on", page_text![plural(service.agents.len(), "host"), spread])),
        (!service.allocated.is_empty(), ("Allocated", cluster.say_each(allocated).into())),
        (true, ("Labels", say_labels(snapshot, labels))),
    ];
    let run_by = ("Run by", page_text![framework_link(&service.framework), format!(", as a {}", service.kind.name())]);
    let by_scheduler = service.scheduled.iter().flat_map(|scheduled| scheduled_facts(snapshot, one, scheduled));
    [run_by]
        .into_iter()
        .chain(by_scheduler)
        .chain(by_mesos.into_iter().filter_map(|(applies, fact)| applies.then_some(fact)))
        .collect()
}

fn instance_table(snapshot: &Snapshot, tasks: Vec<TaskRow>) -> Table {
    let has_addresses =
        tasks.iter().any(|task| task.network.as_ref().is_some_and(|network| !network.addresses.is_empty()));
    Table::of(snapshot, tasks, |_, task: &TaskRow| task.id.clone())
        .text("id", "Task, with its logs", 22, |_, task| Cell::plain(&task.id).linked(links::run(task)))
        .name("state", "State", 7, |_, task| {
            let (tone, label) = state_badge(task);
            Cell::badge(tone, label)
        })
        .name("agent", "Agent", 8, |snapshot, task| agent_cell(snapshot, task.agent.as_ref()))
        .text("ports", "Host and port", 16, |_, task| match task.network.as_ref().zip(task.agent.as_ref()) {
            Some((network, _)) if network.ports.is_empty() => Cell::muted("no port"),
            Some((network, agent)) => {
                Cell::plain(format!("{}:{}", agent.name, network.ports.iter().take(8).join(", ")))
            }
            None => Cell::unknown(),
        })
        .name("address", "Address", 8, |_, task| {
            task.network.as_ref().map_or_else(Cell::unknown, |network| Cell::plain(network.addresses.join(", ")))
        })
        .only_if(has_addresses)
        .name("started", "Started", 7, |snapshot, task| Cell::time(snapshot, task.started, "unknown"))
        .when_empty("None is running.")
        .build()
}
