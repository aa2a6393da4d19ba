//! Maintenance in batches, each of which can be drained while the rest of the cluster takes its work.

use super::allowance::{Allowance, is_too_many};
use crate::cluster::*;
use crate::explain::{Departure, Outage, Portion, Running, limits_of_moving_work, may_hide_volumes, outage, without};
use crate::gates::Analysis;
use crate::order::Ordered;
use crate::pace::Pace;
use crate::requests::{about_agent, curl};
use crate::words::{Text, agree, plural, text};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// Each trial places the work of a whole batch.
const MOST_TRIALS: usize = 2000;
/// After the longest run of hosts that fits, so many of the others are tried as well.
const MOST_EXTRAS: usize = 24;

#[derive(Serialize, Deserialize)]
pub struct Rolling {
    pub batches: Vec<Batch>,
    pub blocked: Vec<Blocked>,
    pub warnings: Vec<Text>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Batch {
    pub agents: Vec<AgentId>,
    pub tasks: usize,
    /// Shell commands.
    pub drain: Vec<String>,
    pub reactivate: Vec<String>,
}

/// A host that cannot be drained without harm, even alone.
#[derive(Clone, Serialize, Deserialize)]
pub struct Blocked {
    pub agent: AgentId,
    pub why: Text,
}

struct Planner<'a> {
    running: &'a Running<'a>,
    pace: Pace,
    trials: usize,
}

/// The search is greedy, so fewer batches may be possible.
pub async fn rolling(analysis: &Analysis, workload: &Workload, hosts: &AgentSet, pace: &Pace) -> Rolling {
    let running = Running::new(analysis, workload);
    let mut planner = Planner { running: &running, pace: pace.clone(), trials: 0 };
    let (mut blocked, mut left, mut batches) = (Vec::new(), Vec::new(), Vec::new());
    // Those with most work come first, as they are the hardest to find company for.
    for agent in hosts.iter().ordered_by_key(|&agent| -analysis.amount(analysis.agents[agent].allocated, CPUS)) {
        match obstacle(analysis, agent) {
            Some(why) => blocked.push(Blocked { agent, why }),
            None => left.push(agent),
        }
    }
    while !left.is_empty() && planner.trials < MOST_TRIALS {
        planner.pace = pace.at(hosts.count() - left.len(), hosts.count());
        match planner.next_batch(&mut left).await {
            Ok(agents) => batches.push(batch(analysis, agents)),
            Err(one) => blocked.push(one),
        }
    }
    blocked.extend(left.into_iter().map(|agent| Blocked {
        agent,
        why: "The search ended before it came to this host. Plan fewer at a time.".into(),
    }));
    let warnings = warnings(&running, &batches);
    Rolling { batches, blocked: blocked.into_iter().ordered_by_key(|one| one.agent).collect(), warnings }
}

impl Planner<'_> {
    async fn harm(&mut self, agents: &[AgentId]) -> Option<Text> {
        let mut drained = AgentSet::none(self.running.analysis.everyone());
        agents.iter().for_each(|&agent| drained.insert(agent));
        self.trials += 1;
        let after = Analysis::new(without(self.running.analysis, &drained, Departure::Drained));
        harm(&outage(self.running, &after, &drained, &self.pace).await)
    }

    /// Takes the batch out of `left`, or else its first host if that is blocked.
    async fn next_batch(&mut self, left: &mut Vec<AgentId>) -> Result<Vec<AgentId>, Blocked> {
        if let Some(why) = self.harm(&left[..1]).await {
            return Err(Blocked { agent: left.remove(0), why });
        }
        let mut allowance = Allowance::new(&self.running.replicas);
        if !allowance.take(left[0]) {
            return Ok(vec![left.remove(0)]);
        }
        // Any part of these stops few enough tasks of each name, so only room is left to try.
        let mut company =
            left[..1].iter().chain(left[1..].iter().filter(|&&agent| allowance.take(agent))).copied().collect_vec();
        let (mut fits, mut fails, mut length) = (1, company.len() + 1, company.len());
        while length > fits {
            *if self.harm(&company[..length]).await.is_none() { &mut fits } else { &mut fails } = length;
            length = fits.midpoint(fails);
        }
        for extra in company.split_off(fits).into_iter().rev().take(MOST_EXTRAS) {
            company.push(extra);
            if self.harm(&company).await.is_some() {
                company.pop();
            }
        }
        company.sort_unstable();
        left.retain(|agent| company.binary_search(agent).is_err());
        Ok(company)
    }
}

/// What stands in the way whatever else is drained.
fn obstacle(analysis: &Analysis, id: AgentId) -> Option<Text> {
    let lots = analysis.inventory().on(id).iter().filter(|lot| lot.allocated > 0);
    let volumes = lots
        .filter_map(|lot| analysis.kinds[lot.kind].volume)
        .map(|name| Text::code(&analysis.texts[name]))
        .collect_vec();
    let agent = &analysis.agents[id];
    match agent.state {
        AgentState::Active if !volumes.is_empty() => {
            Some(text![agree(volumes.len(), "Volume ", "Volumes "), Text::list(volumes.clone()), agree(volumes.len(), " is", " are"), " in use, so the work there cannot move."])
        }
        AgentState::Active if agent.tasks != Some(0) && may_hide_volumes(analysis, id) => {
    Some("This source cannot show volumes, and a task there may be tied to one. Plan from the master itself.".into())
}
AgentState::Active if agent.window.is_some() => {
            Some("It is in the maintenance schedule, and Mesos refuses to drain such a host. Take it out of the schedule first.".into())
        }
        AgentState::Active if analysis.policy.can_drain() && lacks_draining(analysis, id) => {
    Some("It lacks the AGENT_DRAINING capability, so Mesos refuses to drain it. Upgrade the agent first.".into())
}
AgentState::Active => None,
        // Reactivating it afterwards would undo what someone else has done.
        AgentState::Drained => Some("It is already drained.".into()),
state => Some(format!("It is not active, but {}.", state.label().to_lowercase()).into()),
    }
}

fn lacks_draining(cluster: &Cluster, agent: AgentId) -> bool {
    cluster.capabilities_of(agent).is_some_and(|mut all| !all.contains(&"AGENT_DRAINING"))
}

fn harm(outage: &Outage) -> Option<Text> {
    let cut_off = outage.cut_off().map(|loss| loss.framework).unique().collect_vec();
    let homeless =
        outage.losses.iter().filter(|loss| loss.homeless + loss.pinned > 0).map(|loss| loss.framework).unique();
    match (cut_off.is_empty(), outage.stuck()) {
        (false, _) => Some(text!["It is the only agent that ", Text::list(cut_off), " can be offered."]),
        (_, 0) => None,
        (_, tasks) => {
            Some(text![plural(tasks, "task"), " of ", Text::list(homeless), " would have no room elsewhere."])
        }
    }
}

fn batch(cluster: &Cluster, agents: Vec<AgentId>) -> Batch {
    let requests = |kind| {
        agents
            .iter()
            .filter(|_| cluster.policy.can_drain())
            .map(|&agent| curl(cluster, &about_agent(cluster, kind, agent)))
            .collect()
    };
    let tasks = agents.iter().filter_map(|&agent| cluster.agents[agent].tasks).map(|tasks| tasks as usize).sum();
    Batch { drain: requests("DRAIN_AGENT"), reactivate: requests("REACTIVATE_AGENT"), tasks, agents }
}

fn warnings(Running { analysis: cluster, replicas, .. }: &Running, batches: &[Batch]) -> Vec<Text> {
    let alone = batches.iter().filter_map(|batch| {
        let &[agent] = &batch.agents[..] else { return None };
        let too_many = Text::list(replicas.portions([agent].into_iter(), is_too_many).iter().map(Portion::say));
        (!too_many.is_empty()).then(|| text![agent, " runs ", too_many, ", which is more than a quarter, so it goes alone. Move some of them first, if their service needs them."])
    });
    let general = [
        (batches.len() > 1).then_some("Start a batch only once the tasks of the last one are running again. Work moves as you go, so plan again before each batch, with only the hosts that are still to do."),
        (!cluster.policy.can_drain()).then_some("This master cannot drain agents, which came with Mesos 1.9, so there are no requests to copy."),
    ];
    let limits = limits_of_moving_work(cluster).into_iter().chain(cluster.coverage.assumptions());
    alone.chain(general.into_iter().flatten().map(Text::from)).chain(limits.map(Text::from)).collect()
}

impl Rolling {
    pub fn headline(&self) -> String {
        let hosts = self.batches.iter().map(|batch| batch.agents.len()).sum::<usize>();
        let batches = format!("{} {}", self.batches.len(), agree(self.batches.len(), "batch", "batches"));
        match (hosts, self.blocked.len()) {
            (0, _) => "None of these hosts can be drained without harm".to_owned(),
            (_, 0) => format!("Mesos has room to drain {} in {batches}", plural(hosts, "host")),
            (_, blocked) => format!(
                "Mesos has room to drain {} in {batches}, and {blocked} cannot be drained",
                plural(hosts, "host")
            ),
        }
    }
}
