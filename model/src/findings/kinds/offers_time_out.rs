use super::prelude::*;
use crate::flow::Standing;

pub const KIND: Kind = Kind {
    name: "offers_time_out",
    tally: "frameworks lose their offers to the offer timeout",
    needs: &[Part::Agents, Part::Subscriptions, Part::OfferFlow, Part::Flags],
    needs_full_view: false,
    onset: Onset::Lasting,
};

/// Offers are counted for a framework, so one finding stands for all of its roles.
pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let timed_out = facts
        .outlooks
        .iter()
        .filter(|one| *facts.flow.standing(one.reach.framework, one.reach.role) == Standing::TimedOut);
    let finding =
        |outlook| Finding { since: None, ..super::starved::without_offers(facts, outlook, Severity::Warning) };
    timed_out.unique_by(|one| one.reach.framework).map(finding).collect()
}
