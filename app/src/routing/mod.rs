//! Where the user is. All that they select, filter, sort or try is in the route.

mod route;
mod router;

pub use route::{Page, Route, toggled};
pub use router::{Router, bring_into_view, focus_page, reveal};
