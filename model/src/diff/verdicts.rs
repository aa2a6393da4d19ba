//! Agents that a framework role has gained or lost, and the gate that did it.

use super::change::{ChangeKind, Topic};
use super::differ::Differ;
use crate::cluster::{AgentSet, RoleId};
use crate::gates::{Explanation, Request};
use crate::pace::Pace;
use crate::rollups::Reach;
use crate::words::{Text, Thing, count, plural, text};

impl Differ<'_> {
    pub(super) async fn compare_verdicts(&mut self, pace: &Pace) {
        let (old, new) = (self.old, self.new);
        let same_agents = old.cluster.agents.len() == new.cluster.agents.len()
            && self.agents.pairs.iter().filter(|(a, b)| a == b).count() == new.cluster.agents.len();
        for (done, (before, after)) in self.frameworks.pairs.clone().into_iter().enumerate() {
            for role in new.cluster.frameworks[after].subscriptions.iter().map(|one| one.role) {
                let is_subscribed = |&role: &RoleId| old.cluster.frameworks[before].subscription(role).is_some();
                let Some(old_role) = self.roles.earlier(role).filter(is_subscribed) else {
                    continue;
                };
                let print =
                    |reach: &[Reach], role| reach.iter().find(|one| one.role == role).map(|one| one.fingerprint);
                if same_agents && print(old.reach_of(before), old_role) == print(new.reach_of(after), role) {
                    continue;
                }
                pace.step(done, self.frameworks.pairs.len()).await;
                let was = Explanation::new(&old.cluster, Request::of(&old.cluster, before, old_role));
                let is = Explanation::new(&new.cluster, Request::of(&new.cluster, after, role));
                let (gained, lost) = if same_agents {
                    (was.withheld.clone().without(&is.withheld), is.withheld.clone().without(&was.withheld))
                } else {
                    self.flips(&was, &is)
                };
                if gained.is_empty() && lost.is_empty() {
                    continue;
                }
                let (from, to) = (was.open().count(), is.open().count());
                // Totals would puzzle where other changes have a part in them.
                let totals = |adds_up: bool| {
                    if adds_up { format!(" (from {} to {})", count(from), count(to)) } else { String::new() }
                };
                let (after_gain, after_loss) = (totals(from + gained.count() == to), totals(to + lost.count() == from));
                let who = text![after, " in role ", role];
                let things = || vec![Thing::framework(&new.cluster, after), Thing::role(&new.cluster, role)];
                if !gained.is_empty() {
                    let (agents, causes) = (plural(gained.count(), "agent"), self.carried(causes(&was, gained)));
                    let message = text![who.clone(), " has gained ", agents, after_gain, ". Withheld before: ", causes];
                    self.note(
                        (Topic::Verdicts, ChangeKind::Added),
                        "framework roles have gained agents",
                        things(),
                        message,
                    );
                }
                if !lost.is_empty() {
                    let (agents, causes) = (plural(lost.count(), "agent"), causes(&is, lost));
                    let message = text![who, " has lost ", agents, after_loss, ". Withheld now: ", causes];
                    self.note(
                        (Topic::Verdicts, ChangeKind::Removed),
                        "framework roles have lost agents",
                        things(),
                        message,
                    );
                }
            }
        }
    }

    /// The gained by their old ids, and the lost by their new ones: each where it is withheld.
    fn flips(&self, was: &Explanation, is: &Explanation) -> (AgentSet, AgentSet) {
        let (mut gained, mut lost) = (was.case.none(), is.case.none());
        for &(before, after) in &self.agents.pairs {
            match (was.withheld.contains(before), is.withheld.contains(after)) {
                (true, false) => gained.insert(before),
                (false, true) => lost.insert(after),
                _ => {}
            }
        }
        (gained, lost)
    }
}

/// Each agent under the first gate that withholds it.
fn causes(explanation: &Explanation, mut agents: AgentSet) -> Text {
    let mut causes = Vec::new();
    for hit in &explanation.hits {
        let stopped = agents.clone().and(&hit.agents);
        if !stopped.is_empty() {
            causes.push(text![Text::list(stopped.iter()), " ", hit.gate.tally]);
        }
        agents = agents.without(&hit.agents);
    }
    Text::join(causes, "; ")
}
