//! Charts of a timeline: what each one shows, and where that is drawn.

mod axis;
mod outline;
mod subjects;

pub use axis::{Axis, Tick};
pub use outline::{HEIGHT, Outline, WIDTH, outlines};
pub use subjects::{agents, capacity, failures, of_thing};

use crate::look::Paint;
use crate::page_text::PageText;
use model::cluster::{NameId, ONE};
use model::words::{count, decimal, figure};

#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub key: String,
    pub title: PageText,
    pub unit: Unit,
    /// Areas are stacked in this order.
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub label: &'static str,
    pub paint: Paint,
    pub is_area: bool,
    /// One for each of the timeline's times. It holds until the next.
    pub values: Vec<Option<i64>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Amount(NameId),
    Count,
    /// In thousandths.
    PerMinute,
    Percent,
}

impl Unit {
    pub fn say(self, value: i64) -> String {
        match self {
            Self::Amount(name) => figure(name, value),
            Self::Count => count(value),
            Self::PerMinute => format!("{} a minute", decimal(value as f64 / ONE as f64, 1)),
            Self::Percent => format!("{value}%"),
        }
    }
}

impl Chart {
    /// The value at the top edge.
    pub fn top(&self) -> i64 {
        let (areas, strokes): (Vec<&Line>, Vec<&Line>) = self.lines.iter().partition(|line| line.is_area);
        let places = areas.first().map_or(0, |line| line.values.len());
        let stacked =
            (0..places).map(|place| areas.iter().filter_map(|line| line.at(place)).fold(0, i64::saturating_add));
        let least = if self.unit == Unit::Percent { 100 } else { 0 };
        stacked.chain(strokes.iter().flat_map(|line| line.values.iter().flatten().copied())).fold(least, i64::max)
    }

    /// What a line says at one of the timeline's times, or at a time that was not observed.
    pub fn reading(&self, line: &Line, place: Option<usize>) -> String {
        match place.map(|place| line.at(place)) {
            Some(Some(value)) => self.unit.say(value),
            Some(None) if matches!(line.paint, Paint::Limit | Paint::Guarantee) => "none".to_owned(),
            Some(None) => "unknown".to_owned(),
            None => "not observed".to_owned(),
        }
    }
}

impl Line {
    pub fn at(&self, place: usize) -> Option<i64> {
        *self.values.get(place)?
    }
}
