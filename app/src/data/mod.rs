//! The snapshots that a tab holds, be they live, embedded or dropped, and what pages derive from the one shown.

mod derived;
mod files;
mod jobs;
mod polling;
mod questions;
mod server;
mod shown;
mod store;

pub use derived::{Bound, Derived};
pub use jobs::{Jobs, Progress, use_jobs};
pub use polling::Polling;
pub use questions::{Asker, use_answer, use_history, use_own_answer};
pub use shown::{derive, provide_snapshot, show, use_snapshot, use_tasks, use_unjudged};
pub use store::{Data, FileActivity, use_data};
