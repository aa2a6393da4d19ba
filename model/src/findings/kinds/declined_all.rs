use super::prelude::*;
use crate::flow::Standing;
use rayon::prelude::*;

pub const KIND: Kind = Kind {
    name: "declined_all",
    tally: "framework roles have declined every agent",
    needs: &[Part::Agents, Part::Subscriptions, Part::OfferFlow],
    needs_full_view: false,
    onset: Onset::Lasting,
};

/// It is only for information, since an idle framework may decline in place of suppressing.
pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let declined = facts.outlooks.par_iter().filter(|outlook| {
        *facts.flow.standing(outlook.reach.framework, outlook.reach.role) == Standing::Declined { is_sure: true }
    });
    declined.map(|outlook| super::starved::without_offers(facts, outlook, Severity::Info)).collect()
}
