//! Executors beside tasks, so that the rows add up to what is allocated.

use crate::components::coverage::UnknownParts;
use crate::components::flow::{Found, When};
use crate::components::layout::{Awaited, Card};
use crate::components::links::{Chip, Chips};
use crate::components::table::DataTable;
use crate::data::{AllTasks, AskAbout, Asked, KeptSnapshot, KeptTasks, Tab, show, use_answer, use_snapshot};
use crate::router::use_params;
use leptos::prelude::*;
use logic::look::Tone;
use logic::table::{Cell, Table};
use model::cluster::{HeldAs, Part, Placement, TaskState, Workload};
use model::pace::{Job, Pace};
use model::rollups::{Holder, work_where};
use model::search::framework_key;
use model::snapshot::Snapshot;
use model::text;
use model::words::Text;
use queries::links;
use queries::routing::params::{self, Allocations};
use queries::routing::{Destination, WorkKind};
use std::sync::Arc;

pub const WORK_LABEL: &str = "Tasks and executors";

/// All that runs at a place. It fetches the tasks if need be.
#[component]
pub fn WorkTable(#[prop(into)] place: Signal<Allocations>) -> impl IntoView {
    let are_known = show(|snapshot| snapshot.cluster.knows(Part::Tasks));
    let unknown = || view! { <Card title=WORK_LABEL><UnknownParts parts=&[Part::Tasks] /></Card> };
    view! { <When holds=are_known fallback=unknown><Listed place /></When> }
}

struct ListWork(Allocations, Option<WorkKind>);

impl AskAbout for ListWork {
    type Answer = Table;

    fn needs_tasks(&self, _: &Snapshot) -> bool {
        true
    }

    fn ask(self: Arc<Self>, read: Arc<KeptSnapshot>, tasks: Option<Arc<KeptTasks>>, tab: Tab) -> Asked<Arc<Table>> {
        Box::pin(async move {
            let tasks = Arc::new(AllTasks).ask(read.clone(), tasks, tab).await?;
            let job = Job::new(async move |pace| {
                let rows = work_at(&read, &tasks, &self.0, self.1, pace).await;
                work_table(&read, tasks, rows)
            });
            Ok(Arc::new(tab.jobs.in_slices("Listing the tasks", job).await))
        })
    }
}

#[component]
fn Listed(place: Signal<Allocations>) -> impl IntoView {
    let narrowed = use_params::<params::Work>();
    let table = use_answer(use_snapshot().query(move |_, _| Some(ListWork(place.get(), narrowed.read().work))));
    let awaited = move || view! { <Card title=WORK_LABEL><Awaited answer=table what="Loading the tasks…" /></Card> };
    let chips = Memo::new(move |_| {
        let chip = |kind, label: &str| {
            let is_chosen = narrowed.read().work == Some(kind);
            Chip::new(label, label, Destination::here(params::Work { work: (!is_chosen).then_some(kind) }), is_chosen)
        };
        vec![chip(WorkKind::Tasks, "Only tasks"), chip(WorkKind::Executors, "Only executors")]
    });
    view! {
        <Found value=table fallback=awaited let:table>
            <DataTable label=WORK_LABEL prefix="work-" table total_lead="Together they hold"
                controls=move || view! { <Chips chips /> } />
        </Found>
    }
}

async fn work_at(
    Snapshot { cluster, .. }: &Snapshot,
    workload: &Workload,
    place: &Allocations,
    kind: Option<WorkKind>,
    pace: &Pace,
) -> Vec<Holder> {
    let Ok(path) = place.path(cluster, Some(workload)) else { return Vec::new() };
    let is_within = |one: &Placement, executor| {
        path.covers(cluster, one.role.role(), one.framework, one.agent)
            && (path.executor.is_none() || path.executor == executor)
    };
    let mut rows = work_where(workload, &is_within, pace).await;
    if let Some(kind) = kind {
        rows.retain(|row| matches!(row, Holder::Task(_)) == (kind == WorkKind::Tasks));
    }
    rows
}

pub fn work_table(snapshot: &Snapshot, workload: Arc<Workload>, rows: Vec<Holder>) -> Table {
    fn of<T: Default>(
        workload: &Arc<Workload>,
        value: fn(&Snapshot, Work) -> T,
    ) -> impl Fn(&Snapshot, &Holder) -> T + use<T> {
        let workload = workload.clone();
        move |snapshot, &row| describe(&workload, row).map(|work| value(snapshot, work)).unwrap_or_default()
    }
    fn words(
        workload: &Arc<Workload>,
        text: for<'a> fn(Work<'a>) -> &'a str,
    ) -> impl Fn(&Holder, &mut dyn FnMut(&str)) + use<> {
        let workload = workload.clone();
        move |&row, take| take(describe(&workload, row).map_or("", text))
    }
    let has_orphans = snapshot.cluster.frameworks.iter().any(|framework| framework.state.orphans_its_work());
    let tasks = &workload.clone();
    Table::of(snapshot, rows, of(tasks, key))
        .name("name", "Name", 10, of(tasks, |_, work| Cell::plain(work.name)))
        .worded(words(tasks, |work| work.name))
        .name("id", "Id", 8, of(tasks, id))
        .worded(words(tasks, |work| work.id))
        .text("kind", "Kind", 14, of(tasks, |_, work| work.kind()))
        .worded(words(tasks, |work| work.sort))
        .name("state", "State", if has_orphans { 10 } else { 6 }, of(tasks, state))
        .same_for(of(tasks, |_, work| {
            (work.placement.framework.index() as i64) << 8 | work.state.map_or(0, |state| 1 + state as i64)
        }))
        .name("framework", "Framework", 9, of(tasks, |snapshot, work| Cell::prose(snapshot, work.placement.framework)))
        .same_for(of(tasks, |_, work| work.placement.framework.index() as i64))
        .text("role", "Role", 11, of(tasks, |snapshot, work| Cell::prose(snapshot, held_as(work.placement.role))))
        .same_for(of(tasks, |_, work| match work.placement.role {
            HeldAs::Stated(role) => 1 + role.index() as i64,
            HeldAs::Inferred(role) => -1 - role.index() as i64,
            HeldAs::Unknown => 0,
        }))
        .name("agent", "Agent", 9, of(tasks, |snapshot, work| Cell::agent(snapshot, work.placement.agent)))
        .same_for(of(tasks, |_, work| work.placement.agent.map_or(-1, |agent| agent.index() as i64)))
        .amounts(&snapshot.resource_names(), move |snapshot, &row, name| {
            Some(workload.amount(&snapshot.cluster, describe(&workload, row)?.placement.load, name))
        })
        .hosts(of(tasks, |_, work| work.placement.agent.into_iter().collect()))
        .totalling(of(tasks, |snapshot, work| work.workload.sum(&snapshot.cluster, work.placement.load)))
        .when_empty("Nothing runs here.")
        .build()
}

/// A task's id is unique in its framework, and an executor's on its agent too.
fn key(Snapshot { cluster, .. }: &Snapshot, work: Work) -> String {
    let agent = work.placement.agent.map_or("", |agent| cluster.mesos_id(agent));
    format!("{} {agent} {} {}", cluster.frameworks[work.placement.framework].id, work.state.is_some(), work.id)
}

fn id(Snapshot { cluster, .. }: &Snapshot, work: Work) -> Cell {
    let cell = Cell::plain(work.id);
    if work.state.is_some() {
        cell.linked(links::task(work.id, framework_key(cluster, work.placement.framework)))
    } else {
        cell
    }
}

fn state(snapshot: &Snapshot, work: Work) -> Cell {
    let state = work.state.map(TaskState::label);
    if !snapshot.cluster.frameworks[work.placement.framework].state.orphans_its_work() {
        return Cell::plain(state.unwrap_or_default());
    }
    Cell::badge(Tone::Bad, state.map_or("orphaned".to_owned(), |state| format!("{state}, orphaned")))
}

pub fn held_as(role: HeldAs) -> Text {
    match role {
        HeldAs::Stated(role) => role.into(),
        HeldAs::Inferred(role) => text![role, " (inferred)"],
        HeldAs::Unknown => "unknown".into(),
    }
}

/// What tasks and executors have in common.
pub struct Work<'a> {
    pub name: &'a str,
    pub id: &'a str,
    pub sort: &'static str,
    pub is_idle: bool,
    /// An executor has none.
    state: Option<TaskState>,
    placement: &'a Placement,
    workload: &'a Workload,
}

impl Work<'_> {
    pub fn kind(&self) -> Cell {
        if self.is_idle { Cell::badge(Tone::Warn, self.sort) } else { Cell::plain(self.sort) }
    }
}

pub fn describe(workload: &Workload, holder: Holder) -> Option<Work<'_>> {
    let texts = &workload.texts;
    Some(match holder {
        Holder::Task(index) => {
            let task = &workload.tasks[index];
            let (name, id, state) = (&texts[task.name], &texts[task.id], Some(task.state));
            Work { name, id, sort: task.sort(workload), is_idle: false, state, placement: &task.placement, workload }
        }
        Holder::Executor(id) | Holder::ExecutorItself(id) => {
            let one = &workload.executors[id];
            let (id, is_idle) = (&texts[one.id], one.tasks == 0);
            Work { name: id, id, sort: one.sort(), is_idle, state: None, placement: &one.placement, workload }
        }
        _ => return None,
    })
}
