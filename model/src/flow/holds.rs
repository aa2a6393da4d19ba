//! Offers that their frameworks do not answer.

use super::history::Age;
use super::log::{SHORTEST_LASTING_MS, Sightings, registered_ms};
use crate::cluster::*;
use crate::order::Ordered;
use crate::words::{Scale, Text, agree, duration, plural, text};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// The offers that one framework has kept for long, or all of its offers if it answers none.
#[derive(Clone, Serialize, Deserialize)]
pub struct Hold {
    pub framework: FrameworkId,
    /// Places in the framework's list of offers, the oldest first.
    places: Vec<usize>,
    pub amounts: Quantities,
    /// The read since which it has held nearly all of that.
    pub since: Timestamp,
    has_newer_scraps: bool,
    lets_offers_lapse: bool,
    /// Those that are asking and go without for it.
    pub others_without: Vec<FrameworkId>,
}

/// A hoarder keeps picking up scraps, whose age says nothing of how long it has hoarded.
const BULK: f64 = 0.9;

/// In the order of the frameworks.
pub(super) fn holds(cluster: &Cluster, seen: &Sightings) -> Vec<Hold> {
    let hold = |(id, framework): (FrameworkId, &Framework)| {
        let sighting = &seen.frameworks[id];
        // A new framework gets time to answer, if there is time to give. Old counts may have missed its answers.
        let has_had_time = seen.watched_since.is_none() || sighting.registered_ms >= Some(SHORTEST_LASTING_MS);
        let never_answers =
            !seen.counts_are_old && (sighting.lets_offers_lapse || (has_had_time && has_never_answered(framework)));
        let is_held = |&place: &usize| never_answers || seen.now - sighting.offers[place] >= seen.lasting_ms;
        let places = (0..framework.offers.len()).filter(is_held).ordered_by_key(|&place| sighting.offers[place]);
        let places = places.collect_vec();
        let amounts = places.iter().map(|&place| cluster.sum(framework.offers[place].resources)).collect_vec();
        let total: Quantities = amounts.iter().sum();
        let (name, all) = total.iter().next()?;
        let (mut bulk, mut since): (Milli, _) = (0, 0);
        for (&place, amounts) in places.iter().zip(&amounts) {
            if sighting.offers[place] > since && bulk as f64 >= all as f64 * BULK {
                break;
            }
            since = sighting.offers[place];
            bulk = bulk.saturating_add(amounts.get(name));
        }
        Some(Hold {
            framework: id,
            places,
            amounts: total,
            since,
            has_newer_scraps: bulk < all,
            lets_offers_lapse: sighting.lets_offers_lapse,
            others_without: Vec::new(),
        })
    };
    cluster.live_frameworks().filter_map(hold).collect()
}

/// How many milliseconds to wait until a second read can show that those who have answered no offer never do.
/// `None` if there are no such frameworks.
pub fn time_to_prove_hoarding(cluster: &Cluster, clocks: Clocks) -> Option<i64> {
    let silent = cluster.frameworks.iter().filter(|one| !one.offers.is_empty() && has_never_answered(one));
    silent.filter_map(|one| registered_ms(cluster, one, clocks)).map(|ms| (SHORTEST_LASTING_MS - ms).max(0)).max()
}

fn has_never_answered(framework: &Framework) -> bool {
    framework.offer_counts.is_some_and(|counts| counts.answered() == 0)
}

impl Hold {
    pub fn offers<'a>(&self, cluster: &'a Cluster) -> impl Iterator<Item = &'a Offer> {
        self.places.iter().map(|&place| &cluster.frameworks[self.framework].offers[place])
    }

    pub(crate) fn say_harm(&self) -> Text {
        match &self.others_without[..] {
            [] => text!["No other framework is seen to lack offers because of that."],
            others => text![Text::list(others.iter().copied()), agree(others.len(), " goes", " go"), " without."],
        }
    }

    pub(crate) fn remedy(&self, cluster: &Cluster) -> Text {
        let flag = Text::code("--offer_timeout");
        let otherwise = match cluster.policy.offer_timeout_ms {
            _ if self.lets_offers_lapse => text![", and answer before its offers time out"],
            Some(timeout) => text![", or lower the master's ", flag, ", which is ", duration(timeout)],
            None => text![", or set ", flag, " on the master"],
        };
        text!["Have the scheduler of ", self.framework, " decline what it does not use", otherwise, "."]
    }

    /// "hoarder has held 179 of the 192 CPU on offer for 4 min, and has answered none of its 25 offers".
    pub(super) fn say(&self, cluster: &Cluster, age: Option<Age>) -> Text {
        let amount = self.amounts.iter().next().map_or_else(String::new, |(name, amount)| {
            let totals = cluster.agents.iter().map(|agent| cluster.amount(agent.total, name));
            let total = totals.fold(0, Milli::saturating_add);
            format!("{} of the {}", Scale::of(name, total).number(amount), cluster.say(name, total))
        });
        let holds = match age {
            Some(age) if self.has_newer_scraps => format!(" has held {amount} on offer, most of it for {age}"),
            Some(age) => format!(" has held {amount} on offer for {age}"),
            None => format!(" has {amount} on offer"),
        };
        let unanswered = match cluster.frameworks[self.framework].offer_counts.filter(|counts| counts.answered() == 0) {
            Some(OfferCounts { sent: 1, .. }) => ", and has not answered its only offer".to_owned(),
            Some(OfferCounts { sent: sent @ 2.., .. }) => {
                format!(", and has answered none of its {}", plural(sent, "offer"))
            }
            _ if self.lets_offers_lapse => ", and lets its offers time out".to_owned(),
            _ => String::new(),
        };
        let timeout = cluster.policy.offer_timeout_ms.filter(|_| self.lets_offers_lapse);
        let timeout = timeout.map(|ms| text![" within the ", Text::code("--offer_timeout"), " of ", duration(ms)]);
        text![self.framework, holds, unanswered, timeout.unwrap_or_default()]
    }
}
