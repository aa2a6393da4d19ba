//! Tells tasks that fail wherever they run from agents on which tasks fail.

use super::history::{RECENT_MS, SOON_MS, counted_from};
use super::roster::{Ending, Roster, Run, Runs};
use crate::cluster::*;
use crate::words::stem;
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet, HashMap};

const FEWEST: usize = 3;
/// For tasks whose names only resemble each other, and for unlike tasks on one agent.
const FEWEST_UNLIKE: usize = 5;
/// An agent is blamed if tasks fail there this many times as often as elsewhere, and chance would do that to one
/// agent of the cluster less than once in so many looks.
const FAR_MORE: f64 = 4.0;
const LOOKS: f64 = 100.0;

pub struct CrashLoop<'a> {
    pub framework: FrameworkId,
    pub name: String,
    pub failures: Vec<Run<'a>>,
}

#[derive(Default)]
pub struct BadAgent<'a> {
    pub names: Vec<String>,
    pub failures: Vec<Run<'a>>,
    /// Of the tasks of those services.
    pub here: Outcomes,
    pub elsewhere: Outcomes,
}

#[derive(Clone, Copy, Default)]
pub struct Outcomes {
    pub failed: usize,
    finished: usize,
    /// Still running, and for longer than those that failed did.
    lasting: usize,
}

#[derive(Default)]
pub struct Failures<'a> {
    pub loops: Vec<CrashLoop<'a>>,
    pub bad_agents: BTreeMap<AgentId, BadAgent<'a>>,
}

/// The recent runs of one service that has failed. Agents that are not listed count as one.
#[derive(Default)]
struct Kin<'a> {
    failures: Vec<Run<'a>>,
    longest_failed_ms: i64,

    /// Several names share its stem.
    is_of_several: bool,
    runs: BTreeMap<Option<AgentId>, Outcomes>,
}

type Kins<'a> = BTreeMap<(FrameworkId, String), Kin<'a>>;

impl Outcomes {
    pub fn all(self) -> usize {
        self.failed + self.finished + self.lasting
    }

    fn rate(self) -> f64 {
        self.failed as f64 / self.all().max(1) as f64
    }

    fn plus(self, other: Self) -> Self {
        Self {
            failed: self.failed + other.failed,
            finished: self.finished + other.finished,
            lasting: self.lasting + other.lasting,
        }
    }

    fn mostly_fail(self) -> bool {
        self.failed >= FEWEST && self.rate() >= 0.5
    }

    /// Chernoff's bound on the chance of so many failures at the other's rate, as minus its logarithm.
    fn surprise_beside(self, other: Self) -> f64 {
        let usual = (other.failed + 1) as f64 / (other.all() + 2) as f64;
        let term = |seen: f64, expected: f64| if seen > 0.0 { seen * (seen / expected).ln() } else { 0.0 };
        self.all() as f64 * (term(self.rate(), usual) + term(1.0 - self.rate(), 1.0 - usual))
    }
}

impl<'a> Failures<'a> {
    /// A task whose end has no time counts as recent.
    pub fn of(cluster: &Cluster, roster: &Roster<'a>) -> Self {
        let mut kins = kins(cluster, roster);
        if kins.is_empty() {
            return Self::default();
        }
        let is_recent =
            |run: &&Run| roster.now.zip(run.ended()).is_none_or(|(now, end)| now.saturating_sub(end) <= RECENT_MS);
        for service in &roster.services {
            let own = (service.key.owner, service.key.name());
            let key = if kins.contains_key(&own) || !service.key.is_bare_name() {
                own
            } else {
                (own.0, stem(&own.1).to_owned())
            };
            if let Some(kin) = kins.get_mut(&key) {
                service.runs.iter().filter(is_recent).for_each(|run| kin.count_success(run, roster.now));
            }
        }
        let ended = roster.services.iter().flat_map(|service| &service.runs).filter(|run| run.ending.is_some());
        let ended_on = ended.filter(is_recent).filter_map(|run| run.task.agent).counts();

        let mut failures = Self::default();
        for ((_, name), kin) in &kins {
            let blamed = kin.blamed_agents();
            let elsewhere = kin.runs_outside(&blamed);
            for &agent in &blamed {
                failures.blame(agent, name, kin, elsewhere);
            }
        }
        failures.blame_for_unlike_tasks(&kins, &ended_on);
        for ((framework, name), kin) in &kins {
            let is_blamed =
                |agent: &AgentId| failures.bad_agents.get(agent).is_some_and(|bad| bad.names.contains(name));
            let mut blamed = kin.blamed_agents();
            blamed.extend(kin.runs.keys().flatten().copied().filter(is_blamed));
            failures.loops.extend(kin.crash_loop(&blamed).map(|failures| CrashLoop {
                framework: *framework,
                name: name.clone(),
                failures,
            }));
        }
        failures
    }

    fn blame(&mut self, agent: AgentId, name: &str, kin: &Kin<'a>, elsewhere: Outcomes) {
        let bad = self.bad_agents.entry(agent).or_default();
        bad.names.push(name.to_owned());
        bad.failures.extend(kin.failures_on(agent));
        bad.here = bad.here.plus(kin.runs.get(&Some(agent)).copied().unwrap_or_default());
        bad.elsewhere = bad.elsewhere.plus(elsewhere);
    }

    /// On a broken host each of many tasks may fail only once, and then be placed elsewhere.
    fn blame_for_unlike_tasks(&mut self, kins: &Kins<'a>, ended_on: &HashMap<AgentId, usize>) {
        let mut suspects: BTreeMap<AgentId, Vec<(&str, &Kin, Outcomes, usize)>> = BTreeMap::new();
        for ((_, name), kin) in kins {
            let all = kin.runs_outside(&BTreeSet::new());
            for (agent, here) in kin.runs.iter().filter_map(|(&agent, &here)| Some((agent?, here))) {
                let elsewhere = Outcomes {
                    failed: all.failed - here.failed,
                    finished: all.finished - here.finished,
                    lasting: all.lasting - here.lasting,
                };
                if here.failed > 0 && elsewhere.all() > 0 && here.rate() >= FAR_MORE * elsewhere.rate() {
                    suspects.entry(agent).or_default().push((name, kin, elsewhere, here.failed));
                }
            }
        }
        for (agent, kins) in suspects {
            let failed: usize = kins.iter().map(|&(.., failed)| failed).sum();
            let is_most = 2 * failed >= ended_on.get(&agent).copied().unwrap_or(0);
            if kins.len() >= FEWEST && failed >= FEWEST_UNLIKE && is_most {
                self.bad_agents.remove(&agent);
                kins.into_iter().for_each(|(name, kin, elsewhere, _)| self.blame(agent, name, kin, elsewhere));
            }
        }
    }
}

/// A bare name that has failed too seldom to be judged alone joins the others of its stem.
fn kins<'a>(cluster: &Cluster, roster: &Roster<'a>) -> Kins<'a> {
    let mut kins = Kins::new();
    for service in &roster.services {
        let failed = recent_failures(cluster, service, roster.now);
        if failed.is_empty() {
            continue;
        }
        let name = service.key.name();
        let name = if service.key.is_bare_name() && failed.len() < FEWEST { stem(&name).to_owned() } else { name };
        let kin = kins.entry((service.key.owner, name)).or_default();
        kin.is_of_several |= !kin.failures.is_empty();
        for run in failed {
            kin.longest_failed_ms = kin.longest_failed_ms.max(run.life_ms().unwrap_or(0).min(SOON_MS));
            kin.runs.entry(run.task.agent).or_default().failed += 1;
            kin.failures.push(run);
        }
    }
    // Removing a framework ends its loop, but a job may run as a new one each time.
    kins.retain(|&(owner, _), kin| {
        cluster.frameworks[owner].state != FrameworkState::Completed
            || cluster.frameworks[owner].may_return
            || !kin.failures.iter().map(|run| run.task.framework).all_equal()
    });
    kins.values_mut().for_each(|kin| kin.failures.sort_by_key(|run| (run.task.agent, run.ended())));
    kins
}

fn recent_failures<'a>(cluster: &Cluster, service: &Runs<'a>, now: Option<Timestamp>) -> Vec<Run<'a>> {
    // An agent that restarts or is cut off loses its tasks too, but those had been there before it registered again.
    let is_lost_by_its_host = |run: &Run| {
        let Some(agent) = run.task.agent.map(|agent| &cluster.agents[agent]) else { return false };
        let is_of_the_agent =
            run.task.record.and_then(TaskRecord::reason).is_some_and(|reason| reason.starts_with("REASON_AGENT"));
        let was_here = agent.state == AgentState::Active && run.started().is_some() && run.started() > agent.registered;
        run.ending == Some(Ending::Lost) && was_here && !is_of_the_agent && run.ended_soon()
    };
    let mut failed =
        service.runs.iter().filter(|run| run.has_failed() || is_lost_by_its_host(run)).copied().collect_vec();
    if let Some(from) = now.filter(|_| !failed.is_empty()).map(|now| counted_from(service, now)) {
        failed.retain(|run| run.ended().is_none_or(|end| end >= from));
    }
    failed
}

impl<'a> Kin<'a> {
    fn count_success(&mut self, run: &Run, now: Option<Timestamp>) {
        let age_ms = now.zip(run.started()).map(|(now, start)| now.saturating_sub(start));
        let has_lasted = age_ms.is_none_or(|age| age > self.longest_failed_ms.saturating_mul(2));
        match run.task.state {
            TaskState::Finished => self.runs.entry(run.task.agent).or_default().finished += 1,
            TaskState::Running if has_lasted => self.runs.entry(run.task.agent).or_default().lasting += 1,
            _ => {}
        }
    }

    fn failures_on(&self, agent: AgentId) -> &[Run<'a>] {
        let from = self.failures.partition_point(|run| run.task.agent < Some(agent));
        &self.failures[from..self.failures.partition_point(|run| run.task.agent <= Some(agent))]
    }

    fn runs_outside(&self, agents: &BTreeSet<AgentId>) -> Outcomes {
        let outside = self.runs.iter().filter(|(agent, _)| agent.is_none_or(|agent| !agents.contains(&agent)));
        outside.map(|(_, &runs)| runs).fold(Outcomes::default(), Outcomes::plus)
    }

    fn blamed_agents(&self) -> BTreeSet<AgentId> {
        let suspects = self.runs.iter().filter(|(_, runs)| runs.mostly_fail()).filter_map(|(&agent, _)| agent);
        let mut suspects: BTreeSet<AgentId> = suspects.collect();
        let elsewhere = self.runs_outside(&suspects);
        let sound_agents = self.runs.values().filter(|runs| runs.rate() < 0.5).count();
        if sound_agents < suspects.len() {
            return BTreeSet::new();
        }
        let least_surprise = (LOOKS * self.runs.len() as f64).ln();
        suspects.retain(|&agent| {
            let here = self.runs[&Some(agent)];
            here.rate() >= FAR_MORE * elsewhere.rate() && here.surprise_beside(elsewhere) > least_surprise
        });
        suspects
    }

    fn crash_loop(&self, blamed: &BTreeSet<AgentId>) -> Option<Vec<Run<'a>>> {
        let unexplained =
            self.failures.iter().filter(|run| run.task.agent.is_none_or(|agent| !blamed.contains(&agent)));
        let early = unexplained.filter(|run| run.has_failed() && run.ended_soon()).copied().collect_vec();
        let fewest = if self.is_of_several { FEWEST_UNLIKE } else { FEWEST };
        // Failures on one agent, of a task that does well on others, may yet turn out to be that agent's.
        let is_on_one_agent = early.iter().map(|run| run.task.agent).all_equal();
        let does_well_elsewhere = self.runs.values().any(|runs| runs.failed == 0);
        let is_loop = early.len() >= fewest
            && early.len() >= self.runs_outside(blamed).finished
            && !(is_on_one_agent && does_well_elsewhere);
        is_loop.then_some(early)
    }
}
