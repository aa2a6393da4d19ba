//! A scale of one resource, from zero.

use super::sheet::{Anchor, Sheet, Stroke};
use super::text::QUIET;
use crate::ink::EDGE;
use model::cluster::{Milli, NameId};
use model::words::Scale;

/// The least room for a tick.
const PITCH: f32 = 64.0;

#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub left: f32,
    pub width: f32,
    pub top: Milli,
    pub scale: Scale,
    step: Milli,
}

impl Axis {
    /// It ends at the largest amount, as for hosts, whose sizes do not move.
    pub fn up_to(name: NameId, largest: Milli, left: f32, width: f32) -> Self {
        let (top, scale) = (largest.max(1), Scale::of(name, largest));
        let least = top as f64 / f64::from((width / PITCH).clamp(1.0, 8.0)) / scale.one() as f64;
        let power = 10f64.powf(least.log10().floor());
        let step =
            [1.0, 2.0, 5.0].map(|times| times * power).into_iter().find(|&step| step >= least).unwrap_or(10.0 * power);
        // Hosts come in powers of two.
        let halved = (0..4)
            .map(|halvings| top >> halvings)
            .filter(|&part| part % scale.one() == 0 && part as f64 >= least * scale.one() as f64);
        let binary = halved.min().filter(|&part| ((part / scale.one()) as u64).is_power_of_two());
        Self { left, width, top, scale, step: binary.unwrap_or((step * scale.one() as f64) as Milli).max(1) }
    }

    /// It ends at a round amount, and so holds still while the largest moves a little.
    pub fn past(name: NameId, largest: Milli, left: f32, width: f32) -> Self {
        let axis = Self::up_to(name, largest, left, width);
        Self { top: (axis.top / axis.step).saturating_add(1).saturating_mul(axis.step), ..axis }
    }

    pub fn length(self, amount: Milli) -> f32 {
        (amount.clamp(0, self.top) as f64 / self.top as f64) as f32 * self.width
    }

    pub fn x(self, amount: Milli) -> f32 {
        self.left + self.length(amount)
    }

    pub fn ticks(self) -> impl Iterator<Item = Milli> {
        (0..=self.top / self.step).map(move |number| number * self.step)
    }

    /// With its figures above the line, or below it. The last has `unit` after it.
    pub fn draw(self, sheet: &mut Sheet, y: f32, side: f32, unit: &str) {
        let line = Stroke::of(EDGE, 1.0);
        sheet.line((self.left, y), (self.left + self.width, y), line);
        let end = self.left + self.width;
        for tick in self.ticks() {
            let (x, is_last) = (self.x(tick), self.top - tick < self.step);
            let with_unit = format!("{} {unit}", self.scale.number(tick));
            let has_room = is_last && QUIET.width(&with_unit) + 24.0 < self.length(self.step);
            let figure = if has_room { with_unit.trim_end().to_owned() } else { self.scale.number(tick) };
            let anchor = match () {
                () if tick == 0 => Anchor::Start,
                () if x + QUIET.width(&figure) / 2.0 > end => Anchor::End,
                () => Anchor::Middle,
            };
            sheet.line((x, y), (x, y + 4.0 * side), line).write((x, y + 13.0 * side), anchor, QUIET, figure);
        }
    }
}
