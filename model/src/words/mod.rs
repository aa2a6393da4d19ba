//! Sentences, units, times and names as people say them.

mod csv;
mod names;
mod text;
mod time;
mod units;

pub use csv::*;
pub use names::*;
pub(crate) use text::text;
pub use text::{Span, Text};
pub use time::*;
pub use units::*;
