//! Sentences, units, times and names as people say them.

mod csv;
mod names;
mod text;
mod time;
mod units;

pub use crate::text;
pub use csv::*;
pub use names::*;
pub use text::{Span, Text, sentence};
pub use time::*;
pub use units::*;

/// What stands in for a secret.
pub const REDACTED: &str = "[redacted]";
