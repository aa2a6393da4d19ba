//! Pictures as data. Each is laid out for a width by a plain function, and one component draws them all.

mod axis;
mod batches;
mod columns;
mod course;
mod funnel;
mod glyph;
mod grid;
mod holders;
mod host_map;
mod hues;
mod instances;
mod legend;
mod marks;
mod reservation_rows;
mod reservations;
mod roles;
mod sheet;
mod shrinking;
mod steady;
mod text;
mod treemap;

pub use batches::batches;
pub use course::course;
pub use funnel::{FunnelStage, funnel, funnel_stages, service_stages};
pub use grid::{Grid, GridRow, grid_rows};
pub use holders::{Held, Holders, usual_holders};
pub use host_map::host_map;
pub use hues::Hues;
pub use instances::{ServiceColumn, instances};
pub use marks::{Direction, Mark, Picture, Rect};
pub use reservation_rows::{Trouble, Troubles};
pub use reservations::reservations;
pub use roles::roles;
pub use sheet::{Anchor, Label, Shape, Stroke};
pub use shrinking::shrinking;
pub use steady::Steady;
pub use text::Font;

/// What a layout is given besides its data.
pub struct Frame<'a> {
    /// In CSS pixels at the usual size of text.
    pub width: f32,
    pub hues: &'a Hues,
    pub steady: &'a mut Steady,
}

impl Frame<'_> {
    fn is_narrow(&self) -> bool {
        self.width < 520.0
    }
}
