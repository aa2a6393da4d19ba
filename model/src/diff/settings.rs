//! Changes in what the cluster has and how it is set up.

use super::change::{ChangeKind, Topic};
use super::differ::Differ;
use crate::cluster::*;
use crate::constraints::readable;
use crate::gates::Analysis;
use crate::order::Ordered;
use crate::pace::Pace;
use crate::rollups::{Balance, Entry, ledger_of};
use crate::words::{Text, decimal, text};
use itertools::{EitherOrBoth, Itertools};

/// Two sorted lists, joined by key.
fn joined<K: Ord, V>(old: Vec<(K, V)>, new: Vec<(K, V)>) -> impl Iterator<Item = EitherOrBoth<(K, V)>> {
    let sorted = |list: Vec<(K, V)>| list.into_iter().ordered_by(|(a, _), (b, _)| a.cmp(b));
    sorted(old).merge_join_by(sorted(new), |(a, _), (b, _)| a.cmp(b))
}

impl Differ<'_> {
    fn note_aspects<const N: usize>(
        &mut self,
        topic: Topic,
        subject: Text,
        old: [(&str, String); N],
        new: [(&str, String); N],
    ) {
        for ((aspect, old), (_, new)) in old.into_iter().zip(new).filter(|(old, new)| old != new) {
            let or_none = |text: String| if text.is_empty() { "none".to_owned() } else { text };
            self.note(
                topic,
                ChangeKind::Changed,
                text![subject.clone(), ": ", aspect, " from ", or_none(old), " to ", or_none(new)],
            );
        }
    }

    pub(super) async fn compare_agents(&mut self, pace: &Pace) {
        let (old, new, with_maintenance) = (&self.old.cluster, &self.new.cluster, self.both_know(Part::Maintenance));
        let aspects = |one: &Analysis, id: AgentId| {
            let agent = &one.agents[id];
            let attributes = one
                .attributes_of(id)
                .iter()
                .map(|attribute| format!("{}:{}", &one.texts[attribute.name], &one.texts[attribute.value.text]));
            let total = one.sum(agent.total);
            [
                ("state", agent.state.label().to_lowercase()),
                ("attributes", attributes.collect_vec().join(";")),
                ("zone", agent.zone.map(|zone| one.texts[zone].to_owned()).unwrap_or_default()),
                ("resources", one.syntax(total.iter().ordered_by_key(|&(name, _)| one.resource_name(name)))),
                (
                    "maintenance",
                    if with_maintenance && agent.window.is_some() { "scheduled".to_owned() } else { String::new() },
                ),
            ]
        };
        for id in self.agents.removed.clone() {
            self.note(
                Topic::Agents,
                ChangeKind::Removed,
                text![old.hostname(id), " has left, with ", old.say_all(&old.sum(old.agents[id].total))],
            );
        }
        for id in self.agents.added.clone() {
            self.note(
                Topic::Agents,
                ChangeKind::Added,
                text![id, " has joined, with ", new.say_all(&new.sum(new.agents[id].total))],
            );
        }
        for (done, (before, after)) in self.agents.pairs.clone().into_iter().enumerate() {
            pace.light_step(done, self.agents.pairs.len()).await;
            self.note_aspects(Topic::Agents, after.into(), aspects(old, before), aspects(new, after));
        }
    }

    pub(super) fn compare_frameworks(&mut self) {
        let (old, new, with_roles) = (&self.old.cluster, &self.new.cluster, self.both_know(Part::Subscriptions));
        let aspects = |one: &Analysis, id: FrameworkId| {
            let framework = &one.frameworks[id];
            let roles = framework
                .subscriptions
                .iter()
                .filter(|_| with_roles)
                .map(|subscription| &one.roles[subscription.role].name);
            [
                ("state", framework.state.label().to_lowercase()),
                ("roles", roles.collect_vec().into_iter().join(", ")),
                ("capabilities", framework.capabilities.iter().ordered().join(", ")),
            ]
        };
        for id in self.frameworks.removed.clone() {
            self.note(
                Topic::Frameworks,
                ChangeKind::Removed,
                text![&*old.frameworks[id].label, " is no longer registered"],
            );
        }
        for id in self.frameworks.added.clone() {
            self.note(Topic::Frameworks, ChangeKind::Added, text![id, " has registered"]);
        }
        for (before, after) in self.frameworks.pairs.clone() {
            self.note_aspects(Topic::Frameworks, after.into(), aspects(old, before), aspects(new, after));
            // The master learns a recovered framework's constraints only when it subscribes.
            let is_known = [&old.frameworks[before], &new.frameworks[after]]
                .iter()
                .all(|one| one.state != FrameworkState::Recovered);
            for subscription in new.frameworks[after].subscriptions.iter().filter(|_| is_known) {
                let earlier = old
                    .role_named(&new.roles[subscription.role].name)
                    .and_then(|role| old.frameworks[before].subscription(role));
                earlier.into_iter().for_each(|earlier| self.compare_subscription(after, earlier, subscription));
            }
        }
    }

    fn compare_subscription(&mut self, framework: FrameworkId, old: &Subscription, new: &Subscription) {
        let role = text![" for role ", new.role];
        if let (Some(before), Some(after)) = (&old.constraints, &new.constraints)
            && before != after
        {
            let (kind, what) = match (before.is_empty(), after.is_empty()) {
                (_, true) => (
                    ChangeKind::Removed,
                    text![" has lost its constraints", role.clone(), ". They were ", readable(before)],
                ),
                (true, _) => (ChangeKind::Added, text![" has new constraints", role.clone(), ": ", readable(after)]),
                _ => (
                    ChangeKind::Changed,
                    text![
                        " has changed its constraints",
                        role.clone(),
                        " from ",
                        readable(before),
                        " to ",
                        readable(after)
                    ],
                ),
            };
            self.note(Topic::Constraints, kind, text![framework, what]);
        }
        if let Some((_, after)) = old.suppressed.zip(new.suppressed).filter(|(before, after)| before != after) {
            self.note(
                Topic::Frameworks,
                ChangeKind::Changed,
                text![framework, if after { " has suppressed offers" } else { " has revived offers" }, role],
            );
        }
    }

    pub(super) async fn compare_reservations(&mut self, pace: &Pace) {
        let (old, new) = (&self.old.cluster, &self.new.cluster);
        let describe = |one: &Analysis, entry: Entry| {
            let marks = entry
                .principal(one)
                .map(|principal| format!("principal {principal}"))
                .into_iter()
                .chain(entry.labels(one))
                .join(", ");
            let marks = if marks.is_empty() { marks } else { format!(" ({marks})") };
            let name = format!(
                "{} reservation for {}{marks}",
                entry.reservation(one).origin.label(),
                entry.lineage(one).plain(one)
            );
            let total = Balance::of(one, [&entry]).total;
            let amounts = one.say_each(
                total
                    .iter()
                    .ordered_by_key(|&(name, _)| (name.index().min(STANDARD_NAMES.len()), one.resource_name(name))),
            );
            let volumes =
                entry.volumes(one).into_iter().map(|volume| format!(", with volume {}", &one.texts[volume.name]));
            (name, amounts + &volumes.ordered().join(""))
        };
        let list = |one: &Analysis, agent: Option<AgentId>| {
            agent.into_iter().flat_map(|agent| ledger_of(one, agent)).map(|entry| describe(one, entry)).collect()
        };
        let pairs = self.agents.pairs.iter().map(|&(before, after)| (Some(before), Some(after)));
        let all = pairs
            .chain(self.agents.removed.iter().map(|&id| (Some(id), None)))
            .chain(self.agents.added.iter().map(|&id| (None, Some(id))));
        let all = all.collect_vec();
        for (done, &(before, after)) in all.iter().enumerate() {
            pace.light_step(done, all.len()).await;
            let host =
                || after.map_or_else(|| before.map(|id| old.hostname(id)).unwrap_or_default().into(), Text::from);
            for pair in joined(list(old, before), list(new, after)) {
                let (kind, what) = match pair {
                    EitherOrBoth::Left((name, amounts)) => {
                        (ChangeKind::Removed, format!(" has lost a {name}: {amounts}"))
                    }
                    EitherOrBoth::Right((name, amounts)) => {
                        (ChangeKind::Added, format!(" has a new {name}: {amounts}"))
                    }
                    EitherOrBoth::Both(a, b) if a == b => continue,
                    EitherOrBoth::Both((name, before), (_, after)) => {
                        (ChangeKind::Changed, format!(": the {name} went from {before} to {after}"))
                    }
                };
                self.note(Topic::Reservations, kind, text![host(), what]);
            }
        }
    }

    pub(super) fn compare_quota(&mut self) {
        let (old, new) = (&self.old.cluster, &self.new.cluster);
        let aspects = |one: &Analysis, role: Option<RoleId>| {
            let role = role.map(|role| one.roles[role].clone()).unwrap_or_default();
            let by_name = |amounts: Vec<(NameId, Milli)>| {
                one.syntax(amounts.into_iter().ordered_by_key(|&(name, _)| one.resource_name(name)))
            };
            [
                ("guarantee", by_name(role.quota.guarantee.iter().collect())),
                ("limit", by_name(role.quota.limit.iter().collect())),
                ("weight", decimal(role.weight.unwrap_or(1.0), 3)),
            ]
        };
        let names = |one: &Analysis| one.roles.iter_enumerated().map(|(id, role)| (role.name.clone(), id)).collect();
        for pair in joined(names(old), names(new)) {
            let (name, _) = pair.clone().into_left();
            let (before, after) = pair.map_any(|(_, role)| role, |(_, role)| role).left_and_right();
            self.note_aspects(
                Topic::Quota,
                text!["Role ", after.map_or_else(|| name.into(), Text::from)],
                aspects(old, before),
                aspects(new, after),
            );
        }
    }
}
