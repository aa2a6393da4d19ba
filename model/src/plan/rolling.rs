//! Maintenance in batches, each of which can be drained while the rest of the cluster takes its work.

use super::allowance::{Allowance, Tempo};
use super::batch::{Batch, BatchState, warnings};
use super::impact::{Budget, Moves, impacts, say_hindrance, worst_first};
use super::obstacles::{Blocked, Lifelines, obstacle, say_lifeline};
use super::packing::{Fate, Hindrance, Packing};
use super::runbook::{Aim, runbook};
use super::work::{ClassId, ServiceId, UnitId, Work};
use crate::cluster::*;
use crate::explain::{Departure, reopened};
use crate::gates::Analysis;
use crate::order::Ordered;
use crate::pace::Pace;
use crate::services::{Recovering, recovering};
use crate::words::{Text, agree, count, plural, text};
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// A batch is complete once this many more hosts than it holds have found no room beside it, or the greater number.
const MISSES: std::ops::Range<usize> = 8..64;
/// For the first batches. The later ones are planned again before their turn.
const PROOFS: Budget = Budget(3_000_000);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Roll {
    pub hosts: AgentSet,
    /// Those that have been drained already.
    pub done: AgentSet,
    pub tempo: Tempo,
}

#[derive(Serialize, Deserialize)]
pub struct Rolling {
    /// Those that are draining or drained are the first.
    pub batches: Vec<Batch>,
    pub blocked: Vec<Blocked>,
    /// Drained earlier, and no longer.
    pub done: Vec<AgentId>,
    pub warnings: Vec<Text>,
    /// `None` if there is nothing to drain, or the master cannot.
    pub runbook: Option<String>,
}

/// Instances of one service and class, whose hosts are in the same groups of its constraints.
type Alike = (ServiceId, Option<ClassId>, Vec<Option<usize>>);

struct Planner<'a> {
    packing: Packing<'a>,
    /// For trying one host by itself.
    alone: Packing<'a>,
    lifelines: Lifelines,
    tempo: Tempo,
    /// Whether an instance can start elsewhere if only its own host closes.
    fates_alone: HashMap<Alike, Fate>,
    blocked: Vec<Blocked>,
    budget: Budget,
}

/// Each batch is judged against the cluster as it is now. The search is greedy, so fewer may be possible.
pub async fn rolling(
    cluster: &Analysis,
    workload: &Workload,
    now: Option<Timestamp>,
    roll: &Roll,
    pace: &Pace,
) -> Rolling {
    let (begun, others): (Vec<_>, Vec<_>) =
        roll.hosts.iter().partition(|&agent| cluster.agents[agent].state.is_under_drain());
    let (done, others): (Vec<_>, Vec<_>) = others.into_iter().partition(|&agent| roll.done.contains(agent));
    let (mut blocked, mut left) = (Vec::new(), Vec::new());
    // Those with most work come first, as they are the hardest to find company for.
    for agent in others.into_iter().ordered_by_key(|&agent| -cluster.amount(cluster.agents[agent].allocated, CPUS)) {
        match obstacle(cluster, agent) {
            Some(why) => blocked.push(Blocked { agent, why }),
            None => left.push(agent),
        }
    }
    let deactivated =
        left.iter().copied().filter(|&agent| cluster.agents[agent].state == AgentState::Deactivated).collect_vec();
    // These will be active again before any other batch starts.
    let reopened = reopened(cluster, &[&begun[..], &deactivated].concat());
    pace.step(0, 1).await;
    let (mut work, has_begun) = (Work::new(&reopened, workload, now), !begun.is_empty());
    count_those_away(&mut work, &recovering(cluster, workload, now), has_begun);
    let mut planner = Planner {
        packing: Packing::new(&work, &left.iter().rev().copied().collect_vec()),
        alone: Packing::new(&work, &[]),
        lifelines: Lifelines::new(&reopened, &roll.hosts),
        tempo: roll.tempo,
        fates_alone: HashMap::default(),
        blocked,
        budget: PROOFS,
    };
    let (mut batches, all) = (Vec::from_iter(has_begun.then(|| planner.begun(cluster, begun))), left.len());
    if has_begun {
        _ = (planner.packing.start_hopeful(), planner.alone.start_hopeful());
    }
    while !left.is_empty() {
        let (agents, moves) = planner.gather(&mut left, all, pace).await;
        batches.extend((!agents.is_empty()).then(|| planner.batch(cluster, agents, &moves)));
    }
    let reactivation = (!deactivated.is_empty()).then(|| {
        text![
            Text::list(deactivated.clone()),
            agree(deactivated.len(), " is", " are"),
            " deactivated now, and would be active after the maintenance."
        ]
    });
    let order = batches.iter().any(|batch| batch.state == BatchState::Waiting).then(|| {
        "Do not touch a host before it is drained, or start a batch before the services are whole again. Work moves as you go, so the later batches will change.".into()
    });
    Rolling {
        warnings: order.into_iter().chain(reactivation).chain(warnings(cluster, &work, &batches, roll.tempo)).collect(),
        runbook: runbook(&work, &batches, roll.tempo, Aim::Maintain),
        blocked: planner.blocked.into_iter().ordered_by_key(|one| one.agent).collect(),
        batches,
        done,
    }
}

/// A service is judged by what it has when it is whole, so that a plan which is made halfway allows no less than the first.
fn count_those_away(work: &mut Work, recovering: &[Recovering], has_begun: bool) {
    let returning: HashMap<_, _> =
        has_begun.then(|| Packing::new(work, &[]).start_hopeful()).into_iter().flatten().collect();
    let missing: HashMap<_, _> =
        recovering.iter().map(|one| ((&*one.framework, one.name.clone()), one.missing)).collect();
    for (id, service) in work.services.iter_mut_enumerated().filter(|_| has_begun || !missing.is_empty()) {
        let stopped = missing.get(&(&*work.cluster.frameworks[service.key.owner].id, service.key.name()));
        service.away = stopped.max(returning.get(&id)).copied().unwrap_or(0);
        service.running += service.away;
    }
}

impl Planner<'_> {
    fn begun(&mut self, cluster: &Cluster, agents: Vec<AgentId>) -> Batch {
        let moves = self.packing.try_out(|packing| {
            agents.iter().for_each(|&agent| packing.close(agent, Departure::Drained));
            packing.units_on(agents.iter().copied()).into_iter().map(|unit| (unit, packing.restart(unit))).collect()
        });
        self.batch(cluster, agents, &moves)
    }

    fn batch(&mut self, cluster: &Cluster, agents: Vec<AgentId>, moves: &Moves) -> Batch {
        let services = self.packing.try_out(|packing| {
            agents.iter().for_each(|&agent| packing.close(agent, Departure::Drained));
            impacts(packing, moves, &mut self.budget)
        });
        Batch::new(cluster, agents, worst_first(services.into_iter().map(|(_, impact)| impact)))
    }

    /// Takes the hosts of one batch out of `left`, and any that are blocked.
    async fn gather(&mut self, left: &mut Vec<AgentId>, all: usize, pace: &Pace) -> (Vec<AgentId>, Moves) {
        let (start, mut allowance) = (self.packing.mark(), Allowance::new(self.packing.work, self.tempo));
        let (mut agents, mut moves, mut later, mut misses) = (Vec::new(), Moves::new(), Vec::new(), 0);
        let (mut targets, standing) = (HashSet::default(), pace.at(all - left.len(), all));
        standing.step(0, 1).await;
        let mut hosts = std::mem::take(left).into_iter().enumerate();
        for (tried, agent) in hosts.by_ref() {
            standing.light_step(tried, 1).await;
            if targets.contains(&agent) || !allowance.allows(agent) {
                later.push(agent);
                continue;
            }
            let mark = self.packing.mark();
            match self.add(agent, agents.is_empty()) {
                Ok(more) => {
                    allowance.add(agent);
                    agents.push(agent);
                    targets.extend(more.iter().filter_map(|(_, fate)| fate.ok()));
                    moves.extend(more);
                }
                Err(why) => {
                    self.packing.rewind(mark);
                    misses += usize::from(!agents.is_empty());
                    if agents.is_empty() { self.blocked.push(Blocked { agent, why }) } else { later.push(agent) }
                }
            }
            if allowance.is_full() || misses >= (MISSES.start + agents.len()).min(MISSES.end) {
                break;
            }
        }
        *left = later.into_iter().chain(hosts.map(|(_, agent)| agent)).collect();
        self.packing.start_over(start);
        // Work that lands on a host which is still to do keeps that host out of its batch.
        self.packing.prefer(&agents);
        (agents, moves)
    }

    /// An instance may wait for its host if its rules are known and its service stays up. It must not wait because of
    /// the host's company.
    fn add(&mut self, agent: AgentId, is_first: bool) -> Result<Moves, Text> {
        let work = self.packing.work;
        self.lifelines.release(agent, &self.packing.closed).map_err(say_lifeline)?;
        self.packing.close(agent, Departure::Drained);
        let mut moves = Moves::new();
        for id in self.packing.units_on([agent].into_iter()) {
            let (unit, alone) = (&work.units[id], self.fate_alone(id, agent));
            let fate = alone.and_then(|_| self.packing.restart(id));
            if let Err(why) = fate {
                let elsewhere = work.units_of(unit.service).iter().any(|other| {
                    other.running > 0 && other.placement.agent.is_none_or(|its| !self.packing.closed.contains(its))
                });
                let stays_up = elsewhere
                    || moves.iter().any(|&(other, fate)| work.units[other].service == unit.service && fate.is_ok());
                let may_wait = work.knows_rules(unit) && stays_up && (is_first || alone.is_err());
                if !may_wait && why != Hindrance::UnknownRole {
                    return Err(text![
                        work.name(unit.service),
                        " would have no room elsewhere: ",
                        say_hindrance(work, unit.service, unit.class, why),
                        ". Give it another host first, or drain this one when it may be down."
                    ]);
                }
            }
            moves.push((id, fate));
        }
        Ok(moves)
    }

    fn fate_alone(&mut self, id: UnitId, agent: AgentId) -> Fate {
        let unit = &self.alone.work.units[id];
        let groups = self.alone.counters(unit.service).shared().map(|counter| counter.group(agent)).collect();
        *self.fates_alone.entry((unit.service, unit.class, groups)).or_insert_with(|| {
            self.alone.try_out(|packing| {
                packing.close(agent, Departure::Drained);
                packing.restart(id)
            })
        })
    }
}

impl Rolling {
    pub fn headline(&self) -> String {
        let hosts = |batches: &[Batch]| batches.iter().map(|batch| batch.agents.len()).sum::<usize>();
        let (begun, waiting) =
            self.batches.split_at(self.batches.partition_point(|batch| batch.state != BatchState::Waiting));
        let rest = format!(
            "{} in {} {}",
            plural(hosts(waiting), "host"),
            count(waiting.len()),
            agree(waiting.len(), "batch", "batches")
        );
        let is_known = waiting.iter().flat_map(|batch| &batch.services).all(|one| one.stuck.is_some());
        let to_go = if waiting.is_empty() { "no more to go".to_owned() } else { format!("{rest} to go") };
        let progress = match (begun.first(), self.done.len()) {
            (Some(batch), _) => format!(
                "{} {} {}, with {to_go}",
                plural(hosts(begun), "host"),
                agree(hosts(begun), "is", "are"),
                batch.state.name()
            ),
            (None, done @ 1..) => format!("{} {} done, with {to_go}", plural(done, "host"), agree(done, "is", "are")),
            _ if waiting.is_empty() => return "None of these hosts can be drained without harm".to_owned(),
            _ if is_known => format!("You can drain {rest}"),
            _ => format!("Mesos has room to drain {rest}"),
        };
        match self.blocked.len() {
            0 => progress,
            blocked => format!("{progress}, and {} cannot be drained", count(blocked)),
        }
    }
}
