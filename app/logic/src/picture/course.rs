//! The number of a service's instances over time.

use super::Frame;
use super::glyph::Glyph;
use super::legend::Swatch;
use super::marks::{Mark, Picture, Rect};
use super::sheet::{Anchor, Sheet, Stroke, drawn, tenth};
use super::text::QUIET;
use crate::ink::*;
use itertools::Itertools;
use model::cluster::Timestamp;
use model::services::{Course, OneService};
use model::words::{count, duration, plural};
use queries::links;

const HEIGHT: f32 = 140.0;
const MOST_RESTARTS: usize = 40;
const RUNNING: Ink = Ink::Token("accent");
const RESTART: Ink = Ink::Token("bad-fill");
const TICKS_S: [i64; 13] = [10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 43_200, 86_400, 172_800];

/// It reaches back at most `span_ms`.
pub fn course(one: &OneService, Course { steps, to }: &Course, span_ms: i64, frame: Frame) -> Picture {
    let from = steps.first().map_or(*to, |&(first, _)| first).max(to - span_ms).min(to - 1000);
    let steps = &steps[steps.partition_point(|&(time, _)| time <= from).saturating_sub(1)..];
    let restarts = one.restarts.iter().filter_map(|task| Some((task, task.ended.filter(|&end| end >= from)?)));
    let restarts = restarts.take(MOST_RESTARTS).collect_vec();
    let (fewest, most) = steps.iter().map(|&(_, running)| running).minmax().into_option().unwrap_or_default();

    let (width, mut ground) = (frame.width, Sheet::default());
    let legend = [
        (true, Swatch::Fill(RUNNING), "Running"),
        (!restarts.is_empty(), Swatch::Cell(RESTART, Glyph::Cross, CARD), "Restart"),
    ];
    let top = 8.0
        + ground.legend(
            width,
            legend.into_iter().filter(|entry| entry.0).map(|(_, swatch, label)| (swatch, label.to_owned())),
        );
    let ceiling = most.max(1);
    let left = QUIET.width(&count(ceiling)) + 12.0;
    let plot = Rect::new(left, top, width - left - 10.0, HEIGHT);
    let x =
        |time: Timestamp| tenth(plot.x + plot.w * ((time.clamp(from, *to) - from) as f64 / (to - from) as f64) as f32);
    let y = |running: usize| tenth(plot.bottom() - plot.h * running as f32 / ceiling as f32);

    for level in (0..=ceiling).step_by(ceiling.div_ceil(5)) {
        ground.line((plot.x, y(level)), (plot.right(), y(level)), Stroke::of(LINE, 1.0));
        ground.write((plot.x - 8.0, y(level)), Anchor::End, QUIET, count(level));
    }
    let has_room = |seconds: &i64| x(*to) - x(to - seconds * 1000) >= 96.0;
    let tick = TICKS_S.into_iter().find(has_room).unwrap_or(i64::MAX / 1000) * 1000;
    for ago in (0..=(to - from) / tick).map(|number| number * tick).filter(|ago| x(to - ago) > plot.x + 30.0) {
        let (anchor, words) =
            if ago == 0 { (Anchor::End, "now".to_owned()) } else { (Anchor::Middle, format!("{} ago", duration(ago))) };
        ground.line((x(to - ago), plot.bottom()), (x(to - ago), plot.bottom() + 4.0), Stroke::of(EDGE, 1.0));
        ground.write((x(to - ago), plot.bottom() + 14.0), anchor, QUIET, words);
    }

    let stairs: String = steps.iter().map(|&(time, running)| format!("H{}V{}", x(time), y(running))).collect();
    let outline = format!("M{} {}{stairs}H{}V{}z", x(from), y(0), x(*to), y(0));
    let range = if fewest == most {
        plural(most, "instance")
    } else {
        format!("{} to {}", count(fewest), plural(most, "instance"))
    };
    let area = drawn(|sheet| _ = sheet.path(outline, Some(RUNNING), None));
    let whole = Mark::new("running", plot, area, format!("{range} ran in the last {}", duration(to - from)));
    let restarts = restarts.into_iter().rev().map(|(task, end)| {
        let before = steps[..steps.partition_point(|&(time, _)| time < end)].last().map_or(0, |&(_, running)| running);
        let at = (x(end), y(before));
        let area = Rect::new(at.0 - 8.0, at.1 - 8.0, 16.0, 16.0);
        let sign = drawn(|sheet| {
            _ = sheet.fill(area, RESTART).outline(area, Stroke::of(CARD, 1.5)).glyph(at, Glyph::Cross, CARD)
        });
        Mark::new(
            format!("{} {end}", task.id),
            area,
            sign,
            format!("An instance {} {} ago", task.state.as_verb(1), duration(to - end)),
        )
        .saying(task.why())
        .leading(links::run(task), "opens the task")
    });
    Picture::new(width, plot.bottom() + 24.0, ground, [whole].into_iter().chain(restarts).collect())
}
