//! The hosts as columns of CPU, today and once some have been switched off.

use super::Frame;
use super::legend::Swatch;
use super::marks::{Mark, Picture, Rect};
use super::sheet::{Anchor, Sheet, Stroke};
use super::text::{Font, QUIET, STRONG};
use crate::ink::*;
use itertools::Itertools;
use model::cluster::{AgentId, AgentSet, CPUS, Milli};
use model::plan::Shrinking;
use model::rollups::{fleet, usual_grouping};
use model::snapshot::Snapshot;
use model::words::{count, percent, plural};
use queries::links;

const HEIGHT: f32 = 130.0;
const PANEL: f32 = HEIGHT + 84.0;
const GAP: f32 = 40.0;
const NARROWEST_HOST: f32 = 7.0;
const STAYS: Ink = Ink::Token("accent");
const MOVES: Ink = Ink::Solid(Hue::Amber);
const OFF: Stroke = Stroke::dashed(MUTED);

/// One host, or all of a group that stay, or all that go.
struct Column {
    group: String,
    hosts: Vec<AgentId>,
    goes: bool,
    total: Milli,
    allocated: Milli,
    gained: Milli,
}

fn columns(snapshot: &Snapshot, plan: &Shrinking, room: f32) -> Vec<Column> {
    let (cluster, gone) = (&snapshot.cluster, AgentSet::of(snapshot.cluster.everyone(), plan.remove.iter().copied()));
    let column = |group: &str, hosts: Vec<AgentId>, goes| {
        let loads = || hosts.iter().filter_map(|agent| plan.loads.get(agent.index()));
        let [total, allocated, gained] = [0, 1, 2].map(|part| {
            loads().map(|load| [load.total, load.allocated, load.gained][part][0]).fold(0, Milli::saturating_add)
        });
        Column { group: group.to_owned(), hosts, goes, total, allocated, gained }
    };
    let by = plan.asked.survive.clone().unwrap_or_else(|| usual_grouping(cluster));
    let mut groups =
        fleet(cluster, &by).into_iter().map(|group| (group.value.unwrap_or_default(), group.agents)).collect_vec();
    let most = (room / NARROWEST_HOST) as usize;
    if 3 * groups.len() > most {
        groups = vec![(String::new(), cluster.agents.indices().collect())];
    }
    let is_each = cluster.agents.len() + groups.len() <= most;
    let parts = groups.iter().cartesian_product([false, true]).flat_map(|((group, agents), goes)| {
        let hosts = agents.iter().copied().filter(|&agent| gone.contains(agent) == goes).collect_vec();
        hosts
            .chunks(if is_each { 1 } else { usize::MAX })
            .map(|hosts| column(group, hosts.to_vec(), goes))
            .collect_vec()
    });
    parts.collect()
}

pub fn shrinking(snapshot: &Snapshot, plan: &Shrinking, frame: Frame) -> Picture {
    let (cluster, width, mut ground, mut marks) = (&snapshot.cluster, frame.width, Sheet::default(), Vec::new());
    let legend = [
        (Swatch::Fill(STAYS), "CPU that stays in place"),
        (Swatch::Fill(MOVES), "CPU that moves"),
        (Swatch::Fill(LINE), "Free"),
        (Swatch::Outline(OFF), "Switched off"),
    ];
    let top = ground.legend(width, legend.map(|(swatch, label)| (swatch, label.to_owned())));
    let room = if frame.is_narrow() { width } else { (width - GAP) / 2.0 };
    let columns = columns(snapshot, plan, room);
    let groups = columns.chunk_by(|a, b| a.group == b.group).collect_vec();
    let (pitch, tallest) = (
        room / (columns.len() + groups.len()).saturating_sub(1).max(1) as f32,
        columns.iter().map(|one| one.total).max().unwrap_or(0).max(1),
    );
    for is_after in [false, true] {
        let (left, head) = match (is_after, frame.is_narrow()) {
            (false, _) => (0.0, top),
            (true, false) => (room + GAP, top),
            (true, true) => (0.0, top + PANEL),
        };
        let (floor, is_on) = (head + 54.0 + HEIGHT, |column: &&Column| !(is_after && column.goes));
        let hosts = |columns: &[Column]| columns.iter().filter(is_on).map(|column| column.hosts.len()).sum::<usize>();
        let sum = |of: fn(&Column) -> Milli| columns.iter().filter(is_on).map(of).fold(0, Milli::saturating_add);
        let (total, allocated) = (
            sum(|one| one.total),
            if is_after { sum(|one| one.allocated.saturating_add(one.gained)) } else { sum(|one| one.allocated) },
        );
        let figures = format!(
            "{}, {}, {} allocated",
            plural(hosts(&columns), "host"),
            cluster.say(CPUS, total),
            percent(allocated, total)
        );
        ground.write((left, head + 8.0), Anchor::Start, QUIET, if is_after { "After" } else { "Today" });
        ground.words(
            (left, head + 30.0),
            Font { size: 16, ..STRONG }.inked(if is_after && !plan.remove.is_empty() { GOOD } else { INK }),
            &figures,
            room,
        );
        let mut x = left;
        for group in &groups {
            let (length, name) = (group.len() as f32 * pitch, &group[0].group);
            let label = QUIET.first_that_fits(
                [&format!("{name}: {}", plural(hosts(group), "host")), name, &count(hosts(group))],
                length + pitch - 4.0,
            );
            ground.write((x + length / 2.0, floor + 14.0), Anchor::Middle, QUIET, label.trim_start_matches(": "));
            for column in *group {
                let level = |amount: Milli| floor - HEIGHT * amount.min(column.total) as f32 / tallest as f32;
                let span = |from: Milli, to: Milli| Rect::new(x + 1.0, level(to), pitch - 2.0, level(from) - level(to));
                let (mut sheet, whole) = (Sheet::default(), span(0, column.total));
                let (staying, moving) = if column.goes {
                    (0, column.allocated)
                } else {
                    (column.allocated, if is_after { column.gained } else { 0 })
                };
                let said = if is_on(&column) {
                    sheet.fill(whole, LINE);
                    (staying > 0).then(|| sheet.fill(span(0, staying), STAYS));
                    (moving > 0).then(|| sheet.fill(span(staying, staying.saturating_add(moving)), MOVES));
                    format!(
                        "{} of its {} allocated.",
                        cluster.say(CPUS, staying.saturating_add(moving)),
                        cluster.say(CPUS, column.total)
                    )
                } else {
                    sheet.outline(whole, OFF);
                    "Switched off.".to_owned()
                };
                let (first, when) = (column.hosts[0], if is_after { "after" } else { "today" });
                let who = if let [only] = column.hosts[..] {
                    cluster.hostname(only).to_owned()
                } else {
                    plural(column.hosts.len(), "host")
                };
                let mark = Mark::new(
                    format!("{when} {}", cluster.mesos_id(first)),
                    Rect::new(x, floor - HEIGHT, pitch, HEIGHT),
                    sheet,
                    format!("{who}, {when}"),
                )
                .saying(said);
                marks.push(if column.hosts.len() == 1 {
                    mark.leading(links::agent(cluster, first), "opens the agent")
                } else {
                    mark
                });
                x += pitch;
            }
            x += pitch;
        }
    }
    let note = columns
        .iter()
        .any(|column| column.hosts.len() > 1)
        .then_some("A column is all the hosts of a group that stay, or all that go.");
    Picture::new(width, top + if frame.is_narrow() { 2.0 * PANEL } else { PANEL }, ground, marks).noting(note)
}
