//! The number of a service's instances over time.

use super::Frame;
use super::glyph::Glyph;
use super::legend::Swatch;
use super::marks::{Mark, Picture, Rect};
use super::sheet::{Anchor, Sheet, Stroke, drawn, tenth};
use super::text::QUIET;
use super::text::{Font, STRONG};
use crate::ink::*;
use itertools::Itertools;
use model::cluster::Timestamp;
use model::services::{Course, OneService};
use model::words::{count, duration, plural};
use queries::links;

const HEIGHT: f32 = 140.0;
/// Restarts that are closer than this share a mark.
const MARK_PITCH: f32 = 26.0;
const RUNNING: Ink = Ink::Token("accent");
const RESTART: Ink = Ink::Token("bad-fill");
const WANTED: Stroke = Stroke::dashed(INK);
const TICKS_S: [i64; 13] = [10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 43_200, 86_400, 172_800];

/// It reaches back at most `span_ms`.
pub fn course(one: &OneService, Course { steps, restarts, to }: &Course, span_ms: i64, frame: Frame) -> Picture {
    let from = steps.first().map_or(*to, |&(first, _)| first).max(to - span_ms).min(to - 1000);
    let steps = &steps[steps.partition_point(|&(time, _)| time <= from).saturating_sub(1)..];
    let (restarts, wanted) = (&restarts[restarts.partition_point(|&end| end < from)..], one.service.wanted());
    let (fewest, most) = steps.iter().map(|&(_, running)| running).minmax().into_option().unwrap_or_default();

    let (width, mut ground) = (frame.width, Sheet::default());
    let legend = [
        (true, Swatch::Fill(RUNNING), "Running"),
        (!restarts.is_empty(), Swatch::Cell(RESTART, Glyph::Cross, CARD), "Restart"),
        (wanted.is_some(), Swatch::Outline(WANTED), "Wanted"),
    ];
    let top = 8.0
        + ground.legend(
            width,
            legend.into_iter().filter(|entry| entry.0).map(|(_, swatch, label)| (swatch, label.to_owned())),
        );
    let ceiling = most.max(wanted.unwrap_or(1)).max(1);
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
    let units = [(86_400_000, "d"), (3_600_000, "h"), (60_000, "min")];
    let (unit_ms, unit) = units.into_iter().find(|&(length, _)| tick >= length).unwrap_or((1000, "s"));
    for ago in (0..=(to - from) / tick).map(|number| number * tick).filter(|ago| x(to - ago) > plot.x + 30.0) {
        let (anchor, words) = if ago == 0 {
            (Anchor::End, "now".to_owned())
        } else {
            (Anchor::Middle, format!("{} {unit} ago", ago / unit_ms))
        };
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
    let mut area = drawn(|sheet| _ = sheet.path(outline, Some(RUNNING), None));
    if let Some(wanted) = wanted {
        // How many were wanted before its last change is not known.
        let changed = one.service.scheduled.as_ref().and_then(|scheduled| scheduled.changed).unwrap_or(from);
        area.line(
            (x(changed).min(plot.right() - 12.0), y(wanted)),
            (plot.right(), y(wanted)),
            Stroke { width: 1.5, ..WANTED },
        );
    }
    let whole = Mark::new("running", plot, area, format!("{range} ran in the last {}", duration(to - from)));
    let together = restarts.chunk_by(|&a, &b| (x(a) / MARK_PITCH) as u32 == (x(b) / MARK_PITCH) as u32);
    let restarts = together.map(|ends| {
        let end = ends[ends.len() / 2];
        let before = steps[..steps.partition_point(|&(time, _)| time < end)].last().map_or(0, |&(_, running)| running);
        let at = (x(end), y(before));
        let area = Rect::new(at.0 - 8.0, at.1 - 8.0, 16.0, 16.0);
        let mut sign = drawn(|sheet| _ = sheet.fill(area, RESTART).outline(area, Stroke::of(CARD, 1.5)));
        match ends.len() {
            number @ 2..100 => {
                _ = sign.write(at, Anchor::Middle, Font { size: 10, ..STRONG.inked(CARD) }, count(number))
            }
            _ => _ = sign.glyph(at, Glyph::Cross, CARD),
        }
        let (key, ago) = (ends[0].to_string(), duration(to - end));
        match one.restarts.iter().find(|task| ends.len() == 1 && task.ended == Some(end)) {
            Some(task) => Mark::new(key, area, sign, format!("An instance {} {ago} ago", task.state.as_verb(1)))
                .saying(task.why())
                .leading(links::run(task), "opens the task"),
            None => Mark::new(key, area, sign, format!("{} about {ago} ago", plural(ends.len(), "restart"))),
        }
    });
    Picture::new(width, plot.bottom() + 24.0, ground, [whole].into_iter().chain(restarts).collect())
}
