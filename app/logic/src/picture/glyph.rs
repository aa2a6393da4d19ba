//! Small shapes, so that colour is never the only signal.

use super::sheet::{Sheet, Stroke, tenth};
use crate::ink::Ink;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Glyph {
    Tick,
    Arrow,
    Cross,
    Triangle,
    Diamond,
    Ring,
    Disc,
    Pause,
    Dash,
    Square,
    Half,
    Query,
    Volume,
    /// A pin through a diamond, for a guarantee.
    Pin,
    Bracket,
}

impl Sheet {
    pub fn glyph(&mut self, (x, y): (f32, f32), glyph: Glyph, ink: Ink) -> &mut Self {
        let (path, is_filled, width) = match glyph {
            Glyph::Tick => ("m-4 0l3 3l5 -6", false, 2.0),
            Glyph::Arrow => ("m-4.5 0h9m-4 -4l4 4l-4 4", false, 1.8),
            Glyph::Cross => ("m-3.5 -3.5l7 7m0 -7l-7 7", false, 2.0),
            Glyph::Triangle => ("m0 -4l4.5 8h-9z", true, 0.5),
            Glyph::Diamond => ("m0 -5l5 5l-5 5l-5 -5z", true, 0.5),
            Glyph::Ring => ("m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0 -7 0", false, 1.8),
            Glyph::Disc => ("m-8 0a8 8 0 1 0 16 0a8 8 0 1 0 -16 0", true, 0.5),
            Glyph::Pause => ("m-2.2 -3.5v7m4.4 0v-7", false, 2.6),
            Glyph::Dash => ("m-3.5 0h7", false, 1.5),
            Glyph::Square => ("m-3.5 -3.5h7v7h-7z", true, 0.5),
            Glyph::Half => ("m0 -4a4 4 0 1 0 0 8a4 4 0 1 0 0 -8v8", false, 1.6),
            Glyph::Query => ("m-2.5 -2.5a2.6 2.6 0 1 1 3.8 2.3q-1.3 .7 -1.3 2m0 2.8v.1", false, 1.7),
            Glyph::Volume => {
                ("m-4 -3.5a4 1.8 0 1 0 8 0a4 1.8 0 1 0 -8 0v7a4 1.8 0 0 0 8 0v-7m-8 3.5a4 1.8 0 0 0 8 0", false, 1.2)
            }
            Glyph::Pin => ("m0 -13v9l4 4l-4 4v9v-9l-4 -4l4 -4z", true, 1.6),
            Glyph::Bracket => ("m-5 -13h5v26h-5", false, 2.0),
        };
        self.path(format!("M{} {}{path}", tenth(x), tenth(y)), is_filled.then_some(ink), Some(Stroke::of(ink, width)))
    }
}
