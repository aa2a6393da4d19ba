//! The map of the fleet: a tile for each agent while they are few, then a bar or a tile for each group.

use crate::components::bars::{BarRow, BarRows, BarView, FillLegend};
use crate::components::controls::{GroupSelect, ResourceSelect, pictured_resource};
use crate::components::flow::{Each, Present, part};
use crate::components::host_labels::labels_note;
use crate::components::layout::Card;
use crate::components::links::Link;
use crate::components::prose::Footnote;
use crate::data::{derive, show};
use crate::router::{use_params, use_router};
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::Bar;
use logic::page_text::{PageText, link};
use model::cluster::{AgentId, NameId, Selector};
use model::order::Ordered;
use model::rollups::{FleetGroup, fleet, usual_grouping};
use model::search::GroupTerms;
use model::snapshot::Snapshot;
use model::words::{count, percent, plural};
use queries::links;
use queries::routing::params::{self, Pictured};
use queries::routing::{Destination, Page, Route};
use std::cmp::Reverse;

const MOST_TILES: usize = 96;
const MOST_BARS: usize = 16;

struct Group {
    title: String,
    agents: Vec<AgentId>,
    list: Route,
}

/// Either sections of tiles, or bars.
#[derive(Clone, Default, PartialEq)]
struct Picture {
    sections: Vec<Section>,
    bars: Vec<BarRow>,
    note: PageText,
}

#[derive(Clone, PartialEq)]
struct Section {
    heading: Option<(String, Route)>,
    tiles: Vec<Tile>,
}

#[derive(Clone, PartialEq)]
struct Tile {
    title: String,
    to: Route,
    in_words: String,
    bar: Bar,
}

#[component]
pub fn Fleet() -> impl IntoView {
    let (router, asked, pictured) = (use_router(), use_params::<params::Fleet>(), use_params::<Pictured>());
    let by = show(move |snapshot| {
        asked.read().by.as_deref().map_or_else(|| usual_grouping(&snapshot.cluster), Selector::parse)
    });
    let picture = derive(move |snapshot| groups(snapshot, by.get()))
        .show(move |snapshot, groups| picture(snapshot, groups, pictured_resource(snapshot, &pictured.read())));
    let controls = move || {
        let choose = move |by| router.go(Destination::here(params::Fleet { by: Some(by) }));
        view! {
            <ResourceSelect />
            <GroupSelect by on_change=choose />
        }
    };
    view! {
        <Card title="Fleet" aside=controls>
            <FillLegend />
            <Each items=part(picture, |picture| picture.sections.clone()) key=Section::key let:section><SectionView section /></Each>
            <BarRows rows=part(picture, |picture| picture.bars.clone()) shape="my-1 h-7 rounded-md bg-well" />
            <Footnote text=part(picture, |picture| picture.note.clone()) />
        </Card>
    }
}

impl Section {
    fn key(&self) -> String {
        self.heading.as_ref().map(|(_, list)| list.address()).unwrap_or_default()
    }
}

#[component]
fn SectionView(section: Memo<Section>) -> impl IntoView {
    view! {
        <div class="grid gap-1">
            <Present value=part(section, |section| section.heading.clone()) let:heading>
                <Link class="w-fit py-0.5 text-xs text-muted hover:underline" to=part(heading, |(_, list)| Destination::from(list.clone()))>
                    {part(heading, |(title, _)| title.clone())}
                </Link>
            </Present>
            <div class="grid grid-cols-[repeat(auto-fill,minmax(4.75rem,1fr))] gap-1.5">
                <Each items=part(section, |section| section.tiles.clone()) key=|tile| tile.to.address() let:tile><TileView tile /></Each>
            </div>
        </div>
    }
}

#[component]
fn TileView(tile: Memo<Tile>) -> impl IntoView {
    let router = use_router();
    move || {
        let Tile { title, to, in_words, bar } = tile.get();
        view! {
            <a class="grid grid-cols-1 content-between overflow-hidden rounded-lg bg-accent-soft ring-link hover:ring-2" href=router.href(&to.into())
                title=in_words.clone() aria-label=in_words.clone()>
                <span class="px-1.5 py-1 text-xs font-medium wrap-anywhere">{title}</span>
                <BarView bar shape="h-6 bg-well" />
            </a>
        }
    }
}

fn groups(Snapshot { cluster, .. }: &Snapshot, by: Selector) -> Vec<Group> {
    let terms = GroupTerms::new(cluster, by.clone());
    let group = |FleetGroup { value, agents }| Group {
        list: links::filtered(Page::Agents, terms.term(value.as_deref())),
        title: value.unwrap_or_else(|| format!("no {}", by.noun())),
        agents,
    };
    fleet(cluster, &by).into_iter().map(group).collect()
}

fn picture(snapshot: &Snapshot, groups: &[Group], name: NameId) -> Picture {
    let cluster = &snapshot.cluster;
    let section = |group: &Group| {
        let tile = |&id: &AgentId| Tile {
            title: cluster.host_label(id).to_owned(),
            ..tile(snapshot, cluster.short_hostname(id), links::agent(cluster, id), &[id], name)
        };
        Section {
            heading: Some((group.title.clone(), group.list.clone())),
            tiles: group.agents.iter().map(tile).collect(),
        }
    };
    match (cluster.agents.len(), groups.len()) {
        (..=MOST_TILES, ..=MOST_BARS) => {
            Picture { sections: groups.iter().map(section).collect(), bars: Vec::new(), note: labels_note(cluster) }
        }
        (_, ..=MOST_BARS) => {
            Picture { bars: groups.iter().map(|group| bar(snapshot, group, name)).collect(), ..Picture::default() }
        }
        _ => tiles_of_groups(snapshot, groups, name),
    }
}

fn bar(snapshot: &Snapshot, group: &Group, name: NameId) -> BarRow {
    let fill = snapshot.fill(&group.agents, name);
    BarRow {
        key: group.list.address(),
        name: link(group.list.clone(), &group.title),
        bar: Bar::of_fill(fill),
        figures: format!(
            "{} allocated, {}",
            percent(fill.allocated, fill.total()),
            plural(group.agents.len(), "agent")
        )
        .into(),
    }
}

fn tiles_of_groups(snapshot: &Snapshot, groups: &[Group], name: NameId) -> Picture {
    let mut largest = (0..groups.len()).ordered_by_key(|&index| Reverse(groups[index].agents.len()));
    let shown = largest.by_ref().take(MOST_TILES - 1).ordered().map(|index| &groups[index]);
    let mut tiles =
        shown.map(|group| tile(snapshot, &group.title, group.list.clone(), &group.agents, name)).collect_vec();
    let (others, rest) = (largest.len(), largest.flat_map(|index| groups[index].agents.iter().copied()).collect_vec());
    let mut note = PageText::default();
    if others > 0 {
        tiles.push(tile(snapshot, "The rest", Page::Agents.into(), &rest, name));
        note.push(format!(
            "The last tile sums the {} smallest groups, with {}.",
            count(others),
            plural(rest.len(), "agent")
        ));
    }
    Picture { sections: vec![Section { heading: None, tiles }], bars: Vec::new(), note }
}

fn tile(snapshot: &Snapshot, title: &str, to: Route, agents: &[AgentId], name: NameId) -> Tile {
    let (cluster, fill) = (&snapshot.cluster, snapshot.fill(agents, name));
    let usable = if snapshot.report.stranded.is_some() { "usable" } else { "idle" };
    let parts =
        [(fill.allocated, "allocated"), (fill.offered, "on offer"), (fill.usable, usable), (fill.stranded, "stranded")];
    let parts = parts.into_iter().filter(|&(amount, _)| amount > 0);
    let in_words = match parts.map(|(amount, word)| format!("{} {word}", cluster.say(name, amount))).join(", ") {
        none if none.is_empty() => format!("{title}: no {}", cluster.noun_of(name)),
        parts => format!("{title}: {parts}"),
    };
    Tile { title: title.to_owned(), to, in_words, bar: Bar::of_fill(fill) }
}
