use super::glyph::Glyph;
use super::marks::Rect;
use super::sheet::{Sheet, Stroke};
use super::text::QUIET;
use crate::ink::{Hue, INK, Ink};

#[derive(Clone, Copy)]
pub(super) enum Swatch {
    Fill(Ink),
    Hatch(Hue),
    Outline(Stroke),
    Glyph(Glyph, Ink),
    /// A glyph on a ground.
    Cell(Ink, Glyph, Ink),
    Guarantee,
    Limit,
}

impl Sheet {
    /// At the top, on as many lines as it takes. Gives the height.
    pub fn legend(&mut self, width: f32, entries: impl IntoIterator<Item = (Swatch, String)>) -> f32 {
        const LINE: f32 = 22.0;
        let (mut x, mut y) = (0.0, LINE / 2.0);
        for (swatch, label) in entries {
            let size = if let Swatch::Cell(..) = swatch { 18.0 } else { 12.0 };
            let label = QUIET.fit(&label, (width - 30.0).min(260.0));
            if x > 0.0 && x + size + 6.0 + QUIET.width(&label) > width {
                (x, y) = (0.0, y + LINE);
            }
            let area = Rect::new(x + 1.0, y - size / 2.0, size, size);
            let (left, at) = (area.x, area.middle());
            match swatch {
                Swatch::Fill(ink) => self.fill(area, ink),
                Swatch::Hatch(hue) => self.hatch(area, hue),
                Swatch::Outline(stroke) => self.outline(area, stroke),
                Swatch::Glyph(glyph, ink) => self.glyph(at, glyph, ink),
                Swatch::Cell(ground, glyph, ink) => self.fill(area, ground).glyph(at, glyph, ink),
                Swatch::Guarantee => self.glyph(at, Glyph::Diamond, INK),
                Swatch::Limit => {
                    self.path(format!("M{} {}h5v13h-5", left + 3.0, y - 6.5), None, Some(Stroke::of(INK, 2.0)))
                }
            };
            x += size + 7.0 + self.words((x + size + 7.0, y), QUIET, &label, width) + 14.0;
        }
        y + LINE / 2.0 + 8.0
    }
}
