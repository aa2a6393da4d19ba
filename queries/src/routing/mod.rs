//! Where the user is. All that they select, filter, sort or try is in the route.

mod page;
mod parameter;
pub mod params;
mod query_string;
mod route;
mod selections;

pub use page::{Menu, Page};
pub use parameter::{Params, Word, slug};
pub use query_string::{Changes, QueryString};
pub use route::{Destination, Route};
pub use selections::{
    AgentSelection, ConstraintRef, Faring, FindingSet, FrameworkSet, Grouping, ReservationOwner, UserKind, WorkKind,
};
