//! Instances that a service has lost, and that nothing has replaced.

use super::history::{LONGEST_PAUSE_MS, SOON_MS};
use super::roster::{Ending, Roster, Run, Runs};
use crate::cluster::{Cluster, FrameworkState, TaskRecord, TaskState, Timestamp, Workload};
use crate::order::Ordered;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// A scheduler that has room replaces an instance sooner.
const GRACE_MS: i64 = 30_000;

/// The oldest first. Each launch makes up for one earlier loss, and a kill on purpose is no loss.
pub(crate) fn unreplaced<'a>(cluster: &Cluster, service: &Runs<'a>, now: Timestamp) -> Vec<Run<'a>> {
    let mut all = open_losses(cluster, service, now);
    all.retain(|run| run.ended().is_some_and(|end| now - end >= GRACE_MS));
    all
}

/// A service that a drain has stopped an instance of, and that is not whole yet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recovering {
    pub name: String,
    /// The id of its framework.
    pub framework: String,
    /// The instances that do not run again yet.
    pub missing: usize,
    /// Those that run, and have not passed their health check.
    pub unhealthy: usize,
}

pub fn recovering(cluster: &Cluster, workload: &Workload, now: Option<Timestamp>) -> Vec<Recovering> {
    let has_drained = workload.records.iter().chain(&workload.forgotten).any(TaskRecord::was_drained);
    if !has_drained && !cluster.agents.iter().any(|agent| agent.state.is_under_drain()) {
        return Vec::new();
    }
    let roster = Roster::new(cluster, workload, now, |key| !key.is_job());
    let of_service = |service: &Runs| {
        let drained = service.runs.iter().filter(|run| run.ending == Some(Ending::Drained));
        let (first_drain, now) = (drained.filter_map(Run::ended).min()?, roster.now?);
        let (app, live) = (service.app.map(|(_, app)| app), service.runs.iter().filter(|run| run.ending.is_none()));
        let lost = open_losses(cluster, service, now).iter().filter(|run| run.ending == Some(Ending::Drained)).count();
        let unplaced = app
            .and_then(|app| app.spec.as_ref())
            .map_or(lost, |spec| lost.min(spec.instances.saturating_sub(live.clone().count())));
        let later = live.filter(|run| run.started().is_none_or(|start| start >= first_drain));
        let (running, starting): (Vec<&Run>, Vec<&Run>) = later.partition(|run| run.task.state == TaskState::Running);
        let by_mesos =
            running.iter().filter(|run| run.task.record.and_then(|task| task.healthy()) == Some(false)).count();
        let by_marathon = app
            .filter(|app| app.health_grace_ms.is_some())
            .and_then(|app| app.counts)
            .map_or(0, |counts| counts.running.saturating_sub(counts.healthy));
        // Its health would never come, and is not the drain's doing.
        let was_ailing =
            service.runs.iter().any(|run| run.ending == Some(Ending::Relaunched) && run.ended() < Some(first_drain));
        let (missing, unhealthy) =
            (unplaced + starting.len(), if was_ailing { 0 } else { by_mesos.max(by_marathon.min(running.len())) });
        (missing + unhealthy > 0).then(|| Recovering {
            name: service.key.name(),
            framework: cluster.frameworks[service.key.owner].id.clone(),
            missing,
            unhealthy,
        })
    };
    roster.services.iter().filter_map(of_service).collect()
}

fn open_losses<'a>(cluster: &Cluster, service: &Runs<'a>, now: Timestamp) -> Vec<Run<'a>> {
    // A task of no known scheduler may have been a job, unless it ran for long and, if it failed, its like run on.
    let is_loss = |run: &Run| match run.ending {
        Some(Ending::Lost | Ending::Drained) => {
            !service.key.is_bare_name() || run.life_ms().is_some_and(|life| life > SOON_MS)
        }

        Some(Ending::Failed) if service.key.is_bare_name() => {
            run.life_ms().is_some_and(|life| life > SOON_MS) && service.running().next().is_some()
        }
        Some(Ending::Failed | Ending::Relaunched) => true,
        _ => false,
    };
    let is_removed = |run: &Run| cluster.frameworks[run.task.framework].state == FrameworkState::Completed;
    if !service.runs.iter().any(is_loss) || service.is_job() {
        return Vec::new();
    }
    // A live run with no known start may be the replacement, and so counts as the latest.
    let launches = service
        .runs
        .iter()
        .filter_map(|run| Some((run.started().or(run.ending.map_or(Some(Timestamp::MAX), |_| run.ended()))?, None)));
    let losses = service
        .runs
        .iter()
        .filter(|run| is_loss(run) && !is_removed(run))
        .filter_map(|run| Some((run.ended()?, Some(*run))));
    let mut open: VecDeque<Run> = VecDeque::new();
    for (_, loss) in launches.chain(losses).ordered_by_key(|(time, loss)| (*time, loss.is_some())) {
        match loss {
            Some(run) => open.push_back(run),
            None => _ = open.pop_front(),
        }
    }
    // Mesos does not show a service being deleted or scaled down afterwards, so a loss lapses once its cause has gone.
    let stands = |run: &Run| {
        let is_drained = run.task.agent.is_some_and(|agent| cluster.agents[agent].state.is_under_drain());
        let age = run.ended().map_or(0, |end| now - end);
        age <= LONGEST_PAUSE_MS
            || run.task.state == TaskState::Unreachable
            || (is_drained && run.ending == Some(Ending::Drained))
    };
    open.into_iter().filter(stands).collect()
}
