//! Live tasks and executors. Terminal tasks are not kept, and of unreachable ones only the ids.

use super::builder::{Builder, Symbols};
use super::gaps::Tally;
use crate::fault::Fault;
use crate::records::work::WorkRecord;
use crate::wire::json::{Number, Raw, Str, filled, parse, parse_each};
use crate::wire::{Deferred, Encoding};
use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;
use itertools::Itertools;
use model::cluster::*;
use serde::Deserialize;

const HOLDING_NOTHING: [&str; 9] =
    ["FINISHED", "FAILED", "KILLED", "LOST", "ERROR", "DROPPED", "GONE", "GONE_BY_OPERATOR", "UNREACHABLE"];

#[derive(Deserialize)]
struct Parent<'a> {
    #[serde(borrow)]
    id: Str<'a>,
    #[serde(default)]
    tasks: Vec<Raw<'a>>,
    #[serde(default)]
    unreachable_tasks: Vec<Raw<'a>>,
    #[serde(default)]
    executors: Vec<Raw<'a>>,
}

/// What we need of a list's records. They wait here, since a reply lists them before their frameworks and agents.
#[derive(Default)]
pub struct List {
    entries: Vec<Entry>,
    /// Ids and names, which seldom repeat.
    own: Texts,
    /// What like tasks repeat to the letter.
    shared: IndexSet<Box<str>, RandomState>,
    /// Their resources, which are all in one encoding.
    resource_lists: IndexSet<Box<[u8]>, RandomState>,
    /// The ids of each one's framework and its own.
    unreachable: Vec<(Sym, Sym)>,
    encoding: Encoding,
    tally: Tally,
}

/// The numbers are places in [`List::shared`]. What a record lacks is an empty text.
struct Entry {
    place: usize,
    id: Option<Sym>,
    executor: Option<Sym>,
    name: Sym,
    state: u32,
    framework: u32,
    agent: u32,
    role: u32,
    /// A place in [`List::resource_lists`].
    resources: Option<u32>,
    is_pod: bool,
}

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

/// v0 lists tasks under their framework.
pub fn read_v0(builder: &mut Builder, frameworks: &[Raw], is_apart: bool) {
    // A framework that does not parse has had its warning.
    let lists = frameworks.iter().filter_map(|raw| parse::<Parent>(raw.get()).ok()).filter_map(|parent| {
        let mut tasks = List::of(&parent.tasks);
        parse_each(&parent.unreachable_tasks).for_each(|record| tasks.add_unreachable(record));
        Some((Some(*builder.frameworks.get(&*parent.id)?), tasks, List::of(&parent.executors)))
    });
    read(builder, lists.collect(), is_apart);
}

/// Each framework, if the records name none, with its tasks and its executors.
fn read(builder: &mut Builder, mut lists: Vec<(Option<FrameworkId>, List, List)>, is_apart: bool) {
    for agent in &mut builder.cluster.agents {
        agent.tasks = (agent.state != AgentState::Recovered).then_some(0);
    }
    builder.cluster.frameworks.iter_mut().for_each(|framework| framework.tasks = Some(0));
    let mut reader = Reader { is_apart, ..Reader::default() };
    for (parent, tasks, executors) in &mut lists {
        tasks.store_unreachable(builder, *parent);
        reader.tasks.reserve(tasks.entries.len());
        builder.workload.tasks.reserve(tasks.entries.len());
        reader.each("executor", builder, *parent, executors, Reader::executor);
        reader.each("task", builder, *parent, tasks, Reader::task);
    }
}

impl List {
    fn of(records: &[Raw]) -> Self {
        let mut list = Self::default();
        parse_each(records).for_each(|record| list.add(record));
        list
    }

    pub fn add(&mut self, record: Result<WorkRecord, Fault>) {
        let Some((place, mut work)) = self.tally.count(record) else { return };
        if let Some(info) = work.executor_info.take() {
            work = WorkRecord { agent_id: work.agent_id, ..*info };
        }
        let state = filled(&work.state).map_or("UNKNOWN", |state| state.trim_start_matches("TASK_"));
        if HOLDING_NOTHING.contains(&state) {
            return;
        }
        let resources = work.resources.map(|Deferred { bytes, encoding }| {
            self.encoding = encoding;
            let known = self.resource_lists.get_index_of(bytes);
            known.unwrap_or_else(|| self.resource_lists.insert_full(bytes.into()).0) as u32
        });
        let mut share = |text: Option<&str>| {
            let text = text.unwrap_or_default();
            self.shared.get_index_of(text).unwrap_or_else(|| self.shared.insert_full(text.into()).0) as u32
        };
        self.entries.push(Entry {
            place,
            id: work.id.map(|id| self.own.push(&id)),
            executor: work.executor_id.map(|id| self.own.push(&id)),
            name: self.own.push(work.name.as_deref().unwrap_or_default()),
            state: share(Some(state)),
            framework: share(work.framework_id.as_deref()),
            agent: share(work.agent_id.as_deref()),
            role: share(work.role.as_deref()),
            resources,
            is_pod: work.r#type.as_deref() == Some("DEFAULT"),
        });
    }

    pub fn add_unreachable(&mut self, record: Result<WorkRecord, Fault>) {
        if let Ok(WorkRecord { id: Some(id), framework_id, .. }) = record {
            let framework = self.own.push(framework_id.as_deref().unwrap_or_default());
            self.unreachable.push((framework, self.own.push(&id)));
        }
    }

    fn store_unreachable(&self, builder: &mut Builder, parent: Option<FrameworkId>) {
        for &(framework, id) in &self.unreachable {
            let framework = parent.or_else(|| builder.frameworks.get(&self.own[framework]).copied());
            // In protobuf, Mesos can send the tasks of a removed framework to a reader who is not to see them.
            if let Some(framework) =
                framework.filter(|&id| builder.cluster.frameworks[id].state != FrameworkState::Completed)
            {
                let id = builder.workload.texts.push(&self.own[id]);
                builder.workload.unreachable_tasks.push((framework, id));
            }
        }
    }

    fn shared(&self, place: u32) -> &str {
        &self.shared[place as usize]
    }

    fn resources(&self, entry: &Entry) -> Option<Deferred<'_>> {
        Some(Deferred { bytes: &self.resource_lists[entry.resources? as usize], encoding: self.encoding })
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
        self.executors.entry((placement.framework, placement.agent, mesos_id)).or_insert_with(|| {
            if let Some(agent) = placement.agent {
                builder.cluster.agents[agent].executors += 1;
            }
            builder.workload.executors.push(Executor { id, is_pod: entry.is_pod, tasks: 0, placement })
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
        let runner = match entry.executor.and_then(|id| filled_text(&list.own[id])) {
            None => Runner::Command,
            Some(id) => {
                let listed = self.executors.get(&(placement.framework, placement.agent, id));
                listed.map_or(Runner::Unlisted, |&executor| Runner::Executor(executor))
            }
        };
        let Builder { workload, cluster, .. } = builder;
        if let Runner::Executor(executor) = runner {
            workload.executors[executor].tasks += 1;
        }
        let on_agent = placement.agent.and_then(|agent| cluster.agents[agent].tasks.as_mut());
        on_agent.into_iter().chain(&mut cluster.frameworks[placement.framework].tasks).for_each(|count| *count += 1);
        let name = self.symbols.intern(&mut workload.texts, filled_text(&list.own[entry.name]).unwrap_or(id));
        let state = self.symbols.intern(&mut workload.texts, list.shared(entry.state));
        workload.tasks.push(Task { id: workload.texts.push(id), name, state, runner, placement });
        Ok(())
    }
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
