//! Tasks, live and ended: lists of them, what goes wrong with them, and what they really use.

mod caveats;
mod endings;
mod listing;
mod log_search;
mod memory;
mod one;
mod sandbox;
mod search;
mod stuck;
mod tally;
mod usage;
mod view;

pub use caveats::{KEPT_BY_MESOS, say_not_back};
pub use endings::{Ending, Endings};
pub use listing::{Group, MOST_GROUPS, MOST_ROWS, StateFilter, TaskFilter, TaskList, list};
pub use log_search::{LogMatches, LogSearch, MOST_SEARCHED_BYTES};
pub use memory::TaskMemory;
pub use one::{OneTask, TaskKey, TaskLookupError, find_task};
pub use sandbox::{ExecutorRun, FileEntry, LogPiece, Sandbox, SandboxError};
pub use search::{TaskHit, TaskTarget, search};
pub use stuck::StuckLog;
pub(crate) use stuck::{Stuck, stuck};
pub use tally::{TaskTally, tally};
pub use usage::{
    AgentUse, ExecutorUse, MOST_SAMPLED, Sample, UsagePlace, UsageReport, UsageRow, agents_to_sample, usage,
    use_between,
};
pub(crate) use view::forgotten_tasks;
pub use view::{Named, Network, TaskRow, say_reason};
pub use view::{TaskView, all_tasks, apps_with_tasks};
