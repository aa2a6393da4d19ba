//! Charges what agents measure to the accounts that hold it.

use super::accounts::{Account, charges};
use super::ledger::Tally;
use crate::cluster::{AgentId, Cluster, Workload, to_units};
use crate::tasks::{Sample, use_between};
use foldhash::HashMap;

/// For each agent, by the ids of framework and executor.
pub struct Meters(HashMap<AgentId, HashMap<(String, String), Meter>>);

struct Meter {
    account: Account,
    size: [f64; 2],
    is_pod: bool,
}

impl Meters {
    /// An executor that runs several services has none, since its agent measures them together.
    pub fn of(cluster: &Cluster, workload: &Workload) -> Self {
        let mut executors: HashMap<_, Vec<_>> = HashMap::default();
        for charge in charges(cluster, workload) {
            if let Some((agent, id)) = charge.placement.agent.zip(charge.executor_id) {
                executors.entry((agent, charge.placement.framework, id)).or_default().push(charge);
            }
        }
        let mut meters: HashMap<_, HashMap<_, _>> = HashMap::default();
        for ((agent, framework, id), all) in executors {
            let Some(first) =
                all.first().filter(|first| all.iter().all(|one| one.holder.service == first.holder.service))
            else {
                continue;
            };
            let size = [0, 1].map(|at| all.iter().map(|one| one.size(cluster, workload)[at]).sum());
            let meter =
                Meter { account: first.holder.account(cluster), size, is_pod: all.iter().any(|one| one.is_pod) };
            meters.entry(agent).or_default().insert((cluster.frameworks[framework].id.clone(), id.to_owned()), meter);
        }
        Self(meters)
    }

    pub fn agents(&self) -> impl Iterator<Item = AgentId> {
        self.0.keys().copied()
    }

    /// For the time between two samples of one agent. Memory is taken to have been as it is in the later one.
    pub fn read(&self, agent: AgentId, earlier: &[Sample], later: &[Sample], ms: f64) -> Vec<(Account, Tally)> {
        let tallies = use_between(earlier, later).into_iter().filter_map(|one| {
            let Sample { framework_id, executor_id, memory, covers_pods, .. } = one.latest;
            let meter =
                self.0.get(&agent)?.get(&(framework_id, executor_id)).filter(|meter| covers_pods || !meter.is_pod)?;
            let peak = [one.cpus?, memory?].map(to_units);
            let [used, sampled] = [peak, meter.size].map(|amounts| amounts.map(|amount| amount * ms));
            Some((meter.account.clone(), Tally { used, sampled, peak, ..Tally::default() }))
        });
        tallies.collect()
    }
}
