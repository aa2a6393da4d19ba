//! Frameworks against agents, each cell by the first rule that withholds.

use super::Frame;
use super::columns::{AgentGroup, columns};
use super::glyph::Glyph;
use super::legend::Swatch;
use super::marks::{Mark, Picture, Rect};
use super::sheet::{Anchor, Sheet, Stroke, drawn, tenth};
use super::text::{Font, NAME, PLAIN, QUIET, STRONG};
use crate::ink::*;
use crate::page_text::prose;
use itertools::Itertools;
use model::cluster::{AgentId, AgentSet, Selector};
use model::explain::{Fate, Fates};
use model::gates::Verdict;
use model::gates::{Analysis, Request};
use model::gates::{Explanation, Step};
use model::order::Ordered;
use model::rollups::Reach;
use model::search::agent_key;
use model::snapshot::Snapshot;
use model::words::{count, plural};
use queries::links;
use queries::routing::params::Compared;
use queries::routing::{Destination, Page, Route};
use std::cmp::Reverse;

const CELL: f32 = 28.0;
const PITCH: f32 = 31.0;
const GAP: f32 = 9.0;
/// Narrower than this, a column stands for a group of agents.
const LEAST_COLUMN: f32 = 20.0;

pub struct GridRow {
    reach: Reach,
    explanation: Explanation,
    fates: Fates,
}

impl GridRow {
    pub fn new(cluster: &Analysis, reach: Reach) -> Self {
        let explanation = Explanation::new(cluster, Request::of(cluster, reach.framework, reach.role));
        Self { reach, fates: Fates::new(&explanation), explanation }
    }
}

pub struct Grid {
    rows: Vec<GridRow>,
    groups: Vec<AgentGroup>,
    left_out: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Starved,
    Served,
    NotAsking,
}

fn section(reach: &Reach) -> Section {
    match reach.asking {
        true if reach.is_starved() => Section::Starved,
        true => Section::Served,
        false => Section::NotAsking,
    }
}

/// Those that get a row, and how many do not. Where not all can, the starved take at most half.
pub fn grid_rows(all: Vec<Reach>, agents: usize) -> (Vec<Reach>, usize) {
    let (most, number) = (if agents > 2000 { 14usize } else { 30 }, all.len());
    let (starved, others): (Vec<_>, Vec<_>) = all.into_iter().partition(Reach::is_starved);
    let starved = starved.into_iter().take((most / 2).max(most.saturating_sub(others.len())));
    let others = others.into_iter().ordered_by_key(|reach| (section(reach), reach.open()));
    // The frameworks of one role mostly fare alike.
    let others = others.unique_by(|reach| (reach.role, (number <= most).then_some(reach.framework)));
    let rows = starved.chain(others).take(most).collect_vec();
    let left_out = number - rows.len();
    (rows, left_out)
}

fn look(fate: Fate) -> (Ink, Glyph, Ink, &'static str) {
    let pale = |hue, glyph, label| (Ink::Tint(hue, 22), glyph, Ink::Deep(hue), label);
    match fate {
        Fate::Offerable => (Ink::Solid(Hue::Green), Glyph::Tick, CARD, "Offerable"),
        Fate::TooLittle => pale(Hue::Green, Glyph::Half, "Offerable, but too little for a task"),
        Fate::OnOffer => pale(Hue::Indigo, Glyph::Arrow, "On offer to another"),
        Fate::Uncertain => (Ink::Tint(Hue::Grey, 60), Glyph::Query, INK, "Uncertain"),
        Fate::Withheld(Step::Framework) => (WELL, Glyph::Dash, MUTED, "Not asking"),
        Fate::Withheld(Step::Active) => pale(Hue::Wine, Glyph::Pause, "Agent not active"),
        Fate::Withheld(Step::Constraints) => pale(Hue::Rust, Glyph::Cross, "Constraints"),
        Fate::Withheld(Step::Gpu | Step::Region) => pale(Hue::Sky, Glyph::Diamond, "GPU or region"),
        Fate::Withheld(Step::Free) => pale(Hue::Pink, Glyph::Ring, "Too little free"),
        Fate::Withheld(Step::Quota) => pale(Hue::Amber, Glyph::Triangle, "Quota"),
        Fate::Withheld(Step::Other) => pale(Hue::Indigo, Glyph::Square, "Other checks"),
    }
}

fn cell(sheet: &mut Sheet, area: Rect, fate: Fate) {
    let (ground, glyph, ink, _) = look(fate);
    sheet.fill(area, ground);
    (area.w >= 12.0 && area.h >= 12.0).then(|| sheet.glyph(area.middle(), glyph, ink));
}

/// The columns of one group: its left edge, its width, and its agents if each has a column.
struct Span<'a>(&'a AgentGroup, f32, f32, Option<Vec<AgentId>>);

impl Grid {
    /// Without `by`, like agents stand together.
    pub fn new(snapshot: &Snapshot, rows: Vec<GridRow>, left_out: usize, by: Option<&Selector>) -> Self {
        let groups = columns(&snapshot.cluster, rows.iter().map(|row| &row.explanation), by);
        Self { rows, groups, left_out }
    }

    pub fn picture(&self, snapshot: &Snapshot, frame: Frame) -> Picture {
        let (cluster, width, is_narrow) = (&snapshot.cluster, frame.width, frame.is_narrow());
        let rows = frame.steady.arrange(&self.rows, |row| name(snapshot, row).join(" "));
        let rows = rows.into_iter().ordered_by_key(|row| section(&row.reach)).collect_vec();
        let (mut ground, mut marks) = (Sheet::default(), Vec::new());
        let fates = rows
            .iter()
            .flat_map(|row| &row.fates.sets)
            .map(|(fate, _)| *fate)
            .ordered()
            .map(look)
            .unique_by(|look| look.3);
        let mut y = ground.legend(
            width,
            fates.map(|(ground, glyph, ink, label)| (Swatch::Cell(ground, glyph, ink), label.to_owned())),
        );

        let needed = rows
            .iter()
            .map(|row| name(snapshot, row))
            .map(|[framework, role]| NAME.width(&framework) + QUIET.width(&role) + 18.0);
        let left = if is_narrow { 0.0 } else { needed.fold(150.0, f32::max).min(width * 0.22) };
        let right = if is_narrow { 0.0 } else { 70.0 + PLAIN.width(&count(cluster.agents.len())) };
        let spans = if is_narrow { Vec::new() } else { self.spans(cluster.agents.len(), left, width - left - right) };
        if !is_narrow {
            y = self.heads(snapshot, &spans, y, &mut ground, &mut marks);
            ground.write((width, y - 12.0), Anchor::End, STRONG, "Offerable");
        }
        for (kind, rows) in &rows.into_iter().chunk_by(|row| section(&row.reach)) {
            let (title, ink) = match kind {
                Section::Starved => ("Asking, but offered nothing", BAD),
                Section::Served => ("Can be offered some", MUTED),
                Section::NotAsking => ("Not asking", MUTED),
            };
            ground.words((0.0, y + 12.0), STRONG.inked(ink), title, width);
            y += 25.0;
            for row in rows {
                marks.push(heading(
                    snapshot,
                    row,
                    Rect::new(
                        0.0,
                        y,
                        if is_narrow { width - 80.0 } else { left - 6.0 },
                        if is_narrow { 24.0 } else { CELL },
                    ),
                ));
                let (middle, offerable) = (y + if is_narrow { 12.0 } else { CELL / 2.0 }, row.reach.offerable);
                let figure = if is_narrow {
                    format!("{} of {}", count(offerable), count(cluster.agents.len()))
                } else {
                    count(offerable)
                };
                ground.write(
                    (width, middle),
                    Anchor::End,
                    if kind == Section::Starved { STRONG.inked(BAD) } else { STRONG },
                    figure,
                );
                if is_narrow {
                    y += 25.0;
                    let everyone = AgentSet::all(cluster.everyone());
                    marks.extend(shares(snapshot, row, &everyone, "the cluster", Rect::new(0.0, y, width, 24.0)));
                } else {
                    let (track, share) = (
                        Rect::new(width - right + 14.0, middle - 4.0, 48.0, 8.0),
                        offerable as f32 / cluster.agents.len().max(1) as f32,
                    );
                    ground.fill(track, LINE);
                    (offerable > 0)
                        .then(|| ground.fill(Rect { w: (track.w * share).max(3.0), ..track }, Ink::Solid(Hue::Green)));
                }
                for Span(group, x, span, agents) in &spans {
                    let Some(agents) = agents else {
                        marks.extend(shares(snapshot, row, &group.agents, &group.title, Rect::new(*x, y, *span, CELL)));
                        continue;
                    };
                    let column = span / agents.len() as f32;
                    let area = |place: usize| Rect::new(x + place as f32 * column, y, column - 3.0, CELL);
                    marks.extend(
                        agents.iter().enumerate().map(|(place, &agent)| one_agent(snapshot, row, agent, area(place))),
                    );
                }
                y += PITCH;
            }
        }
        let has_corners = self.rows.iter().any(|row| row.reach.asking && !row.fates.by_several.is_empty());
        let corner = (has_corners && spans.iter().any(|span| span.3.is_some()))
            .then_some("A corner marks an agent that another rule withholds too. ");
        let folded = spans
            .iter()
            .any(|span| span.3.is_none())
            .then_some("A column is a group of agents, and a cell is split by their share. ");
        let more = (self.left_out > 0)
            .then(|| format!("The table also has {}.", plural(self.left_out, "more framework role")));
        Picture::new(width, y, ground, marks).noting(crate::page_text![corner, folded, more])
    }

    fn spans(&self, agents: usize, left: f32, room: f32) -> Vec<Span<'_>> {
        let room = room - GAP * (self.groups.len() as f32 - 1.0);
        let is_each = room / agents as f32 >= LEAST_COLUMN;
        // Even the smallest group can be seen and pointed at.
        let least = if is_each { 0.0 } else { (room / self.groups.len() as f32).min(62.0) };
        let per_agent = ((room - least * self.groups.len() as f32) / agents as f32).min(110.0);
        let mut x = left;
        let span = |group| {
            let group: &AgentGroup = group;
            let (start, width) = (x, least + per_agent * group.agents.count() as f32);
            x += width + GAP;
            Span(group, start, width, is_each.then(|| group.agents.iter().collect()))
        };
        self.groups.iter().map(span).collect()
    }

    /// Gives their bottom.
    fn heads(&self, snapshot: &Snapshot, spans: &[Span], y: f32, ground: &mut Sheet, marks: &mut Vec<Mark>) -> f32 {
        let (cluster, mut bottom, small) = (&snapshot.cluster, y + 40.0, Font { size: 11, ..PLAIN });
        // Labels that would touch take turns on two lines.
        let is_crowded = spans.iter().any(|Span(_, _, width, agents)| {
            agents.iter().any(|all| {
                all.iter().any(|&agent| small.width(cluster.host_label(agent)) + 4.0 > width / all.len() as f32)
            })
        });
        let (lower, mut turns) = (if is_crowded { 12.0 } else { 0.0 }, [0.0, 1.0].into_iter().cycle());
        for Span(group, x, width, agents) in spans {
            let (middle, number) = (x + width / 2.0 - 1.5, plural(group.agents.count(), "agent"));
            let (detail, bare) = match agents {
                Some(_) => (&group.detail, group.detail.split(", ").next().unwrap_or_default().to_owned()),
                None => (&number, count(group.agents.count())),
            };
            let sheet = drawn(|sheet| {
                sheet.write(
                    (middle, y + 8.0),
                    Anchor::Middle,
                    STRONG,
                    STRONG.fit_name(&group.title, width + GAP - 2.0),
                );
                sheet.write(
                    (middle, y + 24.0),
                    Anchor::Middle,
                    QUIET,
                    QUIET.first_that_fits([detail, &bare], width + GAP - 2.0),
                );
                sheet.line((*x, y + 35.0), (x + width - 3.0, y + 35.0), Stroke::of(EDGE, 1.0));
            });
            let first = group.agents.iter().next().map_or("", |agent| cluster.mesos_id(agent));
            let mark = Mark::new(
                format!("group {first}"),
                Rect::new(*x, y, *width, 36.0),
                sheet,
                format!("{}: {number}", group.title),
            )
            .saying(group.detail.clone());
            let list = group.term.clone().map(|term| links::filtered(Page::Agents, term));
            let list = list
                .or_else(|| links::members(snapshot, &model::words::Members::Agents(group.agents.iter().collect())));
            marks.push(Mark { to: list.map(|list| (list.into(), "lists them")), ..mark });
            for (place, &agent) in agents.iter().flatten().enumerate() {
                let column = width / group.agents.count() as f32;
                let area = Rect::new(x + place as f32 * column, y + 38.0, column - 3.0, 40.0 + lower);
                let takers = self.rows.iter().filter(|row| row.fates.of(agent).verdict() == Verdict::Offerable).count();
                let label =
                    small.fit_name(cluster.host_label(agent), if is_crowded { 2.0 * column - 6.0 } else { column });
                let line = area.y + 10.0 + lower * turns.next().unwrap_or(0.0);
                let sheet = drawn(|sheet| {
                    sheet.write((area.middle().0, line), Anchor::Middle, small, label);
                    sheet.write(
                        (area.middle().0, area.y + 29.0 + lower),
                        Anchor::Middle,
                        if takers == 0 { STRONG.inked(BAD) } else { QUIET },
                        count(takers),
                    )
                });
                let title = format!("{} is offerable to {} of these rows", cluster.hostname(agent), count(takers));
                let to = Destination::here(Compared { agent: Some(agent_key(cluster, agent).to_owned()) });
                marks.push(
                    Mark::new(format!("agent {}", cluster.mesos_id(agent)), area, sheet, title)
                        .leading(to, "shows who can be offered it"),
                );
                bottom = y + 80.0 + lower;
            }
        }
        (bottom > y + 40.0).then(|| ground.words((0.0, bottom - 13.0), QUIET, "Rows it is offerable to", 150.0));
        bottom
    }
}

fn name(Snapshot { cluster, .. }: &Snapshot, row: &GridRow) -> [String; 2] {
    [cluster.frameworks[row.reach.framework].label.clone(), cluster.roles[row.reach.role].name.clone()]
}

fn page(snapshot: &Snapshot, row: &GridRow) -> Route {
    links::exclusions(&snapshot.cluster, row.reach.framework, row.reach.role)
}

fn heading(snapshot: &Snapshot, row: &GridRow, area: Rect) -> Mark {
    let ([framework, role], y) = (name(snapshot, row), area.middle().1);
    let sheet = drawn(|sheet| {
        let x = sheet.words((0.0, y), NAME, &framework, area.w - QUIET.width(&role).min(area.w * 0.4) - 6.0) + 6.0;
        sheet.words((x, y), QUIET, &role, area.w - x)
    });
    let title = format!("{framework} in {role}: {} offerable", plural(row.reach.offerable, "agent"));
    let mark = Mark::new(format!("row {framework} {role}"), area, sheet, title)
        .saying(prose(snapshot, row.reach.cause.clone()));
    mark.leading(page(snapshot, row), "opens every reason")
}

fn row_of_table([framework, role]: &[String; 2], fate: Fate) -> String {
    format!("{framework} {role} {}", fate.verdict().id())
}

fn one_agent(snapshot: &Snapshot, row: &GridRow, agent: AgentId, area: Rect) -> Mark {
    let (cluster, fate, who) = (&snapshot.cluster, row.fates.of(agent), name(snapshot, row));
    let mut sheet = drawn(|sheet| cell(sheet, area, fate));
    if row.fates.by_several.contains(agent) && row.reach.asking {
        sheet.path(format!("M{} {}h6v6z", tenth(area.right() - 8.5), tenth(area.y + 2.5)), Some(look(fate).2), None);
    }
    let title = format!("{} for {} in {}: {}", cluster.short_hostname(agent), who[0], who[1], look(fate).3);
    let mut mark = Mark::new(format!("cell {} {}", who.join(" "), cluster.mesos_id(agent)), area, sheet, title);
    let reasons =
        row.explanation.reasons(&[agent]).into_iter().map(|reason| reason.message.capitalized()).collect_vec();
    let reasons = if reasons.is_empty() { vec![row.explanation.why(&[agent])] } else { reasons };
    mark.lines = reasons.into_iter().map(|reason| prose(snapshot, reason)).collect();
    let to = page(snapshot, row).with(Compared { agent: Some(agent_key(cluster, agent).to_owned()) });
    mark.leading(to, "opens every reason").worth(row_of_table(&who, fate), 1)
}

/// A cell for several agents, split by their fates.
fn shares(snapshot: &Snapshot, row: &GridRow, agents: &AgentSet, place: &str, area: Rect) -> Vec<Mark> {
    let (who, all) = (name(snapshot, row), agents.count());
    let counts = row
        .fates
        .sets
        .iter()
        .map(|(fate, set)| (*fate, set.clone().and(agents).count()))
        .filter(|&(_, number)| number > 0)
        .collect_vec();
    let (least, mut x) = ((area.w / counts.len() as f32).min(3.0), area.x);
    let summary = counts
        .iter()
        .ordered_by_key(|(_, number)| Reverse(*number))
        .map(|&(fate, number)| format!("{}: {}", look(fate).3, count(number)))
        .join(" · ");
    let share = |&(fate, number): &(Fate, usize)| {
        let part =
            Rect::new(x, area.y, least + (area.w - least * counts.len() as f32) * number as f32 / all as f32, area.h);
        x = part.right();
        let sheet = drawn(|sheet| cell(sheet, Rect { w: (part.w - 1.0).max(1.0), ..part }, fate));
        let title = format!("{} of {place} for {} in {}: {}", plural(number, "agent"), who[0], who[1], look(fate).3);
        let first = agents.iter().next().map_or("", |agent| snapshot.cluster.mesos_id(agent));
        let mark =
            Mark::new(format!("share {} {first} {fate:?}", who.join(" ")), part, sheet, title).saying(summary.clone());
        mark.leading(page(snapshot, row), "opens every reason").worth(row_of_table(&who, fate), number as i64)
    };
    counts.iter().map(share).collect()
}
