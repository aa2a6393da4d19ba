//! Offers that the allocator would make, and on which no task could start.

use crate::cluster::*;
use crate::gates::{Explanation, quota_headroom, quota_limit};
use crate::words::{Text, count, plural, text};
use itertools::Itertools;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scarcity {
    /// That of the framework's role.
    Limit,
    /// Those of other roles.
    Guarantees,
    /// Tasks hold it all, or it is reserved for others.
    InUse,
}

/// Most or all of a framework role's offers are of no use to it.
#[derive(Clone, Copy)]
pub struct Useless {
    pub scarcity: Scarcity,
    /// What is scarce.
    pub name: NameId,
    /// What the offers hold. `None` if they hold a little of each, but less than any of its tasks takes.
    pub flaw: Option<&'static str>,
    pub agents: usize,
    pub open: usize,
}

pub(crate) fn useless(explanation: &Explanation) -> Option<Useless> {
    let open = explanation.open();
    let first = open.iter().next()?;
    cut_by_quota(explanation, &open).or_else(|| {
        let name = if explanation.offer(first).get(CPUS) == 0 { CPUS } else { MEM };
        let (flaw, agents) = (Some(common_flaw(explanation)?), open.count());
        Some(Useless { scarcity: Scarcity::InUse, name, flaw, agents, open: agents })
    })
}

/// What the offers hold, if there are some and none could start a task.
pub(crate) fn common_flaw(explanation: &Explanation) -> Option<&'static str> {
    let flaws: Option<Vec<_>> = explanation.open().iter().map(|agent| explanation.flaw(agent)).collect();
    let flaws = flaws.filter(|flaws| !flaws.is_empty())?;
    Some(flaws.into_iter().all_equal_value().unwrap_or("no CPU or no memory"))
}

/// Quota cuts every offer alike, so only the agents with something that it does not count need a look.
fn cut_by_quota(explanation: &Explanation, open: &AgentSet) -> Option<Useless> {
    let (case, room) = (&explanation.case, explanation.case.room());
    let needs = ESSENTIALS.into_iter().zip(case.appetite().least());
    let scarce = needs.filter(|&(name, least)| room.cap(name) < least).filter_map(|(name, least)| {
        let is_there = case.cluster.accounts().available.get(name) > room.cap(name);
        let scarcity =
            if room.limit.cap(name) < least { Scarcity::Limit } else { is_there.then_some(Scarcity::Guarantees)? };
        Some((name, scarcity))
    });
    let (name, scarcity) = scarce.min_by_key(|&(name, scarcity)| (room.cap(name), scarcity != Scarcity::Limit))?;
    let mut special = case.with_unrationed();
    let with_executors = case.appetite().agents_with_executors();
    with_executors.for_each(|agent| special.insert(agent));
    let is_useful = |agent| match room.cap(name) {
        0 => explanation.flaw(agent).is_none(),
        _ => explanation.offer(agent).covers(&ESSENTIALS.into_iter().zip(case.least_on(agent)).collect()),
    };
    let mut useful = case.none();
    special.and(open).iter().filter(|&agent| is_useful(agent)).for_each(|agent| useful.insert(agent));
    let useless = open.clone().without(&useful);
    let flaw = useless.iter().next().and_then(|agent| explanation.flaw(agent)).filter(|_| room.cap(name) == 0);
    (useless.count() > useful.count()).then(|| Useless {
        scarcity,
        name,
        flaw,
        agents: useless.count(),
        open: open.count(),
    })
}

impl Useless {
    /// In sentences: the quota that is the cause, if any is, and how many offers are of no use.
    pub(crate) fn detail(self, explanation: &Explanation) -> Text {
        let by_quota = (self.scarcity != Scarcity::InUse).then(|| text![self.reason(explanation).capitalized(), "."]);
        Text::sentences([by_quota.unwrap_or_default(), self.extent(&explanation.case.cluster).into()])
    }

    pub fn is_total(self) -> bool {
        self.agents == self.open
    }

    /// Otherwise it rests on the sizes of past tasks, and the next may be smaller.
    pub fn is_certain(self) -> bool {
        self.flaw.is_some()
    }

    /// Follows a subject and its "gets": "no offer that could start a task".
    pub fn outcome(self) -> String {
        match self.is_total() {
            true => "no offer that could start a task".to_owned(),
            false => format!(
                "offers that could start a task on only {} of its {}",
                count(self.open - self.agents),
                plural(self.open, "agent")
            ),
        }
    }

    /// What the useless offers would hold.
    pub fn contents(self, cluster: &Cluster) -> String {
        let too_little = || format!("less {} than any of its tasks takes", cluster.noun_of(self.name));
        self.flaw.map_or_else(too_little, str::to_owned)
    }

    /// The cause in a few words.
    pub fn blame(self, explanation: &Explanation) -> Text {
        let (case, noun) = (&explanation.case, explanation.case.cluster.noun_of(self.name));
        match self.scarcity {
            Scarcity::Limit => text!["role ", case.request.role.text(), " is at its limit"],
            Scarcity::Guarantees => {
                let roles = quota_headroom::creditors(case).into_iter().map(|(role, _)| role).collect_vec();
                let whose = if roles.is_empty() { "other roles".into() } else { Text::list(roles) };
                text![noun, " is kept back for the guarantee of ", whose]
            }
            Scarcity::InUse => text!["the agents that it can use have no ", noun, " free"],
        }
    }

    /// The cause with its figures, as a clause.
    pub fn reason(self, explanation: &Explanation) -> Text {
        match self.scarcity {
            Scarcity::Limit => quota_limit::reason(&explanation.case),
            Scarcity::Guarantees => quota_headroom::reason(&explanation.case),
            Scarcity::InUse => "the agents that it can use have none free".into(),
        }
    }

    /// As a sentence.
    pub fn extent(self, cluster: &Cluster) -> String {
        let contents = self.contents(cluster);
        match self.is_total() {
            true => format!("No offer could start a task: they would hold {contents}."),
            false => format!(
                "{} of its {} could start no task: they would hold {contents}.",
                count(self.agents),
                plural(self.open, "offer")
            ),
        }
    }

    pub fn remedy(self) -> &'static str {
        match self.scarcity {
            Scarcity::Limit => "Raise the role's limit, or stop some of its work.",
            Scarcity::Guarantees => "Lower the guarantees of other roles, or add agents.",
            Scarcity::InUse => "Stop some work on those agents, add agents, or let it use others.",
        }
    }
}
