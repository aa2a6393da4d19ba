//! Executors beside tasks, so that the rows add up to what is allocated.

use crate::components::badges::badge;
use crate::components::layout::{Tone, card, footnote, loading, unknown_parts};
use crate::components::prose::words;
use crate::components::table::{Cell, Table};
use crate::ui::Ui;
use leptos::prelude::*;
use model::cluster::{ExecutorId, HeldAs, Part, Placement, Quantities, Workload};
use model::rollups::{Holder, work_where};
use model::text;
use model::words::Text;
use std::sync::Arc;

const LABEL: &str = "Tasks and executors";

type Wanted = Box<dyn Fn(&Ui, &Placement, Option<ExecutorId>) -> bool>;

/// Loads the tasks if need be. `subject` names what `wanted` picks.
pub fn work_card(ui: &Ui, subject: &str, wanted: Wanted) -> AnyView {
    if !ui.knows(Part::Tasks) {
        return card(LABEL, Vec::new(), vec![unknown_parts(ui, &[Part::Tasks])]);
    }
    let waiting = || card(LABEL, Vec::new(), vec![loading("Loading the tasks…")]);
    let Some(workload) = ui.workload() else { return waiting() };
    let all = workload.clone();
    let listed = ui.gradually("work", subject, "Listing the tasks", async move |ui, pace| {
        let rows = work_where(&all, &|one, executor| wanted(ui, one, executor), &pace.stage(0.0..0.7)).await;
        let (mut total, adding) = (Quantities::default(), pace.stage(0.7..1.0));
        for (done, work) in rows.iter().filter_map(|&row| describe(&all, row)).enumerate() {
            total += &all.sum(ui, work.placement.load);
            adding.light_step(done, rows.len()).await;
        }
        (Arc::new(rows), total)
    });
    let Some((rows, total)) = listed.as_deref() else { return waiting() };
    let sum = (!rows.is_empty()).then(|| footnote(words(format!("Together they hold {}.", ui.say_all(total)))));
    work_table(ui, workload, rows.clone()).card_with(Vec::new(), sum.into_iter().collect())
}

pub fn work_table(ui: &Ui, workload: Arc<Workload>, rows: Arc<Vec<Holder>>) -> Table<Holder> {
    let of = |cell: fn(&Ui, Work) -> Cell| {
        let workload = workload.clone();
        move |ui: &Ui, &row: &Holder| describe(&workload, row).map_or_else(Cell::unknown, |work| cell(ui, work))
    };
    let has_orphans = ui.frameworks.iter().any(|framework| framework.state.orphans_its_work());
    let (for_amounts, for_hosts) = (workload.clone(), workload.clone());
    Table::new(ui, LABEL, "work-", rows)
        .name("Name", 10, of(|_, work| Cell::plain(work.name)))
        .name("Id", 9, of(|_, work| Cell::plain(work.id)))
        .text(
            "Kind",
            15,
            of(|_, work| if work.is_idle { Cell::badge(Tone::Warn, work.sort) } else { Cell::plain(work.sort) }),
        )
        .name("State", if has_orphans { 10 } else { 5 }, of(state))
        .name("Framework", 9, of(|ui, work| Cell::prose(ui, work.placement.framework)))
        .text("Role", 11, of(|ui, work| Cell::prose(ui, held_as(work.placement.role))))
        .name("Agent", 9, of(|ui, work| Cell::agent(ui, work.placement.agent)))
        .amounts(&ui.resource_names(), move |ui, &row, name| {
            Some(for_amounts.amount(ui, describe(&for_amounts, row)?.placement.load, name))
        })
        .hosts(move |&row| describe(&for_hosts, row).and_then(|work| work.placement.agent).into_iter().collect())
        .when_empty("Nothing runs here.")
}

fn state(ui: &Ui, work: Work) -> Cell {
    let state = work.state.to_lowercase().replace('_', " ");
    if !ui.frameworks[work.placement.framework].state.orphans_its_work() {
        return Cell::plain(state);
    }
    let label = if state.is_empty() { "orphaned".to_owned() } else { format!("{state}, orphaned") };
    Cell::plain(&label).drawn(|_| badge(Tone::Bad, label))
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
    state: &'a str,
    placement: &'a Placement,
}

pub fn describe(workload: &Workload, holder: Holder) -> Option<Work<'_>> {
    let texts = &workload.texts;
    Some(match holder {
        Holder::Task(index) => {
            let task = &workload.tasks[index];
            let (name, id, state) = (&texts[task.name], &texts[task.id], &texts[task.state]);
            Work { name, id, sort: task.sort(workload), is_idle: false, state, placement: &task.placement }
        }
        Holder::Executor(id) | Holder::ExecutorItself(id) => {
            let one = &workload.executors[id];
            let id = &texts[one.id];
            Work { name: id, id, sort: one.sort(), is_idle: one.tasks == 0, state: "", placement: &one.placement }
        }
        _ => return None,
    })
}
