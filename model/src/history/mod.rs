//! What is remembered of a cluster beyond its moments: events, the lifetimes of findings, and figures for charts.
//!
//! A [`Chronicle`] works these out from one read after another. Storing them is the server's business.

mod chronicle;
mod events;

mod lifetimes;
mod samples;
mod timeline;
mod trend;

pub use chronicle::{Chronicle, Continuity, Entry};
pub use events::{Event, Repeated, grouped};
pub use lifetimes::{Lead, Lifetime};
pub use samples::{CHARTED, Measure, Sample, UNKNOWN};
pub use timeline::{Gone, Series, Span, Timeline};
pub use trend::{LEAST_DAYS, Runway, Trend, trend};
