//! Sums over the cluster: capacity, roles, reservations, allocations and the fleet.

mod allocations;
mod capacity;
mod fleet;
mod ledger;
mod likeness;
mod reach;
mod role_bars;
mod roles;
mod shares;
mod slices;
mod stranded;
mod users;

pub use allocations::*;
pub use capacity::*;
pub use fleet::*;
pub use ledger::*;
pub use likeness::*;
pub use reach::*;
pub use role_bars::*;
pub use roles::*;
pub use shares::Share;
pub use slices::*;
pub use stranded::*;
pub use users::{User, largest_users};
pub(crate) use users::{WEIGHED, dominant};
