//! Groups side by side, each as large as what it holds, and split into its holders. It knows nothing of what they are.

use super::Frame;
use super::marks::{Mark, Picture, Rect};
use super::sheet::Anchor;
use super::sheet::{Sheet, Stroke, drawn};
use super::text::{Font, PLAIN, QUIET, STRONG, TITLE};
use crate::ink::*;
use itertools::Itertools;
use model::cluster::Milli;
use model::order::Ordered;
use model::words::plural;
use model::words::{count, fraction, percent};
use queries::routing::Destination;
use std::cmp::Reverse;

const HEADER: f32 = 24.0;
const GAP: f32 = 10.0;
const MOST_GROUPS: usize = 10;
const MOST_LEAVES: usize = 16;
const MOST_WHEN_FLAT: usize = 60;
/// In square pixels. A smaller holder is summed with its like.
const LEAST_LEAF: f32 = 520.0;

#[derive(Clone, Default)]
pub(super) struct Node {
    pub key: String,
    pub label: String,
    /// For where the label has no room.
    pub short_label: Option<String>,
    /// Below its amount, where there is room.
    pub detail: String,
    pub hue: Hue,
    pub amount: Milli,
    pub to: Option<(Destination, &'static str)>,
    pub is_chosen: bool,
    pub children: Vec<Node>,
}

/// `height` is that of a wide picture. A narrow one stacks its groups.
pub(super) fn treemap(groups: Vec<Node>, say: &dyn Fn(Milli) -> String, height: f32, frame: Frame) -> Picture {
    let (width, is_narrow) = (frame.width, frame.is_narrow());
    let total = sum(&groups);
    let (length, least) = if is_narrow { (height * 1.8, 22.0) } else { (width, 34.0) };
    let is_wide = |group: &Node| fraction(group.amount, total) as f32 * length >= least;
    let groups = groups.into_iter().filter(|group| group.amount > 0).collect_vec();
    // Side by side, dozens of like groups would nearly all be folded away. They are then the blocks themselves.
    let shown = groups.iter().filter(|group| is_wide(group)).map(|group| group.amount).k_largest(MOST_GROUPS);
    let is_flat = groups.len() > MOST_GROUPS && shown.map(|amount| fraction(amount, total)).sum::<f64>() < 0.75;
    let groups = if is_flat { vec![flattened(groups)] } else { folded(groups, MOST_GROUPS, is_wide) };
    let groups = frame.steady.arrange(groups, |group| format!("group {}", group.key));
    let groups = groups.into_iter().ordered_by_key(|group| group.key.is_empty()).collect_vec();
    let room = if is_narrow { length } else { width - GAP * (groups.len() as f32 - 1.0) };
    let any_chosen = groups.iter().flat_map(|group| &group.children).any(|leaf| leaf.is_chosen);
    let (mut marks, mut at) = (Vec::new(), 0.0);
    for group in groups {
        let size = fraction(group.amount, total) as f32 * room;
        let body =
            if is_narrow { Rect::new(0.0, at + HEADER, width, size) } else { Rect::new(at, HEADER, size, height) };
        at = if is_narrow { body.bottom() } else { body.right() } + GAP;
        marks.push(header(&group, Rect::new(body.x, body.y - HEADER, body.w, HEADER - 2.0), say, total));
        let is_large = |leaf: &Node| fraction(leaf.amount, group.amount) as f32 * body.w * body.h >= LEAST_LEAF;
        let leaves =
            if group.children.is_empty() { vec![Node { to: None, ..group.clone() }] } else { group.children.clone() };
        let leaves = frame
            .steady
            .arrange(folded(leaves, if is_flat { MOST_WHEN_FLAT } else { MOST_LEAVES }, is_large), |leaf| {
                format!("leaf {} {}", group.key, leaf.key)
            });
        let mut placed =
            leaves.into_iter().ordered_by_key(|leaf| leaf.key.is_empty()).map(|leaf| (leaf, body)).collect_vec();
        streemap::binary(
            streemap::Rect { x: f64::from(body.x), y: f64::from(body.y), w: f64::from(body.w), h: f64::from(body.h) },
            &mut placed,
            |(leaf, _)| leaf.amount as f64,
            |(_, area), rect| *area = Rect::new(rect.x as f32, rect.y as f32, rect.w as f32, rect.h as f32),
        );
        marks.extend(placed.into_iter().map(|(one, area)| leaf(one, &group, area, say, any_chosen)));
    }
    Picture::new(width, if is_narrow { (at - GAP).max(0.0) } else { HEADER + height } + 2.0, Sheet::default(), marks)
}

fn sum(nodes: &[Node]) -> Milli {
    nodes.iter().map(|node| node.amount).fold(0, Milli::saturating_add)
}

fn flattened(groups: Vec<Node>) -> Node {
    let block = |group: Node| Node {
        detail: plural(group.children.len(), "holder"),
        is_chosen: group.children.iter().any(|leaf| leaf.is_chosen),
        children: Vec::new(),
        ..group
    };
    let (label, amount) = (format!("All {}", count(groups.len())), sum(&groups));
    Node { key: "all".to_owned(), label, amount, children: groups.into_iter().map(block).collect(), ..Node::default() }
}

/// The largest first, and the small ones as one with an empty key. The chosen one is never among those.
fn folded(nodes: Vec<Node>, most: usize, is_large: impl Fn(&Node) -> bool) -> Vec<Node> {
    let is_chosen = |node: &Node| node.is_chosen || node.children.iter().any(|child| child.is_chosen);
    let nodes = nodes.into_iter().filter(|node| node.amount > 0).ordered_by_key(|node| Reverse(node.amount));
    let (mut kept, mut small): (Vec<_>, Vec<_>) = (Vec::new(), Vec::new());
    for (place, node) in nodes.enumerate() {
        if (place < most && is_large(&node)) || is_chosen(&node) { &mut kept } else { &mut small }.push(node);
    }
    if small.len() > 1 {
        let hue = small.iter().map(|node| node.hue).all_equal_value().unwrap_or_default();
        let detail =
            small.iter().take(6).map(|node| &node.label).join(", ") + if small.len() > 6 { ", …" } else { "" };
        small = vec![Node {
            label: format!("{} more", count(small.len())),
            detail,
            hue,
            amount: sum(&small),
            ..Node::default()
        }];
    }
    kept.into_iter().chain(small).collect()
}

fn header(group: &Node, area: Rect, say: &dyn Fn(Milli) -> String, total: Milli) -> Mark {
    let (amount, share, y) = (say(group.amount), percent(group.amount, total), area.middle().1);
    let sheet = drawn(|sheet| {
        let x = sheet.words(
            (area.x + 1.0, y),
            TITLE.inked(if group.to.is_some() { LINK } else { INK }),
            &group.label,
            area.w + GAP - 4.0,
        ) + 8.0;
        sheet.words(
            (area.x + x, y),
            QUIET,
            &QUIET.first_that_fits([&format!("{amount} · {share}"), &amount], area.w - x),
            area.w,
        )
    });
    let mark = Mark::new(
        format!("group {}", group.key),
        area,
        sheet,
        format!("{} holds {amount}, which is {share}", group.label),
    );
    Mark { to: group.to.clone(), ..mark.saying(group.detail.clone()) }
}

fn leaf(leaf: Node, group: &Node, area: Rect, say: &dyn Fn(Milli) -> String, any_chosen: bool) -> Mark {
    let (inner, amount, mut sheet) = (area.inset(1.0), say(leaf.amount), Sheet::default());
    let (fill, ink) = match (leaf.is_chosen, any_chosen) {
        (true, _) => (Ink::Solid(leaf.hue), Ink::On(leaf.hue)),
        (false, dimmed) => (shade(leaf.hue, &leaf.label, dimmed), INK),
    };
    sheet.fill(inner, fill);
    leaf.is_chosen.then(|| sheet.outline(inner, Stroke::of(INK, 2.0)));
    let is_roomy = inner.w > 150.0 && inner.h > 90.0;
    let title = if is_roomy { Font { size: 15, ..STRONG } } else { STRONG };
    let (pad, pitch): (f32, f32) = if is_roomy { (11.0, 20.0) } else { (6.0, 16.0) };
    let (room, first) = (inner.w - pad - 3.0, |text: &str, end| text.split(end).next().unwrap_or_default().to_owned());
    let short = leaf.short_label.as_ref().filter(|_| title.width(&leaf.label) > room);
    let lines = [
        (title, title.fit_name(short.unwrap_or(&leaf.label), room)),
        (PLAIN, PLAIN.first_that_fits([&amount, &first(&amount, " ")], room)),
        (PLAIN, PLAIN.first_that_fits([&leaf.detail, &first(&leaf.detail, " in ")], room)),
    ];
    let top = inner.y + pad.min((inner.h - pitch) / 2.0);
    for ((font, words), line) in lines.into_iter().zip([1.0, 2.0, 3.0]) {
        if inner.h >= 14.0 && top + line * pitch <= inner.bottom() + 0.1 {
            sheet.write((inner.x + pad, top + (line - 0.5) * pitch), Anchor::Start, font.inked(ink), words);
        }
    }
    let within = if group.label == leaf.label { String::new() } else { format!(" in {}", group.label) };
    let mark =
        Mark::new(format!("leaf {} {}", group.key, leaf.key), area, sheet, format!("{}{within}: {amount}", leaf.label));
    Mark { to: leaf.to, is_chosen: leaf.is_chosen, ..mark.saying(leaf.detail).worth(&group.label, leaf.amount) }
}

/// A holder has the same shade of its role's hue wherever it is drawn, and its neighbours mostly have another.
pub(super) fn shade(hue: Hue, label: &str, is_dimmed: bool) -> Ink {
    let step = (label.bytes().map(usize::from).sum::<usize>() % 3) as u8;
    let strength = if is_dimmed { 22 + 5 * step } else { 34 + 8 * step };
    Ink::Tint(hue, if hue == Hue::Grey { 2 * strength } else { strength })
}
