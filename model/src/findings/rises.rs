//! When the master's counts of what it has rejected last went up.

use crate::cluster::{Rejections, Timestamp};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Rises {
    pub tasks: Counter,
    pub operations: Counter,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Counter {
    value: Option<u64>,
    pub last_rise: Option<Timestamp>,
}

impl Rises {
    pub fn note(&mut self, rejections: &Rejections, now: Timestamp) {
        self.tasks.note(&rejections.tasks, now);
        self.operations.note(&rejections.operations, now);
    }
}

impl Counter {
    fn note(&mut self, counts: &BTreeMap<String, u64>, now: Timestamp) {
        let value = counts.values().copied().fold(0, u64::saturating_add);
        match self.value.replace(value) {
            Some(last) if value > last => self.last_rise = Some(now),
            // A new leader counts from zero.
            Some(last) if value < last => self.last_rise = None,
            _ => {}
        }
    }
}
