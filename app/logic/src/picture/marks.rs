//! A picture, and the parts of it that can be pointed at.

use super::sheet::{Shape, Sheet};
use crate::page_text::PageText;
use queries::routing::Destination;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub w: f32,
    pub h: f32,
}

impl Rect {
    pub fn new(x: f32, y: f32, w: f32, h: f32) -> Self {
        Self { x, y, w: w.max(0.0), h: h.max(0.0) }
    }

    pub fn right(self) -> f32 {
        self.x + self.w
    }

    pub fn bottom(self) -> f32 {
        self.y + self.h
    }

    pub fn middle(self) -> (f32, f32) {
        (self.x + self.w / 2.0, self.y + self.h / 2.0)
    }

    /// Something thin keeps a sliver, so that it never looks like nothing.
    pub fn inset(self, by: f32) -> Self {
        Self::new(self.x + by, self.y + by, (self.w - 2.0 * by).max(1.5), (self.h - 2.0 * by).max(1.5))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    pub width: f32,
    pub height: f32,
    /// Axes, the legend and whatever else lies under the marks.
    pub ground: Vec<Shape>,
    pub marks: Vec<Arc<Mark>>,
    /// What it leaves out.
    pub note: PageText,
}

/// One thing in a picture.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mark {
    /// Made of Mesos's names, so that it is the same mark after a refresh.
    pub key: String,
    pub area: Rect,
    pub shapes: Vec<Shape>,
    /// Heads its hover card, and is its name to a screen reader.
    pub title: String,
    pub lines: Vec<PageText>,
    /// With what following it does, such as "opens the role".
    pub to: Option<(Destination, &'static str)>,
    /// What its size stands for, and the row of the table that this is part of.
    pub value: Option<(String, i64)>,
    pub is_chosen: bool,
}

impl Mark {
    pub(super) fn new(key: impl Into<String>, area: Rect, Sheet(shapes): Sheet, title: impl Into<String>) -> Self {
        Self { key: key.into(), area, shapes, title: title.into(), ..Self::default() }
    }

    pub(super) fn saying(mut self, line: impl Into<PageText>) -> Self {
        self.lines.extend(Some(line.into()).filter(|line| !line.is_empty()));
        self
    }

    pub(super) fn leading(self, to: impl Into<Destination>, does: &'static str) -> Self {
        Self { to: Some((to.into(), does)), ..self }
    }

    pub(super) fn worth(self, row: impl Into<String>, amount: i64) -> Self {
        Self { value: Some((row.into(), amount)), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Left,
    Right,
    Up,
    Down,
}

impl Picture {
    pub(super) fn new(width: f32, height: f32, Sheet(ground): Sheet, marks: Vec<Mark>) -> Self {
        Self { width, height, ground, marks: marks.into_iter().map(Arc::new).collect(), note: PageText::default() }
    }

    pub(super) fn noting(self, note: impl Into<PageText>) -> Self {
        Self { note: note.into(), ..self }
    }

    /// Left and right go through all marks in their order, so that none is out of reach. Up and down go by the eye.
    pub fn beside(&self, from: usize, direction: Direction) -> Option<usize> {
        let here = self.marks.get(from)?.area;
        let distance = |there: Rect| {
            let along = if direction == Direction::Up { here.y - there.bottom() } else { there.y - here.bottom() };
            let across = (there.x - here.middle().0).max(here.middle().0 - there.right()).max(0.0);
            (along > -1.0).then_some((along + 3.0 * across) as i32)
        };
        match direction {
            Direction::Left => from.checked_sub(1),
            Direction::Right => Some(from + 1).filter(|&next| next < self.marks.len()),
            Direction::Up | Direction::Down => {
                let others = self.marks.iter().enumerate().filter(|&(place, _)| place != from);
                others.filter_map(|(place, mark)| Some((distance(mark.area)?, place))).min().map(|(_, place)| place)
            }
        }
    }
}
