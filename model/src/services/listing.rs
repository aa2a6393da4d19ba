//! Services as lists and pages show them. Nothing here holds an index.

use super::course::{Course, course};
use super::roster::{Roster, Run, Runs};
use super::shares::{TeamKeys, TeamName};
use super::spread::{domain_of, domains};
use crate::cluster::{Cluster, FrameworkId, Milli, Selector, TaskState, Timestamp, Workload};
use crate::gates::Analysis;
use crate::lookup::{LookupError, Needle, find_framework};
use crate::order::{Ordered, natural_key};
use crate::tasks::{Named, Naming, TaskRow};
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
    /// Those of its latest task. `None` if no task of it has its details.
    pub labels: Option<BTreeMap<String, String>>,
    pub team: TeamName,
    pub allocated: Vec<(String, Milli)>,
}

impl Service {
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
    /// Each must be in its name or its framework's, or be one of its labels as `key:value`.
    pub words: String,
    /// The key of the label that means a team.
    pub team: Option<String>,
    /// The names of those to list first.
    pub first: Vec<String>,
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
    #[error("no task that the master lists is of a service or job named {0}. offerscope services lists them")]
    Unknown(String),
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
    let roster = Roster::new(cluster, workload, filter.now, |key| owner.is_none_or(|owner| key.owner == owner));
    let (words, by, mut without_labels) = (Needle::words(&filter.words), domains(cluster).into_iter().next(), 0);
    let matching = roster.services.iter().map(|service| (service, service.key.name())).filter(|(service, name)| {
        let labels = service.labels();
        let pairs = || labels.into_iter().flatten().map(|(key, value)| (key, value.as_deref().unwrap_or_default()));
        let has_word = |word: &Needle| {
            word.is_in(name)
                || word.is_in(&cluster.frameworks[service.key.owner].name)
                || pairs().any(|(key, value)| word.is(&format!("{key}:{value}")))
        };
        without_labels += usize::from(labels.is_none());
        words.iter().all(has_word) && filter.labels.iter().all(|(key, value)| pairs().contains(&(key, &**value)))
    });
    let (matching, team_keys) = (matching.collect_vec(), TeamKeys::of(&roster.services, filter.team.as_deref()));
    let jobs = matching.iter().filter(|(service, _)| service.is_job()).count();
    let counts = [matching.len() - jobs, jobs, matching.iter().map(|(service, _)| service.running().count()).sum()];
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
    let (owner, name) = (owner_named(cluster, framework)?, name.trim());
    let roster =
        Roster::new(cluster, workload, now, |key| owner.is_none_or(|owner| key.owner == owner) && key.is_named(name));
    let service = match &roster.services[..] {
        [] => return Err(ServiceLookupError::Unknown(name.to_owned())),
        [first, ..] if roster.services.iter().map(|one| one.key.owner).all_equal() => first,
        several => {
            let frameworks =
                several.iter().take(MOST_NAMED).map(|one| &cluster.frameworks[one.key.owner].label).join(", ");
            return Err(ServiceLookupError::Shared { name: name.to_owned(), frameworks });
        }
    };
    let by = domains(cluster).into_iter().next();
    let tasks = service.runs.iter().map(|run| run.task).chain(service.siblings.iter().copied());
    let tasks = tasks.ordered_by_key(|task| {
        (!task.state.is_live(), Reverse(task.last_time().filter(|_| !task.state.is_live())), task.agent, task.id)
    });
    let restarts =
        service.runs.iter().filter(|run| run.is_restart()).k_largest_by_key(MOST_RESTARTS, |run| run.ended());
    Ok(OneService {
        service: describe(
            cluster,
            workload,
            service,
            (by.as_ref(), &TeamKeys::of(&roster.services, None), roster.now),
            true,
        ),
        restarts: restarts.map(|run| run.task.row_of(cluster, workload, service.key.name())).collect(),
        course: roster.now.and_then(|now| course(cluster, workload, service, now)),
        domain: by.map(|by| by.noun().to_owned()),
        task_count: tasks.len(),
        tasks: tasks.take(MOST_TASKS).map(|task| task.row_of(cluster, workload, service.key.name())).collect(),
    })
}

fn owner_named(cluster: &Cluster, name: Option<&str>) -> Result<Option<FrameworkId>, LookupError> {
    name.map(|name| Ok(Naming::new(cluster).owner(find_framework(cluster, name)?))).transpose()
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
    Service {
        name: service.key.name(),
        framework: Named::framework(cluster, service.key.owner),
        kind: if service.is_job() { Kind::Job } else { Kind::Service },
        running: service.running().count(),
        pending: service
            .runs
            .iter()
            .filter(|run| matches!(run.task.state, TaskState::Staging | TaskState::Starting))
            .count(),
        unhealthy: health().filter(|&healthy| healthy == Some(false)).count(),
        healthy: health().map(|healthy| healthy.map(usize::from)).sum(),
        restarts: service.runs.iter().filter(is_restart).filter(is_recent).count(),
        last_failure: last_failure.map(|run| run.task.row_of(cluster, workload, service.key.name())),
        agents: agents.into_iter().map(|agent| cluster.hostname(agent).to_owned()).collect(),
        spread: places.into_iter().map(|(place, number)| (place.to_owned(), number)).ordered().collect(),
        labels: service
            .labels()
            .map(|all| all.iter().map(|(key, value)| (key.clone(), value.clone().unwrap_or_default())).collect()),
        team: team_keys.team_of(service),
        allocated: allocated.iter().map(|(name, amount)| (cluster.resource_name(name).to_owned(), amount)).collect(),
    }
}
