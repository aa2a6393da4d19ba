//! Who holds what: role → framework → agent → executor → task. The rows of each level add up to their parent.

use crate::cluster::*;
use crate::order::{Ordered, paced_places};
use crate::pace::Pace;
use foldhash::{HashMap, HashSet};

/// A place in the tree. Each part counts only if those before it are set.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Path {
    /// `Some(None)` is what is held under a role that we cannot tell.
    pub role: Option<Option<RoleId>>,
    pub framework: Option<FrameworkId>,
    pub agent: Option<AgentId>,
    pub executor: Option<ExecutorId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Holder {
    Role(Option<RoleId>),
    Framework(FrameworkId),
    Agent(AgentId),
    /// An executor with its tasks.
    Executor(ExecutorId),
    /// An executor's own resources.
    ExecutorItself(ExecutorId),
    /// By its place in [`Workload::tasks`].
    Task(usize),
    /// What the framework holds beyond the tasks and executors that we can place: pending operations, or hidden tasks.
    Unlisted,
}

#[derive(Clone)]
pub struct Portion {
    pub holder: Holder,
    pub amounts: Quantities,
    /// `None` above the level of agents, where tasks are not loaded.
    pub tasks: Option<usize>,
    /// Some of it is put under its role by inference.
    pub inferred: bool,
}

impl Path {
    pub fn needs_workload(&self) -> bool {
        self.framework.is_some()
    }

    /// Down to the level of agents. A role covers its children, but a framework stands under its exact role.
    pub fn covers(
        &self,
        cluster: &Cluster,
        role: Option<RoleId>,
        framework: FrameworkId,
        agent: Option<AgentId>,
    ) -> bool {
        self.covers_role(cluster, role)
            && self.framework.is_none_or(|wanted| wanted == framework)
            && self.agent.is_none_or(|wanted| Some(wanted) == agent)
    }

    pub(super) fn covers_role(&self, cluster: &Cluster, role: Option<RoleId>) -> bool {
        let is_below =
            |wanted: Option<RoleId>| role.zip(wanted).is_some_and(|(role, wanted)| cluster.is_within(role, wanted));
        self.role.is_none_or(|wanted| wanted == role || (self.framework.is_none() && is_below(wanted)))
    }

    /// `None` for a holder that has nothing below it.
    pub fn below(self, holder: Holder) -> Option<Self> {
        Some(match holder {
            Holder::Role(role) => Self { role: Some(role), ..self },
            Holder::Framework(id) => Self { framework: Some(id), ..self },
            Holder::Agent(id) => Self { agent: Some(id), ..self },
            Holder::Executor(id) => Self { executor: Some(id), ..self },
            _ => return None,
        })
    }
}

impl Executor {
    pub fn sort(&self) -> &'static str {
        match (self.is_pod, self.tasks) {
            (_, 0) => "Executor with no task",
            (true, _) => "Pod",
            (false, _) => "Custom executor",
        }
    }
}

impl Task {
    pub fn sort(&self, workload: &Workload) -> &'static str {
        match self.runner {
            Runner::Command => "Command task",
            Runner::Executor(id) if workload.executors[id].is_pod => "Task in a pod",
            Runner::Executor(_) => "Task of a custom executor",
            Runner::Unlisted => "Task of an unlisted executor",
        }
    }
}

/// The rows one level below `path`, with the most of `by` first.
pub fn portions(cluster: &Cluster, workload: Option<&Workload>, path: Path, by: NameId) -> Vec<Portion> {
    let mut rows: HashMap<Holder, Portion> = HashMap::default();
    let mut add = |holder, amounts: &Quantities, tasks: Option<usize>, role: HeldAs| {
        let row = rows.entry(holder).or_insert(Portion {
            holder,
            amounts: Quantities::default(),
            tasks: tasks.map(|_| 0),
            inferred: false,
        });
        row.amounts += amounts;
        row.tasks = row.tasks.zip(tasks).map(|(sum, more)| sum + more);
        row.inferred |= matches!(role, HeldAs::Inferred(_));
    };
    let in_role = |role: HeldAs| path.role.is_none_or(|wanted| role.role() == wanted);
    let holdings =
        cluster.holdings().filter(|(id, holding)| path.covers(cluster, holding.role.role(), *id, path.agent));
    let Some(framework) = path.framework else {
        for (id, holding) in holdings {
            let (role, parent) = (holding.role.role(), path.role.flatten());
            let child = role.and_then(|role| cluster.lineage(role).find(|&one| cluster.roles[one].parent == parent));
            let holder = if path.role == Some(role) { Holder::Framework(id) } else { Holder::Role(child) };
            add(holder, &holding.amounts, None, holding.role);
        }
        return sorted(rows, by);
    };

    let mut unlisted: Quantities = holdings.map(|(_, holding)| &holding.amounts).sum();
    let mut shared_volumes = HashSet::default();
    for (workload, holder, executor, placement) in workload.into_iter().flat_map(work) {
        let Some(agent) = placement.agent.filter(|_| placement.framework == framework && in_role(placement.role))
        else {
            continue;
        };
        let holder = match (path.agent, path.executor) {
            (None, _) => Holder::Agent(agent),
            (Some(wanted), None) if wanted == agent => executor.map_or(holder, Holder::Executor),
            (Some(_), Some(wanted)) if Some(wanted) == executor => holder,
            _ => continue,
        };
        // A shared volume is counted with the first task that holds it.
        let resources = workload.loads[placement.load].iter();
        let once =
            resources.filter(|one| !cluster.kinds[one.kind].traits.shared || shared_volumes.insert((agent, one.kind)));
        let amounts = once.map(|one| (cluster.kinds[one.kind].name, one.amount)).collect();
        unlisted = &unlisted - &amounts;
        let is_task = executor.is_none_or(|id| !std::ptr::eq(placement, &workload.executors[id].placement));
        add(holder, &amounts, Some(is_task.into()), placement.role);
    }
    if path.agent.is_none() && !unlisted.is_empty() {
        add(Holder::Unlisted, &unlisted, None, HeldAs::Unknown);
    }
    sorted(rows, by)
}

/// Every executor and task, with the executor that it is or runs in.
pub(super) fn work(workload: &Workload) -> impl Iterator<Item = (&Workload, Holder, Option<ExecutorId>, &Placement)> {
    let executors = workload
        .executors
        .iter_enumerated()
        .map(move |(id, one)| (workload, Holder::ExecutorItself(id), Some(id), &one.placement));
    executors.chain(workload.tasks.iter().enumerate().map(move |(index, task)| {
        let executor = if let Runner::Executor(id) = task.runner { Some(id) } else { None };
        (workload, Holder::Task(index), executor, &task.placement)
    }))
}

fn sorted(rows: HashMap<Holder, Portion>, by: NameId) -> Vec<Portion> {
    rows.into_values().ordered_by_key(|row| (-row.amounts.get(by), row.holder)).collect()
}

/// The executors and tasks that pass a test, each executor before its tasks. Together they hold all that those do.
pub async fn work_where(
    workload: &Workload,
    wanted: &dyn Fn(&Placement, Option<ExecutorId>) -> bool,
    pace: &Pace,
) -> Vec<Holder> {
    let found = work(workload).filter(|(.., executor, placement)| wanted(placement, *executor));
    let after_none = |index: Option<usize>| index.map_or(0, |index| index as u64 + 1);
    let row = |(_, holder, executor, placement): (_, Holder, Option<ExecutorId>, &Placement)| {
        let place = after_none(placement.agent.map(AgentId::index)) << 32 | placement.framework.index() as u64;
        ([place, after_none(executor.map(ExecutorId::index))], holder)
    };
    let rows: Vec<_> = found.map(row).collect();
    let places = paced_places(rows.len(), &|index, depth| rows[index].0.get(depth).copied(), pace).await;
    places.into_iter().map(|index| rows[index].1).collect()
}
