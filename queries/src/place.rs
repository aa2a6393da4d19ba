//! A place in the tree of allocations, by indexes and by the names that an address holds.

use crate::routing::params::Allocations;
use model::cluster::{Cluster, Executor, RoleId, Workload};
use model::rollups::Path;
use model::search::{LookupError, agent_key, find_agent, find_framework, find_role, framework_key};

/// No role has a space in its name.
const UNKNOWN_ROLE: &str = "unknown role";

#[derive(Debug)]
pub enum Unplaced {
    Role(LookupError),
    Framework(LookupError),
    Agent(LookupError),
}

pub fn role_name(cluster: &Cluster, role: Option<RoleId>) -> &str {
    role.map_or(UNKNOWN_ROLE, |role| &cluster.roles[role].name)
}

impl Allocations {
    pub fn of(cluster: &Cluster, workload: Option<&Workload>, path: Path) -> Self {
        let executor = path.executor.zip(workload).map(|(id, workload)| &workload.texts[workload.executors[id].id]);
        Self {
            role: path.role.map(|role| role_name(cluster, role).to_owned()),
            framework: path.framework.map(|id| framework_key(cluster, id).to_owned()),
            agent: path.agent.map(|id| agent_key(cluster, id).to_owned()),
            executor: executor.map(str::to_owned),
        }
    }

    /// An executor that has gone, or whose tasks are not here yet, leaves the place at its agent.
    pub fn path(&self, cluster: &Cluster, workload: Option<&Workload>) -> Result<Path, Unplaced> {
        let role = |name: &String| (name != UNKNOWN_ROLE).then(|| find_role(cluster, name)).transpose();
        let framework = |name: &String| find_framework(cluster, name);
        let mut path = Path {
            role: self.role.as_ref().map(role).transpose().map_err(Unplaced::Role)?,
            framework: self.framework.as_ref().map(framework).transpose().map_err(Unplaced::Framework)?,
            agent: self.agent.as_ref().map(|name| find_agent(cluster, name)).transpose().map_err(Unplaced::Agent)?,
            executor: None,
        };
        if let (Some(workload), Some(id), Some(_)) = (workload, &self.executor, path.agent) {
            let is_it = |Executor { id: its_id, placement, .. }: &Executor| {
                workload.texts[*its_id] == **id
                    && path.covers(cluster, placement.role.role(), placement.framework, placement.agent)
            };
            path.executor = workload.executors.position(is_it);
        }
        Ok(path)
    }
}
