//! Tasks by state, name, framework, role and agent.

use super::view::forgotten_tasks;
use super::view::{Named, TaskRow, TaskView, all_tasks};
use crate::cluster::Timestamp;
use crate::cluster::*;
use crate::lookup::{LookupError, Needle, find_agent, find_framework};
use crate::naming::Naming;
use foldhash::HashSet;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// What a page is sent at most.
pub const MOST_ROWS: usize = 1000;
pub const MOST_GROUPS: usize = 500;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum StateFilter {
    #[default]
    All,
    Live,
    /// Staging or starting.
    Pending,
    Ended,
    EndedBadly,
    Only(TaskState),
}

impl StateFilter {
    /// Those that a list counts.
    pub const USUAL: [Self; 7] = [
        Self::All,
        Self::Only(TaskState::Running),
        Self::Pending,
        Self::Only(TaskState::Unreachable),
        Self::Only(TaskState::Finished),
        Self::EndedBadly,
        Self::Ended,
    ];

    pub fn all() -> Vec<Self> {
        let groups = [Self::All, Self::Live, Self::Pending, Self::Ended, Self::EndedBadly];
        groups.into_iter().chain(TaskState::all().map(Self::Only)).collect()
    }

    /// Its name in a URL and on the command line, which never changes.
    pub fn id(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Live => "live",
            Self::Pending => "pending",
            Self::Ended => "ended",
            Self::EndedBadly => "ended_badly",
            Self::Only(state) => state.id(),
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim().replace(['-', ' '], "_");
        Self::all()
            .into_iter()
            .find(|one| one.id().eq_ignore_ascii_case(&name))
            .or(TaskState::named(&name).map(Self::Only))
    }

    fn admits(self, task: TaskView) -> bool {
        match self {
            Self::All => true,
            Self::Live => task.state.is_live(),
            Self::Pending => matches!(task.state, TaskState::Staging | TaskState::Starting),
            Self::Ended => task.state.is_terminal(),
            Self::EndedBadly => task.has_ended_badly(),
            Self::Only(state) => task.state == state,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TaskFilter {
    pub state: StateFilter,
    /// The whole of it.
    pub name: Option<String>,
    pub service: Option<String>,
    /// Only those that ended at or after this.
    pub ended_from: Option<Timestamp>,
    pub framework: Option<String>,
    /// With the roles below it.
    pub role: Option<String>,
    pub agent: Option<String>,
    /// Each must be in the name, the id, the host or the message.
    pub words: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TaskList {
    /// For each of [`StateFilter::USUAL`], how many it would match in place of the state that was asked for.
    pub counts: [usize; 7],
    /// The first of the groups, those with the most bad ends first, and how many there are.
    pub groups: Vec<Group>,
    pub group_count: usize,
    /// The latest of the tasks, and how many there are.
    pub rows: Vec<TaskRow>,
    pub row_count: usize,
}

/// The tasks of one name in one framework.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    pub framework: Named,
    /// For each of [`StateFilter::USUAL`], whatever state was asked for.
    pub counts: [usize; 7],
    pub last_bad_end: Option<TaskRow>,
}

#[derive(Default)]
struct Counted<'a> {
    counts: [usize; 7],
    is_wanted: bool,
    last_bad_end: Option<TaskView<'a>>,
}

pub fn list(
    cluster: &Cluster,
    workload: &Workload,
    filter: &TaskFilter,
    most_rows: usize,
) -> Result<TaskList, LookupError> {
    let naming = Naming::new(cluster);
    let is_within = matcher(cluster, filter, &naming)?;
    let mut groups: foldhash::HashMap<(&str, FrameworkId), Counted> = foldhash::HashMap::default();
    let (mut counts, mut rows) = ([0; 7], Vec::new());
    for task in all_tasks(workload).chain(forgotten_tasks(workload)).filter(|&task| is_within(task)) {
        let group = groups.entry((task.name, task.framework)).or_default();
        for (place, _) in StateFilter::USUAL.iter().enumerate().filter(|(_, usual)| usual.admits(task)) {
            counts[place] += 1;
            group.counts[place] += 1;
        }
        if task.has_ended_badly() && group.last_bad_end.is_none_or(|last| last.last_time() <= task.last_time()) {
            group.last_bad_end = Some(task);
        }
        if filter.state.admits(task) {
            group.is_wanted = true;
            rows.push(task);
        }
    }
    groups.retain(|_, group| group.is_wanted);
    let (group_count, row_count) = (groups.len(), rows.len());
    let groups = groups.iter().k_smallest_by_key(MOST_GROUPS, |&(&key, group)| {
        let [all, .., bad, _] = group.counts;
        (Reverse(bad), Reverse(all), key)
    });
    let groups = groups.map(|(&(name, framework), group)| Group {
        name: name.to_owned(),
        framework: Named::framework(cluster, framework),
        counts: group.counts,
        last_bad_end: group.last_bad_end.map(|task| task.row(cluster, workload, &naming)),
    });
    let rows = rows
        .into_iter()
        .k_smallest_by_key(most_rows.min(row_count), |task| (Reverse(task.last_time()), task.name, task.id));
    let relaunched = relaunched(workload, &naming, rows.as_slice());
    let rows = rows
        .map(|task| TaskRow { is_relaunched: relaunched.contains(task.id), ..task.row(cluster, workload, &naming) })
        .collect();
    Ok(TaskList { counts, groups: groups.collect(), group_count, rows, row_count })
}

/// The ids of those that were killed for no reason that Mesos knows, and whose instance has had a later launch.
fn relaunched<'a>(workload: &'a Workload, naming: &Naming<'a>, tasks: &[TaskView<'a>]) -> HashSet<&'a str> {
    let launch = |task: TaskView<'a>| {
        let identity = naming.of(task.framework, task.id, task.name);
        Some((identity.instance, identity.launch?))
    };
    let killed = tasks
        .iter()
        .filter(|task| task.state == TaskState::Killed && task.record.is_some_and(|record| !record.was_drained()));
    let killed = killed.filter_map(|&task| Some((task.id, launch(task)?))).collect_vec();
    let mut last: foldhash::HashMap<&str, u32> = killed.iter().map(|&(_, launch)| launch).collect();
    for (instance, number) in all_tasks(workload).take_while(|_| !killed.is_empty()).filter_map(launch) {
        last.entry(instance).and_modify(|last| *last = number.max(*last));
    }
    killed.into_iter().filter(|(_, (instance, number))| last[instance] > *number).map(|(id, _)| id).collect()
}

/// By all of the filter but its state.
fn matcher<'a>(
    cluster: &'a Cluster,
    filter: &'a TaskFilter,
    naming: &'a Naming,
) -> Result<impl Fn(TaskView) -> bool + 'a, LookupError> {
    let framework = filter.framework.as_deref().map(|name| find_framework(cluster, name)).transpose()?;
    let agent = filter.agent.as_deref().map(|name| find_agent(cluster, name)).transpose()?;
    let words = Needle::words(&filter.words);
    Ok(move |task: TaskView| {
        let is_in_role = |role: &String| {
            let below = task.role(cluster).and_then(|its| its.strip_prefix(role.as_str()));
            below.is_some_and(|below| below.is_empty() || below.starts_with('/'))
        };
        let has = |word: &Needle| {
            let message = task.record.and_then(|record| record.details.message.as_deref());
            let host = task.agent.map(|agent| cluster.hostname(agent));
            [Some(task.name), Some(task.id), host, message].into_iter().flatten().any(|text| word.is_in(text))
        };
        let service = || naming.of(task.framework, task.id, task.name).service;
        framework.is_none_or(|id| task.framework == id || (filter.service.is_some() && service().owner == id))
            && filter.service.as_ref().is_none_or(|name| service().is_named(name))
            && filter
                .ended_from
                .is_none_or(|from| task.record.and_then(|task| task.ended()).is_none_or(|end| end >= from))
            && agent.is_none_or(|id| task.agent == Some(id))
            && filter.name.as_ref().is_none_or(|name| task.name == name)
            && filter.role.as_ref().is_none_or(is_in_role)
            && words.iter().all(has)
    })
}
