use crate::cluster::*;
use crate::explain::{Scarcity, Useless};
use crate::flow::{Flow, Standing};
use crate::gates::{Analysis, quota_limit as gate};
use crate::rollups::Outlook;
use crate::words::Text;
use foldhash::fast::FixedState;
use indexmap::IndexMap;

/// A role whose limit keeps frameworks that are asking from any offer that could start a task.
pub struct Blocked {
    pub role: RoleId,
    /// These get nothing.
    pub starved: Vec<FrameworkId>,
    /// These get offers that are mostly or all of no use.
    pub useless: Vec<FrameworkId>,
    /// How that is for the first of them.
    pub uselessness: Option<Useless>,
    pub names: Vec<NameId>,
    pub why: Text,
}

/// If it rests on the sizes of past tasks, the scheduler must bear it out by declining.
pub fn useless_offers(Outlook { reach, useless, .. }: &Outlook, flow: &Flow) -> Option<Useless> {
    useless.filter(|useless| {
        reach.asking && (useless.is_certain() || *flow.standing(reach.framework, reach.role) == Standing::Limited)
    })
}

pub fn blocked(cluster: &Analysis, outlooks: &[Outlook], flow: &Flow) -> Vec<Blocked> {
    let mut all: IndexMap<RoleId, Blocked, FixedState> = IndexMap::default();
    for outlook in
        outlooks.iter().filter(|one| one.reach.asking && !cluster.roles[one.reach.role].quota.limit.is_empty())
    {
        let (role, explanation) = (outlook.reach.role, outlook.explain(cluster));

        let is_starved = outlook.reach.is_starved() && !explanation.withheld_only_by(&gate::GATE).is_empty();
        let uselessness = useless_offers(outlook, flow).filter(|useless| useless.scarcity == Scarcity::Limit);
        if !is_starved && uselessness.is_none() {
            continue;
        }
        let blocked = all.entry(role).or_insert_with(|| {
            let (names, why) = (gate::exhausted(&explanation.case), gate::reason(&explanation.case));
            Blocked { role, starved: Vec::new(), useless: Vec::new(), uselessness: None, names, why }
        });
        blocked.uselessness = blocked.uselessness.or(uselessness);
        if is_starved { &mut blocked.starved } else { &mut blocked.useless }.push(outlook.reach.framework);
    }
    all.into_values().collect()
}
