use super::prelude::*;
use crate::gates::{Analysis, quota_limit as gate};
use crate::rollups::Outlook;

pub const KIND: Kind = Kind {
    name: "quota_limit",
    tally: "roles are at a limit that blocks their frameworks",
    needs: &[Part::Agents, Part::Subscriptions, Part::Quota],
    needs_full_view: false,
};

/// A role whose limit keeps frameworks that are asking from any offer that could start a task.
pub struct Blocked {
    pub role: RoleId,
    /// These get nothing.
    pub starved: Vec<FrameworkId>,
    /// These get offers without CPU or without memory.
    pub useless: Vec<FrameworkId>,
    pub names: Vec<NameId>,
    why: Text,
}

pub fn blocked(cluster: &Analysis, outlooks: &[Outlook]) -> Vec<Blocked> {
    let mut all: Vec<Blocked> = Vec::new();
    for outlook in outlooks.iter().filter(|one| one.reach.asking && !cluster.roles[one.reach.role].quota.limit.is_empty()) {
        let (role, explanation) = (outlook.reach.role, outlook.explain(cluster));
        let room = explanation.case.room().limit;
        let is_starved = outlook.reach.is_starved() && !explanation.withheld_only_by(&gate::GATE).is_empty();
        let is_useless = [CPUS, MEM].iter().any(|&name| room.cap(name) == 0) && crate::explain::common_flaw(&explanation).is_some();
        if !is_starved && !is_useless {
            continue;
        }
        let index = all.iter().position(|blocked| blocked.role == role).unwrap_or_else(|| {
            let (names, why) = (gate::exhausted(&explanation.case), gate::reason(&explanation.case));
            all.push(Blocked { role, starved: Vec::new(), useless: Vec::new(), names, why });
            all.len() - 1
        });
        if is_starved { &mut all[index].starved } else { &mut all[index].useless }.push(outlook.reach.framework);
    }
    all
}

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let cluster = facts.cluster;
    let finding = |blocked: &Blocked| {
        let role = blocked.role;
        let frameworks = blocked.starved.iter().chain(&blocked.useless).copied().collect_vec();
        let gets = if blocked.useless.is_empty() { " nothing" } else { " no offer that could start a task" };
        let idle = facts.executors_without_tasks().filter(|one| one.placement.role.role().is_some_and(|held| cluster.is_within(held, role)));
        let idle = idle.map(|one| one.placement.framework).unique().collect_vec();
        let (idlers, or_stop) = if idle.is_empty() || cluster.coverage.partial_view {
            (text![], text![])
        } else {
            (text![" An executor of ", Text::list(idle.clone()), " runs no task."], text!["Shut down the idle executors of ", Text::list(idle), ", or "])
        };
        Finding {
            severity: if blocked.starved.is_empty() { Severity::Warning } else { Severity::Error },
            message: text!["Role ", role, " is at its limit, so ", Text::list(frameworks.clone()), agree(frameworks.len(), " gets", " get"), gets],
            detail: text![blocked.why.clone().capitalized(), ".", idlers],
            evidence: vec![text!["It consumes ", cluster.say_all(&cluster.books().consumed[role]), ", idle reservations included."]],
            remedy: text![or_stop, "raise the limit of ", role, ", or stop some of its work."].capitalized(),
            amounts: cluster.books().consumed[role].only(|name| blocked.names.contains(&name)),
            roles: vec![role],
            explained_by: frameworks.first().map(|&framework| (framework, role)),
            frameworks,
            ..Finding::default()
        }
    };
    facts.blocked.iter().map(finding).collect()
}
