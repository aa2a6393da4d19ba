//! Places tasks and executors with their frameworks and agents.

use super::builder::{Builder, Symbols};
use super::task_list::{Entry, List, Shelf};
use crate::fault::Fault;
use crate::schema::framework::FrameworkRecord;
use crate::schema::reply::Document;
use crate::wire::Deferred;
use crate::wire::json::{Number, parse_each};
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use model::cluster::*;

/// What has been worked out for each place in one of a list's pools.
pub struct ByPlace<T>(Vec<Option<T>>);

impl<T> Default for ByPlace<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> ByPlace<T> {
    fn slot(&mut self, place: u32) -> &mut Option<T> {
        self.0.resize(self.0.len().max(place as usize + 1), None);
        &mut self.0[place as usize]
    }

    fn get(&mut self, place: u32, find: impl FnOnce() -> T) -> T {
        *self.slot(place).get_or_insert_with(find)
    }
}

/// By a list's resources. They hold for as long as the cluster's pools do.
pub type Loads = ByPlace<LoadId>;

/// A framework, if the records name none, with its tasks and its executors.
type Work<'a, 'l> = (Option<FrameworkId>, (&'a List, &'l mut Loads), (&'a List, &'l mut Loads));

#[derive(Default)]
struct Reader<'a> {
    symbols: Symbols,
    /// By the shared texts of the list in hand.
    names: ByPlace<Sym>,
    executors: HashMap<(FrameworkId, Option<AgentId>, &'a str), ExecutorId>,
    tasks: HashSet<(FrameworkId, &'a str)>,
    /// They were read at another moment than the frameworks.
    is_apart: bool,
}

/// From a summary's counts by state.
pub fn live_count(counts: [Option<Number>; 4]) -> Option<u32> {
    counts.into_iter().flatten().map(|count| count.0 as u32).reduce(u32::saturating_add)
}

/// v0 lists tasks under their framework, but for the orphans of old masters.
pub fn read_v0(builder: &mut Builder, state: &Document, is_apart: bool) {
    let hides_messages = builder.reader.replies.hides_messages;
    let mut lists = vec![(None, List::of_tasks(hides_messages), List::default())];
    parse_each(&state.orphan_tasks).for_each(|task| lists[0].1.add_task(task, Shelf::Active));
    // A framework that does not parse has had its warning.
    let frameworks = [state.frameworks.as_deref().unwrap_or_default(), &state.completed_frameworks];
    for parent in frameworks.into_iter().flat_map(parse_each::<FrameworkRecord>).flatten() {
        let Some(&framework) = parent.id.as_ref().and_then(|id| builder.frameworks.get(&**id)) else { continue };
        let is_live = builder.cluster.frameworks[framework].state != FrameworkState::Completed;
        let mut tasks = List::of_tasks(hides_messages);
        let shelves = [
            (&parent.tasks, Shelf::Active),
            (&parent.unreachable_tasks, Shelf::Unreachable),
            (&parent.completed_tasks, Shelf::Other),
        ];
        for (records, shelf) in shelves.into_iter().filter(|&(_, shelf)| is_live || shelf == Shelf::Other) {
            parse_each(records.as_deref().unwrap_or_default()).for_each(|task| tasks.add_task(task, shelf));
        }
        tasks.finish();
        lists.push((
            Some(framework),
            tasks,
            List::of_executors(&parent.executors.filter(|_| is_live).unwrap_or_default()),
        ));
    }
    let mut loads: Vec<[Loads; 2]> = lists.iter().map(|_| Default::default()).collect();
    let work = lists.iter().zip(&mut loads).map(|((parent, tasks, executors), [of_tasks, of_executors])| {
        (*parent, (tasks, of_tasks), (executors, of_executors))
    });
    place(builder, work, is_apart);
}

pub fn place<'a, 'l>(builder: &mut Builder, lists: impl IntoIterator<Item = Work<'a, 'l>>, is_apart: bool) {
    for agent in &mut builder.cluster.agents {
        (agent.tasks, agent.executors) = ((agent.state != AgentState::Recovered).then_some(0), 0);
    }
    builder
        .cluster
        .frameworks
        .iter_mut()
        .for_each(|framework| (framework.tasks, framework.killed_by_removal) = (Some(0), 0));
    let mut reader = Reader { is_apart, ..Reader::default() };
    for (parent, tasks, executors) in lists {
        let number = tasks.0.entries.len();
        reader.tasks.reserve(number);
        builder.workload.tasks.reserve(number);
        builder.workload.records.reserve(number);
        reader.each("executor", builder, parent, executors, Reader::executor);
        reader.each("task", builder, parent, tasks, Reader::task);
    }
    if builder.workload.tasks.is_empty() && builder.reader.doubt_if_spoilt("task", &[Part::Tasks]) {
        builder.cluster.agents.iter_mut().for_each(|agent| agent.tasks = None);
        builder.cluster.frameworks.iter_mut().for_each(|framework| framework.tasks = None);
    }
}

/// v0 gives no reason for a loss. With no agent unreachable, the task's agent has been marked gone.
pub fn settle_losses(builder: &mut Builder, counts_are_old: bool) {
    let is_called_lost = |task: &&mut TaskRecord| {
        task.state == TaskState::Unreachable
            && task.details.statuses.last().is_some_and(|last| last.state == TaskState::Lost)
    };
    if builder.cluster.master.unreachable_agents == Some(0) && !counts_are_old {
        builder.workload.records.iter_mut().filter(is_called_lost).for_each(|task| task.state = TaskState::Lost);
    }
}

type Keep<'a> = fn(&mut Reader<'a>, &mut Builder, &'a List, &Entry, Placement) -> Result<(), Fault>;

impl<'a> Reader<'a> {
    fn each(
        &mut self,
        what: &str,
        builder: &mut Builder,
        parent: Option<FrameworkId>,
        (list, loads): (&'a List, &mut Loads),
        keep: Keep<'a>,
    ) {
        let (mut tally, mut frameworks, mut agents) = (list.tally.clone(), ByPlace::default(), ByPlace::default());
        let lists_agents = builder.reader.coverage.why_missing(Part::Agents).is_none();
        self.names = ByPlace::default();
        for entry in &list.entries {
            let framework = parent.or_else(|| {
                frameworks.get(entry.framework, || builder.frameworks.get(list.shared(entry.framework)).copied())
            });
            let agent = agents.get(entry.agent, || builder.agents.get(list.shared(entry.agent)).copied());
            if !entry.holds_resources {
                // In protobuf, Mesos can send the tasks of a removed framework to a reader who is not to see it.
                framework.into_iter().for_each(|framework| _ = store_record(builder, entry, framework, agent));
                continue;
            }
            // A framework or an agent may come or go between two reads. An event can be of an agent that has just come.
            let is_here = |id: FrameworkId| builder.cluster.frameworks[id].state != FrameworkState::Completed;
            let is_in_sight =
                framework.is_some_and(is_here) && (agent.is_some() || !lists_agents || entry.heard.is_some());
            if (self.is_apart || entry.heard.is_some()) && !is_in_sight {
                continue;
            }
            let placed = placement(builder, framework, agent, list, entry, loads);
            if let Err(fault) = placed.and_then(|placement| keep(self, builder, list, entry, placement)) {
                tally.refuse(entry.place, fault);
            }
        }
        builder.reader.warn_of(what, tally);
    }

    /// What has no name goes by its id.
    fn name(&mut self, texts: &mut Texts, list: &List, entry: &Entry, id: &str) -> Sym {
        if let Some(known) = *self.names.slot(entry.name) {
            return known;
        }
        match filled_text(list.shared(entry.name)) {
            Some(name) => *self.names.slot(entry.name).insert(self.symbols.intern(texts, name)),
            None => self.symbols.intern(texts, id),
        }
    }

    fn executor(
        &mut self,
        builder: &mut Builder,
        list: &'a List,
        entry: &Entry,
        placement: Placement,
    ) -> Result<(), Fault> {
        let mesos_id = &list.own[entry.executor.ok_or("has no id")?];
        let id = self.symbols.intern(&mut builder.workload.texts, mesos_id);
        let name = self.name(&mut builder.workload.texts, list, entry, mesos_id);
        self.executors.entry((placement.framework, placement.agent, mesos_id)).or_insert_with(|| {
            if let Some(agent) = placement.agent {
                builder.cluster.agents[agent].executors += 1;
            }
            builder.workload.executors.push(Executor { id, name, is_pod: entry.is_pod, tasks: 0, placement })
        });
        Ok(())
    }

    fn task(
        &mut self,
        builder: &mut Builder,
        list: &'a List,
        entry: &Entry,
        placement: Placement,
    ) -> Result<(), Fault> {
        let id = &list.own[entry.id.ok_or("has no id")?];
        if !self.tasks.insert((placement.framework, id)) {
            return Ok(());
        }
        let runner = match entry.executor.map(|id| &list.own[id]) {
            None => Runner::Command,
            Some(id) => {
                let listed = self.executors.get(&(placement.framework, placement.agent, id));
                listed.map_or(Runner::Unlisted, |&executor| Runner::Executor(executor))
            }
        };
        let record = store_record(builder, entry, placement.framework, placement.agent);
        let Builder { workload, cluster, .. } = builder;
        if let Runner::Executor(executor) = runner {
            workload.executors[executor].tasks += 1;
        }
        let on_agent = placement.agent.and_then(|agent| cluster.agents[agent].tasks.as_mut());
        on_agent.into_iter().chain(&mut cluster.frameworks[placement.framework].tasks).for_each(|count| *count += 1);
        let name = self.name(&mut workload.texts, list, entry, id);
        workload.tasks.push(Task { id: workload.texts.push(id), name, state: entry.state, record, runner, placement });
        Ok(())
    }
}

/// Returns its place among the records.
fn store_record(builder: &mut Builder, entry: &Entry, framework: FrameworkId, agent: Option<AgentId>) -> Option<u32> {
    let record = TaskRecord {
        facts: entry.id.and(entry.facts.clone())?,
        state: entry.state,
        framework,
        agent,
        is_unlisted: !entry.holds_resources,
        is_unacknowledged: entry.is_unacknowledged,
    };
    let framework = &mut builder.cluster.frameworks[framework];
    framework.killed_by_removal += u32::from(record.was_killed_by_removal(framework.removed));
    builder.workload.records.push(record);
    Some(builder.workload.records.len() as u32 - 1)
}

fn filled_text(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.is_empty())
}

fn placement(
    builder: &mut Builder,
    framework: Option<FrameworkId>,
    agent: Option<AgentId>,
    list: &List,
    entry: &Entry,
    loads: &mut Loads,
) -> Result<Placement, Fault> {
    let framework = framework.ok_or("belongs to a framework that the source does not list")?;
    let known = loads.slot(entry.resources.map_or(0, |place| place + 1));
    let load = *known.insert(known.map_or_else(|| load(builder, list.resources(entry)), Ok)?);
    let allocated_to = builder.loads.get(load).iter().find_map(|one| one.holder);
    let stated = allocated_to.or_else(|| filled_text(list.shared(entry.role)).map(|role| builder.role(role)));
    let role = stated.map_or_else(|| inferred_role(&builder.cluster.frameworks[framework]), HeldAs::Stated);
    Ok(Placement { framework, agent, role, load })
}

fn load(builder: &mut Builder, raw: Option<Deferred>) -> Result<LoadId, Fault> {
    let mut resources = builder.resources(raw)?;
    // Which ports a task has is not kept, so that like tasks share one entry.
    resources.iter_mut().for_each(|one| one.detail = Detail::None);
    let merged = builder.merge(resources);
    Ok(builder.loads.intern(merged))
}

pub fn inferred_role(framework: &Framework) -> HeldAs {
    framework.subscriptions.iter().exactly_one().map_or(HeldAs::Unknown, |only| HeldAs::Inferred(only.role))
}
