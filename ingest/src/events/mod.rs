//! The master's stream of events: its framing, its records, and the log that brings a list of tasks up to date.

mod framing;
mod log;
mod record;

pub use framing::Framing;
pub use log::{EventLog, Position};
pub use record::{Event, Subscribed};

/// The `type` of the call.
pub const SUBSCRIBE: &str = "SUBSCRIBE";
