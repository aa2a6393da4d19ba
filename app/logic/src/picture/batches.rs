//! How many instances of each service run, through one batch after another.

use super::Frame;
use super::legend::Swatch;
use super::marks::{Mark, Picture, Rect};
use super::sheet::{Anchor, Sheet, Stroke};
use super::text::{PLAIN, QUIET, STRONG};
use crate::ink::*;
use crate::page_text::prose;
use itertools::Itertools;
use model::plan::{Batch, BatchState, Impact};
use model::search::framework_key;
use model::snapshot::Snapshot;
use model::words::{count, plural};
use queries::links;

const MOST_SERVICES: usize = 16;
const ROW: f32 = 30.0;
const NARROWEST_BATCH: f32 = 30.0;
const RUNNING: Ink = Ink::Token("accent");
const MOVING: Stroke = Stroke::dashed(RUNNING);
const STUCK: Ink = Ink::Token("bad-fill");

pub fn batches(snapshot: &Snapshot, batches: &[Batch], frame: Frame) -> Picture {
    let (width, mut ground) = (frame.width, Sheet::default());
    let (left, right) = ((width * 0.3).min(200.0), width - 52.0);
    let shown = &batches[..batches.len().min(((right - left) / NARROWEST_BATCH) as usize)];
    let all = || shown.iter().flat_map(|batch| &batch.services).filter(|one| !one.is_job);
    let same = |a: &Impact, b: &Impact| (a.framework, &a.name) == (b.framework, &b.name);
    let services =
        all().sorted_by_key(|one| (!one.is_short(), 1000 * (one.running - one.down) / one.running.max(1), &one.name));
    let services = services.unique_by(|one| (one.framework, &one.name)).collect_vec();
    let legend =
        [(Swatch::Fill(RUNNING), "Keeps running"), (Swatch::Outline(MOVING), "Stops, to start elsewhere")].into_iter();
    let legend =
        legend.chain(all().any(Impact::is_short).then_some((Swatch::Fill(STUCK), "Down until its host is back")));
    let top = ground.legend(width, legend.map(|(swatch, label)| (swatch, label.to_owned()))) + 38.0;
    let pitch = (right - left) / shown.len().max(1) as f32;
    ground.write((0.0, top - 30.0), Anchor::Start, QUIET, "Batch");
    ground.write((width, top - 12.0), Anchor::End, QUIET, "Lowest");
    for (place, batch) in shown.iter().enumerate() {
        let (middle, hosts) = (left + (place as f32 + 0.5) * pitch, plural(batch.agents.len(), "host"));
        let with_state = format!("{hosts}, {}", batch.state.name());
        let label = if batch.state == BatchState::Waiting { &hosts } else { &with_state };
        ground.write((middle, top - 30.0), Anchor::Middle, STRONG, count(place + 1));
        ground.write((middle, top - 12.0), Anchor::Middle, QUIET, QUIET.first_that_fits([label, &hosts], pitch - 4.0));
    }
    let row = |(place, service): (usize, &&Impact)| {
        let (area, mut sheet) = (Rect::new(0.0, top + place as f32 * ROW, width, ROW), Sheet::default());
        let (middle, height) = (area.middle().1, ROW - 6.0);
        let through = shown.iter().map(|batch| batch.services.iter().find(|one| same(one, service))).collect_vec();
        sheet.words((0.0, middle), PLAIN, end_of(&service.name, left - 8.0), left - 8.0);
        for (place, impact) in through.iter().enumerate() {
            let (down, stuck) = impact.map_or((0, 0), |one| (one.down, one.stuck.unwrap_or(0).min(one.down)));
            let level =
                |instances: usize| area.bottom() - 3.0 - height * instances as f32 / service.running.max(1) as f32;
            let span = |from: usize, to: usize| {
                Rect::new(left + place as f32 * pitch + 1.0, level(to), pitch - 2.0, level(from) - level(to))
            };
            let up = service.running - down;
            (up > 0).then(|| sheet.fill(span(0, up), RUNNING));
            (stuck > 0).then(|| sheet.fill(span(up, up + stuck), STUCK));
            (down > stuck).then(|| sheet.outline(span(up + stuck, service.running), MOVING));
        }
        let lowest = service.running - through.iter().flatten().map(|one| one.down).max().unwrap_or(0);
        let figure = format!("{} of {}", count(lowest), count(service.running));
        sheet.write(
            (width, middle),
            Anchor::End,
            if lowest == 0 { STRONG.inked(BAD) } else { PLAIN },
            PLAIN.first_that_fits([&figure, &count(lowest)], 48.0),
        );
        let framework = framework_key(&snapshot.cluster, service.framework);
        Mark::new(
            format!("{framework} {}", service.name),
            area,
            sheet,
            format!("{}: at least {figure} run", service.name),
        )
        .saying(prose(snapshot, service.outlook()))
        .leading(links::service(&service.name, Some(framework)), "opens the service")
    };
    let marks = services.iter().take(MOST_SERVICES).enumerate().map(row).collect_vec();
    let note = (services.len() > marks.len() || batches.len() > shown.len()).then(|| {
        format!(
            "This shows the first {} of the {} batches, and the {} that fall lowest in them.",
            count(shown.len()),
            count(batches.len()),
            plural(marks.len(), "service")
        )
    });
    Picture::new(width, top + marks.len() as f32 * ROW, ground, marks).noting(note)
}

/// As many of the last parts of a path as have room.
fn end_of(path: &str, room: f32) -> &str {
    let ends = [path].into_iter().chain(path.match_indices('/').map(|(at, _)| &path[at + 1..]));
    ends.find_or_last(|end| PLAIN.width(end) <= room).unwrap_or(path)
}
