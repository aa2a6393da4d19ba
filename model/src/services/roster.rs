//! Each service with its runs, and how each of those ended.

use crate::cluster::{AgentId, Cluster, TaskState, Timestamp, Workload};
use crate::cluster::{App, Marathon};
use crate::cluster::{Quantities, Runner};
use crate::naming::{Naming, ServiceKey};
use crate::order::Ordered;
use crate::tasks::forgotten_tasks;
use crate::tasks::{TaskView, all_tasks};
use foldhash::{HashMap, HashSet};
use itertools::Itertools;

/// The worst first, which is how a pod ended if its tasks differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ending {
    Failed,
    /// Killed, and launched again as the same instance. That is how Marathon's own health checks look.
    Relaunched,
    /// Or unreachable.
    Lost,
    Drained,
    /// On purpose, for all that Mesos shows.
    Killed,
    Finished,
}

/// One launch of one instance: a task, or the tasks of a pod.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    /// The one that tells most.
    pub task: TaskView<'a>,
    pub ending: Option<Ending>,
    pub instance: &'a str,
    pub launch: Option<u32>,
}

pub(crate) struct Runs<'a> {
    pub key: ServiceKey<'a>,
    pub runs: Vec<Run<'a>>,
    /// The further tasks of pods.
    pub siblings: Vec<TaskView<'a>>,
    pub app: Option<(&'a Marathon, &'a App)>,
}

/// In the order of their keys.
pub(crate) struct Roster<'a> {
    pub services: Vec<Runs<'a>>,
    pub naming: Naming<'a>,
    /// By the master's clock, or failing that the latest time that any task tells.
    pub now: Option<Timestamp>,
}

impl<'a> Roster<'a> {
    pub fn new(
        cluster: &'a Cluster,
        workload: &'a Workload,

        now: Option<Timestamp>,
        is_wanted: impl Fn(&ServiceKey<'a>) -> bool,
    ) -> Self {
        let (naming, mut services) = (Naming::new(cluster), HashMap::<ServiceKey, Vec<Run>>::default());
        for task in all_tasks(workload).chain(forgotten_tasks(workload)) {
            let identity = naming.of(task.framework, task.id, task.name);
            if is_wanted(&identity.service) {
                let run =
                    Run { task, ending: ending(cluster, task), instance: identity.instance, launch: identity.launch };
                services.entry(identity.service).or_default().push(run);
            }
        }
        let apps = workload.marathons.iter().flat_map(|marathon| marathon.apps.iter().map(move |app| (marathon, app)));
        let apps: HashMap<_, _> = apps
            .map(|(marathon, app)| (naming.of_app(marathon, app), (marathon, app)))
            .filter(|(key, _)| is_wanted(key))
            .collect();
        apps.keys().for_each(|&key| _ = services.entry(key).or_default());
        let services = services
            .into_iter()
            .ordered_by_key(|(key, _)| *key)
            .map(|(key, runs)| Runs { app: apps.get(&key).copied(), ..Runs::new(key, runs) });
        Self { services: services.collect(), naming, now: now.or_else(|| workload.latest_time()) }
    }

    /// Only those that can be short or failing, and those whose runs bear on whether they are.
    pub fn of_troubled(cluster: &'a Cluster, workload: &'a Workload, now: Option<Timestamp>) -> Self {
        let naming = Naming::new(cluster);
        let ended = all_tasks(workload).chain(forgotten_tasks(workload)).filter(|task| !task.state.is_live());
        let apps = workload.marathons.iter().flat_map(|marathon| marathon.apps.iter().map(move |app| (marathon, app)));
        let keys: HashSet<ServiceKey> = ended
            .map(|task| naming.of(task.framework, task.id, task.name).service)
            .chain(apps.map(|(marathon, app)| naming.of_app(marathon, app)))
            .collect();
        // Bare names are judged together with those that resemble them.
        let with_bare_names: HashSet<_> = keys.iter().filter(|key| key.is_bare_name()).map(|key| key.owner).collect();
        Self::new(cluster, workload, now, |key| {
            keys.contains(key) || (key.is_bare_name() && with_bare_names.contains(&key.owner))
        })
    }
}

fn ending(cluster: &Cluster, task: TaskView) -> Option<Ending> {
    let record = task.record.filter(|_| !task.state.is_live())?;
    // v0 gives no reason.
    let was_draining = |agent: AgentId| {
        let (state, drain) = (cluster.agents[agent].state, &cluster.agents[agent].drain);
        let began = drain.as_ref().and_then(|drain| drain.started);
        state.is_under_drain() && began.is_some_and(|began| record.ended() >= Some(began))
    };
    Some(match task.state {
        _ if record.has_failed() => Ending::Failed,
        TaskState::Finished => Ending::Finished,
        TaskState::Killed if record.was_drained() || task.agent.is_some_and(was_draining) => Ending::Drained,
        TaskState::Killed => Ending::Killed,
        _ => Ending::Lost,
    })
}

impl<'a> Runs<'a> {
    fn new(key: ServiceKey<'a>, mut runs: Vec<Run<'a>>) -> Self {
        let mut siblings = Vec::new();
        // Only Marathon's ids tell instances apart.
        if runs.iter().any(|run| run.instance.len() < run.task.id.len()) {
            runs.sort_by_key(|run| {
                (
                    run.instance,
                    run.launch,
                    run.ending.map_or((true, None), |ending| (ending > Ending::Failed, Some(ending))),
                )
            });
            runs.dedup_by(|next, kept| {
                let is_sibling =
                    (next.instance, next.launch) == (kept.instance, kept.launch) && next.task.id != kept.task.id;
                siblings.extend(is_sibling.then_some(next.task));
                is_sibling
            });
            for place in 1..runs.len() {
                let (later, run) = (runs[place], &mut runs[place - 1]);
                if run.ending == Some(Ending::Killed) && later.instance == run.instance && later.launch > run.launch {
                    run.ending = Some(Ending::Relaunched);
                }
            }
        }
        Self { key, runs, siblings, app: None }
    }

    /// Where no rule tells, it is a job if a task of it has finished.
    pub fn is_job(&self) -> bool {
        self.key.is_job()
            || (self.key.is_bare_name() && self.runs.iter().any(|run| run.ending == Some(Ending::Finished)))
    }

    pub fn running(&self) -> impl Iterator<Item = &Run<'a>> + Clone {
        self.runs.iter().filter(|run| run.ending.is_none() && run.task.state == TaskState::Running)
    }

    /// Those of its definition, or else of its latest task.
    pub fn labels(&self) -> Option<&'a [(String, Option<String>)]> {
        let labelled = self.runs.iter().filter_map(|run| Some((run, &*run.task.record?.details.labels)));
        let of_app = self.app.filter(|(_, app)| app.spec.is_some()).map(|(_, app)| &*app.labels);
        of_app
            .or_else(|| labelled.max_by_key(|(run, _)| (run.ending.is_none(), run.started())).map(|(_, labels)| labels))
    }

    /// With what the executors of its pods hold.
    pub fn allocated(&self, cluster: &Cluster, workload: &Workload) -> Quantities {
        let tasks = self.runs.iter().map(|run| &run.task).chain(&self.siblings).filter_map(|task| task.live);
        let pods = tasks.clone().filter_map(|task| match task.runner {
            Runner::Executor(id) if workload.executors[id].is_pod => Some(id),
            _ => None,
        });
        let loads =
            tasks.map(|task| task.placement.load).chain(pods.unique().map(|id| workload.executors[id].placement.load));
        let mut allocated = Quantities::default();
        loads.for_each(|load| allocated += &workload.sum(cluster, load));
        allocated
    }

    pub fn agents(&self) -> Vec<AgentId> {
        self.running().filter_map(|run| run.task.agent).ordered().dedup().collect()
    }
}

impl Run<'_> {
    pub fn started(&self) -> Option<Timestamp> {
        self.task.record?.started()
    }

    /// Also for one that has become unreachable.
    pub fn ended(&self) -> Option<Timestamp> {
        self.task.record?.details.statuses.last().filter(|last| !last.state.is_live())?.time
    }

    pub fn life_ms(&self) -> Option<i64> {
        Some(self.ended()?.saturating_sub(self.started()?))
    }

    pub fn is_restart(&self) -> bool {
        self.has_failed() || self.ending == Some(Ending::Lost)
    }

    /// Through a fault of its own.
    pub fn has_failed(&self) -> bool {
        matches!(self.ending, Some(Ending::Failed | Ending::Relaunched))
    }
}
