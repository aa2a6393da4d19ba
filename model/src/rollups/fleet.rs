//! The map of the fleet: agents grouped by zone or by any attribute.

use super::{Split, Stranded};
use crate::cluster::{AgentId, Cluster, Milli, NameId, Selector};
use crate::gates::Analysis;
use crate::order::{Ordered, natural_key};
use itertools::Itertools;

/// One resource on one agent or a group of them, in parts that add up to its total.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Fill {
    pub allocated: Milli,
    /// In offers that their frameworks sit on.
    pub offered: Milli,
    /// With what is stranded, where that is unknown.
    pub usable: Milli,
    pub stranded: Milli,
}

impl Fill {
    /// What is on offer counts as usable, but on the agents whose offers are to be shown.
    pub fn of(
        cluster: &Cluster,
        stranded: Option<&Stranded>,
        agents: &[AgentId],
        name: NameId,
        shows_offers: impl Fn(AgentId) -> bool,
    ) -> Self {
        let mut fill = Self::default();
        for &id in agents {
            let agent = &cluster.agents[id];
            let total = cluster.firm_amount(agent.total, name);
            let allocated = cluster.firm_amount(agent.allocated, name).min(total);
            let offered =
                if shows_offers(id) { cluster.firm_amount(agent.offered, name).min(total - allocated) } else { 0 };
            let lost = stranded.into_iter().flat_map(|stranded| stranded.on(id)).map(|(_, amounts)| amounts.get(name));
            let lost = lost.fold(0, Milli::saturating_add).min(total - allocated - offered);
            fill.allocated = fill.allocated.saturating_add(allocated);
            fill.offered = fill.offered.saturating_add(offered);
            fill.usable = fill.usable.saturating_add(total - allocated - offered - lost);
            fill.stranded = fill.stranded.saturating_add(lost);
        }
        fill
    }

    pub fn of_split(split: &Split, stranded: Milli) -> Self {
        Self { allocated: split.allocated, offered: split.offered, usable: split.unoffered() - stranded, stranded }
    }

    /// All that is not allocated.
    pub fn idle(&self) -> Milli {
        self.usable.saturating_add(self.stranded).saturating_add(self.offered)
    }

    pub fn total(&self) -> Milli {
        self.idle().saturating_add(self.allocated)
    }
}

pub struct FleetGroup {
    /// `None` for the agents that have none.
    pub value: Option<String>,
    pub agents: Vec<AgentId>,
}

/// In natural order of value. The agents that have none come last.
pub fn fleet(analysis: &Analysis, by: &Selector) -> Vec<FleetGroup> {
    let column = analysis.evaluator().column(analysis, by);
    let by_value = analysis.agents.indices().into_group_map_by(|&agent| column.value(agent).map(|value| value.text));
    let groups = by_value
        .into_iter()
        .map(|(value, agents)| FleetGroup { value: value.map(|text| analysis.texts[text].to_owned()), agents });
    let order =
        |FleetGroup { value, .. }: &FleetGroup| (value.is_none(), value.as_deref().map(natural_key), value.clone());
    groups.ordered_by_key(order).collect()
}

/// By zone if there are zones, and otherwise by the attribute that divides most agents into a few groups.
pub fn usual_grouping(cluster: &crate::gates::Analysis) -> Selector {
    const MOST_GROUPS: usize = 16;
    const MOST_TRIED: usize = 32;

    if cluster.agents.iter().any(|agent| agent.zone.is_some()) {
        return Selector::Zone;
    }
    let rank = |name: &str| {
        let selector = Selector::Attribute(name.to_owned());
        let column = cluster.evaluator().column(cluster, &selector);
        let (groups, covered) = (
            column.values.iter().flatten().count(),
            cluster.agents.indices().filter(|&id| column.value(id).is_some()).count(),
        );
        (groups > 1 && groups < covered)
            .then_some(((groups <= MOST_GROUPS, covered * 2 > cluster.agents.len(), is_place(name), covered), selector))
    };
    let ranked = cluster.attribute_names().into_iter().take(MOST_TRIED).rev().filter_map(rank);
    ranked.max_by_key(|(rank, _)| *rank).map_or(Selector::Zone, |(_, selector)| selector)
}

/// Whether an attribute's name says that it divides hosts by where they stand.
pub fn is_place(name: &str) -> bool {
    name.to_lowercase().split(['_', '-']).any(|word| ["zone", "az", "dc", "datacenter", "rack"].contains(&word))
}
