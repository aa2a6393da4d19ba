//! What a plan would do to every framework.

use super::limits::{limits_of_moving_work, unknown_rules};
use super::outage::Outage;
use crate::cluster::*;
use crate::diff::{ChangeKind, changed_findings};
use crate::explain::add_like;
use crate::explain::{Departure, quota_calls, say_quota_change, without};
use crate::gates::{Analysis, Explanation, Request, Verdict, Yield, Yields};
use crate::order::Ordered;
use crate::pace::Pace;
use crate::requests::{MARK_GONE_SINCE, about_agent, curl};
use crate::snapshot::Snapshot;
use crate::words::{StoredText, Text, agree, count, plural, text};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub const MOST_ADDED: usize = 50_000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Plan {
    /// For a top-level role, which need not exist yet.
    pub quota: Option<(String, Quota)>,
    pub lose: AgentSet,
    /// So many agents like this one.
    pub add: Option<(usize, AgentId)>,
}

/// Its indexes hold both before and after.
#[derive(Serialize, Deserialize)]
pub struct Forecast {
    /// Those that lose most first.
    pub effects: Vec<Effect>,
    /// The old quota beside the new, as a sentence.
    pub quota_change: Option<String>,
    pub warnings: Vec<Text>,
    /// Shell commands, in order.
    pub requests: Vec<String>,
}

/// On one framework in one role, once it asks for offers.
#[derive(Clone, Serialize, Deserialize)]
pub struct Effect {
    pub framework: FrameworkId,
    pub role: RoleId,
    pub is_asking: bool,
    pub is_sure: bool,
    pub before: Yield,
    pub after: Yield,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct FindingChange {
    pub appears: bool,
    pub message: StoredText,
}

impl Plan {
    pub fn is_empty(&self) -> bool {
        self.quota.is_none() && self.lose.is_empty() && self.add.is_none()
    }

    /// Without Marathon, only a loss of hosts says anything of services.
    pub fn bears_on_services(&self, cluster: &Cluster) -> bool {
        cluster.knows(Part::Tasks)
            && (!self.lose.is_empty() || cluster.frameworks.iter().any(|one| one.is_read_marathon))
    }

    pub fn carried_out(&self, before: &Analysis) -> Analysis {
        self.after_losses(&self.before_losses(before))
    }

    /// `cluster` is that of [`Self::before_losses`].
    pub fn after_losses(&self, cluster: &Analysis) -> Analysis {
        if self.lose.is_empty() {
            cluster.clone()
        } else {
            Analysis::new(without(cluster, &self.lose, Departure::Gone))
        }
    }

    /// With the new quota and the new hosts.
    pub fn before_losses(&self, before: &Analysis) -> Analysis {
        if self.quota.is_none() && self.add.is_none() {
            return before.clone();
        }
        let mut after = Cluster::clone(before);
        // The new agents may be like one of those that go.
        self.add.into_iter().for_each(|(number, like)| add_like(&mut after, like, number));
        if let Some((name, quota)) = &self.quota {
            let new = || Role { name: name.clone(), is_listed: true, ..Role::default() };
            let role = after.role_named(name).unwrap_or_else(|| after.roles.push(new()));
            after.roles[role].quota = quota.clone();
        }
        Analysis::new(after)
    }
}

impl Effect {
    /// Less comes first: being left with nothing, then the change in agents, in CPU and in memory.
    fn rank(&self) -> (bool, bool, i64, Milli, Milli) {
        let (before, after) = (self.before, self.after);
        (
            !self.is_left_out(),
            !self.loses(),
            after.agents as i64 - before.agents as i64,
            after.cpus - before.cpus,
            after.mem - before.mem,
        )
    }

    /// It could start a task before, and cannot after.
    pub fn is_left_out(&self) -> bool {
        self.before.agents > 0 && self.after.agents == 0
    }

    pub fn loses(&self) -> bool {
        self.after.agents < self.before.agents || self.after.cpus < self.before.cpus || self.after.mem < self.before.mem
    }

    pub fn gains(&self) -> bool {
        !self.loses() && self.after != self.before
    }
}

/// `after` is the plan, carried out.
pub async fn forecast(before: &Analysis, plan: &Plan, after: &Analysis, pace: &Pace) -> Forecast {
    let effects = effects(before, after, pace).await;
    let quota = plan.quota.as_ref().map(|(role, quota)| quota_calls(before, role, quota));
    let (quota_calls, forced) = quota.map(|quota| (quota.calls, quota.warnings)).unwrap_or_default();
    let gone = plan.lose.iter().filter(|_| !before.master.is_older_than(MARK_GONE_SINCE));
    let calls = quota_calls.into_iter().chain(gone.map(|agent| about_agent(before, "MARK_AGENT_GONE", agent)));
    Forecast {
        quota_change: plan.quota.as_ref().map(|(role, quota)| say_quota_change(before, role, quota)),
        warnings: forced.into_iter().map(Text::from).chain(warnings(before, plan, &effects)).collect(),
        requests: calls.map(|call| curl(before, &call)).collect(),
        effects,
    }
}

/// For every framework role. `after` must have been made from `before`.
pub async fn effects(before: &Analysis, after: &Analysis, pace: &Pace) -> Vec<Effect> {
    let (mut old, mut new, mut effects) = (Yields::default(), Yields::default(), Vec::new());
    let all = before.subscriptions().map(|(framework, one)| (framework, one.role)).collect_vec();
    for (done, &(framework, role)) in all.iter().enumerate() {
        pace.step(done, all.len()).await;
        let request = Request::of(before, framework, role);
        let is_asking = request.is_asking();
        let [was, is] = [before, after].map(|cluster| Explanation::new(cluster, request.clone().awake()));
        let is_sure = [&was, &is].iter().all(|one| one.with_verdict(Verdict::Uncertain).is_empty());
        effects.push(Effect { framework, role, is_asking, is_sure, before: old.of(&was), after: new.of(&is) });
    }
    effects.into_iter().ordered_by_key(Effect::rank).collect()
}

/// Both sides are judged as they stand, without tasks or the flow of offers, which no plan can foresee.
pub async fn finding_changes(before: &Cluster, after: &Cluster, pace: &Pace) -> Vec<FindingChange> {
    pace.step(0, 2).await;
    let old = Snapshot::imagined(before.clone());
    pace.step(1, 2).await;
    let new = Snapshot::imagined(after.clone());
    let changes = changed_findings(&old, &new).into_iter();
    changes
        .map(|change| FindingChange {
            appears: change.kind == ChangeKind::Added,
            message: StoredText::of(&new.cluster, &change.message),
        })
        .collect()
}

const GONE_FOR_GOOD: &str = "MARK_AGENT_GONE cannot be undone: it ends the agent's tasks, and gives up its reservations and \
    volumes. For a host that will come back, plan rolling maintenance instead.";
const NO_MARKING: &str =
    "This master cannot mark an agent as gone, which came with Mesos 1.5, so there is no request for that.";

/// A limit stops no task, so the harm comes later.
fn no_restarts(cluster: &Analysis, (name, quota): &(String, Quota)) -> Option<Text> {
    // A limit does not stop the roles below it.
    let holds_work = |&role: &RoleId| cluster.frameworks.iter().any(|one| !one.allocated_in(role).is_empty());
    let role = cluster.role_named(name).filter(holds_work)?;
    let consumed = &cluster.accounts().consumed[role];
    let excess: Quantities = quota
        .limit
        .iter()
        .map(|(name, limit)| (name, consumed.get(name) - limit))
        .filter(|&(_, over)| over > 0)
        .collect();
    (!excess.is_empty()).then(|| {
        text![
            "The running tasks of ", role, " would stay, but one that stops could not start again outside the role's reservations until the role has shed ",
            cluster.say_all(&excess), "."
        ]
    })
}

fn warnings(cluster: &Analysis, plan: &Plan, effects: &[Effect]) -> Vec<Text> {
    let left_out = effects
        .iter()
        .filter(|effect| effect.is_left_out())
        .map(|effect| text![effect.framework, " in role ", effect.role])
        .collect_vec();
    let names_hosts = cluster
        .subscriptions()
        .flat_map(|(_, one)| one.constraints.iter().flatten().flatten())
        .any(|one| one.selector == Selector::Hostname);
    let unsure = effects.iter().filter(|effect| !effect.is_sure).map(|effect| effect.framework).unique().collect_vec();
    let warnings = [
        (!left_out.is_empty()).then(|| text![Text::list(left_out), " would get no offer that could start a task."]),
        plan.quota.as_ref().and_then(|quota| no_restarts(cluster, quota)),
        (!plan.lose.is_empty())
            .then(|| if cluster.master.is_older_than(MARK_GONE_SINCE) { NO_MARKING } else { GONE_FOR_GOOD }.into()),
        plan.add
            .filter(|_| names_hosts)
            .map(|_| "Some constraints test the hostname. The new hosts are judged under made-up names.".into()),
        (!unsure.is_empty())
            .then(|| text!["Some verdicts are uncertain for ", Text::list(unsure), ". Those agents are counted."]),
    ];
    let limits =
        if plan.lose.is_empty() { Vec::from_iter(unknown_rules(cluster)) } else { limits_of_moving_work(cluster) };
    warnings
        .into_iter()
        .flatten()
        .chain(limits.into_iter().chain(cluster.coverage.assumptions()).map(Text::from))
        .collect()
}

impl Forecast {
    /// What matters most, and what matters next. Lost work comes first, unless a quota shuts someone out.
    pub fn headlines(&self, plan: &Plan, outage: Option<&Outage>) -> (Text, Option<Text>) {
        let is_shut_out = plan.quota.is_some() && self.effects.iter().any(Effect::is_left_out);
        let of_services = |outage: &Outage| {
            if plan.lose.is_empty() { outage.say_starts() } else { Some(outage.headline(plan.lose.count())) }
        };
        match outage.and_then(of_services) {
            Some(loss) if !is_shut_out => (loss, Some(self.headline())),
            loss => (self.headline(), loss),
        }
    }

    pub fn headline(&self) -> Text {
        let those = |test: fn(&Effect) -> bool| {
            self.effects.iter().filter(|one| test(one)).map(|one| one.framework).unique().collect_vec()
        };
        let (left_out, losers, gainers) = (those(Effect::is_left_out), those(Effect::loses), those(Effect::gains));
        let squeezed = self.effects.iter().find(|one| one.after.agents * 2 < one.before.agents);
        if let Some(&Effect { framework, before, after, .. }) = squeezed.filter(|_| left_out.is_empty()) {
            let agents = format!("{} of the {} where it can now", count(after.agents), plural(before.agents, "agent"));
            return text![framework, " could start a task on only ", agents];
        }
        match (left_out.len(), losers.len(), gainers.len()) {
            (1.., ..) => text!["This would leave ", Text::list(left_out), " with no offer that could start a task"],
            (_, 1.., _) => text![
                plural(losers.len(), "framework"),
                " could be offered less, but Mesos would still have some room for ",
                agree(losers.len(), "it", "each")
            ],
            (.., 1..) => text![plural(gainers.len(), "framework"), " could be offered more, and none less"],
            _ => "No framework could be offered more or less than now".into(),
        }
    }
}
