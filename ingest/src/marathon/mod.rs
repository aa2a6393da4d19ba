//! Marathon's replies. They are cut down to the declared fields as they come in, so nothing later holds a secret.

mod narrow;
mod reduce;
mod replies;

pub(crate) use reduce::{Keeping, map_constraints, reduce};
pub use replies::{MOST_MARATHONS, MarathonReplies, Route, framework_id_in};
