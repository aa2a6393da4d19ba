//! One level of the tree of allocations.

use crate::components::cluster_tables::describe;
use crate::components::controls::pictured_resource;
use crate::components::missing::Missing;
use model::cluster::{Cluster, NameId, Quantities, Workload};
use model::rollups::{Holder, Path, Portion, portions};
use model::snapshot::Snapshot;
use queries::place::{Unplaced, role_name};
use queries::routing::params::{Allocations, Pictured};
use queries::routing::{Destination, Page, Route};
use std::sync::Arc;

#[derive(Clone)]
pub struct Level {
    pub path: Path,
    /// Only if the place needs them, and they are here.
    pub workload: Option<Arc<Workload>>,
    pub resource: NameId,
    /// The largest first.
    pub rows: Arc<Vec<Portion>>,
    pub total: Quantities,
    pictured: Pictured,
}

impl Level {
    pub fn new(
        snapshot: &Snapshot,
        workload: Option<Arc<Workload>>,
        place: &Allocations,
        pictured: Pictured,
    ) -> Result<Self, Missing> {
        let cluster = &snapshot.cluster;
        let workload = workload.filter(|_| place.framework.is_some());
        let path = place.path(cluster, workload.as_deref()).map_err(|unplaced| missing(cluster, place, unplaced))?;
        let resource = pictured_resource(snapshot, &pictured);
        let rows = portions(cluster, workload.as_deref(), path, resource);
        let total = rows.iter().map(|row| &row.amounts).sum();
        Ok(Self { path, workload, resource, rows: Arc::new(rows), total, pictured })
    }

    pub fn awaits_tasks(&self) -> bool {
        self.path.needs_workload() && self.workload.is_none()
    }

    pub fn place_of(&self, cluster: &Cluster, path: Path) -> Allocations {
        Allocations::of(cluster, self.workload.as_deref(), path)
    }

    pub fn route_to(&self, cluster: &Cluster, path: Path) -> Route {
        Page::Allocations.with(self.place_of(cluster, path)).with(self.pictured.clone())
    }

    pub fn name_of(&self, cluster: &Cluster, holder: Holder) -> String {
        match holder {
            Holder::Role(role) => role_name(cluster, role),
            Holder::Framework(id) => &cluster.frameworks[id].label,
            Holder::Agent(id) => cluster.short_hostname(id),
            _ => self.workload.as_ref().and_then(|all| describe(all, holder)).map_or("not listed", |work| work.name),
        }
        .to_owned()
    }

    pub fn key_of(&self, cluster: &Cluster, holder: Holder) -> String {
        let work = || self.workload.as_ref().and_then(|all| describe(all, holder)).map_or("", |work| work.id);
        match holder {
            Holder::Role(role) => format!("role {}", role_name(cluster, role)),
            Holder::Framework(id) => format!("framework {}", cluster.frameworks[id].id),
            Holder::Agent(id) => format!("agent {}", cluster.mesos_id(id)),
            Holder::Executor(_) | Holder::ExecutorItself(_) => format!("executor {}", work()),
            Holder::Task(_) => format!("task {}", work()),
            Holder::Unlisted => "unlisted".to_owned(),
        }
    }

    /// From the whole cluster down to here.
    pub fn trail(&self, cluster: &Cluster) -> Vec<(String, Route)> {
        let Path { role, framework, agent, executor } = self.path;
        let parents: Vec<_> = role.flatten().into_iter().flat_map(|role| cluster.lineage(role).skip(1)).collect();
        let parents = parents.into_iter().rev().map(|role| Holder::Role(Some(role)));
        let own = [
            role.map(Holder::Role),
            framework.map(Holder::Framework),
            agent.map(Holder::Agent),
            executor.map(Holder::Executor),
        ];
        let mut at = Path::default();
        let mut steps = vec![("Whole cluster".to_owned(), self.route_to(cluster, at))];
        for holder in parents.chain(own.into_iter().flatten()) {
            at = at.below(holder).unwrap_or(at);
            steps.push((self.name_of(cluster, holder), self.route_to(cluster, at)));
        }
        steps
    }
}

fn missing(cluster: &Cluster, place: &Allocations, unplaced: Unplaced) -> Missing {
    let (error, list, mend): (_, _, fn(&mut Allocations) -> &mut Option<String>) = match unplaced {
        Unplaced::Role(error) => (error, Page::Roles, |place| &mut place.role),
        Unplaced::Framework(error) => (error, Page::Frameworks, |place| &mut place.framework),
        Unplaced::Agent(error) => (error, Page::Agents, |place| &mut place.agent),
    };
    Missing::new(cluster, error, list, |name| {
        let mut mended = place.clone();
        *mend(&mut mended) = Some(name);
        Destination::here(mended)
    })
}
