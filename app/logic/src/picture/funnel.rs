//! Agents through the rules, one step after another. It runs downwards on a phone.

use super::Frame;
use super::legend::Swatch;
use super::marks::{Mark, Picture, Rect};
use super::sheet::{Anchor, Sheet, Stroke, tenth};
use super::text::{Font, PLAIN, QUIET, STRONG};
use crate::ink::*;
use model::cluster::Cluster;
use model::explain::{self, Stage, too_little};
use model::gates::Explanation;
use model::words::{count, plural};
use queries::routing::AgentSelection;
use queries::routing::Destination;
use queries::routing::params::Selected;

/// Up to this many agents are each a slab.
const MOST_SLABS: usize = 40;
const HEIGHT: f32 = 190.0;
const STILL_IN: Ink = Ink::Token("accent");
const DROPPED: Ink = Ink::Token("bad-fill");
const WITH_FIX: Stroke = Stroke::of(Ink::Token("good-fill"), 1.0);

#[derive(Clone, PartialEq)]
pub struct FunnelStage {
    title: &'static str,
    /// If not, the agents are let through by a default.
    is_known: bool,
    dropped: usize,
    left: usize,
    /// How many would be left with the best fix.
    with_fix: usize,
    /// Of those that drop out.
    selection: Option<AgentSelection>,
}

/// All agents, each of Mesos's steps, and a last one if some offers could start no task.
pub fn funnel_stages(cluster: &Cluster, shown: &Explanation, fixed: Option<&Explanation>) -> Vec<FunnelStage> {
    let (all, with_fix) = (cluster.agents.len(), fixed.map(explain::funnel).unwrap_or_default());
    let left_with_fix =
        |step| fixed.map_or(0, |_| with_fix.iter().rfind(|one| one.step <= step).map_or(all, |one| one.left));
    let first =
        FunnelStage { title: "All agents", is_known: true, dropped: 0, left: all, with_fix: 0, selection: None };
    let steps = explain::funnel(shown).into_iter().map(|Stage { step, dropped, left }| FunnelStage {
        title: step.title(),
        is_known: step.is_known(cluster) || !dropped.is_empty(),
        dropped: dropped.count(),
        left,
        with_fix: left_with_fix(step),
        selection: Some(AgentSelection::DroppedAt(step)),
    });
    let (dropped, useful) =
        (too_little(shown).count(), |one: &Explanation| one.open().without(&too_little(one)).count());
    let last = (dropped > 0).then(|| FunnelStage {
        title: "Enough for a task",
        is_known: true,
        dropped,
        left: useful(shown),
        with_fix: fixed.map_or(0, useful),
        selection: Some(AgentSelection::TooLittle),
    });
    [first].into_iter().chain(steps).chain(last).collect()
}

pub fn funnel(stages: &[FunnelStage], chosen: Option<&AgentSelection>, frame: Frame) -> Picture {
    let is_chosen = |stage: &FunnelStage| chosen.is_some() && stage.selection.as_ref() == chosen;
    let (all, width, mut ground) = (stages.first().map_or(0, |first| first.left), frame.width, Sheet::default());
    let legend = [
        (true, Swatch::Fill(STILL_IN), "Still in"),
        (true, Swatch::Fill(DROPPED), "Drops out here"),
        (stages.iter().any(|stage| !stage.is_known), Swatch::Hatch(Hue::Amber), "Unknown, and let through"),
        (
            stages.iter().any(|stage| stage.with_fix > stage.left + stage.dropped),
            Swatch::Outline(WITH_FIX),
            "Would get here with the fix",
        ),
    ];
    let top = ground
        .legend(width, legend.into_iter().filter(|entry| entry.0).map(|(_, swatch, label)| (swatch, label.to_owned())));
    let mut marks = Vec::new();
    if frame.is_narrow() {
        for (place, stage) in stages.iter().enumerate() {
            let (area, mut sheet) = (Rect::new(0.0, top + place as f32 * 46.0, width, 44.0), Sheet::default());
            let taken = sheet.write((width, area.y + 11.0), Anchor::End, STRONG, left(stage));
            sheet.write((width - taken - 8.0, area.y + 11.0), Anchor::End, PLAIN.inked(BAD), dropped(stage));
            sheet.words((0.0, area.y + 11.0), PLAIN, stage.title, width - 110.0);
            let per_agent = width / all.max(1) as f32;
            column(&mut sheet, stage, all, |from, to| {
                Rect::new(from as f32 * per_agent, area.y + 22.0, (to - from) as f32 * per_agent, 18.0)
            });
            marks.push(mark(stage, area, sheet, is_chosen(stage)));
        }
        return Picture::new(width, top + stages.len() as f32 * 46.0, ground, marks);
    }
    let (pitch, floor, per_agent) = (width / stages.len() as f32, top + 40.0 + HEIGHT, HEIGHT / all.max(1) as f32);
    let (bar, level) = ((pitch * 0.36).min(44.0), |agents: usize| tenth(floor - agents as f32 * per_agent));
    for (place, stage) in stages.iter().enumerate() {
        let (area, mut sheet) = (Rect::new(place as f32 * pitch, top, pitch, floor - top + 40.0), Sheet::default());
        let (middle, came) = (area.middle().0, stage.left + stage.dropped);
        if place > 0 && came > 0 {
            let [from, to, bend] = [middle - pitch + bar / 2.0, middle - bar / 2.0, middle - pitch / 2.0].map(tenth);
            let (high, low) = (level(came), level(stage.left));
            ground.path(format!("M{from} {high}H{to}V{floor}H{from}z"), Some(Ink::Token("bad-faint")), None);
            ground.path(
                format!("M{from} {high}C{bend} {high} {bend} {low} {to} {low}V{floor}H{from}z"),
                Some(Ink::Token("usable")),
                None,
            );
        }

        column(&mut sheet, stage, all, |from, to| {
            Rect::new(middle - bar / 2.0, level(to), bar, (to - from) as f32 * per_agent)
        });
        let (peak, is_end) = (level(came.max(stage.with_fix)), stage.left == 0 && stage.dropped > 0);
        let (figure, font) = (Font { size: 14, ..STRONG }, if stage.dropped > 0 { STRONG.inked(BAD) } else { PLAIN });
        let is_only_with_fix = came == 0 && stage.with_fix > 0;
        let words = match is_only_with_fix {
            true => figure.first_that_fits(
                [&format!("{} with the fix", count(stage.with_fix)), &count(stage.with_fix)],
                pitch - 8.0,
            ),
            false => left(stage) + if stage.dropped > 0 && stage.is_known { " left" } else { "" },
        };
        sheet.write(
            (middle, peak - 12.0),
            Anchor::Middle,
            figure.inked(if is_end {
                BAD
            } else if is_only_with_fix {
                GOOD
            } else {
                INK
            }),
            words,
        );
        sheet.write((middle, peak - 29.0), Anchor::Middle, PLAIN.inked(BAD), dropped(stage));
        for (line, words) in font.wrap(stage.title, pitch - 6.0).into_iter().enumerate() {
            sheet.write(
                (middle, floor + 14.0 + 15.0 * line as f32),
                Anchor::Middle,
                if came == 0 { QUIET } else { font },
                words,
            );
        }
        marks.push(mark(stage, area, sheet, is_chosen(stage)));
    }
    ground.line((0.0, floor), (width, floor), Stroke::of(EDGE, 1.0));
    Picture::new(width, floor + 41.0, ground, marks)
}

fn left(stage: &FunnelStage) -> String {
    if stage.is_known { count(stage.left) } else { "unknown".to_owned() }
}

fn dropped(stage: &FunnelStage) -> String {
    if stage.dropped > 0 { format!("−{}", count(stage.dropped)) } else { String::new() }
}

/// `span` gives the place of the agents from one number up to another.
fn column(sheet: &mut Sheet, stage: &FunnelStage, all: usize, span: impl Fn(usize, usize) -> Rect) {
    let came = stage.left + stage.dropped;
    let slabs = |from: usize, to: usize| {
        let size = if all <= MOST_SLABS { 1 } else { to.saturating_sub(from).max(1) };
        (from..to).step_by(size).map(|start| span(start, start + size).inset(0.6)).collect::<Vec<_>>()
    };
    match stage.is_known {
        true => slabs(0, stage.left).into_iter().for_each(|slab| _ = sheet.fill(slab, STILL_IN)),
        false => _ = (stage.left > 0).then(|| sheet.hatch(span(0, stage.left), Hue::Amber)),
    }
    slabs(stage.left, came).into_iter().for_each(|slab| _ = sheet.fill(slab, DROPPED));
    slabs(came, stage.with_fix)
        .into_iter()
        .for_each(|slab| _ = sheet.fill(slab, Ink::Token("good-soft")).outline(slab.inset(0.4), WITH_FIX));
}

fn mark(stage: &FunnelStage, area: Rect, mut sheet: Sheet, is_chosen: bool) -> Mark {
    is_chosen.then(|| sheet.outline(area, Stroke::of(STILL_IN, 1.5)));
    let change = if stage.dropped > 0 { format!("{} → ", dropped(stage)) } else { String::new() };
    let mark = Mark::new(stage.title, area, sheet, format!("{} {change}{}", stage.title, left(stage)))
        .saying(
            (stage.with_fix > stage.left)
                .then(|| format!("With the fix, {} would be left.", plural(stage.with_fix, "agent"))),
        )
        .leading(
            Destination::here(Selected { show: stage.selection.clone() }),
            if stage.dropped > 0 { "lists the agents that drop out" } else { "lists its agents" },
        );
    Mark { is_chosen, ..mark.worth("dropped", stage.dropped as i64) }
}
