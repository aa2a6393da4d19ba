//! Tells tasks that fail wherever they run from agents on which tasks fail.

use super::view::{TaskView, all_tasks};
use crate::cluster::*;
use crate::words::stem;
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};

/// Older failures are no finding.
const RECENT_MS: i64 = 900_000;
/// A task that ran for longer did not fail soon after its launch.
const SOON_MS: i64 = 300_000;
const FEWEST: usize = 3;
/// For tasks whose names only resemble each other, and for unlike tasks on one agent.
const FEWEST_UNLIKE: usize = 5;
/// An agent is blamed if tasks fail there this many times as often as elsewhere, and chance would do that to one
/// agent of the cluster less than once in so many looks.
const FAR_MORE: f64 = 4.0;
const LOOKS: f64 = 100.0;

pub struct CrashLoop<'a> {
    pub framework: FrameworkId,
    pub name: &'a str,
    pub failures: Vec<&'a TaskRecord>,
}

#[derive(Default)]
pub struct BadAgent<'a> {
    pub names: Vec<&'a str>,
    pub failures: Vec<&'a TaskRecord>,
    /// Of the tasks of those names.
    pub here: Runs,
    pub elsewhere: Runs,
}

#[derive(Clone, Copy, Default)]
pub struct Runs {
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

/// The recent runs of one name that has failed. Agents that are not listed count as one.
#[derive(Default)]
struct Kin<'a> {
    failures: Vec<&'a TaskRecord>,
    longest_failed_ms: i64,
    has_retry: bool,
    runs: BTreeMap<Option<AgentId>, Runs>,
}

type Kins<'a> = BTreeMap<(FrameworkId, &'a str), Kin<'a>>;

fn life_ms(task: &TaskRecord) -> Option<i64> {
    Some(task.ended()?.saturating_sub(task.started()?))
}

impl Runs {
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
    /// `now` is by the master's clock. A task whose end has no time counts as recent.
    pub fn of(cluster: &Cluster, workload: &'a Workload, now: Option<Timestamp>) -> Self {
        let is_recent =
            |task: &TaskRecord| now.zip(task.ended()).is_none_or(|(now, end)| now.saturating_sub(end) <= RECENT_MS);
        let is_here = |task: &TaskRecord| cluster.frameworks[task.framework].state != FrameworkState::Completed;
        let ended = workload
            .records
            .iter()
            .filter(|task| task.state.is_terminal() && is_recent(task) && is_here(task))
            .collect_vec();
        let mut kins = kins(ended.iter().copied().filter(|task| task.has_failed()).collect());
        if kins.is_empty() {
            return Self::default();
        }
        for task in all_tasks(workload).filter(|task| task.record.is_none_or(is_recent)) {
            count_success(&mut kins, task, now);
        }
        let mut failures = Self::default();
        for (&(_, name), kin) in &kins {
            let blamed = kin.blamed_agents();
            let elsewhere = kin.runs_outside(&blamed);
            for &agent in &blamed {
                failures.blame(agent, name, kin, elsewhere);
            }
        }
        failures.blame_for_unlike_tasks(&kins, &ended);
        for (&(framework, name), kin) in &kins {
            let is_blamed =
                |agent: &AgentId| failures.bad_agents.get(agent).is_some_and(|bad| bad.names.contains(&name));
            let mut blamed = kin.blamed_agents();
            blamed.extend(kin.runs.keys().flatten().copied().filter(is_blamed));
            failures.loops.extend(kin.crash_loop(&blamed).map(|failures| CrashLoop { framework, name, failures }));
        }
        failures
    }

    fn blame(&mut self, agent: AgentId, name: &'a str, kin: &Kin<'a>, elsewhere: Runs) {
        let bad = self.bad_agents.entry(agent).or_default();
        bad.names.push(name);
        bad.failures.extend(kin.failures_on(agent));
        bad.here = bad.here.plus(kin.runs.get(&Some(agent)).copied().unwrap_or_default());
        bad.elsewhere = bad.elsewhere.plus(elsewhere);
    }

    /// On a broken host each of many tasks may fail only once, and then be placed elsewhere.
    fn blame_for_unlike_tasks(&mut self, kins: &Kins<'a>, ended: &[&TaskRecord]) {
        let ended_on = ended.iter().filter_map(|task| task.agent).counts();
        let mut suspects: BTreeMap<AgentId, Vec<(&str, &Kin, Runs, usize)>> = BTreeMap::new();
        for (&(_, name), kin) in kins {
            let all = kin.runs_outside(&BTreeSet::new());
            for (agent, here) in kin.runs.iter().filter_map(|(&agent, &here)| Some((agent?, here))) {
                let elsewhere = Runs {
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

/// A name that has failed too seldom to be judged alone joins the others of its stem.
fn kins(failed: Vec<&TaskRecord>) -> Kins<'_> {
    let repeats = failed.iter().counts_by(|&task| (task.framework, &*task.name));
    let mut kins = Kins::new();
    for &task in &failed {
        let name = if repeats[&(task.framework, &*task.name)] >= FEWEST { &task.name } else { stem(&task.name) };
        let kin = kins.entry((task.framework, name)).or_default();
        kin.failures.push(task);
        kin.longest_failed_ms = kin.longest_failed_ms.max(life_ms(task).unwrap_or(0).min(SOON_MS));
        kin.runs.entry(task.agent).or_default().failed += 1;
    }
    kins.values_mut().for_each(|kin| kin.failures.sort_by_key(|task| (task.agent, task.ended())));
    kins
}

fn count_success<'a>(kins: &mut Kins<'a>, task: TaskView<'a>, now: Option<Timestamp>) {
    let name = if kins.contains_key(&(task.framework, task.name)) { task.name } else { stem(task.name) };
    let Some(kin) = kins.get_mut(&(task.framework, name)) else { return };
    let age_ms = now.zip(task.record.and_then(TaskRecord::started)).map(|(now, start)| now.saturating_sub(start));
    let has_lasted = age_ms.is_none_or(|age| age > kin.longest_failed_ms.saturating_mul(2));
    match task.state {
        // A large cluster keeps no start time for it, and one such task may be the next attempt.
        TaskState::Running if task.record.is_none() && !kin.has_retry => kin.has_retry = true,
        TaskState::Finished => kin.runs.entry(task.agent).or_default().finished += 1,
        TaskState::Running if has_lasted => kin.runs.entry(task.agent).or_default().lasting += 1,
        _ => {}
    }
}

impl<'a> Kin<'a> {
    fn failures_on(&self, agent: AgentId) -> &[&'a TaskRecord] {
        let from = self.failures.partition_point(|task| task.agent < Some(agent));
        &self.failures[from..self.failures.partition_point(|task| task.agent <= Some(agent))]
    }

    fn runs_outside(&self, agents: &BTreeSet<AgentId>) -> Runs {
        let outside = self.runs.iter().filter(|(agent, _)| agent.is_none_or(|agent| !agents.contains(&agent)));
        outside.map(|(_, &runs)| runs).fold(Runs::default(), Runs::plus)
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

    fn crash_loop(&self, blamed: &BTreeSet<AgentId>) -> Option<Vec<&'a TaskRecord>> {
        let unexplained =
            self.failures.iter().copied().filter(|task| task.agent.is_none_or(|agent| !blamed.contains(&agent)));
        let early = unexplained.filter(|task| life_ms(task).is_none_or(|life| life <= SOON_MS)).collect_vec();
        let fewest = if early.iter().map(|task| &task.name).all_equal() { FEWEST } else { FEWEST_UNLIKE };
        // Failures on one agent, of a task that does well on others, may yet turn out to be that agent's.
        let is_on_one_agent = early.iter().map(|task| task.agent).all_equal();
        let does_well_elsewhere = self.runs.values().any(|runs| runs.failed == 0);
        let is_loop = early.len() >= fewest
            && early.len() >= self.runs_outside(blamed).finished
            && !(is_on_one_agent && does_well_elsewhere);
        is_loop.then_some(early)
    }
}
