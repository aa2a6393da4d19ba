//! Whether the cluster can lose any one zone, rack or other group.

use crate::cluster::*;
use crate::explain::{Departure, Running, outage, without};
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
    /// It holds every task of a name that has several, or a volume that is in use by an unknown task.
    harms_otherwise: bool,
    cautions: Vec<Text>,
    /// As far as Mesos's own rules go.
    pub is_sure: bool,
}

impl GroupLoss {
    pub fn is_survived(&self) -> bool {
        self.pinned + self.homeless + self.cut_off.len() == 0 && !self.harms_otherwise
    }

    /// Harm is certain. That work which has room would really start again is not, as that is up to its scheduler.
    pub fn is_certain(&self) -> bool {
        !self.is_survived() || (self.tasks == 0 && self.is_sure)
    }

    pub fn outlook(&self) -> Text {
        let troubles = [
            (self.homeless > 0).then(|| text![plural(self.homeless, "task"), " would have no room elsewhere."]),
            (self.pinned > 0).then(|| {
                text![plural(self.pinned, "task"), agree(self.pinned, " is", " are"), " tied to a volume there."]
            }),
            (!self.cut_off.is_empty()).then(|| text![Text::list(self.cut_off.clone()), " could be offered no agent."]),
        ];
        let room = match () {
            () if !self.is_survived() => None,
            () if self.tasks == 0 && self.is_sure => Some("No task runs there."),
            () if self.tasks == 0 => Some("No task that you may see runs there."),
            () if self.is_sure => Some("Mesos has room for its work elsewhere."),
            () => Some("Mesos may have room for its work elsewhere."),
        };
        Text::join(troubles.into_iter().flatten().chain(room.map(Text::from)).chain(self.cautions.clone()), " ")
    }
}

pub async fn resilience(analysis: &Analysis, workload: &Workload, by: Selector, pace: &Pace) -> Resilience {
    let named = fleet(analysis, &by).into_iter().filter_map(|group| Some((group.value?, group.agents)));
    let mut all = named.ordered_by_key(|(_, agents)| std::cmp::Reverse(agents.len())).collect_vec();
    let untried = all.split_off(all.len().min(MOST_GROUPS)).len();
    let (number, running, mut groups) = (all.len() as f64, Running::new(analysis, workload), Vec::new());
    for ((value, agents), done) in all.into_iter().zip(0..) {
        let mut gone = AgentSet::none(analysis.everyone());
        agents.iter().for_each(|&agent| gone.insert(agent));
        let after = Analysis::new(without(analysis, &gone, Departure::Gone));
        let lost =
            outage(&running, &after, &gone, &pace.stage(f64::from(done) / number..f64::from(done + 1) / number)).await;
        groups.push(GroupLoss {
            value,
            agents: agents.len(),
            tasks: lost.tasks,
            pinned: lost.losses.iter().map(|loss| loss.pinned).sum(),
            homeless: lost.losses.iter().map(|loss| loss.homeless).sum(),
            cut_off: lost.cut_off().map(|loss| loss.framework).unique().collect(),
            harms_otherwise: !lost.wiped_out.is_empty() || !lost.anonymous_volumes.is_empty(),
            cautions: lost.cautions(),
            is_sure: lost.is_sure(),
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
