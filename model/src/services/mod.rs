//! Tasks as people know them: services and jobs, with their instances and what goes wrong with them.

mod course;
mod failures;
mod history;
mod listing;
mod losses;
mod roster;
mod shares;
mod spread;

pub use course::Course;
pub(crate) use failures::{BadAgent, CrashLoop, Failures};
pub(crate) use history::kill_loop;
pub use listing::{
    Kind, OneService, Service, ServiceFilter, ServiceList, ServiceLookupError, find_service, list_services,
};
pub(crate) use losses::unreplaced;
pub(crate) use roster::{Ending, Roster, Run};
pub use shares::{Share, Shares, TeamKeys, TeamName, USUAL_TEAM_KEY, shares};
pub(crate) use spread::{domains, single_domain};
