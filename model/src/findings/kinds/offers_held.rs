use super::prelude::*;
use crate::gates::{Verdict, on_offer};
use std::collections::BTreeMap;

pub const KIND: Kind = Kind {
    name: "offers_held",
    tally: "frameworks sit on offers that others want",
    needs: &[Part::Agents, Part::Subscriptions],
    needs_full_view: false,
};

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let cluster = facts.cluster;
    let old =
        |id: FrameworkId| cluster.frameworks[id].offers.iter().filter(|offer| facts.old_offers.contains(&offer.id));
    let holders = cluster.frameworks.indices().filter(|&id| old(id).next().is_some()).collect_vec();
    let mut waiting: BTreeMap<FrameworkId, Vec<FrameworkId>> = BTreeMap::new();
    for outlook in facts.outlooks.iter().filter(|one| !holders.is_empty() && one.reach.asking && one.reach.on_offer > 0)
    {
        let explanation = outlook.explain(cluster);
        let wanted = explanation.with_verdict(Verdict::OnOffer);
        let by_quota = wanted.iter().find(|&agent| cluster.agents[agent].offered == EMPTY_BAG);
        let by_quota = by_quota.map(|agent| on_offer::holders(&explanation.case, agent).frameworks).unwrap_or_default();
        let is_in_the_way =
            |&&id: &&FrameworkId| by_quota.contains(&id) || old(id).any(|offer| wanted.contains(offer.agent));
        for &holder in holders.iter().filter(|&&id| id != outlook.reach.framework).filter(is_in_the_way) {
            waiting.entry(holder).or_default().push(outlook.reach.framework);
        }
    }
    let findings = waiting.into_iter().map(|(holder, mut others)| {
        others.dedup();
        let amounts: Quantities = old(holder).map(|offer| cluster.sum(offer.resources)).collect_vec().iter().sum();
        let agents = old(holder).map(|offer| offer.agent).collect_vec();
        Finding {
            severity: Severity::Warning,
            message: text![
                holder,
                " sits on offers of ",
                places(&agents),
                " that ",
                Text::list(others.clone()),
                " could use"
            ],
            detail: text![
                "It has held the same ",
                plural(agents.len(), "offer"),
                ", of ",
                cluster.say_all(&amounts),
                ", across reads."
            ],
            evidence: evidence(old(holder), |offer| text!["Offer ", Text::code(&offer.id), " of ", offer.agent, "."]),
            remedy: text![
                "Have its scheduler decline what it does not use, or set ",
                Text::code("--offer_timeout"),
                " on the master."
            ],
            roles: old(holder).filter_map(|offer| offer.role).collect(),
            frameworks: [holder].into_iter().chain(others).collect(),
            amounts,
            agents,
            ..Finding::default()
        }
    });
    findings.collect()
}
