//! Which role has which colour.

use crate::ink::Hue;
use model::cluster::{CPUS, MEM};
use model::cluster::{Cluster, RoleId};
use model::order::Ordered;
use model::snapshot::Snapshot;
use model::words::fraction;
use std::cmp::Reverse;
use std::collections::BTreeMap;

const BRIGHT: [Hue; 4] = [Hue::Indigo, Hue::Amber, Hue::Sky, Hue::Green];
/// These are dark, or hard to see on white, and so are given out last.
const OTHERS: [Hue; 4] = [Hue::Pink, Hue::Rust, Hue::Wine, Hue::Yellow];

/// By the name of a top-level role. Its children share it, and roles beyond eight are grey.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hues(BTreeMap<String, Hue>);

impl Hues {
    /// A role keeps its colour for as long as it exists. The largest of the others get those that are left, each by its
    /// name, so that another tab nearly always has the same.
    pub fn following(&self, Snapshot { cluster, report, .. }: &Snapshot) -> Self {
        let mut hues = self.0.clone();
        hues.retain(|name, _| cluster.role_named(name).is_some());
        let millionths = |role: RoleId| {
            let usage = &report.roles.usage[role];
            let held = |name| usage.allocated.get(name).saturating_add(usage.reserved_idle.get(name));
            let shares = report.capacity.firm.iter().map(|(&name, split)| {
                // The resources that pictures mostly show count most.
                fraction(held(name), split.total()) * if [CPUS, MEM].contains(&name) { 1.0 } else { 0.01 }
            });
            (shares.sum::<f64>() * 1e6).ceil() as i64 + i64::from(cluster.roles[role].quota.is_set())
        };
        let tops = cluster.roles.indices().filter(|&role| cluster.roles[role].parent.is_none());
        let new = tops.filter(|&role| !hues.contains_key(&cluster.roles[role].name) && millionths(role) > 0);
        let largest =
            new.ordered_by_key(|&role| Reverse(millionths(role))).take(BRIGHT.len() + OTHERS.len() - hues.len());
        for name in largest.map(|role| &cluster.roles[role].name).ordered() {
            let start = name.bytes().map(usize::from).sum::<usize>() % BRIGHT.len();
            let mut choices = BRIGHT.into_iter().cycle().skip(start).take(BRIGHT.len()).chain(OTHERS);
            hues.extend(choices.find(|hue| !hues.values().any(|taken| taken == hue)).map(|hue| (name.clone(), hue)));
        }
        Self(hues)
    }

    pub fn of(&self, cluster: &Cluster, role: impl Into<Option<RoleId>>) -> Hue {
        let top = role.into().and_then(|role| cluster.roles[role].name.split('/').next());
        top.and_then(|name| self.0.get(name)).copied().unwrap_or_default()
    }
}
