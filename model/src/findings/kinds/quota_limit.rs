use super::prelude::*;
use crate::findings::blocked::Blocked;

pub const KIND: Kind = Kind {
    name: "quota_limit",
    tally: "roles are at a limit that blocks their frameworks",
    needs: &[Part::Agents, Part::Subscriptions, Part::Quota],
    needs_full_view: false,
    onset: Onset::Fleeting,
};

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let cluster = facts.cluster;
    let finding = |blocked: &Blocked| {
        let role = blocked.role;
        let frameworks = blocked.starved.iter().chain(&blocked.useless).copied().collect_vec();
        let gets = match blocked.uselessness {
            None => " nothing".to_owned(),
            Some(useless) if useless.is_total() || frameworks.len() == 1 => format!(" {}", useless.outcome()),
            Some(_) => " few offers or none that could start a task".to_owned(),
        };
        let extent = blocked
            .uselessness
            .filter(|useless| frameworks.len() == 1 && !(useless.is_total() && useless.is_certain()));
        let idle = facts
            .executors_without_tasks()
            .filter(|one| one.placement.role.role().is_some_and(|held| cluster.is_within(held, role)));
        let idle = idle.map(|one| one.placement.framework).unique().collect_vec();
        let (idlers, or_stop) = if idle.is_empty() || cluster.coverage.partial_view {
            (text![], text![])
        } else {
            (
                text![" An executor of ", Text::list(idle.clone()), " runs no task."],
                text!["Shut down the idle executors of ", Text::list(idle), ", or "],
            )
        };
        Finding {
            key: cluster.roles[role].name.clone(),
            severity: if blocked.starved.is_empty() { Severity::Warning } else { Severity::Error },
            message: text![
                "Role ",
                role,
                " is at its limit, so ",
                Text::list(frameworks.clone()),
                agree(frameworks.len(), " gets", " get"),
                gets
            ],
            detail: text![
                blocked.why.clone().capitalized(),
                ".",
                extent.map(|useless| format!(" {}", useless.extent(cluster))).unwrap_or_default(),
                idlers
            ],
            evidence: vec![text![
                "It consumes ",
                cluster.say_all(&cluster.accounts().consumed[role]),
                ", idle reservations included."
            ]],
            remedy: text![or_stop, "raise the limit of ", role, ", or stop some of its work."].capitalized(),
            amounts: cluster.accounts().consumed[role].only(|name| blocked.names.contains(&name)),
            roles: vec![role],
            explained_by: frameworks.first().map(|&framework| (framework, role)),
            frameworks,
            ..Finding::default()
        }
    };
    facts.blocked.iter().map(finding).collect()
}
