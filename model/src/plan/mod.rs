//! Changes to the whole cluster, tried on a copy of it: quota, hosts lost or added, and maintenance.

mod allowance;
mod forecast;
mod resilience;
mod rolling;

pub use forecast::{Effect, FindingChange, Forecast, MOST_ADDED, Plan, effects, finding_changes, forecast};
pub use resilience::{GroupLoss, MOST_GROUPS, Resilience, resilience};
pub use rolling::{Batch, Blocked, Rolling, rolling};
