//! What is held of one resource, in pieces that can be summed by any grouping of their owners and hosts.

use super::allocations::{Holder, Path, work};
use crate::cluster::{AgentId, Cluster, FrameworkId, Milli, NameId, RoleId, Workload, counted_once};
use crate::cluster::{Runner, Task};
use crate::naming::Naming;
use crate::order::Ordered;
use foldhash::{HashMap, HashSet};

/// A part that is `None` is unknown, or has been summed over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Owner {
    pub role: Option<RoleId>,
    pub framework: Option<FrameworkId>,
    /// Its place among the names that come with the slices.
    pub name: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slice {
    pub owner: Owner,
    pub agent: Option<AgentId>,
    pub amount: Milli,
    pub tasks: usize,
}

/// Without the tasks, what each framework holds in each role.
pub fn slices_by_framework(cluster: &Cluster, path: Path, name: NameId) -> Vec<Slice> {
    let covered = cluster.holdings().filter(|(id, holding)| path.covers(cluster, holding.role.role(), *id, path.agent));
    let slices = covered.map(|(id, holding)| Slice {
        owner: Owner { role: holding.role.role(), framework: Some(id), name: None },
        agent: None,
        amount: holding.amounts.get(name),
        tasks: 0,
    });
    slices.filter(|slice| slice.amount > 0).collect()
}

/// Without the tasks, what each role holds on each agent.
pub fn slices_by_host(cluster: &Cluster, path: Path, name: NameId) -> Vec<Slice> {
    let on_agent = |agent: AgentId| {
        let allocated = counted_once(&cluster.kinds, &cluster.bags[cluster.agents[agent].allocated]);
        let wanted =
            allocated.filter(move |one| cluster.kinds[one.kind].name == name && path.covers_role(cluster, one.holder));
        wanted.map(move |one| Slice {
            owner: Owner { role: one.holder, ..Owner::default() },
            agent: Some(agent),
            amount: one.amount,
            tasks: 0,
        })
    };
    cluster.agents.indices().flat_map(on_agent).collect()
}

/// One for each task and executor, and one with no name or agent for what a framework holds beyond those. A task goes
/// by the name of its service or job, as does the executor of a pod.
pub fn slices_of_work(cluster: &Cluster, workload: &Workload, path: Path, name: NameId) -> (Vec<Slice>, Vec<String>) {
    let mut unlisted: HashMap<Owner, Milli> = HashMap::default();
    for slice in slices_by_framework(cluster, path, name).into_iter().filter(|_| path.agent.is_none()) {
        let sum = unlisted.entry(slice.owner).or_default();
        *sum = sum.saturating_add(slice.amount);
    }
    let (mut slices, mut symbols, mut shared_volumes) = (Vec::new(), HashMap::default(), HashSet::default());
    let (naming, texts, mut names) = (Naming::new(cluster), &workload.texts, Vec::new());
    let service_of = |task: &Task| naming.of(task.placement.framework, &texts[task.id], &texts[task.name]).service;
    let pods = workload.tasks.iter().filter_map(|task| match task.runner {
        Runner::Executor(id) if workload.executors[id].is_pod => Some((id, service_of(task))),
        _ => None,
    });
    let pods: HashMap<_, _> = pods.filter(|(_, service)| !service.is_bare_name()).collect();
    for (_, holder, executor, placement) in work(workload) {
        let (role, framework, agent) = (placement.role.role(), placement.framework, placement.agent);
        if !path.covers(cluster, role, framework, agent) || path.executor.is_some_and(|wanted| Some(wanted) != executor)
        {
            continue;
        }
        let (service, tasks) = match holder {
            Holder::Task(index) => (service_of(&workload.tasks[index]), 1),
            Holder::ExecutorItself(id) => {
                (pods.get(&id).copied().unwrap_or(naming.bare(framework, &texts[workload.executors[id].name])), 0)
            }
            _ => continue,
        };
        // A shared volume is counted with the first task that holds it.
        let resources = workload.loads[placement.load].iter().filter(|one| cluster.kinds[one.kind].name == name);
        let once = resources.filter(|one| {
            !cluster.kinds[one.kind].traits.shared || shared_volumes.insert((framework, agent, one.kind))
        });
        let (amount, owner) = (
            once.map(|one| one.amount).fold(0, Milli::saturating_add),
            Owner { role, framework: Some(framework), name: None },
        );
        unlisted.entry(owner).and_modify(|left| *left = left.saturating_sub(amount));
        let name = Some(*symbols.entry(service).or_insert_with(|| {
            names.push(service.name());
            names.len() - 1
        }));
        slices.extend((amount > 0).then_some(Slice { owner: Owner { name, ..owner }, agent, amount, tasks }));
    }
    let rest = unlisted.into_iter().filter(|&(_, amount)| amount > 0).ordered();
    slices.extend(rest.map(|(owner, amount)| Slice { owner, agent: None, amount, tasks: 0 }));
    (slices, names)
}
