//! One cluster at one moment, whatever Mesos version or endpoint told of it.

mod agent;
mod agent_set;
mod appetite;
mod clocks;
mod constraint;
mod coverage;
mod framework;
mod ids;
mod master;
mod members;
mod pools;
mod quantities;
mod resource;
mod role;
mod stand_ins;
mod state;
mod task_record;
mod workload;

pub use agent::*;
pub use agent_set::*;
pub use appetite::*;
pub use clocks::Clocks;
pub use constraint::*;
pub use coverage::*;
pub use framework::*;
pub use ids::*;
pub use master::*;
pub use members::*;
pub use pools::*;
pub use quantities::*;
pub use resource::*;
pub use role::*;
pub use stand_ins::*;
pub use state::Cluster;
pub use task_record::*;
pub use workload::*;
