//! The map of the fleet: a tile for each agent while they are few, then a bar or a tile for each group.

use crate::components::bars::{ALLOCATED, IDLE, OFFERED, STRANDED, USABLE, bar_rows, fill_bar, fill_legend};
use crate::components::controls::{choice, resource_choice};
use crate::components::layout::{boxed, card, footnote};
use crate::components::prose::{link, maybe, words};
use crate::routing::{Page, Route};
use crate::ui::{Ui, filtered};
use itertools::Itertools;
use leptos::prelude::*;
use model::cluster::{AgentId, NameId, Selector};
use model::order::Ordered;
use model::rollups::{Fill, fleet};
use model::words::{count, percent, plural};

const MOST_TILES: usize = 96;
const MOST_BARS: usize = 16;
const TILES: &str = "grid grid-cols-[repeat(auto-fill,minmax(4.75rem,1fr))] gap-1.5";

struct Group {
    title: String,
    agents: Vec<AgentId>,
    list: Route,
}

pub fn map(ui: &Ui) -> AnyView {
    let (name, by) = (ui.chosen_resource(), Selector::parse(ui.route.get("by").unwrap_or("@ZONE")));
    let group = |(value, agents): (Option<String>, Vec<AgentId>)| {
        let noun = by.noun();
        let filter = value.as_ref().map_or(format!("no:{noun}"), |value| format!("{noun}:{value}"));
        Group { title: value.unwrap_or(format!("no {noun}")), agents, list: filtered(Page::Agents, filter) }
    };
    let groups = ui.loaded.remember("fleet", &by.to_string(), || fleet(ui, &by).into_iter().map(group).collect_vec());
    let picture = match (ui.agents.len(), groups.len()) {
        (..=MOST_TILES, ..=MOST_BARS) => {
            boxed("grid gap-3", groups.iter().map(|group| agent_tiles(ui, group, name)).collect())
        }
        (_, ..=MOST_BARS) => bar_rows(groups.iter().map(|group| group_bar(ui, group, name)).collect()),
        _ => group_tiles(ui, &groups, name),
    };

    let attributes =
        ui.loaded.remember("attributes", "", || ui.attribute_names().into_iter().map(Selector::parse).collect_vec());
    let options = [Selector::Zone, Selector::Region]
        .iter()
        .chain(&*attributes)
        .map(|one| (one.to_string(), format!("by {}", one.noun())))
        .collect();
    let controls = vec![resource_choice(ui), choice(ui, "Group by", "by", options, &by.to_string())];
    card("Fleet", controls, vec![fill_legend(ui), picture])
}

fn fill(ui: &Ui, agents: &[AgentId], name: NameId) -> Fill {
    Fill::of(ui, ui.report.stranded.as_ref(), agents, name)
}

fn agent_tiles(ui: &Ui, group: &Group, name: NameId) -> AnyView {
    let tiles =
        group.agents.iter().map(|&agent| tile(ui, ui.short_hostname(agent), ui.to_agent(agent), &[agent], name));
    view! {
        <div class="grid gap-1">
            <a class="w-fit py-0.5 text-xs text-muted hover:underline" href=ui.href(group.list.clone())>{group.title.clone()}</a>
            {boxed(TILES, tiles.collect())}
        </div>
    }
    .into_any()
}

fn group_bar(ui: &Ui, group: &Group, name: NameId) -> [AnyView; 3] {
    let fill = fill(ui, &group.agents, name);
    let figures =
        format!("{} allocated, {}", percent(fill.allocated, fill.total()), plural(group.agents.len(), "agent"));
    [link(ui, group.list.clone(), &group.title), fill_bar("my-1 h-7 rounded-md bg-well", fill), words(figures)]
}

fn group_tiles(ui: &Ui, groups: &[Group], name: NameId) -> AnyView {
    let mut largest = (0..groups.len()).ordered_by_key(|&index| std::cmp::Reverse(groups[index].agents.len()));
    let shown = largest.by_ref().take(MOST_TILES - 1).ordered().map(|index| &groups[index]);
    let mut tiles = shown.map(|group| tile(ui, &group.title, group.list.clone(), &group.agents, name)).collect_vec();
    let (others, rest) = (largest.len(), largest.flat_map(|index| groups[index].agents.iter().copied()).collect_vec());
    tiles.extend((others > 0).then(|| tile(ui, "The rest", Page::Agents.route(), &rest, name)));
    let note =
        format!("The last tile sums the {} smallest groups, with {}.", count(others), plural(rest.len(), "agent"));
    boxed("grid gap-2", vec![boxed(TILES, tiles), maybe((others > 0).then(|| footnote(words(note))))])
}

fn tile(ui: &Ui, title: &str, to: Route, agents: &[AgentId], name: NameId) -> AnyView {
    let fill = fill(ui, agents, name);
    let usable = if ui.report.stranded.is_some() { USABLE } else { IDLE };
    let parts =
        [(fill.allocated, ALLOCATED), (fill.offered, OFFERED), (fill.usable, usable), (fill.stranded, STRANDED)];
    let parts = parts.into_iter().filter(|part| part.0 > 0);
    let said =
        match parts.map(|(amount, paint)| format!("{} {}", ui.say(name, amount), paint.1.to_lowercase())).join(", ") {
            none if none.is_empty() => format!("{title}: no {}", ui.noun_of(name)),
            parts => format!("{title}: {parts}"),
        };
    view! {
        <a class="overflow-hidden rounded-lg bg-accent-soft ring-link hover:ring-2" href=ui.href(to) title=said.clone() aria-label=said.clone()>
            <span class="block truncate px-1.5 py-1 text-xs font-medium">{title.to_owned()}</span>
            {fill_bar("h-6 bg-well", fill)}
        </a>
    }
    .into_any()
}
