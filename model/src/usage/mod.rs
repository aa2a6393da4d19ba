//! Who held what over time, and what they really used of it.
//!
//! Each read gives [`Holdings`], the time between two reads a [`Ledger`], and a sum of ledgers a [`Usage`]. Storing
//! ledgers is the server's business.

mod accounts;
mod ledger;
mod meters;
mod report;
mod sizing;

pub use accounts::{Account, Holdings, UsageKey};
pub use ledger::{Ledger, Tally};
pub use meters::Meters;
pub use report::{Hours, Period, Usage, UsageLine, say_hours};
pub use sizing::{LEAST_SAMPLED_MS, Oversized, Sizing, say_size};
