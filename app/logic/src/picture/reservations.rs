//! Reservations on their hosts.

use super::Frame;
use super::axis::Axis;
use super::glyph::Glyph;
use super::legend::Swatch;
use super::marks::{Mark, Picture, Rect};
use super::reservation_rows::{MOST_ROWS, Reserved, Row, Trouble, rows};
use super::sheet::{Anchor, Sheet, Stroke, drawn};
use super::text::{NAME, PLAIN, QUIET, STRONG};
use crate::ink::*;
use crate::page_text::prose;
use itertools::Itertools;
use model::cluster::*;
use model::order::Ordered;
use model::rollups::{Balance, Entry};
use model::snapshot::Snapshot;
use model::text;
use model::words::{Members, Text, count, plural};
use queries::links;
use queries::routing::params::Reservations;
use queries::routing::{Page, ReservationOwner};

const TRACK: f32 = 30.0;

pub fn reservations(snapshot: &Snapshot, entries: &[Entry], frame: Frame) -> Picture {
    let (cluster, width, is_narrow) = (&snapshot.cluster, frame.width, frame.is_narrow());
    let mut rows = rows(snapshot, entries);
    let hidden = rows.split_off(rows.len().min(MOST_ROWS)).len();
    let rows = frame.steady.arrange(rows, |row| row.key(cluster));
    let rows = rows.into_iter().ordered_by_key(|row| row.worst().map_or(3, |(trouble, _)| trouble as u8)).collect_vec();
    let all = || rows.iter().flat_map(|row| &row.reserved);
    let reserved: Quantities = all().map(|one| &one.balance.total).sum();
    let names = reserved.iter().map(|(name, _)| name).ordered_by_key(|&name| name == PORTS).take(3).collect_vec();

    let mut ground = Sheet::default();
    let top_role = |one: &Reserved| cluster.lineage(one.entry.role).last().unwrap_or(one.entry.role);
    let roles = all()
        .map(top_role)
        .filter(|&role| frame.hues.of(cluster, role) != Hue::Grey)
        .unique()
        .map(|role| (Swatch::Fill(Ink::Solid(frame.hues.of(cluster, role))), cluster.roles[role].name.clone()));
    let knows_use = cluster.knows_reservation_use();
    let kinds = [
        (knows_use, Swatch::Fill(MUTED), "Used"),
        (knows_use, Swatch::Hatch(Hue::Grey), "Idle"),
        (
            true,
            Swatch::Fill(WELL),
            if cluster.coverage.partial_view { "Not reserved, or hidden from you" } else { "Not reserved" },
        ),
        (all().any(|one| !one.entry.volumes(cluster).is_empty()), Swatch::Glyph(Glyph::Volume, INK), "Volume"),
    ];
    let kinds = kinds.into_iter().filter(|kind| kind.0).map(|(_, swatch, label)| (swatch, label.to_owned()));
    let troubles = all().filter_map(|one| Some(one.trouble?.0)).unique().ordered().map(|trouble| {
        let (glyph, ink) = trouble.look();
        (Swatch::Cell(ink, glyph, CARD), trouble.label().to_owned())
    });
    let mut y = ground.legend(width, roles.chain(kinds).chain(troubles));

    let (left, right, gap) =
        if is_narrow { (0.0, 8.0, 12.0) } else { ((width * 0.1).max(96.0), (width * 0.19).max(130.0), 26.0) };
    // Volumes have names, so disks get more room.
    let weight = |name| if name == DISK { 1.35 } else { 1.0 };
    let unit =
        (width - left - right - gap * (names.len() as f32 - 1.0)) / names.iter().map(|&name| weight(name)).sum::<f32>();
    let (mut x, mut axes) = (left, Vec::new());
    for &name in &names {
        let largest = rows.iter().map(|row| row.whole(cluster, name)).max().unwrap_or(0);
        let axis = Axis::up_to(name, largest, x, unit * weight(name));
        let title = [cluster.title_of(name), axis.scale.unit].into_iter().filter(|word| !word.is_empty()).join(", ");
        ground.words((x, y + 8.0), STRONG, &title, axis.width);
        axis.draw(&mut ground, y + 40.0, -1.0, "");
        axes.push((name, axis));
        x += axis.width + gap;
    }
    y += 54.0;

    let mut marks = Vec::new();
    for row in &rows {
        let top = if is_narrow { y + 46.0 } else { y };
        let (status, room) =
            if is_narrow { ((0.0, y + 30.0), width) } else { ((width - right + 20.0, y + 23.0), right - 20.0) };
        let (title, font, detail) = state(snapshot, row);
        let anchor = if is_narrow { ((width, y + 12.0), Anchor::End) } else { ((status.0, y + 7.0), Anchor::Start) };
        ground.write(anchor.0, anchor.1, font, title);
        ground.words(status, QUIET, &detail.plain(cluster), room);
        marks.push(host(
            snapshot,
            row,
            Rect::new(0.0, y, if is_narrow { width - 110.0 } else { left - 8.0 }, if is_narrow { 24.0 } else { TRACK }),
            title,
        ));
        for &(name, axis) in &axes {
            let total = row.whole(cluster, name);
            ground.fill(Rect::new(axis.left, top, axis.length(total), TRACK), WELL);
            let mut from = 0;
            let parts = row.reserved.iter().filter(|one| one.balance.total.get(name) > 0).collect_vec();
            for (place, one) in parts.iter().enumerate() {
                let end = (place + 1 == parts.len()).then_some(axis.left + axis.width);
                marks.push(part(
                    snapshot,
                    row,
                    one,
                    (name, axis),
                    (from, top),
                    end,
                    frame.hues.of(cluster, one.entry.role),
                ));
                from = from.saturating_add(one.balance.total.get(name));
            }
        }
        y = top + TRACK + 14.0;
    }
    let note =
        (hidden > 0).then(|| format!("The table also has the reservations of {}.", plural(hidden, "smaller role")));
    Picture::new(width, y - 8.0, ground, marks).noting(note)
}

fn state(Snapshot { cluster, .. }: &Snapshot, row: &Row) -> (&'static str, super::text::Font, Text) {
    let sum = |part: fn(&Balance) -> &Quantities| row.reserved.iter().map(|one| part(&one.balance)).sum::<Quantities>();
    let (used, idle) = (sum(|balance| &balance.used), sum(|balance| &balance.idle));
    let roles = text!["for ", Text::list(row.reserved.iter().map(|one| row.sum_of.unwrap_or(one.entry.role)).unique())];
    let users = row.reserved.iter().flat_map(|one| one.entry.users(cluster)).unique().collect_vec();
    let by = if users.is_empty() || row.agents.len() > 1 { roles.clone() } else { text!["by ", Text::list(users)] };
    if let Some((trouble, finding)) = row.worst() {
        let who = finding.frameworks.first().map_or_else(|| "its maker".into(), |&id| Text::from(id));
        let detail = match trouble {
            Trouble::Leaked => text![who, " is gone, but holds it"],
            Trouble::Exposed => text![who, " can be offered it"],
            Trouble::Unclaimed => "no framework can use it".into(),
        };
        return (trouble.label(), STRONG.inked(trouble.look().1), detail);
    }
    match (used.is_empty(), idle.is_empty()) {
        _ if !cluster.knows_reservation_use() => ("Use unknown", STRONG, roles),
        (true, _) => ("Idle", STRONG, roles),
        (_, true) => ("In use", STRONG, by),
        _ => ("Partly in use", STRONG, by),
    }
}

fn host(snapshot: &Snapshot, row: &Row, area: Rect, state: &str) -> Mark {
    let (cluster, first, more) = (&snapshot.cluster, row.agents[0], row.agents.len() - 1);
    if let Some(role) = row.sum_of {
        let name = &cluster.roles[role].name;
        let hosts = if more == 0 { cluster.host_label(first).to_owned() } else { plural(row.agents.len(), "host") };
        let sheet = drawn(|sheet| {
            let taken = sheet.words((0.0, area.y + 7.0), NAME, name, area.w) + 6.0;
            let (x, y) = if area.h < TRACK { (taken, area.y + 7.0) } else { (0.0, area.y + 23.0) };
            sheet.words((x, y), QUIET, &hosts, area.w - x)
        });
        let mark = Mark::new(
            format!("host {}", row.key(cluster)),
            area,
            sheet,
            format!("{name} on {hosts}: {}", state.to_lowercase()),
        );
        return mark.leading(links::role(cluster, role), "opens the role, with its reservations");
    }
    let label = cluster.host_label(first);
    let sheet = drawn(|sheet| match more {
        0 => sheet.words((0.0, area.middle().1), NAME, label, area.w),
        _ if area.h < TRACK => {
            sheet.words((0.0, area.middle().1), NAME, &format!("{label} and {} like it", count(more)), area.w)
        }
        _ => {
            sheet.words((0.0, area.y + 7.0), NAME, label, area.w)
                + sheet.words((0.0, area.y + 23.0), QUIET, &format!("+{} like it", count(more)), area.w)
        }
    });
    let others = if more > 0 { format!(" and {} like it", plural(more, "host")) } else { String::new() };
    let title = format!("{}{others}: {}", cluster.hostname(first), state.to_lowercase());
    let mark = Mark::new(format!("host {}", cluster.mesos_id(first)), area, sheet, title);
    match links::members(snapshot, &Members::Agents(row.agents.clone())).filter(|_| more > 0) {
        Some(list) => mark.leading(list, "lists them"),
        None => mark.leading(links::agent(cluster, first), "opens this host"),
    }
}

/// `end` is where the room after it ends, if nothing else stands there.
fn part(
    snapshot: &Snapshot,
    row: &Row,
    one: &Reserved,
    (name, axis): (NameId, Axis),
    (from, y): (Milli, f32),
    end: Option<f32>,
    hue: Hue,
) -> Mark {
    let (cluster, Reserved { entry, balance, trouble }) = (&snapshot.cluster, one);
    let (total, knows_use) = (balance.total.get(name), cluster.knows_reservation_use());
    let used = if knows_use { balance.used.get(name) } else { total };
    let span = |start: Milli, amount: Milli| Rect::new(axis.x(start), y, (axis.length(amount) - 1.5).max(2.5), TRACK);
    let (area, mut sheet) = (span(from, total), Sheet::default());
    let volumes = if row.sum_of.is_some() { Vec::new() } else { entry.volumes(cluster) };
    let volume = match &volumes[..] {
        _ if name != DISK => String::new(),
        [] => String::new(),
        [only] if row.agents.len() == 1 => cluster.texts[only.name].to_owned(),
        several => plural(several.len(), "volume"),
    };
    let needed = PLAIN.width(&volume) + 26.0;
    let is_inside = !volume.is_empty() && needed <= area.w;
    let figure = |amount, room: f32| {
        if is_inside { String::new() } else { STRONG.first_that_fits([&axis.scale.number(amount)], room - 6.0) }
    };
    if used > 0 {
        let solid = span(from, used);
        let (fill, ink) = if knows_use { (Ink::Solid(hue), Ink::On(hue)) } else { (Ink::Tint(hue, 45), INK) };
        sheet.fill(solid, fill).write(solid.middle(), Anchor::Middle, STRONG.inked(ink), figure(used, solid.w));
    }
    if total > used {
        let idle = span(from + used, total - used);
        sheet.hatch(idle, hue).tag(idle.middle(), PLAIN, figure(total - used, idle.w - 4.0));
    }
    let beside = end.map(|end| (area.right() + 16.0, end + 16.0 - area.right())).filter(|_| !volume.is_empty());
    if let Some((x, room)) =
        if is_inside { Some((area.x + 5.0, area.w)) } else { beside.filter(|(_, room)| *room > 40.0) }
    {
        let plate = Rect::new(x, y + 6.0, needed.min(room - 8.0) - 6.0, TRACK - 12.0);
        is_inside.then(|| sheet.fill(plate, CARD));
        sheet.glyph((x + 8.0, y + TRACK / 2.0), Glyph::Volume, INK).words(
            (x + 16.0, y + TRACK / 2.0),
            PLAIN,
            &PLAIN.fit_name(&volume, room - 26.0),
            room,
        );
    }
    if let Some((trouble, _)) = trouble {
        let ((glyph, ink), corner) = (trouble.look(), (area.right(), y));
        sheet.outline(area, Stroke::of(ink, 2.5)).glyph(corner, Glyph::Disc, ink).glyph(corner, glyph, CARD);
    }
    let role = &cluster.roles[row.sum_of.unwrap_or(entry.role)].name;
    let host =
        row.sum_of.map_or_else(|| cluster.hostname(entry.agent).to_owned(), |_| plural(row.agents.len(), "host"));
    let state = trouble.map(|(trouble, _)| format!(", {}", trouble.label().to_lowercase())).unwrap_or_default();
    let title = format!("{} reserved for {role} on {host}{state}", cluster.say(name, total));
    let key = format!("part {} {}", entry.key(cluster), cluster.resource_name(name));
    let on_it = Text::list(volumes.iter().map(|volume| Text::code(&cluster.texts[volume.name])));
    let mark = Mark::new(key, area, sheet, title)
        .saying(knows_use.then(|| format!("{} of it is in use.", cluster.say(name, used))))
        .saying((!volumes.is_empty()).then(|| prose(snapshot, text!["It holds ", on_it, "."])))
        .worth(cluster.resource_name(name), total.saturating_mul(row.times()));
    match trouble {
        Some((_, finding)) => mark
            .saying(prose(snapshot, text![finding.message.clone(), "."]))
            .leading(links::finding(finding.key.clone()), "opens the finding, with its remedy"),
        None if row.sum_of.is_some() => mark.leading(Page::Role(role.clone()), "opens the role, with its reservations"),
        None => {
            let only = Reservations { by: Some(ReservationOwner::Agent), only: Some(host), idle: false };
            mark.leading(Page::Reservations.with(only), "lists this host's reservations")
        }
    }
}
