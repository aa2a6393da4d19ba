//! Which hosts can be switched off, with their work sure to start on the rest.

mod bound;
mod headroom;
mod search;
mod survival;

use super::allowance::{Allowance, Tempo};
use super::batch::{Batch, requests, warnings};
use super::impact::{Impact, worst_first};
use super::limits::may_hide_volumes;
use super::obstacles::{Blocked, obstacle};
use super::packing::Packing;
use super::percent::Percent;
use super::runbook::{Aim, runbook};
use super::work::Work;
use crate::cluster::*;
use crate::explain::{Departure, reopened};
use crate::gates::Analysis;
use crate::order::Ordered;
use crate::pace::Pace;
use crate::words::{Text, agree, count, plural, text};
use foldhash::HashMap;
use headroom::Headroom;
use itertools::Itertools;
use search::Search;
use serde::{Deserialize, Serialize};

const MOST_EXPLAINED: usize = 100;

#[derive(Clone, Serialize, Deserialize)]
pub struct Shrink {
    /// Only these may go.
    pub among: Option<AgentSet>,
    /// What stays must survive the loss of any one group.
    pub survive: Option<Selector>,
    /// Of the CPU and of the memory that stay, so much must be free.
    pub headroom: Percent,
    pub tempo: Tempo,
}

#[derive(Serialize, Deserialize)]
pub struct Shrinking {
    pub asked: Shrink,
    pub remove: Vec<AgentId>,
    pub keep: Vec<AgentId>,
    /// Those that stay whatever else does, and on a small cluster also the others that stay.
    pub fixed: Vec<Blocked>,
    /// No plan that leaves those in place needs fewer hosts.
    pub least_needed: usize,
    /// How many more would go in one good packing, if the tasks of other schedulers were free to move.
    pub more_if_free: usize,
    /// The services that are not sure to survive the loss of a group even today.
    pub exposed: Vec<String>,
    pub batches: Vec<Batch>,
    /// For each agent, in one order of offers.
    pub loads: Vec<HostLoad>,
    pub warnings: Vec<Text>,
    pub runbook: Option<String>,
}

/// Of [`ESSENTIALS`].
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct HostLoad {
    pub total: [Milli; 2],
    pub allocated: [Milli; 2],
    /// With the work that moves here.
    pub gained: [Milli; 2],
}

impl Default for Shrink {
    fn default() -> Self {
        Self { among: None, survive: None, headroom: Percent(20.0), tempo: Tempo::default() }
    }
}

pub async fn shrinking(
    cluster: &Analysis,
    workload: &Workload,
    now: Option<Timestamp>,
    asked: Shrink,
    pace: &Pace,
) -> Shrinking {
    let work = Work::new(cluster, workload, now);
    pace.step(0, 1).await;
    let (mut candidates, mut if_free, mut fixed, awaited) = (Vec::new(), Vec::new(), Vec::new(), awaited(&work));
    for agent in
        cluster.agents.indices().filter(|&agent| asked.among.as_ref().is_none_or(|among| among.contains(agent)))
    {
        match (
            holds_data(cluster, agent).or_else(|| obstacle(cluster, agent)).or_else(|| awaited.get(&agent).cloned()),
            unknown_work(&work, agent),
        ) {
            (Some(why), _) => fixed.push(Blocked { agent, why }),
            (None, Some(why)) => {
                fixed.push(Blocked { agent, why });
                if_free.push(agent);
            }
            (None, None) => candidates.push(agent),
        }
    }
    let headroom = Headroom::new(cluster, asked.headroom);
    let mut search = Search::new(&work, headroom.clone(), asked.survive.as_ref());
    let remove = search.most(&candidates, &pace.stage(0.0..0.85)).await;
    let more_if_free = search.more(&remove, &if_free, &pace.stage(0.85..0.95)).await;
    let (batches, gone) =
        (batches(&work, &remove, asked.tempo), AgentSet::of(cluster.everyone(), remove.iter().copied()));
    let tried = candidates.iter().copied().filter(|&agent| !gone.contains(agent)).collect_vec();
    if search.was_thorough() && tried.len() <= MOST_EXPLAINED {
        fixed.extend(tried.into_iter().map(|agent| Blocked { agent, why: search.why_not(&remove, agent) }));
    }
    let exposed = search.survival.exposed().map(|service| work.services[service].key.name()).collect_vec();
    let mut said = Vec::from_iter((!remove.is_empty()).then(|| Text::from("Deactivate all of these hosts before you drain any, so that nothing moves twice. Do not start a batch before the services are whole again.")));
    said.extend(
        (!headroom.is_met()).then(|| {
            text![format!("The cluster has less than {} of its CPU or memory free as it is.", asked.headroom)]
        }),
    );
    said.extend(warnings(cluster, &work, &batches, asked.tempo));
    Shrinking {
        keep: cluster.agents.indices().filter(|&agent| !gone.contains(agent)).collect(),
        least_needed: bound::least_needed(&work, &headroom, &candidates),
        loads: loads(&work, &remove),
        runbook: runbook(&work, &batches, asked.tempo, Aim::SwitchOff),
        remove: gone.iter().collect(),
        warnings: said,
        asked,
        fixed,
        more_if_free,
        exposed,
        batches,
    }
}

/// A host that goes for good takes its volumes and reservations with it, used or not.
fn holds_data(cluster: &Analysis, agent: AgentId) -> Option<Text> {
    let kinds = || cluster.inventory().on(agent).iter().map(|lot| &cluster.kinds[lot.kind]);
    let volumes = Text::list(kinds().filter_map(|kind| kind.volume).map(|name| Text::code(&cluster.texts[name])));
    let is_dynamic = |kind: &&Kind| cluster.stack(kind.stack).iter().any(|one| one.origin == Origin::Dynamic);
    let owners = Text::list(kinds().filter(is_dynamic).filter_map(|kind| kind.owner).unique());
    Some(match () {
        () if !volumes.is_empty() => text!["It holds the data of ", volumes, "."],
        () if !owners.is_empty() => text!["It has a dynamic reservation for ", owners, "."],
        () if may_hide_volumes(cluster, agent) => "This source cannot show whether it has volumes.".into(),
        () if cluster.coverage.partial_view => "ACLs may hide its tasks from you.".into(),
        () if cluster.agents[agent].has_outdated_tasks => "Its tasks changed while they were read.".into(),
        () => return None,
    })
}

/// The closed hosts that waiting instances need back, each with why it stays.
fn awaited(work: &Work) -> HashMap<AgentId, Text> {
    let is_closed = |state: AgentState| state.is_under_drain() || state == AgentState::Deactivated;
    let closed =
        work.cluster.agents.indices().filter(|&agent| is_closed(work.cluster.agents[agent].state)).collect_vec();
    if closed.is_empty() || work.services.iter().all(|service| service.waiting.is_none()) {
        return HashMap::default();
    }
    let (later, now) = (reopened(work.cluster, &closed), Packing::new(work, &[]).hopeful);
    let work = work.on(&later);
    let held_up = Packing::new(&work, &[]).hopeful.into_iter().filter(|one| now.binary_search(one).is_err());
    let hosts = held_up.flat_map(|(service, class, _)| {
        let (suited, why) = (
            &work.ground(class).hosts,
            text![work.name(service), " waits for an instance that could run here once it is reactivated."],
        );
        closed.iter().filter(|&&agent| suited.contains(agent)).map(move |&agent| (agent, why.clone()))
    });
    hosts.collect()
}

fn unknown_work(work: &Work, agent: AgentId) -> Option<Text> {
    let unknown = work.units_on(agent).filter(|unit| !work.knows_rules(unit)).map(|unit| unit.service).dedup();
    match Text::list(unknown.map(|service| work.name(service))) {
        names if !names.is_empty() => Some(text!["It runs ", names, ", whose placement rules are unknown."]),
        _ if work.on_agent[agent].is_empty() && work.cluster.agents[agent].allocated != EMPTY_BAG => {
            Some("It has resources allocated to no task that is known.".into())
        }
        _ => None,
    }
}

/// Their work is sure to start, so only how much stops at once divides them.
fn batches(work: &Work, hosts: &[AgentId], tempo: Tempo) -> Vec<Batch> {
    let cluster = work.cluster;
    let (begun, left): (Vec<AgentId>, Vec<AgentId>) =
        hosts.iter().partition(|&&agent| cluster.agents[agent].state.is_under_drain());
    let mut left =
        left.into_iter().ordered_by_key(|&agent| std::cmp::Reverse(work.on_agent[agent].len())).collect_vec();
    let later = std::iter::from_fn(|| {
        let mut allowance = Allowance::new(work, tempo);
        let taken = left
            .extract_if(.., |&mut agent| allowance.allows(agent).then(|| allowance.add(agent)).is_some())
            .collect_vec();
        (!taken.is_empty()).then_some(taken)
    });
    let batch = |agents: Vec<AgentId>| {
        let stopped = agents.iter().flat_map(|&agent| work.units_on(agent)).map(|unit| (unit.service, unit.running));
        let stopped = stopped.into_grouping_map().sum().into_iter().ordered();
        Batch::new(
            cluster,
            agents,
            worst_first(stopped.map(|(service, down)| Impact { down, ..Impact::untouched(work, service) })),
        )
    };
    Some(begun).filter(|begun| !begun.is_empty()).into_iter().chain(later).map(batch).collect()
}

fn loads(work: &Work, remove: &[AgentId]) -> Vec<HostLoad> {
    let (cluster, mut packing) = (work.cluster, Packing::new(work, &[]));
    let of_bag = |bag| ESSENTIALS.map(|name| cluster.firm_amount(bag, name));
    let mut loads = cluster
        .agents
        .iter()
        .map(|agent| HostLoad { total: of_bag(agent.total), allocated: of_bag(agent.allocated), gained: [0; 2] })
        .collect_vec();
    remove.iter().for_each(|&agent| packing.close(agent, Departure::Gone));
    for unit in packing.units_on(remove.iter().copied()) {
        if let (Ok(agent), Some(class)) = (packing.restart(unit), work.units[unit].class) {
            let gained = loads[agent.index()].gained.iter_mut().zip(ESSENTIALS);
            gained.for_each(|(sum, name)| *sum += work.class_of(class).size.get(name));
        }
    }
    loads
}

impl Shrinking {
    pub fn headline(&self) -> String {
        let (going, all) = (self.remove.len(), self.remove.len() + self.keep.len());
        let surviving = self.asked.survive.as_ref().map(|by| match self.exposed.is_empty() {
            true => format!(", and the rest survive the loss of any one {}", by.noun()),
            false => format!(", and the rest survive the loss of a {} as well as all do today", by.noun()),
        });
        match going {
            0 if self.asked.among.is_some() => "None of these hosts is sure to be spare".to_owned(),
            0 => format!("None of the {} is sure to be spare", plural(all, "host")),
            _ => format!(
                "{} of {} can be switched off{}",
                count(going),
                plural(all, "host"),
                surviving.unwrap_or_default()
            ),
        }
    }

    pub fn moved_tasks(&self) -> usize {
        self.batches.iter().map(|batch| batch.tasks).sum()
    }

    pub fn say_more(&self) -> Option<String> {
        (self.more_if_free > 0).then(|| {
            format!("About {} more could go if the tasks whose rules are unknown can move.", count(self.more_if_free))
        })
    }

    /// How good the answer is, in sentences.
    pub fn detail(&self) -> Text {
        let moving = match self.moved_tasks() {
            _ if self.remove.is_empty() => String::new(),
            0 => "No task would move. ".to_owned(),
            tasks => format!(
                "{} would move, and {} a host in any order of offers. ",
                plural(tasks, "task"),
                agree(tasks, "finds", "each finds")
            ),
        };
        let (kept, headroom) = (count(self.keep.len()), self.asked.headroom);
        let no_plan =
            if self.more_if_free > 0 { "no plan that moves only tasks whose rules are known" } else { "no plan" };
        let bound = match self.least_needed == self.keep.len() {
            true => format!("This keeps {kept} with {headroom} of headroom, and {no_plan} can keep fewer."),
            false => format!(
                "This keeps {kept} with {headroom} of headroom, and {no_plan} can keep fewer than {}.",
                count(self.least_needed)
            ),
        };
        let free = self.say_more().map(|more| format!(" {more}"));
        let exposed = self.asked.survive.as_ref().filter(|_| !self.exposed.is_empty()).map(|by| {
            let names = Text::list(self.exposed.iter().map(|name| crate::words::Span::Service(name.clone())));
            text![" Even today, the loss of a ", by.noun(), " may leave ", names, " short."]
        });
        text![moving, bound, free.unwrap_or_default(), exposed.unwrap_or_default()]
    }

    /// Shell commands, which come before the first drain.
    pub fn deactivate(&self, cluster: &Cluster) -> Vec<String> {
        let active = self.remove.iter().copied().filter(|&agent| cluster.agents[agent].state == AgentState::Active);
        requests(cluster, "DEACTIVATE_AGENT", &active.collect_vec())
    }
}
