//! Whether the cluster can lose any one zone, rack or other group.

use super::impact::Impact;
use super::outage::outage;
use super::work::Work;
use crate::cluster::*;
use crate::explain::{Departure, without};
use crate::gates::Analysis;
use crate::order::Ordered;
use crate::pace::Pace;
use crate::rollups::fleet;
use crate::words::{Text, agree, count, plural, text};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub const MOST_GROUPS: usize = 200;

#[derive(Serialize, Deserialize)]
pub struct Resilience {
    pub by: Selector,
    /// The worst first.
    pub groups: Vec<GroupLoss>,
    /// Beyond [`MOST_GROUPS`], the smallest are not tried.
    pub untried: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct GroupLoss {
    pub value: String,
    pub agents: usize,
    pub tasks: usize,
    /// Tasks that are tied to a volume there.
    pub pinned: usize,
    /// Tasks for which the rest has no room.
    pub homeless: usize,
    /// Those that could be offered no agent any more.
    pub cut_off: Vec<FrameworkId>,
    /// The worst first.
    pub services: Vec<Impact>,
    /// It holds every instance of a service that has several, or a volume that is in use by an unknown task.
    harms_otherwise: bool,
    cautions: Vec<Text>,
    /// As far as Mesos's own rules go.
    pub is_sure: bool,
}

impl GroupLoss {
    pub fn is_survived(&self) -> bool {
        self.pinned + self.homeless + self.cut_off.len() == 0 && !self.harms_otherwise
    }

    /// It does not rest on the order of offers, nor on the rules of a scheduler that are unknown.
    pub fn is_certain(&self) -> bool {
        let is_surely_short = |one: &Impact| one.is_short() && one.is_certain;
        match self.is_survived() {
            true => self.is_sure && self.services.iter().all(|one| one.is_certain),
            false => self.harms_otherwise || !self.cut_off.is_empty() || self.services.iter().any(is_surely_short),
        }
    }

    fn those(&self, test: fn(&Impact) -> bool, before: &str, after: &str) -> Option<Text> {
        let names = Text::list(self.services.iter().filter(|one| test(one)).map(Impact::who));
        (!names.is_empty()).then(|| text![before, names, after])
    }

    pub fn outlook(&self) -> Text {
        let troubles = [
            (self.homeless > 0).then(|| text![plural(self.homeless, "task"), " would have nowhere to go."]),
            (self.pinned > 0).then(|| {
                text![plural(self.pinned, "task"), agree(self.pinned, " is", " are"), " tied to a volume there."]
            }),
            self.those(|one| one.is_short() && one.is_certain, "That leaves ", " short."),
            self.services
                .iter()
                .find(|one| one.is_short() && one.is_certain)
                .and_then(|one| Some(text!["For ", one.who(), ", ", one.cause.clone()?, "."])),
            self.those(
                |one| one.is_at_risk() || (one.is_short() && !one.is_certain),
                "An unlucky order of offers may leave ",
                " short.",
            ),
            (!self.cut_off.is_empty()).then(|| text![Text::list(self.cut_off.clone()), " could be offered no agent."]),
        ];
        let room = match () {
            () if !self.is_survived() => None,
            () if self.tasks == 0 && self.is_sure => Some("No task runs there."),
            () if self.tasks == 0 => Some("No task that you may see runs there."),
            () if self.is_certain() => Some("All of its work would start again elsewhere."),
            () if self.is_sure => Some("Mesos has room for its work elsewhere."),
            () => Some("Mesos may have room for its work elsewhere."),
        };
        Text::join(troubles.into_iter().flatten().chain(room.map(Text::from)).chain(self.cautions.clone()), " ")
    }
}

pub async fn resilience(
    analysis: &Analysis,
    workload: &Workload,
    now: Option<Timestamp>,
    by: Selector,
    pace: &Pace,
) -> Resilience {
    let named = fleet(analysis, &by).into_iter().filter_map(|group| Some((group.value?, group.agents)));
    let mut all = named.ordered_by_key(|(_, agents)| std::cmp::Reverse(agents.len())).collect_vec();
    let untried = all.split_off(all.len().min(MOST_GROUPS)).len();
    let (number, work, mut groups) = (all.len() as f64, Work::new(analysis, workload, now), Vec::new());
    for ((value, agents), done) in all.into_iter().zip(0..) {
        let gone = AgentSet::of(analysis.everyone(), agents.iter().copied());
        let after = Analysis::new(without(analysis, &gone, Departure::Gone));
        let lost =
            outage(analysis, &work, &after, &gone, &pace.stage(f64::from(done) / number..f64::from(done + 1) / number))
                .await;
        groups.push(GroupLoss {
            value,
            agents: agents.len(),
            tasks: lost.tasks,
            pinned: lost.losses.iter().map(|loss| loss.pinned).sum(),
            homeless: lost.losses.iter().map(|loss| loss.homeless).sum(),
            cut_off: lost.cut_off().map(|loss| loss.framework).unique().collect(),
            harms_otherwise: lost.services.iter().any(Impact::is_wiped_out) || !lost.anonymous_volumes.is_empty(),
            cautions: lost.cautions(),
            is_sure: lost.is_sure(),
            services: lost.services,
        });
    }
    let groups = groups
        .into_iter()
        .ordered_by_key(|one| std::cmp::Reverse((one.homeless + one.pinned, one.cut_off.len(), one.harms_otherwise)))
        .collect();
    Resilience { by, groups, untried }
}

impl Resilience {
    pub fn headline(&self) -> String {
        let (noun, all) = (self.by.noun(), self.groups.len());
        let harmful = self.groups.iter().filter(|group| !group.is_survived()).map(|group| &*group.value).collect_vec();
        let has = if self.groups.iter().all(|group| group.is_sure) { "has" } else { "may have" };
        match (all, &harmful[..]) {
            (0, _) => format!("No agent has a {noun}"),
            (_, []) if self.untried > 0 => {
                format!("Mesos {has} room to lose any one of the {} largest groups by {noun}", count(all))
            }
            (_, []) if self.groups.iter().all(GroupLoss::is_certain) => format!("The cluster can lose any one {noun}"),
            (_, []) => format!("Mesos {has} room to lose any one {noun}"),
            (_, [only]) => format!("The cluster cannot lose {noun} {only} without harm"),
            (_, several) => format!(
                "The cluster cannot lose just any {noun}: {} of the {} would do harm if lost",
                count(several.len()),
                count(all)
            ),
        }
    }
}
