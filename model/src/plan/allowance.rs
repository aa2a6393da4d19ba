//! How many tasks of one name a batch of maintenance may stop.

use crate::cluster::AgentId;
use crate::explain::{Name, Replicas};
use foldhash::HashMap;
use itertools::Itertools;

/// A quarter may stop, and one always may.
pub(super) fn is_too_many(stopped: usize, running: usize) -> bool {
    stopped > (running / 4).max(1)
}

/// What the hosts of one batch stop so far.
pub(super) struct Allowance<'a> {
    replicas: &'a Replicas<'a>,
    stopped: HashMap<Name, usize>,
}

impl<'a> Allowance<'a> {
    pub fn new(replicas: &'a Replicas) -> Self {
        Self { replicas, stopped: HashMap::default() }
    }

    /// Adds the host, unless too many tasks of a name would then stop.
    pub fn take(&mut self, agent: AgentId) -> bool {
        let counts = self.replicas.on(agent).iter().counts();
        let with_it = |name: &Name| self.stopped.get(name).copied().unwrap_or(0) + counts[name];
        let is_allowed = counts.keys().all(|name| !is_too_many(with_it(name), self.replicas.running(**name)));
        if is_allowed {
            counts.into_iter().for_each(|(&name, more)| *self.stopped.entry(name).or_default() += more);
        }
        is_allowed
    }
}
