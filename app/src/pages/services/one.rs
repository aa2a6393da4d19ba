use super::wording::{spread, state};
use crate::components::coverage::Needs;
use crate::components::findings::{Brief, BriefList};
use crate::components::flow::{Present, When};
use crate::components::layout::{Answer, Awaited, Card, Fact, Facts, Heading};
use crate::components::links::Link;
use crate::components::prose::Footnote;
use crate::components::table::DataTable;
use crate::components::tasks::{agent_cell, framework_link, state_badge, task_table};
use crate::components::usage::Usage;
use crate::data::{derive, show, use_answer};
use crate::router::use_params;
use itertools::Itertools;
use leptos::prelude::*;
use logic::page_text;
use logic::page_text::{PageText, badge, code, link, muted};
use logic::table::{Cell, Table};
use model::cluster::Part;
use model::services::{OneService, Service};
use model::snapshot::Snapshot;
use model::tasks::{KEPT_BY_MESOS, TaskRow, UsagePlace};
use model::words::{count, plural};
use queries::links;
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
    let found =
        use_answer(move || Some(FindService { name: name.clone(), framework: owner.get().framework, now: now.get() }));
    let missing = move || {
        view! {
            <Heading answer=Answer::new(title.get_value(), "")><Link class="button" to=Destination::from(Page::Services)>"All services"</Link></Heading>
            <Awaited answer=found what="Loading the tasks…" />
        }
    };
    view! { <Present value=move || found.latest() fallback=missing let:one><Details one /></Present> }
}

#[component]
fn Details(one: Memo<Arc<OneService>>) -> impl IntoView {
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
    let cut = move || {
        let (shown, all) = (one.read().tasks.len(), one.read().task_count);
        PageText::from(
            (shown < all).then(|| format!("This page lists {} of its {}.", count(shown), plural(all, "task"))),
        )
    };
    view! {
        <Heading answer=show(move |snapshot| answer(snapshot, &one.read().service)) />
        <When holds=move || !briefs.read().is_empty()><Card title="Findings"><BriefList briefs /></Card></When>
        <Card title="About"><Facts facts=show(move |snapshot| about(snapshot, &one.read())) /></Card>
        <DataTable label="Instances" stacks=true table=derive(move |snapshot| instance_table(snapshot, tasks(true)))><Footnote text=cut /></DataTable>
                <Usage place />
        <DataTable label="Ended tasks" prefix="ended-" only_with_rows=true table=derive(move |snapshot| task_table(snapshot, tasks(false)))>
            <Footnote text=PageText::from(KEPT_BY_MESOS) />
        </DataTable>
    }
}

fn answer(snapshot: &Snapshot, service: &Service) -> Answer {
    let (tone, label) = state(service, snapshot.findings_about(service).first().copied());
    let instances = if service.running == 0 { "no instance".to_owned() } else { plural(service.running, "instance") };
    Answer::new(
        format!("{} runs {instances}", service.name),
        page_text![badge(tone, label), " Mesos does not know how many are wanted."],
    )
}

fn about(Snapshot { cluster, .. }: &Snapshot, OneService { service, domain, .. }: &OneService) -> Vec<Fact> {
    let allocated =
        service.allocated.iter().filter_map(|(name, amount)| Some((cluster.resource_named(name)?, *amount)));
    let labels = service
        .labels
        .as_ref()
        .map(|all| PageText::join(all.iter().map(|(key, value)| code(format!("{key}={value}"))), " ").or_muted("none"));
    let last_failure = service.last_failure.as_ref().map(|task| {
        page_text![
            ". The last: ",
            link(links::task(&task.id, &task.framework.key), task.why().unwrap_or(task.state.label()))
        ]
    });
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
        ("Labels", labels.unwrap_or_else(|| muted("unknown"))),
    ]
}

fn instance_table(snapshot: &Snapshot, tasks: Vec<TaskRow>) -> Table {
    let has_addresses =
        tasks.iter().any(|task| task.network.as_ref().is_some_and(|network| !network.addresses.is_empty()));
    Table::of(snapshot, tasks, |_, task: &TaskRow| task.id.clone())
        .text("id", "Task, with its logs", 22, |_, task| {
            Cell::plain(&task.id).linked(links::task(&task.id, &task.framework.key))
        })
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
