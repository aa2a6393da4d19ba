//! The search for a large set of hosts that can go. Whatever it gives has been proved, however soon it ends.

use super::headroom::{Headroom, capacity};
use super::survival::Survival;
use crate::cluster::*;
use crate::explain::Departure;
use crate::order::Ordered;
use crate::pace::Pace;
use crate::plan::guarantee::assure;
use crate::plan::obstacles::Lifelines;
use crate::plan::packing::Packing;
use crate::plan::work::{ServiceId, Work};
use crate::rollups::usual_grouping;
use crate::words::{Text, text};
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use std::collections::VecDeque;

/// In hosts priced. Small clusters never use it up, and so have each host tried by itself, in several orders.
const BUDGET: usize = 4_000_000;
/// So many sets are tried whatever they cost.
const LEAST_TRIALS: usize = 14;
/// After so many failures in a row that were blamed on some hosts, fewer hosts are tried.
const MOST_BLAMES: usize = 3;

pub(super) struct Search<'a> {
    packing: Packing<'a>,
    headroom: Headroom<'a>,
    pub survival: Survival,
    by: Selector,
    spent: usize,
}

impl<'a> Search<'a> {
    pub fn new(work: &'a Work<'a>, headroom: Headroom<'a>, survive: Option<&Selector>) -> Self {
        let mut packing = Packing::new(work, &[]);
        let by = survive.cloned().unwrap_or_else(|| usual_grouping(work.cluster));
        Self { survival: Survival::new(&mut packing, survive), by, packing, headroom, spent: 0 }
    }

    /// Each host that stays has been tried by itself.
    pub fn was_thorough(&self) -> bool {
        self.spent < BUDGET
    }

    /// Of sets of one size, the one that moves the fewest tasks.
    pub async fn most(&mut self, candidates: &[AgentId], pace: &Pace) -> Vec<AgentId> {
        let (work, mut best) = (self.packing.work, Vec::new());
        let merit = |hosts: &[AgentId]| {
            (hosts.len(), std::cmp::Reverse(hosts.iter().map(|&agent| work.on_agent[agent].len()).sum::<usize>()))
        };
        let lifelines =
            Lifelines::new(work.cluster, &AgentSet::of(work.cluster.everyone(), candidates.iter().copied()));
        for (place, order) in self.orders(candidates).into_iter().enumerate() {
            if self.spent < BUDGET {
                let found = self
                    .along(order.into(), lifelines.clone(), &if place == 0 { pace.clone() } else { pace.at(1, 1) })
                    .await;
                best = std::cmp::max_by_key(found, best, |hosts| merit(hosts));
            }
        }
        best
    }

    /// Hosts that are closed already come first in each, so that a plan under way stays the same.
    fn orders(&self, candidates: &[AgentId]) -> [Vec<AgentId>; 5] {
        let cluster = self.packing.work.cluster;
        let totals = [0, 1]
            .map(|place| cluster.agents.indices().map(|agent| capacity(cluster, agent)[place]).sum::<f64>().max(1.0));
        let share = |amounts: [f64; 2]| ((amounts[0] / totals[0] + amounts[1] / totals[1]) * 1e12) as u64;
        let size = |agent| share(capacity(cluster, agent));
        let load = |agent: AgentId| {
            share(ESSENTIALS.map(|name| cluster.firm_amount(cluster.agents[agent].allocated, name) as f64))
        };
        let by = |key: &dyn Fn(AgentId) -> (u64, u64)| {
            let is_open = |agent: AgentId| cluster.agents[agent].state == AgentState::Active;
            candidates.iter().copied().ordered_by_key(|&agent| (is_open(agent), key(agent))).collect_vec()
        };
        // Each rack gives up the same share of its hosts, as constraints often need them all.
        let column = cluster.evaluator().column(cluster, &self.by);
        let evenly = |order: &[AgentId]| {
            let racks = order.iter().copied().into_group_map_by(|&agent| column.value(agent).map(|value| value.text));
            let ranks = racks.values().flat_map(|hosts| {
                hosts.iter().zip(0u64..).map(|(&agent, rank)| (agent, (2 * rank + 1) * 1_000_000 / hosts.len() as u64))
            });
            let ranks: HashMap<AgentId, u64> = ranks.collect();
            by(&|agent| (ranks[&agent], load(agent)))
        };
        let (cheapest, lightest) =
            (by(&|agent| (size(agent) + load(agent), 0)), by(&|agent| (load(agent), size(agent))));
        [evenly(&cheapest), evenly(&lightest), cheapest, lightest, by(&|agent| (size(agent), load(agent)))]
    }

    /// Tries many more hosts at once, and fewer after a failure. Those that seem to be to blame wait for a second round.
    async fn along(&mut self, mut queue: VecDeque<AgentId>, mut lifelines: Lifelines, pace: &Pace) -> Vec<AgentId> {
        let (cluster, mut size) = (self.packing.work.cluster, queue.len());
        let (mut best, mut chosen, mut blamed) = (Vec::new(), Vec::new(), VecDeque::new());
        let (mut trials, mut blames, mut is_second_round) = (0, 0, false);
        while trials < LEAST_TRIALS || self.spent < BUDGET || (best.is_empty() && size > 1) {
            match (queue.is_empty(), blamed.is_empty()) {
                (true, true) => break,
                (true, false) => {
                    let taken = AgentSet::of(cluster.everyone(), best.iter().copied());
                    blamed.retain(|&agent| !taken.contains(agent));
                    (chosen, size, queue, is_second_round) =
                        (best.clone(), blamed.len().div_ceil(4), std::mem::take(&mut blamed), true);
                }
                (false, _) => {}
            }
            pace.step(trials.min(LEAST_TRIALS), LEAST_TRIALS).await;
            trials += 1;
            let (mut closed, mut headroom) = (AgentSet::none(cluster.everyone()), self.headroom.clone());
            let mut close = |agent: AgentId| {
                let is_closed = lifelines.release(agent, &closed).is_ok() && headroom.take(agent);
                closed.set(agent, is_closed);
                is_closed
            };
            chosen.retain(|&agent| close(agent));
            let (mut trial, mut passed_over) = (Vec::new(), Vec::new());
            while let Some(agent) = (trial.len() < size).then(|| queue.pop_front()).flatten() {
                if close(agent) { &mut trial } else { &mut passed_over }.push(agent);
            }
            let doubtful = self.doubtful(&closed);
            if doubtful.is_empty() {
                chosen.extend(trial);
                (best, blames) = (std::cmp::max_by_key(chosen.clone(), best, Vec::len), 0);
                continue;
            }
            let again = if trial.len() > 1 { &trial[..] } else { &[] };
            again.iter().chain(&passed_over).rev().for_each(|&agent| queue.push_front(agent));
            let is_slight = |guilty: &AgentSet| (1..=trial.len() / 2).contains(&guilty.clone().and(&closed).count());
            match self
                .suspects(&doubtful)
                .into_iter()
                .find(is_slight)
                .filter(|_| !is_second_round && blames < MOST_BLAMES)
            {
                Some(guilty) => {
                    blamed.extend(chosen.extract_if(.., |agent| guilty.contains(*agent)));
                    blamed.extend(queue.iter().filter(|&&agent| guilty.contains(agent)));
                    queue.retain(|&agent| !guilty.contains(agent));
                    blames += 1;
                }
                None => (size, blames) = ((trial.len() / 2).max(1), 0),
            }
        }
        best
    }

    /// The hosts that run one of these services, and those that one with few hosts could go to. For such a service,
    /// any host that runs its like is as bad as its own.
    fn suspects(&self, services: &[ServiceId]) -> [AgentSet; 2] {
        let (work, everyone) = (self.packing.work, self.packing.work.cluster.everyone());
        let classes = services.iter().filter_map(|&service| work.units_of(service).first()?.class);
        let mut narrow: HashMap<_, _> =
            classes.map(|class| (work.class_of(class).terms, &work.ground(class).hosts)).collect();
        narrow.retain(|_, hosts| 2 * hosts.count() < everyone.len());
        let guilty = work.units.iter().filter(|unit| {
            services.binary_search(&unit.service).is_ok()
                || unit.class.is_some_and(|class| narrow.contains_key(&work.class_of(class).terms))
        });
        let pools = narrow.values().fold(AgentSet::none(everyone.clone()), |all, hosts| all.or(hosts));
        [AgentSet::of(everyone, guilty.filter_map(|unit| unit.placement.agent)), pools]
    }

    /// The services that are not sure to be whole without these hosts, or then without one more group.
    fn doubtful(&mut self, closed: &AgentSet) -> Vec<ServiceId> {
        self.packing.try_out(|packing| {
            closed.iter().for_each(|agent| packing.close(agent, Departure::Gone));
            let as_it_is = assure(packing, |_| true);
            let after_losses = as_it_is.doubtful.is_empty().then(|| self.survival.assure(packing));
            self.spent += as_it_is.cost + after_losses.as_ref().map_or(0, |one| one.cost);
            after_losses.unwrap_or(as_it_is).doubtful
        })
    }

    /// What would go wrong if this host went too.
    pub fn why_not(&mut self, chosen: &[AgentId], agent: AgentId) -> Text {
        let (work, mut headroom) = (self.packing.work, self.headroom.clone());
        let all = AgentSet::of(work.cluster.everyone(), chosen.iter().copied().chain([agent]));
        if !all.iter().all(|agent| headroom.take(agent)) {
            return "Without it too, there would be less than the headroom.".into();
        }
        match Text::list(self.doubtful(&all).into_iter().map(|service| work.name(service))) {
            names if names.is_empty() => match Lifelines::new(work.cluster, &all).first_without_hosts() {
                Some(framework) => text!["Without it too, ", framework, " could be offered no agent."],
                None => "It could go beside the others, but the search did not try that set.".into(),
            },
            names => text![
                "Without it too, ",
                names,
                " could be left short",
                if self.survival.is_asked() { ", now or by the loss of a group." } else { "." }
            ],
        }
    }

    /// How many of the `others` can go beside the chosen ones in one packing, under Mesos's rules alone.
    pub async fn more(&mut self, chosen: &[AgentId], others: &[AgentId], pace: &Pace) -> usize {
        /// Each takes a pass over the agents.
        const MOST_MISSES: usize = 200;
        if others.is_empty() {
            return 0;
        }
        let (work, [order, ..]) = (self.packing.work, self.orders(others));
        let (mut packing, mut headroom) =
            (Packing::new(work, &order.iter().rev().copied().collect_vec()), self.headroom.clone());
        let mut lifelines =
            Lifelines::new(work.cluster, &AgentSet::of(work.cluster.everyone(), chosen.iter().chain(others).copied()));
        for &agent in chosen {
            _ = (headroom.take(agent), lifelines.release(agent, &packing.closed));
            packing.close(agent, Departure::Gone);
        }
        let mut targets: HashSet<AgentId> = packing
            .units_on(chosen.iter().copied())
            .into_iter()
            .filter_map(|unit| packing.restart(unit).ok())
            .collect();
        let (mut more, mut misses) = (0, 0);
        for (tried, &agent) in order.iter().enumerate() {
            pace.light_step(tried, order.len()).await;
            let (mark, mut left) = (packing.mark(), headroom.clone());
            if misses >= MOST_MISSES
                || targets.contains(&agent)
                || !left.take(agent)
                || lifelines.release(agent, &packing.closed).is_err()
            {
                continue;
            }
            packing.close(agent, Departure::Gone);
            match packing
                .units_on([agent].into_iter())
                .into_iter()
                .map(|unit| packing.restart(unit))
                .try_collect::<_, Vec<_>, _>()
            {
                Ok(hosts) => {
                    targets.extend(hosts);
                    (headroom, more) = (left, more + 1);
                }
                Err(_) => {
                    packing.rewind(mark);
                    misses += 1;
                }
            }
        }
        more
    }
}
