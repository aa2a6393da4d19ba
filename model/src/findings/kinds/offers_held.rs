use super::prelude::*;
use crate::flow::Hold;

pub const KIND: Kind = Kind {
    name: "offers_held",
    tally: "frameworks sit on offers that others want",
    needs: &[Part::Agents, Part::Subscriptions],
    needs_full_view: false,
    onset: Onset::Lasting,
};

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let Facts { cluster, flow, clocks, .. } = *facts;
    let hurts = |hold: &&Hold| !hold.others_without.is_empty() && flow.age_of(hold, clocks.read_at).is_some();
    let finding = |hold: &Hold| {
        let agents = hold.offers(cluster).map(|offer| offer.agent).collect_vec();
        Finding {
            key: cluster.frameworks[hold.framework].id.clone(),
            severity: Severity::Warning,
            message: flow.say_hold(cluster, hold, clocks.read_at),
            detail: text![hold.say_harm(), " The offers are of ", places(&agents), "."],
            evidence: evidence(hold.offers(cluster), |offer| {
                text!["Offer ", Text::code(&offer.id), " of ", offer.agent, "."]
            }),
            remedy: hold.remedy(cluster),
            roles: hold.offers(cluster).filter_map(|offer| offer.role).collect(),
            frameworks: [hold.framework].into_iter().chain(hold.others_without.iter().copied()).collect(),
            amounts: hold.amounts.clone(),
            since: Some(hold.since),
            agents,
            ..Finding::default()
        }
    };
    flow.holds.iter().filter(hurts).map(finding).collect()
}
