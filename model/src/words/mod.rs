//! Sentences, units, times and names as people say them.

mod csv;
mod names;
mod stored_text;
mod text;
mod time;
mod units;

pub use crate::text;
pub use csv::*;
pub(crate) use names::near_misses;
pub use names::{snapshot_file_name, stem};
pub use stored_text::{Sort, StoredSpan, StoredText, Thing};
pub use text::{MOST_LINKED, Members, Span, Text, sentence};
pub use time::*;
pub use units::*;

/// What stands in for a secret.
pub const REDACTED: &str = "[redacted]";
