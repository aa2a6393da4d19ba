//! Whether frameworks really get offers, and who or what is in their way.
//!
//! The gates say what the allocator would offer. This adds what it did offer, from its counters and from the ids of
//! its offers, over the reads of the last minutes.

mod answer;
mod facts;
mod history;
mod holds;
mod judge;
mod log;
mod ports;
mod report;
mod standing;
mod turns;

pub use answer::{Answer, answer};
pub use facts::{facts, say_rate};
pub use history::{Age, Figures, KEPT_MS, Slot};
pub use holds::{Hold, time_to_prove_hoarding};
pub use log::{LASTING_MS, LONGEST_GAP_MS, OfferLog};
pub use report::Flow;
pub use standing::Standing;
