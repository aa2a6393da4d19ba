//! Every role on one scale.

use super::Frame;
use super::axis::Axis;
use super::glyph::Glyph;
use super::legend::Swatch;
use super::marks::{Mark, Picture, Rect};
use super::sheet::{Anchor, Sheet, Stroke, drawn};
use super::text::{NAME, PLAIN, QUIET, STRONG};
use crate::ink::*;
use itertools::Itertools;
use model::cluster::{Cluster, Milli, NameId, Part, RoleId};
use model::order::Ordered;
use model::rollups::{RoleBar, RoleStanding, role_bars};
use model::snapshot::Snapshot;
use model::words::Members;
use model::words::{count, plural};
use queries::links;
use queries::routing::params::{Allocations, Reservations, Zoom};
use queries::routing::{Destination, Page};
use std::cmp::Reverse;

const BAR: f32 = 24.0;
/// A guarantee or limit further out than this many times all else would squash the bars, and is named at the edge instead.
const FURTHEST_BOUND: Milli = 3;
/// A narrower part of a bar is joined with its like.
const LEAST_PART: f32 = 5.0;

struct Layout<'a> {
    cluster: &'a Cluster,
    name: NameId,
    root: Option<RoleId>,
    axis: Axis,
    width: f32,
    is_narrow: bool,
    ground: Sheet,
    marks: Vec<Mark>,
}

/// The top-level roles, or `root` and its children. Beyond `most_rows`, the smallest without trouble are summed.
pub fn roles(snapshot: &Snapshot, root: Option<RoleId>, name: NameId, most_rows: usize, frame: Frame) -> Picture {
    let (cluster, report) = (&snapshot.cluster, &snapshot.report);
    let bars = role_bars(cluster, &report.roles, &report.leaking_roles(), root, name).into_iter();
    let bars = bars.ordered_by_key(|bar| {
        (Some(bar.role) != root, bar.standing.min(RoleStanding::WithinLimit), Reverse(bar.length()))
    });
    let (mut shown, empty): (Vec<_>, Vec<_>) =
        bars.partition(|bar| bar.length() > 0 || bar.standing.has_quota() || Some(bar.role) == root);
    // A sum of one role would take as much room as its own row.
    let largest = shown.iter().position_min_by_key(|bar| Reverse(bar.length()));
    let mut small = shown.split_off(if shown.len() > most_rows + 1 { most_rows } else { shown.len() });
    let largest = largest.and_then(|place| place.checked_sub(shown.len()));
    shown.extend(largest.map(|place| small.remove(place)));
    let shown =
        frame.steady.arrange(shown, |bar| format!("{} {}", Some(bar.role) == root, cluster.roles[bar.role].name));

    let longest = shown.iter().map(RoleBar::length).max().unwrap_or(0);
    let is_near = |bound: Milli, to: Milli| to == 0 || bound / FURTHEST_BOUND <= to;
    let needed = shown
        .iter()
        .filter_map(|bar| bar.gauge.guarantee)
        .filter(|&one| is_near(one, longest))
        .fold(longest, Milli::max);
    let limits = shown.iter().filter_map(|bar| bar.gauge.limit).filter(|&limit| is_near(limit, needed));
    let (width, is_narrow) = (frame.width, frame.is_narrow());
    let (left, right) = if is_narrow { (4.0, 4.0) } else { ((width * 0.14).max(110.0), 156.0) };
    let largest = limits.fold(needed, Milli::max);
    let axis = Axis::past(name, largest.saturating_add(largest / 10), left, width - left - right);

    let mut layout =
        Layout { cluster, name, root, axis, width, is_narrow, ground: Sheet::default(), marks: Vec::new() };
    let has = |bound: fn(&RoleBar) -> bool| shown.iter().any(bound);
    let legend = [
        (true, Swatch::Fill(MUTED), "Allocated"),
        (has(|bar| bar.idle > 0), Swatch::Hatch(Hue::Grey), "Reserved and idle"),
        (has(|bar| bar.gauge.guarantee.is_some()), Swatch::Guarantee, "Guarantee"),
        (has(|bar| bar.gauge.limit.is_some()), Swatch::Limit, "Limit"),
        (
            has(|bar| !bar.children.is_empty()),
            Swatch::Outline(Stroke::of(MUTED, 1.0)),
            "A parent, with its children inside",
        ),
    ];
    let entries = legend.into_iter().filter(|entry| entry.0).map(|(_, swatch, label)| (swatch, label.to_owned()));
    let top = layout.ground.legend(width, entries) + 20.0;
    let unit = if axis.scale.unit.is_empty() { cluster.noun_of(name) } else { axis.scale.unit };
    axis.draw(&mut layout.ground, top, -1.0, unit);
    let mut under = Sheet::default();
    let mut y = top + 12.0;
    for bar in &shown {
        y = layout.row(bar, frame.hues.of(cluster, bar.role), y) + 13.0;
    }
    for tick in axis.ticks().skip(1).filter(|_| !is_narrow) {
        under.line((axis.x(tick), top), (axis.x(tick), y - 8.0), Stroke::of(WELL, 1.0));
    }
    for folded in [small, empty].iter().filter(|folded| !folded.is_empty()) {
        y = layout.folded(snapshot, folded, y);
    }
    under.0.append(&mut layout.ground.0);
    Picture::new(width, y - 4.0, under, layout.marks)
}

impl Layout<'_> {
    fn role_name(&self, role: RoleId) -> &str {
        &self.cluster.roles[role].name
    }

    fn say(&self, amount: Milli) -> String {
        self.cluster.say(self.name, amount)
    }

    /// Gives its bottom.
    fn row(&mut self, bar: &RoleBar, hue: Hue, top: f32) -> f32 {
        self.heading(bar, hue, top);
        let y = if self.is_narrow { top + BAR + 4.0 } else { top };
        let (axis, has_children) = (self.axis, !bar.children.is_empty());
        let bottom = y + if has_children { 2.0 * BAR + 3.0 } else { BAR };
        if has_children {
            let envelope = Rect::new(axis.left - 3.0, y - 3.0, axis.length(bar.length()) + 6.0, bottom - y + 6.0);
            self.ground.fill(envelope, Ink::Tint(hue, 12)).outline(envelope, Stroke::of(Ink::Tint(hue, 55), 1.0));
        }
        self.holders(bar, hue, y);
        if bar.idle > 0 {
            self.idle(bar, hue, y);
        }
        self.children(bar, hue, y + BAR + 3.0);
        self.bounds(bar, hue, y + BAR / 2.0);
        bottom
    }

    fn heading(&mut self, bar: &RoleBar, hue: Hue, y: f32) {
        let (label, glyph, font) = match bar.standing {
            RoleStanding::AtLimit => ("At its limit", Some((Glyph::Cross, BAD)), STRONG.inked(BAD)),
            RoleStanding::Leaking => ("Leaked reservation", Some((Glyph::Cross, BAD)), STRONG.inked(BAD)),
            RoleStanding::UnderGuarantee => ("Under guarantee", Some((Glyph::Triangle, CAUTION)), STRONG.inked(WARN)),
            RoleStanding::WithinLimit => ("Within its limit", None, QUIET),
            RoleStanding::GuaranteeMet => ("Has its guarantee", None, QUIET),
            RoleStanding::NoQuota => ("No quota", None, QUIET),
            RoleStanding::Unknown => ("Quota unknown", None, QUIET),
        };
        let middle = y + BAR / 2.0;
        let status = if self.is_narrow { self.width - font.width(label) } else { self.width - 124.0 };
        self.ground.words((status, middle), font, label, self.width);
        glyph.into_iter().for_each(|(glyph, ink)| _ = self.ground.glyph((status - 11.0, middle), glyph, ink));

        let name = self.role_name(bar.role).to_owned();
        let room = if self.is_narrow { status - 44.0 } else { self.axis.left - 30.0 };
        let short = if self.root.is_some_and(|root| root != bar.role) {
            name.rsplit('/').next().unwrap_or_default()
        } else {
            &name
        };
        let sheet = drawn(|sheet| {
            sheet.fill(Rect::new(1.0, middle - 6.0, 12.0, 12.0), Ink::Solid(hue)).words(
                (20.0, middle),
                NAME,
                short,
                room,
            )
        });
        let area = Rect::new(0.0, y, NAME.width(short).min(room) + 24.0, BAR);
        let held =
            format!("{} is allocated, and {} is reserved and idle.", self.say(bar.allocated), self.say(bar.idle));
        let mark = Mark::new(format!("role {name}"), area, sheet, format!("Role {name}: {}", label.to_lowercase()))
            .saying(held)
            .saying(bar.pressing.map(|gauge| format!("It is at {}.", gauge.caption(self.cluster))));
        self.marks.push(match bar.has_children && Some(bar.role) != self.root {
            true => mark.leading(Destination::here(Zoom { zoom: Some(name) }), "zooms into its children"),
            false => mark.leading(Page::Role(name), "opens the role"),
        });
    }

    fn part(&self, from: Milli, amount: Milli, y: f32) -> Rect {
        let x = self.axis.x(from);
        Rect::new(x, y, (self.axis.x(from.saturating_add(amount)) - x - 1.5).max(1.5), BAR)
    }

    fn holders(&mut self, bar: &RoleBar, hue: Hue, y: f32) {
        let (role, axis) = (self.role_name(bar.role).to_owned(), self.axis);
        let named = bar.holders.iter().take_while(|(_, amount)| axis.length(*amount) >= LEAST_PART).collect_vec();
        let rest = bar.allocated - named.iter().map(|(_, amount)| amount).sum::<Milli>();
        let others = bar.holders.len() - named.len();
        let named = named.into_iter().ordered_by_key(|(id, _)| *id).map(|&(id, amount)| (Some(id), amount));
        let mut from = 0;
        for (framework, amount) in named.chain((rest > 0).then_some((None, rest))) {
            let label = match framework {
                Some(id) => self.cluster.frameworks[id].label.clone(),
                None if others > 0 => plural(others, "small holder"),
                None => "not listed".to_owned(),
            };
            let (area, figure) = (self.part(from, amount, y), axis.scale.number(amount));
            let font = STRONG.inked(Ink::On(hue));
            let words = font.first_that_fits([&format!("{label} {figure}"), &figure], area.w - 10.0);
            let sheet = drawn(|sheet| {
                sheet.fill(area, Ink::Solid(hue)).words((area.x + 6.0, area.middle().1), font, &words, area.w)
            });
            let id = framework.map_or("", |id| &self.cluster.frameworks[id].id);
            let place = Allocations { role: Some(role.clone()), ..Allocations::default() };
            let mark =
                Mark::new(format!("held {role} {id}"), area, sheet, format!("{label}: {} in {role}", self.say(amount)));
            let to = Page::Allocations.with(place).with(links::pictured(self.cluster, self.name));
            self.marks
                .push(mark.leading(to, "opens the role's allocations").worth(format!("{role} allocated"), amount));
            from += amount;
        }
    }

    fn idle(&mut self, bar: &RoleBar, hue: Hue, y: f32) {
        let (role, area, figure) = (
            self.role_name(bar.role).to_owned(),
            self.part(bar.allocated, bar.idle, y),
            self.axis.scale.number(bar.idle),
        );
        let words = PLAIN.first_that_fits(
            [&format!("{figure} reserved and idle"), &format!("{figure} idle"), &figure],
            area.w - 10.0,
        );
        let sheet = drawn(|sheet| sheet.hatch(area, hue).tag(area.middle(), PLAIN, words));
        let mark = Mark::new(
            format!("idle {role}"),
            area,
            sheet,
            format!("{} is reserved for {role}, and idle", self.say(bar.idle)),
        );
        let to = match bar.has_children {
            true => Page::Role(role.clone()).into(),
            false => Page::Reservations.with(Reservations { by: None, only: Some(role.clone()), idle: true }),
        };
        let mark = mark.saying("No other role can be offered it, and it counts against the role's quota.");
        self.marks.push(mark.leading(to, "opens its reservations").worth(format!("{role} idle"), bar.idle));
    }

    /// What is allocated stands under the parent's, and what is idle under its idle part.
    fn children(&mut self, bar: &RoleBar, hue: Hue, y: f32) {
        let (mut ends, mut unnamed) = ([0, bar.length()], Vec::new());
        for (child, amounts) in &bar.children {
            let name = self.role_name(*child).to_owned();
            for (is_idle, amount) in [false, true].into_iter().zip(*amounts).filter(|&(_, amount)| amount > 0) {
                let from = if is_idle { ends[1] - amount } else { ends[0] };
                ends[usize::from(is_idle)] = if is_idle { from } else { from + amount };
                let (area, figure) = (self.part(from, amount, y), self.axis.scale.number(amount));
                if area.w < 2.0 {
                    continue;
                }
                let whole = format!("{name} {figure}");
                let words = PLAIN
                    .first_that_fits([&whole, whole.rsplit('/').next().unwrap_or_default(), &figure], area.w - 10.0);
                unnamed.extend((words.len() <= figure.len()).then(|| whole + if is_idle { " idle" } else { "" }));
                let sheet = drawn(|sheet| match is_idle {
                    true => sheet.hatch(area, hue).tag(area.middle(), PLAIN, words),
                    false => {
                        _ = sheet.fill(area, Ink::Tint(hue, if hue == Hue::Grey { 70 } else { 45 })).words(
                            (area.x + 6.0, area.middle().1),
                            PLAIN,
                            &words,
                            area.w,
                        )
                    }
                });
                let state = if is_idle { "reserved and idle" } else { "allocated" };
                let mark = Mark::new(
                    format!("child {name} {is_idle}"),
                    area,
                    sheet,
                    format!("Child role {name}: {} {state}", self.say(amount)),
                );
                self.marks
                    .push(mark.saying("It counts in its parent.").leading(Page::Role(name.clone()), "opens the role"));
            }
        }
        let (x, middle) = (self.axis.x(bar.length()) + 12.0, y + BAR / 2.0);
        self.ground.words(
            (x, middle),
            QUIET,
            &QUIET.first_that_fits([&unnamed.join(", ")], self.axis.left + self.axis.width - x),
            self.width,
        );
        if !bar.children.is_empty() && !self.is_narrow {
            let names = bar
                .children
                .iter()
                .map(|(child, _)| self.role_name(*child).rsplit('/').next().unwrap_or_default())
                .join(", ");
            self.ground.path(format!("M7 {}v15h8", middle - 15.0), None, Some(Stroke::of(EDGE, 1.0)));
            let names =
                QUIET.first_that_fits([&names, &plural(bar.children.len(), "child role")], self.axis.left - 26.0);
            self.ground.words((20.0, middle), QUIET, &names, self.axis.left);
        }
    }

    fn bounds(&mut self, bar: &RoleBar, hue: Hue, y: f32) {
        let (axis, gauge, mut sheet) = (self.axis, bar.gauge, Sheet::default());
        let (end, figure) = (axis.left + axis.width, |amount| axis.scale.number(amount));
        let (mut reached, mut said) = (axis.x(bar.length()), Vec::new());
        if let Some(guarantee) = gauge.guarantee.filter(|&guarantee| guarantee > axis.top) {
            said.push(format!("Guarantee {} →", figure(guarantee)));
        } else if let Some(guarantee) = gauge.guarantee {
            let owed = Rect::new(reached, y - BAR / 2.0, axis.x(guarantee) - reached, BAR);
            if gauge.is_under_guarantee() && owed.w > 2.0 {
                let owes = figure(guarantee - gauge.consumed);
                let words = QUIET.first_that_fits([&format!("{owes} still owed"), &owes], owed.w - 16.0);
                sheet.outline(owed, Stroke::dashed(Ink::Deep(hue))).write(owed.middle(), Anchor::Middle, QUIET, words);
            }
            sheet.glyph((axis.x(guarantee), y), Glyph::Pin, INK);
            (reached, said) = (reached.max(axis.x(guarantee)), vec![format!("Guarantee {}", figure(guarantee))]);
        }
        if let Some(limit) = gauge.limit {
            let more = format!("{} more allowed", figure((limit - gauge.consumed).max(0)));
            let (gap, is_in_view) = (axis.x(limit) - reached, limit <= axis.top);
            if is_in_view && gap > 8.0 {
                sheet.line((reached + 4.0, y), (axis.x(limit), y), Stroke::dashed(Ink::Tint(hue, 65)));
                // Its limit of another resource may allow nothing more.
                if bar.standing != RoleStanding::AtLimit {
                    sheet.tag((reached + gap / 2.0, y), QUIET, QUIET.first_that_fits([&more], gap - 30.0));
                }
            }
            if is_in_view {
                sheet.glyph((axis.x(limit), y), Glyph::Bracket, INK);
                reached = reached.max(axis.x(limit));
            }
            let word = if said.is_empty() { "Limit" } else { "limit" };
            said.push(format!("{word} {}{}", figure(limit), if is_in_view { "" } else { " →" }));
        }
        let last = said.last().map_or("", String::as_str);
        let words = STRONG
            .first_that_fits([&said.join(", "), last], end + if self.is_narrow { 0.0 } else { 14.0 } - reached - 10.0);
        let x = reached + 10.0 + sheet.words((reached + 10.0, y), STRONG, &words, self.width);
        let elsewhere = bar
            .pressing
            .filter(|pressing| pressing.name != self.name && (bar.standing.is_trouble() || said.is_empty()));
        let remark = match elsewhere {
            Some(pressing) => format!("Its quota is at {}", pressing.caption(self.cluster)),
            None if bar.standing == RoleStanding::Leaking => {
                "Its maker is gone, and no framework is left to use it".to_owned()
            }
            None if bar.length() == 0 && said.is_empty() => "It holds none".to_owned(),
            None => String::new(),
        };
        let x = if words.is_empty() { x } else { x + 10.0 };
        sheet.words((x, y), QUIET, &remark, end - x);
        // They lie over the bar, and so are a mark.
        let role = self.role_name(bar.role).to_owned();
        match bar.pressing.filter(|_| !said.is_empty()) {
            Some(_) => {
                let area = Rect::new(
                    (reached - 8.0).max(0.0),
                    y - BAR / 2.0,
                    (x - reached + 8.0).max(16.0).min(self.width - reached + 8.0),
                    BAR,
                );
                let mark = Mark::new(
                    format!("quota {role}"),
                    area,
                    sheet,
                    format!("Quota of {role}: {}", gauge.caption(self.cluster)),
                );
                self.marks.push(mark.leading(Page::Role(role), "opens the role"));
            }
            None => self.ground.0.append(&mut sheet.0),
        }
    }

    /// Roles that have no row of their own. Their sum has no bar, as it may be longer than the scale.
    fn folded(&mut self, snapshot: &Snapshot, bars: &[RoleBar], y: f32) -> f32 {
        let sum = |part: fn(&RoleBar) -> Milli| bars.iter().map(part).fold(0, Milli::saturating_add);
        let (allocated, idle) = (sum(|bar| bar.allocated), sum(|bar| bar.idle));
        let names = bars.iter().map(|bar| self.role_name(bar.role).to_owned()).collect_vec();
        let label = if names.len() <= 3 { names.join(", ") } else { format!("{} more roles", count(names.len())) };
        let visible = if self.cluster.knows(Part::Reservations) { "" } else { ", as far as this source shows" };
        let held = match (allocated, idle) {
            (0, 0) => format!("No {} is held{visible}", self.cluster.noun_of(self.name)),
            (_, 0) => format!("Together they hold {}", self.say(allocated)),
            _ => format!("Together they hold {}, and reserve {} that is idle", self.say(allocated), self.say(idle)),
        };
        let (middle, left) = (y + BAR / 2.0, if self.is_narrow { 130.0 } else { self.axis.left });
        let sheet = drawn(|sheet| {
            sheet.fill(Rect::new(1.0, middle - 6.0, 12.0, 12.0), Ink::Solid(Hue::Grey)).words(
                (20.0, middle),
                NAME,
                &label,
                left - 26.0,
            );
            sheet.words((left, middle), QUIET, &held, self.width - left)
        });
        let area = Rect::new(0.0, y, (left + QUIET.width(&held)).min(self.width), BAR);
        let mark = Mark::new(format!("folded {}", allocated + idle > 0), area, sheet, format!("{label}: {held}"))
            .worth("others allocated", allocated);
        self.marks.push(match links::members(snapshot, &Members::Roles(bars.iter().map(|bar| bar.role).collect())) {
            Some(list) => mark.leading(list, "lists them"),
            None => mark,
        });
        y + BAR + 6.0
    }
}
