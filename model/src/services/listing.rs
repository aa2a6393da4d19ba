//! Services as lists and pages show them. Nothing here holds an index.

use super::course::{Course, course};
use super::deployments::Scheduled;
use super::roster::Ending;
use super::roster::{Roster, Run, Runs};
use super::shares::{TeamKeys, TeamName};
use super::spread::{domain_of, domains};
use crate::cluster::Part;
use crate::cluster::{Cluster, FrameworkId, Milli, Selector, TaskState, Timestamp, Workload};
use crate::gates::Analysis;
use crate::lookup::{LookupError, Needle, find_framework};
use crate::naming::Naming;
use crate::order::{Ordered, natural_key};
use crate::tasks::TaskView;
use crate::tasks::{Named, TaskRow};
use foldhash::HashSet;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BTreeMap;

const RESTARTS_WITHIN_MS: i64 = 3_600_000;
const MOST_TASKS: usize = 1000;
const MOST_RESTARTS: usize = 100;
const MOST_NAMED: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    Service,
    Job,
}

impl Kind {
    pub fn name(self) -> &'static str {
        if self == Self::Job { "job" } else { "service" }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Service {
    pub name: String,
    pub framework: Named,
    pub kind: Kind,
    /// Instances. A pod is one.
    pub running: usize,
    /// Staging or starting.
    pub pending: usize,
    pub unhealthy: usize,
    /// `None` unless each running instance has reported its health.
    pub healthy: Option<usize>,
    /// Instances that failed, were lost or were killed to be launched again, in the last hour.
    pub restarts: usize,
    pub last_failure: Option<TaskRow>,
    /// The hostnames of the running instances, if they were asked for.
    pub agents: Vec<String>,
    /// Running instances in each rack or zone that has any.
    pub spread: Vec<(String, usize)>,
    /// Those of its definition, or else of its latest task.
    pub labels: Option<BTreeMap<String, String>>,
    pub team: TeamName,
    pub scheduled: Option<Scheduled>,
    /// If not, the source has neither tasks nor a count of them, and `running` says nothing.
    pub knows_running: bool,
    pub allocated: Vec<(String, Milli)>,
}

impl Service {
    pub fn wanted(&self) -> Option<usize> {
        self.scheduled.as_ref()?.wanted
    }

    pub fn running_if_known(&self) -> Option<usize> {
        self.knows_running.then_some(self.running)
    }

    /// Allocated, of the resource with this name.
    pub fn amount(&self, name: &str) -> Milli {
        self.allocated.iter().find(|(its, _)| its == name).map_or(0, |&(_, amount)| amount)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ServiceFilter {
    pub framework: Option<String>,
    /// It must have each.
    pub labels: Vec<(String, String)>,
    /// Each must be in its name or its framework's, or be one of its labels as `key:value` or `key=value`.
    pub words: String,
    /// The key of the label that means a team.
    pub team: Option<String>,
    /// The names of those to list first.
    pub first: Vec<String>,
    /// If there are any, only those of these names.
    pub only: Vec<String>,
    pub now: Option<Timestamp>,
    /// Without a limit, each service also names its agents.
    pub most: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ServiceList {
    pub services: Vec<Service>,
    /// Of all that match: services, jobs and running instances.
    pub counts: [usize; 3],
    /// What a spread is over, such as "rack".
    pub domain: Option<String>,
    /// Services with no details, which a filter by label could not judge.
    pub without_labels: usize,
    pub team_keys: TeamKeys,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OneService {
    pub service: Service,
    pub domain: Option<String>,
    /// The live ones, and then the latest that have ended.
    pub tasks: Vec<TaskRow>,
    pub task_count: usize,
    /// The runs that count as restarts, the latest first.
    pub restarts: Vec<TaskRow>,
    pub course: Option<Course>,
}

#[derive(Debug, thiserror::Error)]
pub enum ServiceLookupError {
    #[error("{0}")]
    Framework(#[from] LookupError),
    #[error("no service or job named {name} is known{hint}")]
    Unknown { name: String, hint: String },
    #[error("the frameworks {frameworks} each run {name}. Name the framework too")]
    Shared { name: String, frameworks: String },
}

/// Those that the filter puts first, then services before jobs, and by name.
pub fn list_services(
    cluster: &Analysis,
    workload: &Workload,
    filter: &ServiceFilter,
) -> Result<ServiceList, LookupError> {
    let owner = owner_named(cluster, filter.framework.as_deref())?;
    let only: HashSet<&str> = filter.only.iter().map(String::as_str).collect();
    let roster = Roster::new(cluster, workload, filter.now, |key| {
        owner.is_none_or(|owner| key.owner == owner) && (only.is_empty() || only.contains(&*key.name()))
    });
    let (words, by, mut without_labels) = (Needle::words(&filter.words), domains(cluster).into_iter().next(), 0);
    let matching = roster.services.iter().map(|service| (service, service.key.name())).filter(|(service, name)| {
        let labels = service.labels();
        let pairs = || labels.into_iter().flatten().map(|(key, value)| (key, value.as_deref().unwrap_or_default()));
        let is_label = |word: &Needle| {
            pairs().any(|(key, value)| [':', '='].iter().any(|sign| word.is(&format!("{key}{sign}{value}"))))
        };
        let has_word = |word: &Needle| {
            word.is_in(name) || word.is_in(&cluster.frameworks[service.key.owner].name) || is_label(word)
        };
        without_labels += usize::from(labels.is_none());
        // The value of a label may have spaces.
        (words.iter().all(has_word) || (words.len() > 1 && is_label(&Needle::new(filter.words.trim()))))
            && filter.labels.iter().all(|(key, value)| pairs().contains(&(key, &**value)))
    });
    let (matching, team_keys) =
        (matching.collect_vec(), TeamKeys::of(cluster, &roster.services, filter.team.as_deref()));
    let jobs = matching.iter().filter(|(service, _)| service.is_job()).count();
    let counts = [matching.len() - jobs, jobs, matching.iter().map(|(service, _)| running(cluster, service)).sum()];
    let first: foldhash::HashMap<&str, usize> =
        filter.first.iter().map(String::as_str).enumerate().rev().map(|(place, name)| (name, place)).collect();
    let rank = |(service, name): &(&Runs, String)| {
        (first.get(&**name).copied().unwrap_or(usize::MAX), service.is_job(), natural_key(name))
    };
    let shown = matching.into_iter().ordered_by_key(rank).take(filter.most.unwrap_or(usize::MAX));
    let services = shown
        .map(|(service, _)| {
            describe(cluster, workload, service, (by.as_ref(), &team_keys, roster.now), filter.most.is_none())
        })
        .collect();
    Ok(ServiceList { services, counts, domain: by.map(|by| by.noun().to_owned()), without_labels, team_keys })
}

pub fn find_service(
    cluster: &Analysis,
    workload: &Workload,
    name: &str,
    framework: Option<&str>,
    now: Option<Timestamp>,
) -> Result<OneService, ServiceLookupError> {
    let roster = only_service(cluster, workload, name, framework, now)?;
    let service = &roster.services[0];
    let by = domains(cluster).into_iter().next();
    let tasks = service.runs.iter().map(|run| run.task).chain(service.siblings.iter().copied());
    let tasks = tasks.ordered_by_key(|task| {
        (!task.state.is_live(), Reverse(task.last_time().filter(|_| !task.state.is_live())), task.agent, task.id)
    });
    let restarts =
        service.runs.iter().filter(|run| run.is_restart()).k_largest_by_key(MOST_RESTARTS, |run| run.ended());
    let relaunched: HashSet<&str> =
        service.runs.iter().filter(|run| run.ending == Some(Ending::Relaunched)).map(|run| run.task.id).collect();
    let row = |task: TaskView| TaskRow {
        is_relaunched: relaunched.contains(task.id),
        ..task.row_of(cluster, workload, service.key.name())
    };
    Ok(OneService {
        service: describe(
            cluster,
            workload,
            service,
            (by.as_ref(), &TeamKeys::of(cluster, &roster.services, None), roster.now),
            true,
        ),
        restarts: restarts.map(|run| row(run.task)).collect(),
        course: roster.now.and_then(|now| course(cluster, workload, service, now)),
        domain: by.map(|by| by.noun().to_owned()),
        task_count: tasks.len(),
        tasks: tasks.take(MOST_TASKS).map(row).collect(),
    })
}

/// A roster whose first service is the one with this name.
pub(super) fn only_service<'a>(
    cluster: &'a Cluster,
    workload: &'a Workload,
    name: &str,
    framework: Option<&str>,
    now: Option<Timestamp>,
) -> Result<Roster<'a>, ServiceLookupError> {
    let (owner, name) = (owner_named(cluster, framework)?, name.trim());
    let roster =
        Roster::new(cluster, workload, now, |key| owner.is_none_or(|owner| key.owner == owner) && key.is_named(name));
    if !roster.services.iter().map(|one| one.key.owner).all_equal() {
        let frameworks =
            roster.services.iter().take(MOST_NAMED).map(|one| &cluster.frameworks[one.key.owner].label).join(", ");
        return Err(ServiceLookupError::Shared { name: name.to_owned(), frameworks });
    }
    if roster.services.is_empty() { Err(unknown(cluster, workload, name)) } else { Ok(roster) }
}

fn unknown(cluster: &Cluster, workload: &Workload, name: &str) -> ServiceLookupError {
    let alike = Roster::new(cluster, workload, None, |key| key.name().contains(name));
    let hint = match alike.services.iter().take(MOST_NAMED).map(|one| one.key.name()).join(", ") {
        names if !names.is_empty() => format!(". These have that in their names: {names}"),
        _ if cluster.coverage.has_marathon => String::new(),
        _ => ". Without --marathon, one that has never had a task cannot be".to_owned(),
    };
    ServiceLookupError::Unknown { name: name.to_owned(), hint }
}

fn owner_named(cluster: &Cluster, name: Option<&str>) -> Result<Option<FrameworkId>, LookupError> {
    name.map(|name| Ok(Naming::new(cluster).owner(find_framework(cluster, name)?))).transpose()
}

/// By Mesos, or by Marathon where the source has no tasks.
pub(crate) fn running(cluster: &Cluster, service: &Runs) -> usize {
    let by_marathon = service.app.and_then(|(_, app)| app.counts).filter(|_| !cluster.knows(Part::Tasks));
    by_marathon.map_or_else(|| service.running().count(), |counts| counts.running)
}

fn describe(
    cluster: &Analysis,
    workload: &Workload,
    service: &Runs,
    (by, team_keys, now): (Option<&Selector>, &TeamKeys, Option<Timestamp>),
    with_agents: bool,
) -> Service {
    let health = || service.running().map(|run| run.task.record.and_then(|record| record.healthy()));
    let is_restart = |run: &&Run| run.is_restart();
    let is_recent =
        |run: &&Run| now.zip(run.ended()).is_none_or(|(now, end)| now.saturating_sub(end) <= RESTARTS_WITHIN_MS);
    let last_failure = service.runs.iter().filter(is_restart).filter(is_recent).max_by_key(|run| run.ended());
    let places = service.running().filter_map(|run| domain_of(cluster, by?, run.task.agent?)).counts();
    let allocated = service.allocated(cluster, workload);
    let agents = if with_agents { service.agents() } else { Vec::new() };
    let (knows_tasks, counts) = (cluster.knows(Part::Tasks), service.app.and_then(|(_, app)| app.counts));
    let running = running(cluster, service);
    // Mesos does not see the health checks that Marathon runs itself.
    let checked = counts
        .filter(|_| service.app.is_some_and(|(marathon, app)| app.health_grace_ms.is_some() && !marathon.is_stale));
    Service {
        scheduled: service.scheduled(knows_tasks),
        knows_running: knows_tasks || counts.is_some(),
        name: service.key.name(),
        framework: Named::framework(cluster, service.key.owner),
        kind: if service.is_job() { Kind::Job } else { Kind::Service },
        running,
        pending: service
            .runs
            .iter()
            .filter(|run| matches!(run.task.state, TaskState::Staging | TaskState::Starting))
            .count(),
        unhealthy: checked.map_or_else(
            || health().filter(|&healthy| healthy == Some(false)).count(),
            |counts| counts.unhealthy.min(running),
        ),
        healthy: checked.map(|counts| counts.healthy.min(running)).or_else(|| {
            health().map(|healthy| healthy.map(usize::from)).sum::<Option<usize>>().filter(|_| knows_tasks)
        }),
        restarts: service.runs.iter().filter(is_restart).filter(is_recent).count(),
        last_failure: last_failure.map(|run| TaskRow {
            is_relaunched: run.ending == Some(Ending::Relaunched),
            ..run.task.row_of(cluster, workload, service.key.name())
        }),
        agents: agents.into_iter().map(|agent| cluster.hostname(agent).to_owned()).collect(),
        spread: places.into_iter().map(|(place, number)| (place.to_owned(), number)).ordered().collect(),
        labels: service
            .labels()
            .map(|all| all.iter().map(|(key, value)| (key.clone(), value.clone().unwrap_or_default())).collect()),
        team: team_keys.team_of(service),
        allocated: allocated.iter().map(|(name, amount)| (cluster.resource_name(name).to_owned(), amount)).collect(),
    }
}
