//! The events since the tasks were last listed.

use super::record::Event;
use crate::body::Body;
use crate::schema::reply::{COMPLETED_FRAMEWORKS, LIVE_FRAMEWORKS, TASK_EVENTS};
use crate::wire::protobuf::put;
use indexmap::IndexMap;
use std::collections::VecDeque;

/// How many events came before, over all streams.
pub type Position = usize;

#[derive(Default)]
pub struct EventLog {
    events: VecDeque<Event>,
    start: Position,
    bytes: usize,
}

impl EventLog {
    pub fn push(&mut self, event: Event) {
        if let Event::Task { record, .. } | Event::Framework { record, .. } = &event {
            self.bytes += record.len();
            self.events.push_back(event);
        }
    }

    pub fn end(&self) -> Position {
        self.start + self.events.len()
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// For when a list of the tasks has taken their place.
    pub fn forget_before(&mut self, position: Position) {
        let gone = self.events.drain(..position.saturating_sub(self.start).min(self.events.len()));
        self.start += gone.len();
        for event in gone {
            if let Event::Task { record, .. } | Event::Framework { record, .. } = event {
                self.bytes -= record.len();
            }
        }
    }

    /// The ids of the frameworks that have come or gone.
    pub fn frameworks_from(&self, from: Position) -> impl Iterator<Item = &str> {
        self.from(from)
            .filter_map(|(_, event)| if let Event::Framework { id, .. } = event { Some(&**id) } else { None })
    }

    /// The reply of [`crate::Endpoint::Events`], for tasks that were listed at one position and frameworks at another.
    pub fn reply(&self, tasks_at: Position, frameworks_at: Position) -> Option<Body> {
        let (mut reply, mut frameworks) = (Vec::new(), IndexMap::new());
        for (position, event) in self.from(tasks_at) {
            // Each event has a place in the list, so that its position can be told from that.
            put(&mut reply, TASK_EVENTS.number(), if let Event::Task { record, .. } = event { record } else { &[] });
            if let Event::Framework { id, record, is_removed } = event {
                // One that joined before the frameworks were listed, and is not among them, has gone again.
                frameworks.insert(id, (record, !is_removed && position >= frameworks_at));
            }
        }
        for (record, is_live) in frameworks.into_values() {
            put(&mut reply, if is_live { LIVE_FRAMEWORKS } else { COMPLETED_FRAMEWORKS }.number(), record);
        }
        (!reply.is_empty()).then(|| Body::Protobuf(reply.into()))
    }

    fn from(&self, from: Position) -> impl Iterator<Item = (Position, &Event)> {
        (self.start..).zip(&self.events).skip(from.saturating_sub(self.start))
    }
}
