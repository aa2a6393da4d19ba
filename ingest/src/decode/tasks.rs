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

#[derive(Default)]
struct Reader<'a> {
    symbols: Symbols,
    executors: HashMap<(FrameworkId, Option<AgentId>, &'a str), ExecutorId>,
    tasks: HashSet<(FrameworkId, &'a str)>,
    /// They were read at another moment than the frameworks.
    is_apart: bool,
}

/// From a summary's counts by state.
pub fn live_count(counts: [Option<Number>; 4]) -> Option<u32> {
    counts.into_iter().flatten().map(|count| count.0 as u32).reduce(u32::saturating_add)
}

pub fn read_v1(builder: &mut Builder, tasks: List, executors: List, is_apart: bool) {
    read(builder, vec![(None, tasks, executors)], is_apart);
}

/// v0 lists tasks under their framework, but for the orphans of old masters.
pub fn read_v0(builder: &mut Builder, state: &Document, is_apart: bool) {
    let mut lists = vec![(None, List::of_tasks(builder.reader.replies.running_tasks.clone()), List::default())];
    parse_each(&state.orphan_tasks).for_each(|task| lists[0].1.add_task(task, Shelf::Active));
    // A framework that does not parse has had its warning.
    let frameworks = [state.frameworks.as_deref().unwrap_or_default(), &state.completed_frameworks];
    for parent in frameworks.into_iter().flat_map(parse_each::<FrameworkRecord>).flatten() {
        let Some(&framework) = parent.id.as_ref().and_then(|id| builder.frameworks.get(&**id)) else { continue };
        let is_live = builder.cluster.frameworks[framework].state != FrameworkState::Completed;
        let mut tasks = lists.last().map(|(_, tasks, _)| tasks.next()).unwrap_or_default();
        let shelves = [
            (&parent.tasks, Shelf::Active),
            (&parent.unreachable_tasks, Shelf::Unreachable),
            (&parent.completed_tasks, Shelf::Other),
        ];
        for (records, shelf) in shelves.into_iter().filter(|&(_, shelf)| is_live || shelf == Shelf::Other) {
            parse_each(records.as_deref().unwrap_or_default()).for_each(|task| tasks.add_task(task, shelf));
        }
        lists.push((
            Some(framework),
            tasks,
            List::of_executors(&parent.executors.filter(|_| is_live).unwrap_or_default()),
        ));
    }
    read(builder, lists, is_apart);
}

/// Each framework, if the records name none, with its tasks and its executors.
fn read(builder: &mut Builder, mut lists: Vec<(Option<FrameworkId>, List, List)>, is_apart: bool) {
    for agent in &mut builder.cluster.agents {
        agent.tasks = (agent.state != AgentState::Recovered).then_some(0);
    }
    builder.cluster.frameworks.iter_mut().for_each(|framework| framework.tasks = Some(0));
    let mut reader = Reader { is_apart, ..Reader::default() };
    for (parent, tasks, executors) in &mut lists {
        reader.tasks.reserve(tasks.entries.len());
        builder.workload.tasks.reserve(tasks.entries.len());
        reader.each("executor", builder, *parent, executors, Reader::executor);
        reader.each("task", builder, *parent, tasks, Reader::task);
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
        list: &'a mut List,
        keep: Keep<'a>,
    ) {
        let (mut tally, list) = (std::mem::take(&mut list.tally), &*list);
        let mut loads = HashMap::default();
        for entry in &list.entries {
            let framework = parent.or_else(|| builder.frameworks.get(list.shared(entry.framework)).copied());
            if !entry.holds_resources {
                // In protobuf, Mesos can send the tasks of a removed framework to a reader who is not to see it.
                framework.into_iter().for_each(|framework| _ = store_record(builder, list, entry, framework));
                continue;
            }
            if self.is_apart && !is_in_sight(builder, framework, list.shared(entry.agent)) {
                continue;
            }
            let placed = placement(builder, framework, list, entry, loads.entry(entry.resources).or_default());
            if let Err(fault) = placed.and_then(|placement| keep(self, builder, list, entry, placement)) {
                tally.refuse(entry.place, fault);
            }
        }

        builder.reader.warn_of(what, tally);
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
        let name =
            self.symbols.intern(&mut builder.workload.texts, filled_text(&list.own[entry.name]).unwrap_or(mesos_id));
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
        let record = store_record(builder, list, entry, placement.framework);
        let Builder { workload, cluster, .. } = builder;
        if let Runner::Executor(executor) = runner {
            workload.executors[executor].tasks += 1;
        }
        let on_agent = placement.agent.and_then(|agent| cluster.agents[agent].tasks.as_mut());
        on_agent.into_iter().chain(&mut cluster.frameworks[placement.framework].tasks).for_each(|count| *count += 1);
        let name = self.symbols.intern(&mut workload.texts, filled_text(&list.own[entry.name]).unwrap_or(id));
        workload.tasks.push(Task { id: workload.texts.push(id), name, state: entry.state, record, runner, placement });
        Ok(())
    }
}

/// Returns its place among the records.
fn store_record(builder: &mut Builder, list: &List, entry: &Entry, framework: FrameworkId) -> Option<u32> {
    let (details, id) = (entry.details.as_deref()?, &list.own[entry.id?]);
    let mut record = TaskRecord {
        id: id.to_owned(),
        name: filled_text(&list.own[entry.name]).unwrap_or(id).to_owned(),
        state: entry.state,
        framework,
        agent: builder.agents.get(list.shared(entry.agent)).copied(),
        is_unlisted: !entry.holds_resources,
        is_unacknowledged: entry.is_unacknowledged,
        details: details.clone(),
    };
    if !record.has_ended_badly() || builder.reader.replies.hides_messages {
        record.details.message = None;
    }
    let framework = &mut builder.cluster.frameworks[framework];
    framework.killed_by_removal += u32::from(record.was_killed_by_removal(framework.removed));
    builder.workload.records.push(record);
    Some(builder.workload.records.len() as u32 - 1)
}

/// A framework or an agent may come or go between two reads. And in protobuf, Mesos inverts its ACL check of
/// completed frameworks, and so can send their tasks to a reader who is not to see them.
fn is_in_sight(builder: &Builder, framework: Option<FrameworkId>, agent: &str) -> bool {
    let lists_agents = builder.reader.coverage.why_missing(Part::Agents).is_none();
    framework.is_some_and(|id| builder.cluster.frameworks[id].state != FrameworkState::Completed)
        && (!lists_agents || builder.agents.contains_key(agent))
}

fn filled_text(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.is_empty())
}

/// `known` is the load of the entry's resources, once they have been read.
fn placement(
    builder: &mut Builder,
    framework: Option<FrameworkId>,
    list: &List,
    entry: &Entry,
    known: &mut Option<LoadId>,
) -> Result<Placement, Fault> {
    let framework = framework.ok_or("belongs to a framework that the source does not list")?;
    let load = *known.insert(known.map_or_else(|| load(builder, list.resources(entry)), Ok)?);
    let allocated_to = builder.loads.get(load).iter().find_map(|one| one.holder);
    let stated = allocated_to.or_else(|| filled_text(list.shared(entry.role)).map(|role| builder.role(role)));
    let role = stated.map_or_else(|| inferred_role(&builder.cluster.frameworks[framework]), HeldAs::Stated);
    Ok(Placement { framework, agent: builder.agents.get(list.shared(entry.agent)).copied(), role, load })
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
