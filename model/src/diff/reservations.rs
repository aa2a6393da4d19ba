//! Reservations that have been made, changed or released.

use super::change::ChangeKind::{Added, Changed, Removed};
use super::change::Topic;
use super::differ::Differ;
use crate::cluster::*;
use crate::gates::Analysis;
use crate::order::Ordered;
use crate::pace::Pace;
use crate::rollups::{Balance, Entry, ledger_of};
use crate::words::{Text, Thing, text};
use itertools::{EitherOrBoth, Itertools};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Described {
    name: String,
    amounts: String,
    role: Thing,
}

impl Differ<'_> {
    pub(super) async fn compare_reservations(&mut self, pace: &Pace) {
        let (old, new) = (&self.old.cluster, &self.new.cluster);
        let is_back =
            |one: &Analysis, id: Option<AgentId>| id.is_none_or(|id| one.agents[id].state != AgentState::Recovered);
        let all = (self.agents.pairs.iter().map(|&(before, after)| (Some(before), Some(after))))
            .chain(self.agents.removed.iter().map(|&id| (Some(id), None)))
            .chain(self.agents.added.iter().map(|&id| (None, Some(id))))
            .filter(|&(before, after)| is_back(old, before) && is_back(new, after))
            .collect_vec();
        for (done, &(before, after)) in all.iter().enumerate() {
            pace.light_step(done, all.len()).await;
            for pair in list(old, before).merge_join_by(list(new, after), |a, b| a.name.cmp(&b.name)) {
                let (kind, tally, what, role) = match pair {
                    EitherOrBoth::Left(Described { name, amounts, role }) => {
                        (Removed, "reservations have gone", format!(" has lost a {name}: {amounts}"), role)
                    }
                    EitherOrBoth::Right(Described { name, amounts, role }) => {
                        (Added, "reservations are new", format!(" has a new {name}: {amounts}"), role)
                    }
                    EitherOrBoth::Both(was, is) if was == is => continue,
                    EitherOrBoth::Both(was, Described { name, amounts, role }) => {
                        let what = format!(": the {name} went from {} to {amounts}", was.amounts);
                        (Changed, "reservations have changed", what, role)
                    }
                };
                let Some(agent) = after.map(|id| Thing::agent(new, id)).or(before.map(|id| Thing::agent(old, id)))
                else {
                    continue;
                };
                let host = after.map_or_else(|| (&*agent.name).into(), Text::from);
                self.note((Topic::Reservations, kind), tally, vec![agent, role], text![host, what]);
            }
        }
    }
}

fn list(cluster: &Analysis, agent: Option<AgentId>) -> impl Iterator<Item = Described> {
    agent.into_iter().flat_map(|agent| ledger_of(cluster, agent)).map(|entry| describe(cluster, entry)).ordered()
}

fn describe(cluster: &Analysis, entry: Entry) -> Described {
    let principal = entry.principal(cluster).map(|principal| format!("principal {principal}"));
    let marks =
        principal.into_iter().chain(entry.labels(cluster).into_iter().map(|label| unnumbered(&label))).join(", ");
    let marks = if marks.is_empty() { marks } else { format!(" ({marks})") };
    let origin = entry.reservation(cluster).origin.label();
    let total = Balance::of(cluster, [&entry]).total;
    let place = |&(name, _): &(NameId, Milli)| (name.index().min(STANDARD_NAMES.len()), cluster.resource_name(name));
    let volumes = entry.volumes(cluster).into_iter().map(|one| format!(", with volume {}", &cluster.texts[one.name]));
    Described {
        name: format!("{origin} reservation for {}{marks}", entry.lineage(cluster).plain(cluster)),
        amounts: cluster.say_each(total.iter().ordered_by_key(place)) + &volumes.ordered().join(""),
        role: Thing::role(cluster, entry.role),
    }
}
