//! Each service as a column of its instances, the services of one team together.

use super::Frame;
use super::glyph::Glyph;
use super::legend::Swatch;
use super::marks::{Mark, Picture, Rect};
use super::sheet::{Anchor, Sheet, Stroke};
use super::text::{PLAIN, QUIET, STRONG};
use crate::ink::*;
use crate::page_text::PageText;
use itertools::Itertools;
use model::findings::Severity;
use model::order::Ordered;
use model::services::Service;
use model::words::{count, plural};
use queries::links;

const MOST_SERVICES: usize = 20;
/// More instances than this are one bar.
const MOST_MARKS: usize = 12;
const HEIGHT: f32 = 132.0;
const RUNNING: Ink = Ink::Token("accent");
const UNHEALTHY: Ink = Ink::Token("bad-fill");
const PENDING: Stroke = Stroke::dashed(RUNNING);
const MISSING: Stroke = Stroke::dashed(UNHEALTHY);

pub struct ServiceColumn {
    pub service: Service,
    pub group: String,
    /// The worst finding about it.
    pub trouble: Option<(Severity, PageText)>,
}

/// `columns` has those in trouble first. On a phone, each is a row.
pub fn instances(columns: &[ServiceColumn], frame: Frame) -> Picture {
    let (width, is_narrow, mut ground) = (frame.width, frame.is_narrow(), Sheet::default());
    let most = if is_narrow { MOST_SERVICES } else { MOST_SERVICES.min((width / 56.0) as usize) };
    let shown = frame.steady.arrange(columns.iter().take(most), |column| key(&column.service));
    let shown = shown.into_iter().ordered_by_key(|column| &column.group).collect_vec();
    let has = |test: fn(&Service) -> usize| shown.iter().any(|column| test(&column.service) > 0);
    let is_marked =
        |severity| shown.iter().any(|column| column.trouble.as_ref().is_some_and(|(its, _)| *its == severity));
    let legend = [
        (true, Swatch::Fill(RUNNING), "Running"),
        (has(|one| one.unhealthy), Swatch::Cell(UNHEALTHY, Glyph::Cross, CARD), "Unhealthy"),
        (has(|one| one.pending), Swatch::Outline(PENDING), "Starting"),
        (has(|one| height(one) - one.running - one.pending), Swatch::Outline(MISSING), "Wanted, and missing"),
        (is_marked(Severity::Error), Swatch::Glyph(Glyph::Cross, BAD), "Down"),
        (is_marked(Severity::Warning), Swatch::Glyph(Glyph::Triangle, WARN), "In trouble"),
        (is_marked(Severity::Info), Swatch::Glyph(Glyph::Ring, MUTED), "Worth a look"),
    ];
    let top = ground
        .legend(width, legend.into_iter().filter(|entry| entry.0).map(|(_, swatch, label)| (swatch, label.to_owned())));
    let largest = shown.iter().map(|column| height(&column.service)).max().unwrap_or(0).max(4);
    let (pitch, floor) = ((width / shown.len().max(1) as f32).min(110.0), top + 36.0 + HEIGHT);
    let (mut marks, mut y) = (Vec::new(), top);
    for (group, members) in &shown.iter().enumerate().chunk_by(|(_, column)| &column.group) {
        let members = members.collect_vec();
        if is_narrow {
            ground.words((0.0, y + 12.0), STRONG, group, width);
            y += 24.0;
        } else {
            let (left, length) = (members[0].0 as f32 * pitch + 4.0, members.len() as f32 * pitch - 8.0);
            ground.line((left, floor + 28.0), (left + length, floor + 28.0), Stroke::of(EDGE, 2.0));
            ground.write((left + length / 2.0, floor + 42.0), Anchor::Middle, STRONG, STRONG.fit(group, length + 6.0));
        }
        for &(place, column) in &members {
            let (service, mut sheet) = (&column.service, Sheet::default());
            let font = if column.trouble.as_ref().is_some_and(|trouble| trouble.0 > Severity::Info) {
                STRONG.inked(BAD)
            } else {
                PLAIN
            };
            let name = &short_name(&service.name, members.iter().map(|(_, other)| &*other.service.name));
            let area = if is_narrow {
                Rect::new(0.0, y, width, 24.0)
            } else {
                Rect::new(place as f32 * pitch, top, pitch, floor - top + 24.0)
            };
            let (left, bar) = (width * 0.34, (pitch - 14.0).min(40.0));
            let per_instance = if is_narrow { width - left - 60.0 } else { HEIGHT } / largest as f32;
            let span = |from: usize, to: usize| {
                let (start, length) = (from as f32 * per_instance, (to - from) as f32 * per_instance);
                if is_narrow {
                    Rect::new(left + start, y + 2.0, length, 20.0)
                } else {
                    Rect::new(area.middle().0 - bar / 2.0, floor - start - length, bar, length)
                }
            };
            stack(&mut sheet, service, largest <= MOST_MARKS, span);
            let end = span(0, height(service));
            let (figure, sign) = if is_narrow {
                ((end.right() + 16.0, y + 12.0), (end.right() + 42.0, y + 12.0))
            } else {
                ((area.middle().0, end.y - 9.0), (area.middle().0, end.y - 26.0))
            };
            let of_wanted = service
                .wanted()
                .filter(|&wanted| wanted != service.running)
                .map(|wanted| format!("/{}", count(wanted)));
            sheet.write(figure, Anchor::Middle, QUIET, count(service.running) + &of_wanted.unwrap_or_default());
            match is_narrow {
                true => sheet.words((0.0, y + 12.0), font, name, left - 6.0),
                false => {
                    sheet.write((area.middle().0, floor + 13.0), Anchor::Middle, font, font.fit(name, pitch - 2.0))
                }
            };
            match column.trouble {
                Some((Severity::Error, _)) => _ = sheet.glyph(sign, Glyph::Disc, BAD).glyph(sign, Glyph::Cross, CARD),
                Some((Severity::Warning, _)) => {
                    _ = sheet.glyph(sign, Glyph::Disc, WARN).glyph(sign, Glyph::Triangle, CARD)
                }
                Some((Severity::Info, _)) => _ = sheet.glyph(sign, Glyph::Ring, MUTED),
                None => {}
            }
            let mark = Mark::new(
                key(service),
                area,
                sheet,
                format!("{}: {} running", service.name, plural(service.running, "instance")),
            );
            let mark = mark
                .saying(column.trouble.as_ref().map(|(_, message)| message.clone()))
                .worth(&service.name, service.running as i64);
            marks.push(mark.leading(links::service(&service.name, Some(&service.framework.key)), "opens the service"));
            y += 26.0;
        }
    }
    let note = (columns.len() > most).then(|| format!("These are the first {most} services of the table."));
    Picture::new(width, if is_narrow { y } else { floor + 52.0 }, ground, marks).noting(note)
}

/// In instances.
fn height(service: &Service) -> usize {
    service.wanted().unwrap_or(0).max(service.running + service.pending)
}

fn key(service: &Service) -> String {
    format!("{} {}", service.framework.key, service.name)
}

/// `span` gives the place of the instances from one number up to another.
fn stack(sheet: &mut Sheet, service: &Service, is_each: bool, span: impl Fn(usize, usize) -> Rect) {
    let pieces = |from: usize, to: usize| {
        let size = if is_each { 1 } else { (to - from).max(1) };
        (from..to).step_by(size).map(|start| span(start, start + size).inset(1.0)).collect_vec()
    };
    let sound = service.running - service.unhealthy;
    pieces(0, sound).into_iter().for_each(|piece| _ = sheet.fill(piece, RUNNING));
    for piece in pieces(sound, service.running) {
        sheet.fill(piece, UNHEALTHY);
        (piece.w.min(piece.h) >= 9.0).then(|| sheet.glyph(piece.middle(), Glyph::Cross, CARD));
    }
    pieces(service.running, service.running + service.pending)
        .into_iter()
        .for_each(|piece| _ = sheet.outline(piece, PENDING));
    pieces(service.running + service.pending, height(service))
        .into_iter()
        .for_each(|piece| _ = sheet.outline(piece, MISSING));
}

/// The end of a path, after the folder that tells it from others with that end.
fn short_name<'a>(path: &'a str, neighbours: impl Iterator<Item = &'a str>) -> String {
    let end = |path: &'a str| path.rsplit('/').next().unwrap_or_default();
    let twins = neighbours.filter(|&other| other != path && end(other) == end(path)).collect_vec();
    let is_own = |folder: &&str| twins.iter().all(|twin| !twin.split('/').contains(folder));
    match path.rsplit('/').find(is_own) {
        _ if twins.is_empty() => end(path).to_owned(),
        Some(folder) => format!("{folder}/{}", end(path)),
        None => path.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::short_name;

    #[test]
    fn like_names_keep_the_folder_that_differs() {
        let paths = ["/prod/shop/api", "/staging/shop/api", "/prod/shop/web"];
        assert_eq!(paths.map(|path| short_name(path, paths.into_iter())), ["prod/api", "staging/api", "web"]);
    }
}
