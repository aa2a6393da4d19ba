//! What one kind of task may take, and from which agents.

use super::free::is_usable;
use crate::cluster::*;
use crate::gates::{Analysis, Effect, Explanation, Request, Step, Verdict};
use index_vec::IndexVec;

pub struct Access {
    pub(crate) request: Request,
    /// Whether it takes resources of each kind.
    pub(crate) kinds: IndexVec<KindId, bool>,
}

/// Where a task could start if there were room, and no limit on instances.
pub(crate) struct Ground {
    pub access: Access,
    pub hosts: AgentSet,
    /// No verdict on these hosts is uncertain.
    pub is_sure: bool,
}

impl Access {
    /// All that Mesos lets the framework use.
    pub fn of(cluster: &Analysis, request: Request) -> Self {
        Self { kinds: cluster.kinds.iter().map(|kind| is_usable(cluster, &request, kind)).collect(), request }
    }

    /// What must be free for a task of this size, as less than the minimum is never offered.
    pub(crate) fn least_offer(&self, cluster: &Cluster, size: &Quantities) -> Quantities {
        let minimum = self.request.minimum.as_ref().unwrap_or(&cluster.policy.minimum);
        let lack = minimum.alternatives.first().filter(|_| !minimum.admits(size)).map(|least| least - size);
        [size].into_iter().chain(&lack).sum()
    }
}

impl Ground {
    /// By Mesos's rules alone.
    pub fn of(cluster: &Analysis, mesos: &Explanation, access: Access) -> Self {
        let is_lasting = |step, effect| {
            (effect == Effect::Bars && step != Step::Framework) || (step == Step::Active && effect != Effect::Doubts)
        };
        Self {
            hosts: mesos.stopped_by(|gate| is_lasting(gate.step, gate.effect)).complement(),
            is_sure: !cluster.coverage.partial_view && mesos.with_verdict(Verdict::Uncertain).is_empty(),
            access,
        }
    }
}
