//! Agents that a framework role has gained or lost, and the gate that did it.

use super::{Differ, Topic, Turn};
use crate::cluster::{AgentId, AgentSet, FrameworkId, RoleId};
use crate::gates::{Explanation, Request};
use crate::pace::Pace;
use crate::rollups::Reach;
use crate::words::{Text, count, plural, text};
use itertools::Itertools;

impl Differ<'_> {
    pub(super) async fn compare_verdicts(&mut self, pace: &Pace) {
        let (old, new) = (self.old, self.new);
        let same_agents = old.agents.len() == new.agents.len()
            && self.agents.pairs.iter().filter(|(a, b)| a == b).count() == new.agents.len();
        for (done, (before, after)) in self.frameworks.pairs.clone().into_iter().enumerate() {
            for role in new.frameworks[after].subscriptions.iter().map(|one| one.role) {
                let is_subscribed = |&role: &RoleId| old.frameworks[before].subscription(role).is_some();
                let Some(old_role) = old.role_named(&new.roles[role].name).filter(is_subscribed) else { continue };
                let print =
                    |reach: &[Reach], role| reach.iter().find(|one| one.role == role).map(|one| one.fingerprint);
                if same_agents && print(old.reach_of(before), old_role) == print(new.reach_of(after), role) {
                    continue;
                }
                pace.step(done, self.frameworks.pairs.len()).await;
                let was = Explanation::new(old, Request::of(old, before, old_role));
                let is = Explanation::new(new, Request::of(new, after, role));
                let (gained, lost) = if same_agents {
                    (was.withheld.clone().without(&is.withheld), is.withheld.clone().without(&was.withheld))
                } else {
                    self.flips(&was, &is)
                };
                self.note_flips(after, role, (&was, &gained), (&is, &lost));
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

    fn note_flips(
        &mut self,
        framework: FrameworkId,
        role: RoleId,
        was: (&Explanation, &AgentSet),
        is: (&Explanation, &AgentSet),
    ) {
        if was.1.is_empty() && is.1.is_empty() {
            return;
        }
        let totals = format!(" (from {} to {})", count(was.0.open().count()), count(is.0.open().count()));
        for ((explanation, agents), turn) in
            [(was, Turn::Added), (is, Turn::Removed)].into_iter().filter(|(side, _)| !side.1.is_empty())
        {
            let mut rest = agents.clone();
            let causes = explanation.hits.iter().filter_map(|hit| {
                let these: Vec<AgentId> = rest.clone().and(&hit.agents).iter().collect();
                rest = std::mem::take(&mut rest).without(&hit.agents);
                (!these.is_empty()).then(|| text![Text::list(these), " ", hit.gate.tally])
            });
            let causes = Text::join(causes.collect_vec(), "; ");
            let (verb, causes) = match turn {
                Turn::Added => (" has gained ", text![". Withheld before: ", self.carried(causes)]),
                _ => (" has lost ", text![". Withheld now: ", causes]),
            };
            self.note(
                Topic::Verdicts,
                turn,
                text![framework, " in role ", role, verb, plural(agents.count(), "agent"), &*totals, causes],
            );
        }
    }
}
