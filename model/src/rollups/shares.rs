//! Dominant shares, by which the allocator orders roles and frameworks.

use crate::cluster::{Cluster, Milli, NameId, Quantities, Shape};
use crate::words::fraction;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Share {
    /// The dominant resource's part of the cluster, divided by the weight.
    pub weighted: f64,
    pub dominant: Option<NameId>,
}

impl Share {
    pub(crate) fn of(cluster: &Cluster, amounts: &Quantities, total: &Quantities, weight: f64) -> Self {
        let counts = |&(name, _): &(NameId, Milli)| {
            cluster.names[name].shape == Shape::Scalar
                && !cluster.policy.unshared_names.contains(&cluster.names[name].name)
        };
        let parts = amounts.iter().filter(counts).map(|(name, amount)| (fraction(amount, total.get(name)), name));
        match parts.max_by(|(a, a_name), (b, b_name)| a.total_cmp(b).then(b_name.cmp(a_name))) {
            Some((part, name)) => Self { weighted: part / weight, dominant: Some(name) },
            None => Self::default(),
        }
    }
}
