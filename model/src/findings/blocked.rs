use crate::cluster::*;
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
    /// These get offers without CPU or without memory.
    pub useless: Vec<FrameworkId>,
    pub names: Vec<NameId>,
    pub why: Text,
}

pub fn blocked(cluster: &Analysis, outlooks: &[Outlook]) -> Vec<Blocked> {
    let mut all: IndexMap<RoleId, Blocked, FixedState> = IndexMap::default();
    for outlook in
        outlooks.iter().filter(|one| one.reach.asking && !cluster.roles[one.reach.role].quota.limit.is_empty())
    {
        let (role, explanation) = (outlook.reach.role, outlook.explain(cluster));
        let room = explanation.case.room().limit;
        let is_starved = outlook.reach.is_starved() && !explanation.withheld_only_by(&gate::GATE).is_empty();
        let is_useless = [CPUS, MEM].iter().any(|&name| room.cap(name) == 0) && outlook.flaw.is_some();
        if !is_starved && !is_useless {
            continue;
        }
        let blocked = all.entry(role).or_insert_with(|| {
            let (names, why) = (gate::exhausted(&explanation.case), gate::reason(&explanation.case));
            Blocked { role, starved: Vec::new(), useless: Vec::new(), names, why }
        });
        if is_starved { &mut blocked.starved } else { &mut blocked.useless }.push(outlook.reach.framework);
    }
    all.into_values().collect()
}
