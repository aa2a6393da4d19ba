//! Changes to the whole cluster, tried on a copy of it: quota, hosts lost or added, maintenance, and shrinking.

mod allowance;
mod batch;
mod forecast;
mod guarantee;
mod impact;
mod limits;
mod obstacles;
mod outage;
mod packing;
mod percent;
mod resilience;
mod rolling;
mod runbook;
mod shrinking;
mod work;

pub use allowance::Tempo;
pub use batch::{Batch, BatchState, next_step};
pub use forecast::{Effect, FindingChange, Forecast, MOST_ADDED, Plan, effects, finding_changes, forecast};
pub use impact::Impact;
pub use limits::limits_of_moving_work;
pub use obstacles::Blocked;
pub use outage::{Loss, LostVolume, Outage, outage};
pub use percent::{BadPercent, Percent};
pub use resilience::{GroupLoss, MOST_GROUPS, Resilience, resilience};
pub use rolling::{Roll, Rolling, rolling};
pub use shrinking::{HostLoad, Shrink, Shrinking, shrinking};
pub use work::Work;
