//! What the server holds of a cluster, and when it reads the master again.

mod background;
mod data_source;
mod follower;
mod history;
mod identity_feed;
mod live;
mod master;
mod on_demand;
mod prepared;
mod queue;
mod refresh;
mod retention;
mod timetable;
mod view;
mod watching;
mod workshop;

pub use data_source::{DataSource, Saved};
pub use history::events_in;
pub use history::{Folder, History};
pub use live::{Live, Recording};
pub use prepared::{Download, Prepared, Proxied, etag_of, gzip};

pub use view::{Patience, View};
pub use watching::{WATCH_INTERVAL, Watcher};
