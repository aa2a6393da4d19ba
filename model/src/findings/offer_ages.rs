//! Mesos gives an offer no age, so we count from the read in which we first saw it.

use crate::cluster::Cluster;
use std::collections::{HashMap, HashSet};
use std::time::Duration;

/// An offer that is still there after this long counts as held.
pub const HELD_AFTER: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct OfferAges(HashMap<String, Duration>);

impl OfferAges {
    /// Notes a read, and returns the ids of its held offers. `now` counts from any fixed moment.
    pub fn held(&mut self, cluster: &Cluster, now: Duration) -> HashSet<String> {
        let offers = cluster.frameworks.iter().flat_map(|framework| &framework.offers);
        self.0 = offers.map(|offer| (offer.id.clone(), self.0.get(&offer.id).copied().unwrap_or(now))).collect();
        self.0.iter().filter(|(_, since)| **since + HELD_AFTER <= now).map(|(id, _)| id.clone()).collect()
    }
}
