//! Brings a list of tasks up to date with events. Some of them may be older than the list, and then change nothing.

use super::task_details::{add_status, brief, statuses};
use super::task_list::{Entry, List, Shelf};
use crate::schema::work::{TaskEvent, TaskRecord};
use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use model::cluster::{TaskState, TaskStatus};
use std::hash::BuildHasher;
use std::sync::Arc;

/// Finds the tasks of one list, by a hash of their framework and id.
#[derive(Default)]
pub struct Finder {
    /// Of several runs under one id, the one that has not ended, or else the last.
    places: HashMap<u64, usize>,
    /// The runs that have ended, with when they did.
    ends: HashSet<(u64, i64)>,
}

fn key(framework: &str, id: &str) -> u64 {
    FixedState::default().hash_one((framework, id))
}

fn key_of(task: &TaskRecord) -> Option<u64> {
    Some(key(task.framework_id.as_deref()?, task.id.as_deref()?))
}

impl Finder {
    pub fn of(list: &List) -> Self {
        let mut finder = Self::default();
        for (place, entry) in list.entries.iter().enumerate() {
            let Some(id) = entry.id else { continue };
            let key = key(list.shared(entry.framework), &list.own[id]);
            finder.ends.extend(end_of(entry).map(|end| (key, end)));
            let known = finder.places.entry(key).or_insert(place);
            if list.entries[*known].state.is_terminal() && !list.entries[*known].is_unacknowledged {
                *known = place;
            }
        }
        finder
    }

    /// `number` counts the events since the list was read.
    pub fn apply(&mut self, list: &mut List, event: &TaskEvent, number: usize) {
        let changed = match event {
            TaskEvent { added: Some(task), .. } => self.add(list, task),
            TaskEvent { updated: Some(task), .. } => self.update(list, task),
            _ => None,
        };
        let Some((key, place)) = changed else { return };
        let entry = &mut list.entries[place];
        entry.heard = Some(number);
        // The list had the whole of this run already, or an agent that is back has told of it again.
        if end_of(entry).is_some_and(|end| !self.ends.insert((key, end))) {
            entry.facts = None;
        }
    }

    /// An id is used again once its task has ended, and a returning agent announces its tasks anew.
    fn add(&mut self, list: &mut List, task: &TaskRecord) -> Option<(u64, usize)> {
        let (key, entry) = (key_of(task)?, list.task(0, task, Shelf::Active));
        let entry = Entry { is_unacknowledged: false, ..entry };
        match self.places.get(&key).copied().filter(|&place| !list.entries[place].state.is_terminal()) {
            Some(place) => list.entries[place] = entry,
            None => {
                self.places.insert(key, list.entries.len());
                list.entries.push(entry);
            }
        }
        Some((key, *self.places.get(&key)?))
    }

    fn update(&self, list: &mut List, task: &TaskRecord) -> Option<(u64, usize)> {
        let key = key_of(task)?;
        let (place, status) = (*self.places.get(&key)?, statuses(task).pop()?);
        let (entry, new) = (&list.entries[place], brief(&status));
        let mut facts = entry.facts.clone()?;
        let told = task.state.as_deref().and_then(TaskState::named)?;
        let state = if entry.state.is_terminal() { entry.state } else { told };
        let is_known = |known: &TaskStatus| known.state == new.state && known.time >= new.time;
        if !facts.details.statuses.iter().any(is_known) {
            let details = &mut Arc::make_mut(&mut facts).details;
            details.statuses.pop_if(|last| last.state == new.state);
            add_status(details, &status);
        } else if state == entry.state || !state.is_terminal() {
            return None;
        }
        list.screen_message(&mut facts, state);
        let entry = &mut list.entries[place];
        entry.holds_resources &= state.is_live();
        (entry.state, entry.facts, entry.fingerprint) = (state, Some(facts), None);
        Some((key, place))
    }
}

fn end_of(entry: &Entry) -> Option<i64> {
    entry.facts.as_ref().filter(|_| entry.state.is_terminal())?.ended()
}
