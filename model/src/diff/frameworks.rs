//! Frameworks that have come, gone or changed, with their constraints.

use super::change::ChangeKind::{Added, Changed, Removed};
use super::change::Topic;
use super::differ::{Aspect, Differ};
use super::undo::{Undo, named};
use crate::cluster::*;
use crate::constraints::readable;
use crate::order::Ordered;
use crate::words::{Text, Thing, decimal, duration, text};
use itertools::Itertools;

impl Differ<'_> {
    pub(super) fn compare_frameworks(&mut self) {
        let (old, new) = (&self.old.cluster, &self.new.cluster);
        for id in self.frameworks.removed.clone() {
            let (label, tally) = (&*old.frameworks[id].label, "frameworks have gone");
            let (message, tally) = match self.torn_down.get(&*old.frameworks[id].id) {
                Some(&later) => (text![later, " has been removed"], tally),
                // A new leader knows only the frameworks that have subscribed or run something.
                None if self.has_failed_over() => {
                    (text![label, " is not known to the new leader"], "frameworks are not known to the new leader")
                }
                None => (text![label, " is no longer registered"], tally),
            };
            self.note((Topic::Frameworks, Removed), tally, with_roles(old, id), message);
        }
        for id in self.frameworks.added.clone() {
            let (news, tally, is_new) = match new.frameworks[id].state {
                FrameworkState::Recovered => (
                    " is known from its agents, but is not back since the failover",
                    state_tally(FrameworkState::Recovered),
                    false,
                ),
                // It may also have registered with an earlier leader between the two moments.
                _ if !self.are_unrelated && !self.has_failed_over() && is_from_earlier_leader(new, id) => {
                    (" is back after the failover", "frameworks are back after the failover", false)
                }
                _ => (" has registered", "frameworks have registered", true),
            };
            self.note((Topic::Frameworks, Added), tally, with_roles(new, id), text![id, news]);
            for subscription in new.frameworks[id].subscriptions.iter().filter(|_| is_new) {
                self.compare_constraints(id, Some(&Vec::new()), subscription);
            }
        }
        for (before, after) in self.frameworks.pairs.clone() {
            self.compare_framework(before, after);
            // The master learns a recovered framework's constraints only when it subscribes.
            let states = [old.frameworks[before].state, new.frameworks[after].state];
            if states.contains(&FrameworkState::Recovered) || !self.both_know(Part::Subscriptions) {
                continue;
            }
            for subscription in &new.frameworks[after].subscriptions {
                match self.roles.earlier(subscription.role).and_then(|role| old.frameworks[before].subscription(role)) {
                    Some(earlier) => self.compare_subscription(after, earlier, subscription),
                    None => self.compare_constraints(after, Some(&Vec::new()), subscription),
                }
            }
        }
    }

    fn compare_framework(&mut self, before: FrameworkId, after: FrameworkId) {
        let (old, new) = (&self.old.cluster, &self.new.cluster);
        let (was, is) = (&old.frameworks[before], &new.frameworks[after]);
        let about = || (after.into(), with_roles(new, after));
        if was.id != is.id && !self.are_unrelated {
            let message = text![after, " has been removed, and replaced by a new framework of the same name"];
            let things = [with_roles(new, after), vec![Thing::framework(old, before)]].concat();
            self.note((Topic::Frameworks, Changed), "frameworks have been replaced", things, message);
        }
        let aspect = |name, tally, read: fn(&Cluster, &Framework) -> Option<String>| Aspect {
            name,
            tally,
            old: read(old, was),
            new: read(new, is),
        };
        let aspects = [
            aspect("name", "frameworks have been renamed", |_, one| (one.name != one.id).then(|| one.name.clone())),
            aspect("state", state_tally(is.state), |_, one| {
                (one.state != FrameworkState::Unknown).then(|| one.state.label().to_lowercase())
            }),
            aspect("roles", "frameworks have other roles", |cluster, one| {
                let roles = one.subscriptions.iter().map(|subscription| &cluster.roles[subscription.role].name);
                cluster.knows(Part::Subscriptions).then(|| roles.collect_vec().into_iter().join(", "))
            }),
            aspect("failover timeout", "frameworks have other failover timeouts", |_, one| {
                one.failover_timeout_ms.map(exact_duration)
            }),
        ];
        for aspect in aspects {
            self.note_aspect(Topic::Frameworks, &about, aspect);
        }
        let capabilities = aspect("capabilities", "frameworks have other capabilities", |cluster, one| {
            cluster.knows(Part::Subscriptions).then(|| one.capabilities.iter().ordered().join(", "))
        });
        if let Some(change) = self.note_aspect(Topic::Frameworks, &about, capabilities) {
            change.undo = Some(Undo::Capabilities { framework: is.id.clone(), names: was.capabilities.clone() });
        }
    }

    fn compare_subscription(&mut self, framework: FrameworkId, was: &Subscription, is: &Subscription) {
        let (old, new) = (&self.old.cluster, &self.new.cluster);
        let things = || vec![Thing::framework(new, framework), Thing::role(new, is.role)];
        self.compare_constraints(framework, was.constraints.as_ref(), is);
        if let Some((_, is_suppressed)) = was.suppressed.zip(is.suppressed).filter(|(before, after)| before != after) {
            let (verb, tally) = match is_suppressed {
                true => (" has suppressed offers", "framework roles have suppressed offers"),
                false => (" has revived offers", "framework roles have revived offers"),
            };
            self.note((Topic::Frameworks, Changed), tally, things(), text![framework, verb, " for role ", is.role]);
        }
        let tally = "framework roles have other minimum offers";
        let aspect = Aspect { name: "minimum offer", tally, old: minimum(old, was), new: minimum(new, is) };
        let about = || (text![framework, " in role ", is.role], things());
        if let Some(change) = self.note_aspect(Topic::Frameworks, &about, aspect) {
            let alternatives = |own: &Minimum| own.alternatives.iter().map(|least| named(old, least.iter())).collect();
            change.undo = Some(Undo::Minimum {
                framework: new.frameworks[framework].id.clone(),
                role: new.roles[is.role].name.clone(),
                alternatives: was.minimum.as_ref().map(alternatives),
            });
        }
    }

    fn compare_constraints(&mut self, framework: FrameworkId, before: Option<&Groups>, is: &Subscription) {
        let said = |groups: &Groups| unnumbered(&readable(groups).plain(&self.new.cluster));
        let differ = |&(before, after): &(&Groups, &Groups)| before != after && said(before) != said(after);
        let Some((before, after)) = before.zip(is.constraints.as_ref()).filter(differ) else { return };
        let (new, role) = (&self.new.cluster, text![" for role ", is.role]);
        let (kind, what): (_, Text) = match (before.is_empty(), after.is_empty()) {
            (_, true) => (Removed, text![" has lost its constraints", role, ". They were ", readable(before)]),
            (true, _) => (Added, text![" has new constraints", role, ": ", readable(after)]),
            _ => (
                Changed,
                text![" has changed its constraints", role, " from ", readable(before), " to ", readable(after)],
            ),
        };
        let things = vec![Thing::framework(new, framework), Thing::role(new, is.role)];
        let undo =
            Undo::Constraints { framework: things[0].id.clone(), role: things[1].id.clone(), groups: before.clone() };
        let tally = "framework roles have other constraints";
        self.note((Topic::Constraints, kind), tally, things, text![framework, what]).undo = Some(undo);
    }
}

/// A framework's id is that of the master which first registered it, and a number.
fn is_from_earlier_leader(cluster: &Cluster, id: FrameworkId) -> bool {
    let maker = cluster.frameworks[id].id.rsplit_once('-').map(|(maker, _)| maker);
    let is_master_id = |id: &&str| id.len() == 36 && id.split('-').count() == 5;
    let ids = maker.filter(is_master_id).zip(cluster.master.id.as_deref().filter(is_master_id));
    ids.is_some_and(|(maker, leader)| maker != leader)
}

fn with_roles(cluster: &Cluster, id: FrameworkId) -> Vec<Thing> {
    let roles = cluster.frameworks[id].subscriptions.iter().map(|one| Thing::role(cluster, one.role));
    [Thing::framework(cluster, id)].into_iter().chain(roles).collect()
}

fn state_tally(state: FrameworkState) -> &'static str {
    match state {
        FrameworkState::Active => "frameworks are active again",
        FrameworkState::Recovered => "frameworks are not back since the failover",
        FrameworkState::Disconnected => "frameworks have disconnected",
        _ => "frameworks are no longer active",
    }
}

/// Two that differ must not read the same.
fn exact_duration(milliseconds: i64) -> String {
    let seconds = format!("{} s", decimal(milliseconds as f64 / 1000.0, 3));
    if milliseconds < 90_000 { seconds } else { format!("{seconds} ({})", duration(milliseconds)) }
}

fn minimum(cluster: &Cluster, subscription: &Subscription) -> Option<String> {
    let one =
        |least: &Quantities| cluster.syntax(least.iter().ordered_by_key(|&(name, _)| cluster.resource_name(name)));
    let say = |own: &Minimum| match own.alternatives.iter().map(one).join("|") {
        nothing if nothing.is_empty() => "any size".to_owned(),
        sizes => sizes,
    };
    cluster.knows(Part::OfferFilters).then(|| subscription.minimum.as_ref().map_or("the master's".to_owned(), say))
}
