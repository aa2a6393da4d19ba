//! Where the holders run: a bar for each host while they are few, and otherwise one for each group.

use super::Frame;
use super::axis::Axis;
use super::glyph::Glyph;
use super::holders::Holders;
use super::hues::Hues;
use super::legend::Swatch;
use super::marks::{Mark, Picture, Rect};
use super::sheet::{Anchor, Sheet, Stroke, drawn};
use super::text::{PLAIN, QUIET, STRONG, TITLE};
use super::treemap::shade;
use crate::ink::*;
use foldhash::HashMap;
use itertools::Itertools;
use model::cluster::{AgentId, AgentState, Milli, RoleId, Selector};
use model::order::Ordered;
use model::rollups::{FleetGroup, Owner, Slice, fleet};
use model::words::{count, percent, plural};
use queries::links;
use queries::place::role_name;
use queries::routing::Destination;
use queries::routing::params::Opened;
use std::cmp::Reverse;

const MOST_HOSTS: usize = 96;
const MOST_GROUPS: usize = 60;
const BAR: f32 = 26.0;
const PITCH: f32 = 31.0;
const GAP: f32 = 28.0;
const LEAST_BLOCK: f32 = 3.0;
/// Stands for the agents that have no value, in an address.
const NO_VALUE: &str = "(none)";

const OTHER_ROLES: &str = "Other roles";

struct Layout<'a> {
    holders: &'a Holders,
    hues: &'a Hues,
    any_lit: bool,
    /// A bar is a group of hosts, and a block a whole role.
    is_folded: bool,
    ground: Sheet,
    marks: Vec<Mark>,
}

#[derive(Clone, Copy)]
struct Block {
    owner: Owner,
    amount: Milli,
    is_lit: bool,
}

/// `opened` is the one group whose hosts are wanted.
pub fn host_map(holders: &Holders, by: &Selector, opened: Option<&str>, frame: Frame) -> Picture {
    let (cluster, slices, is_lit) = (&holders.snapshot.cluster, holders.on_hosts(), holders.is_lit());
    let lit: Vec<bool> = slices.iter().map(|slice| is_lit(slice.owner)).collect();
    let mut groups = fleet(cluster, by);
    let is_opened = |group: &FleetGroup| opened == Some(group.value.as_deref().unwrap_or(NO_VALUE));
    let shows_one = groups.iter().any(is_opened);
    groups.retain(|group| !shows_one || is_opened(group));

    let mut layout = Layout {
        holders,
        hues: frame.hues,
        any_lit: lit.contains(&true),
        is_folded: !shows_one && cluster.agents.len() > MOST_HOSTS,
        ground: Sheet::default(),
        marks: Vec::new(),
    };
    let top_role = |role: Option<RoleId>| role.and_then(|role| cluster.lineage(role).last());
    let roles = slices.iter().map(|slice| slice.owner.role).unique().map(top_role).unique().collect_vec();
    let (grey, coloured): (Vec<_>, Vec<_>) =
        roles.into_iter().partition(|&role| frame.hues.of(cluster, role) == Hue::Grey);
    let coloured = coloured.into_iter().map(|role| (frame.hues.of(cluster, role), role_name(cluster, role).to_owned()));
    let grey =
        grey.first().map(|&role| if grey.len() == 1 { role_name(cluster, role) } else { OTHER_ROLES }.to_owned());
    let entries = coloured.ordered_by_key(|(_, name)| name.clone()).chain(grey.map(|name| (Hue::Grey, name)));
    let entries =
        entries.map(|(hue, name)| (Swatch::Fill(Ink::Tint(hue, if hue == Hue::Grey { 85 } else { 45 })), name));
    let chosen =
        holders.lit_label().filter(|_| layout.any_lit).map(|label| (Swatch::Outline(Stroke::of(INK, 2.0)), label));
    let rest =
        (Swatch::Fill(WELL), if holders.is_whole() { "Not allocated" } else { "Idle, or held by others" }.to_owned());
    let top = layout.ground.legend(frame.width, entries.chain([rest]).chain(chosen));

    let columns = ((frame.width + GAP) / 320.0).clamp(1.0, 4.0) as usize;
    let (height, note) = match !layout.is_folded {
        true => layout.hosts(groups, by, (&slices, &lit), (frame.width, columns), top),
        false => layout.groups(groups, by, (&slices, &lit), (frame.width, columns), top),
    };
    Picture::new(frame.width, height, layout.ground, layout.marks).noting(note)
}

fn title(group: &FleetGroup, by: &Selector) -> String {
    group.value.clone().unwrap_or_else(|| format!("no {}", by.noun()))
}

impl Layout<'_> {
    fn total(&self, agents: &[AgentId]) -> Milli {
        let cluster = &self.holders.snapshot.cluster;
        agents
            .iter()
            .map(|&agent| cluster.amount(cluster.agents[agent].total, self.holders.name))
            .fold(0, Milli::saturating_add)
    }

    /// For each place, what is held there. `place` gives an agent's, and `owner` as much of an owner as is told apart.
    fn blocks(
        &self,
        (slices, lit): (&[Slice], &[bool]),
        places: usize,
        place: impl Fn(AgentId) -> Option<usize>,
        owner: impl Fn(Owner, bool) -> Owner,
    ) -> Vec<Vec<Block>> {
        let mut sums: HashMap<(usize, bool, Owner), Milli> = HashMap::default();
        for (slice, &is_lit) in slices.iter().zip(lit) {
            let Some(place) = slice.agent.and_then(&place) else { continue };
            let sum = sums.entry((place, !is_lit, owner(slice.owner, is_lit))).or_default();
            *sum = sum.saturating_add(slice.amount);
        }
        let mut blocks = vec![Vec::new(); places];
        let order = |&((place, is_dim, owner), _): &((usize, bool, Owner), Milli)| {
            (place, is_dim, owner.role, self.holders.label(owner))
        };
        for ((place, is_dim, owner), amount) in sums.into_iter().ordered_by_key(order) {
            blocks[place].push(Block { owner, amount, is_lit: !is_dim });
        }
        blocks
    }

    fn hosts(
        &mut self,
        mut groups: Vec<FleetGroup>,
        by: &Selector,
        held: (&[Slice], &[bool]),
        (width, columns): (f32, usize),
        top: f32,
    ) -> (f32, String) {
        let (holders, cluster) = (self.holders, &self.holders.snapshot.cluster);
        let (all, mut note) = (groups.iter().map(|group| group.agents.len()).sum::<usize>(), String::new());
        if let [only] = &mut groups[..]
            && all > MOST_HOSTS
        {
            let with_lit: foldhash::HashSet<AgentId> =
                held.0.iter().zip(held.1).filter_map(|(slice, &is_lit)| slice.agent.filter(|_| is_lit)).collect();
            only.agents = only
                .agents
                .iter()
                .copied()
                .ordered_by_key(|agent| !with_lit.contains(agent))
                .take(MOST_HOSTS)
                .collect();
            let which = if self.any_lit { ", those with the highlighted holder first" } else { "" };
            note = format!("These are {MOST_HOSTS} of the group's {}{which}.", plural(all, "host"));
        }
        let agents = groups.iter().flat_map(|group| group.agents.iter().copied()).collect_vec();
        let places: HashMap<AgentId, usize> = agents.iter().copied().zip(0..).collect();
        let blocks =
            self.blocks(held, agents.len(), |agent| places.get(&agent).copied(), |owner, _| holders.leaf_of(owner));
        let largest = agents.iter().map(|&agent| self.total(&[agent])).max().unwrap_or(0);
        let columns = if groups.len() > 1 && groups.len() < columns {
            groups.len()
        } else {
            columns.min(agents.len().div_ceil(6)).max(1)
        };
        let column = ((width + GAP) / columns as f32 - GAP).min(640.0);
        let label =
            agents.iter().map(|&agent| STRONG.width(cluster.host_label(agent))).fold(24.0, f32::max).min(column * 0.4)
                + 10.0;
        let (mut bottoms, is_alone) = (vec![top; columns], groups.len() == 1);
        for group in &groups {
            let pieces =
                group.agents.chunks(if is_alone { group.agents.len().div_ceil(columns).max(1) } else { usize::MAX });
            for (number, piece) in pieces.enumerate() {
                let place = bottoms.iter().position_min_by(|a, b| a.total_cmp(b)).unwrap_or(0);
                let (x, mut y) = (place as f32 * (column + GAP), bottoms[place]);
                if number == 0 {
                    let sum = group
                        .agents
                        .iter()
                        .flat_map(|agent| &blocks[places[agent]])
                        .map(|block| block.amount)
                        .fold(0, Milli::saturating_add);
                    let scale = model::words::Scale::of(holders.name, self.total(&group.agents));
                    let figures =
                        format!("{} of {}", scale.number(sum), cluster.say(holders.name, self.total(&group.agents)));
                    let taken = self.ground.write((x + column, y + 10.0), Anchor::End, QUIET, figures);
                    self.ground.words((x, y + 10.0), TITLE, &title(group, by), column - taken - 10.0);
                }
                y += 26.0;
                let axis = Axis::up_to(holders.name, largest, x + label, column - label - 1.0);
                for &agent in piece {
                    self.host(agent, &blocks[places[&agent]], axis, (x, y));
                    y += PITCH;
                }
                axis.draw(
                    &mut self.ground,
                    y,
                    1.0,
                    if axis.scale.unit.is_empty() { cluster.noun_of(holders.name) } else { axis.scale.unit },
                );
                bottoms[place] = y + 36.0;
            }
        }
        (bottoms.into_iter().fold(top + 14.0, f32::max) - 14.0, note)
    }

    fn host(&mut self, agent: AgentId, blocks: &[Block], axis: Axis, (x, y): (f32, f32)) {
        let (snapshot, name) = (&self.holders.snapshot, self.holders.name);
        let (cluster, total) = (&snapshot.cluster, self.total(&[agent]));
        let (track, state) = (Rect::new(axis.left, y, axis.length(total), BAR), cluster.agents[agent].state);
        let is_failing = snapshot.report.failing_agents.binary_search(&agent).is_ok();
        let held = blocks.iter().map(|block| block.amount).fold(0, Milli::saturating_add);
        let font = if blocks.iter().any(|block| block.is_lit) {
            STRONG
        } else if held > 0 {
            PLAIN
        } else {
            QUIET
        };
        let sheet = drawn(|sheet| {
            sheet.words(
                (x, y + BAR / 2.0),
                if is_failing { STRONG.inked(BAD) } else { font },
                cluster.host_label(agent),
                axis.left - x - 6.0,
            )
        });
        let title =
            format!("{}: {} of {} held", cluster.hostname(agent), axis.scale.number(held), cluster.say(name, total));
        let trouble =
            if is_failing { Some("Tasks fail here") } else { (state != AgentState::Active).then(|| state.label()) };
        let mark = Mark::new(
            format!("host {}", cluster.mesos_id(agent)),
            Rect::new(x, y, axis.left - x - 2.0, BAR),
            sheet,
            title,
        );
        self.marks.push(mark.saying(trouble).leading(links::agent(cluster, agent), "opens this host"));
        match (is_failing, state) {
            (true, _) => self.ground.fill(track, Ink::Token("bad-soft")).outline(track, Stroke::of(BAD, 1.0)),
            (_, AgentState::Active) => self.ground.fill(track, WELL),
            _ => self.ground.outline(track, Stroke::dashed(MUTED)),
        };
        let end = self.bar(cluster.mesos_id(agent), cluster.hostname(agent), blocks, axis, y);
        let (glyph, ink) = if is_failing { (Glyph::Cross, BAD) } else { (Glyph::Pause, MUTED) };
        let unnamed = blocks.iter().filter(|block| self.words(block, axis.length(block.amount)).is_empty());
        let names = unnamed.map(|block| self.holders.short_label(self.holders.label(block.owner))).collect_vec();
        let also = if names.is_empty() || names.len() == blocks.len() { "" } else { "also " };
        let (font, words, indent) = match trouble {
            Some(trouble) if names.is_empty() => (STRONG.inked(ink), trouble.to_owned(), 21.0),
            Some(trouble) => (STRONG.inked(ink), format!("{trouble}, with {}", names.join(", ")), 21.0),
            None => (QUIET, also.to_owned() + &names.join(", "), 6.0),
        };
        // Words lie in the idle part or after the bar, and across its end only where neither has room.
        let (needed, right) = (indent + font.width(&words), axis.left + axis.width);
        let x = if end + needed > track.right() && track.right() + needed <= right { track.right() } else { end };
        if trouble.is_some() && right - x > 18.0 {
            self.ground.glyph((x + 11.0, y + BAR / 2.0), glyph, ink);
        }
        self.ground.words((x + indent, y + BAR / 2.0), font, &words, right - x - indent);
    }

    fn label(&self, block: &Block) -> String {
        match self.holders.lit_label().filter(|_| self.is_folded && block.is_lit) {
            Some(lit) => lit,
            None if self.is_others(block) => OTHER_ROLES.to_owned(),
            None => self.holders.label(block.owner).to_owned(),
        }
    }

    fn is_others(&self, block: &Block) -> bool {
        self.is_folded && block.owner == Owner::default()
    }

    fn words(&self, block: &Block, width: f32) -> String {
        let label = self.label(block);
        STRONG.first_that_fits([&label, self.holders.short_label(&label)], width - 7.0)
    }

    /// Gives where it ends. Blocks that are too thin to see are summed in a last one.
    fn bar(&mut self, key: &str, place: &str, blocks: &[Block], axis: Axis, y: f32) -> f32 {
        let (holders, cluster) = (self.holders, &self.holders.snapshot.cluster);
        let (wide, thin): (Vec<&Block>, Vec<_>) =
            blocks.iter().partition(|block| block.is_lit || axis.length(block.amount) >= LEAST_BLOCK);
        let rest = thin.iter().map(|block| block.amount).fold(0, Milli::saturating_add);
        let mut x = axis.left;
        let mut next = |amount| {
            let area =
                Rect::new(x, y, axis.length(amount).max(LEAST_BLOCK).min((axis.left + axis.width - x).max(1.0)), BAR);
            x = area.right();
            area
        };
        for block in wide {
            let (area, hue, label) = (next(block.amount), self.hues.of(cluster, block.owner.role), self.label(block));
            let (fill, font) = if block.is_lit {
                (Ink::Solid(hue), STRONG.inked(Ink::On(hue)))
            } else {
                (shade(hue, &label, self.any_lit), PLAIN)
            };
            let (inner, mut sheet) = (area.inset(0.75), Sheet::default());
            sheet.fill(inner, fill).write(
                area.middle(),
                Anchor::Middle,
                font,
                self.words(block, axis.length(block.amount)),
            );
            block.is_lit.then(|| sheet.outline(inner, Stroke::of(INK, 1.5)));
            let role = role_name(cluster, block.owner.role);
            let title = format!("{label} on {place}: {}", cluster.say(holders.name, block.amount));
            let mark = Mark::new(format!("block {key} {role} {label} {}", block.is_lit), area, sheet, title)
                .saying((!self.is_folded).then(|| format!("It is held in role {role}.")));
            self.marks.push(Mark {
                to: (!self.is_others(block)).then(|| holders.way_from(block.owner, block.is_lit)),
                is_chosen: block.is_lit,
                ..mark.worth(place, block.amount)
            });
        }
        if rest > 0 {
            let area = next(rest);
            let sheet = drawn(|sheet| _ = sheet.fill(area.inset(0.75), Ink::Tint(Hue::Grey, 70)));
            let title =
                format!("{} on {place}: {}", plural(thin.len(), "small holder"), cluster.say(holders.name, rest));
            self.marks.push(Mark::new(format!("rest {key}"), area, sheet, title).worth(place, rest));
        }
        x
    }

    fn groups(
        &mut self,
        groups: Vec<FleetGroup>,
        by: &Selector,
        held: (&[Slice], &[bool]),
        (width, columns): (f32, usize),
        top: f32,
    ) -> (f32, String) {
        let (holders, cluster, hues, all) = (self.holders, &self.holders.snapshot.cluster, self.hues, groups.len());
        let mut places = vec![0; cluster.agents.len()];
        groups
            .iter()
            .zip(0..)
            .for_each(|(group, place)| group.agents.iter().for_each(|agent| places[agent.index()] = place));
        let tops = cluster
            .roles
            .indices()
            .map(|role| cluster.lineage(role).last().filter(|_| hues.of(cluster, role) != Hue::Grey))
            .collect_vec();
        let first_lit =
            held.0.iter().zip(held.1).find(|(_, is_lit)| **is_lit).map(|(slice, _)| holders.leaf_of(slice.owner));
        let owner = |owner: Owner, is_lit| {
            first_lit
                .filter(|_| is_lit)
                .unwrap_or(Owner { role: owner.role.and_then(|role| tops[role.index()]), ..Owner::default() })
        };
        let blocks = self.blocks(held, all, |agent| Some(places[agent.index()]), owner);
        let lit_in = |place: usize| blocks[place].first().filter(|block| block.is_lit).map_or(0, |block| block.amount);
        let shown = (0..all)
            .ordered_by_key(|&place| Reverse((lit_in(place), groups[place].agents.len())))
            .take(MOST_GROUPS)
            .ordered()
            .collect_vec();
        let columns = if shown.len() <= 12 { 1 } else { columns };
        let (column, rows) = ((width + GAP) / columns as f32 - GAP, shown.len().div_ceil(columns).max(1));
        let label =
            shown.iter().map(|&place| TITLE.width(&title(&groups[place], by))).fold(24.0, f32::max).min(column * 0.35)
                + 10.0;
        let largest = shown.iter().map(|&place| self.total(&groups[place].agents)).max().unwrap_or(0);
        for (number, piece) in shown.chunks(rows).enumerate() {
            let x = number as f32 * (column + GAP);
            let axis = Axis::up_to(holders.name, largest, x + label, column - label - 1.0);
            for (row, &place) in piece.iter().enumerate() {
                let (group, y) = (&groups[place], top + row as f32 * PITCH);
                let (name, total) = (title(group, by), self.total(&group.agents));
                let sum = blocks[place].iter().map(|block| block.amount).fold(0, Milli::saturating_add);
                let sheet = drawn(|sheet| sheet.words((x, y + BAR / 2.0), TITLE.inked(LINK), &name, label - 6.0));
                let title = format!(
                    "{name}: {} with {}, of which {} is held",
                    plural(group.agents.len(), "host"),
                    cluster.say(holders.name, total),
                    percent(sum, total)
                );
                let open = Opened { open: Some(group.value.clone().unwrap_or(NO_VALUE.to_owned())) };
                let mark = Mark::new(format!("group {name}"), Rect::new(x, y, label - 2.0, BAR), sheet, title);
                self.marks.push(mark.leading(Destination::here(open), "opens into its hosts"));
                self.ground.fill(Rect::new(axis.left, y, axis.length(total), BAR), WELL);
                self.bar(&name, &name, &blocks[place], axis, y);
            }
            let unit = if axis.scale.unit.is_empty() { cluster.noun_of(holders.name) } else { axis.scale.unit };
            axis.draw(&mut self.ground, top + piece.len() as f32 * PITCH, 1.0, unit);
        }
        let which = if self.any_lit { "groups with the most of the highlighted holder" } else { "largest groups" };
        let note = (all > shown.len()).then(|| format!("These are the {MOST_GROUPS} {which}, of {}.", count(all)));
        (top + rows as f32 * PITCH + 24.0, note.unwrap_or_default())
    }
}
