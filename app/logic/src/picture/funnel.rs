//! Agents through the rules, one step after another. It runs downwards on a phone.

use super::Frame;
use super::legend::Swatch;
use super::marks::{Mark, Picture, Rect};
use super::sheet::{Anchor, Sheet, Stroke, tenth};
use super::text::{Font, PLAIN, QUIET, STRONG};
use crate::ink::*;
use model::cluster::Cluster;
use model::explain::Half;
use model::explain::{self, Stage, too_little};
use model::gates::Explanation;
use model::services::ServiceExplanation;
use model::words::{count, plural};
use queries::routing::AgentSelection;
use queries::routing::Destination;
use queries::routing::params::AtStage;
use queries::routing::params::Selected;

/// Up to this many agents are each a slab.
const MOST_SLABS: usize = 40;
const HEIGHT: f32 = 190.0;
/// With less room for each, the stages are rows.
const NARROWEST_STAGE: f32 = 48.0;
const STILL_IN: Ink = Ink::Token("accent");
const DROPPED: Ink = Ink::Token("bad-fill");
const WITH_FIX: Stroke = Stroke::of(Ink::Token("good-fill"), 1.0);

#[derive(Clone, PartialEq)]
pub struct FunnelStage {
    title: String,
    /// What it asks for.
    detail: String,
    /// Only a funnel that goes on into a scheduler has halves.
    half: Option<Half>,
    /// If not, the agents are let through by a default.
    is_known: bool,
    dropped: usize,
    left: usize,
    /// How many would be left with the best fix.
    with_fix: usize,
    /// Lists those that drop out.
    to: Destination,
}

impl FunnelStage {
    fn first(agents: usize, to: Destination) -> Self {
        Self {
            title: "All agents".to_owned(),
            detail: String::new(),
            half: None,
            is_known: true,
            dropped: 0,
            left: agents,
            with_fix: 0,
            to,
        }
    }

    fn name(&self) -> String {
        format!("{} {}", self.title, self.detail).trim_end().to_owned()
    }
}

/// All agents, Mesos's steps, and then the scheduler's.
pub fn service_stages(explanation: &ServiceExplanation) -> Vec<FunnelStage> {
    let first = FunnelStage {
        half: Some(Half::Mesos),
        ..FunnelStage::first(explanation.all_agents, Destination::here(AtStage::default()))
    };
    let stages = explanation.stages.iter().map(|stage| FunnelStage {
        title: stage.title.clone(),
        detail: stage.detail.clone(),
        half: Some(stage.half),
        is_known: stage.half != Half::Scheduler,
        dropped: stage.dropped,
        left: stage.left,
        with_fix: stage.with_fix,
        to: Destination::here(AtStage { stage: Some(stage.id.clone()) }),
    });
    [first].into_iter().chain(stages).collect()
}

/// All agents, each of Mesos's steps, and a last one if some offers could start no task.
pub fn funnel_stages(cluster: &Cluster, shown: &Explanation, fixed: Option<&Explanation>) -> Vec<FunnelStage> {
    let (all, with_fix) = (cluster.agents.len(), fixed.map(explain::funnel).unwrap_or_default());
    let left_with_fix =
        |step| fixed.map_or(0, |_| with_fix.iter().rfind(|one| one.step <= step).map_or(all, |one| one.left));
    let listing = |show| Destination::here(Selected { show });
    let first = FunnelStage::first(all, listing(None));
    let steps = explain::funnel(shown).into_iter().map(|Stage { step, dropped, left }| FunnelStage {
        title: step.title().to_owned(),
        is_known: step.is_known(cluster) || !dropped.is_empty(),
        dropped: dropped.count(),
        left,
        with_fix: left_with_fix(step),
        ..FunnelStage::first(all, listing(Some(AgentSelection::DroppedAt(step))))
    });
    let (dropped, useful) =
        (too_little(shown).count(), |one: &Explanation| one.open().without(&too_little(one)).count());
    let last = (dropped > 0).then(|| FunnelStage {
        title: "Enough for a task".to_owned(),
        dropped,
        left: useful(shown),
        with_fix: fixed.map_or(0, useful),
        ..FunnelStage::first(all, listing(Some(AgentSelection::TooLittle)))
    });
    [first].into_iter().chain(steps).chain(last).collect()
}

pub fn funnel(stages: &[FunnelStage], chosen: Option<&Destination>, frame: Frame) -> Picture {
    let is_chosen = |stage: &FunnelStage| Some(&stage.to) == chosen;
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
    if frame.is_narrow() || width / (stages.len() as f32) < NARROWEST_STAGE {
        let mut y = top;
        for (place, stage) in stages.iter().enumerate() {
            if let Some(half) = stage.half.filter(|_| place == 0 || stages[place - 1].half != stage.half) {
                ground.words((0.0, y + 12.0), STRONG, heading(half), width);
                y += 26.0;
            }
            let (area, mut sheet) = (Rect::new(0.0, y, width, 44.0), Sheet::default());
            y += 46.0;
            let taken = sheet.write((width, area.y + 11.0), Anchor::End, STRONG, left(stage));
            sheet.write((width - taken - 8.0, area.y + 11.0), Anchor::End, PLAIN.inked(BAD), dropped(stage));
            sheet.words((0.0, area.y + 11.0), PLAIN, &stage.name(), width - 110.0);
            let per_agent = width / all.max(1) as f32;
            column(&mut sheet, stage, all, |from, to| {
                Rect::new(from as f32 * per_agent, area.y + 22.0, (to - from) as f32 * per_agent, 18.0)
            });
            marks.push(mark(stage, area, sheet, is_chosen(stage)));
        }
        return Picture::new(width, y, ground, marks);
    }
    let (above, below) = if stages.iter().any(|stage| stage.half.is_some()) { (68.0, 62.0) } else { (40.0, 40.0) };
    let (pitch, floor, per_agent) = (width / stages.len() as f32, top + above + HEIGHT, HEIGHT / all.max(1) as f32);
    let mut start = 0.0;
    for alike in stages.chunk_by(|a, b| a.half == b.half) {
        let band = Rect::new(start, top, alike.len() as f32 * pitch, floor - top + below).inset(1.5);
        if let Some(half) = alike[0].half {
            ground.fill(band, Ink::Token(if half == Half::Mesos { "well" } else { "accent-soft" }));
            ground.words((band.x + 12.0, top + 18.0), STRONG, heading(half), band.w - 20.0);
        }
        start += alike.len() as f32 * pitch;
    }
    let (bar, level) = ((pitch * 0.36).min(44.0), |agents: usize| tenth(floor - agents as f32 * per_agent));
    for (place, stage) in stages.iter().enumerate() {
        let (area, mut sheet) =
            (Rect::new(place as f32 * pitch, floor - HEIGHT - 40.0, pitch, HEIGHT + 40.0 + below), Sheet::default());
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
        let lines = [&stage.title, &stage.detail]
            .into_iter()
            .flat_map(|text| font.wrap(text, pitch - 6.0))
            .filter(|line| !line.is_empty());
        for (line, words) in lines.take(3).enumerate() {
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
    Picture::new(width, floor + below + 1.0, ground, marks)
}

fn heading(half: Half) -> &'static str {
    match half {
        Half::Mesos => "First, Mesos offers",
        Half::Marathon => "Then Marathon accepts or declines",
        Half::Scheduler => "Then its scheduler",
    }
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
    let mark = Mark::new(stage.name(), area, sheet, format!("{} {change}{}", stage.name(), left(stage)))
        .saying(
            (stage.with_fix > stage.left)
                .then(|| format!("With the fix, {} would be left.", plural(stage.with_fix, "agent"))),
        )
        .leading(
            stage.to.clone(),
            if stage.dropped > 0 { "lists the agents that drop out" } else { "lists its agents" },
        );
    Mark { is_chosen, ..mark.worth("dropped", stage.dropped as i64) }
}
