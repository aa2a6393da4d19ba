use crate::components::flow::When;
use crate::components::prose::Footnote;
use crate::components::table::DataTable;
use crate::data::{derive, show};
use itertools::Itertools;
use leptos::prelude::*;
use logic::page_text::PageText;
use logic::table::{Cell, Table};
use model::cluster::{PORTS, Quantities};
use model::rollups::CauseTotal;
use model::snapshot::Snapshot;
use model::words::{Text, percent, plural};
use queries::links::filtered;
use queries::routing::Page;

const LABEL: &str = "Stranded capacity";
const MOST_NAMED: usize = 2;

#[component]
pub fn Stranded() -> impl IntoView {
    view! {
        <When holds=show(|snapshot| without_stranded(snapshot).is_none())>
            <DataTable label=LABEL prefix="stranded-" table=derive(table)>
                <Footnote text=show(|snapshot| PageText::from(sum(snapshot))) />
            </DataTable>
        </When>
    }
}

/// Stands in for the card where it would be empty.
pub fn without_stranded(snapshot: &Snapshot) -> Option<String> {
    let said = match &snapshot.report.stranded {
        None => {
            "What is stranded is unknown, because frameworks that this source does not show might use what is idle."
        }
        Some(stranded) if stranded.iter().next().is_none() => {
            "Nothing is stranded. Every idle resource could be offered to some framework."
        }
        Some(_) => return None,
    };
    Some(said.to_owned())
}

fn total(snapshot: &Snapshot) -> Quantities {
    snapshot.report.stranded.as_ref().map(|stranded| stranded.total().only(|name| name != PORTS)).unwrap_or_default()
}

fn sum(snapshot: &Snapshot) -> Option<String> {
    let (cluster, total) = (&snapshot.cluster, total(snapshot));
    let (name, lost) = total.iter().next()?;
    let idle = snapshot.report.capacity.firm.get(&name)?.idle();
    let share = format!("{} of the {} that is idle", percent(lost, idle), cluster.say(name, idle));
    Some(format!(
        "The total is {}, which includes {share}. No connected framework could be offered it.",
        cluster.say_all(&total)
    ))
}

fn table(snapshot: &Snapshot) -> Table {
    let rows = snapshot.report.stranded.as_ref().map(|stranded| stranded.by_cause()).unwrap_or_default();
    Table::of(snapshot, rows, |_, row: &CauseTotal| row.cause.name().to_owned())
        .text("cause", "Cause", 14, |_, row| Cell::plain(row.cause.label()))
        .text("agents", "Agents", 7, agents)
        .amounts(&total(snapshot).iter().map(|(name, _)| name).collect_vec(), |_, row, name| {
            Some(row.amounts.get(name))
        })
        .build()
}

fn agents(snapshot: &Snapshot, row: &CauseTotal) -> Cell {
    let cell = if row.agents > MOST_NAMED {
        Cell::plain(plural(row.agents, "agent"))
            .linked(filtered(Page::Agents, format!("stranded:{}", row.cause.name())))
    } else {
        let parts = snapshot.report.stranded.iter().flat_map(|stranded| stranded.iter());
        Cell::prose(snapshot, Text::join(parts.filter(|part| part.cause == row.cause).map(|part| part.agent), ", "))
    };
    cell.valued(row.agents as f64).filed_as(row.agents.to_string())
}
