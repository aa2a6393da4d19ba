//! Tasks as people know them: services and jobs, with their instances and what goes wrong with them.

mod course;
mod deployments;
mod explanation;
mod failures;
mod history;
mod listing;
mod losses;
mod releases;
mod roster;
mod shares;
mod spread;

pub use course::Course;
pub use deployments::{Rollout, Scheduled};
pub(crate) use explanation::say_shortage;
pub use explanation::{
    AgentPlacing, ExplainError, ServiceExplanation, ServiceFix, ServiceQuestion, ServiceStage, explain_service,
    marathon_hint,
};
pub(crate) use failures::{BadAgent, CrashLoop, Failures};
pub(crate) use history::kill_loop;
pub(crate) use listing::running;
pub use listing::{
    Kind, OneService, Service, ServiceFilter, ServiceList, ServiceLookupError, find_service, list_services,
};
pub(crate) use losses::unreplaced;
pub use losses::{Recovering, recovering};
pub use releases::{Release, Releases};
pub(crate) use roster::{Ending, Roster, Run, Runs};
pub use shares::{Share, Shares, TeamKeys, TeamName, USUAL_TEAM_KEY, shares};
pub(crate) use spread::{domains, single_domain};
