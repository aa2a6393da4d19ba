//! Quota cuts an offer's CPU and memory but not its ports, so a small offer takes all of an agent's ports with it.

use crate::cluster::*;
use crate::gates::Analysis;
use crate::rollups::Outlook;

/// The offers to roles with quota that hold an agent's last ports, and leave CPU for others.
pub(super) fn offers_with_the_ports(cluster: &Analysis) -> impl Iterator<Item = (FrameworkId, &Offer)> {
    let offers = cluster.live_frameworks().flat_map(|(id, one)| one.offers.iter().map(move |offer| (id, offer)));
    offers.filter(|(_, offer)| {
        let unreserved =
            |name| cluster.inventory().on(offer.agent).iter().find(|lot| lot.name == name && lot.owner.is_none());
        offer.role.is_some_and(|role| cluster.roles[role].quota.is_set())
            && cluster.amount(offer.resources, PORTS) > 0
            && unreserved(PORTS).is_some_and(|ports| ports.untouched() == 0)
            && unreserved(CPUS).is_some_and(|cpus| cpus.available(cpus.offered) > cluster.amount(offer.resources, CPUS))
    })
}

/// For each outlook, the part of its agents whose ports others hold in that way.
pub(super) fn portless_parts(cluster: &Analysis, outlooks: &[Outlook]) -> Vec<f64> {
    let (mut portless, mut own) = (AgentSet::none(cluster.everyone()), vec![0; cluster.frameworks.len()]);
    for (framework, offer) in offers_with_the_ports(cluster) {
        portless.insert(offer.agent);
        own[framework.index()] += 1;
    }
    let part = |Outlook { reach, surely_open, .. }: &Outlook| {
        let agents = portless.clone().and(surely_open).count().saturating_sub(own[reach.framework.index()]);
        agents as f64 / reach.surely_open().max(1) as f64
    };
    outlooks.iter().map(part).collect()
}
