//! The snapshots that a tab holds, be they live, embedded or dropped, and what pages derive from the one shown or ask
//! about it.

mod answerers;
mod ask;
mod clusters;
mod derived;
mod files;
mod jobs;
mod kept;
mod polling;
mod server;
mod shown;
mod store;
mod unanswered;
mod worker;

pub use answerers::{AllTasks, AskAbout, CompareWith, ReadOf};
pub use ask::{Answered, Ask, Asked, Round, Tab, use_answer};
pub use clusters::AllClusters;
pub use derived::{Bound, Derived};
pub use jobs::{Jobs, Progress, use_jobs};
pub use kept::{KeptSnapshot, KeptTasks};
pub use polling::Polling;
pub use shown::{derive, provide_hues, provide_snapshot, show, use_hues, use_snapshot, use_unjudged};
pub use store::{Data, FileActivity, use_data};
pub use unanswered::Unanswered;
