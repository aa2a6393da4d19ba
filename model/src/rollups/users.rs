//! The frameworks that hold the most.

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
    let millionths = |allocated: &Quantities, name| {
        (fraction(allocated.get(name), capacity.get(&name).map_or(0, Split::total)) * 1e6).ceil() as i64
    };
    let users = cluster.live_frameworks().filter_map(|(framework, one)| {
        let allocated = one.allocated();
        let dominant = [GPUS, MEM, CPUS].into_iter().max_by_key(|&name| millionths(&allocated, name))?;
        (millionths(&allocated, dominant) > 0).then_some(User { framework, allocated, dominant })
    });
    users.ordered_by_key(|user| Reverse(millionths(&user.allocated, user.dominant))).collect()
}
