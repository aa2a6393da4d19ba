use crate::cluster::{AgentId, Milli, NameId};
use crate::gates::Analysis;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// One resource, in four parts that add up to its total.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Split {
    pub allocated: Milli,
    pub offered: Milli,
    pub reserved_idle: Milli,
    pub free: Milli,
}

impl Split {
    pub fn idle(&self) -> Milli {
        self.reserved_idle.saturating_add(self.free)
    }

    pub fn total(&self) -> Milli {
        self.idle().saturating_add(self.allocated).saturating_add(self.offered)
    }
}

/// Every resource that these agents have.
pub fn capacity(analysis: &Analysis, agents: impl Iterator<Item = AgentId>) -> BTreeMap<NameId, Split> {
    let mut splits: BTreeMap<NameId, Split> = BTreeMap::new();
    for lot in agents.flat_map(|agent| analysis.inventory().on(agent)) {
        let split = splits.entry(lot.name).or_default();
        split.allocated = split.allocated.saturating_add(lot.allocated);
        split.offered = split.offered.saturating_add(lot.offered);
        let idle = if lot.owner.is_some() { &mut split.reserved_idle } else { &mut split.free };
        *idle = idle.saturating_add(lot.idle());
    }
    splits
}
