//! The allocator's rules: whether a framework, in a role, can be offered an agent.
//!
//! A gate yields the set of agents that it stops, and words its reason only when asked.

mod accounts;
mod analysis;
mod case;
mod explanation;
mod gate;
mod inventory;
mod offer;
mod request;
mod rules;
mod shortfalls;
mod terms;
mod yields;

pub(crate) use accounts::{QuotaAccounts, Returned, Room, add_to_ancestors};
pub use analysis::Analysis;
pub(crate) use case::Case;
pub(crate) use explanation::Hit;
pub use explanation::{Explanation, Reason, Verdict};
pub(crate) use gate::{Effect, Wording};
pub use gate::{Gate, Step};
pub(crate) use inventory::Lot;
pub use request::{Request, RolePath};
pub use rules::GATES;
pub(crate) use rules::{attribute_constraints, on_offer, quota_headroom, quota_limit};
pub use yields::{Yield, Yields};
