use super::logs::Logs;
use super::wording::{spread, state};
use crate::components::copy::CopyButton;
use crate::components::coverage::Needs;
use crate::components::findings::{Brief, BriefList};
use crate::components::flow::{Present, When};
use crate::components::layout::Columns;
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
use logic::page_text;
use logic::page_text::{PageText, badge, code, link, muted};
use logic::picture::course;
use logic::table::{Cell, Table};
use model::cluster::Part;
use model::moment::TypedTime;
use model::services::{OneService, Service};
use model::snapshot::Snapshot;
use model::status::Origin;
use model::tasks::{KEPT_BY_MESOS, TaskRow, UsagePlace};
use model::words::{count, plural};
use queries::links;
use queries::routing::params::Range;
use queries::routing::params::{Findings, Owner};
use queries::routing::{Destination, Page};
use queries::tab::server::FindService;
use std::sync::Arc;

#[component]
pub fn ServicePage(name: String) -> impl IntoView {
    let name = StoredValue::new(name);
    view! { <Needs parts=&[Part::Tasks] otherwise="This source lists no tasks, and so no services"><Lookup name=name.get_value() /></Needs> }
}

#[component]
fn Lookup(name: String) -> impl IntoView {
    let (owner, now, title) =
        (use_params::<Owner>(), show(|snapshot| snapshot.read_at), StoredValue::new(name.clone()));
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
        <Heading answer=show(move |snapshot| answer(snapshot, &one.read().service)) />
        <When holds=move || !briefs.read().is_empty()><Card title="Findings"><BriefList briefs /></Card></When>
        <Columns>
            <When holds=move || one.read().course.is_some()><OverTime one /></When>
            <Card title="About"><Facts facts=show(move |snapshot| about(snapshot, &one.read())) /></Card>
        </Columns>
        <DataTable label="Instances" stacks=true controls=copy table=derive(move |snapshot| instance_table(snapshot, tasks(true)))><Footnote text=cut /></DataTable>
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

fn answer(snapshot: &Snapshot, service: &Service) -> Answer {
    let (tone, label) = state(service, snapshot.findings_about(service).first().copied());
    let instances = if service.running == 0 { "no instance".to_owned() } else { plural(service.running, "instance") };
    Answer::new(
        format!("{} runs {instances}", service.name),
        page_text![badge(tone, label), " Mesos does not know how many are wanted."],
    )
}

fn about(snapshot: &Snapshot, OneService { service, domain, .. }: &OneService) -> Vec<Fact> {
    let cluster = &snapshot.cluster;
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
    vec![
        ("Run by", page_text![framework_link(&service.framework), format!(", as a {}", service.kind.name())]),
        (
            "Healthy",
            service.healthy.map_or_else(
                || muted("not reported by every instance"),
                |healthy| format!("{} of {}", count(healthy), count(service.running)).into(),
            ),
        ),
        ("Restarts", page_text![format!("{} in the last hour", count(service.restarts)), last_failure]),
        ("Runs on", page_text![plural(service.agents.len(), "host"), spread]),
        ("Allocated", cluster.say_each(allocated).into()),
        ("Labels", say_labels(snapshot, labels)),
    ]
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
