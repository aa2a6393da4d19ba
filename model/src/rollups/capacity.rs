use crate::cluster::{AgentId, Cluster, Milli, NameId};
use crate::gates::{Analysis, Lot};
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

/// Revocable resources are lent out of what tasks hold and do not use, so they are never added to the others.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Capacity {
    pub firm: BTreeMap<NameId, Split>,
    pub revocable: BTreeMap<NameId, Split>,
}

#[derive(Clone, Copy)]
pub struct CapacityRow {
    pub name: NameId,
    pub is_revocable: bool,
    pub split: Split,
}

impl Split {
    /// All that is not allocated, on offer or not.
    pub fn idle(&self) -> Milli {
        self.unoffered().saturating_add(self.offered)
    }

    pub fn unoffered(&self) -> Milli {
        self.reserved_idle.saturating_add(self.free)
    }

    pub fn total(&self) -> Milli {
        self.idle().saturating_add(self.allocated)
    }

    fn add(&mut self, lot: &Lot, offered: Milli) {
        self.allocated = self.allocated.saturating_add(lot.allocated);
        self.offered = self.offered.saturating_add(offered);
        let rest = if lot.owner.is_some() { &mut self.reserved_idle } else { &mut self.free };
        *rest = rest.saturating_add(lot.total - lot.allocated - offered);
    }
}

impl Capacity {
    /// Every resource that these agents have.
    pub fn of(analysis: &Analysis, agents: impl Iterator<Item = AgentId>) -> Self {
        Self::counting_offers(analysis, agents, |_| true)
    }

    /// Only the offers of some agents are told apart from what is free.
    pub(crate) fn counting_offers(
        analysis: &Analysis,
        agents: impl Iterator<Item = AgentId>,
        counts: impl Fn(AgentId) -> bool,
    ) -> Self {
        let mut all = Self::default();
        for agent in agents {
            for lot in analysis.inventory().on(agent) {
                let splits = if lot.traits.revocable { &mut all.revocable } else { &mut all.firm };
                splits
                    .entry(lot.name)
                    .or_default()
                    .add(lot, if lot.offered > 0 && counts(agent) { lot.offered } else { 0 });
            }
        }
        all
    }

    pub fn rows(&self) -> impl Iterator<Item = CapacityRow> {
        let both = [(false, &self.firm), (true, &self.revocable)].into_iter();
        both.flat_map(|(is_revocable, splits)| {
            splits.iter().map(move |(&name, &split)| CapacityRow { name, is_revocable, split })
        })
    }
}

impl CapacityRow {
    /// Its name in JSON and in metrics.
    pub fn key(&self, cluster: &Cluster) -> String {
        if self.is_revocable { cluster.revocable_name(self.name) } else { cluster.resource_name(self.name).to_owned() }
    }

    pub fn title(&self, cluster: &Cluster) -> String {
        if self.is_revocable {
            format!("Revocable {}", cluster.noun_of(self.name))
        } else {
            cluster.title_of(self.name).to_owned()
        }
    }
}
