//! Ended tasks, for after the master has forgotten them or their framework.

use crate::cluster::*;
use crate::order::Ordered;
use foldhash::{HashMap, HashSet};
use index_vec::IndexVec;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::sync::Arc;

const KEPT_MS: i64 = 86_400_000;
/// Of those that ended badly, and again of the others. They go into each moment of a history.
const MOST_OF_A_SORT: usize = 1000;
const MOST_OF_A_NAME: usize = 100;
/// Of those that the master has forgotten too.
const MOST_FRAMEWORKS: usize = 200;

#[derive(Default, Serialize, Deserialize)]
pub struct TaskMemory {
    /// Those that the last read still had.
    #[serde(skip)]
    watched: Vec<Ended>,
    /// The latest first.
    forgotten: Vec<Ended>,
}

#[derive(Serialize, Deserialize)]
struct Ended {
    framework: Arc<Owner>,
    state: TaskState,
    time: Timestamp,
    task: Arc<TaskFacts>,
}

#[derive(Serialize, Deserialize)]
struct Owner {
    id: String,
    name: String,
    #[serde(default)]
    is_removed: bool,
}

impl TaskMemory {
    /// Gives those that the master no longer lists. Their frameworks are added to the cluster if it lacks them.
    pub(crate) fn recall(&mut self, cluster: &mut Cluster, workload: &Workload, now: Timestamp) -> Vec<TaskRecord> {
        let earlier = std::mem::take(&mut self.watched);
        self.watch(cluster, workload, now);
        let listed: HashSet<_> = self.watched.iter().map(Ended::key).collect();
        let known = earlier.into_iter().chain(std::mem::take(&mut self.forgotten));
        let gone = known.filter(|one| is_recent(one.time, now) && !listed.contains(&one.key()));
        self.forgotten = within_bounds(cluster, gone.ordered_by_key(|one| Reverse(one.time)));
        let owners = owners(cluster);
        let latest: HashMap<&str, &Arc<Owner>> = owners.iter().map(|one| (&*one.id, one)).collect();
        for one in &mut self.forgotten {
            if let Some(&owner) = latest.get(&*one.framework.id) {
                one.framework = owner.clone();
            }
        }
        self.records(cluster)
    }

    /// Notes the ended tasks that the master may forget next.
    pub fn watch(&mut self, cluster: &Cluster, workload: &Workload, now: Timestamp) {
        let owners = owners(cluster);
        let ended = workload.records.iter().filter(|task| task.state.is_terminal()).filter_map(|task| {
            let time = task.ended().filter(|&time| is_recent(time, now))?;
            Some(Ended { framework: owners[task.framework].clone(), state: task.state, time, task: task.facts.clone() })
        });
        self.watched.extend(ended);
    }

    /// For leaving out what a reader is not to see.
    pub fn details_mut(&mut self) -> impl Iterator<Item = &mut TaskDetails> {
        self.forgotten.iter_mut().map(|one| &mut Arc::make_mut(&mut one.task).details)
    }

    fn records(&self, cluster: &mut Cluster) -> Vec<TaskRecord> {
        if self.forgotten.is_empty() {
            return Vec::new();
        }
        let mut frameworks: HashMap<String, FrameworkId> =
            cluster.frameworks.iter_enumerated().map(|(id, one)| (one.id.clone(), id)).collect();
        for Ended { framework, .. } in &self.forgotten {
            frameworks.entry(framework.id.clone()).or_insert_with(|| add_removed(cluster, framework));
        }
        let agents: HashMap<&str, _> = cluster.agents.indices().map(|agent| (cluster.mesos_id(agent), agent)).collect();
        let record = |one: &Ended| TaskRecord {
            facts: one.task.clone(),
            state: one.state,
            framework: frameworks[&one.framework.id],
            agent: agents.get(&*one.task.details.agent_id).copied(),
            is_unlisted: true,
            is_unacknowledged: false,
        };
        self.forgotten.iter().map(record).collect()
    }
}

impl Ended {
    /// A scheduler may use an id again.
    fn key(&self) -> (&str, &str, Timestamp) {
        (&self.framework.id, &self.task.id, self.time)
    }
}

fn owners(cluster: &Cluster) -> IndexVec<FrameworkId, Arc<Owner>> {
    let owner = |one: &Framework| Owner {
        id: one.id.clone(),
        name: one.name.clone(),
        is_removed: one.state == FrameworkState::Completed && !one.may_return,
    };
    cluster.frameworks.iter().map(owner).map(Arc::new).collect()
}

fn is_recent(time: Timestamp, now: Timestamp) -> bool {
    now.saturating_sub(time) <= KEPT_MS
}

/// Finished ones are kept too, or a job would seem to fail always. They cannot crowd out a failure.
fn within_bounds(cluster: &Cluster, latest_first: impl Iterator<Item = Ended>) -> Vec<Ended> {
    let all: Vec<Ended> = latest_first.collect();
    let listed: HashSet<&str> = cluster.frameworks.iter().map(|one| &*one.id).collect();
    let mut stays = vec![false; all.len()];
    let (mut seen, mut unlisted) = (HashSet::default(), HashSet::default());
    for wants_bad in [true, false] {
        let mut of_name: HashMap<(&str, &str), usize> = HashMap::default();
        let of_sort = all.iter().enumerate().filter(|(_, one)| one.state.is_bad_end(one.task.healthy()) == wants_bad);
        let with_room = of_sort.filter(|(_, one)| {
            let (owner, namesakes) =
                (&*one.framework.id, of_name.entry((&one.framework.name, &one.task.name)).or_default());
            let has_owner = listed.contains(owner) || unlisted.contains(owner);
            if *namesakes == MOST_OF_A_NAME
                || !(has_owner || unlisted.len() < MOST_FRAMEWORKS)
                || !seen.insert(one.key())
            {
                return false;
            }
            *namesakes += 1;
            unlisted.extend((!has_owner).then_some(owner));
            true
        });
        with_room.take(MOST_OF_A_SORT).for_each(|(place, _)| stays[place] = true);
    }
    all.into_iter().zip(stays).filter_map(|(one, stays)| stays.then_some(one)).collect()
}

fn add_removed(cluster: &mut Cluster, Owner { id, name, is_removed }: &Owner) -> FrameworkId {
    let mut framework = Framework {
        id: id.clone(),
        name: name.clone(),
        label: name.clone(),
        state: FrameworkState::Completed,
        tasks: Some(0),
        is_forgotten: true,
        may_return: !is_removed && cluster.agents_in(AgentState::Recovered).next().is_some(),
        ..Framework::default()
    };
    if cluster.live_frameworks().any(|(_, one)| one.name == *name) {
        framework.label = framework.name_with_id();
    }
    cluster.frameworks.push(framework)
}
