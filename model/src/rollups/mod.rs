//! Sums over the cluster: capacity, roles, reservations, allocations and the fleet.

mod allocations;
mod capacity;
mod fleet;
mod ledger;
mod reach;
mod roles;
mod shares;
mod stranded;
mod users;

pub use allocations::*;
pub use capacity::*;
pub use fleet::*;
pub use ledger::*;
pub use reach::*;
pub use roles::*;
pub use shares::Share;
pub use stranded::*;
pub use users::{User, largest_users};
