//! How much one batch of maintenance may stop.

use super::percent::Percent;
use super::work::{ServiceId, Work};
use crate::cluster::AgentId;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use std::num::NonZeroUsize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tempo {
    /// Of a service's running instances. It is rounded down, and one may always stop.
    pub max_down: Percent,
    /// Of hosts.
    pub max_batch: Option<NonZeroUsize>,
}

impl Default for Tempo {
    fn default() -> Self {
        Self { max_down: Percent(25.0), max_batch: None }
    }
}

impl Tempo {
    pub(super) fn most_down(self, running: usize) -> usize {
        (self.max_down.of(running as f64) as usize).max(1)
    }
}

/// What the hosts of one batch stop so far.
pub(super) struct Allowance<'a> {
    work: &'a Work<'a>,
    tempo: Tempo,
    stopped: HashMap<ServiceId, usize>,
    hosts: usize,
    is_exceeded: bool,
}

impl<'a> Allowance<'a> {
    pub fn new(work: &'a Work<'a>, tempo: Tempo) -> Self {
        Self { work, tempo, stopped: HashMap::default(), hosts: 0, is_exceeded: false }
    }

    /// The first host is always allowed. If it holds too much, it stays alone.
    pub fn allows(&self, agent: AgentId) -> bool {
        self.hosts == 0 || (!self.is_full() && self.has_room_for(agent))
    }

    pub fn is_full(&self) -> bool {
        self.is_exceeded || self.tempo.max_batch.is_some_and(|most| self.hosts >= most.get())
    }

    pub fn add(&mut self, agent: AgentId) {
        self.is_exceeded |= !self.has_room_for(agent);
        self.hosts += 1;
        self.work.units_on(agent).for_each(|unit| *self.stopped.entry(unit.service).or_default() += unit.running);
    }

    fn has_room_for(&self, agent: AgentId) -> bool {
        let units = &self.work.units;
        self.work.on_agent[agent].chunk_by(|&a, &b| units[a].service == units[b].service).all(|alike| {
            let (service, here) =
                (units[alike[0]].service, alike.iter().map(|&unit| units[unit].running).sum::<usize>());
            here == 0
                || self.stopped.get(&service).unwrap_or(&0) + here
                    <= self.tempo.most_down(self.work.services[service].running)
        })
    }
}
