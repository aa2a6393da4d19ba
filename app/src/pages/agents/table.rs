//! The columns of the agent list.

use super::maintenance::{FAILING, is_failing, maintenance, state_badges};
use itertools::Itertools;
use logic::look::{Bar, Tone};
use logic::page_text::{PageSpan, PageText};
use logic::table::{Cell, Table};
use model::cluster::{AgentId, AgentState, NameId, PORTS, Part, Sym};
use model::order::Ordered;
use model::rollups::ledger_of;
use model::search::AgentFilter;
use model::snapshot::Snapshot;
use model::words::{Text, exact, figure};
use queries::links;
use std::sync::Arc;

/// Further resources are columns that can be chosen.
const MOST_RESOURCES: usize = 5;

pub fn agents_table(snapshot: &Snapshot, agents: Arc<Vec<AgentId>>, filter: &str) -> Table {
    let cluster = &snapshot.cluster;
    let filter = AgentFilter::new(snapshot, filter);
    let has_reasons = agents.iter().take(200).any(|&agent| !filter.why(snapshot, agent).is_empty());
    let longest = cluster.agents.indices().take(500).map(|agent| cluster.hostname(agent).len()).max().unwrap_or(0);
    let host_width = (longest * 9 / 16 + 1).clamp(8, 24) as u8;
    let mut table = Table::of(snapshot, agents, |snapshot, &id: &AgentId| snapshot.cluster.mesos_id(id).to_owned())
        .name("host", "Host", host_width, |Snapshot { cluster, .. }, &id| {
            Cell::plain(cluster.hostname(id)).valued(id.index() as f64).linked(links::agent(cluster, id))
        })
        .text("matched", "Matched", 11, move |snapshot, &id| {
            Cell::prose(snapshot, Text::code(filter.why(snapshot, id)))
        })
        .only_if(has_reasons)
        .text("state", "State", if cluster.windows.is_empty() { 11 } else { 15 }, |snapshot, &id| {
            let state = snapshot.cluster.agents[id].state.label().to_owned();
            Cell::plain(
                [state]
                    .into_iter()
                    .chain(is_failing(snapshot, id).then(|| FAILING.to_owned()))
                    .chain(maintenance(snapshot, id))
                    .join(", "),
            )
            .showing(state_badges(snapshot, id))
        })
        .name("zone", "Zone", 5, |snapshot, &id| optional(snapshot, snapshot.cluster.agents[id].zone, "none"))
        .name("region", "Region", 6, |snapshot, &id| optional(snapshot, snapshot.cluster.agents[id].region, "none"))
        .optional();
    for (place, name) in snapshot.resource_names().into_iter().ordered_by_key(|&name| name == PORTS).enumerate() {
        table = table.resource(name, "idle", move |snapshot, &id| idle(snapshot, id, name));
        if place >= MOST_RESOURCES && name != PORTS {
            table = table.optional();
        }
        table = table
            .resource(name, "total", move |Snapshot { cluster, .. }, &id| {
                Cell::amount(name, Some(cluster.amount(cluster.agents[id].total, name)))
            })
            .optional();
    }
    table
        .number("tasks", "Tasks", 4, |Snapshot { cluster, .. }, &id| {
            Cell::count_of(
                cluster.agents[id].tasks.map(|tasks| tasks as usize),
                links::only_tasks(links::agent(cluster, id)),
            )
        })
        .remark("attributes", "Attributes", 22, attributes)
        .text("reserved_for", "Reserved for", 10, |snapshot, &id| match snapshot.cluster.knows(Part::Reservations) {
            true => {
                Cell::prose(snapshot, Text::join(ledger_of(&snapshot.cluster, id).map(|one| one.role).unique(), ", "))
            }
            false => Cell::unknown(),
        })
        .optional()
        .text("capabilities", "Capabilities", 22, |snapshot, &id| {
            snapshot.cluster.capabilities_of(id).map_or_else(Cell::unknown, |mut all| Cell::plain(all.join(", ")))
        })
        .optional()
        .name("version", "Version", 5, |snapshot, &id| {
            optional(snapshot, snapshot.cluster.agents[id].version, "unknown")
        })
        .optional()
        .name("id", "Id", 23, |snapshot, &id| Cell::plain(snapshot.cluster.mesos_id(id)))
        .optional()
        .hosts(|_, &id| vec![id])
        .when_empty(if cluster.agents.is_empty() {
            "No agent is registered."
        } else {
            "None of these agents is here now."
        })
        .build()
}

fn optional(snapshot: &Snapshot, text: Option<Sym>, none: &str) -> Cell {
    text.map_or_else(|| Cell::muted(none), |text| Cell::plain(&snapshot.cluster.texts[text]))
}

fn idle(snapshot: &Snapshot, agent: AgentId, name: NameId) -> Cell {
    let (cluster, fill) = (&snapshot.cluster, snapshot.fill(&[agent], name));
    if fill.total() == 0 {
        return if cluster.agents[agent].state == AgentState::Recovered {
            Cell::unknown()
        } else {
            Cell::muted("none")
        };
    }
    let title = format!("{} of {} idle", exact(name, fill.idle()), exact(name, fill.total()));
    let said = PageSpan::Titled { text: figure(name, fill.idle()), title };
    Cell::amount(name, Some(fill.idle())).showing(said.into()).with_bar(Bar::of_fill(fill))
}

/// One that is not plain text, or that repeats a name, is flagged.
fn attributes(Snapshot { cluster, .. }: &Snapshot, &agent: &AgentId) -> Cell {
    let parts = cluster.noted_attributes(agent).map(|(one, oddity)| {
        let said = format!("{}:{}", &cluster.texts[one.name], &cluster.texts[one.value.text]);
        match oddity {
            Some(oddity) => PageSpan::Toned(Tone::Warn, format!("{said} ({oddity})")),
            None => PageSpan::Toned(Tone::Plain, said),
        }
    });
    Cell::sentence(PageText::join(parts, " "))
}
