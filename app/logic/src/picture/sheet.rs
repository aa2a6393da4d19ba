//! Paths and words, and the few ways to draw them.

use super::marks::Rect;
use super::text::Font;
use crate::ink::{CARD, Hue, Ink};

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// In SVG's path syntax, which a canvas takes too.
    Path {
        path: String,
        fill: Option<Ink>,
        stroke: Option<Stroke>,
    },
    Label(Label),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    pub ink: Ink,
    pub width: f32,
    pub is_dashed: bool,
}

impl Stroke {
    pub const fn of(ink: Ink, width: f32) -> Self {
        Self { ink, width, is_dashed: false }
    }

    pub const fn dashed(ink: Ink) -> Self {
        Self { ink, width: 1.0, is_dashed: true }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub x: f32,
    pub baseline: f32,
    pub text: String,
    pub font: Font,
    pub anchor: Anchor,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Default)]
pub(super) struct Sheet(pub Vec<Shape>);

const RADIUS: f32 = 4.0;

/// To a tenth, which is finer than a screen and keeps paths short.
pub(super) fn tenth(value: f32) -> f32 {
    (value * 10.0).round() / 10.0
}

pub(super) fn rounded(area: Rect) -> String {
    let r = tenth(RADIUS.min(area.w / 2.0).min(area.h / 2.0));
    let [x, y, w, h] = [area.x + r, area.y, area.w - 2.0 * r, area.h - 2.0 * r].map(|part| tenth(part.max(0.0)));
    format!("M{x} {y}h{w}q{r} 0 {r} {r}v{h}q0 {r} -{r} {r}h-{w}q-{r} 0 -{r} -{r}v-{h}q0 -{r} {r} -{r}z")
}

impl Sheet {
    pub fn path(&mut self, path: String, fill: Option<Ink>, stroke: Option<Stroke>) -> &mut Self {
        self.0.push(Shape::Path { path, fill, stroke });
        self
    }

    pub fn fill(&mut self, area: Rect, ink: Ink) -> &mut Self {
        let outline = (ink == Ink::Solid(Hue::Yellow)).then_some(Stroke::of(Ink::Deep(Hue::Yellow), 1.0));
        self.path(rounded(area), Some(ink), outline)
    }

    pub fn outline(&mut self, area: Rect, stroke: Stroke) -> &mut Self {
        self.path(rounded(area), None, Some(stroke))
    }

    pub fn line(&mut self, from: (f32, f32), to: (f32, f32), stroke: Stroke) -> &mut Self {
        let [x, y, to_x, to_y] = [from.0, from.1, to.0, to.1].map(tenth);
        self.path(format!("M{x} {y}L{to_x} {to_y}"), None, Some(stroke))
    }

    /// Hatching always means that something is set aside and not in use.
    pub fn hatch(&mut self, area: Rect, hue: Hue) -> &mut Self {
        const PITCH: f32 = 6.0;
        let Rect { x, y, w, h } = area.inset(1.0);
        let strokes = (1..=((w + h) / PITCH) as usize).map(|step| {
            let along = step as f32 * PITCH;
            let length = tenth(along.min(h).min(w).min(w + h - along));
            format!("M{} {}l{length} -{length}", tenth(x + (along - h).max(0.0)), tenth(y + along.min(h)))
        });
        self.fill(area, Ink::Tint(hue, 14));
        self.path(strokes.collect(), None, Some(Stroke::of(Ink::Tint(hue, 65), 1.4)));
        self.outline(area, Stroke::of(Ink::Deep(hue), 1.0))
    }

    /// `y` is that of the middle of the line. Gives the width.
    pub fn write(&mut self, (x, y): (f32, f32), anchor: Anchor, font: Font, text: impl Into<String>) -> f32 {
        let (text, baseline) = (text.into(), tenth(y + f32::from(font.size) * 0.36));
        let width = font.width(&text);
        self.0.extend((!text.is_empty()).then(|| Shape::Label(Label { x: tenth(x), baseline, text, font, anchor })));
        width
    }

    /// From the left, cut to the room.
    pub fn words(&mut self, at: (f32, f32), font: Font, text: &str, room: f32) -> f32 {
        self.write(at, Anchor::Start, font, font.fit(text, room))
    }

    /// On a plate, so that it can be read over hatching or a line.
    pub fn tag(&mut self, (x, y): (f32, f32), font: Font, text: String) {
        if !text.is_empty() {
            let width = font.width(&text) + 6.0;
            self.fill(Rect::new(x - width / 2.0, y - 8.0, width, 16.0), CARD).write((x, y), Anchor::Middle, font, text);
        }
    }
}

/// A sheet with what `draw` puts on it.
pub(super) fn drawn<T>(draw: impl FnOnce(&mut Sheet) -> T) -> Sheet {
    let mut sheet = Sheet::default();
    draw(&mut sheet);
    sheet
}
