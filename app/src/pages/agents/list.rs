use super::maintenance::{maintenance, maintenance_table};
use super::state_badges;
use crate::components::bars::{fill_bar, fill_legend};
use crate::components::layout::{footnote, heading, stack, unanswerable};
use crate::components::prose::{link, link_as, maybe, separated, words};
use crate::components::table::{Cell, Table};
use crate::routing::Page;
use crate::ui::{Ui, filtered};
use itertools::Itertools;
use leptos::prelude::*;
use model::cluster::*;
use model::order::Ordered;
use model::rollups::{Fill, ledger_of};
use model::search::{AgentFilter, state_term};
use model::words::{Text, count, exact, figure, plural};
use std::sync::Arc;

/// Further resources are columns that can be chosen.
const MOST_RESOURCES: usize = 5;
const FILTERS: &str = "Filter by words, or by rack:r1, zone:, region:, state:, role:, volume:, has:gpus, version:, \
                       capability: and no:rack. All terms must match.";

pub fn page(ui: &Ui) -> AnyView {
    if let Some(page) = unanswerable(ui, "This source lists no agents", &[Part::Agents]) {
        return page;
    }
    let typed = ui.route.text("q");
    let agents = ui.loaded.remember("agents", typed, || ui.filtered_agents().iter().collect_vec());
    let (all, is_filtered) = (plural(ui.agents.len(), "agent"), !typed.trim().is_empty());
    let title = if is_filtered { format!("{} of {all} match", count(agents.len())) } else { all };
    let outage =
        is_filtered.then(|| link_as(ui, "button", Page::Outage.route().with("matching", typed), "What if these go"));
    stack(vec![heading(words(title), states(ui), vec![maybe(outage)]), table(ui, agents), maintenance_table(ui)])
}

fn states(ui: &Ui) -> AnyView {
    let counts = ui.loaded.remember("agent states", "", || {
        let states = ui.agents.iter().map(|agent| agent.state).counts().into_iter().ordered();
        let states = states
            .map(|(state, agents)| (state_term(state), format!("{} {}", count(agents), state.label().to_lowercase())));
        let planned = ui.agents.iter().filter(|agent| agent.window.is_some()).count();
        states
            .chain(
                (planned > 0)
                    .then(|| ("state:maintenance".to_owned(), format!("{} with maintenance planned", count(planned)))),
            )
            .collect_vec()
    });
    let links = counts.iter().map(|(term, said)| link(ui, filtered(Page::Agents, term), said));
    let unreachable = ui.master.unreachable_agents.filter(|&agents| agents > 0);
    separated(
        links.chain(
            unreachable.map(|agents| words(format!("{agents} more unreachable, which the master does not list"))),
        ),
        " · ",
    )
}

fn table(ui: &Ui, agents: Arc<Vec<AgentId>>) -> AnyView {
    let optional =
        |ui: &Ui, text: Option<Sym>, none| text.map_or_else(|| Cell::muted(none), |text| Cell::plain(&ui.texts[text]));
    let filter = AgentFilter::new(ui, ui.route.text("q"));
    let has_reasons = agents.iter().take(200).any(|&agent| !filter.why(ui, agent).is_empty());
    let longest = ui.agents.indices().take(500).map(|agent| ui.hostname(agent).len()).max().unwrap_or(0);
    let host_width = (longest * 9 / 16 + 1).clamp(8, 24) as u8;
    let mut table = Table::new(ui, "Agents", "", agents)
        .name("Host", host_width, |ui, &id| {
            Cell::plain(ui.hostname(id)).valued(id.index() as f64).linked(ui.to_agent(id))
        })
        .text("Matched", 11, move |ui, &id| Cell::prose(ui, Text::code(filter.why(ui, id))))
        .only_if(has_reasons)
        .text("State", if ui.windows.is_empty() { 11 } else { 15 }, |ui, &id| {
            let said = [ui.agents[id].state.label().to_owned()].into_iter().chain(maintenance(ui, id)).join(", ");
            Cell::plain(said).drawn(move |ui| state_badges(ui, id))
        })
        .name("Zone", 5, move |ui, &id| optional(ui, ui.agents[id].zone, "none"))
        .name("Region", 6, move |ui, &id| optional(ui, ui.agents[id].region, "none"))
        .optional();
    for (place, name) in ui.resource_names().into_iter().ordered_by_key(|&name| name == PORTS).enumerate() {
        let (title, width) = (
            ui.title_of(name),
            if name == MEM || name == DISK { 6 } else { 4 + ui.title_of(name).len().min(20) as u8 / 3 },
        );
        table = table.number(&format!("{title} idle"), width, move |ui, &id| idle(ui, id, name)).in_units_of(name);
        table = if place < MOST_RESOURCES || name == PORTS { table } else { table.optional() };
        let total = move |ui: &Ui, &id: &AgentId| Cell::amount(name, Some(ui.amount(ui.agents[id].total, name)));
        table = table.number(&format!("{title} total"), 7, total).in_units_of(name).optional();
    }
    table
        .number("Tasks", 4, |ui, &id| Cell::count_of(ui.agents[id].tasks.map(|tasks| tasks as usize), ui.to_agent(id)))
        .text("Attributes", 22, attributes)
        .text("Reserved for", 10, |ui, &id| match ui.knows(Part::Reservations) {
            true => Cell::prose(ui, Text::join(ledger_of(ui, id).map(|entry| entry.role).unique(), ", ")),
            false => Cell::unknown(),
        })
        .optional()
        .text("Capabilities", 22, |ui, &id| {
            ui.capabilities_of(id).map_or_else(Cell::unknown, |mut all| Cell::plain(all.join(", ")))
        })
        .optional()
        .name("Version", 5, move |ui, &id| optional(ui, ui.agents[id].version, "unknown"))
        .optional()
        .name("Id", 23, |ui, &id| Cell::plain(ui.mesos_id(id)))
        .optional()
        .hosts(|&id| vec![id])
        .filtered_by_page("Filter: host, id or rack:r1")
        .when_empty("No agent is registered.")
        .card_with(Vec::new(), vec![fill_legend(ui), footnote(words(FILTERS))])
}

fn idle(ui: &Ui, agent: AgentId, name: NameId) -> Cell {
    let fill = Fill::of(ui, ui.report.stranded.as_ref(), &[agent], name);
    if fill.total() == 0 {
        return if ui.agents[agent].state == AgentState::Recovered { Cell::unknown() } else { Cell::muted("none") };
    }
    Cell::amount(name, Some(fill.idle())).drawn(move |_| {
        view! {
            <span class="grid gap-0.5" title=format!("{} of {} idle", exact(name, fill.idle()), exact(name, fill.total()))>
                {figure(name, fill.idle())} {fill_bar("h-1 rounded-full", fill)}
            </span>
        }
        .into_any()
    })
}

/// One that is not plain text, or that repeats a name, is flagged.
fn attributes(ui: &Ui, &agent: &AgentId) -> Cell {
    let parts = ui.noted_attributes(agent).map(|(one, oddity)| {
        let said = format!("{}:{}", &ui.texts[one.name], &ui.texts[one.value.text]);
        (oddity.map_or(said.clone(), |oddity| format!("{said} ({oddity})")), oddity.is_some())
    });
    let parts = parts.collect_vec();
    Cell::plain(parts.iter().map(|part| &part.0).join(" ")).drawn(|_| {
        let part = |(said, is_odd): (String, bool)| {
            let class = if is_odd { "font-medium whitespace-nowrap text-warn" } else { "whitespace-nowrap text-muted" };
            view! { <span class=class>{said}</span> }.into_any()
        };
        view! { <span class="text-xs [word-spacing:0.2em]">{separated(parts.into_iter().map(part), " ")}</span> }
            .into_any()
    })
}
