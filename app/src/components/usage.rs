//! What is really used, against what is allocated.

use super::bars::{BarRow, BarRows};
use super::flow::{When, part};
use super::layout::{Card, Loading};
use super::prose::{Empty, Footnote};
use super::table::DataTable;
use super::tasks::{agent_cell, agent_link, framework_link};
use crate::data::{derive, show, use_answer, use_data};
use leptos::prelude::*;
use logic::look::{Bar, Paint, Tone};
use logic::page_text;
use logic::page_text::{PageText, badge, code, link};
use logic::table::{Cell, Table};
use model::cluster::{CPUS, MEM, Milli, NameId};
use model::snapshot::Snapshot;
use model::status::Origin;
use model::tasks::{MOST_SAMPLED, UsagePlace, UsageReport, UsageRow};
use model::words::{Scale, count, percent, plural};
use queries::links;
use queries::tab::server::MeasureUsage;

const MOST_SILENT_NAMED: usize = 3;

/// Stands in for what only agents can tell, and says how to have them asked.
#[component]
pub fn IfAgentsAreAsked(title: &'static str, children: ChildrenFn) -> impl IntoView {
    let status = use_data().status;
    let why_not = move || match status.read().origin {
        Origin::Live => page_text![
            "This comes from the agents, which are not asked. To allow that, start the server with ",
            code("--agent-networks"),
            " and the networks that they are in."
        ],
        _ => "This comes from the agents of a live cluster, so a saved source cannot show it.".into(),
    };
    let fallback = move || view! { <Card title><Empty text=why_not /></Card> };
    view! { <When holds=part(status, |status| status.reaches_agents) fallback>{children()}</When> }
}

/// A saved source has no use, and its pages do without the card.
#[component]
pub fn Usage(#[prop(into)] place: Signal<UsagePlace>) -> impl IntoView {
    let origin = use_data().origin;
    view! {
        <When holds=move || origin.get() == Origin::Live>
            <IfAgentsAreAsked title="Really used"><Measured place with_table=true /></IfAgentsAreAsked>
        </When>
    }
}

#[component]
pub fn Measured(#[prop(into)] place: Signal<UsagePlace>, with_table: bool) -> impl IntoView {
    let usage = use_answer(move || Some(MeasureUsage(place.get())));
    let report = Memo::new(move |_| usage.get().unwrap_or_default());
    let note = show(move |snapshot| usage.get().map_or_else(|| usage.refusal(), |report| coverage(snapshot, &report)));
    view! {
        <Card title="Really used">
            <When holds=move || usage.is_awaited()><Loading what="Asking the agents…" /></When>
            <BarRows rows=show(move |snapshot| bars(snapshot, &report.read())) />
            <Footnote text=note />
        </Card>
        <When holds=move || with_table && place.read().task.is_none()>
            <DataTable label="Near their memory limit, or with the most unused" prefix="usage-" only_with_rows=true
                table=derive(move |snapshot| table(snapshot, report.read().rows.clone())) />
        </When>
    }
}

fn bars(snapshot: &Snapshot, report: &UsageReport) -> Vec<BarRow> {
    let bar = |(name, used, allocated): (NameId, Milli, Milli)| {
        let (title, scale) = (snapshot.cluster.title_of(name), Scale::of(name, allocated.max(used)));
        let figures =
            format!("{} of {} allocated, {}", scale.number(used), scale.figure(allocated), percent(used, allocated));
        let is_near_limit = name == MEM && report.rows.iter().any(|row| row.is_near_memory_limit);
        let throttled = report
            .rows
            .iter()
            .filter(|row| name == CPUS && row.is_throttled())
            .filter_map(|row| row.throttled_percent)
            .max();
        let throttled =
            throttled.map(|share| page_text![" ", badge(Tone::Warn, format!("throttled up to {share}% of the time"))]);
        BarRow {
            key: title.to_owned(),
            name: title.into(),
            bar: Bar::new([(Paint::Used, used)], allocated.max(used)),
            figures: page_text![
                figures,
                is_near_limit.then(|| page_text![" ", badge(Tone::Warn, "near a limit")]),
                throttled
            ],
        }
    };
    let both = [(CPUS, report.cpus_used, report.cpus_allocated), (MEM, report.memory_used, report.memory_allocated)];
    both.into_iter().filter(|_| report.executors_measured > 0).map(bar).collect()
}

fn coverage(snapshot: &Snapshot, report: &UsageReport) -> PageText {
    if report.agents == 0 {
        return "The master lists no executor here, so there is nothing to measure.".into();
    }
    let mut said = page_text![format!(
        "This covers {} of {}, and {} of the {} there. An executor is measured together with its tasks.",
        count(report.agents_covered),
        plural(report.agents, "agent"),
        count(report.executors_measured),
        plural(report.executors, "executor")
    )];
    said.push(
        (report.agents > MOST_SAMPLED)
            .then(|| format!(" Only the {MOST_SAMPLED} agents with the most CPU allocated are asked.")),
    );
    said.push((report.unmeasured_pods > 0).then(|| {
        format!(
            " The use of {} is unknown, because only agents with cgroups isolation measure the tasks of a pod.",
            plural(report.unmeasured_pods, "pod")
        )
    }));
    for (agent, why) in report.silent_agents.iter().take(MOST_SILENT_NAMED) {
        said.push(page_text![" On ", agent_link(snapshot, agent), format!(", {why}.")]);
    }
    said
}

fn table(snapshot: &Snapshot, rows: Vec<UsageRow>) -> Table {
    let has_limits = rows.iter().any(|row| row.throttled_percent.is_some());
    Table::of(snapshot, rows, |_, row: &UsageRow| format!("{} {} {}", row.agent.key, row.framework.key, row.id))
        .name("name", "Task or executor", 12, |_, row| {
            let name = if row.is_command {
                link(links::task(&row.id, &row.framework.key), &row.name)
            } else {
                row.name.clone().into()
            };
            let warning = row.is_near_memory_limit.then(|| page_text![" ", badge(Tone::Warn, "near its memory limit")]);
            let throttled = row.is_throttled().then(|| page_text![" ", badge(Tone::Warn, "throttled")]);
            Cell::sentence(page_text![name, warning, throttled])
        })
        .name("framework", "Framework", 9, |_, row| Cell::sentence(framework_link(&row.framework)))
        .name("agent", "Agent", 9, |snapshot, row| agent_cell(snapshot, Some(&row.agent)))
        .resource(CPUS, "used", |_, row| Cell::amount(CPUS, row.cpus_used))
        .resource(CPUS, "allocated", |_, row| Cell::amount(CPUS, Some(row.cpus_allocated)))
        .number("throttled", "CPU throttled", 6, |_, row| {
            row.throttled_percent
                .map_or_else(Cell::unknown, |share| Cell::plain(format!("{share}%")).valued(share.into()))
        })
        .only_if(has_limits)
        .resource(MEM, "used", |_, row| Cell::amount(MEM, row.memory_used))
        .resource(MEM, "allocated", |_, row| Cell::amount(MEM, Some(row.memory_allocated)))
        .build()
}
