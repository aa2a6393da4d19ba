//! What we need of a list of tasks or executors. It waits here, since a reply has it before its frameworks and agents.

use super::gaps::Tally;
use super::task_details::{details, is_unhealthy};
use crate::fault::Fault;
use crate::replies::RunningTasks;
use crate::schema::work::{ExecutorRecord, TaskRecord};
use crate::wire::json::{Raw, filled, parse_each};
use crate::wire::{Deferred, Encoding};
use foldhash::fast::FixedState;
use foldhash::fast::RandomState;
use indexmap::IndexSet;
use model::cluster::{Sym, TaskDetails, TaskState, Texts};
use std::hash::BuildHasher;

const FIRST_FEW: usize = 5000;
const MOST_NAMES: usize = 25_000;

/// Which of the master's lists a task is in.
#[derive(Clone, Copy, PartialEq)]
pub enum Shelf {
    Active,
    /// Not yet authorized, or ended.
    Other,
    Unreachable,
}

#[derive(Default)]
pub struct List {
    pub entries: Vec<Entry>,
    /// Ids and names, which seldom repeat.
    pub own: Texts,
    /// What like tasks repeat to the letter.
    shared: IndexSet<Box<str>, RandomState>,
    /// Their resources, which are all in one encoding.
    resource_lists: IndexSet<Box<[u8]>, RandomState>,
    encoding: Encoding,
    pub tally: Tally,
    wanted: RunningTasks,
    /// How many running tasks have their details, in this list and those before it.
    detailed: usize,
    /// The hashes of the names of which a running task has its details.
    named: foldhash::HashSet<u64>,
}

/// The numbers are places in [`List::shared`]. What a record lacks is an empty text.
pub struct Entry {
    pub place: usize,
    pub id: Option<Sym>,
    pub executor: Option<Sym>,
    pub name: Sym,
    pub state: TaskState,
    pub holds_resources: bool,
    pub is_unacknowledged: bool,
    pub framework: u32,
    pub agent: u32,
    pub role: u32,
    /// A place in [`List::resource_lists`].
    pub resources: Option<u32>,
    pub is_pod: bool,
    pub details: Option<Box<TaskDetails>>,
}

impl List {
    pub fn of_tasks(wanted: RunningTasks) -> Self {
        Self { wanted, ..Self::default() }
    }

    /// An empty list, which goes on counting where this one ended.
    pub fn next(&self) -> Self {
        Self { detailed: self.detailed, ..Self::of_tasks(self.wanted.clone()) }
    }

    pub fn of_executors(records: &[Raw]) -> Self {
        let mut list = Self::default();
        parse_each(records).for_each(|record| list.add_executor(record));
        list
    }

    pub fn add_executor(&mut self, record: Result<ExecutorRecord, Fault>) {
        let Some((place, mut record)) = self.tally.count(record) else { return };
        let agent_id = record.agent_id.take();
        let ExecutorRecord { executor_id, framework_id, name, r#type, resources, role, .. } =
            record.executor_info.take().map_or(record, |info| *info);
        let work = TaskRecord { executor_id, framework_id, agent_id, name, resources, role, ..TaskRecord::default() };
        let entry = self.entry(place, &work, true);
        self.entries.push(Entry { is_pod: r#type.as_deref() == Some("DEFAULT"), ..entry });
    }

    pub fn add_task(&mut self, record: Result<TaskRecord, Fault>, shelf: Shelf) {
        // Only the tasks that hold resources are worth a warning.
        let counted = if shelf == Shelf::Active { self.tally.count(record) } else { record.ok().map(|task| (0, task)) };
        let Some((place, task)) = counted else { return };
        let state = task.state.as_deref().and_then(TaskState::named).unwrap_or_default();
        let is_wanted = state != TaskState::Running || shelf != Shelf::Active || self.wants_running(&task);
        let details = is_wanted.then(|| Box::new(details(&task)));
        let may_return = shelf == Shelf::Unreachable && !details.as_deref().is_some_and(was_marked_gone);
        // To a framework that knows nothing of partitions, Mesos calls it lost.
        let state = if may_return && state != TaskState::GoneByOperator { TaskState::Unreachable } else { state };
        let entry = self.entry(place, &task, shelf == Shelf::Active && state.is_live());
        let is_unacknowledged = shelf == Shelf::Active && state.is_terminal();
        self.entries.push(Entry { state, details, is_unacknowledged, ..entry });
    }

    fn wants_running(&mut self, task: &TaskRecord) -> bool {
        self.detailed += 1;
        match &self.wanted {
            RunningTasks::FirstFew => {
                self.is_first_of_its_name(task) || self.detailed <= FIRST_FEW || is_unhealthy(task)
            }
            RunningTasks::All => true,
            RunningTasks::WithIds(ids) => task.id.as_deref().is_some_and(|id| ids.contains(id)),
        }
    }

    fn is_first_of_its_name(&mut self, task: &TaskRecord) -> bool {
        // Marathon's pods give their tasks the container's name, and begin their ids with their own.
        let start_of_id = task.id.as_deref().and_then(|id| Some(id.split_once(".instance-")?.0));
        let name = FixedState::default().hash_one((&task.framework_id, start_of_id.or(task.name.as_deref())));
        self.named.len() < MOST_NAMES && self.named.insert(name)
    }

    fn entry(&mut self, place: usize, work: &TaskRecord, holds_resources: bool) -> Entry {
        let resources = work.resources.filter(|_| holds_resources).map(|Deferred { bytes, encoding }| {
            self.encoding = encoding;
            let known = self.resource_lists.get_index_of(bytes);
            known.unwrap_or_else(|| self.resource_lists.insert_full(bytes.into()).0) as u32
        });
        let mut share = |text: Option<&str>| {
            let text = text.unwrap_or_default();
            self.shared.get_index_of(text).unwrap_or_else(|| self.shared.insert_full(text.into()).0) as u32
        };
        Entry {
            place,
            id: work.id.as_ref().map(|id| self.own.push(id)),
            executor: filled(&work.executor_id).map(|id| self.own.push(id)),
            name: self.own.push(work.name.as_deref().unwrap_or_default()),
            state: TaskState::Unknown,
            holds_resources,
            is_unacknowledged: false,
            framework: share(work.framework_id.as_deref()),
            agent: share(work.agent_id.as_deref()),
            role: share(work.role.as_deref()),
            resources,
            is_pod: false,
            details: None,
        }
    }

    pub fn shared(&self, place: u32) -> &str {
        &self.shared[place as usize]
    }

    pub fn resources(&self, entry: &Entry) -> Option<Deferred<'_>> {
        Some(Deferred { bytes: &self.resource_lists[entry.resources? as usize], encoding: self.encoding })
    }
}

fn was_marked_gone(task: &TaskDetails) -> bool {
    task.statuses.last().is_some_and(|last| last.reason.as_deref() == Some("REASON_AGENT_REMOVED_BY_OPERATOR"))
}
