//! Quota and weights.

use super::change::Topic;
use super::differ::{Aspect, Differ};
use super::undo::{Undo, named};
use crate::cluster::*;
use crate::order::Ordered;
use crate::words::{Text, Thing, decimal, text};
use itertools::Itertools;

impl Differ<'_> {
    pub(super) fn compare_quota(&mut self) {
        let (old, new) = (&self.old.cluster, &self.new.cluster);
        let [old_default, new_default] = [old, new].map(|cluster| unlisted_role(cluster));
        let pairs = (self.roles.pairs.iter().map(|&(before, after)| (Some(before), Some(after))))
            .chain(self.roles.removed.iter().map(|&id| (Some(id), None)))
            .chain(self.roles.added.iter().map(|&id| (None, Some(id))));
        let thing = |&(before, after): &(Option<RoleId>, Option<RoleId>)| {
            after.map(|id| Thing::role(new, id)).or(before.map(|id| Thing::role(old, id)))
        };
        for pair @ (before, after) in pairs.ordered_by_key(thing).collect_vec() {
            let was = before.map(|id| &old.roles[id]).or(old_default.as_ref());
            let is = after.map(|id| &new.roles[id]).or(new_default.as_ref());
            let (Some(was), Some(is), Some(role)) = (was, is, thing(&pair)) else { continue };
            let about = || (text!["Role ", after.map_or_else(|| (&*role.name).into(), Text::from)], vec![role.clone()]);
            let aspect = |name, tally, read: fn(&Cluster, &Role) -> Option<String>| Aspect {
                name,
                tally,
                old: read(old, was),
                new: read(new, is),
            };
            let guarantee =
                aspect("guarantee", "roles have other guarantees", |one, role| say(one, role.quota.guarantee.iter()));
            let limit = aspect("limit", "roles have other limits", |one, role| say(one, role.quota.limit.iter()));
            for (aspect, guarantees, limits) in [(guarantee, (old, was), (new, is)), (limit, (new, is), (old, was))] {
                if let Some(change) = self.note_aspect(Topic::Quota, &about, aspect) {
                    change.undo = Some(Undo::Quota {
                        role: role.name.clone(),
                        guarantee: named(guarantees.0, guarantees.1.quota.guarantee.iter()),
                        limit: named(limits.0, limits.1.quota.limit.iter()),
                    });
                }
            }
            let weight = aspect("weight", "roles have other weights", |_, role| Some(decimal(role.weight?, 3)));
            self.note_aspect(Topic::Quota, &about, weight);
        }
    }
}

/// What holds for a role that the source does not list. `None` if ACLs may hide it.
fn unlisted_role(cluster: &Cluster) -> Option<Role> {
    let has_weights = cluster.roles.iter().all(|role| role.weight.is_some());
    (!cluster.coverage.partial_view).then(|| Role { weight: has_weights.then_some(1.0), ..Role::default() })
}

fn say(cluster: &Cluster, amounts: impl Iterator<Item = (NameId, Milli)>) -> Option<String> {
    Some(cluster.syntax(amounts.ordered_by_key(|&(name, _)| cluster.resource_name(name))))
}
