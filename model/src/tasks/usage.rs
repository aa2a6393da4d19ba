//! What executors really use, against what is allocated to them and their tasks.

use super::view::Named;
use crate::cluster::*;
use crate::lookup::{LookupError, find_agent, find_framework, find_role};
use crate::naming::Naming;
use crate::order::Ordered;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// How many agents one question is put to.
pub const MOST_SAMPLED: usize = 40;
const MOST_ROWS: usize = 200;
const OFTEN_THROTTLED_PERCENT: u8 = 25;
const NEAR_LIMIT: f64 = 0.9;

/// One executor's counters at one moment, from its agent.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub framework_id: String,
    pub executor_id: String,
    /// In seconds, as is its processor time.
    pub at: f64,
    pub cpu_time: Option<f64>,
    pub memory: Option<Milli>,
    pub memory_limit: Option<Milli>,
    /// The periods of its CPU limit so far, and those in which it was held back.
    pub periods: Option<(f64, f64)>,
    /// It is measured by cgroups. Under Mesos's default isolation, the figures leave out the tasks of a pod.
    pub covers_pods: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ExecutorUse {
    pub latest: Sample,
    /// `None` until there are two samples.
    pub cpus: Option<Milli>,
    pub throttled_percent: Option<u8>,
}

/// Fails with why the agent gave none.
pub type AgentUse = Result<Vec<ExecutorUse>, String>;

/// Each part narrows it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct UsagePlace {
    pub framework: Option<String>,
    pub role: Option<String>,
    pub agent: Option<String>,
    /// Its id.
    pub task: Option<String>,
    pub service: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct UsageReport {
    /// Over the executors whose use is known.
    pub cpus_used: Milli,
    pub cpus_allocated: Milli,
    pub memory_used: Milli,
    pub memory_allocated: Milli,
    pub executors_measured: usize,
    /// On the agents that answered.
    pub executors: usize,
    pub agents_covered: usize,
    /// All on which something of the place runs.
    pub agents: usize,
    /// Pods whose agents do not measure their tasks.
    pub unmeasured_pods: usize,
    pub silent_agents: Vec<(Named, String)>,
    /// Those near their memory limit or often throttled, and then those that leave the most unused.
    pub rows: Vec<UsageRow>,
}

/// An executor with its tasks, or a command task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UsageRow {
    pub id: String,
    pub name: String,
    pub is_command: bool,
    pub framework: Named,
    pub agent: Named,
    pub cpus_used: Option<Milli>,
    pub cpus_allocated: Milli,
    pub memory_used: Option<Milli>,
    pub memory_allocated: Milli,
    pub is_near_memory_limit: bool,
    /// Of the periods of its CPU limit. `None` if it has no such limit.
    pub throttled_percent: Option<u8>,
}

#[derive(Default)]
struct Unit<'a> {
    name: &'a str,
    is_command: bool,
    is_pod: bool,
    is_wanted: bool,
    cpus: Milli,
    memory: Milli,
}

type Units<'a> = BTreeMap<(AgentId, FrameworkId, &'a str), Unit<'a>>;

pub fn use_between(earlier: &[Sample], later: &[Sample]) -> Vec<ExecutorUse> {
    let key = |sample: &Sample| (sample.framework_id.clone(), sample.executor_id.clone());
    let earlier: BTreeMap<_, _> = earlier.iter().map(|sample| (key(sample), sample)).collect();
    let cpus = |later: &Sample| {
        let earlier = earlier.get(&key(later)).filter(|earlier| earlier.at < later.at)?;
        let spent = later.cpu_time? - earlier.cpu_time?;
        // It drops when an executor is launched again under the same id.
        (spent >= 0.0).then(|| to_milli(spent / (later.at - earlier.at)))
    };
    let throttled = |later: &Sample| {
        let ((periods_before, held_before), (periods, held)) = (earlier.get(&key(later))?.periods?, later.periods?);
        let share = (held - held_before) / (periods - periods_before).max(1.0);
        (periods > 0.0 && periods >= periods_before).then_some((100.0 * share.min(1.0)).ceil() as u8)
    };
    later
        .iter()
        .map(|sample| ExecutorUse { cpus: cpus(sample), throttled_percent: throttled(sample), latest: sample.clone() })
        .collect()
}

/// Those that hold the most of the place's CPU.
pub fn agents_to_sample(
    cluster: &Cluster,
    workload: &Workload,
    place: &UsagePlace,
) -> Result<Vec<AgentId>, LookupError> {
    let units = units(cluster, workload, place)?;
    let cpus = units
        .iter()
        .map(|(&(agent, ..), unit)| (agent, unit.cpus))
        .into_grouping_map()
        .fold(0, |sum: Milli, _, cpus| sum.saturating_add(cpus));
    Ok(cpus
        .into_iter()
        .k_smallest_by_key(MOST_SAMPLED, |&(agent, cpus)| (Reverse(cpus), agent))
        .map(|(agent, _)| agent)
        .collect())
}

/// Agents do not apply the master's ACLs to their figures, so only what the workload lists is reported.
pub fn usage(
    cluster: &Cluster,
    workload: &Workload,
    place: &UsagePlace,
    readings: &[(AgentId, AgentUse)],
) -> Result<UsageReport, LookupError> {
    let units = units(cluster, workload, place)?;
    let mut report =
        UsageReport { agents: units.keys().map(|&(agent, ..)| agent).dedup().count(), ..UsageReport::default() };
    for (agent, reading) in readings {
        let named = Named::agent(cluster, *agent);
        let uses = match reading {
            Ok(uses) => uses.iter().map(|one| ((&*one.latest.framework_id, &*one.latest.executor_id), one)),
            Err(why) => {
                report.silent_agents.push((named, why.clone()));
                continue;
            }
        };
        let uses: BTreeMap<_, _> = uses.collect();
        report.agents_covered += 1;
        let here = units.range((*agent, FrameworkId::new(0), "")..).take_while(|((its, ..), _)| its == agent);
        for (&(_, framework, id), unit) in here {
            let used = uses.get(&(&*cluster.frameworks[framework].id, id));
            let is_unmeasured = unit.is_pod && used.is_some_and(|one| !one.latest.covers_pods);
            let used = used.filter(|_| !is_unmeasured);
            report.unmeasured_pods += usize::from(is_unmeasured);
            let (memory, limit) = used.map(|one| (one.latest.memory, one.latest.memory_limit)).unwrap_or_default();
            report.add(UsageRow {
                id: id.to_owned(),
                name: unit.name.to_owned(),
                is_command: unit.is_command,
                framework: Named::framework(cluster, framework),
                agent: named.clone(),
                cpus_used: used.and_then(|one| one.cpus),
                cpus_allocated: unit.cpus,
                throttled_percent: used.and_then(|one| one.throttled_percent),
                memory_used: memory,
                memory_allocated: unit.memory,
                is_near_memory_limit: memory
                    .zip(limit)
                    .is_some_and(|(used, limit)| limit > 0 && used as f64 >= NEAR_LIMIT * limit as f64),
            });
        }
    }
    let rows = std::mem::take(&mut report.rows)
        .into_iter()
        .ordered_by_key(|row| Reverse((row.is_near_memory_limit, row.is_throttled(), report.unused_share(row))));
    Ok(UsageReport { rows: rows.take(MOST_ROWS).collect(), ..report })
}

impl UsageRow {
    pub fn is_throttled(&self) -> bool {
        self.throttled_percent >= Some(OFTEN_THROTTLED_PERCENT)
    }
}

impl UsageReport {
    /// What the row leaves unused of all the CPU or of all the memory, whichever is more, in millionths.
    fn unused_share(&self, row: &UsageRow) -> Option<i64> {
        let share = |used: Option<Milli>, allocated: Milli, all: Milli| {
            used.map(|used| (1e6 * allocated.saturating_sub(used) as f64 / all.max(1) as f64) as i64)
        };
        let cpus = share(row.cpus_used, row.cpus_allocated, self.cpus_allocated);
        cpus.max(share(row.memory_used, row.memory_allocated, self.memory_allocated))
    }

    fn add(&mut self, row: UsageRow) {
        self.executors += 1;
        if let Some((cpus, memory)) = row.cpus_used.zip(row.memory_used) {
            self.executors_measured += 1;
            self.cpus_used = self.cpus_used.saturating_add(cpus);
            self.cpus_allocated = self.cpus_allocated.saturating_add(row.cpus_allocated);
            self.memory_used = self.memory_used.saturating_add(memory);
            self.memory_allocated = self.memory_allocated.saturating_add(row.memory_allocated);
        }
        self.rows.push(row);
    }
}

/// An agent measures an executor together with all of its tasks.
fn units<'a>(cluster: &Cluster, workload: &'a Workload, place: &UsagePlace) -> Result<Units<'a>, LookupError> {
    let framework = place.framework.as_deref().map(|name| find_framework(cluster, name)).transpose()?;
    let role = place.role.as_deref().map(|name| find_role(cluster, name)).transpose()?;
    let agent = place.agent.as_deref().map(|name| find_agent(cluster, name)).transpose()?;
    let is_within = |one: &Placement| {
        framework.is_none_or(|id| one.framework == id)
            && agent.is_none_or(|id| one.agent == Some(id))
            && role.is_none_or(|role| one.role.role().is_some_and(|its| cluster.is_within(its, role)))
    };
    let (texts, mut units) = (&workload.texts, Units::new());
    let mut add = |placement: &Placement, id: Sym, name: Sym, is_command: bool, is_wanted: bool| {
        let Some(agent) = placement.agent.filter(|_| is_within(placement)) else { return };
        let unit = units.entry((agent, placement.framework, &texts[id])).or_insert(Unit {
            name: &texts[name],
            is_command,
            ..Unit::default()
        });
        unit.is_wanted |= is_wanted;
        unit.cpus = unit.cpus.saturating_add(workload.amount(cluster, placement.load, CPUS));
        unit.memory = unit.memory.saturating_add(workload.amount(cluster, placement.load, MEM));
    };
    for executor in &workload.executors {
        add(&executor.placement, executor.id, executor.name, false, place.task.is_none() && place.service.is_none());
    }
    let naming = Naming::new(cluster);
    for task in &workload.tasks {
        let service = || naming.of(task.placement.framework, &texts[task.id], &texts[task.name]).service;
        let is_wanted = place.task.as_ref().is_none_or(|id| texts[task.id] == **id)
            && place.service.as_ref().is_none_or(|name| service().is_named(name));
        match task.runner {
            Runner::Command if is_wanted => add(&task.placement, task.id, task.name, true, true),
            Runner::Executor(id) => add(&task.placement, workload.executors[id].id, task.name, false, is_wanted),
            Runner::Command | Runner::Unlisted => {}
        }
    }
    for pod in workload.executors.iter().filter(|executor| executor.is_pod) {
        let unit =
            pod.placement.agent.and_then(|agent| units.get_mut(&(agent, pod.placement.framework, &texts[pod.id])));
        unit.into_iter().for_each(|unit| unit.is_pod = true);
    }
    units.retain(|_, unit| unit.is_wanted);
    Ok(units)
}
