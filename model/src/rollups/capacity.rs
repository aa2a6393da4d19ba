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
    capacity_counting(analysis, agents, |_| true)
}

/// What is on offer counts as idle, but on the agents whose offers are to be shown.
pub fn capacity_counting(
    analysis: &Analysis,
    agents: impl Iterator<Item = AgentId>,
    shows_offers: impl Fn(AgentId) -> bool,
) -> BTreeMap<NameId, Split> {
    let mut splits: BTreeMap<NameId, Split> = BTreeMap::new();
    for agent in agents {
        for lot in analysis.inventory().on(agent) {
            let offered = if lot.offered > 0 && shows_offers(agent) { lot.offered } else { 0 };
            let split = splits.entry(lot.name).or_default();
            split.allocated = split.allocated.saturating_add(lot.allocated);
            split.offered = split.offered.saturating_add(offered);
            let idle = if lot.owner.is_some() { &mut split.reserved_idle } else { &mut split.free };
            *idle = idle.saturating_add(lot.idle()).saturating_add(lot.offered - offered);
        }
    }
    splits
}
