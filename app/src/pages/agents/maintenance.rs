//! Scheduled maintenance, which is a plan and stops no offer.

use itertools::Itertools;
use logic::look::Tone;
use logic::page_text::{PageText, badge};
use logic::table::{Cell, Table};
use model::cluster::AgentId;
use model::search::window_term;
use model::snapshot::Snapshot;
use model::words::{Text, when};
use queries::links;
use queries::routing::Page;
use queries::routing::params::Outage;

/// A drain is a state. Maintenance is only a plan, and stands beside it.
pub const FAILING: &str = "Fails tasks";

pub fn is_failing(snapshot: &Snapshot, agent: AgentId) -> bool {
    snapshot.report.failing_agents.binary_search(&agent).is_ok()
}

pub fn state_badges(snapshot: &Snapshot, agent: AgentId) -> PageText {
    let state = snapshot.cluster.agents[agent].state;
    let planned = maintenance(snapshot, agent).map(|said| badge(Tone::Info, said));
    let failing = is_failing(snapshot, agent).then(|| badge(Tone::Bad, FAILING));
    PageText::join([badge(state, state.label())].into_iter().chain(failing).chain(planned), " ")
}

pub fn maintenance(Snapshot { cluster, read_at: now, .. }: &Snapshot, agent: AgentId) -> Option<String> {
    let window = cluster.windows.get(cluster.agents[agent].window? as usize)?;
    Some(match window.start {
        Some(start) if now.is_some_and(|now| start <= now) => format!("Maintenance due {}", when(start, *now)),
        Some(start) => format!("Maintenance {}", when(start, *now)),
        None => "Maintenance planned".to_owned(),
    })
}

/// A machine that is down has no agent, so only this table shows it.
pub fn maintenance_table(snapshot: &Snapshot) -> Table {
    let names = |machines: &[String]| Text::list(machines.iter().map(String::as_str));
    let term = |snapshot: &Snapshot, &place: &usize| window_term(&snapshot.cluster, place);
    Table::of(snapshot, (0..snapshot.cluster.windows.len()).collect_vec(), term)
        .name("when", "When", 12, |snapshot, &place| Cell::prose(snapshot, snapshot.cluster.windows[place].say()))
        .text("machines", "Machines", 24, move |snapshot, place| {
            let agents = links::filtered(Page::Agents, term(snapshot, place));
            Cell::prose(snapshot, names(&snapshot.cluster.windows[*place].machines)).linked(agents)
        })
        .text("down_now", "Down now", 20, move |snapshot, &place| match &snapshot.cluster.windows[place].down[..] {
            [] => Cell::muted("none"),
            down => Cell::prose(snapshot, names(down)),
        })
        .picture("cost", "Cost", 8, move |snapshot, place| {
            Cell::plain("What if they go")
                .linked(Page::Plan.with(Outage { hosts: term(snapshot, place), matching: None }))
        })
        .build()
}
