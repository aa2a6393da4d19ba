//! The frameworks that hold the most.

use crate::cluster::Milli;
use crate::cluster::{CPUS, Cluster, FrameworkId, GPUS, MEM, NameId, Quantities};
use crate::order::Ordered;
use crate::rollups::capacity::Split;
use crate::words::fraction;
use std::cmp::Reverse;
use std::collections::BTreeMap;

pub struct User {
    pub framework: FrameworkId,
    pub allocated: Quantities,
    /// Of CPU, memory and GPUs, the one of which it holds the largest part.
    pub dominant: NameId,
}

/// Those that hold any CPU, memory or GPUs, by the part that they hold of their dominant resource.
pub fn largest_users(cluster: &Cluster, capacity: &BTreeMap<NameId, Split>) -> Vec<User> {
    let users = cluster.live_frameworks().filter_map(|(framework, one)| {
        let allocated = one.allocated();
        let (dominant, part) = dominant(&allocated, |name| capacity.get(&name).map_or(0, Split::total))?;
        Some((part, User { framework, allocated, dominant }))
    });
    users.ordered_by_key(|&(part, _)| Reverse(part)).map(|(_, user)| user).collect()
}

pub(crate) const WEIGHED: [NameId; 3] = [GPUS, MEM, CPUS];

/// The resource of which the largest part is held, with that part in millionths. `None` if none of them is held.
pub(crate) fn dominant(allocated: &Quantities, total: impl Fn(NameId) -> Milli) -> Option<(NameId, i64)> {
    let parts = WEIGHED.map(|name| (name, (fraction(allocated.get(name), total(name)) * 1e6).ceil() as i64));
    parts.into_iter().max_by_key(|&(_, part)| part).filter(|&(_, part)| part > 0)
}
