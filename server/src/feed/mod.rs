//! What the server holds of a cluster, and when it reads the master again.

mod background;
mod identity_feed;
mod live;
mod master;
mod on_demand;
mod prepared;
mod queue;
mod supply;
mod view;

pub use live::Live;
pub use prepared::{Prepared, Proxied, gzip};
pub use supply::Supply;
pub use view::{Patience, View};
