//! What Marathon adds to a service: whether its instances wait, and how far its deployment is.

use super::roster::Runs;
use crate::cluster::{App, AppFailure, AppTask, DeployAction, Timestamp};
use crate::words::{count, duration};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// What only the scheduler knows of a service.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scheduled {
    pub wanted: Option<usize>,
    pub version: Option<String>,
    pub changed: Option<Timestamp>,
    /// Instances in the launch queue. `None` if that was not read.
    pub waiting: Option<usize>,
    /// What is left of it.
    pub backoff_ms: Option<i64>,
    pub deployment: Option<Rollout>,
    pub last_failure: Option<AppFailure>,
    pub is_stale: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rollout {
    pub since: Option<Timestamp>,
    pub action: Option<DeployAction>,
    pub step: usize,
    pub steps: usize,
    /// Instances of the new configuration that run, and pass any health check.
    pub replaced: Option<usize>,
    /// Those that have failed since it began.
    pub failed: Option<usize>,
}

impl Scheduled {
    /// What the scheduler is doing about the service, in a few words.
    pub fn activity(&self) -> Option<String> {
        let replaced = self
            .deployment
            .as_ref()
            .filter(|one| one.action == Some(DeployAction::Restart))
            .and_then(|one| one.replaced);
        let parts = [
            match (&self.deployment, replaced.zip(self.wanted)) {
                (_, Some((replaced, wanted))) => {
                    Some(format!("deploying, {} of {} replaced", count(replaced), count(wanted)))
                }
                (deployment, _) => deployment.as_ref().map(|_| "deploying".to_owned()),
            },
            self.waiting.filter(|&number| number > 0).map(|number| format!("{} waiting", count(number))),
            self.backoff_ms.map(|left| format!("in backoff for {}", duration(left))),
        ];
        Some(parts.into_iter().flatten().join(", ")).filter(|said| !said.is_empty())
    }
}

impl DeployAction {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Scale => "scaling",
            Self::Restart => "restart",
            Self::Stop => "removal",
        }
    }
}

impl App {
    fn ready(&self) -> Option<impl Iterator<Item = &AppTask>> {
        let is_ready = |task: &&AppTask| {
            task.is_running
                && self.is_current(task.version)
                && (self.health_grace_ms.is_none() || task.healthy == Some(true))
        };
        Some(self.tasks.as_ref()?.iter().filter(is_ready))
    }

    /// When its deployment began, or last gained an instance that is ready.
    pub(crate) fn last_progress(&self) -> Option<Timestamp> {
        let launches = self.ready().into_iter().flatten().filter_map(|task| task.launched);
        // Without the tasks, a launch is the only sign.
        let unlisted = self.waiting.as_ref().and_then(|waiting| waiting.last_launch).filter(|_| self.tasks.is_none());
        launches.chain(unlisted).max().max(Some(self.deployment.as_ref()?.since?))
    }
}

impl Runs<'_> {
    pub(super) fn scheduled(&self, knows_tasks: bool) -> Option<Scheduled> {
        let (marathon, app) = self.app?;
        let deployment = app.deployment.as_ref().map(|deployment| {
            let failed = self.runs.iter().filter(|run| run.has_failed() && run.ended() >= deployment.since).count();
            let by_marathon = app.last_failure.as_ref().is_some_and(|failure| failure.time >= deployment.since);
            let by_mesos = || self.running().filter(|run| app.is_current(run.started())).count();
            let listed = app.ready().filter(|_| !app.is_pod).map(Iterator::count);
            Rollout {
                since: deployment.since,
                action: deployment.action,
                step: deployment.step,
                steps: deployment.steps,
                replaced: listed.or_else(|| knows_tasks.then(by_mesos)),
                failed: knows_tasks.then_some(failed.max(by_marathon.into())),
            }
        });
        Some(Scheduled {
            wanted: app.spec.as_ref().map(|spec| spec.instances),
            version: app.version.clone(),
            changed: app.changed,
            waiting: marathon.knows_queue.then(|| app.waiting.as_ref().map_or(0, |waiting| waiting.count)),
            backoff_ms: app.waiting.as_ref().and_then(|waiting| waiting.backoff_ms),
            deployment,
            last_failure: app.last_failure.clone(),
            is_stale: marathon.is_stale,
        })
    }

    /// Since when an instance has waited, if for longer than a decline lasts and no deployment is making progress.
    pub(crate) fn overdue_since(&self) -> Option<Timestamp> {
        let (marathon, app) = self.app?;
        let since = match (&app.waiting, app.counts, marathon.knows_queue) {
            (Some(waiting), ..) => {
                waiting.since.filter(|_| waiting.count > app.counts.map_or(0, |counts| counts.staged))?
            }
            // Without the queue, a deployment that has yet to launch them all is the only sign.
            (None, Some(counts), false) if counts.running + counts.staged < app.spec.as_ref()?.instances => {
                app.deployment.as_ref()?.since?
            }
            _ => return None,
        };
        let waited = marathon.time?.saturating_sub(since.max(app.last_progress().unwrap_or(since)));
        (waited > marathon.decline_ms).then_some(since)
    }
}
