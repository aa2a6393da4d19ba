//! What we need of a list of tasks or executors. It holds no index, so it can wait for the frameworks and agents that
//! a reply has after it, and can be placed again in a later cluster.

use super::gaps::Tally;
use super::task_details::FactReader;
use crate::fault::Fault;
use crate::schema::work::{ExecutorRecord, TaskRecord};
use crate::wire::json::{Raw, filled, parse_each};
use crate::wire::{Deferred, Encoding};
use foldhash::HashMap;
use foldhash::fast::RandomState;
use foldhash::quality::FixedState;
use indexmap::IndexSet;
use model::cluster::{Sym, TaskFacts, TaskState, Texts};
use std::hash::BuildHasher;
use std::sync::Arc;

/// Which of the master's lists a task is in.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Shelf {
    Active,
    /// Not yet authorized, or ended.
    Other,
    Unreachable,
}

#[derive(Default)]
pub struct List {
    pub entries: Vec<Entry>,
    /// Ids, which seldom repeat.
    pub own: Texts,
    /// What like tasks repeat to the letter.
    shared: IndexSet<Box<str>, RandomState>,
    resource_lists: IndexSet<Box<[u8]>, RandomState>,
    /// That of each of those.
    encodings: Vec<Encoding>,
    pub tally: Tally,
    hides_messages: bool,
    reader: FactReader,
    /// From an earlier list, by the fingerprints of their records.
    known: HashMap<u64, Arc<TaskFacts>>,
}

/// The numbers are places in [`List::shared`]. What a record lacks is an empty text.
pub struct Entry {
    pub place: usize,
    pub id: Option<Sym>,
    pub executor: Option<Sym>,
    pub name: u32,
    pub state: TaskState,
    pub holds_resources: bool,
    pub is_unacknowledged: bool,
    pub framework: u32,
    pub agent: u32,
    pub role: u32,
    /// A place in [`List::resource_lists`].
    pub resources: Option<u32>,
    pub is_pod: bool,
    /// An executor has none, nor has a task that turned out to repeat another.
    pub facts: Option<Arc<TaskFacts>>,
    /// Of its record, unless an event has changed it since.
    pub fingerprint: Option<u64>,
    /// The number of the last event about it.
    pub heard: Option<usize>,
}

impl List {
    pub fn of_tasks(hides_messages: bool) -> Self {
        Self { hides_messages, ..Self::default() }
    }

    /// An empty list, which takes over the facts of each task that comes again unchanged.
    pub fn successor(self, hides_messages: bool) -> Self {
        let known = self.entries.into_iter().filter_map(|entry| entry.fingerprint.zip(entry.facts));
        Self { known: known.collect(), ..Self::of_tasks(hides_messages) }
    }

    /// Frees what only reading needs.
    pub fn finish(&mut self) {
        self.known = HashMap::default();
        self.reader = FactReader::default();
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
        let entry = self.task(place, &task, shelf);
        self.entries.push(entry);
    }

    pub fn task(&mut self, place: usize, task: &TaskRecord, shelf: Shelf) -> Entry {
        let state = task.state.as_deref().and_then(TaskState::named).unwrap_or_default();
        let fingerprint = self.fingerprint(task, shelf);
        let known = self.known.get(&fingerprint).cloned();
        let mut facts = known.unwrap_or_else(|| Arc::new(self.reader.facts(task)));
        let may_return = shelf == Shelf::Unreachable && !was_marked_gone(&facts);
        // To a framework that knows nothing of partitions, Mesos calls it lost.
        let state = if may_return && state != TaskState::GoneByOperator { TaskState::Unreachable } else { state };
        self.screen_message(&mut facts, state);
        let entry = self.entry(place, task, shelf == Shelf::Active && state.is_live());
        let is_unacknowledged = shelf == Shelf::Active && state.is_terminal();
        Entry { state, facts: Some(facts), fingerprint: Some(fingerprint), is_unacknowledged, ..entry }
    }

    /// Only a task that ended badly keeps its message.
    pub fn screen_message(&self, facts: &mut Arc<TaskFacts>, state: TaskState) {
        if facts.details.message.is_some() && (self.hides_messages || !state.is_bad_end(facts.healthy())) {
            Arc::make_mut(facts).details.message = None;
        }
    }

    fn fingerprint(&self, task: &TaskRecord, shelf: Shelf) -> u64 {
        let texts =
            [&task.id, &task.name, &task.state, &task.agent_id, &task.role, &task.executor_id].map(Option::as_deref);
        let parts = [task.statuses, task.labels, task.limits].map(|part| part.map(|part| part.0.bytes));
        FixedState::default().hash_one((texts, parts, task.resources.map(|all| all.bytes), shelf, self.hides_messages))
    }

    fn entry(&mut self, place: usize, work: &TaskRecord, holds_resources: bool) -> Entry {
        let resources = work.resources.filter(|_| holds_resources).map(|Deferred { bytes, encoding }| {
            self.resource_lists.get_index_of(bytes).unwrap_or_else(|| {
                self.encodings.push(encoding);
                self.resource_lists.insert_full(bytes.into()).0
            }) as u32
        });
        let mut share = |text: Option<&str>| {
            let text = text.unwrap_or_default();
            self.shared.get_index_of(text).unwrap_or_else(|| self.shared.insert_full(text.into()).0) as u32
        };
        Entry {
            place,
            id: work.id.as_ref().map(|id| self.own.push(id)),
            executor: filled(&work.executor_id).map(|id| self.own.push(id)),
            name: share(work.name.as_deref()),
            state: TaskState::Unknown,
            holds_resources,
            is_unacknowledged: false,
            framework: share(work.framework_id.as_deref()),
            agent: share(work.agent_id.as_deref()),
            role: share(work.role.as_deref()),
            resources,
            is_pod: false,
            facts: None,
            fingerprint: None,
            heard: None,
        }
    }

    pub fn shared(&self, place: u32) -> &str {
        &self.shared[place as usize]
    }

    pub fn resources(&self, entry: &Entry) -> Option<Deferred<'_>> {
        let place = entry.resources? as usize;
        Some(Deferred { bytes: &self.resource_lists[place], encoding: self.encodings[place] })
    }
}

fn was_marked_gone(task: &TaskFacts) -> bool {
    task.details.statuses.last().is_some_and(|last| last.reason.as_deref() == Some("REASON_AGENT_REMOVED_BY_OPERATOR"))
}
