//! Where the user is. All that they select, filter, sort or try is in the route.

mod page;
mod parameter;
pub mod params;
mod query;
mod route;
mod selections;

pub use page::Page;
pub use parameter::{Params, Word, slug};
pub use query::{Changes, Query};
pub use route::{Destination, Route};
pub use selections::{AgentSelection, ConstraintRef, FindingSet, FrameworkSet, Outcome, ReservationOwner, WorkKind};
